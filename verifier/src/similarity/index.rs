//! The attempts on one seed and setup.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use reprise_core::log::Header;
use reprise_core::{Hash, Ruleset};

use super::agreement::Agreement;
use super::comparison::Comparison;
use super::counters;
use super::fingerprint::{Fingerprint, KEPT_STEPS};
use super::overlap::{Later, Overlap};
use super::path::{self, Step};
use super::reading::FieldId;
use super::scores::Scores;
use super::visitors::Visitors;

/// How many earlier attempts a new one is compared with.
const CANDIDATES: usize = 3;
/// How far a chain of copies is followed back.
const LONGEST_CHAIN: usize = 16;

/// The attempts on one seed and setup, in the order in which they ended. Adding or comparing one takes the
/// same time however many there are.
#[derive(Debug)]
pub struct Index {
    counters: BTreeSet<FieldId>,
    attempts: Vec<Attempt>,
    visitors: Visitors,
    scores: Scores,
    agreement: Agreement,
    attempt_bytes: usize,
}

#[derive(Debug)]
struct Attempt {
    author: Hash,
    score: i64,
    /// The first [`KEPT_STEPS`] of its path.
    path: Box<[Step]>,
    states: u32,
    /// With each of its candidates, the earliest first. These come from its whole path.
    overlaps: Vec<Overlap>,
    agreement: Agreement,
}

impl Attempt {
    fn bytes(&self) -> usize {
        let overlaps: usize = self.overlaps.iter().map(Overlap::bytes).sum();
        size_of::<Self>() + size_of_val(&*self.path) + overlaps
    }
}

impl Index {
    /// An empty index for runs with the seed and setup of `header`. It plays four short runs, to learn which
    /// fields of the state are counters.
    pub fn new(ruleset: &Ruleset, header: &Header) -> Self {
        Self {
            counters: counters::find(ruleset, header),
            attempts: Vec::new(),
            visitors: Visitors::default(),
            scores: Scores::default(),
            agreement: Agreement::default(),
            attempt_bytes: 0,
        }
    }

    /// Adds the attempt that ended next, and returns its number, from 0.
    pub fn add(&mut self, author: Hash, fingerprint: Fingerprint) -> usize {
        let number = self.attempts.len();
        let score = fingerprint.score;
        self.scores.add(score);
        let mut path = path::of(fingerprint, &self.counters);
        let states = path.len() as u32;
        let overlaps = self.overlaps(author, &path);
        path.truncate(KEPT_STEPS);

        let is_own = |attempt: usize| attempt == number || self.attempts[attempt].author == author;
        let agreement = Agreement::of(&path, &self.visitors, |other| {
            (!is_own(other)).then(|| &*self.attempts[other].path)
        });
        for step in &path {
            if !self.visitors.of(step.state).any(is_own) {
                self.visitors.add(step.state, number);
            }
        }
        let mut attempt = Attempt { author, score, path: path.into(), states, overlaps, agreement };
        // Otherwise enough copies would excuse each other.
        if self.closest(&attempt).is_copy {
            attempt.agreement = Agreement::default();
        }
        self.agreement += attempt.agreement;
        self.attempt_bytes += attempt.bytes();
        self.attempts.push(attempt);
        number
    }

    /// Undoes the last [`add`](Self::add), if there is one.
    pub fn remove_last(&mut self) {
        let Some(attempt) = self.attempts.pop() else { return };
        for step in &attempt.path {
            self.visitors.remove(step.state, self.attempts.len());
        }
        self.scores.remove(attempt.score);
        self.agreement -= attempt.agreement;
        self.attempt_bytes -= attempt.bytes();
    }

    /// Roughly how much memory the index takes.
    pub fn bytes(&self) -> usize {
        size_of::<Self>() + self.attempt_bytes + self.visitors.bytes()
    }

    /// Compares an attempt with the earlier ones of other authors. Rarity is counted over all attempts, so the
    /// answer can change as more are added. A number that has not been added resembles nothing.
    pub fn compare(&self, number: usize) -> Comparison {
        let Some(attempt) = self.attempts.get(number) else { return Comparison::default() };
        let mut comparison = self.closest(attempt);
        comparison.states = attempt.states;
        if let Some(source) = comparison.nearest.filter(|_| comparison.is_copy) {
            let original = self.first_original(source, attempt.author);
            comparison.nearest = Some(original);
            comparison.via = (original != source).then_some(source);
        }
        comparison
    }

    /// The earliest candidate that `attempt` copies, or else the most similar one.
    fn closest(&self, attempt: &Attempt) -> Comparison {
        let most_bits = self.agreement.most_bits();
        let mut closest = Comparison::default();
        for overlap in &attempt.overlaps {
            let earlier = &self.attempts[overlap.earlier];
            let leads = self.scores.leads(earlier.score);
            let comparison =
                Comparison::of(overlap, &earlier.path, leads, &self.visitors, most_bits);
            if comparison.is_copy {
                return comparison;
            }
            if comparison.similarity > closest.similarity {
                closest = comparison;
            }
        }
        closest
    }

    /// Follows a chain of copies back from `source`, and stops short of `author`'s own attempts.
    fn first_original(&self, mut source: usize, author: Hash) -> usize {
        for _ in 0..LONGEST_CHAIN {
            let Comparison { is_copy, nearest, .. } = self.closest(&self.attempts[source]);
            match nearest {
                Some(earlier) if is_copy && self.attempts[earlier].author != author => {
                    source = earlier;
                }
                _ => break,
            }
        }
        source
    }

    /// The overlaps with the attempts that were first to reach the most of the rare states on `path`.
    fn overlaps(&self, author: Hash, path: &[Step]) -> Vec<Overlap> {
        let is_own = |attempt: usize| self.attempts[attempt].author == author;
        let mut votes = BTreeMap::<usize, u32>::new();
        for step in path.iter().filter(|step| self.visitors.rarity(step.state) > 0.0) {
            if let Some(first) = self.visitors.of(step.state).next().filter(|&first| !is_own(first))
            {
                *votes.entry(first).or_default() += 1;
            }
        }
        let mut candidates: Vec<usize> = votes.keys().copied().collect();
        candidates.sort_by_key(|candidate| Reverse(votes[candidate]));
        candidates.truncate(CANDIDATES);
        candidates.sort_unstable();

        let later = Later::new(path);
        let overlap = |earlier: usize| {
            let was_there_first =
                |state| self.visitors.of(state).any(|visitor| visitor < earlier && is_own(visitor));
            later.overlap(earlier, &self.attempts[earlier].path, was_there_first)
        };
        candidates.into_iter().map(overlap).collect()
    }
}
