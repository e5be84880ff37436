//! An impact is what a skill or a spell does to a unit. This module applies the parts that skills
//! and spells share, which is everything except damage and pushing.

use super::prelude::*;
use super::{ammunition, contagion, health, resolve, shred, status};
use crate::content::{Impact, Target};

/// The units of one side that stand on the given cells and that the impact can affect.
pub(super) fn reached(
    field: &Field,
    side: usize,
    target: Target,
    cells: Cells,
    impact: &Impact,
) -> Ids {
    let units =
        field.on(cells & field.occupied[if target == Target::Ally { side } else { 1 - side }]);
    impact.only.map_or(units, |body| units.only(|id| field[id].body == body))
}

/// Applies an impact to a unit. `heal` and `barrier` must already be in points, not percentages.
#[inline(always)]
pub(super) fn apply(
    battle: &mut Battle<'_, impl BattleSink>,
    id: Id,
    impact: &Impact,
    cause: Cause,
) {
    if !battle.alive.has(id) {
        return;
    }
    resolve::frighten(battle, id, impact.fear.into(), cause);
    if impact.shred > 0 {
        shred::add(battle, id, impact.shred.into(), false);
    }
    if let Some(kind) = impact.infect {
        contagion::infect(battle, id, kind);
    }

    if impact.heal > 0 {
        health::heal(battle, id, impact.heal.into(), cause);
    }
    if impact.barrier > 0 {
        health::shield(battle, id, impact.barrier.into());
    }
    resolve::gain(battle, id, impact.rally.into(), cause);
    if impact.cleanse {
        contagion::cleanse(battle, id, cause);
    }
    if impact.repair > 0 {
        shred::repair(battle, id, impact.repair.into());
    }
    if impact.ammo > 0 {
        ammunition::restore(battle, id, impact.ammo.into());
    }
    if impact.hasten > 0 && battle[id].cooldowns != [0; _] {
        battle[id].cooldowns = battle[id].cooldowns.map(|left| left.saturating_sub(impact.hasten));
        battle.emit(|_| Effect::Hasten { unit: id as u8, turns: impact.hasten });
    }

    if let Some(kind) = impact.status {
        status::apply(battle, id, kind, impact.turns);
    }
}
