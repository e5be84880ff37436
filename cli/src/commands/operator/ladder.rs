//! `reprise ladder`

use reprise_core::log::Custody;
use serde_json::json;

use super::not_empty;
use super::ranking::Places;
use crate::answers::{Column, text};
use crate::api::encoded;
use crate::context::Context;
use crate::error::Result;
use crate::options::parse_word;

const ENTRIES: &[Column] = &[
    ("rank", "/rank"),
    ("rating", "/rating"),
    ("league", "/league"),
    ("finished", "/finished"),
    ("abandoned", "/abandoned"),
    ("player", "/player"),
];

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The game
    #[arg(value_parser = not_empty())]
    ruleset: String,

    /// Which of its two ladders: ticketed or refereed
    #[arg(long, value_parser = parse_word::<Custody>)]
    custody: Option<Custody>,

    /// The final table of an earlier season [default: the current one]
    #[arg(long, value_name = "N")]
    season: Option<u32>,

    #[command(flatten)]
    places: Places,
}

pub(crate) fn run(args: Args, context: &Context) -> Result<u8> {
    let path = format!("/v1/ladders/{}", encoded(&args.ruleset));
    let query = json!({"custody": args.custody, "season": args.season});
    let page = args.places.fetch(context, &path, query)?;
    let title = format!("{}, {}, season {}", args.ruleset, text(&page["custody"]), page["season"]);
    args.places.show(context, &page, &title, ENTRIES)
}
