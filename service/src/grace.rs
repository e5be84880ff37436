//! Extra time for the runs whose life ends while a service is down or has no leader, or just after. Their players could not reach
//! it, and must not forfeit for that.

use std::time::Duration;

use reprise_journal::{Journal, RunInfo};

use crate::error::Result;
use crate::keys;
use crate::live::Terms;
use crate::sweeper::BUSY_RETRY_MS;

/// The time just after a service's start. The default has none.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Grace {
    /// How many runs the journal had at the start.
    runs: u64,
    /// The earliest end of life that is put off, in Unix milliseconds.
    earliest_end: u64,
    until: u64,
}

impl Grace {
    pub(crate) fn begin(journal: &Journal, now: u64, length: Duration) -> Result<Self> {
        let until = now + length.as_millis() as u64;
        let earliest_end = earliest_end(journal, until)?;
        Ok(Self { runs: journal.count(), earliest_end, until })
    }

    /// The terms by which an open run is played.
    pub(crate) fn extend(&self, run: &RunInfo, terms: Terms) -> Terms {
        let earliest = if run.number <= self.runs { self.until } else { 0 };
        Terms { ends_at: terms.ends_at.map(|end| end.max(earliest)), ..terms }
    }

    /// The time by which to judge whether a challenge may show its seed and its logs. It stands still while an attempt
    /// is open past its challenge's close, since this service or the next may let that attempt go on.
    pub(crate) fn time_for_secrets(&self, journal: &Journal, now: u64) -> u64 {
        let end = match now < self.until {
            true => self.earliest_end,
            false => earliest_end(journal, now + BUSY_RETRY_MS).unwrap_or(0),
        };
        now.min(end.saturating_sub(1))
    }
}

/// The earliest end of life of an open run, or `limit` if that is earlier.
fn earliest_end(journal: &Journal, limit: u64) -> Result<u64> {
    let mut earliest = limit;
    for run in journal.due(limit, usize::MAX)? {
        let terms = journal.note(&keys::terms(run.id))?;
        let terms: Option<Terms> = terms.map(|bytes| keys::decode(&bytes)).transpose()?;
        earliest = earliest.min(terms.and_then(|it| it.ends_at).unwrap_or(limit));
    }
    Ok(earliest)
}
