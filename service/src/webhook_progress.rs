//! How far each webhook's deliveries have come.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use serde::{Deserialize, Serialize};

/// A webhook's place in the feed. It is a stored format.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Cursor {
    /// The number of the last entry that was delivered or passed over.
    pub(crate) position: u64,
    /// How many were delivered.
    pub(crate) delivered: u64,
}

/// A webhook's state in memory. Its cursor may be ahead of the stored one.
#[derive(Clone, Default)]
pub(crate) struct Progress {
    pub(crate) cursor: Cursor,
    /// How many tries in a row have failed.
    pub(crate) failures: u32,
    pub(crate) last_error: Option<String>,
    /// In Unix milliseconds.
    pub(crate) next_try_at: Option<u64>,
}

/// The progress of each webhook, by its id.
#[derive(Default)]
pub(crate) struct ProgressTable(Mutex<HashMap<String, Progress>>);

impl ProgressTable {
    pub(crate) fn lock(&self) -> MutexGuard<'_, HashMap<String, Progress>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
