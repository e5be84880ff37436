//! What the journal holds of a challenge. Both types are stored formats.

use reprise_core::Hash;
use reprise_core::log::{Action, Custody, Header, UnverifiedLog};
use reprise_journal::{Journal, Note, Origin, RunInfo};
use reprise_verifier::Report;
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
    if info.origin != Origin::Opened || header.custody != Some(Custody::Refereed) {
        return Ok(false);
    }
    if info.accepted_at.is_none() {
        return Ok(true);
    }
    let Some(id) = &header.challenge else { return Ok(false) };
    Ok(Challenge::stored(journal, id)?.is_some_and(|challenge| now < challenge.closes_at))
}

/// A run of a challenge that was played to its end.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Attempt {
    pub(crate) run: Hash,
    pub(crate) player: String,
    pub(crate) score: i64,
    /// In Unix milliseconds.
    pub(crate) ended_at: u64,
    /// The digest of its commands.
    pub(crate) commands: Hash,
}

impl Attempt {
    /// The notes that put a verified run on its challenge's leaderboard, if it has both a challenge
    /// and a score.
    pub(crate) fn notes(log: &UnverifiedLog, report: &Report, ended_at: u64) -> Result<Vec<Note>> {
        let score = report.scores.as_deref().and_then(<[i64]>::first);
        let (Some(id), Some(run), Some(&score), [player]) =
            (&report.challenge, report.run, score, &report.players[..])
        else {
            return Ok(Vec::new());
        };
        let commands = log.events.iter().filter_map(|step| match &step.action {
            Action::Command { command, .. } => Some(&**command),
            _ => None,
        });
        let commands = keys::encode(&commands.collect::<Vec<_>>())?;
        let commands = Hash::of("reprise service 1 commands", &commands);
        let value = keys::encode(&Self { run, player: player.clone(), score, ended_at, commands })?;

        // The best score sorts first, and among equals the earliest.
        let when = [&ended_at.to_be_bytes()[..], &run.0].concat();
        let place = [&i64::MAX.abs_diff(score).to_be_bytes()[..], &when].concat();
        let keys = [
            [keys::board(id), place.clone()],
            [keys::results(id, player), place],
            [keys::alike(id, commands), when],
        ];
        Ok(keys.map(|parts| (parts.concat(), value.clone())).into())
    }
}
