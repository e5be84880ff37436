//! Perks: the numbers from which faction bonuses, passives and tier 3 abilities are built.

use std::collections::BTreeMap;
use std::ops::Index;

use serde::Deserialize;
use strum::EnumCount;

/// A unit's perks are the sum of those from all its sources.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Deserialize,
    strum::EnumCount,
    strum::EnumIter,
)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Perk {
    // Percentages of a stat.
    Hp,
    Attack,
    Armour,

    // Points of a stat. `range` and `ammo` count only for a unit that shoots or has ammunition.
    Plating,
    Speed,
    Initiative,
    Dodge,
    Range,
    Hits,
    Ammo,

    // Percentages added to a strike.
    /// If the strike is magic.
    Magic,
    /// If it is a riposte.
    Riposte,
    /// If it is an intercept, an overwatch shot or an attack of opportunity.
    Reaction,
    /// For each cell of a charge.
    Momentum,
    /// From the flank or the rear.
    Backstab,
    /// Against a unit below 40% of its HP.
    Execute,
    /// Against a heavy unit.
    Slayer,
    /// Against cavalry.
    AntiCavalry,
    /// While the striker is below half its HP.
    Fury,

    // What a hit does besides.
    /// Points of armour that a hit ignores.
    Pierce,
    /// More stacks of shred.
    Shred,
    /// More resolve damage, which is fear.
    Dread,
    /// The percentage of an attack's damage that enemies a step from the target also take.
    Cleave,
    /// The percentage of the damage that heals the striker.
    Lifesteal,
    /// The percentage of full HP that a kill heals.
    Feast,

    // Defence and recovery.
    /// The percentage of damage from magic strikes and spells that the unit ignores.
    Ward,
    /// Damage to an enemy whose melee attack hits it.
    Thorns,
    /// The percentage of missing HP regained at each turn's start.
    Regen,
    /// More resolve recovery.
    Courage,
    /// Damage absorbed before any HP is lost, from the start of the battle.
    Barrier,
    /// The percentage of full HP with which the unit comes back to life, once.
    Revive,
    /// Damage to enemies in contact when it dies.
    Blast,
    /// Points added to the chance that fire spreads to it from an ally.
    Flammable,

    // Skills.
    /// The percentage added to the HP that its skills restore.
    Healing,
    /// Turns taken off each cooldown.
    Haste,
}

/// A value for each perk.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(try_from = "BTreeMap<Perk, i8>")]
pub(crate) struct Perks([i8; SLOTS]);

/// A multiple of 16, so that a sum takes a few vector instructions.
const SLOTS: usize = Perk::COUNT.next_multiple_of(16);

impl Perks {
    #[inline(never)]
    pub(crate) fn plus(&self, other: &Self) -> Self {
        let mut sum = *self;
        sum.0.iter_mut().zip(&other.0).for_each(|(sum, &other)| *sum = sum.saturating_add(other));
        sum
    }

    pub(crate) fn has_any(&self, perks: &[Perk]) -> bool {
        perks.iter().fold(0, |any, &perk| any | self[perk]) != 0
    }

    pub(crate) fn get(&self, perk: Perk) -> i32 {
        self[perk].into()
    }

    #[cfg(test)]
    pub(crate) fn set(&mut self, perk: Perk, value: i8) {
        self.0[perk as usize] = value;
    }
}

impl Default for Perks {
    fn default() -> Self {
        Self([0; SLOTS])
    }
}

impl Index<Perk> for Perks {
    type Output = i8;

    fn index(&self, perk: Perk) -> &i8 {
        &self.0[perk as usize]
    }
}

impl TryFrom<BTreeMap<Perk, i8>> for Perks {
    type Error = &'static str;

    fn try_from(given: BTreeMap<Perk, i8>) -> Result<Self, Self::Error> {
        let mut perks = Self::default();
        for (perk, value) in given {
            let least = if perk <= Perk::Initiative { -50 } else { 1 };
            if value == 0 || !(least..=100).contains(&value) {
                return Err("a perk goes from 1 to 100, or down to -50 for a stat");
            }
            perks.0[perk as usize] = value;
        }
        Ok(perks)
    }
}
