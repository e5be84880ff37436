//! The order of a round's turns: by initiative, then speed, then a seeded draw.

use super::ids::SLOTS;
use super::prelude::*;
use super::{auras, status};

/// The bits of a sort key that hold a unit's number.
const NUMBER_BITS: u32 = 5;

/// Units, each as its sort key. From the highest bits down, a key holds initiative and speed, both
/// inverted, and the unit's number counted from the side that goes first.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Turns {
    keys: [u32; 2 * SLOTS],
    count: usize,
}

/// The order seldom changes, so each round starts from the last one's.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Order {
    /// The last round's turns, before their ties were drawn.
    sorted: Turns,
    /// The units whose keys in `sorted` may not be those of their own stats.
    stale: Ids,
    /// The units that are quickened or carry frost.
    pub(super) off_pace: Ids,
}

impl Turns {
    /// The units in order. `lead` is the side that goes first.
    pub(super) fn units(&self, lead: usize) -> impl Iterator<Item = Id> {
        self.keys[..self.count].iter().map(move |&key| unit_of(key, lead))
    }
}

fn unit_of(key: u32, lead: usize) -> Id {
    (key as Id ^ (lead * SLOTS)) % (2 * SLOTS)
}

fn key_of(field: &Field, id: Id) -> u32 {
    let pace = (status::initiative(field, id) + 128) << 8 | status::speed(field, id);
    (0x3f_ffff - pace as u32) << NUMBER_BITS | (id ^ (field.lead * SLOTS)) as u32
}

/// This round's turns.
pub(super) fn draw(battle: &mut Battle<'_, impl BattleSink>) -> Turns {
    sort(battle);
    let mut turns = battle.order.sorted;
    let keys = &mut turns.keys[..turns.count];
    for tied in keys.chunk_by_mut(|one, other| one >> NUMBER_BITS == other >> NUMBER_BITS) {
        for last in (1..tied.len()).rev() {
            tied.swap(last, battle.roll("order", last as u32 + 1) as usize);
        }
    }
    turns
}

/// Leaves out the units that have died, and moves those whose pace has changed.
fn sort(field: &mut Field) {
    let Order { mut sorted, mut stale, off_pace } = field.order;
    if sorted.count == 0 {
        for id in field.alive {
            sorted.keys[sorted.count] = (id ^ (field.lead * SLOTS)) as u32;
            sorted.count += 1;
        }
        stale = field.alive;
    }
    let changed = if auras::is_anywhere(field, AuraEffect::Chill) { field.alive } else { off_pace };
    let mut next = Turns::default();
    for &old in &sorted.keys[..sorted.count] {
        let id = unit_of(old, field.lead);
        if !field.alive.has(id) {
            continue;
        }
        let key = if (stale | changed).has(id) { key_of(field, id) } else { old };
        let mut place = next.count % (2 * SLOTS);
        while place > 0 && next.keys[place - 1] > key {
            next.keys[place] = next.keys[place - 1];
            place -= 1;
        }
        next.keys[place] = key;
        next.count += 1;
    }
    field.order = Order { sorted: next, stale: changed, off_pace };
}
