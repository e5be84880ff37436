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

/// A set of actors.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
pub struct Actors(u32);

impl Actors {
    /// Nobody.
    pub const NONE: Self = Self(0);

    /// Only `actor`.
    pub fn only(actor: Actor) -> Self {
        match actor {
            Actor::Player(index) if usize::from(index) < limits::PLAYERS => Self(1 << index),
            Actor::Player(_) => Self::NONE,
            Actor::Referee => Self(1 << limits::PLAYERS),
        }
    }

    /// These, and `actor` too.
    pub fn and(self, actor: Actor) -> Self {
        Self(self.0 | Self::only(actor).0)
    }

    /// Whether `actor` is one of these.
    pub fn contains(self, actor: Actor) -> bool {
        self.0 & Self::only(actor).0 != 0
    }

    /// The players in order, then the referee.
    pub fn iter(self) -> impl Iterator<Item = Actor> {
        let players = (0..limits::PLAYERS as u8).map(Actor::Player);
        players.chain([Actor::Referee]).filter(move |&actor| self.contains(actor))
    }
}

impl FromIterator<Actor> for Actors {
    fn from_iter<I: IntoIterator<Item = Actor>>(actors: I) -> Self {
        actors.into_iter().fold(Self::NONE, Self::and)
    }
}
