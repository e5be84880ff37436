//! Resolve, a unit's morale. At 0 a living unit retreats, and an undead unit or a construct
//! crumbles, losing HP each turn. Both states end when resolve is back at 25.

use super::board::Way;
use super::fighter::Morale;
use super::prelude::*;
use super::strike::{self, Strike};
use super::{auras, engagement, health, movement, status};
use crate::content::Contagion;
use crate::effect::{Arc, StrikeKind};

pub(super) const FULL: i32 = 100;
const RALLY_AT: i32 = 25;
const CURSE: i32 = 10;

const SAFE_DISTANCE: u8 = 3;
const FOR_SAFETY: i32 = 5;
const FOR_KILL: i32 = 10;
const BLIGHT: i32 = 2;

const ALLY_DIES_IN_CONTACT: i32 = 15;
const ALLY_DIES_NEARBY: i32 = 8;
const NEARBY: u8 = 3;
const SURROUNDED: i32 = 20;

const CRUMBLE_PERCENT: i32 = 15;
const FLIGHT: i32 = 2;

/// The most resolve that a unit can have now.
pub(super) fn most(field: &Field, id: Id) -> i32 {
    if field.infected.has(id) && field[id].suffers(Contagion::Curse) { FULL - CURSE } else { FULL }
}

#[inline(always)]
pub(super) fn lose(battle: &mut Battle<'_, impl BattleSink>, id: Id, amount: i32, cause: Cause) {
    if amount <= 0 || battle[id].hp == 0 {
        return;
    }
    battle[id].was_attacked = true;
    shift(battle, id, -amount.min(battle[id].resolve), cause);
    if battle[id].resolve == 0 && battle[id].morale == Morale::Ready {
        let unit = id as u8;
        let lives = battle[id].body == Body::Living;
        battle[id].morale = if lives { Morale::Retreating } else { Morale::Crumbling };
        battle[id].has_just_broken = lives;
        status::update_sets(battle, id);
        battle.emit(|_| if lives { Effect::Retreat { unit } } else { Effect::Crumble { unit } });
    }
}

pub(super) fn is_fearless(field: &Field, id: Id) -> bool {
    field[id].has(Tag::Fearless) || auras::covers(field, id, AuraEffect::Fearless)
}

/// Takes resolve from a unit, unless it is immune to fear.
#[inline(always)]
pub(super) fn frighten(
    battle: &mut Battle<'_, impl BattleSink>,
    id: Id,
    amount: i32,
    cause: Cause,
) {
    if amount > 0 && !is_fearless(battle, id) {
        lose(battle, id, amount, cause);
    }
}

#[inline(always)]
pub(super) fn gain(battle: &mut Battle<'_, impl BattleSink>, id: Id, amount: i32, cause: Cause) {
    if amount <= 0 || battle[id].hp == 0 {
        return;
    }
    shift(battle, id, amount.min(most(battle, id) - battle[id].resolve), cause);
    if battle[id].morale != Morale::Ready && battle[id].resolve >= RALLY_AT {
        rally(battle, id);
    }
}

#[cold]
fn rally(battle: &mut Battle<'_, impl BattleSink>, id: Id) {
    let was = std::mem::take(&mut battle[id].morale);
    status::update_sets(battle, id);
    battle.emit(|field| Effect::Rally { unit: id as u8, resolve: field[id].resolve });
    if was == Morale::Retreating {
        status::apply(battle, id, Status::Shaken, 1);
    }
}

/// Changes a unit's resolve without starting or ending a retreat or crumbling.
pub(super) fn shift(battle: &mut Battle<'_, impl BattleSink>, id: Id, change: i32, cause: Cause) {
    if change != 0 {
        battle[id].resolve += change;
        battle.emit(|field| Effect::Resolve {
            unit: id as u8,
            cause,
            change,
            resolve: field[id].resolve,
        });
    }
}

/// Restores resolve at the start of a unit's turn. Only living units recover by themselves, two and
/// a half times as fast after a rest. A crumbling unit recovers only from an aura that is limited
/// to its body type.
pub(super) fn recover(battle: &mut Battle<'_, impl BattleSink>, id: Id, rested: bool) {
    let unit = &battle[id];
    if unit.resolve == FULL {
        return;
    }
    let mut amount = auras::value(battle, id, AuraEffect::Recovery);
    if unit.morale != Morale::Crumbling {
        let base = if unit.body == Body::Living { (most(battle, id) * 5 / 100).max(5) } else { 0 };
        let is_safe = battle.board.within(unit.cell, SAFE_DISTANCE) & battle.enemy_cells(id) == 0;
        amount += if rested { base * 5 / 2 } else { base };
        amount += FOR_SAFETY * i32::from(is_safe) + unit.perk(Perk::Courage);
    }
    amount -= BLIGHT * i32::from(unit.blighted);
    gain(battle, id, amount, Cause::Recovery);
}

/// Takes resolve from a unit that starts its turn in contact with three or more enemies.
pub(super) fn surrounded(battle: &mut Battle<'_, impl BattleSink>, id: Id) {
    let around = battle.touching(battle[id].cell) & battle.enemies(id);
    if around.into_iter().nth(2).is_some() {
        lose(battle, id, SURROUNDED, Cause::Surrounded);
    }
}

/// Damages a crumbling unit at the start of its turn. The damage is a share of its HP, rounded up
/// so that crumbling can kill.
pub(super) fn crumble(battle: &mut Battle<'_, impl BattleSink>, id: Id) {
    if battle[id].morale == Morale::Crumbling && !auras::covers(battle, id, AuraEffect::NoCrumble) {
        health::hurt(
            battle,
            id,
            (battle[id].hp * CRUMBLE_PERCENT + 99) / 100,
            Cause::Crumbling,
            None,
        );
    }
}

/// Lowers the resolve of allies near a unit that has died, and raises the killer's.
pub(super) fn on_death(battle: &mut Battle<'_, impl BattleSink>, id: Id, killer: Option<Id>) {
    for ally in battle.on(battle.board.within(battle[id].cell, NEARBY) & battle.ally_cells(id)) {
        let fear =
            if battle.in_contact(id, ally) { ALLY_DIES_IN_CONTACT } else { ALLY_DIES_NEARBY };
        frighten(battle, ally, fear, Cause::AllyDeath);
    }
    if let Some(killer) = killer.filter(|&it| battle[it].morale != Morale::Crumbling) {
        gain(battle, killer, FOR_KILL, Cause::Kill);
    }
}

/// Plays a retreating unit's turn. On the first such turn, each enemy that engages it strikes it
/// from behind. It then runs for its own edge, and triggers no other reaction.
#[inline(never)]
pub(super) fn flee(battle: &mut Battle<'_, impl BattleSink>, id: Id) {
    let home = Way::forward(side_of(id)).turned(2);
    if std::mem::take(&mut battle[id].has_just_broken) {
        battle[id].facing = home;
        for enemy in engagement::holders(battle, id).only(|enemy| battle.in_contact(id, enemy)) {
            if battle.alive.has(id) && battle.able().has(enemy) {
                battle.emit(|_| Effect::OpportunityAttack { unit: enemy as u8, target: id as u8 });
                let strike = Strike::melee(battle, enemy, id, StrikeKind::Opportunity, 100);
                strike::hit(battle, Strike { arc: Some(Arc::Rear), ..strike });
            }
        }
    }
    for _ in 0..status::speed(battle, id).clamp(1, FLIGHT) {
        let unit = &battle[id];
        let held = unit.is(Status::Rooted) || unit.is(Status::Stunned);
        if !battle.alive.has(id) || unit.morale != Morale::Retreating || held {
            return;
        }
        let open = |from: Cell, way| battle.board.next(from, way).filter(|&to| battle.is_free(to));
        let aside = |quarters| {
            open(unit.cell, home.turned(quarters)).filter(|&it| open(it, home).is_some())
        };
        let Some(cell) = open(unit.cell, home).or_else(|| aside(1)).or_else(|| aside(3)) else {
            return;
        };
        movement::step(battle, id, &[cell]);
    }
}
