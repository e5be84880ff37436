//! Who acts: a player or the referee.

use serde::{Deserialize, Serialize, Serializer};
use serde_json::Value;

use crate::json::JsonError;
use crate::limits;

/// Who gives a command.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Actor {
    /// A player, by index in the header.
    Player(u8),
    /// The service, or the importer of a record.
    Referee,
}

impl Actor {
    /// Reads the `by` of an event: a player's index, or `"referee"`.
    pub fn from_json(by: &Value) -> Result<Self, JsonError> {
        match by.as_u64().map(u8::try_from) {
            Some(Ok(index)) => Ok(Self::Player(index)),
            None if by == "referee" => Ok(Self::Referee),
            _ => Err(JsonError::new("`by` is a player's index or \"referee\"")),
        }
    }
}

impl Serialize for Actor {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Player(index) => serializer.serialize_u8(*index),
            Self::Referee => serializer.serialize_str("referee"),
        }
    }
}

impl std::fmt::Display for Actor {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Player(index) => write!(f, "player {index}"),
            Self::Referee => f.write_str("the referee"),
        }
    }
}

/// The actors that a run waits for, and any others who may act meanwhile.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
pub struct Actors(u64);

/// The low bits of an [`Actors`] are those that are awaited. Those that may act out of turn begin at this bit, so a
/// set without any is encoded as the same number in every release. A game may have one in its state.
const OUT_OF_TURN: u32 = 32;

impl Actors {
    /// Nobody.
    pub const NONE: Self = Self(0);

    /// Only `actor`.
    pub fn only(actor: Actor) -> Self {
        Self::NONE.and(actor)
    }

    /// These, and `actor` too.
    pub fn and(self, actor: Actor) -> Self {
        Self(self.0 | bit(actor))
    }

    /// These, and `actor` may also give a command, such as resigning. The run does not wait for that actor, so
    /// their clock does not run and no bot plays for them.
    pub fn and_out_of_turn(self, actor: Actor) -> Self {
        Self(self.0 | bit(actor) << OUT_OF_TURN)
    }

    /// Whether the run waits for `actor`.
    pub fn contains(self, actor: Actor) -> bool {
        self.0 & bit(actor) != 0
    }

    /// Whether `actor` may give a command, in turn or out of it.
    pub fn allows(self, actor: Actor) -> bool {
        (self.0 | self.0 >> OUT_OF_TURN) & bit(actor) != 0
    }

    /// Those that the run waits for: the players in order, then the referee.
    pub fn iter(self) -> impl Iterator<Item = Actor> {
        self.allowed().filter(move |&actor| self.contains(actor))
    }

    /// Those that may give a command, in the same order.
    pub fn allowed(self) -> impl Iterator<Item = Actor> {
        let players = (0..limits::PLAYERS as u8).map(Actor::Player);
        players.chain([Actor::Referee]).filter(move |&actor| self.allows(actor))
    }
}

fn bit(actor: Actor) -> u64 {
    match actor {
        Actor::Player(index) if usize::from(index) < limits::PLAYERS => 1 << index,
        Actor::Player(_) => 0,
        Actor::Referee => 1 << limits::PLAYERS,
    }
}

impl FromIterator<Actor> for Actors {
    fn from_iter<I: IntoIterator<Item = Actor>>(actors: I) -> Self {
        actors.into_iter().fold(Self::NONE, Self::and)
    }
}
