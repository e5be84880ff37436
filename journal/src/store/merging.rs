//! Merges small closed stores, and the tables of the index, so that a reader has few to open.

use std::sync::atomic::Ordering;
use std::sync::{Arc, MutexGuard};
use std::{io, thread};

use super::{CommitStore, Store, lock};
use crate::database::catch_store_panic;
use crate::error::StoreError;
use crate::index::layers::Layers;
use crate::index::table::Table;

/// Closed stores that are smaller than this are merged.
const SMALL_STORE_BYTES: u64 = 8 << 20;
/// A merge takes so many of them in a row, or fewer that are so large together. sled keeps the result in memory.
const MERGED_STORES: usize = 16;
const MERGED_BYTES: u64 = 24 << 20;

impl Store {
    /// A merge that fails or is cut short loses nothing, and is tried again after the next store.
    pub(super) fn start_merging(self: &Arc<Self>) {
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
}
