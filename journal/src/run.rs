//! What callers are told about runs, and how they ask.

use reprise_engine::Hash;
use serde::{Deserialize, Serialize};

use crate::{PersonId, Removed};

/// What lists show in the place of a name that has been erased.
pub const ERASED_NAME: &str = "(erased)";

/// A run as it stood at one moment.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct RunInfo {
    /// Its place in the order opened, from 1 and without gaps.
    pub number: u64,
    /// The hash of its header.
    pub id: Hash,
    /// The ruleset's name.
    pub ruleset: String,
    /// The version of the rules.
    pub rules_version: u32,
    /// The players, as in the header. One who has been erased is [`ERASED_NAME`].
    pub players: Vec<String>,
    /// The same players, by id.
    pub persons: Vec<PersonId>,
    /// How many events it has.
    pub events: u32,
    /// The chain's hash after them.
    pub head: Hash,
    /// Its length as a binary log, in bytes.
    pub size: u32,
    /// When it entered the journal, in Unix milliseconds.
    pub opened_at: u64,
    /// When its seal did.
    pub accepted_at: Option<u64>,
    /// The commit in which it last grew.
    pub commit: u64,
    /// How it entered.
    pub origin: Origin,
    /// Whether it has been [withdrawn](crate::Extras::withdrawn).
    pub is_withdrawn: bool,
    /// Why and when its log was removed, if it was.
    pub removed: Option<Removed>,
}

/// How a run entered the journal.
// The order of the variants is part of the format.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Origin {
    /// Whole and sealed, through [`Journal::import`](crate::Journal::import).
    Imported,
    /// As a header, through [`Journal::open_run`](crate::Journal::open_run).
    Opened,
}

/// A run is in the journal.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Stored {
    /// This call put it there.
    New,
    /// It was there before, and nothing was written.
    Already,
}

/// Which runs to list. The default is all of them.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Filter {
    /// Only runs of exactly this ruleset.
    pub ruleset: Option<String>,
    /// Only runs with exactly this player.
    pub player: Option<String>,
    /// Only runs that come after this [`RunInfo::number`], in the list's order.
    pub after: Option<u64>,
    /// Whether the newest come first.
    pub is_reversed: bool,
    /// At most this many.
    pub limit: Option<usize>,
}
