//! The log of a run: a header, its events and a seal. `docs/format.md` gives every byte.

pub mod binary;
pub mod chain;
mod hashed;
mod header;
mod unsupported;
mod unverified;

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

pub use self::hashed::{HashedLog, SealedLog};
pub use self::header::{Custody, Header, HeaderError};
pub use self::unsupported::Unsupported;
pub use self::unverified::{
    Chunk, Claim, Malformed, ReadError, UnverifiedEvent, UnverifiedLog, UnverifiedSeal,
};
use crate::{Actor, Hash};

/// The version of the log format that this build reads and writes.
pub const FORMAT: u32 = 1;

/// A run, with every hash in place.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Log {
    /// What was fixed before the first event.
    pub header: Header,
    /// The accepted commands. The first is event 1.
    pub events: Vec<Event>,
    /// Present once the run has ended.
    pub seal: Option<Seal>,
}

impl Log {
    /// The chain's hash after the last event, computed from the records and not read from the seal.
    pub fn head(&self) -> Hash {
        chain::extend(self.header.id(), &self.events)
    }
}

/// An accepted command.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Event {
    /// What was done, and by whom.
    pub action: Action,
    /// The hash of the state afterwards.
    pub state: Hash,
}

/// What an event does.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Action {
    /// One of the game's commands.
    Command {
        /// Who gives it.
        by: Actor,
        /// The command, encoded.
        command: Payload,
    },
    /// The referee ends a run in custody.
    Forfeit(Forfeit),
}

impl Action {
    /// A command, from its encoding.
    pub fn command(by: Actor, command: &[u8]) -> Self {
        Self::Command { by, command: Payload::from(command) }
    }

    /// Whether this is the forfeit with which the referee makes a run count for nobody.
    pub fn voids_run(&self) -> bool {
        matches!(self, Self::Forfeit(Forfeit { reason: ForfeitReason::Void, .. }))
    }

    /// Who acts.
    pub fn by(&self) -> Actor {
        match self {
            Self::Command { by, .. } => *by,
            Self::Forfeit(_) => Actor::Referee,
        }
    }
}

/// The end of a run against one player.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Forfeit {
    /// Who loses.
    pub player: u8,
    /// Why.
    pub reason: ForfeitReason,
}

/// Why the referee ends a run. The order of the variants is part of the format.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ForfeitReason {
    /// A ticket ran out.
    Lapse,
    /// The player did not act in time.
    Deadline,
    /// The player has used their share of the log.
    EventLimit,
    /// The log submitted for a ticket was false.
    Rejected,
    /// The run counts for nobody: no player was at fault when its time ran out, or the journal was
    /// restored while it was open.
    Void,
}

/// The end of a log.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Seal {
    /// How many events come before it.
    pub events: u32,
    /// The chain's hash after them.
    pub head: Hash,
    /// The outcome that the writer claims, encoded.
    pub claim: Vec<u8>,
}

/// An encoded command. Most are a few bytes, and stay off the heap.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Payload(SmallVec<[u8; 16]>);

impl From<&[u8]> for Payload {
    #[inline]
    fn from(bytes: &[u8]) -> Self {
        Self(SmallVec::from_slice(bytes))
    }
}

impl std::ops::Deref for Payload {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        &self.0
    }
}
