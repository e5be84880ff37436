//! A store of consecutive commits. The newest is open, and takes every write. A closed one is written once, with
//! several small commits in each value, and is opened only when it is read.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use crate::commit::{Commit, Entry, PREAMBLE, Preamble};
use crate::database::folders::{self, Folder, Folders};
use crate::database::{Builder, Bytes, COMMITS_CACHE_BYTES, Database, VALUE_BYTES};
use crate::error::StoreError;
use crate::location::Location;
use crate::part::{self, JournalId, Part};
use crate::record::Record;

/// How many closed stores stay open for reading.
const MOST_OPENED: usize = 16;

/// The closed stores that are open for reading, the earliest first.
pub(super) type Opened = Arc<Mutex<VecDeque<Weak<CommitStore>>>>;

pub(crate) struct CommitStore {
    /// The number of its first commit.
    pub(crate) first: u64,
    pub(crate) is_closed: bool,
    database: Mutex<Option<Arc<Database>>>,
    opened: Opened,
    pub(crate) folder: Folder,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn lost(commit: u64) -> StoreError {
    StoreError::Damaged(format!("part of commit {commit} is lost"))
}

impl CommitStore {
    /// `database` is `None` for a closed store.
    pub(super) fn new(
        first: u64,
        folder: Folder,
        database: Option<Database>,
        opened: &Opened,
    ) -> Arc<Self> {
        let is_closed = database.is_none();
        let database = Mutex::new(database.map(Arc::new));
        Arc::new(Self { first, is_closed, database, opened: Arc::clone(opened), folder })
    }

    pub(crate) fn database(self: &Arc<Self>) -> Result<Arc<Database>, StoreError> {
        let mut slot = lock(&self.database);
        if let Some(database) = &*slot {
            return Ok(Arc::clone(database));
        }
        let database = Arc::new(Database::open_built(&self.folder.path, COMMITS_CACHE_BYTES)?);
        *slot = Some(Arc::clone(&database));
        drop(slot);

        let mut opened = lock(&self.opened);
        opened.push_back(Arc::downgrade(self));
        let excess = opened.len().saturating_sub(MOST_OPENED);
        let earliest: Vec<_> = opened.drain(..excess).collect();
        drop(opened);
        for store in earliest.iter().filter_map(Weak::upgrade) {
            // A database cannot be opened twice, so one that is being read stays.
            if lock(&store.database).take_if(|it| Arc::strong_count(it) == 1).is_none() {
                lock(&self.opened).push_back(Arc::downgrade(&store));
            }
        }
        Ok(database)
    }

    /// The part in which an entry begins, with its key.
    fn part(database: &Database, location: Location) -> Result<Option<(Bytes, Bytes)>, StoreError> {
        let wanted = part::key(location, 0);
        let found = match database.get(&wanted)? {
            Some(value) => Some((wanted.into(), value)),
            None => database.range(vec![part::KEY_PREFIX]..=wanted).next_back().transpose()?,
        };
        Ok(found.and_then(|(key, value)| {
            let mut start = 0;
            for part in Part::all_in(&value) {
                if part.frame.commit == location.commit {
                    return Some((key, value.subslice(start + part::FRAME, part.frame.length)));
                }
                start += part.whole.len();
            }
            None
        }))
    }

    /// Adds the parts of `commit` that follow `key` to `bytes`, until those have this length.
    fn read_on(
        database: &Database,
        key: &[u8],
        commit: u64,
        bytes: &mut Vec<u8>,
        length: usize,
    ) -> Result<(), StoreError> {
        let mut later = None;
        while bytes.len() < length {
            let after = || database.range([key, &[0]].concat()..part::first_key(commit + 1));
            let (_, value) =
                later.get_or_insert_with(after).next().ok_or_else(|| lost(commit))??;
            bytes.extend_from_slice(value.get(part::FRAME..).unwrap_or_default());
        }
        Ok(())
    }

    /// The first bytes of a commit, if the database has it.
    pub(super) fn preamble(
        database: &Database,
        commit: u64,
    ) -> Result<Option<Preamble>, StoreError> {
        let first = Self::part(database, Location { commit, entry: 0 })?;
        first.map(|(_, bytes)| Preamble::read(&bytes).ok_or_else(|| lost(commit))).transpose()
    }

    /// A commit, if the database has it. This also reads the store of format 1, whose parts had the same order.
    pub(crate) fn read_commit(
        database: &Database,
        commit: u64,
    ) -> Result<Option<Vec<u8>>, StoreError> {
        let Some((key, first)) = Self::part(database, Location { commit, entry: 0 })? else {
            return Ok(None);
        };
        let length = Preamble::read(&first).ok_or_else(|| lost(commit))?.length as usize;
        let mut bytes = first.to_vec();
        Self::read_on(database, &key, commit, &mut bytes, length)?;
        Ok(Some(bytes))
    }

    /// A record, and its payload unless that has been removed.
    pub(super) fn entry(
        self: &Arc<Self>,
        location: Location,
    ) -> Result<(Record, Option<Vec<u8>>), StoreError> {
        let lost = || lost(location.commit);
        let database = self.database()?;
        let (key, bytes) = Self::part(&database, location)?.ok_or_else(lost)?;
        let first = Location::read(&key[1..]).ok_or_else(lost)?.entry;
        let mut place = if first == 0 { PREAMBLE } else { 0 };
        for _ in first..location.entry {
            place = Entry::at(&bytes, place).ok_or_else(lost)?.1;
        }
        let (entry, _) = Entry::at(&bytes, place).ok_or_else(lost)?;
        let mut payload = entry.payload.map(<[u8]>::to_vec);
        if let Some(payload) = &mut payload {
            Self::read_on(&database, &key, location.commit, payload, entry.length as usize)?;
        }
        Ok((entry.record, payload))
    }

    /// Every value with its key, up to the end of commit `last`. Stop at the first error.
    pub(crate) fn values(
        database: &Database,
        last: u64,
    ) -> impl Iterator<Item = Result<(Bytes, Bytes), StoreError>> + use<> {
        database.range(..part::first_key(last.saturating_add(1)))
    }

    /// Writes a closed store with this one's commits, which end at `last`. `replace` may give another version of
    /// any of them.
    pub(super) fn write_closed(
        self: &Arc<Self>,
        last: u64,
        folders: &Folders,
        journal_id: JournalId,
        mut replace: impl FnMut(u64) -> Result<Option<Commit>, StoreError>,
    ) -> Result<Arc<Self>, StoreError> {
        let folder = folders.unused(folders::COMMITS);
        let mut packer = Packer { builder: Builder::create(&folder.path)?, small_commits: None };
        let mut reached = self.first - 1;
        let mut is_replaced = false;
        let database = self.database()?;
        for value in Self::values(&database, last) {
            let (key, value) = value?;
            for part in Part::all_in(&value) {
                if part.frame.index == 0 {
                    reached += 1;
                    let replacement = replace(reached)?;
                    is_replaced = replacement.is_some();
                    for (key, value) in replacement.iter().flat_map(|it| part::cut(journal_id, it))
                    {
                        Part::all_in(&value).try_for_each(|part| packer.push(&key, part))?;
                    }
                }
                if part.frame.commit != reached {
                    return Err(lost(reached));
                }
                if !is_replaced {
                    packer.push(&key, part)?;
                }
            }
        }
        if reached != last {
            return Err(lost(reached + 1));
        }
        packer.flush()?;
        packer.builder.finish(COMMITS_CACHE_BYTES)?;
        Ok(Self::new(self.first, folder, None, &self.opened))
    }

    #[cfg(all(test, unix))]
    pub(crate) fn fail_later_syncs(&self) {
        let mut slot = lock(&self.database);
        *slot = slot.as_ref().map(|database| Arc::new(database.with_failing_sync()));
    }
}

/// Puts consecutive commits of one part each into one value, under the key of the first.
struct Packer {
    builder: Builder,
    small_commits: Option<(Vec<u8>, Vec<u8>)>,
}

impl Packer {
    fn push(&mut self, key: &[u8], part: Part) -> Result<(), StoreError> {
        let waiting = self.small_commits.as_ref().map_or(0, |(_, value)| value.len());
        if !part.is_whole_commit() || waiting + part.whole.len() > VALUE_BYTES {
            self.flush()?;
        }
        if !part.is_whole_commit() {
            return self.builder.push(key.to_vec(), part.whole.to_vec());
        }
        let empty = || (part::first_key(part.frame.commit), Vec::new());
        self.small_commits.get_or_insert_with(empty).1.extend_from_slice(part.whole);
        Ok(())
    }

    fn flush(&mut self) -> Result<(), StoreError> {
        self.small_commits.take().map_or(Ok(()), |(key, value)| self.builder.push(key, value))
    }
}
