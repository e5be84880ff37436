//! Plays one command in a refereed run. It is checked, made durable, and only then answered.

use reprise_core::log::{Action, Custody, Header};
use reprise_core::{Actor, Hash, Part, Ruleset, catch_panic};
use reprise_journal::{Origin, RunInfo};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use super::states::{self, Found};
use super::turn::Turn;
use crate::arrivals::Arrival;
use crate::caller::Caller;
use crate::error::{Error, Result};
use crate::live::LiveRun;
use crate::referee;
use crate::service::{self, Service};

/// A command, and the head that it follows.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Append {
    /// The head of the last answer. Before the first event it is the run id.
    head: Hash,
    /// One of the game's commands.
    command: Value,
    /// The seat that gives the command. It can be left out with a player's token, and in a game for
    /// one player.
    by: Option<u8>,
}

/// Plays a command, and returns the run as its player then sees it. Repeating a request is safe.
pub fn append(
    service: &Service,
    caller: &Caller,
    run: &str,
    request: &Append,
    arrival: &Arrival,
) -> Result<Found> {
    let id = service.run_id(caller, run)?;
    let seat = caller.seat(request.by)?;
    let _held = service.locks.hold(id);
    let info = service.info(id)?;
    let unnamed = || Error::invalid("no_seat", "`by` must name the player's seat");
    let seat = seat.or((info.players.len() == 1).then_some(0)).ok_or_else(unnamed)?;
    if info.accepted_at.is_some() || info.head != request.head {
        return answer_stale(service, &info, seat, request);
    }

    let mut live = referee::load_unless_over(service, &info, arrival.time())?.ok_or_else(ended)?;
    let activity = live.activity.clone();
    let played = match play(service, &mut live, &info, seat, &request.command, arrival.time()) {
        Ok(played) => played,
        Err(failure) => {
            drop(live);
            service.cache.keep_activity(id, info.head, activity);
            // The state is rebuilt now, so that this player's CPU share pays for it, and not their opponent's.
            referee::load(service, &info).into_iter().for_each(|live| service.cache.put(live));
            return Err(failure);
        }
    };
    if live.ask(|run| run.outcome().is_none())? {
        service.cache.put(live);
    }
    Ok(Found::Present(Box::new(played?)))
}

/// Plays and stores a command. The inner error is a refusal, which changes nothing. After the outer one, the
/// run may be half changed.
///
/// The player's time ends when their command arrives, and the next player's begins when it is stored.
fn play(
    service: &Service,
    live: &mut LiveRun,
    info: &RunInfo,
    seat: u8,
    command: &Value,
    arrived_at: u64,
) -> Result<Result<Turn>> {
    let now = arrived_at.max(live.activity.last_event_at);
    let played = match action(&live.header, &live.ruleset, seat, command) {
        Ok(action) => live.play(action, now)?.map_err(Error::from),
        Err(error) => Err(error),
    };
    if let Err(refusal) = played {
        return Ok(Err(refusal));
    }
    referee::play_own_commands(service, live, now)?;
    let turn =
        Turn::of(live.id, live.chained.head(), &live.ruleset, live.chained.run(), Some(seat))?;
    referee::store(service, live, info)?;
    live.activity.last_event_at = service.now();
    Ok(Ok(turn))
}

fn action(header: &Header, ruleset: &Ruleset, seat: u8, command: &Value) -> Result<Action> {
    if header.custody != Some(Custody::Refereed) {
        return Err(Error::conflict(
            "not_refereed",
            "a ticket takes its whole log, as a submission",
        ));
    }
    let command = catch_panic(|| ruleset.from_json(Part::Command, command))?;
    let command = command.map_err(|error| Error::refused("bad_command", error))?;
    Ok(Action::command(Actor::Player(seat), &command))
}

fn ended() -> Error {
    Error::conflict("run_ended", "the run has ended")
}

/// Answers a command that follows an earlier head of the run. If that same command was played there,
/// this is a retry and gets the first answer again. Otherwise it is a conflict.
fn answer_stale(service: &Service, info: &RunInfo, seat: u8, request: &Append) -> Result<Found> {
    let journal = service.journal();
    if let Some(records) =
        journal.appended(info, request.head)?.filter(|_| info.origin == Origin::Opened)
    {
        let taken = service::read(&[journal.start_of(info)?, records].concat())?;
        let ruleset = service.rules_of(&taken.header)?;
        let action = action(&taken.header, ruleset, seat, &request.command).ok();
        if taken.events.first().is_some_and(|first| Some(&first.action) == action.as_ref()) {
            let log = service.read_log(info)?;
            let earlier = log.heads().take_while(|&head| head != request.head).count();
            return states::find(service, info, (earlier + taken.events.len()) as u32, Some(seat));
        }
    }
    if info.accepted_at.is_some() {
        return Err(ended());
    }
    let detail = "the run is at another head; read its state, and choose again";
    let mut error = Error::conflict("stale_head", detail);
    error.head = Some(info.head);
    Err(error)
}
