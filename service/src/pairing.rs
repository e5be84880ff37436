//! How the two sides of a game came together, when passes opened it and not the backend.

use reprise_journal::RunInfo;
use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::keys;
use crate::service::Service;

/// The label that says in a run's header how it was paired. A backend can set any label, so the service itself
/// goes by the run's note.
pub(crate) const LABEL: &str = "pairing";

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
