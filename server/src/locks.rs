//! Locks by name. Only those that are held take memory, and two names never share one, so a wait
//! for an fsync holds up nobody else.

use std::collections::HashMap;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

use reprise_core::Hash;

#[derive(Default)]
pub(crate) struct Locks(Mutex<HashMap<Hash, Arc<Condvar>>>);

pub(crate) struct Held<'a>(&'a Locks, Hash);

impl Locks {
    pub(crate) fn hold(&self, name: Hash) -> Held<'_> {
        let mut held = self.all();
        while let Some(freed) = held.get(&name).cloned() {
            held = freed.wait(held).unwrap_or_else(PoisonError::into_inner);
        }
        held.insert(name, Arc::default());
        Held(self, name)
    }

    /// Whoever needs a player's lock and a run's takes the player's first.
    pub(crate) fn hold_player(&self, player: &str) -> Held<'_> {
        self.hold(Hash::of("player", player.as_bytes()))
    }

    fn all(&self) -> MutexGuard<'_, HashMap<Hash, Arc<Condvar>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Held<'_> {
    fn drop(&mut self) {
        if let Some(freed) = self.0.all().remove(&self.1) {
            freed.notify_all();
        }
    }
}
