//! An impact is what a skill or a spell does to a unit. This module applies the parts that skills
//! and spells share, which is everything except damage and pushing.

use super::prelude::*;
use super::{ammunition, contagion, health, resolve, shred, skills, status};
use crate::content::{Impact, Target};

/// The units of one side that stand on the given cells and that the impact can affect.
pub(super) fn reached(
    f: &Field,
    side: usize,
    target: Target,
    cells: Cells,
    impact: &Impact,
) -> Ids {
    let units = f.on(cells & f.occupied[if target == Target::Ally { side } else { 1 - side }]);
    impact.only.map_or(units, |body| units.only(|id| f[id].body == body))
}

/// Applies an impact to a unit. `heal` and `barrier` must already be in points, not percentages.
pub(super) fn apply(b: &mut Battle<'_, impl Out>, id: Id, impact: &Impact, cause: Cause) {
    if !b.alive.has(id) {
        return;
    }
    resolve::frighten(b, id, impact.fear.into(), cause);
    shred::add(b, id, impact.shred.into(), false);
    if let Some(kind) = impact.infect {
        contagion::infect(b, id, kind);
    }

    health::heal(b, id, impact.heal.into(), cause);
    health::shield(b, id, impact.barrier.into());
    resolve::gain(b, id, impact.rally.into(), cause);
    if impact.cleanse {
        contagion::cleanse(b, id, cause);
    }
    shred::repair(b, id, impact.repair.into());
    ammunition::restore(b, id, impact.ammo.into());
    if impact.hasten > 0 && b[id].cooldowns != [0; _] {
        skills::cool_down(&mut b[id], impact.hasten);
        b.emit(|_| Effect::Hasten { unit: id as u8, turns: impact.hasten });
    }

    if let Some(kind) = impact.status {
        status::apply(b, id, kind, impact.turns);
    }
}
