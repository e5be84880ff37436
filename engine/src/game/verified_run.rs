//! The run that [`Game::count`] is given.

use super::{Game, Start};
use crate::log::{Action, Forfeit};
use crate::stats::Counts;
use crate::{Refusal, Sink, payload};

/// A run that has passed verification, to be played again into a sink of the game's choice.
#[derive(Debug)]
pub struct VerifiedRun<'a> {
    pub(crate) setup: &'a [u8],
    pub(crate) start: Start,
    pub(crate) actions: Vec<&'a Action>,
}

impl VerifiedRun<'_> {
    /// Plays every event, and gives the last state.
    pub fn play<G: Game + ?Sized>(
        &self,
        game: &G,
        sink: &mut impl Sink<G::Effect>,
    ) -> Result<G::State, Refusal> {
        let mut state = game.start(&payload::read_setup(self.setup)?, &self.start, sink)?;
        for &action in &self.actions {
            match *action {
                Action::Command { by, ref command } => {
                    let command = payload::read_command(command)?;
                    game.apply(&mut state, by, &command, &self.start.seed, sink)?;
                }
                Action::Forfeit(Forfeit { player, .. }) => game.forfeit(&mut state, player, sink),
            }
        }
        Ok(state)
    }

    /// Counts how the run ended. A void run counts as that, whatever the game's `ending` is.
    pub(crate) fn count_ending(
        &self,
        counts: &mut Counts,
        ending: impl FnOnce() -> Option<String>,
    ) {
        let is_void = self.actions.last().is_some_and(|last| last.voids_run());
        let ending = if is_void { Some("void".to_owned()) } else { ending() };
        counts.outcomes.extend(ending.map(|ending| (ending, 1)));
    }
}
