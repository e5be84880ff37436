//! `reprise audit`

use serde_json::json;

use super::Limit;
use crate::answers::{Column, show_list};
use crate::api::Api;
use crate::context::Context;
use crate::error::Result;

const ACTIONS: &[Column] = &[
    ("number", "/number"),
    ("at", "/at"),
    ("action", "/action"),
    ("by", "/by/name"),
    ("player", "/player"),
    ("run", "/run"),
    ("reason", "/reason"),
    ("details", "/details"),
];

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Only actions about this player
    #[arg(long, value_name = "NAME")]
    player: Option<String>,

    /// Only actions about this run
    #[arg(long, value_name = "RUN")]
    run: Option<String>,

    /// Only actions of this kind, such as ban or annul
    #[arg(long, value_name = "KIND")]
    action: Option<String>,

    /// Which come first
    #[arg(long, value_parser = ["newest", "oldest"], default_value = "newest")]
    order: String,

    #[command(flatten)]
    limit: Limit,
}

pub(crate) fn run(args: Args, context: &Context) -> Result<u8> {
    let query =
        json!({"player": args.player, "run": args.run, "action": args.action, "order": args.order});
    let page = Api::open(context)?.pages("/v1/audit", query, "actions", args.limit.limit)?;
    show_list(context, &page["actions"], ACTIONS, "such actions")
}
