//! sled, reduced to what the journal needs: one tree, atomic writes and a real fsync.

use std::collections::HashMap;
use std::fs::{self, File};
use std::panic::Location;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use serde::Serialize;
use serde::de::DeserializeOwned;
use sled::IVec;

use crate::error::Fault;
use crate::head::{Head, HeadFile};
use crate::index::{self, Tip};
use crate::pack;
use crate::part::{self, Tag};

/// sled's data file, in its folder.
pub(crate) const DATA: &str = "db";

/// Fixed when a store is created.
pub(crate) const SEGMENT_BYTES: usize = 512 << 10;
/// The most bytes in a value. sled moves a page above a quarter of a segment into a file of its
/// own, which it never syncs, and a page holds up to 17 values with their keys.
pub(crate) const VALUE_BYTES: usize = 7000;
/// A page splits at this many values.
const PAGE_VALUES: usize = 17;
/// sled's real use of memory is several times this.
const CACHE_BYTES: u64 = 16 << 20;

pub(crate) struct Store {
    db: sled::Db,
    /// A second handle on the data file: sled's own flush is no fsync.
    data: File,
    tag: Tag,
    head: Mutex<HeadFile>,
}

impl Store {
    /// Opens the store in `dir`, which no other process may hold. All that it recovers is durable
    /// on return, since a killed process may have left its last commit unsynced.
    /// It must reach `known`, the newest commit in its head file. A `fresh` one has no such file yet.
    pub(crate) fn open(
        dir: &Path,
        data: File,
        head: HeadFile,
        known: Head,
        fresh: bool,
    ) -> Result<Self, Fault> {
        remove_unfinished_snapshots(dir)?;
        let config = sled::Config::new()
            .path(dir)
            .segment_size(SEGMENT_BYTES)
            .cache_capacity(CACHE_BYTES)
            .flush_every_ms(None);
        contain(|| {
            let store = Self { db: config.open()?, data, tag: known.tag, head: Mutex::new(head) };
            if fresh && store.value(index::TIP)?.is_none() {
                store.db.insert(index::TIP, encode(&Tip::EMPTY))?;
                File::options().write(true).open(dir.join("conf"))?.sync_all()?;
            }
            let tip = store.get(index::TIP)?.unwrap_or(Tip::EMPTY);
            if fresh && tip.commits > 0 {
                return Err(Fault::Damaged("its file `head` is missing or unreadable".to_owned()));
            }
            if tip.commits < known.commits {
                let runs = known.runs.saturating_sub(tip.runs);
                return Err(Fault::Behind { has: tip.commits, acknowledged: known.commits, runs });
            }
            if part::hash(&store, known.commits)? != known.hash
                || part::hash(&store, tip.commits)? != tip.head
            {
                let cause = "its store has another history than its file `head`";
                return Err(Fault::Damaged(cause.to_owned()));
            }
            store.sync()?;
            store.head_file().mend(Head::new(store.tag, tip))?;
            Ok(store)
        })
    }

    pub(crate) fn tag(&self) -> Tag {
        self.tag
    }

    fn head_file(&self) -> impl std::ops::DerefMut<Target = HeadFile> {
        self.head.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Every key with its value, packs as they are. Stop at the first error.
    pub(crate) fn entries(&self) -> impl Iterator<Item = Result<(IVec, IVec), Fault>> {
        self.db.iter().map(|entry| Ok(entry?))
    }

    /// The value under a key, or else in a pack.
    pub(crate) fn value(&self, key: &[u8]) -> Result<Option<IVec>, Fault> {
        if let Some(value) = self.db.get(key)? {
            return Ok(Some(value));
        }
        let Some((name, bytes)) = self.packs(key).next().transpose()? else { return Ok(None) };
        Ok(pack::find(&name, &bytes, key)?.map(IVec::from))
    }

    /// The packs that hold `key`, if any does, and the later entries of its stem.
    pub(crate) fn packs(&self, key: &[u8]) -> impl Iterator<Item = Result<(IVec, IVec), Fault>> {
        pack::bounds(key).into_iter().flat_map(|(first, last)| self.range(first, last))
    }

    /// The packs that can hold `key` and the entries before it, the last first.
    pub(crate) fn packs_back(
        &self,
        key: &[u8],
    ) -> impl Iterator<Item = Result<(IVec, IVec), Fault>> {
        let before = pack::bounds_before(key).into_iter();
        self.packs(key)
            .take(1)
            .chain(before.flat_map(|(first, last)| self.range(first, last).rev()))
    }

    /// The entries from `first` to `last`. Stop at the first error: sled repeats it forever.
    pub(crate) fn range(
        &self,
        first: Vec<u8>,
        last: Vec<u8>,
    ) -> impl DoubleEndedIterator<Item = Result<(IVec, IVec), Fault>> {
        self.db.range(first..=last).map(|entry| Ok(entry?))
    }

    /// Writes all of `changes` and the tip, or none, and makes them durable. sled shows them at
    /// once, before they are. The head file follows the store, and so is never ahead of it.
    pub(crate) fn commit(&self, mut changes: Changes, tip: Tip) -> Result<(), Fault> {
        changes.put(index::TIP.to_vec(), &tip);
        self.reserve(&changes)?;
        let before = index::tip(self)?;
        let mut batch = sled::Batch::default();
        let mut new = Vec::new();
        for (key, value) in changes.values {
            match value {
                Some(value) if pack::takes(&key, &before) => new.push((key, value)),
                Some(value) => batch.insert(key, value),
                None => batch.remove(key),
            }
        }
        pack::build(new).into_iter().for_each(|(key, value)| batch.insert(key, value));
        self.db.apply_batch(batch)?;
        self.sync()?;
        Ok(self.head_file().advance(Head::new(self.tag, tip))?)
    }

    /// Gives the keys of many parts empty values. sled writes a page again whenever it splits, and
    /// so it splits while it is small, and each part is written once instead of three or four
    /// times. A crash can leave such values past the last commit, where they mean nothing.
    fn reserve(&self, changes: &Changes) -> Result<(), Fault> {
        let mut keys: Vec<_> = changes.keys().filter(|key| key[0] == part::KEY_PREFIX).collect();
        if keys.len() > PAGE_VALUES {
            keys.sort_unstable();
            keys.into_iter().try_for_each(|key| self.db.insert(key, &[]).map(drop))?;
        }
        Ok(())
    }

    /// Makes everything written so far durable.
    fn sync(&self) -> Result<(), Fault> {
        self.db.flush()?;
        Ok(self.data.sync_data()?)
    }

    /// This store, with every later fsync failing.
    #[cfg(all(test, unix))]
    pub(crate) fn with_failing_sync(self) -> Self {
        let (pipe, _) = std::io::pipe().unwrap();
        Self { data: std::os::fd::OwnedFd::from(pipe).into(), ..self }
    }
}

/// A kill during an open can leave half a snapshot, which sled would take for the newest.
fn remove_unfinished_snapshots(dir: &Path) -> Result<(), Fault> {
    for entry in fs::read_dir(dir)? {
        let entry = entry?;
        let name = entry.file_name();
        if name.to_str().is_some_and(|n| n.starts_with("snap.") && n.ends_with(".generating")) {
            fs::remove_file(entry.path())?;
        }
    }
    Ok(())
}

/// Whether a panic at this place is sled's. sled panics over some damaged files, at times on its
/// own threads, and each such panic also reaches the caller as an error.
pub fn is_store_panic(place: &Location<'_>) -> bool {
    place.file().contains("sled-0.34")
}

/// Runs `work`, and returns a panic as an error, because sled panics over some damaged files.
pub(crate) fn contain<T>(work: impl FnOnce() -> Result<T, Fault>) -> Result<T, Fault> {
    reprise_engine::catch_panic(work).unwrap_or_else(|panic| {
        Err(Fault::Damaged(format!("the store failed a check of its own ({})", panic.message())))
    })
}

pub(crate) fn encode(value: &impl Serialize) -> Vec<u8> {
    // Nearly every row and title fits, and is then written without growing a buffer.
    match postcard::to_slice(value, &mut [0; 256]) {
        Ok(bytes) => bytes.to_vec(),
        Err(_) => postcard::to_allocvec(value).expect("the journal's own types always encode"),
    }
}

pub(crate) fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Fault> {
    postcard::from_bytes(bytes).map_err(|e| Fault::Damaged(format!("an entry is unreadable ({e})")))
}

/// Something that holds encoded values by key.
pub(crate) trait Lookup {
    fn get<T: DeserializeOwned>(&self, key: &[u8]) -> Result<Option<T>, Fault>;
}

impl Lookup for Store {
    fn get<T: DeserializeOwned>(&self, key: &[u8]) -> Result<Option<T>, Fault> {
        self.value(key)?.map(|bytes| decode(&bytes)).transpose()
    }
}

/// Values yet to be written. A lookup sees them over those of the store.
pub(crate) struct Changes<'a> {
    store: Option<&'a Store>,
    /// `None` removes an entry of the index.
    values: HashMap<Vec<u8>, Option<IVec>>,
}

impl<'a> Changes<'a> {
    pub(crate) fn new(store: &'a Store) -> Self {
        Self { store: Some(store), values: HashMap::new() }
    }

    /// Values over no store.
    pub(crate) fn detached() -> Self {
        Self { store: None, values: HashMap::new() }
    }

    pub(crate) fn bytes(&self, key: &[u8]) -> Option<&IVec> {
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

    pub(crate) fn remove(&mut self, key: Vec<u8>) {
        match self.store {
            Some(_) => self.values.insert(key, None),
            None => self.values.remove(&key),
        };
    }
}

impl Lookup for Changes<'_> {
    fn get<T: DeserializeOwned>(&self, key: &[u8]) -> Result<Option<T>, Fault> {
        match self.values.get(key) {
            Some(bytes) => bytes.as_deref().map(decode).transpose(),
            None => self.store.map_or(Ok(None), |store| store.get(key)),
        }
    }
}
