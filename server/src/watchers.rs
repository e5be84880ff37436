//! Wakes the requests that wait for a run to change, and no others.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use reprise_core::Hash;
use tokio::sync::watch;

#[derive(Clone, Default)]
pub(crate) struct Watchers(Arc<Mutex<HashMap<Hash, watch::Sender<()>>>>);

impl Watchers {
    /// A receiver whose `changed` completes after the run's next change.
    pub(crate) fn watch(&self, run: Hash) -> watch::Receiver<()> {
        self.runs().entry(run).or_default().subscribe()
    }

    /// Dropping a sender wakes its receivers.
    pub(crate) fn notify(&self, run: Hash) {
        self.runs().remove(&run);
    }

    /// Forgets the runs that nobody waits for any more.
    pub(crate) fn forget_unwatched(&self) {
        self.runs().retain(|_, sender| !sender.is_closed());
    }

    fn runs(&self) -> MutexGuard<'_, HashMap<Hash, watch::Sender<()>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
