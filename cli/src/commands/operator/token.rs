//! `reprise token`

use serde_json::json;

use super::not_empty;
use crate::answers::{show, text};
use crate::api::{Api, Reason, encoded};
use crate::context::Context;
use crate::error::Result;

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// End the token of one seat in a run
    Revoke(Seat),
    /// Print a new token for a seat, and end the earlier one
    Reissue(Seat),
}

#[derive(clap::Args)]
struct Seat {
    /// A run id (any unique prefix)
    #[arg(value_parser = not_empty())]
    run: String,

    /// The player's place in the run, from 0
    seat: u8,

    #[command(flatten)]
    reason: Reason,
}

pub(crate) fn run(args: Args, context: &Context) -> Result<u8> {
    let (Command::Revoke(Seat { run, seat, reason })
    | Command::Reissue(Seat { run, seat, reason })) = &args.command;
    let path = format!("/v1/runs/{}/tokens/{seat}", encoded(run));
    match args.command {
        Command::Revoke(_) => {
            let answer = Api::open(context)?.delete(&path, reason)?;
            show(context, &answer, |out| {
                out.line(format_args!("the token of seat {seat} is revoked"))
            })
        }
        Command::Reissue(_) => {
            let answer =
                Api::open_to_sign(context)?.post(&path, json!({"reason": reason.reason}))?;
            show(context, &answer, |out| out.line(text(&answer["token"])))
        }
    }
}
