//! Decides when a unit that cannot attack this turn stays where it is. A unit that does not move
//! stays vigilant, which lets it react to enemy moves.

use crate::battle::prelude::*;
use crate::battle::{overwatch, status};

/// After this many rounds without a wound, nobody waits or takes a detour.
const LULL: u8 = 2;
/// After this round nobody waits or takes a detour, and support units stop moving to help allies.
const LAST_CAREFUL_ROUND: u8 = 25;

/// Whether units may still wait or take detours. That ends in a long or stalled battle.
pub(super) fn has_patience(field: &Field) -> bool {
    field.round - field.last_wound_round <= LULL && field.round <= LAST_CAREFUL_ROUND
}

/// Whether a unit can act and is in contact with no enemy.
pub(super) fn is_loose(field: &Field, id: Id) -> bool {
    field.able().has(id) && (field.touching(field[id].cell) & field.enemies(id)).is_empty()
}

/// Whether a unit stays where it is instead of walking `path`.
pub(super) fn waits(field: &Field, id: Id, path: &[Cell]) -> bool {
    let Some(&end) = path.last() else { return false };
    let unit = &field[id];
    if !has_patience(field) {
        return false;
    }
    let arrives = |enemy: Id, range: i32| {
        field.distance(id, enemy) <= range + status::speed(field, enemy) && is_loose(field, enemy)
    };
    if unit.can_shoot() {
        // A shooter stays on overwatch if a melee enemy can come into its range.
        return (field.enemies(id) & !field.kinds.ranged)
            .any(|enemy| arrives(enemy, unit.range.into()));
    }
    // Spears brace for a charge.
    if unit.has(Tag::SpearWall)
        && (field.enemies(id) & field.kinds.chargers).any(|enemy| arrives(enemy, 2))
    {
        return true;
    }
    !unit.is_fodder() && fodder_goes_first(field, id, end)
}

/// Whether a move would end in range of an enemy's overwatch while allied fodder, which has yet to
/// move, could draw that shot first.
fn fodder_goes_first(field: &Field, id: Id, end: Cell) -> bool {
    let fodder = field.allies(id) & field.waiting & field.kinds.fodder & !field.kinds.ranged;
    let can_draw = |watcher: Id| {
        let range = i32::from(field[watcher].range);
        field.board.distance(end, field[watcher].cell) <= range
            && overwatch::is_watching(field, watcher)
            && fodder.any(|it| {
                is_loose(field, it)
                    && field.distance(it, watcher) <= range + status::speed(field, it)
            })
    };
    !fodder.is_empty() && (field.enemies(id) & field.may_watch & field.vigilant).any(can_draw)
}
