//! The pieces of a closed store that is open for reading.

use std::path::Path;

use crate::database::{self, Bytes, Database};
use crate::error::{StoreError, is_out_of_space};
use crate::part::JournalId;
use crate::piece::{self, Piece};
use crate::raw_scan::PieceScan;

/// A piece, or `None` for a value that has been changed.
type Found = Result<Option<Piece>, StoreError>;

pub(super) enum Pieces {
    Database(Database),
    /// sled overwrites the unused parts of its file whenever it opens it. On a file system that copies on write,
    /// that takes free space.
    WithoutSled(PieceScan),
}

impl Pieces {
    pub(super) fn open(dir: &Path, journal_id: JournalId) -> Result<Self, StoreError> {
        match Database::open_built(dir) {
            Err(StoreError::Io(cause)) if is_out_of_space(&cause) => {
                Ok(Self::WithoutSled(PieceScan::scan(&dir.join(database::DATA), journal_id)?))
            }
            opened => opened.map(Self::Database),
        }
    }

    /// The pieces from a key on. Stop at the first error.
    pub(super) fn starting_at(&self, key: &[u8]) -> Box<dyn Iterator<Item = Found> + '_> {
        match self {
            Self::Database(database) => Box::new(database.built_from(key).map(read)),
            Self::WithoutSled(scan) => Box::new(scan.range(key.to_vec()..).map(Ok)),
        }
    }

    /// The last piece up to a key, if there is one.
    pub(super) fn last_up_to(&self, key: Vec<u8>) -> Option<Found> {
        match self {
            Self::Database(database) => database.range(..=key).next_back().map(read),
            Self::WithoutSled(scan) => scan.range(..=key).next_back().map(Ok),
        }
    }
}

fn read(entry: Result<(Bytes, Bytes), StoreError>) -> Found {
    let (key, value) = entry?;
    Ok(Piece::read(&value).filter(|it| key == piece::key(it.block.start, it.index)))
}
