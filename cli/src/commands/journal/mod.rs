//! `reprise journal`: checks, backups, restores and salvage.

mod backup;
mod evidence;
mod restore;

use std::path::{Path, PathBuf};

use reprise_core::Hash;
use reprise_journal::Checked;
use serde_json::{Value, json};

use crate::context::Context;
use crate::error::{REJECTED, Result};
use crate::output::{Out, counted};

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
    /// Recover what can be read of a damaged journal into a new folder, without changing it
    Salvage {
        /// A new or empty folder
        #[arg(long, value_name = "DIR")]
        out: PathBuf,
    },
    /// List the logs that were turned down, or write one out
    Evidence(evidence::Args),
}

pub(crate) fn run(args: Args, context: &Context) -> Result<u8> {
    let mut out = Out::new();
    let exit = match args.command {
        Command::Backup(args) => return backup::run(args, context),
        Command::Restore(args) => return restore::run(args, context),
        Command::Evidence(args) => return evidence::run(args, context),
        Command::Check { expect } => {
            let checked = context.journal()?.check(expect)?;
            show(
                &mut out,
                context,
                "sound",
                &checked,
                json!({"expected_at": checked.expected_at}),
            )?;
            if let Some(commit) = checked.expected_at.filter(|_| !context.json) {
                out.line(format_args!("the expected head is that of commit {commit}"))?;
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
    out.line(format_args!("head {}", position.head))
}
