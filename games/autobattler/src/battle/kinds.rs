//! Sets of the units that have each fixed property, so that a turn can test all units at once.

use super::fighter::Fighter;
use super::prelude::*;
use super::{engagement, intercept, phalanx};

#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Kinds {
    pub(super) ranged: Ids,
    pub(super) fodder: Ids,
    pub(super) long_reach: Ids,
    /// The units whose control stops an unstoppable unit.
    pub(super) heavy: Ids,
    /// The units that can intercept.
    pub(super) guards: Ids,
    pub(super) spear_walls: Ids,
    /// The units that can stand in a phalanx.
    pub(super) ranks: Ids,
    pub(super) chargers: Ids,
}

impl Kinds {
    pub(super) fn register(&mut self, id: Id, unit: &Fighter) {
        let one = |holds: bool| if holds { Ids::one(id) } else { Ids::NONE };
        *self = Self {
            ranged: self.ranged | one(unit.is_ranged()),
            fodder: self.fodder | one(unit.is_fodder()),
            long_reach: self.long_reach | one(unit.has(Tag::LongReach)),
            heavy: self.heavy | one(engagement::stops_the_unstoppable(unit)),
            guards: self.guards | one(intercept::share(unit).is_some()),
            spear_walls: self.spear_walls | one(unit.has(Tag::SpearWall)),
            ranks: self.ranks | one(phalanx::stands_in_ranks(unit)),
            chargers: self.chargers | one(unit.can_charge()),
        };
    }
}
