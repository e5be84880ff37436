//! Zhangliang. After his king moves, Yun Chou moves another piece, or in answer to his first check
//! Jue Sheng moves the king again. Shi Lv copies the first piece that his king captures.

use reprise_engine::Sink;

use super::position::{Position, TrackedPiece};
use super::refusals::RefusalReason;
use super::skill::Skill;
use super::turn::{Moved, Stage};
use crate::attacks::palace;
use crate::effect::Effect;
use crate::piece::{Piece, Role};
use crate::square::Square;

pub(super) fn on_turn_start(position: &mut Position) {
    let side = position.side();
    position.own().first_check = position.has(side, Skill::JueSheng) && position.in_check();
}

/// Ends the chance to use Jue Sheng. Only the first check offers it, whether or not the player uses
/// it.
pub(super) fn on_turn_end(position: &mut Position) {
    if std::mem::take(&mut position.own().first_check) {
        position.spend(position.side(), Skill::JueSheng);
    }
}

pub(super) fn after_move(position: &Position, moved: Moved, is_first_step: bool) -> Stage {
    match moved.captured {
        _ if moved.piece.role != Role::King => Stage::Done,
        Some(role) if position.has(position.side(), Skill::ShiLv) => {
            Stage::ShiLv { role, is_first_step }
        }
        _ => follow_up(position, is_first_step),
    }
}

/// The stage that follows the king's step and any Shi Lv. The follow-up stage is skipped if no
/// piece may make that move.
pub(super) fn follow_up(position: &Position, is_first_step: bool) -> Stage {
    let side = position.side();
    let mut army = position.board.army(side);
    let has_follower = army.any(|(_, it)| !matches!(it.role, Role::King | Role::Chariot));
    let is_open = is_first_step && (has_follower || position.of(side).first_check);
    if is_open { Stage::FollowUp } else { Stage::Done }
}

pub(super) fn follow(
    position: &mut Position,
    piece: Piece,
    sink: &mut impl Sink<Effect>,
) -> Result<(), RefusalReason> {
    match piece.role {
        Role::King if position.own().first_check => position.use_once(Skill::JueSheng, sink),
        Role::King => return Err(RefusalReason::NotFirstCheck),
        Role::Chariot => return Err(RefusalReason::ChariotFollows),
        _ => position.announce(Skill::YunChou, sink),
    }
    Ok(())
}

/// Places a copy of the piece that the king has captured, or declines with `None`. Only the king's
/// first capture offers the skill, so declining also spends it.
pub(super) fn shi_lv(
    position: &mut Position,
    role: Role,
    at: Option<Square>,
    sink: &mut impl Sink<Effect>,
) -> Result<(), RefusalReason> {
    let side = position.side();
    position.spend(side, Skill::ShiLv);
    let Some(at) = at else { return Ok(()) };
    if !at.is_in(palace(side)) {
        return Err(RefusalReason::OutsidePalace(at));
    }
    position.require_empty(at)?;
    position.announce(Skill::ShiLv, sink);
    position.place(TrackedPiece { piece: Piece { side, role }, home: None }, None, at, sink);
    Ok(())
}
