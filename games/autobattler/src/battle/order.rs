//! The order of a round's turns: by initiative, then speed, then a seeded draw.

use arrayvec::ArrayVec;

use super::ids::SLOTS;
use super::prelude::*;
use super::{auras, status};

/// The units of a round, in order.
pub(super) type Turns = ArrayVec<u8, { 2 * SLOTS }>;

/// A unit's initiative and speed as one number. The higher goes first.
type Pace = i32;

/// The units by their pace. That seldom changes, so it is kept from round to round.
#[derive(Debug, Clone, Default)]
pub(super) struct Order {
    /// Each pace with the units that have it, the highest first. The dead are not taken out.
    groups: ArrayVec<(Pace, Ids), { 2 * SLOTS }>,
    paces: [Pace; 2 * SLOTS],
    /// The units that are in a group.
    grouped: Ids,
    /// The units whose group may not be that of their own stats.
    displaced: Ids,
    /// The units that are quickened or carry frost.
    pub(super) off_pace: Ids,
}

impl Order {
    fn set_pace(&mut self, id: Id, pace: Pace) {
        let old = std::mem::replace(&mut self.paces[id % (2 * SLOTS)], pace);
        if self.grouped.has(id) {
            if old == pace {
                return;
            }
            self.groups.retain(|(_, units)| {
                units.set(id, false);
                !units.is_empty()
            });
        }
        self.grouped.set(id, true);
        let place = self.groups.iter().take_while(|&&(other, _)| other > pace).count();
        match self.groups.get_mut(place) {
            Some((other, units)) if *other == pace => units.set(id, true),
            _ => self.groups.insert(place, (pace, Ids::one(id))),
        }
    }
}

/// Puts this round's turns into the empty list `turns`.
#[inline(always)]
pub(super) fn draw(battle: &mut Battle<'_, impl BattleSink>, turns: &mut Turns) {
    regroup(battle);
    for group in 0..battle.order.groups.len() {
        let (_, units) = battle.order.groups[group];
        let units = units & battle.alive;
        if !units.is_several() {
            if let Some(id) = units.into_iter().next() {
                turns.push(id as u8);
            }
            continue;
        }
        let first = turns.len();
        for id in units.starting_with(battle.lead) {
            turns.push(id as u8);
        }
        let tied = &mut turns[first..];
        for last in (1..tied.len()).rev() {
            tied.swap(last, battle.roll("order", last as u32 + 1) as usize);
        }
    }
}

/// Moves each unit whose pace may have changed to its group.
fn regroup(field: &mut Field) {
    let is_chilled = auras::is_anywhere(field, AuraEffect::Chill);
    let displaced = if is_chilled { field.alive } else { field.order.off_pace };
    for id in (displaced | field.order.displaced | !field.order.grouped) & field.alive {
        let pace = status::initiative(field, id) << 8 | status::speed(field, id);
        field.order.set_pace(id, pace);
    }
    field.order.displaced = displaced;
}
