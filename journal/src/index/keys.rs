//! The keys and values of the index. Numbers in keys are big-endian, so keys sort by them. Only the entries whose
//! keys begin with a capital letter may hold something personal.
//!
//! | Key | Value |
//! |---|---|
//! | `r` run's number | [`Row`] |
//! | `i` run id | Its number |
//! | `g` ruleset, run's number | Nothing |
//! | `p` person, run's number | Nothing |
//! | `a` run's number, start of the head before, size before | The [`Location`] of that append |
//! | `o` due time, run's number | The number, while the run has no seal |
//! | `e` rejection's number | [`RejectionRow`] |
//! | `d` rejected log's digest | The rejection's number |
//! | `k` key's number | [`PublicKey`](crate::PublicKey) |
//! | `v` number in the feed | [`Subject`] |
//! | `b` action's number | [`ActionRow`] |
//! | `h` person | [`PersonRow`] |
//! | `H` person | Their name |
//! | `M` name | The person |
//! | `n` or `N` key | [`NoteValue`] |
//! | `w` or `W` owner, location | The key of the owner's note there, unless the commit lacks it |
//! | `s` key | Its sums |
//! | `t` ranking, person | Their [`Place`](crate::Place), even while they are hidden |
//! | `u` person, ranking | Nothing: they have a place there |
//! | `L` and `l` | A [ranking](super::ranking) |
//! | `x` removal's number | [`RemovalRow`] |
//! | `q` removal's number, first commit | The last of a range of commits that hold what it removes |
//! | `j` owner | [`Removed`], for any owner but a run |
//! | `z` commit, hash | Nothing: an erasure has rewritten that commit to that hash |
//! | `y` [`Gap`] | Nothing |

use reprise_engine::Hash;
use serde::{Deserialize, Serialize};

use crate::commit;
use crate::encoding::encode;
use crate::error::StoreError;
use crate::location::Location;
use crate::record::{AppendSummary, RunMetadata};
use crate::{ActionId, Origin, Owner, PersonId, Position, Removal, Removed};

/// The journal's totals as of one commit, with that commit's hash.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Counters {
    pub(crate) commits: u64,
    /// The hash of the last commit.
    pub(crate) head: Hash,
    pub(crate) runs: u64,
    pub(crate) rejections: u64,
    pub(crate) evidence_bytes: u64,
    pub(crate) keys: u64,
    /// The length of the feed.
    pub(crate) feed: u64,
    pub(crate) actions: u64,
    pub(crate) removals: u64,
    /// How many commits are of format 1. They come first.
    pub(crate) format_1_commits: u64,
}

impl Counters {
    pub(crate) const EMPTY: Self = Self {
        commits: 0,
        head: commit::ORIGIN,
        runs: 0,
        rejections: 0,
        evidence_bytes: 0,
        keys: 0,
        feed: 0,
        actions: 0,
        removals: 0,
        format_1_commits: 0,
    };

    pub(crate) fn position(&self) -> Position {
        Position { commit: self.commits, head: self.head }
    }
}

/// The index's entry for one run.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Row {
    pub(crate) metadata: RunMetadata<PersonId>,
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
    pub(crate) start: Location,
    pub(crate) verdict: Option<Location>,
    pub(crate) due: Option<u64>,
    pub(crate) is_withdrawn: bool,
    pub(crate) removed: Option<Removed>,
}

impl Row {
    pub(crate) fn record_append(&mut self, summary: AppendSummary, time: u64, commit: u64) {
        self.events = self.events.saturating_add(summary.events);
        self.seal = summary.seal.map(|digest| (time, digest));
        self.head = summary.head;
        self.commit = commit;
    }

    pub(crate) fn is_open(&self) -> bool {
        self.seal.is_none() && self.removed.is_none()
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct RejectionRow {
    pub(crate) run: Option<Hash>,
    pub(crate) log: Hash,
    pub(crate) size: u32,
    pub(crate) time: u64,
    pub(crate) judgement: Location,
    pub(crate) evidence: Option<Location>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct PersonRow {
    /// The commit that first had their name.
    pub(crate) commit: u64,
    pub(crate) is_hidden: bool,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct ActionRow {
    pub(crate) id: ActionId,
    pub(crate) location: Location,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct RemovalRow {
    pub(crate) removal: Removal,
    pub(crate) location: Location,
}

/// What an entry of the feed is about, by number.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Subject {
    Run(u64),
    Rejection(u64),
    Action(u64),
}

/// A short value is copied into the index, so that reading it opens no store.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum NoteValue {
    Copied(Vec<u8>),
    At(Location),
}

/// Something that the commits so far lack, and that a later record has to account for.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Gap {
    /// A payload of this owner is missing.
    Payload(Owner),
    /// The entries of this commit give this hash, and not the commit's own.
    Rewritten(u64, Hash),
}

impl Gap {
    pub(crate) fn unaccounted(&self) -> StoreError {
        let what = match self {
            Self::Rewritten(commit, _) => format!("commit {commit} has been rewritten"),
            Self::Payload(Owner::Run(run)) => format!("bytes of run {run} are gone"),
            Self::Payload(Owner::Person(person)) => format!("the name of person {person} is gone"),
            Self::Payload(Owner::Rejection(log)) => format!("rejected log {log:.12} is gone"),
            Self::Payload(Owner::Action(_)) => "the reason for an action is gone".to_owned(),
        };
        StoreError::Damaged(format!("{what}, and no erasure or pruning is recorded for that"))
    }
}

pub(crate) const GAPS: &[u8] = b"y";
pub(crate) const REWRITTEN: &[u8] = b"z";

/// A key above all that begin with `prefix`.
pub(crate) fn last(prefix: &[u8]) -> Vec<u8> {
    [prefix, &[0xff; 128]].concat()
}

fn numbered(kind: u8, number: u64) -> Vec<u8> {
    [&[kind][..], &number.to_be_bytes()].concat()
}

/// The number at the end of a key.
pub(crate) fn number_in(key: &[u8]) -> u64 {
    key.last_chunk().copied().map_or(0, u64::from_be_bytes)
}

pub(crate) fn row(number: u64) -> Vec<u8> {
    numbered(b'r', number)
}

pub(crate) fn id(run: Hash) -> Vec<u8> {
    [b"i".as_slice(), &run.0].concat()
}

/// The start of the keys of a ruleset's runs. The byte 0xff, which UTF-8 never contains, ends the name, so that a
/// scan for "ab" does not find "abc".
pub(crate) fn runs_of_ruleset(ruleset: &str) -> Vec<u8> {
    [b"g", ruleset.as_bytes(), &[0xff]].concat()
}

pub(crate) fn runs_of_person(person: PersonId) -> Vec<u8> {
    [b"p".as_slice(), &person.0].concat()
}

/// The key of a run in one of the two lists above.
pub(crate) fn listed(list: &[u8], number: u64) -> Vec<u8> {
    [list, &number.to_be_bytes()].concat()
}

/// The start of the keys of a run's appends.
pub(crate) fn appends_of(number: u64) -> Vec<u8> {
    numbered(b'a', number)
}

/// The start of the keys of the appends that may have extended a run from this head. Their records tell.
pub(crate) fn appends_at(number: u64, before: Hash) -> Vec<u8> {
    [&appends_of(number)[..], &before.0[..4]].concat()
}

/// The key of the append that extended a run from this head, when its log had this size.
pub(crate) fn append(number: u64, before: Hash, size: u32) -> Vec<u8> {
    [&appends_at(number, before)[..], &size.to_be_bytes()].concat()
}

pub(crate) fn due(time: u64, number: u64) -> Vec<u8> {
    listed(&numbered(b'o', time), number)
}

pub(crate) fn rejection(number: u64) -> Vec<u8> {
    numbered(b'e', number)
}

pub(crate) fn digest(log: Hash) -> Vec<u8> {
    [b"d".as_slice(), &log.0].concat()
}

pub(crate) fn signer(number: u64) -> Vec<u8> {
    numbered(b'k', number)
}

pub(crate) fn feed(number: u64) -> Vec<u8> {
    numbered(b'v', number)
}

pub(crate) fn action(number: u64) -> Vec<u8> {
    numbered(b'b', number)
}

pub(crate) fn person(person: PersonId) -> Vec<u8> {
    [b"h".as_slice(), &person.0].concat()
}

pub(crate) fn name(person: PersonId) -> Vec<u8> {
    [b"H".as_slice(), &person.0].concat()
}

pub(crate) fn person_named(name: &str) -> Vec<u8> {
    [b"M", name.as_bytes()].concat()
}

pub(crate) fn note(key: &[u8], is_personal: bool) -> Vec<u8> {
    [if is_personal { b"N" } else { b"n" }, key].concat()
}

/// The start of the keys that list an owner's notes. Each goes on with a [`Location`].
pub(crate) fn notes_of(owner: Owner, is_personal: bool) -> Vec<u8> {
    [if is_personal { b"W" } else { b"w" }, &encode(&owner)[..]].concat()
}

pub(crate) fn count(key: &[u8]) -> Vec<u8> {
    [b"s", key].concat()
}

pub(crate) fn place(ranking: &[u8], person: PersonId) -> Vec<u8> {
    [b"t", &[ranking.len() as u8][..], ranking, &person.0].concat()
}

/// The start of the keys that list the rankings in which a person has a place.
pub(crate) fn rankings_of(person: PersonId) -> Vec<u8> {
    [b"u".as_slice(), &person.0].concat()
}

pub(crate) fn removal(number: u64) -> Vec<u8> {
    numbered(b'x', number)
}

/// The start of the keys of a removal's ranges of commits.
pub(crate) fn commits_of_removal(number: u64) -> Vec<u8> {
    numbered(b'q', number)
}

pub(crate) fn removed(owner: Owner) -> Vec<u8> {
    [b"j", &encode(&owner)[..]].concat()
}

pub(crate) fn rewritten(commit: u64, hash: Hash) -> Vec<u8> {
    [REWRITTEN, &commit.to_be_bytes(), &hash.0].concat()
}

pub(crate) fn gap(gap: &Gap) -> Vec<u8> {
    [GAPS, &encode(gap)].concat()
}
