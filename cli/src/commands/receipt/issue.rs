//! `reprise receipt issue`

use std::path::{Path, PathBuf};

use serde_json::json;

use super::keys;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::output::{self, Out};
use crate::save::Target;

#[derive(clap::Args)]
pub(super) struct Args {
    /// Run ids in the journal (any unique prefix)
    #[arg(value_name = "RUN", required = true)]
    runs: Vec<String>,

    /// Write the receipts to this file, one a line, and not to standard output
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

pub(super) fn run(args: Args, context: &Context) -> Result<u8> {
    let journal = context.journal()?;
    for id in &args.runs {
        let run = journal.find(id.clone())?;
        if run.is_withdrawn {
            output::aside(format_args!(
                "warning: run {:.12} is annulled, which its receipt does not say",
                run.id
            ));
        }
    }
    let issue = || args.runs.iter().map(|id| Ok(journal.receipt(id.clone())?)).collect();
    let ((runs, tokens), _): ((Vec<_>, Vec<_>), _) = keys::announcing(journal, issue)?;

    if let Some(path) = args.out.filter(|path| path != Path::new("-")) {
        let text = tokens.join("\n") + "\n";
        let target = Target::new(context, Some(&path), |_| false)?;
        if path.is_file()
            && std::fs::read(&path).is_ok_and(|held| !held.is_empty() && held != text.as_bytes())
        {
            return Err(Error::usage(format_args!(
                "{} exists, and nothing is overwritten",
                path.display()
            )));
        }
        target.put(text.as_bytes())?;
        let count = output::counted(tokens.len() as u64, "receipt");
        output::aside(format_args!("{count} written to {}", path.display()));
        return Ok(0);
    }
    let mut out = Out::new();
    for (run, token) in runs.iter().zip(&tokens) {
        let line = json!({"run": run, "receipt": token});
        if context.json { out.json(&line) } else { out.line(token) }?;
    }
    out.flush()?;
    Ok(0)
}
