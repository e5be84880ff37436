//! A run as a path through distinct states: without its counters, and without the loops that padding adds.

use std::collections::{BTreeSet, HashMap};

use super::fingerprint::Fingerprint;
use super::reading::{FieldId, STATE_HASH};
use super::surprise::Surprise;

/// The digest of the state before the first event. Every other is relative to it.
const START: u64 = 0;

/// A choice, and the state that it leads to.
#[derive(Debug, Clone, Copy)]
pub(super) struct Step {
    pub(super) state: u64,
    /// The digest of the state with its counters.
    pub(super) counted_state: u32,
    pub(super) command: u32,
    pub(super) surprise: Surprise,
}

pub(super) fn of(fingerprint: Fingerprint, counters: &BTreeSet<FieldId>) -> Vec<Step> {
    let mut path: Vec<Step> = Vec::new();
    let mut length_at = HashMap::from([(START, 0)]);
    let mut state = START;
    let mut counted_state = 0_u32;
    for event in fingerprint.events {
        for &(id, change) in &event.changes {
            if !counters.contains(&id) {
                state = state.wrapping_add(change);
            }
            if id != STATE_HASH {
                counted_state = counted_state.wrapping_add(change as u32);
            }
        }
        if let Some(&length) = length_at.get(&state) {
            for step in path.drain(length..) {
                length_at.remove(&step.state);
            }
        } else {
            let command = event.command;
            path.push(Step { state, counted_state, command, surprise: event.surprise });
            length_at.insert(state, path.len());
        }
    }
    path
}
