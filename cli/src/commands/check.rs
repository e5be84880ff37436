//! `reprise check`

use std::path::PathBuf;

use reprise_core::simulate::Simulation;
use reprise_core::{Ruleset, Seed};
use reprise_verifier::check::{self, Case, CheckError, Finding, Origin};
use serde_json::{Map, Value, json};

use crate::context::Context;
use crate::error::{Error, FAULT, REJECTED, Result, UNREADABLE};
use crate::inputs::{Input, Inputs};
use crate::options::{Jobs, parse_setup};
use crate::output::{self, Out};
use crate::{escape, fresh};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The game to check; `reprise rules` lists them
    ruleset: String,

    /// Check these logs, and not the bot's runs: files, folders, `-` or run ids
    #[arg(value_name = "LOG or DIR", conflicts_with_all = ["runs", "seed", "setup"])]
    logs: Vec<PathBuf>,

    /// How many runs the bot plays
    #[arg(long, value_name = "N", default_value_t = 4)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    runs: u32,

    /// Any text, or 64 hex digits. The runs are those of `simulate` with the same seed
    #[arg(long, value_name = "S", default_value = "0", allow_negative_numbers = true)]
    seed: String,

    /// Fix keys of the setup; the bot chooses the rest
    #[arg(long, value_name = "JSON or @FILE", value_parser = parse_setup)]
    setup: Option<Map<String, Value>>,

    #[command(flatten)]
    jobs: Jobs,
}

/// What ends a check early.
enum Stop {
    Found(Box<Finding>),
    Failed(Error),
}

impl From<CheckError> for Stop {
    fn from(error: CheckError) -> Self {
        match error {
            CheckError::Found(finding) => Self::Found(finding),
            CheckError::Setup(error) => Self::Failed(error.into()),
            other => Self::Failed(Error::new(FAULT, other)),
        }
    }
}

/// The number of a run's events, or `None` for a log of another game.
type Checked = std::result::Result<Option<u32>, Stop>;

pub(crate) fn run(args: Args, context: &Context) -> Result<u8> {
    let ruleset = context.ruleset(&args.ruleset)?;
    let registry = &context.registry.clone().accepting_rebuilds();
    let mut arguments = context.game_options.sandbox.arguments();
    arguments.push("check-answer".to_owned());
    let check = |ruleset: &Ruleset, case: &Case| {
        check::check(ruleset, case, &|request: &[u8]| {
            fresh::ask(&arguments, ruleset.file(), request)
        })
    };
    let pool = args.jobs.pool()?;
    let progress = output::progress(args.logs.is_empty().then_some(args.runs.into()));
    let mut runs = 0;
    let mut events = 0;
    let mut skipped = 0;
    let count = |group: Vec<Checked>| -> std::result::Result<(), Stop> {
        for checked in group {
            match checked? {
                Some(played) => {
                    runs += 1;
                    events += u64::from(played);
                }
                None => skipped += 1,
            }
        }
        Ok(())
    };

    let done = if args.logs.is_empty() {
        let mut simulation = Simulation::new(ruleset, Seed::from_phrase(&args.seed));
        simulation.setup = args.setup.clone().unwrap_or_default();
        let work = |index| -> Checked {
            let events = check(ruleset, &Case::seeded(&simulation, index)?)?;
            progress.inc(1);
            Ok(Some(events))
        };
        pool.map(0..args.runs, |_| 0, work, count)
    } else {
        let work = |input: Input| -> Checked {
            let (origin, judged) = input.verify(registry).map_err(Stop::Failed)?;
            let report = judged.report;
            if report.ruleset.is_some_and(|name| name != args.ruleset) {
                return Ok(None);
            }
            let playable =
                |log: &reprise_core::log::UnverifiedLog| registry.for_header(&log.header).ok();
            let Some((ruleset, log)) = judged.log.and_then(|it| Some((playable(&it)?, it))) else {
                let why = report.message.unwrap_or_default();
                return Err(Stop::Failed(Error::new(UNREADABLE, format_args!("{origin}: {why}"))));
            };
            let source = match origin.is_journal() {
                true => log.header.id().to_string(),
                false => origin.source.to_string(),
            };
            let events =
                check(ruleset, &Case::logged(log.into_unverified(), &source, origin.index))?;
            progress.inc(1);
            Ok(Some(events))
        };
        pool.map(Inputs::find(context, &args.logs, false)?.logs(), Input::size, work, count)
    };
    progress.finish_and_clear();

    let mut out = Out::new();
    let name = &args.ruleset;
    let others = output::counted(skipped, "log");
    match done {
        Err(Stop::Failed(error)) => return Err(error),
        Err(Stop::Found(finding)) => {
            let mut repeat = repeat(&args, &finding.origin);
            for path in &context.game_options.files {
                repeat += &format!(" --game {}", escape::shell_word(&path.display().to_string()));
            }
            if context.has_journal() || (ruleset.file().is_some() && context.names_journal()) {
                repeat += &context.journal_options();
            }
            if context.json {
                let mut line = json!(finding);
                line["passed"] = false.into();
                line["explanation"] = finding.cause.to_string().into();
                line["repeat"] = repeat.into();
                out.json(&line)?;
            } else {
                out.lines(&format!("{finding}\n  to repeat it: {repeat}"))?;
            }
            return out.flush().map(|()| REJECTED);
        }
        Ok(()) if runs == 0 => {
            return Err(Error::usage(format_args!("no log of `{name}` found, among {others}")));
        }
        Ok(()) if context.json => out.json(&json!({
            "ruleset": name, "passed": true, "runs": runs, "events": events, "skipped": skipped,
        }))?,
        Ok(()) => {
            if skipped > 0 {
                output::aside(format_args!("note: skipped {others} of other games"));
            }
            let runs = output::counted(runs, "run");
            let events = output::counted(events, "event");
            out.line(format_args!("{name} plays alike in every pass: {runs}, {events}"))?;
        }
    }
    out.flush().map(|()| 0)
}

/// The command line that reaches a finding again.
fn repeat(args: &Args, origin: &Origin) -> String {
    let mut words = vec![std::env::args_os().next().unwrap_or_default().display().to_string()];
    words.extend(["check".to_owned(), args.ruleset.clone()]);
    match origin {
        Origin::Seeded { index, .. } => {
            words.extend([format!("--seed={}", args.seed), format!("--runs={}", index + 1)]);
            words.extend(args.setup.iter().map(|setup| format!("--setup={}", json!(setup))));
        }
        Origin::Log { source, .. } => words.push(source.clone()),
        _ => {}
    }
    words.iter().map(|word| escape::shell_word(word)).collect::<Vec<_>>().join(" ")
}

/// The other end of the pass in a fresh process.
pub(crate) fn answer(context: &Context) -> Result<u8> {
    let folder = fresh::asked().ok_or_else(|| Error::usage("only `check` runs this command"))?;
    let registry = context.registry.clone().accepting_rebuilds();
    fresh::answer(&folder, &registry).map(|()| 0).map_err(|why| Error::new(FAULT, why))
}
