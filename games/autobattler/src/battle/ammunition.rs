//! Ammunition and rest. An attack costs one shot, however many hits it has. A ranged unit with no
//! ammunition fights in melee at half attack.

use super::contagion;
use super::prelude::*;

/// Takes shots from a unit that uses ammunition. With the `conserve_ammo` tag, a kill is free.
pub(super) fn spend(battle: &mut Battle<'_, impl BattleSink>, id: Id, shots: i32, killed: bool) {
    let change = -shots.min(battle[id].ammo);
    if change == 0 || (killed && battle[id].has(Tag::ConserveAmmo)) {
        return;
    }
    battle[id].ammo += change;
    battle.emit(|field| Effect::Ammo { unit: id as u8, change, ammo: field[id].ammo });
    if battle[id].ammo == 0 {
        battle.emit(|_| Effect::OutOfAmmo { unit: id as u8 });
    }
}

/// Gives shots back, up to what the unit started with.
pub(super) fn restore(battle: &mut Battle<'_, impl BattleSink>, id: Id, shots: i32) {
    let change = shots.min(battle[id].full_ammo - battle[id].ammo);
    if change > 0 {
        battle[id].ammo += change;
        battle.emit(|field| Effect::Ammo { unit: id as u8, change, ammo: field[id].ammo });
    }
}

/// Rests a unit that neither moved nor acted: it regains one shot, and may recover from a
/// contagion.
pub(super) fn rest(battle: &mut Battle<'_, impl BattleSink>, id: Id) {
    battle.emit(|_| Effect::Rest { unit: id as u8 });
    restore(battle, id, 1);
    contagion::rest(battle, id);
}
