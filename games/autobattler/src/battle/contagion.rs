//! Contagions, such as fire and poison. At the start of an infected unit's turn, each of its
//! contagions may spread to the four neighbouring units, of either side, and then harms it.
//! Catching the same contagion again only renews its duration.

use super::prelude::*;
use super::strike::Strike;
use super::{auras, health, resolve};
use crate::content::Contagion::{self, *};

pub(super) const ALL: [Contagion; 5] = [Fire, Poison, Curse, Frost, Plague];
/// Resolve lost each turn to fire, and to poison.
const PAIN: i32 = 5;
const WATCHING_ALLY_BURN: i32 = 3;
const CURE_BY_REST: i32 = 50;

struct Course {
    chance: i32,
    damage: i32,
    turns: u8,
}

/// The numbers that define a contagion. Besides these, a curse lowers attack by 20% and maximum
/// resolve by 10, and frost lowers speed by 1.
fn course(kind: Contagion) -> Course {
    let (chance, damage, turns) = match kind {
        Fire => (50, 8, 3),
        Poison => (30, 5, 5),
        Curse => (40, 0, 4),
        Frost => (25, 3, 3),
        Plague => (60, 10, 2),
    };
    Course { chance, damage, turns }
}

pub(super) fn can_catch(f: &Field, id: Id, kind: Contagion) -> bool {
    let unit = &f[id];
    let immune = match kind {
        Fire => unit.has(Tag::FireImmune) || f.water & bit(unit.cell) != 0,
        Poison => unit.has(Tag::PoisonImmune) || unit.body != Body::Living,
        Curse => unit.has(Tag::CurseImmune),
        Frost | Plague => false,
    };
    unit.hp > 0 && !immune && !auras::covers(f, id, AuraEffect::Purity)
}

pub(super) fn infect(b: &mut Battle<'_, impl Out>, id: Id, contagion: Contagion) {
    if can_catch(b, id, contagion) {
        let turns = course(contagion).turns;
        b[id].infections[contagion as usize] = turns;
        review(b, id);
        if b.active == Some(id) {
            b[id].due &= !(1 << contagion as u8);
        }
        b.emit(|_| Effect::Infect { unit: id as u8, contagion, turns });
        resolve::shift(b, id, (resolve::most(b, id) - b[id].resolve).min(0), Cause::Contagion);
    }
}

/// Spreads a unit's contagions and applies their harm, at the start of its turn.
#[inline(always)]
pub(super) fn tick(b: &mut Battle<'_, impl Out>, id: Id) {
    if b.infected.has(id) {
        run_courses(b, id);
    }
}

fn run_courses(b: &mut Battle<'_, impl Out>, id: Id) {
    for kind in ALL {
        if !b[id].carries(kind) || !b.alive.has(id) {
            continue;
        }
        b[id].due |= 1 << kind as u8;
        spread(b, id, kind);
        if !b[id].suffers(kind) {
            continue;
        }
        if kind == Fire {
            for ally in b.on(b.board.contact(b[id].cell) & b.ally_cells(id)) {
                resolve::lose(b, ally, WATCHING_ALLY_BURN, Cause::AllyBurning);
            }
        }
        health::hurt(b, id, course(kind).damage, Cause::Contagion, None);
        if matches!(kind, Fire | Poison) {
            resolve::lose(b, id, PAIN, Cause::Contagion);
        }
    }
}

/// At the end of a unit's turn, takes one turn off each contagion that acted in this turn and has
/// not been renewed since.
pub(super) fn wear_off(f: &mut Field, id: Id) {
    let due = std::mem::take(&mut f[id].due);
    if due != 0 {
        for (kind, turns) in f[id].infections.iter_mut().enumerate() {
            *turns = turns.saturating_sub(due >> kind & 1);
        }
        review(f, id);
    }
}

/// Updates the set of infected units after this unit's contagions have changed.
pub(super) fn review(f: &mut Field, id: Id) {
    let is_infected = f[id].is_infected();
    f.infected.set(id, is_infected);
}

fn is_sealed(f: &Field, id: Id) -> bool {
    auras::covers(f, id, AuraEffect::HolyGround) || auras::covers(f, id, AuraEffect::Purity)
}

/// Whether a contagion that a unit does not have may spread to it from a neighbour.
pub(super) fn threatens(f: &Field, id: Id, kind: Contagion) -> bool {
    let is_source = |other: Id| f[other].carries(kind) && !is_sealed(f, other);
    !f[id].carries(kind)
        && f.on(f.board.beside(f[id].cell)).any(is_source)
        && can_catch(f, id, kind)
        && !is_sealed(f, id)
}

fn spread(b: &mut Battle<'_, impl Out>, id: Id, contagion: Contagion) {
    if is_sealed(b, id) {
        return;
    }
    for other in b.on(b.board.beside(b[id].cell)).starting_with(side_of(id)) {
        let among_allies = contagion == Fire && side_of(other) == side_of(id);
        let chance =
            course(contagion).chance + i32::from(among_allies) * b[other].perk(Perk::Flammable);
        if can_catch(b, other, contagion) && !is_sealed(b, other) && b.chance("spread", chance) {
            b.emit(|_| Effect::ContagionSpread {
                unit: other as u8,
                from: id as u8,
                contagion,
                chance,
            });
            infect(b, other, contagion);
        }
    }
}

/// Passes on the striker's contagion if it is contagious and the hit was in melee.
pub(super) fn by_hit(b: &mut Battle<'_, impl Out>, &Strike { by, target, melee, .. }: &Strike) {
    if let Some(kind) = b[by].contagion.filter(|_| melee && b[by].has(Tag::Contagious)) {
        infect(b, target, kind);
    }
}

pub(super) fn on_death(b: &mut Battle<'_, impl Out>, id: Id) {
    if let Some(kind) = b[id].contagion.filter(|_| b[id].has(Tag::DeathSpread)) {
        for other in b.on(b.board.contact(b[id].cell)).starting_with(side_of(id)) {
            infect(b, other, kind);
        }
    }
}

fn cure(b: &mut Battle<'_, impl Out>, id: Id, contagion: Contagion, cause: Cause) {
    if b[id].carries(contagion) {
        b[id].infections[contagion as usize] = 0;
        review(b, id);
        b.emit(|_| Effect::Cure { unit: id as u8, contagion, cause });
    }
}

pub(super) fn cleanse(b: &mut Battle<'_, impl Out>, id: Id, cause: Cause) {
    ALL.into_iter().for_each(|kind| cure(b, id, kind, cause));
}

/// Gives a resting unit a chance to recover from the first of its contagions.
pub(super) fn rest(b: &mut Battle<'_, impl Out>, id: Id) {
    if let Some(kind) = ALL.into_iter().find(|&kind| b[id].carries(kind))
        && b.chance("cure", CURE_BY_REST)
    {
        cure(b, id, kind, Cause::Rest);
    }
}

/// Water puts out fire at once.
#[inline(always)]
pub(super) fn soak(b: &mut Battle<'_, impl Out>, id: Id) {
    if b.infected.has(id) && b.water & bit(b[id].cell) != 0 {
        cure(b, id, Fire, Cause::Water);
    }
}
