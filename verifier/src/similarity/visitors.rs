//! Who has reached each state, and so how rare it is.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

/// A state that at most this many authors reach has its full weight, so a handful of copies do not excuse each
/// other.
const HANDFUL: usize = 8;
/// A state that this many authors reach has no weight. No more are recorded.
const CROWD: usize = 16;

/// For each state, the first attempt of each author that reached it, in order.
#[derive(Debug, Default)]
pub(super) struct Visitors {
    /// Most states have one visitor, and need no list.
    first: HashMap<u64, u32>,
    later: HashMap<u64, Vec<u32>>,
}

impl Visitors {
    pub(super) fn of(&self, state: u64) -> impl Iterator<Item = usize> {
        let later = self.later.get(&state).into_iter().flatten();
        self.first.get(&state).into_iter().chain(later).map(|&attempt| attempt as usize)
    }

    /// From 1 for a state that few authors reach, to 0 for one that many do.
    pub(super) fn rarity(&self, state: u64) -> f64 {
        let authors = 1 + self.later.get(&state).map_or(0, Vec::len);
        ((CROWD - authors) as f64 / (CROWD - HANDFUL) as f64).min(1.0)
    }

    /// Records an attempt whose author has not reached `state` before.
    pub(super) fn add(&mut self, state: u64, attempt: usize) {
        if let Entry::Vacant(first) = self.first.entry(state) {
            first.insert(attempt as u32);
            return;
        }
        let later = self.later.entry(state).or_default();
        if 1 + later.len() < CROWD {
            later.push(attempt as u32);
        }
    }

    /// Forgets the newest attempt's visit, if it was recorded.
    pub(super) fn remove(&mut self, state: u64, attempt: usize) {
        if let Entry::Occupied(mut later) = self.later.entry(state) {
            later.get_mut().pop_if(|last| *last as usize == attempt);
            if later.get().is_empty() {
                later.remove();
            }
        } else if self.first.get(&state) == Some(&(attempt as u32)) {
            self.first.remove(&state);
        }
    }

    pub(super) fn bytes(&self) -> usize {
        const LIST_BYTES: usize = 32;
        self.first.capacity() * size_of::<(u64, u32)>()
            + self.later.capacity() * size_of::<(u64, Vec<u32>)>()
            + self.later.len() * LIST_BYTES
    }
}
