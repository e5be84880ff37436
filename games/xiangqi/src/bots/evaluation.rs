//! The hard bot's estimate of a board, in which a pawn at home is worth about 100.

use crate::attacks::{half, reach};
use crate::board::Board;
use crate::piece::{Piece, Role, Side};
use crate::square::{FILES, RANKS, Square};

/// What a piece is worth wherever it stands.
pub(crate) fn worth(role: Role) -> i32 {
    match role {
        Role::King => 0,
        Role::Pawn => 90,
        Role::Advisor | Role::Elephant => 180,
        Role::Horse => 400,
        Role::Cannon => 440,
        Role::Chariot => 900,
    }
}

/// How far ahead the side to move is. A lead counts for more on an emptier board, so the side that is
/// ahead seeks exchanges.
pub(crate) fn lead(board: &Board) -> i32 {
    let lead = strength(board, board.turn()) - strength(board, board.turn().other());
    lead + lead * (32 - board.occupied().count_ones() as i32) / 100
}

fn strength(board: &Board, side: Side) -> i32 {
    let Some(enemy_king) = board.king(side.other()) else { return 0 };
    let army = board.army(side);
    army.map(|(at, piece)| worth(piece.role) + placement(board, piece, at, enemy_king)).sum()
}

/// The bonus for a piece's square: attackers want free moves and to be near the enemy king, and the
/// king wants to stay at home.
fn placement(board: &Board, piece: Piece, at: Square, enemy_king: Square) -> i32 {
    let Piece { side, role } = piece;
    let advance = i32::from(at.advance(side));
    let is_central = i32::from(at.file() == FILES / 2);
    let distance = at.file().abs_diff(enemy_king.file()) + at.rank().abs_diff(enemy_king.rank());
    let nearness = (10 - i32::from(distance.max(3))).max(0);
    let moves = || (reach(piece, at, board.occupied()) & !board.side(side)).count_ones() as i32;
    match role {
        Role::King => 10 * is_central - 15 * advance,
        Role::Advisor | Role::Elephant => 10 * is_central,
        Role::Horse => 7 * moves() + 9 * nearness - 20,
        Role::Chariot => 4 * moves() + 4 * nearness,
        Role::Cannon => 25 * i32::from(at.file() == enemy_king.file()) + 2 * nearness,
        Role::Pawn if at.is_in(half(side)) => 12 * (advance - 3) + 20 * is_central,
        // On the last rank a pawn can only go sideways.
        Role::Pawn if at.advance(side) == RANKS - 1 => 10 + 4 * nearness,
        Role::Pawn => 50 + 13 * nearness,
    }
}
