//! The feed: every verdict in the journal, and each action that changes a result, in order and numbered from 1. Each is read from the
//! journal, so a reader that resumes after the last one it saw misses none and gets none twice.

use reprise_core::Hash;
use reprise_journal::FeedEntry;
use schemars::JsonSchema;
use serde::Serialize;

use super::audit::Action;
use super::flags::{self, Flag};
use super::summary::Summary;
use crate::error::{Error, Result};
use crate::service::Service;
use crate::{clock, keys};

/// An entry of the feed: the verdict on a run that has ended or on a log that was turned down, an operator's action, or a new flag.
#[derive(Serialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[schemars(rename = "FeedEntry")]
#[allow(missing_docs, reason = "the fields are those of a listed rejection")]
pub enum Entry {
    Run(Box<Summary>),
    Action(Box<Action>),
    Flag(Box<Flag>),
    Rejection {
        number: u64,
        run: Option<Hash>,
        submitted_by: Option<String>,
        verdict: String,
        at: Option<u32>,
        code: Option<String>,
        message: Option<String>,
        rejected_at: String,
    },
}

impl Entry {
    /// The name of its server-sent event.
    pub fn event_name(&self) -> &'static str {
        match self {
            Self::Action(_) => "action",
            Self::Flag(_) => "flag",
            Self::Run(_) | Self::Rejection { .. } => "verdict",
        }
    }
}

/// An entry with its id.
pub struct Event {
    /// Its number, a dash, and a checksum. After a restore the same numbers are given to other
    /// verdicts, and the checksum tells those apart.
    pub id: String,
    /// The verdict or the action.
    pub entry: Entry,
}

/// The number of the event with this id, if this journal has that event. A bare number will do as
/// an id, and 0 stands for the start.
pub fn position(service: &Service, id: &str) -> Result<u64> {
    let (number, given) =
        id.split_once('-').map_or((id, None), |(number, sum)| (number, Some(sum)));
    let number =
        number.parse().map_err(|_| Error::invalid("bad_cursor", "that is no id of an event"))?;
    let found = service.journal().feed_entry(number)?;
    if number > 0 && found.is_none_or(|entry| given.is_some_and(|given| given != checksum(&entry)))
    {
        let detail = "the feed has no such event; the journal is another, or was restored";
        return Err(Error::conflict("unknown_position", detail));
    }
    Ok(number)
}

/// The event with this number, which must be at most the length of the journal's feed.
pub fn event(service: &Service, number: u64) -> Result<Event> {
    let lost =
        || Error::internal("journal_error", format_args!("entry {number} of the feed is lost"));
    let stored = service.journal().feed_entry(number)?.ok_or_else(lost)?;
    let id = format!("{number}-{}", checksum(&stored));
    let entry = match stored {
        FeedEntry::Action(action) => {
            let entry = keys::decode(&action.body)?;
            match flags::raised_by(service, &entry)? {
                Some(flag) => Entry::Flag(Box::new(flag)),
                None => Entry::Action(Box::new(Action::of(service.journal(), &action, entry)?)),
            }
        }
        FeedEntry::Run(info) => Entry::Run(Box::new(Summary::of(service, info)?)),
        FeedEntry::Rejection(rejection) => Entry::Rejection {
            number: rejection.number,
            run: rejection.run,
            submitted_by: rejection.submitted_by,
            verdict: rejection.judgement.verdict,
            at: rejection.judgement.at,
            code: rejection.judgement.code,
            message: rejection.judgement.message,
            rejected_at: clock::rfc3339(rejection.time),
        },
    };
    Ok(Event { id, entry })
}

fn checksum(entry: &FeedEntry) -> String {
    match entry {
        FeedEntry::Action(action) => hex::encode(&action.id.0[..4]),
        FeedEntry::Run(info) => format!("{:.8}", info.head),
        FeedEntry::Rejection(rejection) => format!("{:.8}", rejection.digest),
    }
}
