//! Stores the head that a paced ticket's log has reached, with the time. The log that is submitted in the end
//! must pass through it, so nothing before it can be played again.

use reprise_core::{Hash, limits};
use reprise_journal::{Extras, OwnedNote, Owner};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::arrivals::Arrival;
use crate::caller::Caller;
use crate::error::{Error, Result};
use crate::progress::Posted;
use crate::service::Service;
use crate::{clock, keys};

/// How far a ticket has been played.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Progress {
    /// How many events the log has so far.
    #[schemars(range(min = 1, max = limits::EVENTS))]
    events: u32,
    /// The head after them.
    head: Hash,
}

/// A head that the service has stored.
#[derive(Serialize, JsonSchema)]
pub struct StoredProgress {
    /// When it first came.
    received_at: String,
}

/// Stores a head. Repeating a request is safe, and gives the first answer again.
pub fn post(
    service: &Service,
    caller: &Caller,
    run: &str,
    request: &Progress,
    arrival: &Arrival,
) -> Result<StoredProgress> {
    let Progress { events, head } = *request;
    if !(1..=limits::EVENTS).contains(&(events as usize)) {
        return Err(Error::invalid(
            "bad_request",
            format_args!("`events` is from 1 to {}", limits::EVENTS),
        ));
    }
    let id = service.run_id(caller, run)?;
    let _held = service.locks.hold(id);
    let info = service.info(id)?;
    if service.journal().note(&keys::pacing(id))?.is_none() {
        return Err(Error::conflict("not_paced", "only a paced ticket takes progress"));
    }
    let key = keys::posted(id, events);
    let time = match service.note::<Posted>(&key)? {
        Some(first) if first.head == head => first.time,
        Some(_) => {
            let detail = format!(
                "another head has been posted after event {events}, and the log must pass through that"
            );
            return Err(Error::conflict("other_progress", detail));
        }
        None if info.accepted_at.is_some() => {
            return Err(Error::conflict("run_ended", "the run has ended"));
        }
        None => {
            let time = arrival.time();
            let value =
                keys::encode(&Posted { events, head, time, service_started: service.started_at })?;
            let mut extras = Extras::default();
            extras.owned_notes.push(OwnedNote {
                owner: Owner::Run(id),
                is_personal: false,
                key,
                value,
            });
            service.journal().apply(extras)??;
            time
        }
    };
    Ok(StoredProgress { received_at: clock::rfc3339(time) })
}
