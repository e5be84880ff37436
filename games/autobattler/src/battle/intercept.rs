//! Intercepts. Once a round, a vigilant guard strikes an enemy that steps onto a cell that it
//! controls.
//!
//! A spear wall makes a hard intercept, which stops the mover and cancels a charge. Cavalry and
//! heavy infantry make a soft intercept, which does neither. The first intercept of a move also
//! costs the mover 10 resolve.

use super::fighter::Fighter;
use super::prelude::*;
use super::strike::{self, Strike};
use super::{engagement, resolve, status};
use crate::effect::StrikeKind;

const SHOCK: i32 = 10;
const HEAVY_INFANTRY: i32 = 50;

/// What intercepts have done to one move.
#[derive(Debug, Default)]
pub(super) struct Walk {
    shocked: bool,
    pub(super) stopped_by: Option<Id>,
}

/// The percentage of its attack with which a unit intercepts, if it can.
pub(super) fn share(unit: &Fighter) -> Option<i32> {
    match unit.has(Tag::SpearWall) || unit.has(Tag::Cavalry) {
        true => Some(100),
        false => unit.has(Tag::HeavyInfantry).then_some(HEAVY_INFANTRY),
    }
}

/// A unit's enemies that are vigilant and have this round's intercept left.
#[inline(always)]
pub(super) fn ready(field: &Field, mover: Id) -> Ids {
    field.may_intercept & field.vigilant & field.enemies(mover)
}

/// The guards that would intercept a moving unit. Incorporeal units ignore all intercepts,
/// skirmishers ignore soft ones, and unstoppable units ignore the hard intercepts of infantry.
#[inline(always)]
fn guards(field: &Field, mover: Id) -> Ids {
    let unit = &field[mover];
    let ready = ready(field, mover);
    if ready.is_empty() || unit.has(Tag::Incorporeal) {
        return Ids::NONE;
    }
    let mut hard = ready & field.kinds.spear_walls;
    let soft = ready & !field.kinds.spear_walls;
    if unit.has(Tag::Unstoppable) {
        hard = hard.only(|id| !field[id].has(Tag::Infantry));
    }
    if unit.has(Tag::Skirmisher) { hard } else { hard | soft }
}

/// The free cells that a guard's intercept covers.
pub(super) fn cover(field: &Field, id: Id) -> Cells {
    let is_ready = (field.may_intercept & field.vigilant & field.alive).has(id);
    if is_ready { engagement::zone(field, id) & field.free() } else { 0 }
}

/// The cells on which a spear wall would intercept and stop a moving unit.
#[inline(always)]
pub(super) fn spears(field: &Field, mover: Id) -> Cells {
    let is_any = !(ready(field, mover) & field.kinds.spear_walls).is_empty();
    if is_any { cover_of_spears(field, mover) } else { 0 }
}

fn cover_of_spears(field: &Field, mover: Id) -> Cells {
    let hard = guards(field, mover) & field.kinds.spear_walls;
    hard.into_iter().fold(0, |cells, id| cells | engagement::zone(field, id))
}

/// Lets each guard strike a unit that has just stepped.
#[inline(always)]
pub(super) fn meet(battle: &mut Battle<'_, impl BattleSink>, mover: Id, walk: &mut Walk) {
    let cell = battle[mover].cell;
    let near = ready(battle, mover) & (battle.touching(cell) | battle.reaching(cell));
    if !near.is_empty() {
        strike_at(battle, mover, near & guards(battle, mover), walk);
    }
}

fn strike_at(battle: &mut Battle<'_, impl BattleSink>, mover: Id, guards: Ids, walk: &mut Walk) {
    let cell = battle[mover].cell;
    for id in guards {
        let is_ready = (battle.alive & battle.vigilant).has(id) && battle.alive.has(mover);
        let meets = is_ready && engagement::controls(battle, id, cell);
        let Some(percent) = share(&battle[id]).filter(|_| meets) else { continue };
        let hard = battle[id].has(Tag::SpearWall);
        battle.may_intercept.set(id, false);
        battle.emit(|_| Effect::Intercept { unit: id as u8, target: mover as u8, hard, percent });
        strike::hit(battle, Strike::melee(battle, id, mover, StrikeKind::Intercept, percent));
        walk.stopped_by = walk.stopped_by.or(hard.then_some(id));
        if !battle.alive.has(mover) {
            return;
        }
        if !std::mem::replace(&mut walk.shocked, true) {
            resolve::lose(battle, mover, SHOCK, Cause::Intercept);
        }
        if engagement::holders(battle, mover).has(id) {
            engagement::engage(battle, mover, id);
        }
        if battle[id].has(Tag::Sticky) {
            status::apply(battle, mover, Status::Rooted, 1);
        }
    }
}
