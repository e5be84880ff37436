//! Everything in the store but the commits. [`derive`](crate::derive) makes all of it from their records.
//!
//! | Key | Value |
//! |---|---|
//! | `t` | [`Counters`] |
//! | `r` number | [`Row`] |
//! | `i` id | number |
//! | `g` ruleset, number | nothing |
//! | `p` player, number | nothing |
//! | `a` number, head before | [`Append`] |
//! | `e` rejection's number | [`RejectionRow`] |
//! | `d` rejected log's digest | rejection's number |
//! | `k` key's number | [`PublicKey`](crate::PublicKey) |
//! | `v` verdict's number | [`Subject`] |
//! | `n` key | the note's [`Span`] |
//! | `s` key | [`Sums`] |
//! | `o` due time, number | number, while the run has no seal |
//!
//! The entries `g`, `p` and `v`, and most rows, lie in [packs](crate::pack).

use reprise_engine::Hash;
use serde::{Deserialize, Serialize};

use crate::commit::{self, Span};
use crate::encoding::Lookup;
use crate::error::StoreError;
use crate::record::{AppendSummary, RunMetadata};
use crate::{Origin, Position, RunInfo};

pub(crate) const COUNTERS: &[u8] = b"t";

/// The journal's totals as of one commit, with that commit's hash.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Counters {
    pub(crate) commits: u64,
    /// The hash of the last commit.
    pub(crate) head: Hash,
    pub(crate) runs: u64,
    pub(crate) rejections: u64,
    pub(crate) evidence_bytes: u64,
    pub(crate) keys: u64,
    /// Verdicts on runs and on rejected logs, counted together.
    pub(crate) verdicts: u64,
}

impl Counters {
    pub(crate) const EMPTY: Self = Self {
        commits: 0,
        head: commit::ORIGIN,
        runs: 0,
        rejections: 0,
        evidence_bytes: 0,
        keys: 0,
        verdicts: 0,
    };

    pub(crate) fn position(&self) -> Position {
        Position { commit: self.commits, head: self.head }
    }
}

/// The index's entry for one run. With every name at its limit it is under 4,700 bytes.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Row {
    pub(crate) metadata: RunMetadata,
    pub(crate) origin: Origin,
    pub(crate) opened_at: u64,
    pub(crate) events: u32,
    pub(crate) head: Hash,
    pub(crate) size: u32,
    /// When the run was sealed, and the seal's digest.
    pub(crate) seal: Option<(u64, Hash)>,
    /// The commit in which it last grew.
    pub(crate) commit: u64,
    /// Its header, or all of an imported run.
    pub(crate) start: Span,
    pub(crate) verdict: Option<Span>,
    pub(crate) due: Option<u64>,
}

impl Row {
    pub(crate) fn into_info(self, number: u64) -> RunInfo {
        RunInfo {
            number,
            id: self.metadata.id,
            ruleset: self.metadata.ruleset,
            rules_version: self.metadata.rules_version,
            players: self.metadata.players,
            events: self.events,
            head: self.head,
            size: self.size,
            opened_at: self.opened_at,
            accepted_at: self.seal.map(|(time, _)| time),
            commit: self.commit,
            origin: self.origin,
        }
    }

    pub(crate) fn record_append(&mut self, summary: AppendSummary, time: u64, commit: u64) {
        self.events = self.events.saturating_add(summary.events);
        self.seal = summary.seal.map(|digest| (time, digest));
        self.head = summary.head;
        self.commit = commit;
    }
}

/// One append, stored under the head that it extends. A retry of the append is recognised by it, and a reader
/// follows these entries from the run id to collect the log.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Append {
    pub(crate) summary: AppendSummary,
    pub(crate) span: Span,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct RejectionRow {
    pub(crate) run: Option<Hash>,
    pub(crate) log: Hash,
    pub(crate) size: u32,
    pub(crate) time: u64,
    pub(crate) judgement: Span,
    pub(crate) evidence: Option<Span>,
}

/// What a verdict is on, by number.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Subject {
    Run(u64),
    Rejection(u64),
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Sums {
    pub(crate) sums: Vec<i64>,
    /// The commit that last changed the sums. Until it is durable, readers use `before`, the sums as they
    /// were.
    pub(crate) commit: u64,
    pub(crate) before: Vec<i64>,
}

impl Sums {
    pub(crate) fn add(&mut self, by: &[i64], commit: u64) {
        if self.commit != commit {
            self.commit = commit;
            self.before = self.sums.clone();
        }
        self.sums.resize(self.sums.len().max(by.len()), 0);
        self.sums.iter_mut().zip(by).for_each(|(sum, &by)| *sum = sum.saturating_add(by));
    }
}

/// A name that runs are listed by.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Name<'a> {
    Ruleset(&'a str),
    Player(&'a str),
}

impl Name<'_> {
    /// The key of a run in this name's list. The byte 0xff, which UTF-8 never contains, ends the name, so
    /// that a scan for "ab" does not find "abc".
    pub(crate) fn key(self, number: u64) -> Vec<u8> {
        let (kind, name) = match self {
            Self::Ruleset(name) => (b"g", name),
            Self::Player(name) => (b"p", name),
        };
        [kind, name.as_bytes(), &[0xff], &number.to_be_bytes()].concat()
    }
}

pub(crate) fn id_key(id: Hash) -> Vec<u8> {
    [b"i".as_slice(), &id.0].concat()
}

pub(crate) fn digest_key(log: Hash) -> Vec<u8> {
    [b"d".as_slice(), &log.0].concat()
}

pub(crate) fn row_key(number: u64) -> Vec<u8> {
    [b"r".as_slice(), &number.to_be_bytes()].concat()
}

pub(crate) fn rejection_key(number: u64) -> Vec<u8> {
    [b"e".as_slice(), &number.to_be_bytes()].concat()
}

pub(crate) fn signer_key(number: u64) -> Vec<u8> {
    [b"k".as_slice(), &number.to_be_bytes()].concat()
}

pub(crate) fn verdict_key(number: u64) -> Vec<u8> {
    [b"v".as_slice(), &number.to_be_bytes()].concat()
}

pub(crate) fn note_key(key: &[u8]) -> Vec<u8> {
    [b"n", key].concat()
}

pub(crate) fn count_key(key: &[u8]) -> Vec<u8> {
    [b"s", key].concat()
}

pub(crate) fn due_key(time: u64, number: u64) -> Vec<u8> {
    [b"o".as_slice(), &time.to_be_bytes(), &number.to_be_bytes()].concat()
}

pub(crate) fn append_key(number: u64, before: Hash) -> Vec<u8> {
    [b"a".as_slice(), &number.to_be_bytes(), &before.0].concat()
}

pub(crate) fn counters(index: &impl Lookup) -> Result<Counters, StoreError> {
    index
        .get(COUNTERS)?
        .ok_or_else(|| StoreError::Damaged("its store has lost every entry".to_owned()))
}

pub(crate) fn lost(what: &str, name: impl std::fmt::Display) -> StoreError {
    StoreError::Damaged(format!("the index has lost {what} {name}"))
}

/// The row of a run that is known to exist.
pub(crate) fn row(index: &impl Lookup, number: u64) -> Result<Row, StoreError> {
    index.get(&row_key(number))?.ok_or_else(|| lost("run number", number))
}

pub(crate) fn find(index: &impl Lookup, id: Hash) -> Result<Option<(u64, Row)>, StoreError> {
    index.get(&id_key(id))?.map(|number| Ok((number, row(index, number)?))).transpose()
}

pub(crate) fn rejection(index: &impl Lookup, number: u64) -> Result<RejectionRow, StoreError> {
    index.get(&rejection_key(number))?.ok_or_else(|| lost("rejection", number))
}

pub(crate) fn signer(index: &impl Lookup, number: u64) -> Result<crate::PublicKey, StoreError> {
    index.get(&signer_key(number))?.ok_or_else(|| lost("public key", number))
}
