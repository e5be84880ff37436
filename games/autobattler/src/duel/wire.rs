//! The duel's setup, commands and outcome, as a log stores them. Changing the order of fields or
//! variants needs a new rules version.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A duel has nothing to choose before it starts.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Setup {}

/// A `unit` is an id, such as `knight`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Command {
    /// Pay for a unit.
    Buy { unit: String },
    /// Give a unit back, for all that it cost.
    Sell { unit: String },
    /// Put a bought unit on the field, or move it.
    Place { unit: String, x: u8, y: u8 },
    /// Make the team final. The second lock starts the battle.
    Lock,
    /// Give up.
    Resign,
}

/// How a duel ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Outcome {
    /// The player who won. A draw has none.
    pub(crate) winner: Option<u8>,
    pub(crate) reason: Reason,
    /// How long the battle took, or 0 without one.
    pub(crate) rounds: u8,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub(crate) enum Reason {
    /// Both locked in, and fought.
    Battle,
    /// The loser gave up.
    Resignation,
    /// The referee ended the duel against the loser.
    Forfeit,
}

impl std::fmt::Display for Outcome {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.winner {
            Some(winner) => write!(f, "player {winner} won by {}", self.reason),
            None => f.write_str("drawn"),
        }
    }
}
