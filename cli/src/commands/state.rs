//! `reprise state`

use reprise_core::spelling;
use reprise_verifier::{Point, state_at};

use crate::context::Context;
use crate::error::{Error, Result};
use crate::inputs::OneLog;
use crate::output::{self, Out};

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    log: OneLog,

    /// After event N, where 0 is the start, after its effect E, or after tick T [default: the last event]
    #[arg(long, value_name = "N[.E]|tT")]
    at: Option<Point>,

    /// Show only what this player sees: a name, or an index from 0
    #[arg(long = "as", value_name = "PLAYER")]
    player: Option<String>,
}

pub(crate) fn run(args: Args, context: &Context) -> Result<u8> {
    let unverified = args.log.read(context)?;
    let players = &unverified.header.players;
    let player = args.player.map(|name| seat(players, &name)).transpose()?;
    let last = unverified.events.len() as u32;
    let at = args.at.unwrap_or(last.into());
    let state = state_at(&unverified, at, player, &context.registry)?;
    if let Some(event) = state.diverged_at {
        output::aside(format_args!(
            "warning: the log records other states from event {event}; this is what the rules reach"
        ));
    }

    let mut out = Out::new();
    if context.json {
        out.json(&state)?;
    } else {
        if state.effect.is_some() {
            out.line(format_args!("{at}: {}", state.description.as_deref().unwrap_or("(hidden)")))?;
        }
        if let Some(hash) = state.hash {
            out.line(format_args!("after event {} of {last}, state {hash:.12}", state.at))?;
        }
        out.lines(&state.drawing.unwrap_or_else(|| format!("{:#}", state.state)))?;
        if state.hash.is_some() {
            out.line(output::counted(state.legal.len() as u64, "legal command"))?;
        }
    }
    out.flush().map(|()| 0)
}

/// A name wins over an index, because a player may be named `1`.
fn seat(players: &[String], name: &str) -> Result<u8> {
    let by_index = || name.parse().ok().filter(|&index: &usize| index < players.len());
    match players.iter().position(|player| player == name).or_else(by_index) {
        Some(index) => Ok(index as u8),
        None => {
            let hint = spelling::hint(name, players.iter().map(String::as_str));
            Err(Error::usage(format_args!("the run has no player `{name}`; {hint}")))
        }
    }
}
