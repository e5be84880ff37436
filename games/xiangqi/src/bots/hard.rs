//! The hard bot. It searches for its move, avoids repetitions that it would lose, and uses the search's
//! score to decide on draws. It never resigns.

use reprise_engine::{Actor, Silent, Stream};

use super::search::{self, Choice, MATE};
use crate::heroes;
use crate::state::State;
use crate::wire::{Command, Outcome};

/// How many commands the bot tries in a classic game. One costs about twice as much with heroes, and
/// there it tries half as many.
pub(crate) const NODES: u32 = 150_000;
/// The spread of the random part of a command's score, which varies the games.
const NOISE: u32 = 12;
/// The lead below which the bot counts a game as level.
const LEVEL: i32 = 150;
/// After each run of this many plies without a capture, the bot offers to draw a level game.
const DULL: u16 = 40;
/// However far ahead it is, the bot claims a draw after this many plies without a capture, so that its
/// games end.
const FRUITLESS: u16 = 160;

pub(crate) fn choose(state: &State, nodes: u32, random: &mut Stream) -> Option<Command> {
    if state.record {
        return None;
    }
    let side = state.turn();
    let repetition = state.repetition();
    if repetition.is_some_and(|end| end.is_loss_for(side.other())) {
        return Some(Command::ClaimRepetition);
    }
    let choice = |command| {
        let bonus = random.below(NOISE) as i32;
        Choice { command, bonus, ceiling: ceiling(state, command) }
    };
    let mut choices: Vec<_> = state.plays().into_iter().map(choice).collect();
    let (best, score) = match &state.heroes {
        Some(heroes) => heroes::search(heroes, &mut choices, nodes / 2)?,
        None => search::best(state.board(), &mut choices, nodes)?,
    };
    Some(if state.has_acted() { best } else { draw(state, repetition, score).unwrap_or(best) })
}

/// The most that a command can score. A third repetition lets the opponent claim, and a second one
/// makes no progress.
fn ceiling(state: &State, command: Command) -> i32 {
    let side = state.turn();
    let mut next = state.clone();
    if next.apply(Actor::Player(side as u8), command, &mut Silent).is_err() {
        return -MATE;
    }
    match next.repetition() {
        Some(end) if end.is_loss_for(side) => -MATE,
        Some(end) if end.is_loss_for(side.other()) => MATE,
        _ if next.has_stood_before() => 0,
        _ => MATE,
    }
}

/// The claim, acceptance or offer of a draw that suits a position with this score, if any does.
fn draw(state: &State, repetition: Option<Outcome>, score: i32) -> Option<Command> {
    let side = state.turn();
    let quiet = state.position.quiet;
    let is_behind = score <= -LEVEL;
    let is_ahead = score >= LEVEL;
    let is_dull = quiet.min(state.plies) >= DULL;
    if repetition.is_some_and(|end| !end.is_loss_for(side)) && score <= 0 {
        Some(Command::ClaimRepetition)
    } else if state.may_claim_no_capture() && (!is_ahead || quiet >= FRUITLESS && score < MATE / 2)
    {
        Some(Command::ClaimNoCapture)
    } else if state.offer == Some(side.other()) && (is_behind || is_dull && !is_ahead) {
        Some(Command::AcceptDraw)
    } else if state.offer.is_none() && is_dull && quiet % DULL < 2 && !is_behind && !is_ahead {
        Some(Command::OfferDraw)
    } else {
        None
    }
}
