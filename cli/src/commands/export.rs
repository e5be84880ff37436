//! `reprise export`

use std::path::PathBuf;

use reprise_core::log::{binary, text};
use reprise_core::{Registry, catch_panic};
use reprise_verifier::Judged;

use crate::context::Context;
use crate::error::{Error, REJECTED, Result, UNREADABLE};
use crate::inputs::{Input, Inputs, LiveRuns};
use crate::options::Jobs;
use crate::output;
use crate::save::Target;
use crate::verdicts::{exit_code_allowing_stated, grounds};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Files, folders, `-` for standard input, or run ids. Several logs are joined end to end
    #[arg(value_name = "LOG or DIR", required_unless_present = "all")]
    logs: Vec<PathBuf>,

    /// Export every run in the journal
    #[arg(long)]
    all: bool,

    /// The form to write [default: rpl or pgn if --out ends so, and otherwise jsonl]
    #[arg(long)]
    format: Option<Format>,

    /// Write to this file, and not to standard output
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,

    #[command(flatten)]
    live: LiveRuns,

    #[command(flatten)]
    jobs: Jobs,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    /// The binary form
    Rpl,
    /// The text form
    Jsonl,
    /// A game record, for a ruleset that has one
    Pgn,
}

pub(crate) fn run(args: Args, context: &Context) -> Result<u8> {
    let inputs = Inputs::find(context, &args.logs, args.all)?;
    let target = Target::new(context, args.out.as_deref(), |path| inputs.includes(path))?
        .private(args.live.include_live);
    let endings = [("rpl", Format::Rpl), ("pgn", Format::Pgn)];
    let by_name = endings.into_iter().find(|(ending, _)| target.has_ending(ending));
    let format = args.format.or(by_name.map(|(_, format)| format)).unwrap_or(Format::Jsonl);
    if format == Format::Rpl && target.is_terminal() {
        return Err(Error::usage("a binary log is not for a terminal; give --out FILE"));
    }
    let registry = &context.registry;
    let pool = args.jobs.pool()?;
    let work = |input: Input| {
        // `--all` leaves a live run out. One that is asked for by its id is an error.
        if !args.all {
            args.live.check(&input.origin, context)?;
        } else if args.live.withholds(&input.origin, context)? {
            return Ok(None);
        }
        convert(input, format, registry).map(Some)
    };
    let mut withheld = 0;
    target.write(|out| {
        pool.map(inputs.logs(), Input::size, work, |group| {
            group.into_iter().try_for_each(|converted| {
                let Some((bytes, warning)) = converted? else {
                    withheld += 1;
                    return Ok(());
                };
                warning.into_iter().for_each(output::aside);
                out.write_all(&bytes).map_err(|error| target.failed(error))
            })
        })
    })?;
    if withheld > 0 {
        let runs = output::counted(withheld, "run");
        output::aside(format_args!(
            "note: left out {runs} whose seed is still a secret; --include-live exports those too"
        ));
    }
    Ok(0)
}

/// Converts one log, and adds a warning if it does not pass. Hashes and claims are copied as they are, so a
/// false log stays false. PGN has no place for them, so only a log that passes can become PGN.
fn convert(input: Input, format: Format, registry: &Registry) -> Result<(Vec<u8>, Option<String>)> {
    let (origin, Judged { report, log: unverified, .. }) = input.verify(registry)?;
    let fault = || format!("{origin} is {}: {}", report.verdict, grounds(&report));
    let unverified = unverified.filter(|_| format != Format::Pgn || report.verdict.is_storable());
    let Some(log) = unverified.and_then(|log| log.into_unverified().into_log()) else {
        let exit = exit_code_allowing_stated(report.verdict).max(REJECTED);
        return Err(Error::new(exit, format_args!("cannot convert: {}", fault())));
    };
    let bytes = match format {
        Format::Rpl => binary::write(&log),
        Format::Jsonl => {
            let ruleset = registry.for_encoding(&log.header)?;
            let text = catch_panic(|| text::write(&log, ruleset))?.map_err(|error| {
                Error::new(UNREADABLE, format_args!("{origin} has no text form: {error}"))
            });
            text?.into_bytes()
        }
        Format::Pgn => {
            let refused =
                |cause| Error::new(UNREADABLE, format_args!("{origin} has no PGN form: {cause}"));
            let notation = registry.for_header(&log.header)?.notation();
            let notation = notation
                .filter(|it| it.extension() == "pgn")
                .ok_or_else(|| refused(format!("the ruleset `{}` has none", log.header.ruleset)))?;
            catch_panic(|| notation.write(&log))?.map_err(|cause| refused(cause.to_string()))?
        }
    };
    Ok((bytes, (!report.verdict.is_storable()).then(|| format!("warning: {}", fault()))))
}
