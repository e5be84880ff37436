//! Verifies the log in one message of the queue.

use async_nats::Message;
use reprise_core::limits::NAME_BYTES;
use reprise_core::{Registry, catch_panic};
use reprise_verifier::input::Entry;
use reprise_verifier::{Report, verify};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::connection::header;
use crate::tries;

/// The header with the submitter's id for a log.
pub(crate) const ID: &str = "Reprise-Id";
/// The header with a log's form and its place in a longer file.
pub(crate) const PLACE: &str = "Reprise-Place";

/// The error code that is sent in place of a verdict which is too large for a NATS message.
pub(crate) const TOO_LARGE: &str = "verdict_too_large";

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Answer {
    pub(crate) id: Option<String>,
    /// The hash of the log. It lets a submitter tell the verdict on this log from one on another log with the
    /// same id.
    pub(crate) sha256: String,
    #[serde(flatten)]
    pub(crate) report: Report,
}

pub(crate) fn sha256(log: &[u8]) -> String {
    hex::encode(Sha256::digest(log))
}

impl Answer {
    pub(crate) fn of(message: &Message, is_out_of_tries: bool, registry: &Registry) -> Self {
        let headers = message.headers.as_ref();
        let log = &message.payload;
        let id = header(headers, ID).filter(|id| (1..=NAME_BYTES).contains(&id.len()));
        let report = match id {
            None => {
                let rule = format!("a log needs a header `{ID}` of 1 to {NAME_BYTES} bytes");
                Report::unreadable("bad_id", rule)
            }
            Some(_) if is_out_of_tries => {
                let why = format!("{} workers began on it, and none finished", tries::MOST);
                Report::engine_fault("undeliverable", why)
            }
            Some(_) => catch_panic(|| judge(log, header(headers, PLACE), registry))
                .unwrap_or_else(|fault| Report::engine_fault(fault.code(), fault)),
        };
        Self { id: id.map(str::to_owned), sha256: sha256(log), report }
    }
}

fn judge(log: &[u8], place: Option<&str>, registry: &Registry) -> Report {
    let placed = place.and_then(|place| Entry::placed(log, place, registry));
    match placed.or_else(|| Entry::only(log, registry)) {
        Some(entry) => verify(&entry, registry).report,
        None => Report::unreadable("several_logs", "a message must be one log, and nothing else"),
    }
}
