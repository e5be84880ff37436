//! The reasons why the rules refuse a command. A variant's name in snake case is its error code.

use reprise_engine::Refusal;

use super::content::{Kind, Slot};

#[derive(
    Debug, Clone, PartialEq, Eq, thiserror::Error, strum::IntoStaticStr, strum::VariantNames,
)]
#[strum(serialize_all = "snake_case")]
pub(super) enum RefusalReason {
    #[error("only the player of a run that has not ended may act")]
    OutOfTurn,
    #[error("that cannot be done now: the fleet must {0}")]
    WrongPhase(&'static str),
    #[error("there is no {what} named `{name}`; {hint}")]
    UnknownName { what: &'static str, name: String, hint: String },
    #[error("no edge leads from node {from} to node {to}")]
    NoRoute { from: u8, to: u8 },
    #[error("berths go from 0 to 5, and {0} is not one")]
    NoBerth(u8),
    #[error("there is no ship in berth {0}")]
    NoShip(u8),
    #[error("ship {ship} has no slot {slot}")]
    NoSlot { ship: u8, slot: u8 },
    #[error("a slot of type {slot} takes no {kind}")]
    WrongSlot { slot: Slot, kind: Kind },
    #[error("there is no `{name}` {place}")]
    NotOwned { name: String, place: &'static str },
    #[error("`{0}` is not on offer")]
    NotOffered(String),
    #[error("that changes nothing")]
    NoChange,
    #[error("a battle needs a ship in berth 0, 1 or 2")]
    EmptySortie,
    #[error("the fleet has nothing that the cost of that choice could fall on")]
    CannotPay,
    #[error("that needs {need} radar, and the sortie has {have}")]
    NotEnoughRadar { have: i32, need: u8 },
    #[error("that costs {need} of the dockyard's charges, and it has {have}")]
    NotEnoughCharges { have: u8, need: u8 },
    #[error("`{0}` is of the highest tier already")]
    TopTier(String),
}

impl From<RefusalReason> for Refusal {
    fn from(refused: RefusalReason) -> Self {
        Self::new((&refused).into(), refused)
    }
}
