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
pub(super) fn targets(f: &Field, id: Id) -> (Ids, Ids) {
    let in_range = f.on(f.board.within(f[id].cell, f[id].range) & f.enemy_cells(id));
    if !f[id].has(Tag::DirectFire) {
        return (in_range, Ids::NONE);
    }
    let seen = in_range.only(|enemy| sight::can_fire_from(f, id, f[id].cell, enemy));
    (seen, in_range & !seen)
}

/// Plans a shot from the unit's current cell. Returns `None` if it has no target there or stands on
/// a hazard, so that the caller looks for a better cell.
pub(super) fn from_here(b: &mut Battle<'_, impl Out>, id: Id) -> Option<Plan> {
    let (seen, hidden) = targets(b, id);
    sight::report_blocked(b, id, hidden);
    if seen.is_empty() || route::hazards(b, id) & bit(b[id].cell) != 0 {
        return None;
    }
    let only_fodder = (seen & !b.kinds.fodder).is_empty();
    if b[id].ammo == 1
        && b[id].full_ammo > 1
        && only_fodder
        && has_better(b, id)
        && hold::has_patience(b)
    {
        return Some(save_last_shot(b, id));
    }
    Some(Plan::stand(target::choose(b, id, seen)))
}

fn has_better(f: &Field, id: Id) -> bool {
    !(f.enemies(id) & !f.kinds.fodder).is_empty()
}

/// Plans a turn without a shot: fall back from melee enemies if there is a safe cell, or else rest.
fn save_last_shot(f: &Field, id: Id) -> Plan {
    let melee = f.enemies(id) & !f.kinds.ranged;
    let near = melee.into_iter().fold(0, |cells, it| cells | f.board.within(f[it].cell, TOO_NEAR));
    if near & bit(f[id].cell) == 0 {
        return Plan::Rest;
    }
    let routes = Routes::new(f, id);
    match routes.ends & !near & !routes.control {
        0 => Plan::Rest,
        safe => Plan::FallBack(routes.to(f, id, routes.safest(f, id, safe))),
    }
}

/// Whether a unit on overwatch lets a moving enemy pass. It does not fire at fodder when it is
/// short of shots, and it waits if an enemy worth twice as much has yet to move and could come into
/// range.
pub(in crate::battle) fn holds_fire(f: &Field, id: Id, mover: Id) -> bool {
    let range = i32::from(f[id].range);
    let is_coming = |enemy: Id| {
        f[enemy].worth >= 2 * f[mover].worth
            && hold::is_loose(f, enemy)
            && f.distance(id, enemy) <= range + status::speed(f, enemy)
    };
    let is_scarce = f[id].full_ammo > 0 && f[id].ammo <= SCARCE;
    (is_scarce && f[mover].is_fodder() && has_better(f, id))
        || (f.enemies(id) & f.waiting & !f.kinds.ranged).any(is_coming)
}
