//! Locks that are named by a hash, such as a run id. A lock takes memory only while it is held. Two
//! names never share a lock, so one run's wait for an fsync holds up no other run.
//!
//! To avoid deadlock, they are taken in this order: operations, players, a run, commands, standings.

use std::collections::{BTreeSet, HashMap};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

use reprise_core::Hash;
use reprise_journal::PersonId;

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

    /// Annulments, bans, erasures, prunings and the ends of seasons take turns.
    pub(crate) fn hold_operations(&self) -> Held<'_> {
        self.hold(Hash::of("operations", &[]))
    }

    /// Challenges and series are made and changed one at a time. No other lock is taken while this one is held.
    pub(crate) fn hold_challenges(&self) -> Held<'_> {
        self.hold(Hash::of("challenges", &[]))
    }

    /// For reading a note and storing it changed. No other lock is taken while this one is held.
    pub(crate) fn hold_note(&self, key: &[u8]) -> Held<'_> {
        self.hold(Hash::of("note", key))
    }

    pub(crate) fn hold_player(&self, player: &str) -> Held<'_> {
        self.hold(player_lock(player))
    }

    pub(crate) fn try_hold_player(&self, player: &str) -> Option<Held<'_>> {
        let name = player_lock(player);
        let mut held = self.all();
        let is_free = !held.contains_key(&name);
        is_free.then(|| held.insert(name, Arc::default())).map(|_| Held { locks: self, name })
    }

    pub(crate) fn hold_players(&self, players: &[String]) -> Vec<Held<'_>> {
        self.hold_all(players.iter().map(|player| player_lock(player)))
    }

    /// A place on a table is worked out from sums, so nothing else may change those until it is stored.
    pub(crate) fn hold_standings(&self, persons: impl Iterator<Item = PersonId>) -> Vec<Held<'_>> {
        self.hold_all(persons.map(|person| Hash::of("standing", &person.0)))
    }

    fn hold_all(&self, names: impl Iterator<Item = Hash>) -> Vec<Held<'_>> {
        BTreeSet::from_iter(names).into_iter().map(|name| self.hold(name)).collect()
    }

    fn all(&self) -> MutexGuard<'_, HashMap<Hash, Arc<Condvar>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn player_lock(player: &str) -> Hash {
    Hash::of("player", player.as_bytes())
}

impl Drop for Held<'_> {
    fn drop(&mut self) {
        if let Some(freed) = self.locks.all().remove(&self.name) {
            freed.notify_all();
        }
    }
}
