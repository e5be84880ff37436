//! Ammunition, and rest. A shot costs one, however many its hits. Without any, a ranged unit
//! fights in melee at half attack.

use super::contagion;
use super::prelude::*;

/// Takes shots from a unit that uses them. One that conserves them pays nothing for a kill.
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

/// A turn with no move and no action: one shot comes back, and a contagion may pass.
pub(super) fn rest(b: &mut Battle<'_, impl Out>, id: Id) {
    b.emit(|_| Effect::Rest { unit: id as u8 });
    restore(b, id, 1);
    contagion::rest(b, id);
}
