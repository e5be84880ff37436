//! What the journal holds of a player's token that has been revoked or issued again.

use reprise_core::Hash;
use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::keys;
use crate::service::Service;

/// Which token of a seat is good. It is a stored format, and a seat that still has its first token has no note.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct SeatToken {
    /// How often it has been issued again.
    pub(crate) generation: u64,
    pub(crate) is_revoked: bool,
}

impl SeatToken {
    pub(crate) fn of(service: &Service, run: Hash, seat: u8) -> Result<Self> {
        Ok(service.note(&keys::seat_token(run, seat))?.unwrap_or_default())
    }

    /// Whether the token that the run was opened with is still good.
    pub(crate) fn is_first(self) -> bool {
        self == Self::default()
    }
}
