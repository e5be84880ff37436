//! Armour shred. Each physical hit takes 1 from the target's own armour for the rest of the battle,
//! down to a floor. A phalanx's armour is never shredded.

use super::prelude::*;
use super::strike::Strike;
use crate::content::Tags;

// The least armour that shred can leave, as percentages of a unit's starting armour, rounded down.
const FLOOR: i32 = 60;
const RENDING_FLOOR: i32 = 40;
const ADAMANTINE_FLOOR: i32 = 80;

/// The most stacks of shred that a unit can have. The higher floor of an adamantine unit applies
/// even to rending hits.
pub(super) fn most(field: &Field, id: Id, rending: bool) -> i32 {
    field[id].most_shred[usize::from(rending)]
}

/// The values of [`most`] for a unit with these tags and this armour.
pub(super) fn limits(tags: Tags, armour: i32) -> [i32; 2] {
    let floors = match tags {
        tags if tags.has(Tag::Ethereal) => [100; 2],
        tags if tags.has(Tag::Adamantine) => [ADAMANTINE_FLOOR; 2],
        _ => [FLOOR, RENDING_FLOOR],
    };
    floors.map(|floor| armour - armour * floor / 100)
}

/// Adds stacks of shred up to the unit's limit, and returns whether any were added.
#[inline(always)]
pub(super) fn add(
    battle: &mut Battle<'_, impl BattleSink>,
    id: Id,
    stacks: i32,
    rending: bool,
) -> bool {
    let stacks = stacks.min(most(battle, id, rending) - battle[id].shred);
    if stacks > 0 {
        battle[id].shred += stacks;
        battle.emit(|field| Effect::Shred {
            unit: id as u8,
            stacks,
            armour: field[id].armour - field[id].shred,
        });
    }
    stacks > 0
}

/// Shreds the target's armour after a hit has dealt its damage.
#[inline(always)]
pub(super) fn by_hit(
    battle: &mut Battle<'_, impl BattleSink>,
    &Strike { by, target, magic, .. }: &Strike,
) {
    if !magic && add(battle, target, 1 + battle[by].perk(Perk::Shred), battle[by].has(Tag::Rending))
    {
        battle[target].blighted |= battle[by].has(Tag::CursedBlades);
    }
}

/// Removes stacks of shred. Removing the last one also ends the penalty from cursed blades.
pub(super) fn repair(battle: &mut Battle<'_, impl BattleSink>, id: Id, stacks: i32) {
    let stacks = stacks.min(battle[id].shred);
    if stacks > 0 {
        battle[id].shred -= stacks;
        battle[id].blighted &= battle[id].shred > 0;
        battle.emit(|field| Effect::Repair {
            unit: id as u8,
            stacks,
            armour: field[id].armour - field[id].shred,
        });
    }
}

/// Removes one stack from a regenerating unit at the start of its turn.
pub(super) fn regenerate(battle: &mut Battle<'_, impl BattleSink>, id: Id) {
    if battle[id].has(Tag::Regenerating) {
        repair(battle, id, 1);
    }
}
