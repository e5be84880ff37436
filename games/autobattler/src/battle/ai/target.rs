//! Target priority. Each enemy has a lure, which measures how attractive a target it is, and a
//! rank, which is four times its distance minus its lure. A unit attacks the enemy with the lowest
//! rank. A tie goes to the lowest HP, and then to a random draw.

use crate::battle::prelude::*;
use crate::content::Kit;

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
pub(in crate::battle) fn threat(kit: &Kit) -> i32 {
    let infects = kit.tags.has(Tag::Contagious) || kit.infects;
    AURA_CARRIER * i32::from(!kit.auras.is_empty()) + CONTAGION_SOURCE * i32::from(infects)
}

/// The part of a unit's lure that never changes: for an ordinary enemy, for one that shreds with
/// several hits, for one that keeps its ammunition for targets that are worth it, and for one that
/// does both.
pub(in crate::battle) fn fixed_lures(threat: i32, armour: i32, worth: i32) -> [u8; 4] {
    let to_shred = if armour >= HEAVY_ARMOUR { ARMOUR_TO_SHRED } else { 0 };
    [0, to_shred, worth, to_shred + worth].map(|more| (threat + more) as u8)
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
    let beside = field.board.straight(field[id].cell).iter().map(|&[next, _]| field.at(next));
    beside.filter(|&unit| !(unit & !field[id].foes).is_empty()).count() as i32
}

/// What one unit looks for in a target. It is worked out once for all the enemies that it compares.
#[derive(Clone, Copy)]
pub(super) struct Priority {
    cell: Cell,
    most_for_shred: i32,
    /// Which of an enemy's [`fixed_lures`] counts for it.
    kind: usize,
    infects: bool,
    is_fast: bool,
    /// The enemies whose neighbours matter to it.
    placed: Ids,
}

impl Priority {
    #[inline(always)]
    pub(super) fn of(field: &Field, id: Id) -> Self {
        let unit = &field[id];
        let shreds = !unit.is_magic();
        let infects = unit.contagion.is_some();
        let is_fast = is_fast(field, id);
        Self {
            cell: unit.cell,
            most_for_shred: if shreds { MOST_FOR_SHRED } else { 0 },
            kind: usize::from(shreds && unit.hits > 1) + 2 * usize::from(unit.ammo > 0),
            infects,
            is_fast,
            placed: match (infects, is_fast) {
                (true, _) => field.deployed,
                (_, true) => field.kinds.ranged,
                _ => Ids::NONE,
            },
        }
    }

    /// How much the unit wants to strike an enemy, ignoring the distance to it.
    #[inline(always)]
    pub(super) fn lure(&self, field: &Field, enemy: Id) -> i32 {
        let other = &field[enemy];
        let mut lure = i32::from(other.fixed_lures[self.kind % 4])
            + (A_STACK_OF_SHRED * other.shred).min(self.most_for_shred);
        if self.placed.has(enemy) {
            if self.infects {
                lure += A_NEIGHBOUR_TO_INFECT * neighbours(field, enemy);
            }
            if self.is_fast && is_unguarded_shooter(field, enemy) {
                lure += UNGUARDED_SHOOTER;
            }
        }
        lure
    }

    #[inline(always)]
    pub(super) fn rank(&self, field: &Field, enemy: Id) -> i32 {
        A_CELL * field.board.distance(self.cell, field[enemy].cell) - self.lure(field, enemy)
    }
}

/// One number that orders enemies by a key, and then by their HP.
#[inline(always)]
pub(super) fn with_hp(field: &Field, enemy: Id, key: i32) -> i64 {
    i64::from(key) << 32 | i64::from(field[enemy].hp as u32)
}

#[inline(always)]
pub(super) fn choose(battle: &mut Battle<'_, impl BattleSink>, id: Id, enemies: Ids) -> Option<Id> {
    if enemies.is_several() {
        choose_by_rank(battle, id, enemies)
    } else {
        enemies.into_iter().next()
    }
}

#[inline(never)]
fn choose_by_rank(battle: &mut Battle<'_, impl BattleSink>, id: Id, enemies: Ids) -> Option<Id> {
    let priority = Priority::of(battle, id);
    if (priority.placed & enemies).is_empty() {
        // With this known, the loop needs few enough values to keep them in registers.
        let priority = Priority { placed: Ids::NONE, ..priority };
        return least(battle, enemies, |field, enemy| priority.rank(field, enemy));
    }
    least(battle, enemies, |field, enemy| priority.rank(field, enemy))
}

/// The enemy that ranks first of all, if it is one of `wanted`. The lowest number breaks the last tie.
#[inline(never)]
pub(super) fn first_if_among(field: &Field, id: Id, wanted: Ids) -> Option<Id> {
    let priority = Priority::of(field, id);
    let key = |enemy: Id| with_hp(field, enemy, priority.rank(field, enemy)) << 5 | enemy as i64;
    let mut lowest = i64::MAX;
    for enemy in wanted {
        lowest = lowest.min(key(enemy));
    }
    for enemy in field.enemies(id) & !wanted {
        if key(enemy) < lowest {
            return None;
        }
    }
    Some((lowest & 31) as Id)
}

/// Chooses a target among the enemies that engage a unit: its current foe, or else the nearest.
#[inline(always)]
pub(super) fn among_holders(
    battle: &mut Battle<'_, impl BattleSink>,
    id: Id,
    holders: Ids,
) -> Option<Id> {
    let foe = battle[id].foe.map(Id::from).filter(|&foe| holders.has(foe));
    match foe {
        Some(foe) => Some(foe),
        None if holders.is_several() => nearest(battle, id, holders),
        None => holders.into_iter().next(),
    }
}

#[inline(never)]
fn nearest(battle: &mut Battle<'_, impl BattleSink>, id: Id, enemies: Ids) -> Option<Id> {
    least(battle, enemies, |field, enemy| field.distance(id, enemy))
}

#[inline(always)]
fn least(
    battle: &mut Battle<'_, impl BattleSink>,
    enemies: Ids,
    key: impl Fn(&Field, Id) -> i32,
) -> Option<Id> {
    let mut tied = Ids::NONE;
    let mut lowest = i64::MAX;
    for enemy in enemies {
        let key = with_hp(battle, enemy, key(battle, enemy));
        if key < lowest {
            lowest = key;
            tied = Ids::NONE;
        }
        if key == lowest {
            tied.set(enemy, true);
        }
    }
    match tied.is_several() {
        true => tied.into_iter().nth(battle.roll("target", tied.size() as u32) as usize),
        false => tied.into_iter().next(),
    }
}
