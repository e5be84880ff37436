//! `reprise journal evidence`

use std::io::{self, IsTerminal};

use reprise_journal::Rejection;
use serde_json::json;

use crate::context::Context;
use crate::error::{Error, REJECTED, Result};
use crate::output::{self, Out};

#[derive(clap::Args)]
pub(super) struct Args {
    /// Write the log with this number to standard output, as it was handed in
    number: Option<u64>,
}

pub(super) fn run(args: Args, context: &Context) -> Result<u8> {
    let journal = context.journal()?;
    let mut out = Out::new();
    if let Some(number) = args.number {
        let missing = || Error::usage(format_args!("there is no rejected log {number}"));
        let rejection = journal.rejection(number)?.ok_or_else(missing)?;
        let dropped = || Error::new(REJECTED, "the quota was full, so only its verdict is kept");
        let bytes = journal.evidence(rejection)?.ok_or_else(dropped)?;
        if io::stdout().is_terminal() {
            return Err(Error::usage("a stranger's bytes are not for a terminal; redirect them"));
        }
        return out.bytes(&bytes).and_then(|()| out.flush()).map(|()| 0);
    }
    for number in 1.. {
        let Some(rejection) = journal.rejection(number)? else { break };
        let Rejection { run, submitted_by, digest, size, time, is_kept, judgement, .. } = rejection;
        if context.json {
            out.json(&json!({
                "number": number,
                "run": run,
                "submitted_by": submitted_by,
                "digest": digest,
                "size": size,
                "kept": is_kept,
                "rejected_at": output::time(time),
                "verdict": judgement.verdict,
                "at": judgement.at,
                "code": judgement.code,
                "message": judgement.message,
            }))?;
        } else {
            let run = run.map_or("-".to_owned(), |run| format!("{run:.12}"));
            let sender = submitted_by.map(|name| format!("from {name}: ")).unwrap_or_default();
            let place = judgement.at.map(|event| format!("event {event}: ")).unwrap_or_default();
            out.line(format_args!(
                "{number:>6}  {run:<12}  {:.19}Z  {:<15}  {sender}{place}{}{}",
                output::time(time),
                judgement.verdict,
                judgement.message.unwrap_or_default(),
                if is_kept { "" } else { " (not kept)" },
            ))?;
        }
    }
    out.flush().map(|()| 0)
}
