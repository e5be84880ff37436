//! Ammunition and rest. An attack costs one shot, however many hits it has. A ranged unit with no
//! ammunition fights in melee at half attack.

use super::contagion;
use super::prelude::*;

/// Takes shots from a unit that uses ammunition. With the `conserve_ammo` tag, a kill is free.
pub(super) fn spend(b: &mut Battle<'_, impl Out>, id: Id, shots: i32, killed: bool) {
    let change = -shots.min(b[id].ammo);
    if change == 0 || (killed && b[id].has(Tag::ConserveAmmo)) {
        return;
    }
    b[id].ammo += change;
    b.emit(|f| Effect::Ammo { unit: id as u8, change, ammo: f[id].ammo });
    if b[id].ammo == 0 {
        b.emit(|_| Effect::OutOfAmmo { unit: id as u8 });
    }
}

/// Gives shots back, up to what the unit started with.
pub(super) fn restore(b: &mut Battle<'_, impl Out>, id: Id, shots: i32) {
    let change = shots.min(b[id].full_ammo - b[id].ammo);
    if change > 0 {
        b[id].ammo += change;
        b.emit(|f| Effect::Ammo { unit: id as u8, change, ammo: f[id].ammo });
    }
}

/// Rests a unit that neither moved nor acted: it regains one shot, and may recover from a
/// contagion.
pub(super) fn rest(b: &mut Battle<'_, impl Out>, id: Id) {
    b.emit(|_| Effect::Rest { unit: id as u8 });
    restore(b, id, 1);
    contagion::rest(b, id);
}
