//! `reprise impact`

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};

use reprise_core::Ruleset;
use reprise_verifier::Verdict;
use reprise_verifier::golden::changed_content;
use reprise_verifier::impact::{Impact, impact, impact_on_record};
use serde::Serialize;
use serde_json::{Map, json};

use crate::context::Context;
use crate::edits;
use crate::error::{Error, FAULT, REJECTED, Result, exit_code};
use crate::inputs::{Input, Inputs, Origin};
use crate::options::Jobs;
use crate::output::{self, Out, counted};
use crate::verdicts::Line;

/// How many fields of a run are shown to people.
const SHOWN: usize = 6;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Files, folders, `-` for standard input, or run ids in the journal
    #[arg(value_name = "LOG or DIR", required_unless_present = "all")]
    logs: Vec<PathBuf>,

    /// Play every run in the journal
    #[arg(long)]
    all: bool,

    /// A folder of edited content files; `rules RULESET --out DIR` writes them. Without it or --to, the new
    /// rules are those of the last --game of each name
    #[arg(long, value_name = "DIR")]
    content: Option<PathBuf>,

    /// Play the logs of this game under another of its versions, such as xiangqi@2, with any --content for that
    #[arg(long, value_name = "RULESET[@VERSION]")]
    to: Option<String>,

    #[command(flatten)]
    jobs: Jobs,
}

#[derive(Serialize)]
struct Changed<'a> {
    #[serde(flatten)]
    origin: &'a Origin,
    run: Option<reprise_core::Hash>,
    #[serde(flatten)]
    impact: &'a Impact,
}

#[derive(Default, Serialize)]
struct Totals {
    compared: u64,
    changed: u64,
    flips: u64,
    illegal: u64,
    /// Logs of a ruleset or version that is not edited.
    other_rules: u64,
    rejected: u64,
}

pub(crate) fn run(args: Args, context: &Context) -> Result<u8> {
    if args.content.is_none() && args.to.is_none() && context.given_games().next().is_none() {
        return Err(Error::usage(
            "give the new rules: --content DIR, --to RULESET@VERSION, or --game FILE",
        ));
    }
    let edited = args.content.as_deref().map(|folder| edits::read(folder, &context.registry));
    let pairs = edited.transpose()?.unwrap_or_default();
    let edited_from = |old: &Ruleset| {
        pairs.iter().find(|(it, _)| it.identity() == old.identity()).map(|(_, new)| new)
    };
    let target = args.to.as_deref().map(|named| context.ruleset(named)).transpose()?;
    let target = target.map(|target| edited_from(target).unwrap_or(target));
    let inputs = Inputs::find(context, &args.logs, args.all)?;
    let progress = output::progress(inputs.total());
    let mut out = Out::new();
    let mut totals = Totals::default();
    let mut exit = 0;

    let registry = &context.registry;
    let lacks_old_build = AtomicBool::new(false);
    let work = |input: Input| -> Result<_> {
        let (origin, judged) = input.verify(registry)?;
        let played = judged.log.and_then(|log| {
            let own = registry.for_header(&log.header).ok();
            let is_of_game = |new: &&Ruleset| new.identity().name == log.header.ruleset;
            let rebuilt = || context.given_games().filter(is_of_game).last();
            let new = match target {
                Some(target) => Some(target).filter(is_of_game)?,
                None => own.and_then(edited_from).or_else(rebuilt)?,
            };
            match own {
                Some(old) => judged.report.verdict.is_storable().then(|| impact(&log, old, new)),
                None if judged.report.verdict == Verdict::Unsupported && log.seal.is_some() => {
                    lacks_old_build.store(true, Ordering::Relaxed);
                    Some(impact_on_record(&log, new))
                }
                None => None,
            }
        });
        Ok((origin, judged.report, played))
    };
    args.jobs.pool()?.map(inputs.logs(), Input::size, work, |group| {
        progress.inc(group.len() as u64);
        progress.suspend(|| {
            for compared in group {
                let Ok((origin, report, played)) =
                    compared.map_err(|error| exit = output::report(error))
                else {
                    continue;
                };
                match played {
                    None if report.verdict.is_storable() => totals.other_rules += 1,
                    None => {
                        totals.rejected += 1;
                        exit = exit.max(exit_code(report.verdict.severity()));
                        output::aside(Line { origin: &origin, report: &report });
                    }
                    Some(Err(fault)) => {
                        totals.rejected += 1;
                        exit = FAULT;
                        output::aside(format_args!("error: {origin}: {fault}"));
                    }
                    Some(Ok(None)) => totals.compared += 1,
                    Some(Ok(Some(impact))) => {
                        totals.compared += 1;
                        totals.changed += 1;
                        totals.flips += impact.flips.len() as u64;
                        totals.illegal += u64::from(impact.illegal.is_some());
                        exit = exit.max(REJECTED);
                        let changed = Changed { origin: &origin, run: report.run, impact: &impact };
                        if context.json { out.json(&changed) } else { show(&changed, &mut out) }?;
                    }
                }
            }
            out.flush()
        })
    })?;
    progress.finish_and_clear();
    if lacks_old_build.into_inner() {
        output::aside(
            "note: some logs were compared with their recorded hashes only; to see the fields that \
             differ, give their old build with an earlier --game, or store it in the journal",
        );
    }

    let content = pairs
        .iter()
        .map(|(old, new)| (edits::short_name(old, registry), changed_content(old, new)));
    if context.json {
        let content: Map<_, _> = content.map(|(name, it)| (name, json!(it))).collect();
        out.json(&json!({"summary": totals, "edits": content}))?;
    } else {
        for (name, fields) in content {
            out.line(format_args!("{name}: {} edited", counted(fields.len() as u64, "field")))?;
            fields.iter().try_for_each(|field| out.line(format_args!("  {field}")))?;
        }
        let Totals { compared, changed, flips, illegal, other_rules, rejected } = totals;
        out.line(format_args!(
            "{changed} of {} changed, {} flipped, {illegal} with an illegal command; \
             left out: {other_rules} of other rules, {rejected} rejected",
            counted(compared, "run"),
            counted(flips, "battle"),
        ))?;
    }
    out.flush()?;
    if totals.compared + totals.rejected == 0 && exit == 0 {
        return Err(Error::usage(
            "no log is of a rules version that --content edits, or of a game that --to or --game gives; for logs \
             of an older version, edit the files of `rules RULESET@VERSION --out DIR`, or give --to RULESET",
        ));
    }
    Ok(exit)
}

fn show(Changed { origin, run, impact }: &Changed<'_>, out: &mut Out) -> Result<()> {
    let run = run.map(|run| format!("{run:.12}")).unwrap_or_default();
    out.line(format_args!("{origin} {run} changes from event {}", impact.event))?;
    impact.fields.iter().take(SHOWN).try_for_each(|field| out.line(format_args!("  {field}")))?;
    if impact.fields.len() > SHOWN {
        out.line(format_args!("  and {} more", impact.fields.len() - SHOWN))?;
    }
    if let Some(it) = &impact.effect {
        for (when, told) in [("was", &it.old), ("is ", &it.new)] {
            let told = told.as_deref().unwrap_or("past the event's end");
            out.line(format_args!("  {}.{} {when} {told}", impact.event, it.number))?;
        }
    }
    for it in &impact.flips {
        let battle = it.battle;
        let event = it.event;
        out.line(format_args!(
            "  battle {battle} flips at event {event}: {} -> {}",
            it.old, it.new
        ))?;
    }
    if let Some(it) = &impact.illegal {
        out.line(format_args!("  event {} is illegal: {} [{}]", it.event, it.message, it.code))?;
    }
    match &impact.new_outcome {
        same if *same == impact.old_outcome => out.line("  the outcome is the same"),
        Some(new) => out.line(format_args!("  outcome: {} -> {new}", json!(impact.old_outcome))),
        None => out.line("  the commands no longer reach an outcome"),
    }
}
