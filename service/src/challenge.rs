//! What the journal holds of a challenge. It is a stored format.

use reprise_core::Hash;
use reprise_core::log::{Custody, Header};
use reprise_journal::{Journal, Origin, RunInfo};
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::keys;
use crate::pace::Demand;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Challenge {
    /// The header that every attempt starts from. Each adds its own player, nonce and labels.
    pub(crate) header: Header,
    pub(crate) attempts: u32,
    /// When it closes, in Unix milliseconds.
    pub(crate) closes_at: u64,
    /// The digest of the request that made it.
    pub(crate) request: Hash,
}

impl Challenge {
    pub(crate) fn find(journal: &Journal, id: &str) -> Result<Self> {
        let missing =
            || Error::not_found("no_such_challenge", format_args!("there is no challenge {id:?}"));
        Self::stored(journal, id)?.ok_or_else(missing)
    }

    /// The pace that it demands, if any. That is a note of its own, so that this record keeps its format.
    pub(crate) fn demand(&self, journal: &Journal) -> Result<Option<Demand>> {
        let key = keys::demand(self.header.challenge.as_deref().unwrap_or_default(), self.request);
        journal.note(&key)?.map(|bytes| keys::decode(&bytes)).transpose()
    }

    fn stored(journal: &Journal, id: &str) -> Result<Option<Self>> {
        let Some(bytes) = journal.note(&keys::challenge(id))? else { return Ok(None) };
        let mut challenge: Self = keys::decode(&bytes)?;
        if let Some(closed_early) = journal.note(&keys::closed(id))? {
            challenge.closes_at = keys::decode(&closed_early)?;
        }
        Ok(Some(challenge))
    }
}

/// Whether a run's seed is still a secret at the time `now`. The seed of a refereed run stays secret
/// until the run has ended and, if it is an attempt at a challenge, until that has closed too.
pub(crate) fn is_withheld(
    journal: &Journal,
    info: &RunInfo,
    header: &Header,
    now: u64,
) -> Result<bool> {
    if info.origin != Origin::Opened
        || info.removed.is_some()
        || header.custody != Some(Custody::Refereed)
    {
        return Ok(false);
    }
    if info.accepted_at.is_none() {
        return Ok(true);
    }
    let Some(id) = &header.challenge else { return Ok(false) };
    Ok(Challenge::stored(journal, id)?.is_some_and(|challenge| now < challenge.closes_at))
}
