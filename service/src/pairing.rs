//! How the two sides of a game came together, when passes opened it and not the backend.

use reprise_core::Difficulty;
use reprise_journal::RunInfo;
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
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
    pub(crate) fn of(service: &Service, run: &RunInfo) -> Result<Option<Self>> {
        if run.players.len() == 2 { service.note(&keys::pairing(run.id)) } else { Ok(None) }
    }

    /// Whether a player chose the opponent and the setup. Such a game could be won at will, so it counts for nothing.
    pub(crate) fn is_friendly(self) -> bool {
        self != Self::Queue
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Bot => "bot",
            Self::Invitation => "invitation",
            Self::Queue => "queue",
        }
    }
}

/// Whether a stored run is [friendly](Pairing::is_friendly).
pub(crate) fn is_friendly(service: &Service, run: &RunInfo) -> Result<bool> {
    Ok(Pairing::of(service, run)?.is_some_and(Pairing::is_friendly))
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
    bot_named(name).is_some() || is_guest(name)
}

fn is_guest(name: &str) -> bool {
    name.starts_with(GUEST_PREFIX) && name.ends_with(')')
}

/// The name whose share of the service a seat uses. All guests of one host have one share between them, or else a pass
/// could make any number of shares.
pub(crate) fn share_holder(players: &[String], seat: usize) -> Option<String> {
    match players {
        [guest, host] | [host, guest] if players.get(seat) == Some(guest) && is_guest(guest) => {
            Some(format!("{GUEST_PREFIX}of {host})"))
        }
        _ => players.get(seat).cloned(),
    }
}

/// Refuses to ban or erase a bot, which would end or remove everyone's games against it.
pub(crate) fn check_not_bot(name: &str) -> Result<()> {
    bot_named(name)
        .map_or(Ok(()), |_| Err(Error::refused("reserved_name", "that name stands for a bot")))
}
