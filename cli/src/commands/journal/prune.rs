//! `reprise journal prune`

use serde_json::{Value, json};

use crate::answers::show;
use crate::api::{Api, Reason};
use crate::confirm::Confirm;
use crate::context::Context;
use crate::error::Result;
use crate::output::counted;

#[derive(clap::Args)]
pub(super) struct Args {
    /// The logs of runs that ended more than this many days ago
    #[arg(long, value_name = "DAYS", required_unless_present = "before")]
    older_than_days: Option<u32>,

    /// The logs of runs that ended before this date or RFC 3339 time
    #[arg(long, value_name = "TIME", conflicts_with = "older_than_days")]
    before: Option<String>,

    /// Count them, and change nothing
    #[arg(long)]
    preview: bool,

    #[command(flatten)]
    reason: Reason,

    #[command(flatten)]
    confirm: Confirm,
}

pub(super) fn run(args: Args, context: &Context) -> Result<u8> {
    // The journal is not held while the user thinks.
    let prune = |preview: bool| {
        let request = json!({
            "older_than_days": args.older_than_days,
            "before": args.before,
            "reason": args.reason.reason,
            "preview": preview,
        });
        Api::open(context)?.post("/v1/prune", request)
    };
    if !args.preview {
        args.confirm.ask(|| Ok(format!("this drops {}", logs(&prune(true)?))))?;
    }
    let answer = prune(args.preview)?;
    let done = if args.preview { "would drop" } else { "dropped" };
    show(context, &answer, |out| out.line(format_args!("{done} {}", logs(&answer))))
}

fn logs(answer: &Value) -> String {
    let count = |key: &str, noun| counted(answer[key].as_u64().unwrap_or(0), noun);
    format!("{} of {}", count("runs", "log"), count("log_bytes", "byte"))
}
