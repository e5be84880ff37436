//! `reprise annul`

use serde_json::json;

use super::{changes, not_empty};
use crate::answers::show;
use crate::api::{Api, Reason, encoded};
use crate::context::Context;
use crate::error::Result;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A run id (any unique prefix)
    #[arg(value_parser = not_empty())]
    run: String,

    /// Why, for the audit trail
    #[arg(long, value_name = "TEXT", required_unless_present = "undo")]
    reason: Option<String>,

    /// Say what would change, and change nothing
    #[arg(long, conflicts_with = "undo")]
    preview: bool,

    /// Make an annulled run count again
    #[arg(long)]
    undo: bool,
}

pub(crate) fn run(Args { run, reason, preview, undo }: Args, context: &Context) -> Result<u8> {
    let api = Api::open(context)?;
    let path = format!("/v1/runs/{}/annul", encoded(&run));
    let (answer, done) = match undo {
        true => (api.delete(&path, &Reason { reason })?, "put back"),
        false => (api.post(&path, json!({"reason": reason, "preview": preview}))?, "annulled"),
    };
    show(context, &answer, |out| changes::show(out, &answer, done))
}
