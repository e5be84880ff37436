//! Closes full stores, and rewrites closed ones.
//!
//! sled keeps old copies of what it rewrites or deletes, and takes longer to open the more it has been written to.
//! So a store is never changed. Its commits are copied to a new one, and its folder is deleted.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::thread;

use super::closed::{ClosedStore, ClosedWriter};
use super::commits::Contents;
use super::{CommitStore, Store, lock};
use crate::commit::Commit;
use crate::database::folders;
use crate::database::{Database, catch_store_panic};
use crate::error::StoreError;
use crate::index::keys::Counters;
use crate::index::layers::Layers;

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

    pub(super) fn write_closed(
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
