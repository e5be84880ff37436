//! Creates and opens a journal's files.

use std::io;
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex, RwLock};

use super::closed::{ClosedStore, Opened};
use super::commits::Contents;
use super::layout::{self, Layout, ListedStore};
use super::{
    CommitStore, FOLDER, Limits, Snapshot, Store, VISITED_RUN_WEIGHT, lock, unclosed, weight,
};
use crate::commit::Commit;
use crate::database::folders::{self, Folders};
use crate::database::{self, Database, catch_store_panic, rescue};
use crate::error::{StoreError, is_out_of_space};
use crate::head::{self, Head, HeadFile};
use crate::index::Index;
use crate::index::keys::Counters;
use crate::index::layers::Layers;
use crate::index::table::Table;
use crate::part::JournalId;
use crate::random::Random;
use crate::raw_scan::PartScan;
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
        self.is_stopping.store(self.cancels_merges.load(Ordering::Relaxed), Ordering::Relaxed);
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
            let store = ListedStore { folder: folder.number, first_commit: 1, closed_bytes: None };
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
        let store = Self::open_checked(dir, journal_id, None, limits, |snapshot| {
            let cause = "its file `head` is missing or unreadable";
            let is_empty = snapshot.index.counters.commits == 0;
            if is_empty { Ok(()) } else { Err(StoreError::Damaged(cause.to_owned())) }
        })?;
        system::sync_dir(dir)?;
        Ok(store)
    }

    /// Opens the journal in `dir`. It must contain `known`, the newest commit in the `head` file.
    ///
    /// If the disk is too full for that, the journal opens for reading alone, as of that commit.
    pub(crate) fn open(dir: &Path, known: Head, limits: Limits) -> Result<Self, StoreError> {
        Self::open_checked(dir, known.journal_id, Some(known), limits, |it| it.check_has(known))
    }

    /// Nothing is deleted or repaired unless the journal passes `check`.
    fn open_checked(
        dir: &Path,
        journal_id: JournalId,
        known: Option<Head>,
        limits: Limits,
        check: impl Fn(&Snapshot) -> Result<(), StoreError>,
    ) -> Result<Self, StoreError> {
        let folders = Folders::new(&dir.join(FOLDER))?;
        let layout = Layout::read(folders.dir())?;
        let unclosed = layout.stores.iter().filter(|store| store.closed_bytes.is_none());
        let unclosed: Vec<_> =
            unclosed.map(|it| folders.existing(folders::COMMITS, it.folder).path.clone()).collect();
        rescue::prepare(dir, &unclosed);
        let opened = Opened::new(journal_id);
        let mut head = None;
        let mut loaded = catch_store_panic(|| {
            let loaded = load(&folders, &layout, &opened, read_with_sled)?;
            check(&loaded.snapshot)?;
            // A killed process may have left its last commit unsynced.
            loaded.snapshot.open_store().database()?.sync()?;
            let file = head.insert(HeadFile::open(dir, head::slots(dir)?)?);
            file.repair(Head::new(journal_id, loaded.snapshot.index.counters))?;
            Ok(loaded)
        });
        if let Some(known) = known {
            loaded = loaded.or_else(|error| match error {
                StoreError::Io(cause) if is_out_of_space(&cause) => {
                    let loaded =
                        load_without_sled(&folders, &layout, &opened, &unclosed, known, cause)?;
                    check(&loaded.snapshot).map(|()| loaded)
                }
                other => Err(other),
            });
        }
        rescue::settle(dir, loaded.is_err());
        let Loaded { snapshot, weight, unfinished } = loaded?;

        let head = head.map_or_else(|| HeadFile::open(dir, head::slots(dir)?), Ok)?;
        let unfinished = unfinished.filter(|_| snapshot.open_store().database().is_ok());
        // A killed process may have left the layout's new name unsynced. No deletion and no commit may rest on that.
        system::sync_dir(folders.dir())?;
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
            rewrite_lock: Mutex::default(),
            closing: Mutex::default(),
            merging: Mutex::default(),
            merge_failure: Mutex::default(),
            cancels_merges: false.into(),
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

/// Adds a commit to the index that is being derived.
type Add<'a> = &'a mut dyn FnMut(&[u8]) -> Result<Commit, StoreError>;

/// A store that is not closed.
struct Unclosed<'a> {
    path: &'a Path,
    first: u64,
    /// Its last commit, unless it is the open store.
    last: Option<u64>,
}

fn read_with_sled(store: Unclosed, add: Add) -> Result<Contents, StoreError> {
    let database = Database::open(store.path)?;
    for number in store.first.. {
        let Some(bytes) = unclosed::read_commit(&database, number)? else { break };
        add(&bytes)?;
    }
    Ok(Contents::Unclosed(database))
}

/// [`load`] for a full disk. sled writes as it opens a database that has changed, so the `unclosed` stores are read
/// as plain files, up to the `known` commit. Every write then fails with `cause`.
fn load_without_sled(
    folders: &Folders,
    layout: &Layout,
    opened: &Arc<Opened>,
    unclosed: &[PathBuf],
    known: Head,
    cause: io::Error,
) -> Result<Loaded, StoreError> {
    let files = unclosed.iter().map(|store| store.join(database::DATA)).collect();
    let mut scan = PartScan::scan(files, known.journal_id, Some(known))?;
    let cause = Arc::new(cause);
    load(folders, layout, opened, |store, add| {
        let numbers = store.first..=store.last.unwrap_or(known.commits);
        let commits = numbers.map_while(|number| scan.commit(number)).map(|bytes| add(&bytes));
        Ok(Contents::InMemory(commits.collect::<Result<_, _>>()?, Arc::clone(&cause)))
    })
}

/// Opens the tables, and derives the rest of the index from the stores that are not closed, which `read` goes through.
fn load(
    folders: &Folders,
    layout: &Layout,
    opened: &Arc<Opened>,
    mut read: impl FnMut(Unclosed, Add) -> Result<Contents, StoreError>,
) -> Result<Loaded, StoreError> {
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
    for (place, listed) in layout.stores.iter().enumerate() {
        let folder = folders.existing(folders::COMMITS, listed.folder);
        if let Some(bytes) = listed.closed_bytes {
            let closed = Contents::Closed(ClosedStore::new(&folder.path, bytes, opened));
            stores.push(CommitStore::new(listed.first_commit, folder, closed));
            continue;
        }
        let next = index.counters.commits + 1;
        if listed.first_commit != next {
            return Err(StoreError::Damaged(format!("commit {next} is lost")));
        }
        if stores.last().is_some_and(|store| store.closed_bytes().is_none()) {
            unfinished = Some(index.counters);
            index.sections.iter_mut().for_each(Layers::freeze);
        }
        open_weight = 0;
        let last = layout.stores.get(place + 1).map(|next| next.first_commit.saturating_sub(1));
        let contents = read(Unclosed { path: &folder.path, first: next, last }, &mut |bytes| {
            index.add_commit(bytes).inspect(|commit| open_weight += weight(commit))
        })?;
        open_weight += std::mem::take(&mut index.visited_runs) * VISITED_RUN_WEIGHT;
        stores.push(CommitStore::new(next, folder, contents));
    }
    let Layout { closed, finished_removals, .. } = *layout;
    let snapshot = Snapshot { index, stores: Arc::new(stores), closed, finished_removals };
    Ok(Loaded { snapshot, weight: open_weight, unfinished })
}
