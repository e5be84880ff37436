//! A run's state after any event, and the bot's suggestion for the next command.

use reprise_core::log::text;
use reprise_core::{Difficulty, Hash};
use reprise_journal::RunInfo;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::turn::Turn;
use crate::caller::Caller;
use crate::error::{Error, Result};
use crate::key::Role;
use crate::service::Service;
use crate::{live_seeds, referee};

/// Which state to give.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct StateQuery {
    /// The state after this event. The default is the last.
    at: Option<u32>,
    /// The seat whose view to give. A player's token has its own. Without one, the backend gets the
    /// whole state once that is no longer withheld.
    r#as: Option<u8>,
}

/// The seat whose view a caller gets. With none they get the whole state.
pub(super) fn seat(
    caller: &Caller,
    named: Option<u8>,
    info: &RunInfo,
    is_withheld: bool,
) -> Result<Option<u8>> {
    if is_withheld && let Caller::Key(key) = caller {
        check_may_look(key.role, info)?;
    }
    let seat = match *caller {
        Caller::Player { seat, .. } if !is_withheld => named.or(Some(seat)),
        _ => caller.seat(named)?,
    };
    match seat {
        None if is_withheld && info.players.len() == 1 => Ok(Some(0)),
        None if is_withheld => {
            let detail = "the whole state is withheld; `as` names the seat whose view to give";
            Err(Error::forbidden("withheld", detail))
        }
        seat => Ok(seat),
    }
}

/// A seat's view holds its secrets, and an attempt's view shows the draws of its challenge. So while the log is withheld,
/// a view is only for the roles that can play that seat anyway, and for a moderator who judges an attempt that has ended.
fn check_may_look(role: Role, info: &RunInfo) -> Result<()> {
    let detail = match role {
        Role::Admin | Role::Backend => return Ok(()),
        Role::Moderator if info.accepted_at.is_some() => return Ok(()),
        Role::Moderator => "a player's view is withheld from a moderator until the run has ended",
        Role::Viewer => {
            "a player's view is withheld from a viewer until the run and any challenge have ended"
        }
    };
    Err(Error::forbidden("withheld", detail))
}

/// A turn that has been asked for.
pub enum Found {
    /// The present turn of an open run, which is in memory.
    Present(Box<Turn>),
    /// Any other, which takes a replay.
    Past(Box<PastTurn>),
}

/// A turn that the caller may see, and that only a replay from the run's start can give.
pub struct PastTurn {
    info: RunInfo,
    at: u32,
    seat: Option<u8>,
}

impl PastTurn {
    /// Plays the run up to the turn. It takes no lock and stores nothing, so it can be cancelled.
    pub fn replay(&self, service: &Service) -> Result<Turn> {
        let log = service.read_log(&self.info)?;
        Turn::replayed(&log, service.rules_of(&log.header)?, self.at as usize, self.seat)
    }
}

/// A player's view of a run, or the whole state if the caller may see that.
pub fn get(service: &Service, caller: &Caller, run: &str, query: StateQuery) -> Result<Found> {
    let id = service.run_id(caller, run)?;
    let _held = service.locks.hold(id);
    let info = service.info(id)?;
    live_seeds::check_run(service, caller, &info)?;
    let seat = seat(caller, query.r#as, &info, service.is_withheld(&info)?)?;
    find(service, &info, query.at.unwrap_or(info.events), seat)
}

/// The turn after event `at`. The caller holds the run's lock.
pub(super) fn find(service: &Service, info: &RunInfo, at: u32, seat: Option<u8>) -> Result<Found> {
    if info.accepted_at.is_some() || at != info.events {
        return Ok(Found::Past(Box::new(PastTurn { info: info.clone(), at, seat })));
    }
    let live = referee::load(service, info)?;
    let turn = Turn::of(info.id, info.head, &live.ruleset, live.chained.run(), seat);
    service.cache.put(live);
    Ok(Found::Present(Box::new(turn?)))
}

/// Which seat the bot should play.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct BotQuery {
    /// The seat. The default is the first that may act.
    r#as: Option<u8>,
    /// How well it plays. A game that has only one bot plays it at every difficulty.
    #[serde(default)]
    difficulty: Difficulty,
}

/// A bot's command, ready to be posted as an event.
#[derive(Serialize, JsonSchema)]
pub struct Suggestion {
    /// The head that it follows.
    head: Hash,
    /// The seat.
    by: u8,
    /// The command.
    command: Value,
}

/// The command that the game's bot would give. A bot may look at hidden state, so this is for the
/// backend alone.
pub fn bot(service: &Service, run: &str, query: BotQuery) -> Result<Suggestion> {
    let id = service.journal().find(run)?.id;
    let _held = service.locks.hold(id);
    let info = service.info(id)?;
    if info.accepted_at.is_some() {
        return Err(Error::conflict("run_ended", "the run has ended"));
    }
    let mut random = service.random_seed()?.stream("bot", 0);
    let live = referee::load(service, &info)?;
    let mut seats =
        (0..info.players.len() as u8).filter(|&it| query.r#as.is_none_or(|seat| seat == it));
    let found = live.ask(|run| {
        let (by, action) = seats
            .find_map(|seat| Some((seat, run.bot_at(query.difficulty, seat, &mut random)?)))?;
        let command = text::action_json(&action, &live.ruleset).ok()?["command"].take();
        Some(Suggestion { head: info.head, by, command })
    });
    service.cache.put(live);
    found?.ok_or_else(|| Error::refused("out_of_turn", "the bot has no command for that seat"))
}
