//! The new journal that a restore or a salvage fills.

use std::path::Path;

use crate::error::StoreError;
use crate::folder::{self, Mode};
use crate::store::Limits;
use crate::{Error, Journal, database};

/// Builds a journal in a missing or empty folder. Until `build` has succeeded the folder does not
/// open as a journal, and after a failure it is empty again.
pub(super) fn build_in<T>(
    dir: &Path,
    build: impl FnOnce(&Journal) -> Result<T, Error>,
) -> Result<T, Error> {
    let limits = Limits { closes_in_background: false, ..Limits::default() };
    let (store, marker) = folder::open(dir, Mode::Rebuild, folder::LOCK_TIMEOUT, limits)?;
    let io = |cause| StoreError::Io(cause).at(dir);
    let build = || {
        let journal = Journal::start(dir, store, marker.try_clone().map_err(io)?)?;
        let built = build(&journal)?;
        folder::fill_marker(&marker, journal.store.journal_id).map_err(io)?;
        Ok(built)
    };
    let built =
        database::catch_store_panic(|| Ok(build())).unwrap_or_else(|error| Err(error.at(dir)));
    built.inspect_err(|_| folder::clear(dir))
}
