//! The hero Xiangyu. Bei Shui gives his pawns a second step. Ba Wang lets a horse that is not under
//! attack jump over a blocking piece. It also stops his horses from moving in the turn after one
//! has moved, which `turn.rs` enforces.

use super::position::Position;
use crate::attacks::{half, orthogonal_steps, reach};
use crate::piece::Piece;
use crate::square::{Bitboard, Square, squares};
use crate::version::Version;

/// The squares that one step of a pawn reaches under Bei Shui. It never steps back over the river.
pub(super) fn pawn_steps(version: Version, piece: Piece, from: Square) -> Bitboard {
    let far_half = half(piece.side.other());
    if version.bei_shui_steps_back() && from.is_in(far_half) {
        orthogonal_steps(from) & far_half
    } else {
        reach(piece, from, 0)
    }
}

/// A pawn's targets under Bei Shui: one step, or two through an empty square. Two steps go straight
/// across the river or, beyond it, at most one of them goes forward.
pub(super) fn pawn(version: Version, piece: Piece, from: Square, occupied: Bitboard) -> Bitboard {
    let own_half = half(piece.side);
    let one = pawn_steps(version, piece, from);
    let two =
        squares(one & !occupied).fold(0, |set, between| set | pawn_steps(version, piece, between));
    let is_allowed = |to: &Square| match from.is_in(own_half) {
        true => to.file() == from.file() && !to.is_in(own_half),
        false => *to != from && to.advance(piece.side) <= from.advance(piece.side) + 1,
    };
    squares(two).filter(is_allowed).fold(one, |set, to| set | to.bit())
}

/// A horse's targets under Ba Wang. When deciding whether the horse is under attack, enemy horses
/// move by the ordinary rule.
pub(super) fn horse(position: &Position, piece: Piece, from: Square) -> Bitboard {
    let free = reach(piece, from, 0);
    let blocked = reach(piece, from, position.board.occupied());
    let is_attacked = || position.attackers(from, piece.side.other(), false) != 0;
    if free == blocked || is_attacked() { blocked } else { free }
}
