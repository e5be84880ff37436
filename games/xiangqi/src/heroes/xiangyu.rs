//! The hero Xiangyu. Bei Shui gives his pawns a second step. Ba Wang lets a horse that is not under
//! attack jump over a blocking piece. It also stops his horses from moving in the turn after one
//! has moved, which `turn.rs` enforces.

use super::position::Position;
use crate::attacks::{half, reach};
use crate::piece::Piece;
use crate::square::{Bitboard, Square, squares};

/// A pawn's extra targets under Bei Shui: two ordinary steps through an empty square. They go
/// straight across the river or, beyond it, at most one of them goes forward.
pub(super) fn pawn(piece: Piece, from: Square, occupied: Bitboard) -> Bitboard {
    let own_half = half(piece.side);
    let one = reach(piece, from, occupied);
    let two = squares(one & !occupied).flat_map(|between| squares(reach(piece, between, occupied)));
    let is_allowed = |to: &Square| match from.is_in(own_half) {
        true => to.file() == from.file() && !to.is_in(own_half),
        false => to.file() != from.file(),
    };
    two.filter(is_allowed).fold(one, |set, to| set | to.bit())
}

/// A horse's targets under Ba Wang. When deciding whether the horse is under attack, enemy horses
/// move by the ordinary rule.
pub(super) fn horse(position: &Position, piece: Piece, from: Square) -> Bitboard {
    let free = reach(piece, from, 0);
    let blocked = reach(piece, from, position.board.occupied());
    let is_attacked = || position.attackers(from, piece.side.other(), false) != 0;
    if free == blocked || is_attacked() { blocked } else { free }
}
