//! Adds the commits of a restore or a salvage to a store, and derives their index.

use std::path::Path;

use crate::commit::{self, Commit};
use crate::error::StoreError;
use crate::folder::{self, Mode};
use crate::index::{self, Counters};
use crate::store::{Changes, Store};
use crate::{Error, database, derive};

/// Commits share an fsync up to this many bytes.
const BATCH_BYTES: usize = 2 << 20;

/// Checks a commit that must follow `counters`, and adds what it gives to the index.
pub(super) fn derive(
    index: &mut Changes,
    counters: &mut Counters,
    bytes: &[u8],
) -> Result<(), StoreError> {
    let number = counters.commits + 1;
    let (preamble, records) = commit::verify(bytes, number, counters.head)?;
    for (record, span) in records {
        if let Some(cause) = derive::validate(index, &record)? {
            return Err(StoreError::Damaged(format!(
                "commit {number} has a stray record: {cause}"
            )));
        }
        derive::apply(index, counters, preamble.time, record, span)?;
    }
    counters.commits = number;
    counters.head = preamble.hash;
    Ok(())
}

pub(super) struct Rebuild<'a> {
    store: &'a Store,
    changes: Changes<'a>,
    pub(super) counters: Counters,
    pending: usize,
}

impl<'a> Rebuild<'a> {
    pub(super) fn new(store: &'a Store) -> Result<Self, StoreError> {
        Ok(Self {
            store,
            changes: Changes::new(store),
            counters: index::counters(store)?,
            pending: 0,
        })
    }

    /// Adds a whole commit as it is. After an error, nothing more may be added or flushed.
    pub(super) fn copy(&mut self, bytes: &[u8]) -> Result<(), StoreError> {
        derive(&mut self.changes, &mut self.counters, bytes)?;
        self.keep(bytes)
    }

    /// The next commit, to fill with [`admit`](Self::admit) and then [`close`](Self::close).
    pub(super) fn open(&self, time: u64) -> Commit {
        Commit::new(self.counters.commits + 1, time, self.counters.head)
    }

    /// Adds a record to an open commit. If the record is invalid there, it is left out and the reason is
    /// returned.
    pub(super) fn admit(
        &mut self,
        commit: &mut Commit,
        entry: &commit::Entry,
        payload: &[u8],
    ) -> Result<Option<&'static str>, StoreError> {
        let invalid = derive::validate(&self.changes, &entry.record)?;
        if invalid.is_none() {
            let record = entry.record.clone();
            let span = commit.push(&record, payload, entry.digest);
            derive::apply(&mut self.changes, &mut self.counters, commit.time(), record, span)?;
        }
        Ok(invalid)
    }

    pub(super) fn close(&mut self, commit: Commit) -> Result<(), StoreError> {
        if commit.is_empty() {
            return Ok(());
        }
        let (hash, bytes) = commit.finish();
        self.counters.commits += 1;
        self.counters.head = hash;
        self.keep(&bytes)
    }

    fn keep(&mut self, bytes: &[u8]) -> Result<(), StoreError> {
        self.changes.put_commit(
            self.store.journal_id(),
            self.counters.commits,
            self.counters.head,
            bytes,
        );
        self.pending += bytes.len();
        if self.pending < BATCH_BYTES { Ok(()) } else { self.flush() }
    }

    pub(super) fn flush(&mut self) -> Result<(), StoreError> {
        self.pending = 0;
        self.store
            .commit(std::mem::replace(&mut self.changes, Changes::new(self.store)), self.counters)
    }
}

/// Builds a journal in a missing or empty folder. Until `build` has succeeded the folder does not
/// open as a journal, and after a failure it is empty again.
pub(super) fn into_new<T>(
    dir: &Path,
    build: impl FnOnce(&Store) -> Result<T, Error>,
) -> Result<T, Error> {
    let (store, marker) = folder::open(dir, Mode::Rebuild, folder::LOCK_TIMEOUT)?;
    let built = database::catch_store_panic(|| Ok(build(&store)))
        .unwrap_or_else(|error| Err(error.at(dir)));
    let finish = |built| folder::fill_marker(&marker, store.journal_id()).map(|()| built);
    let built =
        built.and_then(|built| finish(built).map_err(|cause| StoreError::Io(cause).at(dir)));
    drop(store);
    built.inspect_err(|_| folder::clear(dir))
}
