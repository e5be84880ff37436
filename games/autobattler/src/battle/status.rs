//! Statuses, and each stat as it stands with all that changes it.
//!
//! A status lasts for a number of the unit's own turns, not counting a turn in progress.

use super::auras;
use super::fighter::Morale;
use super::movement::FASTEST;
use super::prelude::*;
use crate::content::Contagion;

const LEAST_ATTACK: i32 = 20;

/// A status replaces a shorter one of its kind.
pub(super) fn apply(b: &mut Battle<'_, impl Out>, id: Id, status: Status, turns: u8) {
    let count = turns + u8::from(b.active == Some(id));
    let left = &mut b[id].statuses[status as usize];
    *left = count.max(*left);
    review(b, id);
    b.emit(|_| Effect::Status { unit: id as u8, status, turns });
}

/// At the end of the unit's turn.
pub(super) fn wear_off(f: &mut Field, id: Id) {
    if f[id].statuses != [0; _] {
        f[id].statuses = f[id].statuses.map(|turns| turns.saturating_sub(1));
        review(f, id);
    }
}

/// Notes whether a unit is helpless, which also ends its vigilance.
pub(super) fn review(f: &mut Field, id: Id) {
    let helpless = f[id].is(Status::Stunned) || f[id].morale == Morale::Retreating;
    f.helpless.set(id, helpless);
    f.vigilant = f.vigilant & !f.helpless;
}

fn when(holds: bool, amount: i32) -> i32 {
    if holds { amount } else { 0 }
}

/// The percentages add up, and leave at least a fifth.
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

/// Armour from every direction: its own less shred, halved while it crumbles, and then any gifts.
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

/// The damage of a strike or a spell after exposure and wards. It is at least 1.
pub(super) fn felt(f: &Field, id: Id, damage: i32, magic: bool) -> i32 {
    let percent = 100 + when(f[id].is(Status::Exposed), 25) - when(magic, f[id].perk(Perk::Ward));
    if percent == 100 { damage } else { damage * percent / 100 }.max(1)
}
