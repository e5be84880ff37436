//! How a shooter uses its shots: where it fires from, and when it saves them.

use super::route::{self, Routes};
use super::{Plan, hold, target};
use crate::battle::prelude::*;
use crate::battle::{sight, status};

/// With this many shots or fewer, a unit does not fire overwatch at fodder (cheap units).
const SCARCE: i32 = 2;
/// A shooter on its last shot falls back from melee enemies this near.
const TOO_NEAR: u8 = 3;

/// Splits the enemies in range into those that the unit can fire on and those that it cannot see.
#[inline(always)]
pub(super) fn targets(field: &Field, id: Id) -> (Ids, Ids) {
    let in_range = field.on(field.range_of(id) & field.enemy_cells(id));
    if !field[id].has(Tag::DirectFire) {
        return (in_range, Ids::NONE);
    }
    let seen = in_range.only(|enemy| sight::can_fire_from(field, id, field[id].cell, enemy));
    (seen, in_range & !seen)
}

/// Whether the unit can fire on this enemy.
#[inline(always)]
pub(super) fn is_target(field: &Field, id: Id, enemy: Id) -> bool {
    field.alive.has(enemy)
        && field.distance(id, enemy) <= field[id].range.into()
        && sight::can_fire_from(field, id, field[id].cell, enemy)
}

/// Plans a shot from the unit's current cell. Returns `None` if it has no target there or stands on
/// a hazard, so that the caller looks for a better cell.
pub(super) fn from_here(battle: &mut Battle<'_, impl BattleSink>, id: Id) -> Option<Plan> {
    let (seen, hidden) = targets(battle, id);
    sight::report_blocked(battle, id, hidden);
    if seen.is_empty() || route::stands_on_hazard(battle, id) {
        return None;
    }
    let only_fodder = (seen & !battle.kinds.fodder).is_empty();
    if battle[id].ammo == 1
        && battle[id].full_ammo > 1
        && only_fodder
        && has_better(battle, id)
        && hold::has_patience(battle)
    {
        return Some(save_last_shot(battle, id));
    }
    Some(Plan::stand(target::choose(battle, id, seen)))
}

fn has_better(field: &Field, id: Id) -> bool {
    !(field.enemies(id) & !field.kinds.fodder).is_empty()
}

/// Plans a turn without a shot: fall back from melee enemies if there is a safe cell, or else rest.
#[cold]
fn save_last_shot(field: &Field, id: Id) -> Plan {
    let melee = field.enemies(id) & !field.kinds.ranged;
    let near =
        melee.into_iter().fold(0, |cells, it| cells | field.board.within(field[it].cell, TOO_NEAR));
    if near & bit(field[id].cell) == 0 {
        return Plan::Rest;
    }
    let routes = Routes::new(field, id);
    match routes.ends & !near & !routes.control {
        0 => Plan::Rest,
        safe => Plan::FallBack(routes.to(field, id, routes.safest(field, id, safe))),
    }
}

/// Whether a unit on overwatch lets a moving enemy pass. It does not fire at fodder when it is
/// short of shots, and it waits if an enemy worth twice as much has yet to move and could come into
/// range.
pub(in crate::battle) fn holds_fire(field: &Field, id: Id, mover: Id) -> bool {
    let range = i32::from(field[id].range);
    let is_coming = |enemy: Id| {
        field[enemy].worth >= 2 * field[mover].worth
            && hold::is_loose(field, enemy)
            && field.distance(id, enemy) <= range + status::speed(field, enemy)
    };
    let is_scarce = field[id].full_ammo > 0 && field[id].ammo <= SCARCE;
    (is_scarce && field[mover].is_fodder() && has_better(field, id))
        || (field.enemies(id) & field.waiting & !field.kinds.ranged).any(is_coming)
}
