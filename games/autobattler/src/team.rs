//! A team as it enters a battle.

use arrayvec::ArrayVec;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::content::{LeaderId, SpellId, UnitId};

/// The most units on one side: a whole deck.
pub(crate) const TEAM: usize = 12;
/// The most of one unit in a deck.
pub(crate) const COPIES: usize = 2;
/// The highest tier.
pub(crate) const TOP_TIER: u8 = 3;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct Team {
    /// A leader brings a faction's bonus too.
    pub(crate) leader: Option<LeaderId>,
    pub(crate) units: ArrayVec<Placed, TEAM>,
    pub(crate) spells: ArrayVec<(SpellId, Timing), 2>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Placed {
    pub(crate) unit: UnitId,
    pub(crate) tier: u8,
    pub(crate) at: Spot,
}

/// A cell of a deployment zone as its owner sees it: `x` from the left, `y` from their own edge.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Spot {
    pub(crate) x: u8,
    pub(crate) y: u8,
}

/// When a leader's spell fires.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Timing {
    /// As the battle starts.
    Early,
    /// When an ally first falls below 70% of its HP.
    Mid,
    /// When an ally first falls below 40% of its HP.
    Late,
}

impl Timing {
    pub(crate) const ALL: [Self; 3] = [Self::Early, Self::Mid, Self::Late];
}
