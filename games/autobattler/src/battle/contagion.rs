//! Contagions, such as fire and poison. At the start of an infected unit's turn, each of its
//! contagions may spread to the four neighbouring units, of either side, and then harms it.
//! Catching the same contagion again only renews its duration.

use super::prelude::*;
use super::strike::Strike;
use super::{auras, health, resolve, status};
use crate::content::Contagion::{self, *};

pub(super) const ALL: [Contagion; 5] = [Fire, Poison, Curse, Frost, Plague];
/// Resolve lost each turn to fire, and to poison.
const PAIN: i32 = 5;
const WATCHING_ALLY_BURN: i32 = 3;
const CURE_BY_REST: i32 = 50;

struct Profile {
    chance: i32,
    damage: i32,
    turns: u8,
}

/// The numbers that define a contagion. Besides these, a curse lowers attack by 20% and maximum
/// resolve by 10, and frost lowers speed by 1.
fn profile(kind: Contagion) -> Profile {
    let (chance, damage, turns) = match kind {
        Fire => (50, 8, 3),
        Poison => (30, 5, 5),
        Curse => (40, 0, 4),
        Frost => (25, 3, 3),
        Plague => (60, 10, 2),
    };
    Profile { chance, damage, turns }
}

pub(super) fn can_catch(field: &Field, id: Id, kind: Contagion) -> bool {
    let unit = &field[id];
    let immune = match kind {
        Fire => unit.has(Tag::FireImmune) || field.water & bit(unit.cell) != 0,
        Poison => unit.has(Tag::PoisonImmune) || unit.body != Body::Living,
        Curse => unit.has(Tag::CurseImmune),
        Frost | Plague => false,
    };
    unit.hp > 0 && !immune && !auras::covers(field, id, AuraEffect::Purity)
}

pub(super) fn infect(battle: &mut Battle<'_, impl BattleSink>, id: Id, contagion: Contagion) {
    if can_catch(battle, id, contagion) {
        let turns = profile(contagion).turns;
        battle[id].infections[contagion as usize] = turns;
        update_sets(battle, id);
        if battle.active == Some(id) {
            battle[id].due &= !(1 << contagion as u8);
        }
        battle.emit(|_| Effect::Infect { unit: id as u8, contagion, turns });
        resolve::shift(
            battle,
            id,
            (resolve::most(battle, id) - battle[id].resolve).min(0),
            Cause::Contagion,
        );
    }
}

/// Spreads a unit's contagions and applies their harm, at the start of its turn.
#[inline(always)]
pub(super) fn tick(battle: &mut Battle<'_, impl BattleSink>, id: Id) {
    if battle.infected.has(id) {
        run_courses(battle, id);
    }
}

#[inline(never)]
fn run_courses(battle: &mut Battle<'_, impl BattleSink>, id: Id) {
    let mut next = 0;
    while let Some(place) = battle[id].infections[next..].iter().position(|&turns| turns > 0)
        && battle.alive.has(id)
    {
        let kind = ALL[next + place];
        next += place + 1;
        battle[id].due |= 1 << kind as u8;
        if !battle.touching(battle[id].cell).is_empty() {
            spread(battle, id, kind);
        }
        if !battle[id].suffers(kind) {
            continue;
        }
        if kind == Fire {
            for ally in battle.touching(battle[id].cell) & battle.allies(id) {
                resolve::lose(battle, ally, WATCHING_ALLY_BURN, Cause::AllyBurning);
            }
        }
        health::hurt(battle, id, profile(kind).damage, Cause::Contagion, None);
        if matches!(kind, Fire | Poison) {
            resolve::lose(battle, id, PAIN, Cause::Contagion);
        }
    }
}

/// At the end of a unit's turn, takes one turn off each contagion that acted in this turn and has
/// not been renewed since.
#[inline(always)]
pub(super) fn wear_off(field: &mut Field, id: Id) {
    let due = std::mem::take(&mut field[id].due);
    if due != 0 {
        for (kind, turns) in field[id].infections.iter_mut().enumerate() {
            *turns = turns.saturating_sub(due >> kind & 1);
        }
        update_sets(field, id);
    }
}

/// Updates the set of infected units after this unit's contagions have changed.
pub(super) fn update_sets(field: &mut Field, id: Id) {
    let is_infected = field[id].is_infected();
    field.infected.set(id, is_infected);
    status::update_pace(field, id);
}

#[inline(always)]
fn is_sealed(field: &Field, id: Id) -> bool {
    auras::covers(field, id, AuraEffect::HolyGround) || auras::covers(field, id, AuraEffect::Purity)
}

/// Whether a contagion that a unit does not have may spread to it from a neighbour.
pub(super) fn threatens(field: &Field, id: Id, kind: Contagion) -> bool {
    let is_source = |other: Id| field[other].carries(kind) && !is_sealed(field, other);
    !field[id].carries(kind)
        && field.beside(field[id].cell).any(is_source)
        && can_catch(field, id, kind)
        && !is_sealed(field, id)
}

fn spread(battle: &mut Battle<'_, impl BattleSink>, id: Id, contagion: Contagion) {
    if is_sealed(battle, id) {
        return;
    }
    for other in battle.beside(battle[id].cell).starting_with(side_of(id)) {
        let among_allies = contagion == Fire && side_of(other) == side_of(id);
        let chance = profile(contagion).chance
            + i32::from(among_allies) * battle[other].perk(Perk::Flammable);
        if can_catch(battle, other, contagion)
            && !is_sealed(battle, other)
            && battle.chance("spread", chance)
        {
            battle.emit(|_| Effect::ContagionSpread {
                unit: other as u8,
                from: id as u8,
                contagion,
                chance,
            });
            infect(battle, other, contagion);
        }
    }
}

/// Passes on the striker's contagion if it is contagious and the hit was in melee.
#[inline(always)]
pub(super) fn by_hit(
    battle: &mut Battle<'_, impl BattleSink>,
    &Strike { by, target, melee, .. }: &Strike,
) {
    if battle[by].has(Tag::Contagious)
        && melee
        && let Some(kind) = battle[by].contagion
    {
        infect(battle, target, kind);
    }
}

pub(super) fn on_death(battle: &mut Battle<'_, impl BattleSink>, id: Id) {
    if let Some(kind) = battle[id].contagion.filter(|_| battle[id].has(Tag::DeathSpread)) {
        for other in battle.on(battle.board.contact(battle[id].cell)).starting_with(side_of(id)) {
            infect(battle, other, kind);
        }
    }
}

fn cure(battle: &mut Battle<'_, impl BattleSink>, id: Id, contagion: Contagion, cause: Cause) {
    if battle[id].carries(contagion) {
        battle[id].infections[contagion as usize] = 0;
        update_sets(battle, id);
        battle.emit(|_| Effect::Cure { unit: id as u8, contagion, cause });
    }
}

pub(super) fn cleanse(battle: &mut Battle<'_, impl BattleSink>, id: Id, cause: Cause) {
    ALL.into_iter().for_each(|kind| cure(battle, id, kind, cause));
}

/// Gives a resting unit a chance to recover from the first of its contagions.
pub(super) fn rest(battle: &mut Battle<'_, impl BattleSink>, id: Id) {
    if let Some(kind) = ALL.into_iter().find(|&kind| battle[id].carries(kind))
        && battle.chance("cure", CURE_BY_REST)
    {
        cure(battle, id, kind, Cause::Rest);
    }
}

/// Water puts out fire at once.
#[inline(always)]
pub(super) fn extinguish_in_water(battle: &mut Battle<'_, impl BattleSink>, id: Id) {
    if battle.infected.has(id) && contains(battle.water, battle[id].cell) {
        cure(battle, id, Fire, Cause::Water);
    }
}
