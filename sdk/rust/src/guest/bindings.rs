//! The WIT world in Rust, and its types' conversions to the engine's.

use reprise_engine::log::Custody;
use reprise_engine::{Actor, Refusal};

wit_bindgen::generate!({ world: "game", path: "wit" });

pub(super) use self::exports::reprise::game::rules;
pub(super) use self::reprise::game::host;

impl From<rules::Actor> for Actor {
    fn from(actor: rules::Actor) -> Self {
        match actor {
            rules::Actor::Player(seat) => Self::Player(seat),
            rules::Actor::Referee => Self::Referee,
        }
    }
}

impl From<Actor> for rules::Actor {
    fn from(actor: Actor) -> Self {
        match actor {
            Actor::Player(seat) => Self::Player(seat),
            Actor::Referee => Self::Referee,
        }
    }
}

impl From<rules::Custody> for Custody {
    fn from(custody: rules::Custody) -> Self {
        match custody {
            rules::Custody::Ticketed => Self::Ticketed,
            rules::Custody::Refereed => Self::Refereed,
        }
    }
}

impl From<Refusal> for rules::Refusal {
    fn from(refusal: Refusal) -> Self {
        Self { code: refusal.code.to_owned(), message: refusal.message }
    }
}
