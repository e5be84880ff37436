//! The two claims that a player can make: repetition, and too many moves without a capture. Neither
//! condition ends a game unless a player claims it.

use super::board::Board;
use super::piece::Side;
use super::square::Move;
use super::wire::{GameResult, Outcome, Reason};

/// A draw may be claimed after this many plies without a capture.
pub(super) const QUIET_PLIES: u16 = 120;

/// The position at the start of this turn or an earlier one.
#[derive(Clone, Copy)]
pub(super) struct Earlier {
    /// Whether the position equals the current one.
    pub(super) is_same: bool,
    pub(super) in_check: bool,
}

/// The outcome of a claim of repetition by `side`, if the claim is valid. `history` gives the start
/// of each turn, newest first. Only the plies since the first of the position's last three
/// occurrences count.
pub(super) fn repetition(side: Side, history: impl Iterator<Item = Earlier>) -> Option<Outcome> {
    let mut times = 0;
    let mut always_checked = [true; 2];
    for (back, start) in history.enumerate() {
        times += u8::from(start.is_same);
        if times == 3 {
            return Some(match always_checked {
                [true, false] => Outcome::loss(side.other(), Reason::PerpetualCheck),
                [false, true] => Outcome::loss(side, Reason::PerpetualCheck),
                _ => Outcome { result: GameResult::Draw, reason: Reason::Repetition },
            });
        }
        always_checked[back % 2] &= start.in_check;
    }
    None
}

/// Rebuilds a classic game's history, newest first, by undoing its moves since the last capture.
pub(super) fn classic_history(now: Board, moves: &[[u8; 2]]) -> impl Iterator<Item = Earlier> {
    let back = moves.iter().rev().filter_map(|&[from, to]| Move::from_bytes([to, from]));
    let earlier = back.scan(now, |board, step| {
        board.play(step);
        Some(*board)
    });
    let start = move |board: Board| Earlier { is_same: board == now, in_check: board.in_check() };
    [now].into_iter().chain(earlier).map(start)
}
