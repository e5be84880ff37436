//! Decides when a unit that cannot attack this turn stays where it is. A unit that does not move
//! stays vigilant, which lets it react to enemy moves.

use crate::battle::prelude::*;
use crate::battle::{overwatch, status};

/// After this many rounds without a wound, nobody waits or takes a detour.
const LULL: u8 = 2;
/// After this round nobody waits or takes a detour, and support units stop moving to help allies.
const LAST_CAREFUL_ROUND: u8 = 25;

pub(super) fn has_patience(f: &Field) -> bool {
    f.round - f.last_blood <= LULL && f.round <= LAST_CAREFUL_ROUND
}

/// Whether a unit can act and is in contact with no enemy.
pub(super) fn is_loose(f: &Field, id: Id) -> bool {
    f.able().has(id) && (f.touching(f[id].cell) & f.enemies(id)).is_empty()
}

/// Whether a unit stays where it is instead of walking `path`.
pub(super) fn waits(f: &Field, id: Id, path: &[Cell]) -> bool {
    let (unit, Some(&end)) = (&f[id], path.last()) else { return false };
    if !has_patience(f) {
        return false;
    }
    let arrives = |enemy: Id, range: i32| {
        f.distance(id, enemy) <= range + status::speed(f, enemy) && is_loose(f, enemy)
    };
    if unit.can_shoot() {
        // A shooter stays on overwatch if a melee enemy can come into its range.
        return (f.enemies(id) & !f.kinds.ranged).any(|enemy| arrives(enemy, unit.range.into()));
    }
    // Spears brace for a charge.
    if unit.has(Tag::SpearWall) && (f.enemies(id) & f.kinds.chargers).any(|enemy| arrives(enemy, 2))
    {
        return true;
    }
    !unit.is_fodder() && fodder_goes_first(f, id, end)
}

/// Whether a move would end in range of an enemy's overwatch while allied fodder, which has yet to
/// move, could draw that shot first.
fn fodder_goes_first(f: &Field, id: Id, end: Cell) -> bool {
    let fodder = f.allies(id) & f.waiting & f.kinds.fodder & !f.kinds.ranged;
    let can_draw = |watcher: Id| {
        let range = i32::from(f[watcher].range);
        f.board.distance(end, f[watcher].cell) <= range
            && overwatch::is_watching(f, watcher)
            && fodder.any(|it| {
                is_loose(f, it) && f.distance(it, watcher) <= range + status::speed(f, it)
            })
    };
    !fodder.is_empty() && (f.enemies(id) & f.may_watch & f.vigilant).any(can_draw)
}
