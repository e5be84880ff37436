//! `reprise explain`

use std::path::PathBuf;

use reprise_core::catch_panic;
use reprise_core::log::{Log, binary, text};
use reprise_verifier::explain::{Explanation, explain};
use reprise_verifier::{Verdict, verify};

use crate::context::Context;
use crate::error::{Error, Result, UNREADABLE, exit_code};
use crate::inputs::{LiveRuns, OneLog};
use crate::output::{self, Out, counted};
use crate::save::Target;
use crate::verdicts::grounds;

/// How many legal commands, and how many fields, a person is shown.
const SHOWN: usize = 12;

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    log: OneLog,

    /// Write the shortest start of the log that shows the fault: binary if FILE ends in .rpl, else text
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,

    #[command(flatten)]
    live: LiveRuns,
}

pub(crate) fn run(args: Args, context: &Context) -> Result<u8> {
    if args.out.as_ref().is_some_and(|path| path.as_os_str() == "-") {
        return Err(Error::usage("the explanation goes to standard output; give --out a file"));
    }
    let target = Target::new(context, args.out.as_deref(), |path| args.log.is(path))?
        .private(args.live.include_live);
    let entry = match args.out {
        Some(_) => args.log.fetch_to_write(&args.live, context)?,
        None => args.log.fetch(context)?,
    };
    let explained = explain(verify(&entry, &context.registry), &context.registry);
    let mut out = Out::new();
    if context.json { out.json(&explained) } else { tell(&mut out, &explained) }?;
    out.flush()?;

    match (&args.out, &explained.prefix) {
        (Some(path), Some(prefix)) => {
            let bytes = encode(prefix, !target.has_ending("rpl"), context)?;
            target.put(&bytes)?;
            let events = counted(prefix.events.len() as u64, "event");
            output::aside(format_args!("wrote {events} to {}", path.display()));
        }
        (Some(_), None) => output::aside("nothing is written: no shorter log shows a fault"),
        (None, _) => {}
    }
    Ok(exit_code(explained.report.verdict.severity()))
}

fn encode(log: &Log, as_text: bool, context: &Context) -> Result<Vec<u8>> {
    if !as_text {
        return Ok(binary::write(log));
    }
    let ruleset = context.registry.for_encoding(&log.header)?;
    let written = catch_panic(|| text::write(log, ruleset))?.map(String::into_bytes);
    written.map_err(|why| {
        Error::new(UNREADABLE, format_args!("it has no text form ({why}); write .rpl"))
    })
}

fn tell(out: &mut Out, explained: &Explanation) -> Result<()> {
    let Explanation { report, action, ticks, before, changes, .. } = explained;
    out.line(format_args!("{}: {}", report.verdict, grounds(report)))?;
    out.line(meaning(report.verdict))?;
    let Some(before) = before.as_ref().filter(|_| !report.verdict.is_storable()) else {
        return Ok(());
    };

    if let Some((at, event)) = report.at.zip(action.as_ref()) {
        out.lines(&format!("\nEvent {at} is {event}"))?;
    }
    match *ticks {
        Some([first, last]) if first == last => {
            out.line(format_args!("The fault is in tick {first}."))?
        }
        Some([first, last]) => {
            out.line(format_args!("It holds the ticks from {first} to {last}."))?
        }
        None => {}
    }
    let after =
        before.tick.map_or_else(|| format!("event {}", before.at), |tick| format!("tick {tick}"));
    out.lines(&format!("\nThe state after {after}:"))?;
    out.lines(&before.drawing.clone().unwrap_or_else(|| format!("{:#}", before.state)))?;
    if !changes.is_empty() {
        out.list("Under these rules the event changes", changes, SHOWN)?;
    } else if !before.legal.is_empty() {
        let title = if report.at.is_some() { "Legal instead" } else { "Legal next" };
        out.list(title, &before.legal, SHOWN)?;
    }
    Ok(())
}

fn meaning(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Verified => "Nothing is wrong with it.",
        Verdict::Stated => "Its moves are legal. Its result is only the record's word.",
        Verdict::Tampered => "The log was changed or damaged after it was sealed.",
        Verdict::IllegalSetup => "No run can start from this header.",
        Verdict::IllegalCommand => "These rules do not allow the command in that state.",
        Verdict::Diverged => {
            "Its writer reached another state: a forgery, or a build that plays differently. \
             `reprise diff` of a trace from each build names the field."
        }
        Verdict::FalseClaim => "Every command is legal, and the seal claims another outcome.",
        Verdict::Incomplete => "All that is there is legal, and it does not reach a sealed end.",
        Verdict::Unsupported => "This build cannot judge it. That is no sign of cheating.",
        Verdict::Malformed => "It cannot be read as a log.",
        Verdict::EngineFault => "This is a bug in the rules, and not the player's doing.",
        _ => "It falls short of what was required of it.",
    }
}
