//! Who has to agree to a commit before the journal takes it.

use std::sync::Arc;

use crate::Position;

/// A copy of the journal on other machines, which gets each commit before the journal does. A journal therefore never
/// has a commit that its standbys could not get, and never has to take one back.
pub trait Replica: Send + Sync {
    /// Whether this process may still write, or else why not.
    fn check(&self) -> Result<(), String>;

    /// Returns once the copy has the commit. After an error it may have it or not, and every later call must fail.
    fn store(&self, commit: NewCommit) -> Result<(), String>;
}

/// A commit on its way to a [`Replica`].
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct NewCommit<'a> {
    /// The commit before it.
    pub since: Position,
    /// The commit itself.
    pub until: Position,
    /// Its bytes, as a backup holds them.
    pub bytes: &'a [u8],
    /// Whether it records a new key for receipts, whose private half is in a file by now.
    pub has_new_key: bool,
}

#[derive(Clone)]
pub(crate) enum Writes {
    /// Only the journal's own disk.
    Local,
    /// Other journals share its history, and this process does not lead them.
    Refused,
    Replicated(Arc<dyn Replica>),
}

impl Writes {
    pub(crate) fn check(&self) -> Result<(), String> {
        match self {
            Self::Local => Ok(()),
            Self::Refused => {
                Err("it shares its NATS stream with other machines, and only their leader writes; \
                 give --server, or `serve --nats` without --nats-alone, or else end that with `reprise journal leave`"
                    .to_owned())
            }
            Self::Replicated(replica) => replica.check(),
        }
    }

    pub(crate) fn store(&self, commit: NewCommit) -> Result<(), String> {
        match self {
            Self::Replicated(replica) => replica.store(commit),
            _ => self.check(),
        }
    }
}
