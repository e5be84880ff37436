//! `reprise view`

use std::path::PathBuf;

use reprise_verifier::{custody, verify};
use reprise_viewer::{Replay, page};
use serde_json::json;

use crate::context::Context;
use crate::error::{Error, Result};
use crate::inputs::{LiveRuns, OneLog};
use crate::output::Out;
use crate::save::Target;

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    log: OneLog,

    /// The page to write, or `-` for standard output. If FILE ends in .json, only the replay's data
    #[arg(long, value_name = "FILE")]
    out: PathBuf,

    #[command(flatten)]
    live: LiveRuns,
}

/// Exits with 0 even if the log fails verification, because the verdict is shown on the page.
pub(crate) fn run(args: Args, context: &Context) -> Result<u8> {
    let target = Target::new(context, Some(&args.out), |path| args.log.is(path))?
        .private(args.live.include_live);
    let mut judged = verify(&args.log.fetch_to_write(&args.live, context)?, &context.registry);
    if context.has_journal() {
        custody::prove(&mut judged, &context.journal()?, &context.registry)?;
    }
    let verdict = judged.report.verdict;
    let bytes = write(&Replay::of(judged, &context.registry), &target)?;
    if args.out.as_os_str() == "-" {
        return Ok(0);
    }

    let mut out = Out::new();
    let file = args.out.display().to_string();
    match context.json {
        true => out.json(&json!({"file": file, "bytes": bytes, "verdict": verdict})),
        false => out.line(format_args!("wrote {file}: {verdict}, {} kB", bytes.div_ceil(1000))),
    }?;
    out.flush().map(|()| 0)
}

/// Writes the page of a replay, or its JSON, and returns the size in bytes.
pub(super) fn write(replay: &Replay, target: &Target) -> Result<usize> {
    let text = match target.has_ending("json") {
        true => serde_json::to_string(replay).map_err(Into::into),
        false => page::offline(replay),
    };
    let text = text.map_err(|error| Error::io("making the page", error))?;
    target.put(text.as_bytes())?;
    Ok(text.len())
}
