//! The one module that knows sled. It offers the rest of the journal ordered keys and bytes, atomic
//! batches, and a real fsync.

mod builder;
pub(crate) mod folders;
pub(crate) mod rescue;

use std::fs::{self, File};
use std::io;
use std::ops::RangeBounds;
use std::panic::Location;
use std::path::Path;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

pub(crate) use self::builder::Builder;
use crate::error::StoreError;
use crate::system;

/// sled's data file, in its folder.
pub(crate) const DATA: &str = "db";

/// Fixed when a store is created.
pub(crate) const SEGMENT_BYTES: usize = 512 << 10;
/// The most bytes in a value. sled moves a page above a quarter of a segment into a file of its
/// own, which it never syncs, and a page holds up to 17 values with their keys.
pub(crate) const VALUE_BYTES: usize = 7000;
/// A page splits at this many values.
const PAGE_VALUES: usize = 17;
/// The cache of a database. sled's real use of memory is many times this.
const CACHE_BYTES: u64 = 2 << 20;
/// The lock that sled holds on its data file outlives a database for a moment, so an open waits this long for it.
const LOCK_TIMEOUT: Duration = Duration::from_secs(5);

/// A key or a value, which is cheap to clone.
pub(crate) type Bytes = sled::IVec;

pub(crate) struct Database {
    db: sled::Db,
    /// A second handle on the data file, because sled's own flush is not an fsync.
    data: Mutex<File>,
}

impl Database {
    /// Opens the database in `dir`. It is an error if there is none.
    pub(crate) fn open(dir: &Path) -> Result<Self, StoreError> {
        let path = dir.join(DATA);
        let data = File::options().write(true).open(&path);
        let data = data.map_err(|cause| StoreError::opening(&path, cause))?;
        wait_until_unlocked(&data);
        remove_unfinished_snapshots(dir)?;
        let config = sled::Config::new()
            .path(dir)
            .segment_size(SEGMENT_BYTES)
            .cache_capacity(CACHE_BYTES)
            .flush_every_ms(None);
        Ok(Self { db: config.open()?, data: data.into() })
    }

    /// Makes an empty database in the new folder `dir`, durably.
    pub(crate) fn create(dir: &Path) -> Result<Self, StoreError> {
        fs::create_dir(dir)?;
        File::create(dir.join(DATA))?;
        let database = Self::open(dir)?;
        database.db.flush()?;
        sync_files(dir)?;
        dir.parent().map_or(Ok(()), system::sync_dir)?;
        Ok(database)
    }

    pub(crate) fn get(&self, key: &[u8]) -> Result<Option<Bytes>, StoreError> {
        Ok(self.db.get(key)?.filter(|value| !value.is_empty()))
    }

    /// The entries with these keys. Stop at the first error, because sled repeats it forever.
    pub(crate) fn range<K: AsRef<[u8]>, R: RangeBounds<K>>(
        &self,
        keys: R,
    ) -> impl DoubleEndedIterator<Item = Result<(Bytes, Bytes), StoreError>> + use<K, R> {
        // A crash can leave the empty values of `reserve` behind.
        let is_reserved =
            |entry: &Result<(_, Bytes), _>| matches!(entry, Ok((_, it)) if it.is_empty());
        self.db.range(keys).map(|entry| Ok(entry?)).filter(move |entry| !is_reserved(entry))
    }

    /// Gives empty values to keys that are about to get large ones.
    ///
    /// sled rewrites a page whenever it splits it. With empty values the pages split while they are
    /// small, so each large value is written once instead of three or four times.
    fn reserve(&self, entries: &[(Vec<u8>, Vec<u8>)]) -> Result<(), StoreError> {
        if entries.len() > PAGE_VALUES {
            entries.iter().try_for_each(|(key, _)| self.db.insert(key, &[]).map(drop))?;
        }
        Ok(())
    }

    /// Stores all of `entries`, which are in order, or none. They are durable only after [`sync`](Self::sync).
    pub(crate) fn apply(&self, mut entries: Vec<(Vec<u8>, Vec<u8>)>) -> Result<(), StoreError> {
        self.reserve(&entries)?;
        // A batch takes a lock that every database of the process shares.
        if let [(key, value)] = &mut entries[..] {
            return Ok(self.db.insert(key, std::mem::take(value)).map(drop)?);
        }
        let mut batch = sled::Batch::default();
        entries.into_iter().for_each(|(key, value)| batch.insert(key, value));
        Ok(self.db.apply_batch(batch)?)
    }

    /// Makes everything written so far durable.
    pub(crate) fn sync(&self) -> Result<(), StoreError> {
        self.db.flush()?;
        Ok(self.data.lock().unwrap_or_else(PoisonError::into_inner).sync_data()?)
    }

    /// Makes every later fsync fail.
    #[cfg(all(test, unix))]
    pub(crate) fn fail_later_syncs(&self) {
        let (pipe, _) = io::pipe().unwrap();
        *self.data.lock().unwrap() = std::os::fd::OwnedFd::from(pipe).into();
    }
}

/// Waits until sled has let go of a data file. If it never does, the next use of the file fails.
fn wait_until_unlocked(data: &File) {
    let deadline = Instant::now() + LOCK_TIMEOUT;
    while data.try_lock().is_err() && Instant::now() < deadline {
        std::thread::sleep(Duration::from_millis(1));
    }
    // Wine reports an error even when it has unlocked the file.
    data.unlock().ok();
}

/// Call this before using a data file without sled. On Windows, sled's lock makes the reads and writes of every other
/// handle fail.
pub(crate) fn wait_until_readable(data: &File) {
    if cfg!(windows) {
        wait_until_unlocked(data);
    }
}

/// Syncs the files of a database, which sled itself never does.
fn sync_files(dir: &Path) -> io::Result<()> {
    for entry in fs::read_dir(dir)? {
        let path = entry?.path();
        match path.is_dir() {
            true => sync_files(&path)?,
            false => File::options().write(true).open(path)?.sync_all()?,
        }
    }
    system::sync_dir(dir)
}

/// A kill during an open can leave half a snapshot, which sled would mistake for the newest one.
fn remove_unfinished_snapshots(dir: &Path) -> Result<(), StoreError> {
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
pub(crate) fn catch_store_panic<T>(
    work: impl FnOnce() -> Result<T, StoreError>,
) -> Result<T, StoreError> {
    reprise_engine::catch_panic(work).unwrap_or_else(|panic| {
        Err(StoreError::Damaged(format!(
            "the store failed a check of its own ({})",
            panic.message()
        )))
    })
}

impl From<sled::Error> for StoreError {
    fn from(error: sled::Error) -> Self {
        match error {
            sled::Error::Io(error) => Self::Io(system_error(&error).unwrap_or(error)),
            other => Self::Damaged(other.to_string()),
        }
    }
}

/// sled reports an error of its background threads as `Debug` text. This recovers the system's error code
/// from that text.
fn system_error(error: &io::Error) -> Option<io::Error> {
    let text = error.to_string();
    let (code, _) = text.split_once("Os { code: ")?.1.split_once(',')?;
    code.parse().ok().map(io::Error::from_raw_os_error)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_system_error_that_sled_has_copied_keeps_its_words() {
        let system = || io::Error::from_raw_os_error(28);
        let copied = sled::Error::Io(system()).clone();
        assert_eq!(StoreError::from(copied).to_string(), system().to_string());
    }
}
