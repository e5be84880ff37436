//! The two claims. Neither ends a game by itself.

use super::board::Board;
use super::piece::Side;
use super::square::Move;
use super::wire::{GameResult, Outcome, Reason};

/// So many plies without a capture allow a claim.
pub(super) const QUIET_PLIES: u16 = 120;

/// The start of a turn, this one or an earlier.
#[derive(Clone, Copy)]
pub(super) struct Earlier {
    /// Whether the position is the present one.
    pub(super) is_same: bool,
    pub(super) in_check: bool,
}

/// How a claim of repetition by `side` ends the game, given the turns' starts from this one back.
/// It looks at the plies since the first of the last three times that the position stood.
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

/// A classic game's history, from taking back its moves since the last capture.
pub(super) fn classic_history(now: Board, moves: &[[u8; 2]]) -> impl Iterator<Item = Earlier> {
    let back = moves.iter().rev().filter_map(|&[from, to]| Move::from_bytes([to, from]));
    let earlier = back.scan(now, |board, step| {
        board.play(step);
        Some(*board)
    });
    let start = move |board: Board| Earlier { is_same: board == now, in_check: board.in_check() };
    [now].into_iter().chain(earlier).map(start)
}
