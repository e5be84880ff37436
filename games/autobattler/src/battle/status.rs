//! Statuses, and a unit's current stats with every modifier applied.
//!
//! A status lasts for a number of the unit's own turns, not counting a turn in progress.

use super::auras;
use super::fighter::Morale;
use super::movement::FASTEST;
use super::prelude::*;
use crate::content::Contagion;

const LEAST_ATTACK: i32 = 20;

/// Gives a unit a status. If it already has that status, the longer duration is kept.
pub(super) fn apply(b: &mut Battle<'_, impl Out>, id: Id, status: Status, turns: u8) {
    let count = turns + u8::from(b.active == Some(id));
    let left = &mut b[id].statuses[status as usize];
    *left = count.max(*left);
    review(b, id);
    b.emit(|_| Effect::Status { unit: id as u8, status, turns });
}

/// Counts down a unit's statuses at the end of its turn.
pub(super) fn wear_off(f: &mut Field, id: Id) {
    if f[id].statuses != [0; _] {
        f[id].statuses = f[id].statuses.map(|turns| turns.saturating_sub(1));
        review(f, id);
    }
}

/// Updates the set of helpless (stunned or retreating) units. A helpless unit also loses its
/// vigilance.
pub(super) fn review(f: &mut Field, id: Id) {
    let helpless = f[id].is(Status::Stunned) || f[id].morale == Morale::Retreating;
    f.helpless.set(id, helpless);
    f.vigilant = f.vigilant & !f.helpless;
}

fn when(holds: bool, amount: i32) -> i32 {
    if holds { amount } else { 0 }
}

/// A unit's current attack. Percentage modifiers are added together, and leave at least 20%.
#[inline(always)]
pub(super) fn attack(f: &Field, id: Id) -> i32 {
    let unit = &f[id];
    let mut percent =
        100 + auras::value(f, id, AuraEffect::Might) - auras::value(f, id, AuraEffect::Enfeeble);
    if unit.statuses != [0; _] || f.infected.has(id) || unit.morale != Morale::Ready {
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
pub(super) fn armour(f: &Field, id: Id) -> i32 {
    let unit = &f[id];
    let own = (unit.armour - unit.shred) / if unit.morale == Morale::Crumbling { 2 } else { 1 };
    own + when(unit.is(Status::Fortified), 4) + auras::value(f, id, AuraEffect::Guard)
}

pub(super) fn speed(f: &Field, id: Id) -> i32 {
    let unit = &f[id];
    if !unit.is(Status::Quickened) && !unit.carries(Contagion::Frost) {
        return unit.speed;
    }
    let change = when(unit.is(Status::Quickened), 1) - when(unit.suffers(Contagion::Frost), 1);
    (unit.speed + change).min(FASTEST)
}

pub(super) fn initiative(f: &Field, id: Id) -> i32 {
    f[id].initiative + when(f[id].is(Status::Quickened), 3) - auras::value(f, id, AuraEffect::Chill)
}

pub(super) fn dodge(f: &Field, id: Id) -> i32 {
    let revealed = f[id].has(Tag::Ethereal) && auras::covers(f, id, AuraEffect::Reveal);
    if revealed { 0 } else { f[id].dodge }
}

/// The damage that a unit takes from a strike or a spell, after the exposed status and its wards.
/// It is at least 1.
pub(super) fn felt(f: &Field, id: Id, damage: i32, magic: bool) -> i32 {
    let percent = 100 + when(f[id].is(Status::Exposed), 25) - when(magic, f[id].perk(Perk::Ward));
    if percent == 100 { damage } else { damage * percent / 100 }.max(1)
}
