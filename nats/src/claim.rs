//! A claim of the lead: a message in the stream of commits, with no commits of its own.
//!
//! Every message is published on the condition that the stream still ends where its writer left it. So of two claims
//! only one succeeds, and after it nothing that the earlier leader publishes is stored.

use reprise_journal::Files;
use serde::{Deserialize, Serialize};

/// The random id of a stream, a folder or a process.
pub(crate) type Id = [u8; 16];

/// It is a stored format, in postcard.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Claim {
    /// It stays the same when a stream that was lost is filled again.
    pub(crate) stream: Id,
    /// One more than that of any earlier leader.
    pub(crate) term: u64,
    /// The leader's folder.
    pub(crate) member: Id,
    /// The leader's process, which [answers](crate::calls) under this id.
    pub(crate) process: Id,
    /// The leader's newest commit. Until the stream has that, nobody else may lead.
    pub(crate) head: u64,
    /// Whether the leader acknowledges commits that the stream does not have yet.
    pub(crate) is_alone: bool,
    /// Whether the leader has stopped.
    pub(crate) has_resigned: bool,
    pub(crate) files: Files,
}
