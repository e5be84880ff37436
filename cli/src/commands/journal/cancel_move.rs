//! `reprise journal cancel-move`

use reprise_journal::Journal;
use reprise_service::moving;
use serde_json::json;

use super::backup::{check_reason, move_failed, unserved_folder};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::output::Out;

#[derive(clap::Args)]
pub(super) struct Args {
    /// Why, for the audit trail
    #[arg(long, value_name = "TEXT")]
    reason: Option<String>,
}

pub(super) fn run(args: Args, context: &Context) -> Result<u8> {
    check_reason(args.reason.as_deref())?;
    let folder = unserved_folder(context, "journal cancel-move")?;
    let journal = Journal::open(folder)?;
    if !journal.is_fenced() {
        return Err(Error::usage(format_args!(
            "the journal in {} has not moved",
            folder.display()
        )));
    }
    moving::cancel(&journal, args.reason.as_deref()).map_err(|it| move_failed(&journal, it))?;
    let position = journal.head();
    let mut out = Out::new();
    match context.json {
        true => out.json(&json!({"commits": position.commit, "head": position.head})),
        false => out.line(
            "the move is cancelled; delete its backup, and any journal that was restored from it",
        ),
    }?;
    out.flush().map(|()| 0)
}
