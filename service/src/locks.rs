//! Locks that are named by a hash, such as a run id. A lock takes memory only while it is held. Two
//! names never share a lock, so one run's wait for an fsync holds up no other run.

use std::collections::HashMap;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

use reprise_core::Hash;

#[derive(Default)]
pub(crate) struct Locks(Mutex<HashMap<Hash, Arc<Condvar>>>);

/// A lock that is held until this is dropped.
pub(crate) struct Held<'a> {
    locks: &'a Locks,
    name: Hash,
}

impl Locks {
    pub(crate) fn hold(&self, name: Hash) -> Held<'_> {
        let mut held = self.all();
        while let Some(freed) = held.get(&name).cloned() {
            held = freed.wait(held).unwrap_or_else(PoisonError::into_inner);
        }
        held.insert(name, Arc::default());
        Held { locks: self, name }
    }

    /// To avoid deadlock, take a player's lock before a run's.
    pub(crate) fn hold_player(&self, player: &str) -> Held<'_> {
        self.hold(Hash::of("player", player.as_bytes()))
    }

    fn all(&self) -> MutexGuard<'_, HashMap<Hash, Arc<Condvar>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Held<'_> {
    fn drop(&mut self) {
        if let Some(freed) = self.locks.all().remove(&self.name) {
            freed.notify_all();
        }
    }
}
