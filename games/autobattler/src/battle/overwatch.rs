//! Overwatch. Once a round, a vigilant ranged unit that is not engaged fires one hit at an enemy
//! that steps into its range and its line of sight. A hit takes 1 from the mover's speed.

use super::board::each;
use super::prelude::*;
use super::strike::{self, Strike};
use super::{ai, ammunition, engagement, sight};
use crate::effect::StrikeKind;

/// Whether a unit stands ready to fire on a mover.
pub(super) fn is_watching(field: &Field, id: Id) -> bool {
    (field.may_watch & field.vigilant & field.alive).has(id)
        && field[id].can_shoot()
        && engagement::holders(field, id).is_empty()
}

/// The free cells that a unit's overwatch covers.
pub(super) fn cover(field: &Field, id: Id) -> Cells {
    let from = field[id].cell;
    let near = if is_watching(field, id) {
        field.board.within(from, field[id].range) & field.free()
    } else {
        0
    };
    each(near, 0).filter(|&cell| field.board.line(from, cell) & !field.free() == 0).map(bit).sum()
}

/// Lets each enemy on overwatch fire at a unit that has just stepped. Returns the speed that the
/// unit loses.
#[inline(always)]
pub(super) fn fire(battle: &mut Battle<'_, impl BattleSink>, mover: Id) -> i32 {
    let watchers = battle.may_watch & battle.vigilant & battle.enemies(mover);
    match watchers.only(|id| battle.distance(id, mover) <= battle[id].range.into()) {
        Ids::NONE => 0,
        in_range => volley(battle, mover, in_range),
    }
}

fn volley(battle: &mut Battle<'_, impl BattleSink>, mover: Id, watchers: Ids) -> i32 {
    let mut lost = 0;
    for id in watchers {
        let fires = battle.alive.has(mover)
            && is_watching(battle, id)
            && sight::obstacles(battle, id, mover) == 0
            && !ai::holds_fire(battle, id, mover);
        if !fires {
            continue;
        }
        battle.may_watch.set(id, false);
        battle.emit(|_| Effect::Overwatch { unit: id as u8, target: mover as u8 });
        let landed = strike::hit(battle, Strike::shot(battle, id, mover, StrikeKind::Overwatch));
        ammunition::spend(battle, id, 1, !battle.alive.has(mover));
        if landed && battle.alive.has(mover) {
            lost += 1;
            battle.emit(|_| Effect::Suppress { unit: mover as u8 });
        }
    }
    lost
}
