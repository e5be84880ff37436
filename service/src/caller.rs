//! Who is making a request.

use reprise_core::Hash;
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::key::Key;

/// Permission from the backend for one player to open refereed runs of one game.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pass {
    pub(crate) player: String,
    pub(crate) ruleset: String,
    /// In Unix milliseconds.
    pub(crate) expires_at: u64,
}

impl Pass {
    /// The player's name.
    pub fn player(&self) -> &str {
        &self.player
    }
}

/// The holder of a valid token. See [`Service::authenticate`](crate::Service::authenticate).
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Caller {
    /// A backend or an operator. The server checks that the key's role allows the route.
    Key(Key),
    /// A player with a pass, who may open runs.
    Pass(Pass),
    /// A player with the token for one seat of one run.
    Player {
        /// The run id.
        run: Hash,
        /// The player's index in the run's header.
        seat: u8,
    },
}

impl Caller {
    /// The error for a player who asks about something outside their own run.
    pub(crate) fn other_run() -> Error {
        Error::forbidden("forbidden", "a player's token is good for their own run alone")
    }

    /// The seat that a request acts for or looks from. A player always uses their own seat. The
    /// backend uses the one that the request has `named`, if any.
    pub(crate) fn seat(&self, named: Option<u8>) -> Result<Option<u8>> {
        match *self {
            Self::Player { seat, .. } if named.is_none_or(|named| named == seat) => Ok(Some(seat)),
            Self::Key(_) => Ok(named),
            _ => Err(Error::forbidden("forbidden", "the token is another player's")),
        }
    }
}
