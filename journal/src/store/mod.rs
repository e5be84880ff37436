//! The journal's files: its stores of commits, the tables of its index, and the `head` file.
//!
//! Commits go into the open store. The part of the index that they give is only in memory, and an open derives it
//! again. A store that is full is [closed](closing), which bounds that work however large the journal grows.

mod closed;
mod closing;
mod commits;
mod layout;
mod merging;
mod open;
mod pieces;
mod snapshot;
#[cfg(test)]
mod tests;
mod unclosed;

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, RwLock};
use std::thread::JoinHandle;

use self::closed::Opened;
pub(crate) use self::commits::CommitStore;
use self::layout::Layout;
pub(crate) use self::open::OpenStore;
pub(crate) use self::snapshot::Snapshot;
use crate::commit::Commit;
use crate::database::folders::{Folder, Folders};
use crate::error::StoreError;
use crate::head::{Head, HeadFile};
use crate::index::Index;
use crate::part::{self, JournalId};
use crate::random::Random;

/// The folder that holds the stores and the tables.
pub(crate) const FOLDER: &str = "stores";

/// The most bytes of rejected logs that a journal keeps. Past it, only their verdicts are recorded:
/// nothing is evicted, so a flood of junk cannot push out what is there.
pub const EVIDENCE_QUOTA: u64 = 256 << 20;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Limits {
    pub(crate) evidence_bytes: u64,
    /// The [`weight`] of commits at which a store is full.
    pub(crate) store_weight: u64,
    /// Whether the next store fills while full ones are closed and merged. That is quicker, but takes several times the
    /// memory, since the allocator keeps what each thread has freed.
    pub(crate) closes_in_background: bool,
}

impl Default for Limits {
    fn default() -> Self {
        Self { evidence_bytes: EVIDENCE_QUOTA, store_weight: 32 << 20, closes_in_background: true }
    }
}

/// What a commit costs an open, as a number of bytes. Small commits cost sled more than their size, and entries
/// cost the index.
pub(crate) fn weight(commit: &Commit) -> u64 {
    (commit.bytes.len() + 1024 + 512 * commit.starts.len()) as u64
}

/// The weight of each of the [`Index::visited_runs`]. The record of a ban is small, however many runs it hides.
const VISITED_RUN_WEIGHT: u64 = 4096;

pub(crate) struct Store {
    pub(crate) journal_id: JournalId,
    pub(crate) limits: Limits,
    pub(crate) random: Random,
    pub(crate) folders: Folders,
    current: RwLock<Arc<Snapshot>>,
    head: Mutex<HeadFile>,
    opened: Arc<Opened>,
    /// The weight of the open store's commits.
    weight: AtomicU64,
    /// Held for each commit.
    write_lock: Mutex<()>,
    /// Held for each change of the layout. It has the folders that failed changes were to add.
    layout_lock: Mutex<Vec<PathBuf>>,
    /// Held while tables are merged.
    merge_lock: Mutex<()>,
    /// Held while closed stores are merged or rewritten.
    rewrite_lock: Mutex<()>,
    closing: Mutex<Option<closing::Closing>>,
    merging: Mutex<Option<JoinHandle<()>>>,
    /// Why the last merge in the background failed, until somebody asks.
    merge_failure: Mutex<Option<StoreError>>,
    /// Whether a merge that is under way at the end is given up, and not waited for.
    pub(crate) cancels_merges: AtomicBool,
    is_stopping: AtomicBool,
    /// Called after each commit has become visible.
    listeners: Mutex<Vec<Box<dyn Fn() -> bool + Send>>>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Store {
    pub(crate) fn snapshot(&self) -> Arc<Snapshot> {
        Arc::clone(&self.current.read().unwrap_or_else(PoisonError::into_inner))
    }

    fn publish(&self, change: impl FnOnce(&mut Snapshot)) {
        let mut current = self.current.write().unwrap_or_else(PoisonError::into_inner);
        let mut next = Snapshot::clone(&current);
        change(&mut next);
        let replaced = std::mem::replace(&mut *current, Arc::new(next));
        // Dropping the last handle on a store deletes its files, which no reader should wait for.
        drop(current);
        drop(replaced);
    }

    pub(crate) fn pause_writes(&self) -> MutexGuard<'_, ()> {
        lock(&self.write_lock)
    }

    pub(crate) fn add_listener(&self, listener: Box<dyn Fn() -> bool + Send>) {
        lock(&self.listeners).push(listener);
    }

    /// Writes the next commits atomically, and makes them durable. Only then do readers see `index`, which is the
    /// store's own with those commits added. The `head` file is written after the store is synced, so it never
    /// names a commit that the store could lack.
    pub(crate) fn append(&self, commits: &[Commit], index: Index) -> Result<(), StoreError> {
        let store = Arc::clone(self.snapshot().open_store());
        let database = store.database()?;
        database.apply(commits.iter().flat_map(|it| part::cut(self.journal_id, it)).collect())?;
        database.sync()?;
        lock(&self.head).advance(Head::new(self.journal_id, index.counters))?;
        let added =
            commits.iter().map(weight).sum::<u64>() + index.visited_runs * VISITED_RUN_WEIGHT;
        self.weight.fetch_add(added, Ordering::Relaxed);
        self.publish(|snapshot| {
            snapshot.index.counters = index.counters;
            for (section, changed) in snapshot.index.sections.iter_mut().zip(index.sections) {
                section.take_newest(changed);
            }
        });
        lock(&self.listeners).retain(|wake| wake());
        Ok(())
    }

    /// Makes a change to the set of folders, first in the `layout` file and then for readers. It adds the folders
    /// `added`, and takes `removed` away.
    pub(crate) fn change_layout<'a>(
        &self,
        added: impl IntoIterator<Item = &'a Folder>,
        removed: impl IntoIterator<Item = &'a Folder>,
        change: impl Fn(&mut Snapshot),
    ) -> Result<(), StoreError> {
        let mut unlisted = lock(&self.layout_lock);
        let mut planned = Snapshot::clone(&self.snapshot());
        change(&mut planned);
        let added: Vec<_> = added.into_iter().inspect(|folder| folder.keep()).collect();
        let written = Layout::of(&planned).write(self.folders.dir());
        // After a failure, the file may name either set. The next change or open deletes the other.
        written.inspect_err(|_| unlisted.extend(added.iter().map(|it| it.path.clone())))?;
        unlisted.drain(..).for_each(|path| self.folders.retire_unused(path));
        removed.into_iter().for_each(|folder| self.folders.retire(folder));
        self.publish(change);
        Ok(())
    }
}

impl Snapshot {
    pub(crate) fn open_store(&self) -> &Arc<CommitStore> {
        &self.stores[self.stores.len() - 1]
    }

    /// Puts `new` in the place of the stores whose commits it holds, which end at `last`.
    fn replace_stores(&mut self, new: &Arc<CommitStore>, last: u64) {
        let stores = Arc::make_mut(&mut self.stores);
        let start = stores.partition_point(|store| store.first < new.first);
        let end = stores.partition_point(|store| store.first <= last);
        stores.splice(start..end, [Arc::clone(new)]);
    }
}
