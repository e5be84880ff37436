//! `reprise flag`

use serde_json::{Value, json};

use super::{Limit, not_empty};
use crate::answers::{Column, fields, show, show_list, text};
use crate::api::{Api, Reason, encoded};
use crate::context::Context;
use crate::error::Result;

/// A list shows the first [`LISTED`] of these.
const FIELDS: &[Column] = &[
    ("id", "/id"),
    ("reason", "/reason"),
    ("status", "/status"),
    ("run", "/run"),
    ("player", "/player"),
    ("other player", "/other_player"),
    ("summary", "/summary"),
    ("figures", "/figures"),
    ("other run", "/other_run"),
    ("raised", "/raised_at"),
    ("closed", "/closed_at"),
];
const LISTED: usize = 7;

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// List the open flags, the oldest first
    List {
        /// List those that have been dealt with, the newest first
        #[arg(long)]
        closed: bool,
        /// Only those raised for this reason
        #[arg(long, value_parser = ["copy", "win_trading", "timing", "bot", "similar_name"])]
        reason: Option<String>,
        /// Only those that name this player
        #[arg(long, value_name = "NAME")]
        player: Option<String>,
        #[command(flatten)]
        limit: Limit,
    },
    /// Show a flag with its figures
    Show(Flag),
    /// Close a flag, and do nothing to its player. `annul` and `player ban` close one too
    Dismiss {
        #[command(flatten)]
        flag: Flag,
        #[command(flatten)]
        why: Reason,
    },
}

#[derive(clap::Args)]
struct Flag {
    /// As `flag list` shows it
    #[arg(value_parser = not_empty())]
    id: String,
}

pub(crate) fn run(args: Args, context: &Context) -> Result<u8> {
    let api = Api::open(context)?;
    match args.command {
        Command::List { closed, reason, player, limit } => {
            let (status, order) = if closed { ("closed", "newest") } else { ("open", "oldest") };
            let query =
                json!({"status": status, "order": order, "reason": reason, "player": player});
            let mut page = api.pages("/v1/flags", query, "flags", limit.limit)?;
            page["flags"]
                .as_array_mut()
                .into_iter()
                .flatten()
                .for_each(|flag| spell_out(flag, context));
            show_list(context, &page["flags"], &FIELDS[..LISTED], "such flags")
        }
        Command::Show(flag) => {
            let mut answer = api.get(&format!("/v1/flags/{}", encoded(&flag.id)), &json!({}))?;
            spell_out(&mut answer, context);
            show(context, &answer, |out| fields(out, &answer, FIELDS))
        }
        Command::Dismiss { flag, why } => {
            let path = format!("/v1/flags/{}/dismiss", encoded(&flag.id));
            let answer = api.post(&path, json!({"reason": why.reason}))?;
            let status = text(&answer["status"]);
            show(context, &answer, |out| out.line(format_args!("the flag is closed as {status}")))
        }
    }
}

/// Quotes names that look alike, and escapes all but ASCII in them, so that a reader sees how they differ.
fn spell_out(flag: &mut Value, context: &Context) {
    if context.json || flag["reason"] != "similar_name" {
        return;
    }
    for key in ["player", "other_player"] {
        if let Value::String(name) = &mut flag[key] {
            *name = format!("\"{}\"", name.escape_default());
        }
    }
}
