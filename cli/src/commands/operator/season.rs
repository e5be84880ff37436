//! `reprise season`

use serde_json::{Value, json};

use super::not_empty;
use crate::answers::{Column, show_list};
use crate::api::{Api, Reason, encoded};
use crate::context::Context;
use crate::error::Result;

const SEASONS: &[Column] = &[
    ("season", "/season"),
    ("started", "/started_at"),
    ("ended", "/ended_at"),
    ("keep percent", "/keep_percent"),
];

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// List a game's seasons, the oldest first
    List {
        /// The game
        #[arg(value_parser = not_empty())]
        ruleset: String,
    },
    /// End a season, keep its final table, and start the next
    End {
        /// The game
        #[arg(value_parser = not_empty())]
        ruleset: String,
        /// The season to end. Naming it makes the command safe to repeat
        season: u32,
        /// How much of each rating's distance from 1000 is kept: 0 resets, and 50 pulls halfway
        #[arg(long, value_name = "N", default_value_t = 0)]
        #[arg(value_parser = clap::value_parser!(u8).range(..=100))]
        keep_percent: u8,
        #[command(flatten)]
        reason: Reason,
    },
}

pub(crate) fn run(args: Args, context: &Context) -> Result<u8> {
    let api = Api::open(context)?;
    let path = |ruleset: &str| format!("/v1/ladders/{}/seasons", encoded(ruleset));
    let answer = match args.command {
        Command::List { ruleset } => api.get(&path(&ruleset), &Value::Null)?,
        Command::End { ruleset, season, keep_percent, reason } => {
            let request =
                json!({"season": season, "keep_percent": keep_percent, "reason": reason.reason});
            api.post(&path(&ruleset), request)?
        }
    };
    show_list(context, &answer["seasons"], SEASONS, "seasons")
}
