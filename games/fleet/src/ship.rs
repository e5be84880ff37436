//! A ship: a hull with its damage, equipment and mods.

use arrayvec::ArrayVec;
use serde::{Deserialize, Serialize};

use super::content::{Content, Stats};

pub(super) const MOST_SLOTS: usize = 6;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Ship {
    pub(super) hull: u8,
    pub(super) hp: u16,
    pub(super) slots: ArrayVec<Option<u8>, MOST_SLOTS>,
    /// The ids of the ship's mods, sorted and without duplicates.
    pub(super) mods: Vec<u8>,
}

impl Ship {
    /// A bare, undamaged hull.
    pub(super) fn new(hull: u8, content: &Content) -> Self {
        let slots = content.hulls[hull].slots.iter().map(|_| None).collect();
        Self { hull, hp: content.hulls[hull].hp, slots, mods: Vec::new() }
    }

    pub(super) fn max_hp(&self, content: &Content) -> u16 {
        content.hulls[self.hull].hp
    }

    /// A percentage of the ship's maximum hit points, rounded up.
    pub(super) fn share(&self, percent: u32, content: &Content) -> u16 {
        (u32::from(self.max_hp(content)) * percent.min(100)).div_ceil(100) as u16
    }

    /// Whether the ship has 25% of its hit points or less. Only then can a player's ship sink in
    /// its next battle.
    pub(super) fn is_heavily_damaged(&self, content: &Content) -> bool {
        self.hp <= self.max_hp(content) / 4
    }

    pub(super) fn items(&self) -> impl Iterator<Item = u8> {
        self.slots.iter().flatten().copied()
    }

    /// The sum of hull, mods and all equipment but weapons.
    pub(super) fn stats(&self, content: &Content) -> Stats {
        let items = self.items().map(|id| &content.equipment[id]);
        let items = items.filter(|item| item.kind.reload().is_none()).map(|item| item.stats);
        let mods = self.mods.iter().map(|&id| content.mods[id].stats);
        items.chain(mods).fold(content.hulls[self.hull].stats, |sum, more| sum + more)
    }

    /// The mods that the ship does not have: the flaws if `flaw` is true, and otherwise the good
    /// mods.
    pub(super) fn lacking(&self, flaw: bool, content: &Content) -> Vec<u8> {
        let mut mods = content.mods.ids(|it| it.flaw == flaw);
        mods.retain(|id| !self.mods.contains(id));
        mods
    }

    pub(super) fn encode(&self, out: &mut Vec<u8>) {
        out.push(self.hull);
        out.extend_from_slice(&self.hp.to_le_bytes());
        out.extend(self.slots.iter().map(|slot| slot.unwrap_or(u8::MAX)));
        out.push(self.mods.len() as u8);
        out.extend_from_slice(&self.mods);
    }
}
