//! What the journal holds of a challenge. It is a stored format.

use reprise_core::Hash;
use reprise_core::log::{Custody, Header};
use reprise_journal::{End, Extras, Journal, Origin, RunInfo};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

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
    #[serde(skip)]
    pub(crate) terms: Terms,
}

/// A challenge's further terms. They are a note of their own in JSON, so that a field can be added.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Terms {
    /// In Unix milliseconds. Release 0.1 did not record it.
    pub(crate) opens_at: Option<u64>,
    pub(crate) is_public: bool,
    pub(crate) seeds: Seeds,
    pub(crate) series: Option<String>,
    /// The journal's newest commit when a request made it. A series' later occurrences have none.
    pub(crate) commit: Option<u64>,
    /// The header's setup as JSON, so that describing the challenge runs none of the game's code.
    pub(crate) setup: Option<Value>,
}

/// Whether all attempts have the same seed, or each has its own.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Seeds {
    #[default]
    Shared,
    PerAttempt,
}

/// Whether a challenge takes attempts.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum ChallengeStatus {
    Scheduled,
    Open,
    Closed,
}

impl Challenge {
    /// The challenge with exactly this id.
    pub(crate) fn stored(journal: &Journal, id: &str) -> Result<Option<Self>> {
        let Some(bytes) = journal.note(&keys::challenge(id))? else { return Ok(None) };
        let mut challenge: Self = keys::decode(&bytes)?;
        if let Some(closed_early) = journal.note(&keys::closed(id))? {
            challenge.closes_at = keys::decode(&closed_early)?;
        }
        if let Some(terms) = journal.note(&keys::challenge_terms(id))? {
            challenge.terms = keys::decode_json(&terms)?;
        }
        Ok(Some(challenge))
    }

    /// The id of every challenge, in no useful order.
    pub(crate) fn ids(journal: &Journal) -> Result<Vec<String>> {
        let (low, high) = keys::all_with(b'c');
        let notes = journal.notes(&*low..=&*high, End::Low, usize::MAX)?;
        notes.iter().map(|(_, value)| Ok(keys::decode::<Self>(value)?.id().to_owned())).collect()
    }

    pub(crate) fn id(&self) -> &str {
        self.header.challenge.as_deref().unwrap_or_default()
    }

    pub(crate) fn status(&self, now: u64) -> ChallengeStatus {
        if now >= self.closes_at {
            ChallengeStatus::Closed
        } else if self.terms.opens_at.is_some_and(|opens_at| now < opens_at) {
            ChallengeStatus::Scheduled
        } else {
            ChallengeStatus::Open
        }
    }

    /// The pace that it demands, if any. That is a note of its own, so that this record keeps its format.
    pub(crate) fn demand(&self, journal: &Journal) -> Result<Option<Demand>> {
        let key = keys::demand(self.id(), self.request);
        journal.note(&key)?.map(|bytes| keys::decode(&bytes)).transpose()
    }

    /// Adds a new challenge to `extras`. Hold the lock on challenges until that is stored.
    pub(crate) fn add_to(
        &self,
        journal: &Journal,
        demand: Option<Demand>,
        extras: &mut Extras,
    ) -> Result<()> {
        let id = self.id();
        let (low, high) = keys::all_with(b'V');
        let newest = journal.notes(&*low..=&*high, End::High, 1)?.pop();
        let number = newest.map_or(0, |(key, _)| keys::number_at_end(&key)) + 1;
        extras.notes.push((keys::challenge(id), keys::encode(self)?));
        extras.notes.push((keys::challenge_terms(id), keys::encode_json(&self.terms)?));
        extras.notes.push((keys::challenge_number(number), id.into()));
        if let Some(demand) = demand {
            extras.notes.push((keys::demand(id, self.request), keys::encode(&demand)?));
        }
        Ok(())
    }
}

pub(crate) fn missing(id: &str) -> Error {
    Error::not_found("no_such_challenge", format_args!("there is no challenge {id:?}"))
}

/// The series' id in that of an occurrence. Any other id is given back whole.
pub(crate) fn series_in(id: &str) -> &str {
    id.split_once('.').map_or(id, |(series, _)| series)
}

/// Whether the challenge `id` is `whole`, or an occurrence of the series `whole`.
pub(crate) fn is_part_of(id: &str, whole: &str) -> bool {
    id == whole || series_in(id) == whole
}

/// Whether a run's seed is still a secret at the time `now`. The seed of a refereed run stays secret
/// until the run has ended and, if it is an attempt at a challenge, until that has closed too.
pub(crate) fn is_withheld(
    journal: &Journal,
    info: &RunInfo,
    header: &Header,
    now: impl FnOnce() -> u64,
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
    Ok(Challenge::stored(journal, id)?.is_some_and(|challenge| now() < challenge.closes_at))
}
