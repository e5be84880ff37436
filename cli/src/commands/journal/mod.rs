//! `reprise journal`: checks, backups, restores, salvage and removals.

mod backup;
mod cancel_move;
mod erasures;
mod evidence;
mod membership;
mod prune;
mod restore;

use std::path::{Path, PathBuf};

use reprise_core::Hash;
use reprise_journal::{Checked, Removal, RemovalCause, is_of_format_1};
use serde_json::{Value, json};

use crate::context::Context;
use crate::error::{REJECTED, Result};
use crate::output::{self, Out, counted};

/// How many of the newest erasures and prunings are listed for people.
const SHOWN_REMOVALS: usize = 20;

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Check every chain and index, and print the journal's head
    Check {
        /// A head that was noted earlier, which must still be in the journal's history
        #[arg(long, value_name = "HEAD")]
        expect: Option<Hash>,
    },
    /// Write the journal's commits to a new file
    Backup(backup::Args),
    /// Build the journal from a whole backup and any later ones, or from the stream of `serve --nats`
    Restore(restore::Args),
    /// Let a journal go on here after `backup --move`, if it has not been used at its new place
    CancelMove(cancel_move::Args),
    /// Let a restored journal use a NATS stream, or fill one that has lost commits. Never do this in a drill
    Join,
    /// Let a journal that has shared a NATS stream with other machines take writes by itself
    Leave {
        /// This machine was the last to lead. Without this, the journal counts as restored, which voids its open runs
        #[arg(long)]
        last_leader: bool,
    },
    /// Recover what can be read of a damaged journal into a new folder, without changing it
    Salvage {
        /// A new or empty folder
        #[arg(long, value_name = "DIR")]
        out: PathBuf,
    },
    /// Drop the logs of old runs, and give their space back. Ratings, ranks and verdicts stay
    Prune(prune::Args),
    /// List the erasures, without any name, or apply such a list again after a restore
    Erasures(erasures::Args),
    /// List the logs that were turned down, or write one out
    Evidence(evidence::Args),
}

pub(crate) fn run(args: Args, context: &Context) -> Result<u8> {
    let mut out = Out::new();
    let exit = match args.command {
        Command::Backup(args) => return backup::run(args, context),
        Command::CancelMove(args) => return cancel_move::run(args, context),
        Command::Join => return membership::join(context),
        Command::Leave { last_leader } => return membership::leave(last_leader, context),
        Command::Restore(args) => return restore::run(args, context),
        Command::Prune(args) => return prune::run(args, context),
        Command::Erasures(args) => return erasures::run(args, context),
        Command::Evidence(args) => return evidence::run(args, context),
        Command::Check { expect } => {
            let checked = context.journal()?.check(expect)?;
            let is_proof =
                expect.map(|head| checked.rewritten_commits == 0 || !is_of_format_1(head));
            let more =
                json!({"expected_at": checked.expected_at, "expected_proves_contents": is_proof});
            show(&mut out, context, "sound", &checked, more)?;
            if let Some(commit) = checked.expected_at.filter(|_| !context.json) {
                out.line(format_args!("the expected head is that of commit {commit}"))?;
                if is_proof == Some(false) {
                    out.line("that head is of format 1, so it does not prove what the rewritten commits hold; \
                              only a head from after their erasure does")?;
                }
            }
            0
        }
        Command::Salvage { out: folder } => salvage(&mut out, context, &folder)?,
    };
    out.flush().map(|()| exit)
}

fn salvage(out: &mut Out, context: &Context, folder: &Path) -> Result<u8> {
    let salvaged = reprise_journal::salvage(context.own_folder("journal salvage")?, folder)?;
    let lost =
        salvaged.lost.iter().map(|it| json!({"commit": it.commit, "run": it.run, "what": it.what}));
    let more = json!({"runs_lost": salvaged.runs_lost, "lost": lost.collect::<Value>()});
    show(out, context, &format!("salvaged into {}", folder.display()), &salvaged.journal, more)?;
    if !context.json {
        for loss in &salvaged.lost {
            let run = loss.run.map(|run| format!(", run {run}")).unwrap_or_default();
            out.line(format_args!("lost from commit {}{run}: {}", loss.commit, loss.what))?;
        }
        match salvaged.lost.len() {
            0 => out.line("nothing is lost"),
            _ => out.line(format_args!("{} lost in all", counted(salvaged.runs_lost, "run"))),
        }?;
    }
    Ok(if salvaged.lost.is_empty() { 0 } else { REJECTED })
}

/// What a journal holds. `more` has further fields for the JSON.
fn show(
    out: &mut Out,
    context: &Context,
    state: &str,
    journal: &Checked,
    more: Value,
) -> Result<()> {
    let Checked { position, runs, rejections, evidence_bytes, keys, .. } = *journal;
    if context.json {
        let mut line = json!({
            "commits": position.commit,
            "head": position.head,
            "runs": runs,
            "rejections": rejections,
            "evidence_bytes": evidence_bytes,
            "keys": keys,
            "removals": journal.removals.iter().map(removal_as_json).collect::<Value>(),
            "unfinished_removals": journal.unfinished_removals,
            "rewritten_commits": journal.rewritten_commits,
        });
        more.as_object().into_iter().flatten().for_each(|(key, value)| line[key] = value.clone());
        return out.json(&line);
    }
    let counts = [
        (position.commit, "commit"),
        (runs, "run"),
        (rejections, "rejected log"),
        (keys, "public key"),
    ];
    out.line(format_args!(
        "{state}: {}",
        counts.map(|(count, noun)| counted(count, noun)).join(", ")
    ))?;
    out.line(format_args!("head {}", position.head))?;
    show_removals(out, journal)
}

fn removal_as_json(removal: &Removal) -> Value {
    let Removal { number, cause, time, commit, runs, .. } = *removal;
    let cause = output::removal_cause(cause);
    json!({"number": number, "cause": cause, "at": output::time(time), "commit": commit, "runs": runs})
}

fn show_removals(out: &mut Out, journal: &Checked) -> Result<()> {
    let (earlier, shown) =
        journal.removals.split_at(journal.removals.len().saturating_sub(SHOWN_REMOVALS));
    if !earlier.is_empty() {
        let erasures = earlier.iter().filter(|it| it.cause == RemovalCause::Erasure).count() as u64;
        let prunings = counted(earlier.len() as u64 - erasures, "pruning");
        out.line(format_args!(
            "{} and {prunings}, which --json lists, and then:",
            counted(erasures, "erasure")
        ))?;
    }
    for &Removal { cause, time, commit, runs, .. } in shown {
        let logs = counted(runs, "run log");
        out.line(format_args!("{cause} at {}, in commit {commit}: {logs}", output::time(time)))?;
    }
    if let count @ 1.. = journal.unfinished_removals {
        out.line(format_args!("the last {count} of those have yet to reach the files; a service finishes that as it starts"))?;
    }
    match journal.rewritten_commits {
        0 => Ok(()),
        count => out
            .line(format_args!("erasures have rewritten {} of format 1", counted(count, "commit"))),
    }
}
