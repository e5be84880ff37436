//! Target priority. Each enemy has a lure, which measures how attractive a target it is, and a
//! rank, which is four times its distance minus its lure. A unit attacks the enemy with the lowest
//! rank. A tie goes to the lowest HP, and then to a random draw.

use crate::battle::prelude::*;
use crate::content::{Content, Kit};

const A_CELL: i32 = 4;
const AURA_CARRIER: i32 = 8;
const CONTAGION_SOURCE: i32 = 6;
const UNGUARDED_SHOOTER: i32 = 10;
const A_STACK_OF_SHRED: i32 = 2;
const MOST_FOR_SHRED: i32 = 8;
const HEAVY_ARMOUR: i32 = 8;
const ARMOUR_TO_SHRED: i32 = 4;
const A_NEIGHBOUR_TO_INFECT: i32 = 4;
/// A melee unit with at least this speed prefers shooters as targets.
const FAST: i32 = 3;

/// The part of a unit's attractiveness as a target that is fixed for the whole battle.
pub(in crate::battle) fn threat(kit: &Kit, content: &Content) -> i32 {
    let infects = kit.tags.has(Tag::Contagious)
        || kit.skills.iter().any(|&skill| content.skill(skill).impact.infect.is_some())
        || kit.auras.iter().any(|&aura| content.aura(aura).contagion.is_some());
    AURA_CARRIER * i32::from(!kit.auras.is_empty()) + CONTAGION_SOURCE * i32::from(infects)
}

pub(super) fn is_fast(field: &Field, id: Id) -> bool {
    !field[id].is_ranged() && field[id].speed >= FAST
}

/// Whether a unit is ranged and has no melee ally in contact.
pub(super) fn is_unguarded_shooter(field: &Field, id: Id) -> bool {
    field.kinds.ranged.has(id)
        && (field.touching(field[id].cell) & field.allies(id) & !field.kinds.ranged).is_empty()
}

/// How many of a unit's own side stand a step from it.
pub(super) fn neighbours(field: &Field, id: Id) -> i32 {
    (field.touching(field[id].cell) & field.allies(id))
        .into_iter()
        .filter(|&it| field.distance(id, it) == 1)
        .count() as i32
}

/// How much a unit wants to strike an enemy, ignoring the distance to it.
#[inline(always)]
pub(super) fn lure(field: &Field, id: Id, enemy: Id) -> i32 {
    let unit = &field[id];
    let other = &field[enemy];
    let mut lure = other.threat;
    if !unit.is_magic() {
        lure += (A_STACK_OF_SHRED * other.shred).min(MOST_FOR_SHRED);
        lure += ARMOUR_TO_SHRED * i32::from(unit.hits > 1 && other.armour >= HEAVY_ARMOUR);
    }
    if unit.ammo > 0 {
        lure += other.worth;
    }
    if unit.contagion.is_some() {
        lure += A_NEIGHBOUR_TO_INFECT * neighbours(field, enemy);
    }
    if is_fast(field, id) && is_unguarded_shooter(field, enemy) {
        lure += UNGUARDED_SHOOTER;
    }
    lure
}

#[inline(always)]
pub(super) fn rank(field: &Field, id: Id, enemy: Id) -> i32 {
    A_CELL * field.distance(id, enemy) - lure(field, id, enemy)
}

pub(super) fn choose(battle: &mut Battle<'_, impl BattleSink>, id: Id, enemies: Ids) -> Option<Id> {
    least(battle, enemies, |field, enemy| rank(field, id, enemy))
}

/// Chooses a target among the enemies that engage a unit: its current foe, or else the nearest.
pub(super) fn among_holders(
    battle: &mut Battle<'_, impl BattleSink>,
    id: Id,
    holders: Ids,
) -> Option<Id> {
    let foe = battle[id].foe.map(Id::from).filter(|&foe| holders.has(foe));
    foe.or_else(|| least(battle, holders, |field, enemy| field.distance(id, enemy)))
}

fn least(
    battle: &mut Battle<'_, impl BattleSink>,
    enemies: Ids,
    key: impl Fn(&Field, Id) -> i32,
) -> Option<Id> {
    let mut tied = enemies;
    if enemies.is_several() {
        let mut lowest = i64::MAX;
        for enemy in enemies {
            let key = i64::from(key(battle, enemy)) << 32 | i64::from(battle[enemy].hp as u32);
            if key <= lowest {
                tied = Ids::one(enemy) | if key == lowest { tied } else { Ids::NONE };
                lowest = key;
            }
        }
    }
    match tied.is_several() {
        true => tied.into_iter().nth(battle.roll("target", tied.size() as u32) as usize),
        false => tied.into_iter().next(),
    }
}
