//! Adds the commits of a restore, a salvage or a migration to a store, and derives their index.

use std::sync::Arc;

use crate::commit::{Commit, CommitBuilder, Format};
use crate::error::StoreError;
use crate::index::Index;
use crate::store::{self, Store};

/// Commits share an fsync up to this [weight](store::weight).
const BATCH_WEIGHT: u64 = 4 << 20;

/// Nothing else may write to its store meanwhile.
pub(crate) struct Rebuild<'a> {
    store: &'a Arc<Store>,
    pub(crate) index: Index,
    waiting: Vec<Commit>,
    weight: u64,
}

impl<'a> Rebuild<'a> {
    pub(crate) fn new(store: &'a Arc<Store>) -> Self {
        Self { store, index: store.snapshot().index.clone(), waiting: Vec::new(), weight: 0 }
    }

    /// Adds a whole commit as it is. After an error, nothing more may be added or flushed.
    pub(crate) fn copy(&mut self, bytes: &[u8]) -> Result<(), StoreError> {
        let commit = self.index.add_commit(bytes)?;
        self.keep(commit)
    }

    /// The next commit, to fill with [`Index::admit`] and then [`close`](Self::close).
    pub(crate) fn open(&self, format: Format, time: u64) -> CommitBuilder {
        let last = self.index.counters.position();
        CommitBuilder::new(format, last.commit + 1, time, last.head)
    }

    pub(crate) fn close(&mut self, commit: CommitBuilder) -> Result<(), StoreError> {
        if commit.is_empty() {
            return Ok(());
        }
        let commit = commit.finish();
        self.index.end_commit(commit.hash);
        self.keep(commit)
    }

    fn keep(&mut self, commit: Commit) -> Result<(), StoreError> {
        self.weight += store::weight(&commit);
        self.waiting.push(commit);
        let is_full = self.weight >= BATCH_WEIGHT.min(self.store.limits.store_weight);
        if is_full { self.flush() } else { Ok(()) }
    }

    pub(crate) fn flush(&mut self) -> Result<(), StoreError> {
        if !self.waiting.is_empty() {
            self.store.append(&self.waiting, self.index.clone())?;
            self.store.close_if_full()?;
            *self = Self::new(self.store);
        }
        Ok(())
    }
}
