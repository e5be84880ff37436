//! Adds commits that do not come from the writer to a store, and derives their index.

use std::path::Path;

use crate::commit::{self, Commit};
use crate::error::Fault;
use crate::folder::{self, Mode};
use crate::index::{self, Tip};
use crate::store::{self, Changes, Store};
use crate::{Error, derive, part};

/// Commits share an fsync up to this many bytes.
const BATCH_BYTES: usize = 2 << 20;

/// Checks a commit that must follow `tip`, and adds what it gives to the index.
pub(super) fn derive(index: &mut Changes, tip: &mut Tip, bytes: &[u8]) -> Result<(), Fault> {
    let number = tip.commits + 1;
    let (preamble, records) = commit::verify(bytes, number, tip.head)?;
    for (record, span) in records {
        if let Some(cause) = derive::objection(index, &record)? {
            return Err(Fault::Damaged(format!("commit {number} has a stray record: {cause}")));
        }
        derive::apply(index, tip, preamble.time, record, span)?;
    }
    tip.commits = number;
    tip.head = preamble.hash;
    Ok(())
}

pub(super) struct Rebuild<'a> {
    store: &'a Store,
    changes: Changes<'a>,
    pub(super) tip: Tip,
    pending: usize,
}

impl<'a> Rebuild<'a> {
    pub(super) fn new(store: &'a Store) -> Result<Self, Fault> {
        Ok(Self { store, changes: Changes::new(store), tip: index::tip(store)?, pending: 0 })
    }

    /// Adds a whole commit as it is. After an error, nothing more may be added or flushed.
    pub(super) fn copy(&mut self, bytes: &[u8]) -> Result<(), Fault> {
        derive(&mut self.changes, &mut self.tip, bytes)?;
        self.keep(bytes)
    }

    /// The next commit, to fill with [`admit`](Self::admit) and then [`close`](Self::close).
    pub(super) fn open(&self, time: u64) -> Commit {
        Commit::new(self.tip.commits + 1, time, self.tip.head)
    }

    /// Adds a record to an open commit, or gives what stands against it.
    pub(super) fn admit(
        &mut self,
        commit: &mut Commit,
        entry: &commit::Entry,
        payload: &[u8],
    ) -> Result<Option<&'static str>, Fault> {
        let objection = derive::objection(&self.changes, &entry.record)?;
        if objection.is_none() {
            let record = entry.record.clone();
            let span = commit.push(&record, payload, entry.digest);
            derive::apply(&mut self.changes, &mut self.tip, commit.time(), record, span)?;
        }
        Ok(objection)
    }

    pub(super) fn close(&mut self, commit: Commit) -> Result<(), Fault> {
        if commit.is_empty() {
            return Ok(());
        }
        let (hash, bytes) = commit.finish();
        self.tip.commits = self.tip.commits + 1;
        self.tip.head = hash;
        self.keep(&bytes)
    }

    fn keep(&mut self, bytes: &[u8]) -> Result<(), Fault> {
        part::put(&mut self.changes, self.store.tag(), self.tip.commits, self.tip.head, bytes);
        self.pending += bytes.len();
        if self.pending < BATCH_BYTES { Ok(()) } else { self.flush() }
    }

    pub(super) fn flush(&mut self) -> Result<(), Fault> {
        self.pending = 0;
        self.store.commit(std::mem::replace(&mut self.changes, Changes::new(self.store)), self.tip)
    }
}

/// Builds a journal in a missing or empty folder. Until `build` has succeeded the folder does not
/// open as a journal, and after a failure it is empty again.
pub(super) fn into_new<T>(
    dir: &Path,
    build: impl FnOnce(&Store) -> Result<T, Error>,
) -> Result<T, Error> {
    let (store, marker) = folder::open(dir, Mode::Rebuild, folder::PATIENCE)?;
    let built = store::contain(|| Ok(build(&store))).unwrap_or_else(|fault| Err(fault.at(dir)));
    let finish = |built| folder::fill_marker(&marker, store.tag()).map(|()| built);
    let built = built.and_then(|built| finish(built).map_err(|cause| Fault::Io(cause).at(dir)));
    drop(store);
    built.inspect_err(|_| folder::clear(dir))
}
