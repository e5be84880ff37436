//! HP: losing it, regaining it, and dying.

use super::prelude::*;
use super::{auras, contagion, perks, phalanx, resolve, spells};

/// Takes damage off a unit's barrier and then its HP. The caller must then call [`settle`], which
/// handles a unit left with no HP.
#[inline(always)]
pub(super) fn lose(battle: &mut Battle<'_, impl BattleSink>, id: Id, damage: i32) {
    let barrier = battle[id].barrier;
    let absorbed = if barrier == 0 { 0 } else { damage.min(barrier) };
    if absorbed > 0 {
        battle[id].barrier -= absorbed;
        battle.emit(|field| Effect::Barrier {
            unit: id as u8,
            change: -absorbed,
            barrier: field[id].barrier,
        });
    }
    battle[id].hp = (battle[id].hp - (damage - absorbed)).max(0);
    battle[id].was_attacked = true;
    battle.last_wound_round = battle.round;
    spells::note_wound(battle, id);
}

/// Deals damage that does not come from a hit. Nothing reduces it, and it costs no resolve.
#[inline(always)]
pub(super) fn hurt(
    battle: &mut Battle<'_, impl BattleSink>,
    id: Id,
    damage: i32,
    cause: Cause,
    by: Option<Id>,
) {
    if damage > 0 && battle[id].hp > 0 {
        wound(battle, id, damage, cause, by);
    }
}

fn wound(
    battle: &mut Battle<'_, impl BattleSink>,
    id: Id,
    damage: i32,
    cause: Cause,
    by: Option<Id>,
) {
    lose(battle, id, damage);
    battle.emit(|field| Effect::Damage { unit: id as u8, cause, damage, hp: field[id].hp });
    settle(battle, id, by);
}

pub(super) fn heal(battle: &mut Battle<'_, impl BattleSink>, id: Id, amount: i32, cause: Cause) {
    let healed = amount.min(battle[id].full_hp - battle[id].hp);
    if healed > 0 && battle[id].hp > 0 {
        battle[id].hp += healed;
        battle.emit(|field| Effect::Heal { unit: id as u8, cause, healed, hp: field[id].hp });
    }
}

/// Gives a unit a barrier, unless it already has a stronger one.
pub(super) fn shield(battle: &mut Battle<'_, impl BattleSink>, id: Id, barrier: i32) {
    let change = barrier - battle[id].barrier;
    if change > 0 {
        battle[id].barrier = barrier;
        battle.emit(|_| Effect::Barrier { unit: id as u8, change, barrier });
    }
}

/// If a unit has no HP left, revives it or lets it die.
#[inline(always)]
pub(super) fn settle(battle: &mut Battle<'_, impl BattleSink>, id: Id, killer: Option<Id>) {
    if battle[id].hp == 0 && battle.alive.has(id) && !perks::revive(battle, id) {
        die(battle, id, killer);
    }
}

fn die(battle: &mut Battle<'_, impl BattleSink>, id: Id, killer: Option<Id>) {
    battle.lift(id);
    let survivors = battle.alive.without(id);
    battle.set_alive(survivors);
    battle.emit(|_| Effect::Death { unit: id as u8 });
    auras::on_death(battle, id);
    phalanx::on_death(battle, id);
    resolve::on_death(battle, id, killer);
    contagion::on_death(battle, id);
    perks::on_death(battle, id, killer);
}
