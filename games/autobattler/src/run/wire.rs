//! The run's setup, commands and outcome, as a log stores them. Changing the order of fields or
//! variants needs a new rules version.

use reprise_engine::Hash;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::rating;
use crate::team::Timing;

/// The choices made before the seed is known.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Setup {
    /// The faction's id.
    pub(crate) faction: String,
    /// The id of one of its leaders.
    pub(crate) leader: String,
    /// The player's rating as the run starts.
    #[serde(default = "first_rating")]
    pub(crate) rating: u32,
    /// Twelve of the faction's units, at most two of each. Without it, the starter deck.
    pub(crate) deck: Option<Vec<String>>,
    /// Two of the leader's three spells. Without it, the first two.
    pub(crate) spells: Option<[String; 2]>,
}

fn first_rating() -> u32 {
    rating::START
}

/// A `card` is a place in the deck, from 0 to 11. A `slot` is one of the two spells, 0 or 1.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Command {
    /// Take an offered card.
    Pick { card: u8 },
    /// Put a card on the field, paying its cost the first time, or move it.
    Place { card: u8, x: u8, y: u8 },
    /// Raise a card by one tier.
    Upgrade { card: u8 },
    /// Choose when a spell fires.
    TimeSpell { slot: u8, timing: Timing },
    /// Buy the leader's third spell in place of this one.
    SwapSpell { slot: u8 },
    /// Lock in, and fight the next battle.
    Fight,
    /// Give up the run.
    Abandon,
    /// The referee's: fight this snapshot, or a bot if there is none.
    Assign { opponent: Option<Box<Snapshot>> },
}

/// Another player's team, as it entered a battle.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Snapshot {
    /// The run that it came from.
    pub(crate) run: Hash,
    /// The event of that run in which the team locked in.
    pub(crate) event: u32,
    /// That run's head after the event.
    pub(crate) head: Hash,
    pub(crate) wins: u8,
    pub(crate) rating: u32,
    pub(crate) leader: String,
    pub(crate) units: Vec<SnapshotUnit>,
    pub(crate) spells: [SnapshotSpell; 2],
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct SnapshotUnit {
    pub(crate) unit: String,
    pub(crate) tier: u8,
    pub(crate) x: u8,
    pub(crate) y: u8,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct SnapshotSpell {
    pub(crate) spell: String,
    pub(crate) timing: Timing,
}

/// How a run ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Outcome {
    pub(crate) status: Status,
    pub(crate) wins: u8,
    pub(crate) losses: u8,
    /// What the run adds to the player's rating.
    pub(crate) rating_change: i32,
    /// The points that a victory pays.
    pub(crate) reward: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub(crate) enum Status {
    /// Nine wins.
    Won,
    /// Four losses.
    Lost,
    /// The player gave up.
    Abandoned,
    /// The referee ended the run.
    Forfeited,
}
