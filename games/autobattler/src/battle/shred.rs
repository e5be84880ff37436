//! Armour shred. Each physical hit takes 1 from the target's own armour for the rest of the battle,
//! down to a floor. A phalanx's armour is never shredded.

use super::prelude::*;
use super::strike::Strike;

// The least armour that shred can leave, as percentages of a unit's starting armour, rounded down.
const FLOOR: i32 = 60;
const RENDING_FLOOR: i32 = 40;
const ADAMANTINE_FLOOR: i32 = 80;

/// The most stacks of shred that a unit can have. The higher floor of an adamantine unit applies
/// even to rending hits.
pub(super) fn most(f: &Field, id: Id, rending: bool) -> i32 {
    let floor = match f[id].tags {
        tags if tags.has(Tag::Ethereal) => 100,
        tags if tags.has(Tag::Adamantine) => ADAMANTINE_FLOOR,
        _ if rending => RENDING_FLOOR,
        _ => FLOOR,
    };
    f[id].armour - f[id].armour * floor / 100
}

/// Adds stacks of shred up to the unit's limit, and returns whether any were added.
pub(super) fn add(b: &mut Battle<'_, impl Out>, id: Id, stacks: i32, rending: bool) -> bool {
    if stacks == 0 || b[id].armour == 0 {
        return false;
    }
    let stacks = stacks.min(most(b, id, rending) - b[id].shred);
    if stacks > 0 {
        b[id].shred += stacks;
        b.emit(|f| Effect::Shred { unit: id as u8, stacks, armour: f[id].armour - f[id].shred });
    }
    stacks > 0
}

/// Shreds the target's armour after a hit has dealt its damage.
pub(super) fn by_hit(b: &mut Battle<'_, impl Out>, &Strike { by, target, magic, .. }: &Strike) {
    if !magic && add(b, target, 1 + b[by].perk(Perk::Shred), b[by].has(Tag::Rending)) {
        b[target].blighted |= b[by].has(Tag::CursedBlades);
    }
}

/// Removes stacks of shred. Removing the last one also ends the penalty from cursed blades.
pub(super) fn repair(b: &mut Battle<'_, impl Out>, id: Id, stacks: i32) {
    let stacks = stacks.min(b[id].shred);
    if stacks > 0 {
        b[id].shred -= stacks;
        b[id].blighted &= b[id].shred > 0;
        b.emit(|f| Effect::Repair { unit: id as u8, stacks, armour: f[id].armour - f[id].shred });
    }
}

/// Removes one stack from a regenerating unit at the start of its turn.
pub(super) fn regenerate(b: &mut Battle<'_, impl Out>, id: Id) {
    if b[id].has(Tag::Regenerating) {
        repair(b, id, 1);
    }
}
