//! Armour shred. Each physical hit takes 1 from the target's own armour for the rest of the battle,
//! down to a floor. A phalanx's armour is never shredded.

use super::prelude::*;
use super::strike::Strike;

// Floors, as percentages of the armour that a unit starts with. They round down.
const FLOOR: i32 = 60;
const RENDING_FLOOR: i32 = 40;
const ADAMANTINE_FLOOR: i32 = 80;

/// The most stacks that a unit can have. Adamantine holds against rending too.
pub(super) fn most(f: &Field, id: Id, rending: bool) -> i32 {
    let floor = match f[id].tags {
        tags if tags.has(Tag::Ethereal) => 100,
        tags if tags.has(Tag::Adamantine) => ADAMANTINE_FLOOR,
        _ if rending => RENDING_FLOOR,
        _ => FLOOR,
    };
    f[id].armour - f[id].armour * floor / 100
}

/// Adds stacks, and tells whether any took.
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

/// After a hit's damage.
pub(super) fn by_hit(b: &mut Battle<'_, impl Out>, &Strike { by, target, magic, .. }: &Strike) {
    if !magic && add(b, target, 1 + b[by].perk(Perk::Shred), b[by].has(Tag::Rending)) {
        b[target].blighted |= b[by].has(Tag::CursedBlades);
    }
}

/// Removes stacks. With the last of them goes the blight of cursed blades.
pub(super) fn repair(b: &mut Battle<'_, impl Out>, id: Id, stacks: i32) {
    let stacks = stacks.min(b[id].shred);
    if stacks > 0 {
        b[id].shred -= stacks;
        b[id].blighted &= b[id].shred > 0;
        b.emit(|f| Effect::Repair { unit: id as u8, stacks, armour: f[id].armour - f[id].shred });
    }
}

/// At a turn's start.
pub(super) fn regenerate(b: &mut Battle<'_, impl Out>, id: Id) {
    if b[id].has(Tag::Regenerating) {
        repair(b, id, 1);
    }
}
