//! How much the passes that try other commands may try.
//!
//! After each command that is tried, the run has to be put back. A compiled-in game loads a saved state, so
//! everything is tried at every event. A module has to play the run again, so it gets a sample.

use reprise_core::Ruleset;

/// For each command that is tried at the sampled events, about half this many events are played again.
const REPLAYED_EVENTS: usize = 500;
const COMMANDS_OF_A_MODULE: usize = 4;

#[derive(Clone, Copy)]
pub(super) struct Sample {
    /// One in this many events is sampled.
    stride: u32,
    /// The most commands that are played to their end after each such event.
    pub(super) commands: usize,
}

impl Sample {
    pub(super) fn new(ruleset: &Ruleset, events: usize) -> Self {
        if !ruleset.is_module() {
            return Self { stride: 1, commands: usize::MAX };
        }
        // An odd stride reaches the turns of both players in a game for two.
        let stride = (events * events / REPLAYED_EVENTS) as u32 | 1;
        Self { stride, commands: COMMANDS_OF_A_MODULE }
    }

    pub(super) fn has_event(self, event: u32) -> bool {
        event.is_multiple_of(self.stride)
    }

    /// As many of `items` as may be tried, spread evenly over them.
    pub(super) fn spread<T>(self, items: Vec<T>) -> impl Iterator<Item = T> {
        let step = items.len().div_ceil(self.commands).max(1);
        items.into_iter().step_by(step)
    }
}
