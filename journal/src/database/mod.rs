//! The one module that knows sled. It offers the rest of the journal ordered keys and bytes, atomic
//! batches, and a real fsync.

pub(crate) mod rescue;

use std::fs::{self, File};
use std::io;
use std::panic::Location;
use std::path::Path;

use crate::error::StoreError;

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

/// A key or a value, which is cheap to clone.
pub(crate) type Bytes = sled::IVec;

pub(crate) struct Database {
    db: sled::Db,
    /// A second handle on the data file, because sled's own flush is not an fsync.
    data: File,
}

impl Database {
    /// Opens the database in `dir`. `data` is an open handle on its data file.
    pub(crate) fn open(dir: &Path, data: File) -> Result<Self, StoreError> {
        remove_unfinished_snapshots(dir)?;
        let config = sled::Config::new()
            .path(dir)
            .segment_size(SEGMENT_BYTES)
            .cache_capacity(CACHE_BYTES)
            .flush_every_ms(None);
        Ok(Self { db: config.open()?, data })
    }

    /// Writes the first entry of the new database in `dir`, and syncs its configuration file,
    /// which sled itself never does.
    pub(crate) fn initialise(
        &self,
        dir: &Path,
        key: &[u8],
        value: Vec<u8>,
    ) -> Result<(), StoreError> {
        self.db.insert(key, value)?;
        Ok(File::options().write(true).open(dir.join("conf"))?.sync_all()?)
    }

    pub(crate) fn get(&self, key: &[u8]) -> Result<Option<Bytes>, StoreError> {
        Ok(self.db.get(key)?)
    }

    /// Every key with its value. Stop at the first error, because sled repeats it forever.
    pub(crate) fn entries(&self) -> impl Iterator<Item = Result<(Bytes, Bytes), StoreError>> {
        self.db.iter().map(|entry| Ok(entry?))
    }

    /// The entries from `first` to `last`. Stop at the first error, as with `entries`.
    pub(crate) fn range(
        &self,
        first: Vec<u8>,
        last: Vec<u8>,
    ) -> impl DoubleEndedIterator<Item = Result<(Bytes, Bytes), StoreError>> {
        self.db.range(first..=last).map(|entry| Ok(entry?))
    }

    /// Gives empty values to keys that are about to get large ones.
    ///
    /// sled rewrites a page whenever it splits it. With empty values the pages split while they are
    /// small, so each large value is written once instead of three or four times.
    pub(crate) fn reserve(&self, mut keys: Vec<&Vec<u8>>) -> Result<(), StoreError> {
        if keys.len() > PAGE_VALUES {
            keys.sort_unstable();
            keys.into_iter().try_for_each(|key| self.db.insert(key, &[]).map(drop))?;
        }
        Ok(())
    }

    /// Applies all of `writes` or none. A key with `None` is removed. Readers see the writes at
    /// once, but they are durable only after [`sync`](Self::sync).
    pub(crate) fn apply(&self, writes: Vec<(Vec<u8>, Option<Bytes>)>) -> Result<(), StoreError> {
        let mut batch = sled::Batch::default();
        for (key, value) in writes {
            match value {
                Some(value) => batch.insert(key, value),
                None => batch.remove(key),
            }
        }
        Ok(self.db.apply_batch(batch)?)
    }

    /// Makes everything written so far durable.
    pub(crate) fn sync(&self) -> Result<(), StoreError> {
        self.db.flush()?;
        Ok(self.data.sync_data()?)
    }

    /// This database, with every later fsync failing.
    #[cfg(all(test, unix))]
    pub(crate) fn with_failing_sync(self) -> Self {
        let (pipe, _) = io::pipe().unwrap();
        Self { data: std::os::fd::OwnedFd::from(pipe).into(), ..self }
    }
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
