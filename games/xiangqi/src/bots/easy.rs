//! The easy bot: the normal bot, except that it often moves at random.

use reprise_engine::Stream;

use super::normal;
use crate::state::State;
use crate::wire::Command;

/// One move out of this many is random.
const BLUNDER_ODDS: u32 = 3;

pub(crate) fn choose(state: &State, random: &mut Stream) -> Option<Command> {
    let is_move = |command: &Command| matches!(command, Command::Move(_));
    let sensible = normal::choose(state, random)?;
    if !is_move(&sensible) || random.below(BLUNDER_ODDS) > 0 {
        return Some(sensible);
    }
    let moves: Vec<_> = state.plays().into_iter().filter(is_move).collect();
    random.pick(&moves).copied()
}
