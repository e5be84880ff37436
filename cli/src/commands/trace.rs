//! `reprise trace`

use std::path::PathBuf;

use reprise_verifier::trace;

use crate::context::Context;
use crate::error::{FAULT, Result};
use crate::inputs::{LiveRuns, OneLog};
use crate::save::Target;
use crate::{edits, output};

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    log: OneLog,

    /// Write to this file, and not to standard output
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,

    /// Play with a folder of edited content files
    #[arg(long, value_name = "DIR")]
    content: Option<PathBuf>,

    #[command(flatten)]
    live: LiveRuns,
}

pub(crate) fn run(args: Args, context: &Context) -> Result<u8> {
    let target = Target::new(context, args.out.as_deref(), |path| args.log.is(path))?
        .private(args.live.include_live);
    let unverified = args.log.read_log(&args.log.fetch_to_write(&args.live, context)?, context)?;
    let header = &unverified.header;
    let registry = edits::instead(args.content.as_deref(), &context.registry)?;
    let ruleset = registry.for_encoding(header)?;
    if let Err(lack) = registry.for_header(header) {
        output::aside(format_args!("warning: {lack}; the trace is of this build's"));
    }
    let write = |out: &mut dyn std::io::Write| trace::write(&unverified, ruleset, out);
    if let Some(stop) = target.write(|out| write(out).map_err(|error| target.failed(error)))? {
        output::aside(format_args!("note: the trace ends at {stop}"));
        return Ok(if stop.is_panic { FAULT } else { 0 });
    }
    Ok(0)
}
