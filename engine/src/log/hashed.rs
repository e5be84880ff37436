//! Logs together with the hashes that their records give. Neither type can be changed from outside, so whoever is
//! handed one need not compute its chain again.

use std::ops::Deref;

use super::{Log, Seal, UnverifiedLog};
use crate::Hash;

/// A log as it was handed in, with its run id and its head.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct HashedLog {
    log: UnverifiedLog,
    id: Hash,
    head: Option<Hash>,
}

impl HashedLog {
    /// The run id.
    pub fn id(&self) -> Hash {
        self.id
    }

    /// The head of the events as given, if every one has its state hash.
    pub fn head(&self) -> Option<Hash> {
        self.head
    }

    /// Fills in what the log leaves out: the state hashes of its first events from `states`, and the count and the head
    /// in its seal.
    pub fn fill_in(&mut self, states: impl IntoIterator<Item = Hash>) {
        for (event, state) in self.log.events.iter_mut().zip(states) {
            event.state.get_or_insert(state);
        }
        self.head = self.head.or_else(|| self.log.head_from(self.id));
        if let Some(seal) = &mut self.log.seal {
            seal.events.get_or_insert(self.log.events.len() as u32);
            seal.head = seal.head.or(self.head);
        }
    }

    /// The log alone.
    pub fn into_unverified(self) -> UnverifiedLog {
        self.log
    }

    /// The log, if it has every hash and ends in a seal that matches them.
    pub fn into_sealed(self) -> Option<SealedLog> {
        let Self { log, id, head } = self;
        let log = log.into_log()?;
        let matches =
            |seal: &Seal| Some(seal.head) == head && seal.events as usize == log.events.len();
        log.seal.as_ref().is_some_and(matches).then_some(SealedLog { log, id })
    }
}

impl From<UnverifiedLog> for HashedLog {
    fn from(log: UnverifiedLog) -> Self {
        let id = log.header.id();
        Self { head: log.head_from(id), log, id }
    }
}

impl Deref for HashedLog {
    type Target = UnverifiedLog;

    fn deref(&self) -> &UnverifiedLog {
        &self.log
    }
}

/// A log that ends in a seal whose count and head are those of its records. That says nothing of its play.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SealedLog {
    log: Log,
    id: Hash,
}

impl SealedLog {
    /// Computes the chain of `log`, and gives the log back if its seal matches.
    pub fn check(log: Log) -> Option<Self> {
        HashedLog::from(UnverifiedLog::from(log)).into_sealed()
    }

    /// The run id.
    pub fn id(&self) -> Hash {
        self.id
    }

    /// The log alone.
    pub fn into_log(self) -> Log {
        self.log
    }
}

impl Deref for SealedLog {
    type Target = Log;

    fn deref(&self) -> &Log {
        &self.log
    }
}
