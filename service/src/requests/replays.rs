//! Decides how much of a run a caller may watch. The viewer turns that into frames.

use reprise_core::log::UnverifiedLog;
use reprise_core::{Ruleset, Run};
use reprise_verifier::input::Entry;
use reprise_verifier::{Judged, custody};
use schemars::JsonSchema;
use serde::Deserialize;

use super::states;
use crate::access::JournalAccess;
use crate::caller::Caller;
use crate::error::{Error, Result};
use crate::live::contain;
use crate::live_seeds;
use crate::service::Service;

/// The part of a run that a caller may watch.
pub enum Watchable<'a> {
    /// All of it, with its verdict.
    Whole(Box<Judged>),
    /// What one seat has seen. The log holds the seed, so only the seat's views of it may be shown.
    Seat {
        /// The run's log.
        log: Box<UnverifiedLog>,
        /// Its rules.
        ruleset: &'a Ruleset,
        /// The seat.
        seat: u8,
        /// The first event to show.
        from: u32,
    },
}

/// Which part of a run to watch.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Viewpoint {
    /// The seat whose view to give. A player's token has its own. With neither this nor `from`, a
    /// log that is not withheld is given whole, with its verdict.
    r#as: Option<u8>,
    /// The first event of a seat's view. The default is 0, the start.
    from: Option<u32>,
}

/// What the caller may watch of a run.
pub fn get<'a>(
    service: &'a Service,
    caller: &Caller,
    run: &str,
    query: Viewpoint,
) -> Result<Watchable<'a>> {
    let info = service.info(service.run_id(caller, run)?)?;
    live_seeds::check_run(service, caller, &info)?;
    let is_withheld = service.is_withheld(&info)?;
    if !is_withheld && query.r#as.is_none() && query.from.is_none() {
        let judged = judge(service, &Entry::binary(service.journal().bytes(&info)?))?;
        return Ok(Watchable::Whole(Box::new(judged)));
    }
    let seat = states::seat(caller, query.r#as, &info, is_withheld)?;
    let unnamed = || Error::invalid("no_seat", "with `from`, `as` must name a seat");
    let seat = seat.or((info.players.len() == 1).then_some(0)).ok_or_else(unnamed)?;
    // A client polls by asking for the event after the last, so that gets an empty answer and no error.
    let from = query.from.unwrap_or(0);
    let events = info.events;
    if from > events.saturating_add(1) {
        let detail = format!("there is no event {from}: the run has {events}");
        return Err(Error::not_found("no_such_event", detail));
    }
    let log = service.read_log(&info)?;
    let ruleset = service.rules_of(&log.header)?;
    // Asking for the seat's view fails if the run has no such seat.
    contain(info.id, || Run::start(ruleset, &log.header)?.view(seat))??;
    Ok(Watchable::Seat { log: Box::new(log), ruleset, seat, from })
}

/// The verdict from playing a log again, with the assurance that the journal proves.
pub(super) fn judge(service: &Service, entry: &Entry) -> Result<Judged> {
    let mut judged = reprise_verifier::verify(entry, service.registry());
    custody::prove(&mut judged, &(&service.access as &dyn JournalAccess), service.registry())?;
    Ok(judged)
}
