//! How the two sides of a game came together, when passes opened it and not the backend.

use reprise_core::{Difficulty, Hash};
use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::keys;
use crate::service::Service;

/// The label that says in a run's header how it was paired. A backend can set any label, so the service itself
/// goes by the run's note.
pub(crate) const LABEL: &str = "pairing";

const GUEST_PREFIX: &str = "(guest ";

/// It is a stored format.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Pairing {
    Bot,
    Invitation,
    Queue,
}

impl Pairing {
    pub(crate) fn of(service: &Service, run: Hash, players: usize) -> Result<Option<Self>> {
        if players == 2 { service.note(&keys::pairing(run)) } else { Ok(None) }
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Bot => "bot",
            Self::Invitation => "invitation",
            Self::Queue => "queue",
        }
    }
}

/// Whether a player chose the run's opponent and setup. Such a game could be won at will, so it counts for nothing.
pub(crate) fn is_friendly(service: &Service, run: Hash, players: usize) -> Result<bool> {
    Ok(Pairing::of(service, run, players)?.is_some_and(|pairing| pairing != Pairing::Queue))
}

/// The name in a seat that the service plays itself.
pub(crate) fn bot_name(difficulty: Difficulty) -> &'static str {
    match difficulty {
        Difficulty::Easy => "(easy bot)",
        Difficulty::Normal => "(normal bot)",
        Difficulty::Hard => "(hard bot)",
    }
}

/// The difficulty of the bot that has this name.
pub(crate) fn bot_named(name: &str) -> Option<Difficulty> {
    Difficulty::ALL.into_iter().find(|&difficulty| bot_name(difficulty) == name)
}

/// A name for someone who accepts an invitation without a pass. It lasts for one game.
pub(crate) fn new_guest_name(service: &Service) -> String {
    format!("{GUEST_PREFIX}{:.12})", service.new_id())
}

/// Whether only the service may give this name. Its holder could otherwise take over a guest's seat, or have
/// everyone's games against a bot erased.
pub(crate) fn is_reserved(name: &str) -> bool {
    bot_named(name).is_some() || (name.starts_with(GUEST_PREFIX) && name.ends_with(')'))
}
