//! Asks the bot what it would do at one event, within the caller's time budget.

use reprise_core::log::Action;
use reprise_core::{Run, Seed};

/// The caller's time budget is spent.
pub(super) struct OutOfTime;

/// The caller's time budget, which is asked before each call of the game's code.
#[derive(Clone, Copy)]
pub(super) struct Budget<'a>(pub(super) &'a dyn Fn() -> bool);

impl Budget<'_> {
    pub(super) fn check(self) -> Result<(), OutOfTime> {
        if (self.0)() { Ok(()) } else { Err(OutOfTime) }
    }
}

/// The bot of the player who gave an event, in the state before that event.
pub(super) struct Sampler<'a> {
    pub(super) run: &'a Run,
    pub(super) player: u8,
    /// The run's seed. Samples come from it, so the same log always gets the same findings.
    pub(super) seed: &'a Seed,
    pub(super) budget: Budget<'a>,
}

impl Sampler<'_> {
    /// The bot's command, encoded. Each `index` has random numbers of its own.
    pub(super) fn sample(&self, index: u32) -> Result<Option<Vec<u8>>, OutOfTime> {
        self.budget.check()?;
        let mut random = self.seed.derive("automation", self.run.events()).stream("sample", index);
        Ok(match self.run.bot(self.player, &mut random) {
            Some(Action::Command { command, .. }) => Some(command.to_vec()),
            _ => None,
        })
    }
}
