//! What has happened in a run since an event that the caller has seen. Events are read from the journal, so a
//! caller who always asks from the last one that they got misses none.

use reprise_core::log::{UnverifiedLog, text};
use reprise_core::visibility::may_see_command;
use reprise_core::{Hash, Ruleset};
use reprise_journal::RunInfo;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::states::{self, Found};
use super::turn::Turn;
use crate::caller::Caller;
use crate::error::{Error, Result};
use crate::live::contain;
use crate::live_seeds;
use crate::service::Service;
use crate::status::Status;

/// The most events in one answer.
const PAGE: u32 = 200;
/// These stay under the minute after which proxies commonly give up.
const WAIT_SECONDS: u8 = 25;
const MOST_WAIT_SECONDS: u8 = 50;

/// Which events to wait for.
#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct UpdateQuery {
    /// The `at` of the last turn that the caller has. The default is 0, the start.
    after: Option<u32>,
    /// How many seconds to wait if there is no later event yet. The default is 25.
    #[schemars(range(max = MOST_WAIT_SECONDS))]
    wait: Option<u8>,
    /// The seat whose view to give, as for a state.
    r#as: Option<u8>,
}

/// What has happened in a run.
#[derive(Serialize, JsonSchema)]
pub struct Update {
    /// The events after `after`, in order, and at most 200. There are none if the wait is over.
    events: Vec<SeenEvent>,
    /// Where the run stands after them.
    status: Status,
    /// The run after them. Its `at` is the next request's `after`.
    turn: Turn,
}

/// An event, as far as the caller may see it.
#[derive(Serialize, JsonSchema)]
struct SeenEvent {
    /// Its number, from 1.
    at: u32,
    /// Who acted: a seat, or `"referee"`.
    by: Value,
    /// The head after it.
    head: Hash,
    /// The command. While the run's log is withheld, only the viewer's own commands are given.
    #[serde(skip_serializing_if = "Option::is_none")]
    command: Option<Value>,
    /// The `player` and `reason` of a forfeit.
    #[serde(skip_serializing_if = "Option::is_none")]
    forfeit: Option<Value>,
}

/// An [`Update`] but for its turn, which may take a replay.
pub struct NewEvents {
    events: Vec<SeenEvent>,
    status: Status,
}

impl NewEvents {
    /// Completes the update.
    pub fn with(self, turn: Turn) -> Update {
        Update { events: self.events, status: self.status, turn }
    }
}

/// A request that has been checked against its run.
struct Checked {
    info: RunInfo,
    after: u32,
    seat: Option<u8>,
    is_withheld: bool,
}

fn check(service: &Service, caller: &Caller, run: Hash, query: UpdateQuery) -> Result<Checked> {
    if query.wait > Some(MOST_WAIT_SECONDS) {
        let detail = format!("`wait` is at most {MOST_WAIT_SECONDS} seconds");
        return Err(Error::invalid("bad_query", detail));
    }
    let info = service.info(run)?;
    live_seeds::check_run(service, caller, &info)?;
    let is_withheld = service.is_withheld(&info)?;
    let seat = states::seat(caller, query.r#as, &info, is_withheld)?;
    let after = query.after.unwrap_or(0);
    if after > info.events {
        let detail = format!("there is no event {after}: the run has {}", info.events);
        return Err(Error::not_found("no_such_event", detail));
    }
    Ok(Checked { info, after, seat, is_withheld })
}

/// How many seconds the request may wait for the run to change. It is 0 if there is something to tell already.
/// `run` comes from [`Service::run_id`].
pub fn seconds_to_wait(
    service: &Service,
    caller: &Caller,
    run: Hash,
    query: UpdateQuery,
) -> Result<u8> {
    let Checked { info, after, .. } = check(service, caller, run, query)?;
    let has_news = after < info.events || info.accepted_at.is_some();
    Ok(if has_news { 0 } else { query.wait.unwrap_or(WAIT_SECONDS) })
}

/// The events after the one that the caller has, and the turn that they lead to. This does not wait.
pub fn get(
    service: &Service,
    caller: &Caller,
    run: Hash,
    query: UpdateQuery,
) -> Result<(NewEvents, Found)> {
    let held = service.locks.hold(run);
    let Checked { info, after, seat, is_withheld } = check(service, caller, run, query)?;
    let last = info.events.min(after + PAGE);
    let turn = states::find(service, &info, last, seat)?;
    drop(held);

    let log = service.read_log(&info)?;
    let ruleset = service.rules_of(&log.header)?;
    let viewer = seat.filter(|_| is_withheld);
    let events = contain(run, || seen_events(&log, ruleset, viewer, after, last))??;
    let status = if last < info.events { Status::Open } else { Status::of(&info, log.forfeit()) };
    Ok((NewEvents { events, status }, turn))
}

/// Whether another player's command is public can only be found by playing it, so none is taken to be.
fn seen_events(
    log: &UnverifiedLog,
    ruleset: &Ruleset,
    viewer: Option<u8>,
    after: u32,
    last: u32,
) -> Result<Vec<SeenEvent>> {
    let numbered = (1..=last).zip(&log.events).zip(log.heads().skip(1));
    let mut seen = Vec::new();
    for ((at, event), head) in numbered.skip(after as usize) {
        let mut shown = json!({});
        if may_see_command(&event.action, viewer, false) {
            shown = text::action_json(&event.action, ruleset).map_err(|_| {
                Error::engine_fault(log.header.id(), "give a command that is no JSON")
            })?;
        }
        seen.push(SeenEvent {
            at,
            by: json!(event.action.by()),
            head,
            command: shown.get_mut("command").map(Value::take),
            forfeit: shown.get_mut("forfeit").map(Value::take),
        });
    }
    Ok(seen)
}
