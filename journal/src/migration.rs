//! Migrates a folder of format 1, which had one store with the commits and the index together.
//!
//! The commits are copied as they are into a journal beside it, whose stores are then moved into place. The old
//! store is deleted only after the marker names format 2, so a kill at any point leaves a whole journal.

use std::path::Path;
use std::{fs, io};

use crate::database::{self, rescue};
use crate::error::StoreError;
use crate::head::Head;
use crate::rebuild::Rebuild;
use crate::store::{self, CommitStore, Limits, OpenStore};
use crate::system;

pub(crate) const OLD_STORE: &str = "store";
const UNFINISHED: &str = "migrating";

pub(crate) fn migrate(dir: &Path, known: Head, limits: Limits) -> Result<(), StoreError> {
    let new = dir.join(UNFINISHED);
    rescue::prepare(dir, &[dir.join(OLD_STORE)]);
    let copied = database::catch_store_panic(|| copy(&dir.join(OLD_STORE), &new, known, limits));
    rescue::settle(dir, copied.is_err());
    copied.inspect_err(|_| drop(system::remove_dir(&new)))?;
    system::remove_dir(&dir.join(store::FOLDER))?;
    fs::rename(new.join(store::FOLDER), dir.join(store::FOLDER))?;
    Ok(system::sync_dir(dir)?)
}

fn copy(old: &Path, new: &Path, known: Head, limits: Limits) -> Result<(), StoreError> {
    let old = database::Database::open(old, database::COMMITS_CACHE_BYTES)?;
    system::remove_dir(new)?;
    system::create_private_dir(new)?;
    let store = OpenStore::create(new, known.journal_id, limits)?;
    let mut rebuild = Rebuild::new(&store);
    while let Some(bytes) = CommitStore::read_commit(&old, rebuild.index.counters.commits + 1)? {
        rebuild.copy(&bytes)?;
    }
    rebuild.flush()?;
    store.snapshot().check_has(known)?;
    store.wait_for_closing()
}

/// Deletes what a migration has left, once the migrated journal has opened.
pub(crate) fn clean_up(dir: &Path) -> io::Result<()> {
    [OLD_STORE, UNFINISHED].into_iter().try_for_each(|name| system::remove_dir(&dir.join(name)))
}
