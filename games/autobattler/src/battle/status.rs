//! Statuses, and a unit's current stats with every modifier applied.
//!
//! A status lasts for a number of the unit's own turns, not counting a turn in progress.

use super::auras;
use super::fighter::{self, Morale};
use super::movement::FASTEST;
use super::prelude::*;
use crate::content::Contagion;

const LEAST_ATTACK: i32 = 20;

/// Gives a unit a status. If it already has that status, the longer duration is kept.
pub(super) fn apply(battle: &mut Battle<'_, impl BattleSink>, id: Id, status: Status, turns: u8) {
    let count = turns + u8::from(battle.active == Some(id));
    let left = &mut battle[id].statuses[status as usize];
    *left = count.max(*left);
    update_sets(battle, id);
    battle.emit(|_| Effect::Status { unit: id as u8, status, turns });
}

/// Counts down a unit's statuses at the end of its turn.
#[inline(always)]
pub(super) fn wear_off(field: &mut Field, id: Id) {
    if field[id].statuses != [0; _] {
        fighter::count_down(&mut field[id].statuses);
        update_sets(field, id);
    }
}

/// Updates the set of helpless (stunned or retreating) units. A helpless unit also loses its
/// vigilance.
pub(super) fn update_sets(field: &mut Field, id: Id) {
    let helpless = field[id].is(Status::Stunned) || field[id].morale == Morale::Retreating;
    field.helpless.set(id, helpless);
    field.vigilant = field.vigilant & !field.helpless;
    update_pace(field, id);
}

/// Notes whether a status or a contagion changes a unit's speed or initiative.
pub(super) fn update_pace(field: &mut Field, id: Id) {
    let is_off = field[id].is(Status::Quickened) || field[id].carries(Contagion::Frost);
    field.order.off_pace.set(id, is_off);
}

fn when(holds: bool, amount: i32) -> i32 {
    if holds { amount } else { 0 }
}

/// A unit's current attack. Percentage modifiers are added together, and leave at least 20%.
#[inline(always)]
pub(super) fn attack(field: &Field, id: Id) -> i32 {
    let unit = &field[id];
    let mut percent = 100 + auras::value(field, id, AuraEffect::Might)
        - auras::value(field, id, AuraEffect::Enfeeble);
    if unit.statuses != [0; _] || unit.carries(Contagion::Curse) || unit.morale != Morale::Ready {
        percent += when(unit.is(Status::Empowered), 25)
            - when(unit.is(Status::Weakened), 25)
            - when(unit.is(Status::Shaken), 20)
            - when(unit.suffers(Contagion::Curse), 20)
            - when(unit.morale == Morale::Crumbling, 50);
    }
    if percent == 100 { unit.attack } else { unit.attack * percent.max(LEAST_ATTACK) / 100 }
}

/// The armour that a unit has against every direction: its own minus shred, halved while it
/// crumbles, plus any bonuses.
#[inline(always)]
pub(super) fn armour(field: &Field, id: Id) -> i32 {
    let unit = &field[id];
    let own = (unit.armour - unit.shred) >> u8::from(unit.morale == Morale::Crumbling);
    own + when(unit.is(Status::Fortified), 4) + auras::value(field, id, AuraEffect::Guard)
}

pub(super) fn speed(field: &Field, id: Id) -> i32 {
    let unit = &field[id];
    if !field.order.off_pace.has(id) {
        return unit.speed;
    }
    let change = when(unit.is(Status::Quickened), 1) - when(unit.suffers(Contagion::Frost), 1);
    (unit.speed + change).min(FASTEST)
}

pub(super) fn initiative(field: &Field, id: Id) -> i32 {
    field[id].initiative + when(field[id].is(Status::Quickened), 3)
        - auras::value(field, id, AuraEffect::Chill)
}

#[inline(always)]
pub(super) fn dodge(field: &Field, id: Id) -> i32 {
    let revealed = field[id].has(Tag::Ethereal) && auras::covers(field, id, AuraEffect::Reveal);
    if revealed { 0 } else { field[id].dodge }
}

/// The damage that a unit takes from a strike or a spell, after the exposed status and its wards.
/// It is at least 1.
#[inline(always)]
pub(super) fn damage_taken(field: &Field, id: Id, damage: i32, magic: bool) -> i32 {
    if !field[id].is(Status::Exposed) && field[id].perk(Perk::Ward) == 0 {
        return damage.max(1);
    }
    let percent =
        100 + when(field[id].is(Status::Exposed), 25) - when(magic, field[id].perk(Perk::Ward));
    if percent == 100 { damage } else { damage * percent / 100 }.max(1)
}
