//! The file `layout`, which lists the folders that make up the journal. It is replaced atomically, and every
//! folder that it names is durable before it is, so a crash leaves either the old set or the new.
//!
//! ```text
//! layout = postcard(Layout) ‖ CRC-32
//! ```

use std::path::Path;
use std::{fs, io};

use serde::{Deserialize, Serialize};

use super::Snapshot;
use crate::error::StoreError;
use crate::index::keys::Counters;
use crate::{encoding, system};

pub(super) const FILE: &str = "layout";

#[derive(Serialize, Deserialize)]
pub(super) struct Layout {
    pub(super) closed: Counters,
    pub(super) finished_removals: u64,
    pub(super) stores: Vec<ListedStore>,
    /// For each section of the index, the oldest first.
    pub(super) tables: [Vec<ListedTable>; 2],
}

#[derive(Serialize, Deserialize)]
pub(super) struct ListedStore {
    pub(super) folder: u64,
    pub(super) first_commit: u64,
    /// The size of its blocks, once it is closed.
    pub(super) closed_bytes: Option<u64>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct ListedTable {
    pub(super) folder: u64,
    pub(super) bytes: u64,
}

impl Layout {
    pub(super) fn of(snapshot: &Snapshot) -> Self {
        let stores = snapshot.stores.iter().map(|store| ListedStore {
            folder: store.folder.number,
            first_commit: store.first,
            closed_bytes: store.closed_bytes(),
        });
        let tables = snapshot.index.sections.each_ref().map(|section| {
            let tables = section.tables.iter();
            tables
                .map(|table| ListedTable { folder: table.folder.number, bytes: table.bytes })
                .collect()
        });
        let Snapshot { closed, finished_removals, .. } = *snapshot;
        Self { closed, finished_removals, stores: stores.collect(), tables }
    }

    pub(super) fn folders(&self) -> Vec<u64> {
        let tables = self.tables.iter().flatten().map(|table| table.folder);
        self.stores.iter().map(|store| store.folder).chain(tables).collect()
    }

    pub(super) fn read(dir: &Path) -> Result<Self, StoreError> {
        let path = dir.join(FILE);
        let bytes = match fs::read(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Vec::new(),
            bytes => bytes?,
        };
        let unreadable = || format!("the file {} is missing or unreadable", path.display());
        let intact = bytes.split_last_chunk().filter(|(body, sum)| crc(body) == **sum);
        let layout = intact.and_then(|(body, _)| encoding::decode::<Self>(body).ok());
        let has_open_store =
            |layout: &Self| layout.stores.last().is_some_and(|it| it.closed_bytes.is_none());
        layout.filter(has_open_store).ok_or_else(|| StoreError::Damaged(unreadable()))
    }

    pub(super) fn write(&self, dir: &Path) -> io::Result<()> {
        let body = encoding::encode(self);
        system::write_secret(&dir.join(FILE), &[&body[..], &crc(&body)].concat())
    }
}

fn crc(bytes: &[u8]) -> [u8; 4] {
    crc32fast::hash(bytes).to_be_bytes()
}
