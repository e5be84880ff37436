//! Writes a database once, in the order of its keys. It is only read after that.

use std::path::{Path, PathBuf};

use super::{Database, rescue, sync_files};
use crate::error::StoreError;

/// How many values are written at a time.
const BATCH: usize = 256;
/// The last key. sled takes some damage for an unfinished write, and silently drops what follows it.
const END: [u8; 1] = [0xff];

pub(crate) struct Builder {
    dir: PathBuf,
    database: Database,
    waiting: Vec<(Vec<u8>, Vec<u8>)>,
}

impl Builder {
    pub(crate) fn create(dir: &Path) -> Result<Self, StoreError> {
        Ok(Self { dir: dir.to_owned(), database: Database::create(dir)?, waiting: Vec::new() })
    }

    /// Adds a value that is not empty, under a key above all earlier ones. No key may begin with 0xff.
    pub(crate) fn push(&mut self, key: Vec<u8>, value: Vec<u8>) -> Result<(), StoreError> {
        self.waiting.push((key, value));
        if self.waiting.len() < BATCH { Ok(()) } else { self.write() }
    }

    fn write(&mut self) -> Result<(), StoreError> {
        self.database.reserve(&self.waiting)?;
        for (key, value) in self.waiting.drain(..) {
            self.database.db.insert(key, value)?;
        }
        Ok(())
    }

    /// Makes the database durable. It is opened once more, because sled then writes a snapshot and fills its last
    /// segment. No later open has to read the whole file, or makes it grow.
    pub(crate) fn finish(mut self) -> Result<(), StoreError> {
        self.waiting.push((END.into(), END.into()));
        self.write()?;
        self.database.sync()?;
        drop(self.database);
        drop(Database::open_built(&self.dir)?);
        Ok(sync_files(&self.dir)?)
    }
}

impl Database {
    /// Opens a database that a [`Builder`] has finished.
    pub(crate) fn open_built(dir: &Path) -> Result<Self, StoreError> {
        rescue::undoing_failure(dir, || {
            let database = Self::open(dir)?;
            match database.get(&END)? {
                Some(_) => Ok(database),
                None => Err(StoreError::Damaged(format!("{} has lost its end", dir.display()))),
            }
        })
    }

    /// The entries of a built database from the key `first` on.
    pub(crate) fn built_from(
        &self,
        first: &[u8],
    ) -> impl Iterator<Item = Result<(super::Bytes, super::Bytes), StoreError>> + use<> {
        self.range(first.to_vec()..END.to_vec())
    }
}
