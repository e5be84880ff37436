//! Migrates a folder of format 1, which had one store with the commits and the index together.
//!
//! The commits are copied as they are into a journal beside it, whose stores are then moved into place. The old
//! store is deleted only after the marker names format 2, so a kill at any point leaves a whole journal.

use std::fs::File;
use std::io;
use std::path::Path;

use crate::database::{self, Database, rescue};
use crate::error::StoreError;
use crate::head::Head;
use crate::rebuild::Rebuild;
use crate::store::{self, Limits, OpenStore};
use crate::{part, system};

pub(crate) const OLD_STORE: &str = "store";
const UNFINISHED: &str = "migrating";

pub(crate) fn migrate(dir: &Path, known: Head, limits: Limits) -> Result<(), StoreError> {
    let new = dir.join(UNFINISHED);
    rescue::prepare(dir, &[dir.join(OLD_STORE)]);
    let copied = database::catch_store_panic(|| copy(&dir.join(OLD_STORE), &new, known, limits));
    rescue::settle(dir, copied.is_err());
    copied.inspect_err(|_| drop(system::remove_dir(&new)))?;
    system::remove_dir(&dir.join(store::FOLDER))?;
    system::rename(&new.join(store::FOLDER), &dir.join(store::FOLDER))?;
    Ok(system::sync_dir(dir)?)
}

fn copy(old: &Path, new: &Path, known: Head, limits: Limits) -> Result<(), StoreError> {
    let old = Database::open(old)?;
    system::remove_dir(new)?;
    system::create_private_dir(new)?;
    let store = OpenStore::create(new, known.journal_id, limits)?;
    let mut rebuild = Rebuild::new(&store);
    while let Some(bytes) = read_commit(&old, rebuild.index.counters.commits + 1)? {
        rebuild.copy(&bytes)?;
    }
    rebuild.flush()?;
    store.snapshot().check_has(known)?;
    store.wait_for_closing()
}

/// A commit of the old store, if it has any part of that. The keys of its parts begin with its number.
fn read_commit(old: &Database, commit: u64) -> Result<Option<Vec<u8>>, StoreError> {
    let prefix = |commit: u64| [&[part::KEY_PREFIX][..], &commit.to_be_bytes()].concat();
    let mut bytes = Vec::new();
    for entry in old.range(prefix(commit)..prefix(commit + 1)) {
        bytes.extend_from_slice(entry?.1.get(part::FRAME..).unwrap_or_default());
    }
    Ok(Some(bytes).filter(|bytes| !bytes.is_empty()))
}

/// Deletes what a migration has left, once the migrated journal has opened.
pub(crate) fn clean_up(dir: &Path, marker: &File) -> io::Result<()> {
    if dir.join(OLD_STORE).exists() {
        // A killed process may have left the marker's new format unsynced.
        marker.sync_all()?;
    }
    [OLD_STORE, UNFINISHED].into_iter().try_for_each(|name| system::remove_dir(&dir.join(name)))
}
