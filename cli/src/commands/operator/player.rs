//! `reprise player`

use std::path::PathBuf;

use serde_json::{Value, json};

use super::player_name::Player;
use super::{changes, erase, parse_duration};
use crate::answers::{Column, show, show_list, table, text};
use crate::api::{Api, Reason};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::output;
use crate::pending_file::PendingFile;

const LADDERS: &[Column] = &[
    ("ruleset", "/ruleset"),
    ("custody", "/custody"),
    ("season", "/season"),
    ("rank", "/rank"),
    ("rating", "/rating"),
    ("league", "/league"),
    ("finished", "/finished"),
    ("abandoned", "/abandoned"),
    ("open", "/open"),
];
const PASSES: &[Column] = &[
    ("id", "/id"),
    ("ruleset", "/ruleset"),
    ("challenge", "/challenge"),
    ("expires", "/expires_at"),
    ("revoked", "/revoked"),
    ("issued by", "/issued_by/name"),
];

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Show a player's ratings, ranks and any ban
    Show(Player),
    /// End a player's tokens, passes and open runs, refuse new ones, and hide them from leaderboards
    Ban(Ban),
    /// Lift a ban. Runs that were annulled with it stay so
    Unban {
        #[command(flatten)]
        player: Player,
        #[command(flatten)]
        reason: Reason,
    },
    /// Remove a player's name, logs and evidence for good
    Erase(erase::Args),
    /// Write all that is held about a player, as one JSON document
    Export {
        #[command(flatten)]
        player: Player,
        /// A file that does not exist yet, which only you can read [default: standard output]
        #[arg(long, value_name = "FILE")]
        out: Option<PathBuf>,
        #[command(flatten)]
        why: Reason,
    },
    /// List a player's passes that have not expired
    Passes(Player),
}

#[derive(clap::Args)]
struct Ban {
    #[command(flatten)]
    player: Player,

    /// Why, for the audit trail
    #[arg(long, value_name = "TEXT")]
    reason: String,

    /// How long it lasts, such as 12h or 7d [default: until it is lifted]
    #[arg(long = "for", value_name = "DURATION", value_parser = parse_duration)]
    duration: Option<u32>,

    /// When it ends, as a date or an RFC 3339 time
    #[arg(long, value_name = "TIME", conflicts_with = "duration")]
    until: Option<String>,

    /// Also annul their runs that ended at this date or time, or later
    #[arg(long, value_name = "TIME")]
    annul_since: Option<String>,

    /// Say what would change, and change nothing
    #[arg(long)]
    preview: bool,
}

pub(crate) fn run(args: Args, context: &Context) -> Result<u8> {
    let get = |player: &Player, rest| Api::open(context)?.get(&player.path(rest), &Value::Null);
    match args.command {
        Command::Show(player) => {
            let answer = get(&player, "")?;
            show(context, &answer, |out| {
                match &answer["ban"] {
                    Value::Null => out.line(format_args!("{} is not banned", player.name)),
                    ban => out.line(format_args!("{} is {}", player.name, banned(ban))),
                }?;
                table(out, &answer["ladders"], LADDERS)
            })
        }
        Command::Ban(args) => ban(args, context),
        Command::Unban { player, reason } => {
            let answer = Api::open(context)?.delete(&player.path("/ban"), &reason)?;
            let state = if answer["was_banned"] == true { "is no longer" } else { "was not" };
            show(context, &answer, |out| out.line(format_args!("{} {state} banned", player.name)))
        }
        Command::Erase(args) => erase::run(args, context),
        Command::Export { player, out, why } => {
            let query = json!({"reason": why.reason});
            let export = || Api::open(context)?.get(&player.path("/export"), &query);
            match out.filter(|path| path.as_os_str() != "-") {
                Some(path) => save(export, path, context),
                None => {
                    let document = export()?;
                    show(context, &document, |out| out.json(&document))
                }
            }
        }
        Command::Passes(player) => {
            show_list(context, &get(&player, "/passes")?["passes"], PASSES, "passes")
        }
    }
}

fn banned(ban: &Value) -> String {
    let end = ban["expires_at"].as_str().unwrap_or("it is lifted");
    format!("banned from {} until {end}", text(&ban["since"]))
}

fn ban(args: Ban, context: &Context) -> Result<u8> {
    let request = json!({
        "reason": args.reason,
        "duration_seconds": args.duration,
        "expires_at": args.until,
        "annul_since": args.annul_since,
        "preview": args.preview,
    });
    let answer = Api::open(context)?.post(&args.player.path("/ban"), request)?;
    show(context, &answer, |out| {
        let verb = if args.preview { "would be" } else { "is" };
        out.line(format_args!("{} {verb} {}", args.player.name, banned(&answer["ban"])))?;
        changes::runs(out, &answer, "ended", "voided")?;
        changes::show(out, &answer, "annulled")
    })
}

fn save(fetch: impl FnOnce() -> Result<Value>, path: PathBuf, context: &Context) -> Result<u8> {
    let file = path.display();
    context.check_outside_journal(&path)?;
    if path.symlink_metadata().is_ok() {
        return Err(Error::usage(format_args!("{file} exists, and nothing is overwritten")));
    }
    let failed = |error| Error::io(&file, error);
    let pending = PendingFile::create(&path, true).map_err(failed)?;
    let document = format!("{:#}\n", fetch()?);
    std::io::Write::write_all(&mut pending.file(), document.as_bytes()).map_err(failed)?;
    pending.publish().map_err(failed)?;
    output::aside(format_args!("written to {file}"));
    Ok(0)
}
