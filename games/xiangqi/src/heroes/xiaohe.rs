//! The hero Xiaohe. Yue Xia returns one piece on the board and one removed piece to their home
//! squares. Cheng Ye gives those two an extra move after a capture. Bai Ye makes his
//! king step twice.

use reprise_engine::Sink;

use super::position::{Position, TrackedPiece};
use super::refusals::RefusalReason;
use super::search::Visit;
use super::skill::Skill;
use super::turn::{Moved, Stage};
use crate::effect::Effect;
use crate::piece::{Piece, Role};
use crate::square::{Move, Square, squares};
use crate::wire::Command;

/// Uses Yue Xia. `removed` is the home square of the removed piece that is to return.
pub(super) fn summon(
    position: &mut Position,
    at: Square,
    removed: Square,
    sink: &mut impl Sink<Effect>,
) -> Result<Stage, RefusalReason> {
    if position.own_piece(at)?.role == Role::King && position.own().is_frozen {
        return Err(RefusalReason::KingFrozen);
    }
    if !removed.is_in(position.removed(position.side())) {
        return Err(RefusalReason::NoRemovedHome(removed));
    }
    position.own().summoned = position.home(at).map(|home| [home, removed]);
    position.use_once(Skill::YueXia, sink);
    Ok(Stage::Done)
}

pub(super) fn any_summons(position: &Position, visit: Visit<'_>) -> bool {
    let side = position.side();
    squares(position.removed(side)).any(|removed| {
        squares(position.board.side(side)).any(|piece| visit(Command::YueXia { piece, removed }))
    })
}

/// Returns Yue Xia's two pieces to their home squares. The piece on the board goes first, so that
/// it cannot block the other.
pub(super) fn on_turn_start(position: &mut Position, sink: &mut impl Sink<Effect>) {
    let Some([home, other]) = position.own().summoned.take() else { return };
    position.announce(Skill::YueXia, sink);
    let is_frozen = position.own().is_frozen;
    let may_go = |&at: &Square| {
        !(position.is_king(at) && is_frozen) && (at == home || !position.is_king(home))
    };
    if let Some(from) = position.find(home).filter(may_go)
        && let Some(tracked) = position.lift(from)
    {
        position.remove(home, sink);
        position.place(tracked, Some(from), home, sink);
        position.own().returned[0] = Some(home);
    }
    if let Some(tracked) = position.removed_piece(other).filter(|_| !position.is_king(other)) {
        position.remove(other, sink);
        position.place(tracked, None, other, sink);
        position.own().returned[1] = Some(other);
    }
}

pub(super) fn on_death(position: &mut Position, tracked: TrackedPiece) {
    let returned = &mut position.powers[tracked.piece.side as usize].returned;
    *returned = returned.map(|home| home.filter(|_| home != tracked.home));
}

/// Whether the king has made its first step under Bai Ye to a square on which it may not stand.
pub(super) fn is_first_step_unsafe(position: &Position) -> bool {
    matches!(position.stage, Stage::BaiYe { .. })
        && position.version.bai_ye_needs_safe_steps()
        && !position.is_safe()
}

/// Checks and announces a move that follows the main one.
pub(super) fn follow(
    position: &mut Position,
    piece: Piece,
    step: Move,
    sink: &mut impl Sink<Effect>,
) -> Result<(), RefusalReason> {
    match position.stage {
        Stage::ChengYe { at } if at != step.from => return Err(RefusalReason::OnlyThatPiece(at)),
        Stage::ChengYe { .. } if step.to.is_in(position.board.occupied()) => {
            return Err(RefusalReason::NoSecondCapture);
        }
        Stage::ChengYe { .. } if position.version.limits_cheng_ye() => {
            position.use_once(Skill::ChengYe, sink)
        }
        Stage::ChengYe { .. } => position.announce(Skill::ChengYe, sink),
        _ if piece.role != Role::King => return Err(RefusalReason::KingMustStep),
        _ if is_first_step_unsafe(position) => return Err(RefusalReason::TurnUnfinishable),
        _ => position.announce(Skill::BaiYe, sink),
    }
    Ok(())
}

pub(super) fn after_move(position: &Position, moved: Moved, stage: Stage) -> Stage {
    let side = position.side();
    let home = position.home(moved.to);
    let has_returned = home.is_some() && position.of(side).returned.contains(&home);
    let has_captured =
        moved.captured.is_some() && has_returned && position.has(side, Skill::ChengYe);
    match stage {
        Stage::Start { .. } if moved.piece.role == Role::King => Stage::BaiYe { has_captured },
        _ if has_captured || stage == (Stage::BaiYe { has_captured: true }) => {
            Stage::ChengYe { at: moved.to }
        }
        _ => Stage::Done,
    }
}
