//! The journal's commits and index as keys and values, together with the `head` file.

mod commits;

use std::collections::HashMap;
use std::fs::File;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use reprise_engine::Hash;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::database::{Bytes, Database, VALUE_BYTES, catch_store_panic};
use crate::encoding::{Lookup, decode, encode};
use crate::error::StoreError;
use crate::head::{Head, HeadFile};
use crate::index::{self, Counters};
use crate::pack;
use crate::part::{self, JournalId};

pub(crate) struct Store {
    database: Database,
    journal_id: JournalId,
    head: Mutex<HeadFile>,
}

impl Store {
    /// Opens the store in `dir`, which no other process may hold. It must contain `known`, the newest commit
    /// in the `head` file; a `fresh` store has no such file yet. The store is synced before this returns,
    /// since a killed process may have left its last commit unsynced.
    pub(crate) fn open(
        dir: &Path,
        data: File,
        head: HeadFile,
        known: Head,
        fresh: bool,
    ) -> Result<Self, StoreError> {
        catch_store_panic(|| {
            let database = Database::open(dir, data)?;
            let store = Self { database, journal_id: known.journal_id, head: Mutex::new(head) };
            if fresh && store.value(index::COUNTERS)?.is_none() {
                store.database.initialise(dir, index::COUNTERS, encode(&Counters::EMPTY))?;
            }
            let counters = store.get(index::COUNTERS)?.unwrap_or(Counters::EMPTY);
            if fresh && counters.commits > 0 {
                return Err(StoreError::Damaged(
                    "its file `head` is missing or unreadable".to_owned(),
                ));
            }
            if counters.commits < known.commits {
                let runs = known.runs.saturating_sub(counters.runs);
                return Err(StoreError::Behind {
                    has: counters.commits,
                    acknowledged: known.commits,
                    runs,
                });
            }
            if store.commit_hash(known.commits)? != known.hash
                || store.commit_hash(counters.commits)? != counters.head
            {
                let cause = "its store has another history than its file `head`";
                return Err(StoreError::Damaged(cause.to_owned()));
            }
            store.database.sync()?;
            store.head_file().repair(Head::new(store.journal_id, counters))?;
            Ok(store)
        })
    }

    pub(crate) fn journal_id(&self) -> JournalId {
        self.journal_id
    }

    fn head_file(&self) -> impl std::ops::DerefMut<Target = HeadFile> {
        self.head.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Every key with its value, packs as they are. Stop at the first error.
    pub(crate) fn entries(&self) -> impl Iterator<Item = Result<(Bytes, Bytes), StoreError>> {
        self.database.entries()
    }

    /// The value under a key, or else in a pack.
    pub(crate) fn value(&self, key: &[u8]) -> Result<Option<Bytes>, StoreError> {
        if let Some(value) = self.database.get(key)? {
            return Ok(Some(value));
        }
        let Some((name, bytes)) = self.packs(key).next().transpose()? else { return Ok(None) };
        Ok(pack::find(&name, &bytes, key)?.map(Bytes::from))
    }

    /// The packs that hold `key`, if any does, and the later entries of its stem.
    pub(crate) fn packs(
        &self,
        key: &[u8],
    ) -> impl Iterator<Item = Result<(Bytes, Bytes), StoreError>> {
        pack::bounds(key).into_iter().flat_map(|(first, last)| self.range(first, last))
    }

    /// The packs that can hold `key` and the entries before it, the last first.
    pub(crate) fn packs_back(
        &self,
        key: &[u8],
    ) -> impl Iterator<Item = Result<(Bytes, Bytes), StoreError>> {
        let before = pack::bounds_before(key).into_iter();
        self.packs(key)
            .take(1)
            .chain(before.flat_map(|(first, last)| self.range(first, last).rev()))
    }

    /// The entries from `first` to `last`. Stop at the first error, because it repeats forever.
    pub(crate) fn range(
        &self,
        first: Vec<u8>,
        last: Vec<u8>,
    ) -> impl DoubleEndedIterator<Item = Result<(Bytes, Bytes), StoreError>> {
        self.database.range(first, last)
    }

    /// Writes `changes` and `counters` atomically, and makes them durable. The `head` file is written after
    /// the store is synced, so it never names a commit that the store could lack.
    pub(crate) fn commit(
        &self,
        mut changes: Changes,
        counters: Counters,
    ) -> Result<(), StoreError> {
        changes.put(index::COUNTERS.to_vec(), &counters);
        // A crash can leave these empty values after the last commit, where readers ignore them.
        self.database.reserve(changes.keys().filter(|key| key[0] == part::KEY_PREFIX).collect())?;
        let before = index::counters(self)?;
        let mut writes = Vec::with_capacity(changes.values.len());
        let mut to_pack = Vec::new();
        for (key, value) in changes.values {
            match value {
                Some(value) if pack::takes(&key, &before) => to_pack.push((key, value)),
                value => writes.push((key, value)),
            }
        }
        let packs = pack::build(to_pack).into_iter();
        writes.extend(packs.map(|(key, value)| (key, Some(value.into()))));
        self.database.apply(writes)?;
        self.database.sync()?;
        Ok(self.head_file().advance(Head::new(self.journal_id, counters))?)
    }

    /// This store, with every later fsync failing.
    #[cfg(all(test, unix))]
    pub(crate) fn with_failing_sync(self) -> Self {
        Self { database: self.database.with_failing_sync(), ..self }
    }
}

impl Lookup for Store {
    fn get<T: DeserializeOwned>(&self, key: &[u8]) -> Result<Option<T>, StoreError> {
        self.value(key)?.map(|bytes| decode(&bytes)).transpose()
    }
}

/// Values that are yet to be written. A lookup sees these first, and then the store's.
pub(crate) struct Changes<'a> {
    store: Option<&'a Store>,
    /// `None` removes an entry of the index.
    values: HashMap<Vec<u8>, Option<Bytes>>,
}

impl<'a> Changes<'a> {
    pub(crate) fn new(store: &'a Store) -> Self {
        Self { store: Some(store), values: HashMap::new() }
    }

    /// Changes with no store beneath them, for building an index in memory.
    pub(crate) fn detached() -> Self {
        Self { store: None, values: HashMap::new() }
    }

    pub(crate) fn bytes(&self, key: &[u8]) -> Option<&Bytes> {
        self.values.get(key)?.as_ref()
    }

    pub(crate) fn keys(&self) -> impl Iterator<Item = &Vec<u8>> {
        self.values.keys()
    }

    pub(crate) fn put(&mut self, key: Vec<u8>, value: &impl Serialize) {
        self.put_bytes(key, &encode(value));
    }

    pub(crate) fn put_bytes(&mut self, key: Vec<u8>, bytes: &[u8]) {
        debug_assert!(bytes.len() <= VALUE_BYTES);
        self.values.insert(key, Some(bytes.into()));
    }

    /// Adds a commit's bytes, cut into parts that each fit in one value of the store.
    pub(crate) fn put_commit(
        &mut self,
        journal_id: JournalId,
        number: u64,
        hash: Hash,
        commit: &[u8],
    ) {
        part::cut(journal_id, number, hash, commit)
            .for_each(|(key, value)| self.put_bytes(key, &value));
    }

    pub(crate) fn remove(&mut self, key: Vec<u8>) {
        match self.store {
            Some(_) => self.values.insert(key, None),
            None => self.values.remove(&key),
        };
    }
}

impl Lookup for Changes<'_> {
    fn get<T: DeserializeOwned>(&self, key: &[u8]) -> Result<Option<T>, StoreError> {
        match self.values.get(key) {
            Some(bytes) => bytes.as_deref().map(decode).transpose(),
            None => self.store.map_or(Ok(None), |store| store.get(key)),
        }
    }
}
