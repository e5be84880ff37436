//! The submissions that have arrived and are still being verified. That can take a module seconds, and longer
//! in a queue, and a ticket whose log came in time must not lapse meanwhile.

use std::sync::{Mutex, MutexGuard, PoisonError};

use reprise_core::Hash;

/// Each is a run, and when its log arrived.
#[derive(Default)]
pub(crate) struct Arrivals(Mutex<Vec<(Hash, u64)>>);

/// A submission that counts as being verified until this is dropped.
pub(crate) struct Arrival<'a> {
    arrivals: &'a Arrivals,
    entry: (Hash, u64),
}

impl Arrivals {
    pub(crate) fn add(&self, run: Hash, time: u64) -> Arrival<'_> {
        self.all().push((run, time));
        Arrival { arrivals: self, entry: (run, time) }
    }

    /// Whether a log of this run that arrived before `time` is still being verified.
    pub(crate) fn has_before(&self, run: Hash, time: u64) -> bool {
        self.all().iter().any(|&(other, arrived_at)| other == run && arrived_at < time)
    }

    fn all(&self) -> MutexGuard<'_, Vec<(Hash, u64)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Arrival<'_> {
    fn drop(&mut self) {
        let mut all = self.arrivals.all();
        if let Some(index) = all.iter().position(|entry| *entry == self.entry) {
            all.swap_remove(index);
        }
    }
}
