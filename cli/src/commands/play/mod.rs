//! `reprise play`

mod choices;
mod event_report;
mod keyboard;
mod menu;
mod session;
mod start;
mod stored_run;
mod typed;

use reprise_core::{Difficulty, catch_panic};
use serde_json::{Map, Value};

use self::keyboard::Keyboard;
use self::session::Session;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::options::{parse_setup, parse_word};
use crate::output::{self, Out};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The game to play; `reprise rules` lists them. NAME@VERSION plays an older version
    #[arg(required_unless_present = "resume")]
    ruleset: Option<String>,

    /// Keys of the setup. What the game needs besides is chosen for you
    #[arg(long, value_name = "JSON or @FILE", value_parser = parse_setup)]
    setup: Option<Map<String, Value>>,

    /// Any text, or 64 hex digits [default: a random one]
    #[arg(long, value_name = "S", allow_negative_numbers = true)]
    seed: Option<String>,

    /// Your seat, from 0. The bot takes the others
    #[arg(long = "as", value_name = "SEAT", default_value_t = 0)]
    seat: u8,

    /// How well the bot plays: easy, normal or hard
    #[arg(long, value_name = "LEVEL", value_parser = parse_word::<Difficulty>, default_value = "normal")]
    difficulty: Difficulty,

    /// Your name in the log
    #[arg(long, value_name = "NAME", default_value = "player")]
    player: String,

    /// Go on with this run [default: the newest that is open]
    #[arg(long, value_name = "RUN", conflicts_with_all = ["setup", "seed", "seat", "difficulty", "player"])]
    resume: Option<Option<String>>,
}

pub(crate) fn run(args: Args, context: &Context) -> Result<u8> {
    if context.json {
        return Err(Error::usage("`play` takes no --json; a program plays through `serve`"));
    }
    let keyboard = Keyboard::new();
    let mut out = Out::new();
    let stored_run = catch_panic(|| match &args.resume {
        Some(run) => start::resume(args.ruleset.as_deref(), run.as_deref(), context, &mut out),
        None => start::start(&args, context, &mut out),
    })??;
    let run = stored_run.header.id();
    let options = context.journal_options();
    let resume = format!("reprise play {} --resume {run:.12}{options}", stored_run.header.ruleset);

    let mut session = Session::new(stored_run, keyboard, &mut out);
    let ended = catch_panic(|| session.play()).map_err(Error::from).flatten();
    match ended {
        Ok(Some(exit)) => {
            out.line(format_args!(
                "To watch it: reprise view {run:.12} --out replay.html{options}"
            ))?;
            out.flush().map(|()| exit)
        }
        Ok(None) => {
            out.line(format_args!("Saved. To go on: {resume}"))?;
            out.flush().map(|()| 0)
        }
        Err(error) => {
            out.flush().ok();
            let exit = output::report(error);
            output::aside(format_args!("What was shown as done is saved. To go on: {resume}"));
            Ok(exit)
        }
    }
}
