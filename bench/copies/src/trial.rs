//! Puts honest attempts and then copies of the best into an index, and counts what it flags.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;

use rayon::prelude::*;
use reprise_core::log::UnverifiedLog;
use reprise_core::{Hash, Ruleset, Seed, Stream};
use reprise_verifier::similarity::{Fingerprint, Index};
use serde::Serialize;

/// How many of the best attempts are copied in each disguise.
const ORIGINALS: usize = 200;
const TIMINGS: usize = 5;

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Disguise {
    Padding,
    Reordering,
    Ending,
    LastingChange,
}

pub(crate) struct Attempt<Play> {
    pub(crate) log: UnverifiedLog,
    pub(crate) score: i64,
    /// What a copy is made from.
    pub(crate) play: Play,
}

/// Makes the attempts at one game on one seed.
pub(crate) trait Source: Sync {
    type Play: Send + Sync;

    fn honest(&self, number: u32, random: &mut Stream) -> Attempt<Self::Play>;

    fn copy(
        &self,
        original: &Attempt<Self::Play>,
        disguise: Disguise,
        random: &mut Stream,
    ) -> Option<UnverifiedLog>;
}

#[derive(Serialize)]
pub(crate) struct Figures {
    attempts: usize,
    flagged_when_added: usize,
    /// Each with its nearest.
    flagged_at_end: Vec<(usize, Option<usize>)>,
    copies: Vec<Copies>,
    /// To add and compare a tenth of the attempts, and all of them.
    index_seconds: [f64; 2],
    fingerprint_seconds: f64,
}

#[derive(Serialize)]
struct Copies {
    disguise: Disguise,
    made: usize,
    /// Both when it is added, and after all the others.
    flagged: usize,
}

pub(crate) fn run(source: &impl Source, ruleset: &Ruleset, seed: Seed, count: u32) -> Figures {
    let fingerprint = |log: &UnverifiedLog| Fingerprint::of(log, ruleset).expect("the log plays");
    let play = |number| source.honest(number, &mut seed.stream("player", number));
    let attempts: Vec<_> = (0..count).into_par_iter().map(play).collect();
    let timed = attempts.par_iter().map(|attempt| {
        let start = Instant::now();
        (fingerprint(&attempt.log), start.elapsed().as_secs_f64())
    });
    let (honest, seconds): (Vec<_>, Vec<_>) = timed.unzip();

    let empty = || Index::new(ruleset, &attempts[0].log.header);
    let mut index = empty();
    let flagged_when_added = honest.iter().filter(|each| add(&mut index, each).1).count();
    let comparisons = (0..honest.len()).map(|number| (number, index.compare(number)));
    let flagged = comparisons.filter(|(_, comparison)| comparison.is_copy);
    let flagged_at_end = flagged.map(|(number, comparison)| (number, comparison.nearest)).collect();

    // A line that several players found by themselves is nobody's own, and following it must accuse nobody.
    let mut finders = HashMap::<_, u32>::new();
    let line = |number: usize| format!("{:?}", attempts[number].log.events);
    (0..attempts.len()).for_each(|number| *finders.entry(line(number)).or_default() += 1);
    let mut best: Vec<usize> =
        (0..attempts.len()).filter(|&number| finders[&line(number)] == 1).collect();
    best.sort_by_key(|&number| Reverse(attempts[number].score));
    best.truncate(ORIGINALS);
    let disguises =
        [Disguise::Padding, Disguise::Reordering, Disguise::Ending, Disguise::LastingChange];
    let copies = disguises.map(|disguise| {
        let copies = best.par_iter().filter_map(|&number| {
            let random = &mut seed.stream("copier", number as u32);
            Some(fingerprint(&source.copy(&attempts[number], disguise, random)?))
        });
        let copies: Vec<_> = copies.collect();
        let added: Vec<_> = copies.iter().map(|copy| add(&mut index, copy)).collect();
        let flagged =
            added.iter().filter(|&&(number, was_copy)| was_copy && index.compare(number).is_copy);
        let flagged = flagged.count();
        added.iter().for_each(|_| index.remove_last());
        Copies { disguise, made: copies.len(), flagged }
    });

    // Every tenth is timed, so that the small size has the same attempts and the same share of a busy machine.
    let best_time = |part: &[Fingerprint]| {
        (0..TIMINGS).map(|_| seconds_to_index(empty(), part.to_vec())).fold(f64::MAX, f64::min)
    };
    let tenths = honest.chunks(honest.len().div_ceil(10));
    Figures {
        attempts: attempts.len(),
        flagged_when_added,
        flagged_at_end,
        copies: copies.into(),
        index_seconds: [tenths.map(best_time).sum::<f64>() / 10.0, best_time(&honest)],
        fingerprint_seconds: seconds.iter().sum(),
    }
}

/// An author that no other attempt has.
fn new_author() -> Hash {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    Hash::of("author", &NEXT.fetch_add(1, Ordering::Relaxed).to_le_bytes())
}

/// The attempt's number, and whether it is a copy.
fn add(index: &mut Index, fingerprint: &Fingerprint) -> (usize, bool) {
    let number = index.add(new_author(), fingerprint.clone());
    (number, index.compare(number).is_copy)
}

fn seconds_to_index(mut index: Index, fingerprints: Vec<Fingerprint>) -> f64 {
    let start = Instant::now();
    for fingerprint in fingerprints {
        let number = index.add(new_author(), fingerprint);
        std::hint::black_box(index.compare(number));
    }
    start.elapsed().as_secs_f64()
}
