//! Fankui. Wu Jian trades one of his pieces for an enemy of its kind. Hu Zhu undoes one capture of
//! his king. With both spent, Ci Jue brings a removed piece back anywhere.

use reprise_engine::Sink;

use super::position::{Position, TrackedPiece};
use super::refusals::RefusalReason;
use super::search::Visit;
use super::skill::Skill;
use super::turn::Stage;
use crate::effect::Effect;
use crate::piece::{Piece, Role, Side};
use crate::square::{ALL, Square, squares};
use crate::wire::Command;

pub(super) fn wu_jian(
    position: &mut Position,
    own: Square,
    enemy: Square,
    sink: &mut impl Sink<Effect>,
) -> Result<Stage, RefusalReason> {
    let Piece { side, role } = position.own_piece(own)?;
    if role == Role::King {
        return Err(RefusalReason::KingExchange);
    }
    if position.board.piece_at(enemy) != Some(Piece { side: side.other(), role }) {
        return Err(RefusalReason::OtherKind(role, enemy));
    }
    position.use_once(Skill::WuJian, sink);
    position.is_capture_barred = !position.version.wu_jian_allows_capture();
    position.remove(own, sink);
    position.remove(enemy, sink);
    Ok(if position.stage == Stage::End { Stage::Done } else { Stage::Start { drops: 0 } })
}

pub(super) fn any_exchange(position: &Position, visit: Visit<'_>) -> bool {
    let side = position.side();
    let board = &position.board;
    board.army(side).any(|(piece, Piece { role, .. })| {
        squares(board.pieces(side.other(), role))
            .any(|enemy| visit(Command::WuJian { piece, enemy }))
    })
}

/// Undoes a capture of the king, who stays on `at`. The attacker, already taken off its square,
/// returns to its home square or is removed.
pub(super) fn hu_zhu(
    position: &mut Position,
    attacker: TrackedPiece,
    at: Square,
    sink: &mut impl Sink<Effect>,
) -> Result<(), RefusalReason> {
    let Piece { side, role } = attacker.piece;
    position.spend(side.other(), Skill::HuZhu);
    position.has_removed = true;
    sink.effect(Effect::Skill { kind: Skill::HuZhu, side: side.other() });
    sink.effect(Effect::Place { side: side.other(), piece: Role::King, from: None, at });
    match attacker.home.filter(|&home| position.require_empty(home).is_ok()) {
        Some(home) => position.place(attacker, Some(at), home, sink),
        None if role == Role::King => return Err(RefusalReason::KingHasNoHome),
        None => {
            sink.effect(Effect::Remove { side, piece: role, at });
            position.kill(attacker, sink);
        }
    }
    Ok(())
}

pub(super) fn is_awake(position: &Position, side: Side) -> bool {
    position.is_spent(side, Skill::WuJian) && position.is_spent(side, Skill::HuZhu)
}

/// Brings back a removed piece. If several of that kind are removed, it is the one whose home
/// square has the lowest index.
pub(super) fn ci_jue(
    position: &mut Position,
    role: Role,
    to: Square,
    sink: &mut impl Sink<Effect>,
) -> Result<Stage, RefusalReason> {
    let side = position.side();
    if !is_awake(position, side) {
        return Err(RefusalReason::NotAwake);
    }
    let home = Square::first(position.removed(side) & position.origin.pieces(side, role));
    let tracked = home
        .and_then(|home| position.removed_piece(home))
        .ok_or(RefusalReason::NoRemovedPiece(role))?;
    position.require_empty(to)?;
    position.use_once(Skill::CiJue, sink);
    position.place(tracked, None, to, sink);
    Ok(Stage::Done)
}

pub(super) fn any_revival(position: &Position, visit: Visit<'_>) -> bool {
    let side = position.side();
    let is_removed =
        |&role: &Role| position.removed(side) & position.origin.pieces(side, role) != 0;
    is_awake(position, side)
        && Role::ALL.into_iter().filter(is_removed).any(|piece| {
            squares(ALL & !position.board.occupied()).any(|to| visit(Command::CiJue { piece, to }))
        })
}
