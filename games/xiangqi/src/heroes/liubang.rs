//! Liubang. Geng Yi lets his king walk anywhere. Hong Men lets his advisors out of the palace and
//! opens his elephants' eyes. Qin Zheng drags the enemy king onto his own king's file.

use reprise_engine::Sink;

use super::position::Position;
use super::refusals::RefusalReason;
use super::skill::Skill;
use super::turn::Stage;
use crate::attacks::{self, between, half, palace};
use crate::effect::Effect;
use crate::piece::{Piece, Role};
use crate::square::{Bitboard, Square, squares};

pub(super) fn reach(piece: Piece, from: Square, occupied: Bitboard) -> Bitboard {
    match piece.role {
        Role::King => attacks::orthogonal_steps(from),
        Role::Advisor => attacks::diagonal_steps(from) & half(piece.side),
        Role::Elephant => attacks::reach(piece, from, 0),
        _ => attacks::reach(piece, from, occupied),
    }
}

/// The enemy king slides along a clear rank, unless it is on the file already, and the enemy's pieces
/// between the kings are removed. In version 1 the king must change its file, the rank need not be
/// clear, and the pieces in the king's way are removed instead.
pub(super) fn qin_zheng(
    position: &mut Position,
    sink: &mut impl Sink<Effect>,
) -> Result<Stage, RefusalReason> {
    let side = position.side();
    let board = &position.board;
    let clears_file = position.version.qin_zheng_clears_file();
    let kings = board.king(side).zip(board.king(side.other()));
    let (own, from) = kings
        .filter(|(own, enemy)| clears_file || own.file() != enemy.file())
        .ok_or(RefusalReason::SameFile)?;
    let to = Square::at(own.file(), from.rank())
        .filter(|&to| to != own)
        .ok_or(RefusalReason::SameRank)?;

    let way = (between(from, to) | to.bit()) & !from.bit();
    let mut doomed = way;
    if clears_file {
        if let Some(at) = Square::first(way & board.occupied()) {
            return Err(RefusalReason::RankBlocked(at));
        }
        doomed = between(own, to) & board.side(side.other());
        if doomed == 0 && to == from {
            return Err(RefusalReason::NothingToRemove);
        }
        position.may_face = doomed != 0;
    }

    position.use_once(Skill::QinZheng, sink);
    squares(doomed).for_each(|at| position.remove(at, sink));
    if to != from {
        let king = position.lift(from).ok_or(RefusalReason::NoPiece(from))?;
        position.place(king, Some(from), to, sink);
    }
    position.powers[side.other() as usize].is_frozen = !to.is_in(palace(side.other()));
    Ok(Stage::Done)
}
