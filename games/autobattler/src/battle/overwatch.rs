//! Overwatch. Once a round, a vigilant ranged unit that is not engaged fires one hit at an enemy
//! that steps into its range and its line of sight. A hit takes 1 from the mover's speed.

use super::board::each;
use super::prelude::*;
use super::strike::{self, Strike};
use super::{ai, ammunition, engagement, sight};
use crate::effect::StrikeKind;

/// Whether a unit stands ready to fire on a mover.
pub(super) fn is_watching(f: &Field, id: Id) -> bool {
    (f.may_watch & f.vigilant & f.alive).has(id)
        && f[id].can_shoot()
        && engagement::holders(f, id).is_empty()
}

/// The free cells that a unit's overwatch covers.
pub(super) fn cover(f: &Field, id: Id) -> Cells {
    let from = f[id].cell;
    let near = if is_watching(f, id) { f.board.within(from, f[id].range) & f.free() } else { 0 };
    each(near, 0).filter(|&cell| f.board.line(from, cell) & !f.free() == 0).map(bit).sum()
}

/// Lets each enemy on overwatch fire at a unit that has just stepped. Returns the speed that the
/// unit loses.
#[inline(always)]
pub(super) fn fire(b: &mut Battle<'_, impl Out>, mover: Id) -> i32 {
    let watchers = b.may_watch & b.vigilant & b.enemies(mover);
    match watchers.only(|id| b.distance(id, mover) <= b[id].range.into()) {
        Ids::NONE => 0,
        in_range => volley(b, mover, in_range),
    }
}

fn volley(b: &mut Battle<'_, impl Out>, mover: Id, watchers: Ids) -> i32 {
    let mut lost = 0;
    for id in watchers {
        let fires = b.alive.has(mover)
            && is_watching(b, id)
            && sight::obstacles(b, id, mover) == 0
            && !ai::holds_fire(b, id, mover);
        if !fires {
            continue;
        }
        b.may_watch.set(id, false);
        b.emit(|_| Effect::Overwatch { unit: id as u8, target: mover as u8 });
        let landed = strike::hit(b, Strike::shot(b, id, mover, StrikeKind::Overwatch));
        ammunition::spend(b, id, 1, !b.alive.has(mover));
        if landed && b.alive.has(mover) {
            lost += 1;
            b.emit(|_| Effect::Suppress { unit: mover as u8 });
        }
    }
    lost
}
