//! The run's setup, commands and outcome, as a log stores them. Changing the order of fields or
//! variants needs a new rules version.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Every run starts with the same fleet.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Setup {}

/// A `ship` is a berth: 0 to 2 are the sortie and 3 to 5 the reserve. Names are ids of the content.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Command {
    /// Follow an edge to a node, whose id is ten times its row plus its column.
    Sail { node: u8 },
    /// Send the sortie into battle.
    Lock,
    /// Take one piece of the loot.
    Take { item: String },
    /// Take none of the loot.
    Decline,
    /// Answer an event.
    Choose { choice: String },
    /// Put a piece from the inventory into a slot. What was there goes to the inventory.
    Fit { ship: u8, slot: u8, item: String },
    /// Empty a slot into the inventory.
    Unfit { ship: u8, slot: u8 },
    /// Exchange two berths, of which one may be empty.
    Swap { ship: u8, with: u8 },
    /// Make room for a seventh hull. Ship 6 is the new hull itself.
    Scrap { ship: u8 },
    /// Dockyard: get the next tier of a piece on `ship`, or without one in the inventory.
    Upgrade { item: String, ship: Option<u8> },
    /// Dockyard: give a piece for one of any kind and the next tier.
    Trade { item: String, ship: Option<u8> },
    /// Dockyard: get a random piece.
    NewEquipment,
    /// Dockyard: get a bare hull.
    NewHull { hull: String },
    /// Dockyard: give a ship a mod, for two charges.
    ApplyMod { ship: u8, name: String },
    /// Dockyard: take a mod off a ship.
    RemoveMod { ship: u8, name: String },
    /// Dockyard: give a mod for a random other.
    TradeMod { ship: u8, name: String },
    /// Give up the run.
    Abandon,
}

/// How a run ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Outcome {
    pub(super) ending: Ending,
    /// The row that the fleet reached.
    pub(super) row: u8,
    /// How many battles it fought.
    pub(super) battles: u8,
    /// The sum of its grades before the boss, from 0 for a D to 4 for an S.
    pub(super) merit: u8,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Ending {
    /// The boss's flagship sank.
    Won,
    /// Time ran out against the boss, or it drove the fleet off.
    Repelled,
    /// Every ship sank.
    Sunk,
    /// The player gave up.
    Abandoned,
    /// The referee ended the run.
    Forfeited,
}
