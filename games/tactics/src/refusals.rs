//! The reasons why the rules refuse a command. A variant's name in snake case is its error code.

use reprise_engine::Refusal;

use super::board::Cell;
use super::content::Name;
use super::state::Phase;

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub(super) enum RefusalReason {
    #[error("that is no command of the {0} phase")]
    WrongPhase(Phase),
    #[error("there is no {what} `{name:.40}`; {hint}")]
    UnknownName { what: &'static str, name: String, hint: String },
    #[error("`{0}` is drafted already")]
    AlreadyDrafted(Name),
    #[error("`{0}` is not the player's")]
    NotYourUnit(Name),
    #[error("`{0}` is placed already")]
    AlreadyPlaced(Name),
    #[error("({0},{1}) is off the board")]
    OffBoard(u8, u8),
    #[error("{0} is not on the player's two home rows")]
    OutsideHome(Cell),
    #[error("a unit or a wall stands on {0}")]
    CellTaken(Cell),
    #[error("`{0}` is dead")]
    UnitDead(Name),
    #[error("the turn of `{0}` is over")]
    UnitDone(Name),
    #[error("`{0}` has moved in this turn")]
    AlreadyMoved(Name),
    #[error("`{0}` has acted in this turn")]
    AlreadyActed(Name),
    #[error("{to} cannot be reached with {movement} movement")]
    Unreachable { to: Cell, movement: u8 },
    #[error("the target must be {0}")]
    WrongTarget(&'static str),
    #[error("the target is {distance} away, and the range is {range}")]
    OutOfRange { distance: u8, range: u16 },
    #[error("`{0}` uses abilities only {1}")]
    ConditionNotMet(Name, &'static str),
    #[error("that costs {need} mana, and the unit has {have}")]
    NotEnoughMana { have: u8, need: u8 },
    #[error("that spends {need} charges, and the unit has {have}")]
    NotEnoughCharges { have: u8, need: u8 },
}

impl RefusalReason {
    pub(super) fn unknown<'a>(
        what: &'static str,
        name: &str,
        valid: impl Iterator<Item = &'a Name>,
    ) -> Self {
        let hint = reprise_engine::spelling::hint(name, valid.map(|it| &**it));
        Self::UnknownName { what, name: name.to_owned(), hint }
    }
}

impl From<RefusalReason> for Refusal {
    fn from(refused: RefusalReason) -> Self {
        Self::new((&refused).into(), refused)
    }
}
