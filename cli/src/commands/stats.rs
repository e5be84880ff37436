//! `reprise stats`

use std::collections::BTreeMap;
use std::path::PathBuf;

use reprise_verifier::stats::{self, Stats, Totals};

use crate::context::Context;
use crate::edits;
use crate::error::{Error, Result};
use crate::inputs::{Input, Inputs};
use crate::options::Jobs;
use crate::output::{self, Out};
use crate::verdicts::{Line, Tally};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Files, folders, `-` for standard input, or run ids in the journal
    #[arg(value_name = "LOG or DIR", required_unless_present = "all")]
    logs: Vec<PathBuf>,

    /// Count every run in the journal
    #[arg(long)]
    all: bool,

    /// Also read runs that were played with this folder of edited content files
    #[arg(long, value_name = "DIR")]
    content: Option<PathBuf>,

    #[command(flatten)]
    jobs: Jobs,
}

pub(crate) fn run(args: Args, context: &Context) -> Result<u8> {
    let inputs = Inputs::find(context, &args.logs, args.all)?;
    let registry = &edits::beside(args.content.as_deref(), &context.registry)?;
    let skipped = inputs.skipped;
    let progress = output::progress(inputs.total());
    let mut totals = Totals::default();
    let mut tally = Tally::new(true);

    let work = |input: Input| -> Result<_> {
        let (origin, judged) = input.verify(registry)?;
        Ok((origin, stats::count(judged, registry)))
    };
    args.jobs.pool()?.map(inputs.logs(), Input::size, work, |group| {
        progress.inc(group.len() as u64);
        for counted in group {
            let unread = |error| progress.suspend(|| tally.add_error(error));
            let Ok((origin, (report, counted))) = counted.map_err(unread) else { continue };
            tally.add(&report);
            if counted.is_none() {
                progress.suspend(|| output::aside(Line { origin: &origin, report: &report }));
            }
            totals.add(counted);
        }
        Ok::<_, Error>(())
    })?;
    progress.finish_and_clear();

    let mut out = Out::new();
    let stats = totals.finish();
    if context.json { out.json(&stats) } else { tables(&stats, &mut out) }?;
    out.flush()?;
    output::aside(tally.summary(skipped));
    Ok(tally.exit)
}

fn tables(stats: &Stats, out: &mut Out) -> Result<()> {
    let total = |name, count: u64| format!("{name:<32} {count:>11}");
    out.line(total("runs", stats.runs))?;
    out.line(total("rejected", stats.rejected))?;
    out.line(total("events", stats.events))?;
    if stats.battles > 0 {
        out.line(total("battles", stats.battles))?;
        let share = percent(stats.round_limit, stats.battles);
        out.line(format_args!("{} {share:>7}", total("  at the round limit", stats.round_limit)))?;
        out.line(total("unit turns", stats.unit_turns))?;
    }
    shares("effect", "count", &stats.effects, out)?;
    for (ruleset, outcomes) in &stats.outcomes {
        shares(&format!("{ruleset} outcome"), "runs", outcomes, out)?;
    }
    for (ruleset, groups) in &stats.win_rates {
        for (group, records) in groups {
            let title = format!("{ruleset} {group}");
            out.line("")?;
            out.line(format_args!("{title:<32} {:>11} {:>7} {:>7}", "battles", "won", "drawn"))?;
            let mut rows: Vec<_> = records.iter().collect();
            let rate = |wins: u64, battles: u64| wins as f64 / battles as f64;
            rows.sort_by(|(_, a), (_, b)| {
                rate(b.wins, b.battles).total_cmp(&rate(a.wins, a.battles))
            });
            for (name, record) in rows {
                let [won, drawn] =
                    [record.wins, record.draws].map(|it| percent(it, record.battles));
                out.line(format_args!("  {name:<30} {:>11} {won:>7} {drawn:>7}", record.battles))?;
            }
        }
    }
    Ok(())
}

/// A table of counts, the largest first, each with its share of their sum.
fn shares(title: &str, unit: &str, counts: &BTreeMap<String, u64>, out: &mut Out) -> Result<()> {
    if counts.is_empty() {
        return Ok(());
    }
    out.line("")?;
    out.line(format_args!("{title:<32} {unit:>11} {:>7}", "share"))?;
    let sum = counts.values().sum();
    let mut rows: Vec<_> = counts.iter().collect();
    rows.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    rows.into_iter().try_for_each(|(name, &count)| {
        out.line(format_args!("  {name:<30} {count:>11} {:>7}", percent(count, sum)))
    })
}

fn percent(part: u64, whole: u64) -> String {
    format!("{:.1}%", 100.0 * part as f64 / whole as f64)
}
