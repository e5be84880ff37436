//! `reprise pass`

use serde_json::json;

use super::{not_empty, parse_duration};
use crate::answers::{show, text};
use crate::api::{Api, Reason, encoded};
use crate::context::Context;
use crate::error::Result;
use crate::output;

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Print a pass, with which a player opens their own runs of one game or challenge
    Issue {
        /// The player's name
        player: String,
        /// The game
        #[arg(long, value_name = "NAME", required_unless_present = "challenge")]
        ruleset: Option<String>,
        /// The challenge, in place of a game
        #[arg(long, value_name = "ID", conflicts_with = "ruleset")]
        challenge: Option<String>,
        /// How long it is good for, such as 30m or 1d [default: the service's]
        #[arg(long = "for", value_name = "DURATION", value_parser = parse_duration)]
        duration: Option<u32>,
        #[command(flatten)]
        reason: Reason,
    },
    /// End one pass
    Revoke {
        /// As `player passes` shows it
        #[arg(value_parser = not_empty())]
        id: String,
        #[command(flatten)]
        reason: Reason,
    },
}

pub(crate) fn run(args: Args, context: &Context) -> Result<u8> {
    match args.command {
        Command::Issue { player, ruleset, challenge, duration, reason } => {
            let request = json!({
                "player": player,
                "ruleset": ruleset,
                "challenge": challenge,
                "reason": reason.reason,
                "life_seconds": duration,
            });
            let pass = Api::open_to_sign(context)?.post("/v1/passes", request)?;
            show(context, &pass, |out| {
                let end = text(&pass["expires_at"]);
                output::aside(format_args!("pass {}, good until {end}:", text(&pass["id"])));
                out.line(text(&pass["pass"]))
            })
        }
        Command::Revoke { id, reason } => {
            let answer =
                Api::open(context)?.delete(&format!("/v1/passes/{}", encoded(&id)), &reason)?;
            show(context, &answer, |out| out.line(format_args!("pass {id} is revoked")))
        }
    }
}
