//! The match's setup, commands, outcome and effects. Changing the order of the fields or variants
//! of the setup, a command or the outcome needs a new rules version.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::board::Cell;
use super::content::{Name, StepKind, Trait};

/// A match has nothing to choose before it starts.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Setup {}

/// A `unit` or `target` is a name, such as `pikeman`. A match has one of each at most.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Command {
    /// Take a unit that nobody has.
    Draft { unit: String },
    /// Put a unit on a home row.
    Place { unit: String, x: u8, y: u8 },
    /// A unit's move.
    Move { unit: String, x: u8, y: u8 },
    /// A unit's action: its basic attack.
    Attack { unit: String, target: String },
    /// A unit's action: an ability on a cell, spending so many charges.
    Use { unit: String, ability: String, x: u8, y: u8, charges: u8 },
    /// End one unit's turn.
    Finish { unit: String },
    /// End the turn of every unit.
    EndTurn,
    /// Give up.
    Resign,
}

/// How a match ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Outcome {
    /// The player who won. A draw has none.
    pub(super) winner: Option<u8>,
    pub(super) reason: Reason,
    /// The round in which it ended, or 0 before the battle.
    pub(super) rounds: u8,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub(super) enum Reason {
    Elimination,
    RoundLimit,
    Resignation,
    Forfeit,
}

impl std::fmt::Display for Outcome {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.winner {
            Some(player) => write!(f, "player {player} wins"),
            None => f.write_str("draw"),
        }
    }
}

/// Something that happens inside an event.
#[derive(Debug, Clone, PartialEq, Serialize, strum::VariantNames)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum Effect {
    Draft { unit: Name, side: u8 },
    Place { unit: Name, at: Cell },
    Turn { side: u8, round: u8 },
    Move { unit: Name, from: Cell, to: Cell, cost: u8 },
    Attack { unit: Name, target: Name },
    Ability { unit: Name, ability: Name, at: Cell, charges: u8 },
    Damage { unit: Name, power: u16, armour: u8, absorbed: u16, amount: u16, hp: u16 },
    Heal { unit: Name, amount: u16, hp: u16 },
    Status { unit: Name, status: StepKind, amount: u16 },
    Shift { unit: Name, by: StepKind, from: Cell, to: Cell },
    Trait { unit: Name, r#trait: Trait },
    Death { unit: Name },
    Bank { unit: Name, charges: u8 },
    Done { unit: Name },
    End { outcome: Outcome },
}
