//! HP: losing it, regaining it, and dying.

use super::prelude::*;
use super::{auras, contagion, perks, phalanx, resolve, spells};

/// Takes damage off a unit's barrier and then its HP. The caller must then call [`settle`], which
/// handles a unit left with no HP.
pub(super) fn lose(b: &mut Battle<'_, impl Out>, id: Id, damage: i32) {
    let absorbed = damage.min(b[id].barrier);
    if absorbed > 0 {
        b[id].barrier -= absorbed;
        b.emit(|f| Effect::Barrier { unit: id as u8, change: -absorbed, barrier: f[id].barrier });
    }
    b[id].hp = (b[id].hp - (damage - absorbed)).max(0);
    b[id].was_attacked = true;
    b.last_blood = b.round;
    spells::note_wound(b, id);
}

/// Deals damage that does not come from a hit. Nothing reduces it, and it costs no resolve.
pub(super) fn hurt(
    b: &mut Battle<'_, impl Out>,
    id: Id,
    damage: i32,
    cause: Cause,
    by: Option<Id>,
) {
    if damage > 0 && b[id].hp > 0 {
        lose(b, id, damage);
        b.emit(|f| Effect::Damage { unit: id as u8, cause, damage, hp: f[id].hp });
        settle(b, id, by);
    }
}

pub(super) fn heal(b: &mut Battle<'_, impl Out>, id: Id, amount: i32, cause: Cause) {
    let healed = amount.min(b[id].full_hp - b[id].hp);
    if healed > 0 && b[id].hp > 0 {
        b[id].hp += healed;
        b.emit(|f| Effect::Heal { unit: id as u8, cause, healed, hp: f[id].hp });
    }
}

/// Gives a unit a barrier, unless it already has a stronger one.
pub(super) fn shield(b: &mut Battle<'_, impl Out>, id: Id, barrier: i32) {
    let change = barrier - b[id].barrier;
    if change > 0 {
        b[id].barrier = barrier;
        b.emit(|_| Effect::Barrier { unit: id as u8, change, barrier });
    }
}

/// If a unit has no HP left, revives it or lets it die.
#[inline]
pub(super) fn settle(b: &mut Battle<'_, impl Out>, id: Id, killer: Option<Id>) {
    if b[id].hp == 0 && b.alive.has(id) && !perks::revive(b, id) {
        die(b, id, killer);
    }
}

fn die(b: &mut Battle<'_, impl Out>, id: Id, killer: Option<Id>) {
    b.lift(id);
    b.alive.set(id, false);
    b.emit(|_| Effect::Death { unit: id as u8 });
    auras::on_death(b, id);
    phalanx::on_death(b, id);
    resolve::on_death(b, id, killer);
    contagion::on_death(b, id);
    perks::on_death(b, id, killer);
}
