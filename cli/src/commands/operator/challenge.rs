//! `reprise challenge`

use reprise_core::log::Custody;
use serde_json::{Map, Value, json};

use super::ranking::Places;
use super::{Limit, not_empty, parse_duration};
use crate::answers::{Column, fields, show, show_list};
use crate::api::{Api, Reason, encoded};
use crate::context::Context;
use crate::error::Result;
use crate::options::{parse_setup, parse_word};

/// A list shows the first [`LISTED`] of these.
const FIELDS: &[Column] = &[
    ("id", "/id"),
    ("ruleset", "/ruleset"),
    ("status", "/status"),
    ("opens", "/opens_at"),
    ("closes", "/closes_at"),
    ("repeat", "/repeat"),
    ("public", "/public"),
    ("series", "/series"),
    ("version", "/rules_version"),
    ("custody", "/custody"),
    ("attempts", "/attempts"),
    ("setup", "/setup"),
    ("pace", "/pace"),
    ("seeds", "/seeds"),
    ("seed", "/seed"),
];
const LISTED: usize = 7;
const ENTRIES: &[Column] = &[
    ("rank", "/rank"),
    ("score", "/score"),
    ("run", "/run"),
    ("ended", "/ended_at"),
    ("similarity", "/similarity"),
    ("copy of", "/copy_of"),
    ("player", "/player"),
];

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Make a challenge, in which everyone plays the same setup
    Create(Box<Create>),
    /// List challenges, the newest first
    List {
        /// Only those with this status
        #[arg(long, value_parser = ["scheduled", "open", "closed"])]
        status: Option<String>,
        /// Only those of this game
        #[arg(long, value_name = "NAME")]
        ruleset: Option<String>,
        /// Only those of this repeating series
        #[arg(long, value_name = "ID")]
        series: Option<String>,
        #[command(flatten)]
        limit: Limit,
    },
    /// Show one challenge, with its seed once it has closed
    Show(Challenge),
    /// Show a challenge's best scores, or one player's place
    Leaderboard {
        #[command(flatten)]
        challenge: Challenge,
        #[command(flatten)]
        places: Places,
    },
    /// Stop a challenge from repeating. One that is open runs to its end
    Stop {
        #[command(flatten)]
        challenge: Challenge,
        #[command(flatten)]
        reason: Reason,
    },
}

#[derive(clap::Args)]
struct Challenge {
    /// As `challenge list` shows it
    #[arg(value_parser = not_empty())]
    id: String,
}

impl Challenge {
    fn path(&self, rest: &str) -> String {
        format!("/v1/challenges/{}{rest}", encoded(&self.id))
    }
}

#[derive(clap::Args)]
struct Create {
    /// The game
    ruleset: String,

    /// How it is played: ticketed or refereed
    #[arg(long, value_parser = parse_word::<Custody>)]
    custody: Custody,

    /// Letters, digits, `-` and `_` [default: a random one]
    #[arg(long)]
    id: Option<String>,

    /// The version of the rules [default: the newest that is allowed]
    #[arg(long, value_name = "N")]
    rules_version: Option<u32>,

    /// The setup of every attempt: JSON, or @FILE
    #[arg(long, value_name = "JSON", value_parser = parse_setup)]
    setup: Option<Map<String, Value>>,

    /// The pace that a real-time game's attempts must keep: JSON, or @FILE
    #[arg(long, value_name = "JSON", value_parser = parse_setup)]
    pace: Option<Map<String, Value>>,

    /// How many attempts each player has
    #[arg(long, value_name = "N")]
    attempts: Option<u32>,

    /// Whether attempts share a seed. With per_attempt, none can be copied or scouted [default: shared]
    #[arg(long, value_parser = ["shared", "per_attempt"])]
    seeds: Option<String>,

    /// When it opens, as an RFC 3339 time [default: now]
    #[arg(long, value_name = "TIME")]
    opens_at: Option<String>,

    /// How long it is open, such as 12h or 1d
    #[arg(long = "for", value_name = "DURATION", value_parser = parse_duration)]
    duration: Option<u32>,

    /// When it closes, as an RFC 3339 time
    #[arg(long, value_name = "TIME", conflicts_with = "duration")]
    closes_at: Option<String>,

    /// Make another like it, with a new seed, at this interval
    #[arg(long, value_parser = ["daily", "weekly"])]
    repeat: Option<String>,

    /// Let anyone read its leaderboard, without a token
    #[arg(long)]
    public: bool,

    #[command(flatten)]
    reason: Reason,
}

impl Create {
    fn request(self) -> Value {
        json!({
            "ruleset": self.ruleset,
            "custody": self.custody,
            "id": self.id,
            "rules_version": self.rules_version,
            "setup": self.setup,
            "pace": self.pace,
            "attempts": self.attempts,
            "seeds": self.seeds,
            "opens_at": self.opens_at,
            "duration_seconds": self.duration,
            "closes_at": self.closes_at,
            "repeat": self.repeat,
            "public": self.public,
            "reason": self.reason.reason,
        })
    }
}

pub(crate) fn run(args: Args, context: &Context) -> Result<u8> {
    let api = || Api::open(context);
    let challenge = match args.command {
        Command::Create(create) => api()?.post("/v1/challenges", create.request())?,
        Command::Show(challenge) => api()?.get(&challenge.path(""), &Value::Null)?,
        Command::Stop { challenge, reason } => {
            api()?.delete(&challenge.path("/repeat"), &reason)?
        }
        Command::List { status, ruleset, series, limit } => {
            let query = json!({"status": status, "ruleset": ruleset, "series": series});
            let page = api()?.pages("/v1/challenges", query, "challenges", limit.limit)?;
            return show_list(context, &page["challenges"], &FIELDS[..LISTED], "such challenges");
        }
        Command::Leaderboard { challenge, places } => {
            let page = places.fetch(context, &challenge.path("/leaderboard"), json!({}))?;
            return places.show(context, &page, &challenge.id, ENTRIES);
        }
    };
    show(context, &challenge, |out| fields(out, &challenge, FIELDS))
}
