//! One log of a batch, and where it came from.

use std::io::Read;
use std::sync::Arc;

use reprise_core::{Hash, Registry, catch_panic};
use reprise_verifier::input::{self, Encoding, Entry};
use reprise_verifier::{Judged, Report, Unproved, verify};
use serde::Serialize;

use crate::error::{Error, FAULT};
use crate::output;

/// Where a log came from.
#[derive(Serialize)]
pub(crate) struct Origin {
    /// A path, `-` or `journal`.
    pub(crate) source: Arc<str>,
    /// Its place there, from 0.
    pub(crate) index: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) opened_at: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) accepted_at: Option<String>,
    /// The run's id, if the journal opened it. Only such a run can be live.
    #[serde(skip)]
    pub(crate) opened_run: Option<Hash>,
}

impl Origin {
    pub(super) fn new(source: Arc<str>, index: u64) -> Self {
        Self { source, index, opened_at: None, accepted_at: None, opened_run: None }
    }

    pub(crate) fn is_journal(&self) -> bool {
        self.opened_at.is_some()
    }
}

impl std::fmt::Display for Origin {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}#{}", self.source, self.index)
    }
}

/// One log, or why it could not be fetched.
pub(crate) struct Input {
    pub(crate) origin: Origin,
    pub(super) entry: Result<Entry, String>,
}

impl Input {
    pub(crate) fn size(&self) -> usize {
        self.entry.as_ref().map_or(0, Entry::size)
    }

    /// The log, if it may be sent to a worker. An open run or an attempt at a challenge has a secret seed, so
    /// it is verified locally.
    pub(crate) fn shareable(&self, registry: &Registry) -> Option<&Entry> {
        let is_secret = |entry: &Entry| {
            self.origin.accepted_at.is_none()
                || !entry.read(registry).is_ok_and(|log| log.header.challenge.is_none())
        };
        self.entry.as_ref().ok().filter(|entry| !(self.origin.is_journal() && is_secret(entry)))
    }

    /// Uses the report that a worker has made. A log that claims custody is also parsed here, so that the
    /// claim can be checked against the journal.
    pub(crate) fn judged(self, report: Report, registry: &Registry) -> (Origin, Judged) {
        let entry = self.entry.ok().filter(|_| report.unproved.contains(&Unproved::Custody));
        let mut judged = Judged::from(report);
        judged.log =
            entry.and_then(|entry| Some(catch_panic(|| entry.read(registry)).ok()?.ok()?.into()));
        (self.origin, judged)
    }

    /// Gives an error, and no verdict, if the log could not be fetched.
    pub(crate) fn verify(self, registry: &Registry) -> Result<(Origin, Judged), Error> {
        let (origin, entry) = self.fetched()?;
        Ok((origin, verify(&entry, registry)))
    }

    /// The log, or else an I/O error that names where it should have come from.
    pub(crate) fn fetched(self) -> Result<(Origin, Entry), Error> {
        let origin = self.origin;
        match self.entry {
            Ok(entry) => Ok((origin, entry)),
            Err(cause) if origin.index == 0 && !origin.is_journal() => {
                Err(Error::new(FAULT, format_args!("cannot read {}: {cause}", origin.source)))
            }
            Err(cause) => Err(Error::new(FAULT, format_args!("cannot read {origin}: {cause}"))),
        }
    }
}

pub(super) fn failed(source: Arc<str>, index: u64, cause: impl ToString) -> Input {
    Input { origin: Origin::new(source, index), entry: Err(cause.to_string()) }
}

pub(super) fn stream<'a>(
    source: Arc<str>,
    reader: impl Read + Send + 'a,
    encoding: Option<&'static Encoding>,
    registry: &'a Registry,
) -> impl Iterator<Item = Input> + 'a {
    let logs =
        (0..).zip(input::split_in(reader, encoding, registry)).map(move |(index, entry)| Input {
            origin: Origin::new(Arc::clone(&source), index),
            entry: entry.map_err(|error| error.to_string()),
        });
    noting_guess(logs)
}

/// The logs of one file. The first whose encoding is guessed gets a note on standard error.
fn noting_guess(logs: impl Iterator<Item = Input>) -> impl Iterator<Item = Input> {
    let mut is_noted = false;
    logs.map(move |mut input| {
        if !is_noted
            && let Ok(entry) = &mut input.entry
            && let Some(guessed) = entry.guess_encoding()
        {
            is_noted = true;
            let file = &input.origin.source;
            let index = input.origin.index;
            output::aside(format_args!(
                "note: {file} is not valid UTF-8, so each record's encoding is guessed \
                 ({guessed} for #{index}); if names look wrong, give --encoding"
            ));
        }
        input
    })
}
