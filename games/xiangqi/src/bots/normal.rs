//! The normal bot, which is fast: it mates in one, captures undefended pieces, keeps its own safe and
//! advances toward the enemy king.

use reprise_engine::Stream;

use crate::attacks::{half, reach};
use crate::board::Board;
use crate::heroes;
use crate::piece::{Piece, Role, Side};
use crate::square::{Move, Square, squares};
use crate::state::State;
use crate::wire::{Command, Outcome, Reason};

/// The bot counts a game as dull after this many plies without a capture.
const DULL: u16 = 40;
/// The bot counts a game as long after this many plies in all.
const LONG: u16 = 200;
/// The bot resigns at this ply if the opponent has not accepted any of its draw offers.
const LAST_PLY: u16 = 400;
/// The material deficit at which the bot gives up a dull or long game.
const LOSING: i32 = 400;
/// The material deficit at which the bot gives up any game.
const HOPELESS: i32 = 2200;
/// The spread of the random part of a move's score, which varies the games.
const NOISE: u32 = 40;

/// The next command of the side to move.
pub(crate) fn choose(state: &State, random: &mut Stream) -> Option<Command> {
    if state.record {
        return None;
    }
    let board = state.board();
    let side = state.turn();
    let best = match &state.heroes {
        Some(heroes) => heroes::choose(heroes, random)?,
        None => Command::Move(best_move(board, random)?),
    };
    let mates = matches!(best, Command::Move(step) if state.heroes.is_none() && !board.after(step).has_legal_move());
    if mates || state.has_acted() {
        return Some(best);
    }

    let lead = material(board, side) - material(board, side.other());
    let spent = state.position.quiet.min(state.plies) >= DULL || state.plies >= LONG;
    let hopeless = lead <= -HOPELESS && state.plies >= DULL;
    let is_content = |end: Outcome| match end.reason {
        Reason::PerpetualCheck | Reason::PerpetualChase => end.is_loss_for(side.other()),
        _ => lead < LOSING,
    };
    Some(match state.offer {
        _ if state.repetition().is_some_and(is_content) => Command::ClaimRepetition,
        Some(from) if from != side && (lead <= -LOSING || spent && lead < LOSING) => {
            Command::AcceptDraw
        }
        _ if hopeless || spent && lead <= -LOSING || state.plies >= LAST_PLY => Command::Resign,
        None if spent && lead < LOSING => Command::OfferDraw,
        _ => best,
    })
}

fn best_move(board: &Board, random: &mut Stream) -> Option<Move> {
    let mut best = None;
    for step in board.legal_moves() {
        let after = board.after(step);
        if !after.has_legal_move() {
            return Some(step);
        }
        let score = score(board, &after, step) + random.below(NOISE) as i32;
        if best.is_none_or(|(top, _)| score > top) {
            best = Some((score, step));
        }
    }
    best.map(|(_, step)| step)
}

pub(crate) fn value(piece: Piece, at: Square) -> i32 {
    match piece.role {
        Role::King => 0,
        Role::Pawn if at.is_in(half(piece.side)) => 100,
        Role::Pawn | Role::Advisor | Role::Elephant => 200,
        Role::Horse => 400,
        Role::Cannon => 450,
        Role::Chariot => 900,
    }
}

fn value_at(board: &Board, at: Square) -> i32 {
    board.piece_at(at).map_or(0, |piece| value(piece, at))
}

pub(crate) fn material(board: &Board, side: Side) -> i32 {
    board.army(side).map(|(at, piece)| value(piece, at)).sum()
}

/// How much closer to the enemy king a move has brought its piece. `after` is the board after the
/// move.
pub(crate) fn approach(after: &Board, Move { from, to }: Move, enemy: Side) -> i32 {
    match (after.piece_at(to).map(|piece| piece.role), after.king(enemy)) {
        (Some(Role::King), _) => -4,
        (Some(Role::Horse | Role::Chariot | Role::Pawn), Some(king)) => {
            let distance = |at: Square| {
                i32::from(at.file().abs_diff(king.file()) + at.rank().abs_diff(king.rank()))
            };
            (distance(from) - distance(to)).clamp(-3, 3)
        }
        _ => 0,
    }
}

fn score(before: &Board, after: &Board, step: Move) -> i32 {
    let approach = approach(after, step, after.turn());
    value_at(before, step.to) - best_capture(after)
        + 5 * approach
        + 10 * i32::from(after.in_check())
}

/// The most that the side to move gains by one capture and its recapture.
fn best_capture(board: &Board) -> i32 {
    let occupied = board.occupied();
    let guards = board.army(board.turn().other());
    let guarded = guards.fold(0, |set, (at, piece)| set | reach(piece, at, occupied));
    let mut best = 0;
    for (from, piece) in board.army(board.turn()) {
        for to in squares(board.targets(piece, from) & occupied) {
            let cost = if to.is_in(guarded) { value(piece, from) } else { 0 };
            let gain = value_at(board, to) - cost;
            if gain > best && board.legal_mover(Move { from, to }).is_some() {
                best = gain;
            }
        }
    }
    best
}
