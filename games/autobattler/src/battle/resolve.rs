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
pub(super) fn most(f: &Field, id: Id) -> i32 {
    if f[id].suffers(Contagion::Curse) { FULL - CURSE } else { FULL }
}

pub(super) fn lose(b: &mut Battle<'_, impl Out>, id: Id, amount: i32, cause: Cause) {
    if amount <= 0 || b[id].hp == 0 {
        return;
    }
    b[id].was_attacked = true;
    shift(b, id, -amount.min(b[id].resolve), cause);
    if b[id].resolve == 0 && b[id].morale == Morale::Ready {
        let unit = id as u8;
        let lives = b[id].body == Body::Living;
        b[id].morale = if lives { Morale::Retreating } else { Morale::Crumbling };
        b[id].turning_tail = lives;
        status::review(b, id);
        b.emit(|_| if lives { Effect::Retreat { unit } } else { Effect::Crumble { unit } });
    }
}

pub(super) fn is_fearless(f: &Field, id: Id) -> bool {
    f[id].has(Tag::Fearless) || auras::covers(f, id, AuraEffect::Fearless)
}

/// Takes resolve from a unit, unless it is immune to fear.
pub(super) fn frighten(b: &mut Battle<'_, impl Out>, id: Id, amount: i32, cause: Cause) {
    if amount > 0 && !is_fearless(b, id) {
        lose(b, id, amount, cause);
    }
}

pub(super) fn gain(b: &mut Battle<'_, impl Out>, id: Id, amount: i32, cause: Cause) {
    if amount <= 0 || b[id].hp == 0 {
        return;
    }
    shift(b, id, amount.min(most(b, id) - b[id].resolve), cause);
    if b[id].morale != Morale::Ready && b[id].resolve >= RALLY_AT {
        let was = std::mem::take(&mut b[id].morale);
        status::review(b, id);
        b.emit(|f| Effect::Rally { unit: id as u8, resolve: f[id].resolve });
        if was == Morale::Retreating {
            status::apply(b, id, Status::Shaken, 1);
        }
    }
}

/// Changes a unit's resolve without starting or ending a retreat or crumbling.
pub(super) fn shift(b: &mut Battle<'_, impl Out>, id: Id, change: i32, cause: Cause) {
    if change != 0 {
        b[id].resolve += change;
        b.emit(|f| Effect::Resolve { unit: id as u8, cause, change, resolve: f[id].resolve });
    }
}

/// Restores resolve at the start of a unit's turn. Only living units recover by themselves, two and
/// a half times as fast after a rest. A crumbling unit recovers only from an aura that is limited
/// to its body type.
pub(super) fn recover(b: &mut Battle<'_, impl Out>, id: Id, rested: bool) {
    let unit = &b[id];
    if unit.resolve == FULL {
        return;
    }
    let mut amount = auras::value(b, id, AuraEffect::Recovery);
    if unit.morale != Morale::Crumbling {
        let base = if unit.body == Body::Living { (most(b, id) * 5 / 100).max(5) } else { 0 };
        let is_safe = b.board.within(unit.cell, SAFE_DISTANCE) & b.enemy_cells(id) == 0;
        amount += if rested { base * 5 / 2 } else { base };
        amount += FOR_SAFETY * i32::from(is_safe) + unit.perk(Perk::Courage);
    }
    amount -= BLIGHT * i32::from(unit.blighted);
    gain(b, id, amount, Cause::Recovery);
}

/// Takes resolve from a unit that starts its turn in contact with three or more enemies.
pub(super) fn surrounded(b: &mut Battle<'_, impl Out>, id: Id) {
    let around = b.touching(b[id].cell) & b.enemies(id);
    if around.into_iter().nth(2).is_some() {
        lose(b, id, SURROUNDED, Cause::Surrounded);
    }
}

/// Damages a crumbling unit at the start of its turn. The damage is a share of its HP, rounded up
/// so that crumbling can kill.
pub(super) fn crumble(b: &mut Battle<'_, impl Out>, id: Id) {
    if b[id].morale == Morale::Crumbling && !auras::covers(b, id, AuraEffect::NoCrumble) {
        health::hurt(b, id, (b[id].hp * CRUMBLE_PERCENT + 99) / 100, Cause::Crumbling, None);
    }
}

/// Lowers the resolve of allies near a unit that has died, and raises the killer's.
pub(super) fn on_death(b: &mut Battle<'_, impl Out>, id: Id, killer: Option<Id>) {
    for ally in b.on(b.board.within(b[id].cell, NEARBY) & b.ally_cells(id)) {
        let fear = if b.in_contact(id, ally) { ALLY_DIES_IN_CONTACT } else { ALLY_DIES_NEARBY };
        frighten(b, ally, fear, Cause::AllyDeath);
    }
    if let Some(killer) = killer.filter(|&it| b[it].morale != Morale::Crumbling) {
        gain(b, killer, FOR_KILL, Cause::Kill);
    }
}

/// Plays a retreating unit's turn. On the first such turn, each enemy that engages it strikes it
/// from behind. It then runs for its own edge, and triggers no other reaction.
pub(super) fn flee(b: &mut Battle<'_, impl Out>, id: Id) {
    let home = Way::forward(side_of(id)).turned(2);
    if std::mem::take(&mut b[id].turning_tail) {
        b[id].facing = home;
        for enemy in engagement::holders(b, id).only(|enemy| b.in_contact(id, enemy)) {
            if b.alive.has(id) && b.able().has(enemy) {
                b.emit(|_| Effect::OpportunityAttack { unit: enemy as u8, target: id as u8 });
                let strike = Strike::melee(b, enemy, id, StrikeKind::Opportunity, 100);
                strike::hit(b, Strike { arc: Some(Arc::Rear), ..strike });
            }
        }
    }
    for _ in 0..status::speed(b, id).clamp(1, FLIGHT) {
        let unit = &b[id];
        let held = unit.is(Status::Rooted) || unit.is(Status::Stunned);
        if !b.alive.has(id) || unit.morale != Morale::Retreating || held {
            return;
        }
        let open = |from: Cell, way| b.board.next(from, way).filter(|&to| b.free() & bit(to) != 0);
        let aside = |quarters| {
            open(unit.cell, home.turned(quarters)).filter(|&it| open(it, home).is_some())
        };
        let Some(cell) = open(unit.cell, home).or_else(|| aside(1)).or_else(|| aside(3)) else {
            return;
        };
        movement::step(b, id, &[cell]);
    }
}
