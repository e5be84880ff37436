//! Creates and opens a journal's files.

use std::ops::Deref;
use std::path::Path;
use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex, RwLock};

use super::commits::Opened;
use super::layout::{self, Layout, ListedStore};
use super::{CommitStore, FOLDER, Limits, Snapshot, Store, lock, weight};
use crate::database::folders::{self, Folders};
use crate::database::{COMMITS_CACHE_BYTES, Database, catch_store_panic, rescue};
use crate::error::StoreError;
use crate::head::{self, Head, HeadFile};
use crate::index::Index;
use crate::index::keys::Counters;
use crate::index::layers::Layers;
use crate::index::table::Table;
use crate::part::JournalId;
use crate::random::Random;
use crate::system;

/// A store that no other process may hold. Dropping it ends the store's background work.
pub(crate) struct OpenStore(Arc<Store>);

impl Deref for OpenStore {
    type Target = Arc<Store>;

    fn deref(&self) -> &Arc<Store> {
        &self.0
    }
}

impl Drop for OpenStore {
    fn drop(&mut self) {
        self.is_stopping.store(true, Ordering::Relaxed);
        // A store that fails to close stays as it is, and the next open tries again.
        self.wait_for_closing().ok();
        let merging = lock(&self.merging).take();
        if let Some(thread) = merging {
            thread.join().ok();
        }
    }
}

impl OpenStore {
    /// Makes the files of an empty journal in `dir`, or finishes making them. The `head` file comes last.
    pub(crate) fn create(
        dir: &Path,
        journal_id: JournalId,
        limits: Limits,
    ) -> Result<Self, StoreError> {
        let stores = dir.join(FOLDER);
        if !stores.join(layout::FILE).exists() {
            // The stores hold the seeds of open runs, so they are for their owner alone.
            system::create_private_dir(&stores)?;
            let folder = Folders::new(&stores)?.unused(folders::COMMITS);
            catch_store_panic(|| Database::create(&folder.path))?;
            folder.keep();
            let store = ListedStore { folder: folder.number, first_commit: 1, is_closed: false };
            let closed = Counters::EMPTY;
            Layout {
                closed,
                finished_removals: 0,
                stores: vec![store],
                tables: Default::default(),
            }
            .write(&stores)?;
            system::sync_dir(dir)?;
        }
        let store = Self::open_checked(dir, journal_id, limits, |snapshot| {
            let cause = "its file `head` is missing or unreadable";
            let is_empty = snapshot.index.counters.commits == 0;
            if is_empty { Ok(()) } else { Err(StoreError::Damaged(cause.to_owned())) }
        })?;
        system::sync_dir(dir)?;
        Ok(store)
    }

    /// Opens the journal in `dir`. It must contain `known`, the newest commit in the `head` file.
    pub(crate) fn open(dir: &Path, known: Head, limits: Limits) -> Result<Self, StoreError> {
        Self::open_checked(dir, known.journal_id, limits, |snapshot| snapshot.check_has(known))
    }

    /// Nothing is deleted or repaired unless the journal passes `check`.
    fn open_checked(
        dir: &Path,
        journal_id: JournalId,
        limits: Limits,
        check: impl FnOnce(&Snapshot) -> Result<(), StoreError>,
    ) -> Result<Self, StoreError> {
        let folders = Folders::new(&dir.join(FOLDER))?;
        let layout = Layout::read(folders.dir())?;
        let unclosed = layout.stores.iter().filter(|store| !store.is_closed);
        let unclosed =
            unclosed.map(|it| folders.existing(folders::COMMITS, it.folder).path.clone());
        rescue::prepare(dir, &unclosed.collect::<Vec<_>>());
        let opened = Opened::default();
        let loaded = catch_store_panic(|| {
            let loaded = load(&folders, &layout, &opened)?;
            check(&loaded.snapshot)?;
            // A killed process may have left its last commit unsynced.
            loaded.snapshot.open_store().database()?.sync()?;
            Ok(loaded)
        });
        rescue::settle(dir, loaded.is_err());
        let Loaded { snapshot, weight, unfinished } = loaded?;

        let mut head = HeadFile::open(dir, head::slots(dir)?)?;
        head.repair(Head::new(journal_id, snapshot.index.counters))?;
        folders.remove_all_but(&layout.folders())?;
        let store = Self(Arc::new(Store {
            journal_id,
            limits,
            random: Random::new()?,
            folders,
            current: RwLock::new(Arc::new(snapshot)),
            head: Mutex::new(head),
            opened,
            weight: weight.into(),
            write_lock: Mutex::default(),
            layout_lock: Mutex::default(),
            merge_lock: Mutex::default(),
            closing: Mutex::default(),
            merging: Mutex::default(),
            is_stopping: false.into(),
            listeners: Mutex::default(),
        }));
        unfinished.inspect(|&counters| store.start_closing(counters));
        Ok(store)
    }
}

struct Loaded {
    snapshot: Snapshot,
    /// The weight of the open store.
    weight: u64,
    /// The counters at the end of a store that was being closed.
    unfinished: Option<Counters>,
}

/// Opens the tables, and derives the rest of the index from the stores that are not closed.
fn load(folders: &Folders, layout: &Layout, opened: &Opened) -> Result<Loaded, StoreError> {
    let mut index = Index { counters: layout.closed, ..Index::empty() };
    for (section, tables) in index.sections.iter_mut().zip(&layout.tables) {
        let tables = tables.iter().map(|table| {
            Table::open(folders.existing(folders::TABLE, table.folder), table.bytes).map(Arc::new)
        });
        *section = Layers::of_tables(tables.collect::<Result<_, _>>()?);
    }
    let mut stores: Vec<Arc<CommitStore>> = Vec::new();
    let mut open_weight = 0;
    let mut unfinished = None;
    for listed in &layout.stores {
        let folder = folders.existing(folders::COMMITS, listed.folder);
        if listed.is_closed {
            stores.push(CommitStore::new(listed.first_commit, folder, None, opened));
            continue;
        }
        let next = index.counters.commits + 1;
        if listed.first_commit != next {
            return Err(StoreError::Damaged(format!("commit {next} is lost")));
        }
        if stores.last().is_some_and(|store| !store.is_closed) {
            unfinished = Some(index.counters);
            index.sections.iter_mut().for_each(Layers::freeze);
        }
        let database = Database::open(&folder.path, COMMITS_CACHE_BYTES)?;
        open_weight = 0;
        while let Some(bytes) = CommitStore::read_commit(&database, index.counters.commits + 1)? {
            open_weight += weight(&index.add_commit(&bytes)?);
        }
        stores.push(CommitStore::new(next, folder, Some(database), opened));
    }
    let Layout { closed, finished_removals, .. } = *layout;
    let snapshot = Snapshot { index, stores: Arc::new(stores), closed, finished_removals };
    Ok(Loaded { snapshot, weight: open_weight, unfinished })
}
