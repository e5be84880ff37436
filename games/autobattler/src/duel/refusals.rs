//! The reasons why the rules refuse a command. A variant's name in snake case is its error code.

use reprise_engine::Refusal;

use crate::content::{Name, Unknown};
use crate::zone::PlacementRefusal;

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub(super) enum RefusalReason {
    #[error(transparent)]
    UnknownName(#[from] Unknown),
    #[error(transparent)]
    Misplaced(#[from] PlacementRefusal),
    #[error("that costs {need} points, and the player has {have}")]
    OverBudget { have: u8, need: u8 },
    #[error("a team has one of a unit, and this one has `{0}` already")]
    DuplicateUnit(Name),
    #[error("a team has at most 12 units")]
    TeamSize,
    #[error("the player has not bought `{0}`")]
    NotBought(Name),
    #[error("that changes nothing")]
    NoChange,
    #[error("a battle needs at least one unit on the field")]
    EmptyField,
    #[error("only a player who has not locked in may act")]
    OutOfTurn,
}

impl From<RefusalReason> for Refusal {
    fn from(refused: RefusalReason) -> Self {
        let code = match &refused {
            RefusalReason::Misplaced(how) => how.into(),
            other => other.into(),
        };
        Self::new(code, refused)
    }
}
