//! Finds the pieces in one closed store, and repairs any that has one wrong byte.

use std::collections::BTreeMap;
use std::fs::File;
use std::io;
use std::ops::RangeBounds;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use super::files::{find_all, read_at};
use crate::database::VALUE_BYTES;
use crate::part::JournalId;
use crate::piece::{self, Piece};

pub(crate) struct PieceScan {
    journal_id: JournalId,
    file: Mutex<File>,
    /// The place of each piece in the file, by its key.
    places: BTreeMap<Vec<u8>, u64>,
}

impl PieceScan {
    /// `path` is the store's data file.
    pub(crate) fn scan(path: &Path, journal_id: JournalId) -> io::Result<Self> {
        let mut places = BTreeMap::new();
        find_all(path, piece::tag(journal_id), |place, bytes| {
            if let Some(Piece { block, index, .. }) = Piece::recover(journal_id, bytes) {
                places.insert(piece::key(block.start, index), place);
            }
        })?;
        Ok(Self { journal_id, file: File::open(path)?.into(), places })
    }

    /// The pieces with these keys. One that can no longer be read is `None`.
    pub(crate) fn range(
        &self,
        keys: impl RangeBounds<Vec<u8>>,
    ) -> impl DoubleEndedIterator<Item = Option<Piece>> {
        self.places.range(keys).map(|(_, &place)| {
            let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
            Piece::recover(self.journal_id, &read_at(&mut file, place, VALUE_BYTES))
        })
    }
}
