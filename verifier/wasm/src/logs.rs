//! States, traces and fixtures of logs that are handed in.

use reprise_core::log::UnverifiedLog;
use reprise_core::{Registry, spelling};
use reprise_verifier::{Point, StateError, golden, state_at, trace};
use serde_json::Value;

use crate::reply::{Error, Reply, Result};

pub(crate) fn state(
    log: &UnverifiedLog,
    at: Option<&str>,
    player: Option<&Value>,
    registry: &Registry,
) -> Result {
    let at: Point = match at {
        Some(at) => at.parse().map_err(|error| Error::argument(format_args!("at: {error}")))?,
        None => (log.events.len() as u32).into(),
    };
    let player = player.map(|it| seat(&log.header.players, it)).transpose()?;
    let state = state_at(log, at, player, registry).map_err(|error| {
        let code = match &error {
            StateError::NoSuchEvent(..) => "no_such_event",
            StateError::NoSuchEffect(..) => "no_such_effect",
            StateError::NoSuchTick(..) => "no_such_tick",
            StateError::Unsupported(lack) => lack.code(),
            StateError::NoSuchPlayer(refusal)
            | StateError::IllegalSetup(refusal)
            | StateError::IllegalCommand(_, refusal) => refusal.code,
            _ => return Error::fault(error),
        };
        Error::new(code, error)
    })?;
    Reply::json(state)
}

/// A player's index, from that or their name.
fn seat(players: &[String], player: &Value) -> Result<u8> {
    let Some(name) = player.as_str() else {
        let index = player.as_u64().and_then(|index| u8::try_from(index).ok());
        return index.ok_or_else(|| Error::argument("`as` is a player's name or index"));
    };
    players.iter().position(|each| each == name).map(|index| index as u8).ok_or_else(|| {
        let hint = spelling::hint(name, players.iter().map(String::as_str));
        Error::new("unknown_player", format_args!("the run has no player `{name}`; {hint}"))
    })
}

pub(crate) fn trace(log: &UnverifiedLog, registry: &Registry) -> Result {
    let header = &log.header;
    let mut out = Vec::new();
    let ruleset = registry.for_encoding(header)?;
    trace::write(log, ruleset, &mut out).map_err(Error::fault)?;
    Ok(Reply::bytes(out))
}

/// `bytes` are the files, one after another.
pub(crate) fn fixtures(sizes: Vec<(String, usize)>, mut bytes: &[u8], games: &Registry) -> Result {
    let file = |(name, size)| Some((name, bytes.split_off(..size)?.to_vec()));
    let files = sizes.into_iter().map(file).collect::<Option<golden::Files>>();
    let files = files.ok_or_else(|| Error::argument("the files are cut short"))?;
    Reply::json(golden::check(&files, games))
}
