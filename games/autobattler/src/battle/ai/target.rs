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
pub(in crate::battle) fn menace(kit: &Kit, content: &Content) -> i32 {
    let infects = kit.tags.has(Tag::Contagious)
        || kit.skills.iter().any(|&skill| content.skill(skill).impact.infect.is_some())
        || kit.auras.iter().any(|&aura| content.aura(aura).contagion.is_some());
    AURA_CARRIER * i32::from(!kit.auras.is_empty()) + CONTAGION_SOURCE * i32::from(infects)
}

pub(super) fn is_fast(f: &Field, id: Id) -> bool {
    !f[id].is_ranged() && f[id].speed >= FAST
}

/// Whether a unit is ranged and has no melee ally in contact.
pub(super) fn is_unguarded_shooter(f: &Field, id: Id) -> bool {
    f.kinds.ranged.has(id) && (f.touching(f[id].cell) & f.allies(id) & !f.kinds.ranged).is_empty()
}

/// How many of a unit's own side stand a step from it.
pub(super) fn neighbours(f: &Field, id: Id) -> i32 {
    (f.touching(f[id].cell) & f.allies(id))
        .into_iter()
        .filter(|&it| f.distance(id, it) == 1)
        .count() as i32
}

/// How much a unit wants to strike an enemy, ignoring the distance to it.
#[inline(always)]
pub(super) fn lure(f: &Field, id: Id, enemy: Id) -> i32 {
    let unit = &f[id];
    let other = &f[enemy];
    let mut lure = other.menace;
    if !unit.is_magic() {
        lure += (A_STACK_OF_SHRED * other.shred).min(MOST_FOR_SHRED);
        lure += ARMOUR_TO_SHRED * i32::from(unit.hits > 1 && other.armour >= HEAVY_ARMOUR);
    }
    if unit.ammo > 0 {
        lure += other.worth;
    }
    if unit.contagion.is_some() {
        lure += A_NEIGHBOUR_TO_INFECT * neighbours(f, enemy);
    }
    if is_fast(f, id) && is_unguarded_shooter(f, enemy) {
        lure += UNGUARDED_SHOOTER;
    }
    lure
}

#[inline(always)]
pub(super) fn rank(f: &Field, id: Id, enemy: Id) -> i32 {
    A_CELL * f.distance(id, enemy) - lure(f, id, enemy)
}

pub(super) fn choose(b: &mut Battle<'_, impl Out>, id: Id, enemies: Ids) -> Option<Id> {
    least(b, enemies, |f, enemy| rank(f, id, enemy))
}

/// Chooses a target among the enemies that engage a unit: its current foe, or else the nearest.
pub(super) fn among_holders(b: &mut Battle<'_, impl Out>, id: Id, holders: Ids) -> Option<Id> {
    let foe = b[id].foe.map(Id::from).filter(|&foe| holders.has(foe));
    foe.or_else(|| least(b, holders, |f, enemy| f.distance(id, enemy)))
}

fn least(
    b: &mut Battle<'_, impl Out>,
    enemies: Ids,
    key: impl Fn(&Field, Id) -> i32,
) -> Option<Id> {
    let mut tied = enemies;
    if enemies.is_several() {
        let mut lowest = i64::MAX;
        for enemy in enemies {
            let key = i64::from(key(b, enemy)) << 32 | i64::from(b[enemy].hp as u32);
            if key <= lowest {
                tied = Ids::one(enemy) | if key == lowest { tied } else { Ids::NONE };
                lowest = key;
            }
        }
    }
    match tied.is_several() {
        true => tied.into_iter().nth(b.roll("target", tied.size() as u32) as usize),
        false => tied.into_iter().next(),
    }
}
