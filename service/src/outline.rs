//! What lists show of a run's log. It is kept as a note when the log is pruned or erased.

use reprise_core::log::{Claim, Forfeit, Header, UnverifiedLog, binary};
use reprise_core::{Identity, Seed};
use reprise_journal::{Error as JournalError, Journal, Note, RunInfo};
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::keys;

/// It is a stored format.
#[derive(Serialize, Deserialize)]
pub(crate) struct Outline {
    /// Once the log is gone, this has only the rules, the custody and the challenge.
    pub(crate) header: Header,
    pub(crate) forfeit: Option<Forfeit>,
    /// The outcome in the seal, encoded.
    pub(crate) claim: Option<Vec<u8>>,
}

impl From<UnverifiedLog> for Outline {
    fn from(log: UnverifiedLog) -> Self {
        let forfeit = log.forfeit();
        let claim = match log.seal.map(|seal| seal.claim) {
            Some(Claim::Encoded(claim)) => Some(claim),
            _ => None,
        };
        Self { header: log.header, forfeit, claim }
    }
}

impl Outline {
    pub(crate) fn of(journal: &Journal, run: &RunInfo) -> Result<Self> {
        Self::read(journal, run, journal.bytes(run))
    }

    /// A run's header, as far as it is known.
    pub(crate) fn header_of(journal: &Journal, run: &RunInfo) -> Result<Header> {
        Ok(Self::read(journal, run, journal.start_of(run))?.header)
    }

    fn read(
        journal: &Journal,
        run: &RunInfo,
        log: std::result::Result<Vec<u8>, JournalError>,
    ) -> Result<Self> {
        if !matches!(log, Err(JournalError::Removed { .. })) {
            return Ok(binary::read(&log?, 0)
                .map_err(|error| Error::internal("journal_error", error))?
                .into());
        }
        // A run that came in during its player's erasure has no note.
        let unknown = || {
            let rules = Identity::new(&run.ruleset, run.rules_version);
            let header = Header::new(&rules, Seed([0; 32]), Vec::new(), Vec::new());
            Ok(Self { header, forfeit: None, claim: None })
        };
        journal.note(&keys::outline(run.id))?.map_or_else(unknown, |note| keys::decode(&note))
    }

    /// The note to store before a run's log is removed. It leaves out the seed, since with that a guess at a name
    /// could be tested against the run id.
    pub(crate) fn note(journal: &Journal, run: &RunInfo) -> Result<Note> {
        let mut outline = Self::of(journal, run)?;
        let header = &mut outline.header;
        header.seed = Seed([0; 32]);
        header.players.clear();
        header.setup.clear();
        header.nonce = None;
        header.labels.clear();
        Ok((keys::outline(run.id), keys::encode(&outline)?))
    }
}
