//! Closes full stores, rewrites and merges closed ones, and merges the index's tables.
//!
//! sled keeps old copies of what it rewrites or deletes, and takes longer to open the more it has been written to.
//! So a store is never changed. Its commits are copied to a new one, and its folder is deleted.

use std::sync::atomic::Ordering;
use std::sync::{Arc, MutexGuard};
use std::{io, thread};

use super::closed::{ClosedStore, ClosedWriter};
use super::commits::Contents;
use super::{CommitStore, Store, lock};
use crate::commit::Commit;
use crate::database::folders;
use crate::database::{Database, catch_store_panic};
use crate::error::StoreError;
use crate::index::keys::Counters;
use crate::index::layers::Layers;
use crate::index::table::Table;

/// Closed stores that are smaller than this are merged.
const SMALL_STORE_BYTES: u64 = 8 << 20;
/// A merge takes so many of them in a row, or fewer that are so large together. sled keeps the result in memory.
const MERGED_STORES: usize = 16;
const MERGED_BYTES: u64 = 24 << 20;

/// A store that is being closed.
pub(super) struct Closing {
    /// The counters at its end.
    counters: Counters,
    /// It returns whether it has succeeded.
    thread: Option<thread::JoinHandle<bool>>,
}

impl Store {
    /// Begins a new store if the open one is full, and closes that one in the background. Writes must be paused.
    pub(crate) fn close_if_full(self: &Arc<Self>) -> Result<(), StoreError> {
        let is_full = self.weight.load(Ordering::Relaxed) >= self.limits.store_weight;
        if is_full { self.begin_store() } else { Ok(()) }
    }

    /// Closes the open store, and waits until that is done.
    pub(crate) fn close_now(self: &Arc<Self>) -> Result<(), StoreError> {
        let paused = self.pause_writes();
        self.begin_store()?;
        drop(paused);
        self.wait_for_closing()
    }

    fn begin_store(self: &Arc<Self>) -> Result<(), StoreError> {
        // Waiting here keeps writes from outrunning the disk, and bounds the work of the next open.
        self.wait_for_closing()?;
        let snapshot = self.snapshot();
        let counters = snapshot.index.counters;
        if counters.commits < snapshot.open_store().first {
            return Ok(());
        }
        // A journal that has opened without room to write stays as it is.
        snapshot.open_store().database()?;
        let folder = self.folders.unused(folders::COMMITS);
        let database = Database::create(&folder.path)?;
        // If the layout fails, its file may name the new store. So no commit may go into the old one after that.
        self.weight.store(self.limits.store_weight, Ordering::Relaxed);
        let store = CommitStore::new(counters.commits + 1, folder, Contents::Unclosed(database));
        self.change_layout([&store.folder], [], |snapshot| {
            Arc::make_mut(&mut snapshot.stores).push(Arc::clone(&store));
            snapshot.index.sections.iter_mut().for_each(Layers::freeze);
        })?;
        self.weight.store(0, Ordering::Relaxed);
        if !self.limits.closes_in_background {
            *lock(&self.closing) = Some(Closing { counters, thread: None });
            return self.wait_for_closing();
        }
        self.start_closing(counters);
        Ok(())
    }

    /// Closes the store before the open one, which ends with `counters`, in the background.
    pub(super) fn start_closing(self: &Arc<Self>, counters: Counters) {
        let store = Arc::clone(self);
        let close = move || catch_store_panic(|| store.close(counters)).is_ok();
        let thread = thread::Builder::new().name("journal closer".to_owned()).spawn(close).ok();
        *lock(&self.closing) = Some(Closing { counters, thread });
    }

    /// Waits until no store is being closed. If that has failed, as on a full disk, it is tried once more.
    pub(crate) fn wait_for_closing(self: &Arc<Self>) -> Result<(), StoreError> {
        let mut closing = lock(&self.closing);
        if let Some(Closing { counters, thread }) = &mut *closing
            && !thread.take().is_some_and(|thread| thread.join().unwrap_or(false))
        {
            catch_store_panic(|| self.close(*counters))?;
        }
        *closing = None;
        Ok(())
    }

    fn close(self: &Arc<Self>, counters: Counters) -> Result<(), StoreError> {
        let snapshot = self.snapshot();
        let full = &snapshot.stores[snapshot.stores.len() - 2];
        let closed = self.copy_store(full, counters.commits, |_| Ok(None))?;
        let [general, personal] = &snapshot.index.sections;
        let tables = [general.write_frozen(&self.folders)?, personal.write_frozen(&self.folders)?];
        let added = tables.iter().flatten().map(|table| &table.folder).chain([&closed.folder]);
        self.change_layout(added, [&full.folder], |snapshot| {
            snapshot.replace_stores(&closed, counters.commits);
            snapshot.closed = counters;
            for (section, table) in snapshot.index.sections.iter_mut().zip(&tables) {
                section.replace_frozen(table.clone());
            }
        })?;

        drop(snapshot);
        self.start_merging();
        Ok(())
    }

    /// A merge that fails or is cut short loses nothing, and is tried again after the next store.
    fn start_merging(self: &Arc<Self>) {
        let store = Arc::clone(self);
        let merge = move || {
            let merged = catch_store_panic(|| store.merge());
            *lock(&store.merge_failure) = merged.err();
        };
        if !self.limits.closes_in_background {
            return merge();
        }
        let mut merging = lock(&self.merging);
        if merging.as_ref().is_none_or(|thread| thread.is_finished()) {
            *merging = thread::Builder::new().name("journal merger".to_owned()).spawn(merge).ok();
        }
    }

    /// Fails if the last merge in the background did, and nobody has been told.
    pub(crate) fn check_merges(&self) -> Result<(), StoreError> {
        lock(&self.merge_failure).take().map_or(Ok(()), Err)
    }

    /// Merges the tables and the stores that are due for it.
    pub(crate) fn merge(&self) -> Result<(), StoreError> {
        let [general, personal] = [0, 1].map(|section| self.merge_tables(section));
        self.merge_stores().and(general).and(personal)
    }

    fn merge_stores(&self) -> Result<(), StoreError> {
        let _guard = self.pause_merging_stores();
        while let Some(old) = self.stores_due_for_merging() {
            let goes_on = |_| match self.is_stopping.load(Ordering::Relaxed) {
                true => Err(io::Error::from(io::ErrorKind::Interrupted).into()),
                false => Ok(None),
            };
            let merged = self.write_closed(old[0].0.first, |out| {
                old.iter().try_for_each(|(store, last)| store.copy_to(out, *last, goes_on))
            })?;
            let last = old[old.len() - 1].1;
            let removed = old.iter().map(|(store, _)| &store.folder);
            self.change_layout([&merged.folder], removed, |it| it.replace_stores(&merged, last))?;
        }
        Ok(())
    }

    /// Small closed stores in a row, each with its last commit. A reader has to open each store that it needs.
    fn stores_due_for_merging(&self) -> Option<Vec<(Arc<CommitStore>, u64)>> {
        let snapshot = self.snapshot();
        let mut row = Vec::new();
        let mut row_bytes = 0;
        for (store, last) in snapshot.stores() {
            let Some(bytes) = store.closed_bytes().filter(|&it| it < SMALL_STORE_BYTES) else {
                row.clear();
                row_bytes = 0;
                continue;
            };
            row.push((Arc::clone(store), last));
            row_bytes += bytes;
            if row.len() == MERGED_STORES || row_bytes >= MERGED_BYTES {
                return Some(row);
            }
        }
        None
    }

    /// While this is held, each closed store keeps its range of commits.
    pub(crate) fn pause_merging_stores(&self) -> MutexGuard<'_, ()> {
        lock(&self.rewrite_lock)
    }

    /// Merges the tables of a section that are due for it. Those after a damaged one are still merged, so that they
    /// do not pile up.
    fn merge_tables(&self, number: usize) -> Result<(), StoreError> {
        let _guard = lock(&self.merge_lock);
        let mut skipped = 0;
        let mut outcome = Ok(());
        while let section = self.tables_of(number)
            && let Some(old) = section.due_for_merging(skipped)
        {
            match self.replace_tables(number, &section, old) {
                Err(damage @ StoreError::Damaged(_)) => {
                    skipped = section.tables.len() - old.len() + 1;
                    outcome = Err(damage);
                }
                merged => merged?,
            }
        }
        outcome
    }

    /// Merges all tables of a section. They then hold no trace of an entry that has been removed.
    pub(crate) fn purge_tables(&self, number: usize) -> Result<(), StoreError> {
        let _guard = lock(&self.merge_lock);
        let section = self.tables_of(number);
        match &section.tables[..] {
            [] => Ok(()),
            all => self.replace_tables(number, &section, all),
        }
    }

    /// Only the tables are kept, since a whole snapshot would keep retired stores on the disk.
    fn tables_of(&self, number: usize) -> Layers {
        Layers::of_tables(self.snapshot().index.sections[number].tables.clone())
    }

    fn replace_tables(
        &self,
        number: usize,
        section: &Layers,
        old: &[Arc<Table>],
    ) -> Result<(), StoreError> {
        let goes_on = || !self.is_stopping.load(Ordering::Relaxed);
        let merged = section.write_merged(&self.folders, old, goes_on)?;
        let added = merged.iter().map(|table| &table.folder);
        self.change_layout(added, old.iter().map(|table| &table.folder), |snapshot| {
            snapshot.index.sections[number].replace_tables(old, merged.clone());
        })
    }

    fn write_closed(
        &self,
        first: u64,
        fill: impl FnOnce(&mut ClosedWriter) -> Result<(), StoreError>,
    ) -> Result<Arc<CommitStore>, StoreError> {
        let folder = self.folders.unused(folders::COMMITS);
        let mut out = ClosedWriter::create(&folder.path, self.journal_id)?;
        fill(&mut out)?;
        let closed = ClosedStore::new(&folder.path, out.finish()?, &self.opened);
        Ok(CommitStore::new(first, folder, Contents::Closed(closed)))
    }

    /// Writes a closed copy of a store that ends at commit `last`, with the commits that `replace` gives.
    pub(crate) fn copy_store(
        &self,
        store: &CommitStore,
        last: u64,
        replace: impl FnMut(u64) -> Result<Option<Commit>, StoreError>,
    ) -> Result<Arc<CommitStore>, StoreError> {
        self.write_closed(store.first, |out| store.copy_to(out, last, replace))
    }

    /// Puts a [copy](Self::copy_store) in the place of its original.
    pub(crate) fn replace_closed(
        &self,
        old: &CommitStore,
        copy: &Arc<CommitStore>,
    ) -> Result<(), StoreError> {
        self.change_layout([&copy.folder], [&old.folder], |it| it.replace_stores(copy, old.first))
    }
}
