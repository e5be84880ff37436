//! `reprise receipt check`

use std::path::PathBuf;

use reprise_verifier::receipt::Receipt;
use reprise_verifier::{Report, Verdict};
use serde_json::json;

use super::trust;
use crate::context::Context;
use crate::error::{Error, REJECTED, Result, exit_code};
use crate::inputs::Inputs;
use crate::output::{self, Out};
use crate::verdicts::grounds;

#[derive(clap::Args)]
pub(super) struct Args {
    /// A file with one receipt a line, `-` for standard input, or the token itself
    receipt: PathBuf,

    /// Check offline with these public keys (a JWKS or a JWK), and not with the journal's
    #[arg(long, value_name = "FILE")]
    keys: Option<PathBuf>,

    /// Also play this log again, and check that the receipt is for it
    #[arg(long, value_name = "LOG")]
    log: Option<PathBuf>,

    /// Exit 0 for the receipt of a record whose result is only stated
    #[arg(long)]
    allow_stated: bool,
}

pub(super) fn run(args: Args, context: &Context) -> Result<u8> {
    let all = trust::check_all(context, &args.receipt, args.keys.as_deref(), args.log.as_slice())?;
    let mut log = args.log.map(|log| play(context, log, args.keys.is_some())).transpose()?;
    if let Some(log) = &mut log {
        all.iter().flatten().for_each(|receipt| receipt.claims.vouch_for(log));
    }

    let mut out = Out::new();
    let mut exit = 0;
    for checked in all {
        let checked = checked.and_then(|receipt| {
            log.as_ref().map_or(Ok(()), |log| receipt.claims.matches(log)).map(|()| receipt)
        });
        let receipt = checked.as_ref().ok();
        let error = checked.as_ref().err();
        exit = exit.max(error.map_or(0, |error| exit_code(error.severity())));
        let is_stated = |receipt: &Receipt| receipt.claims.verdict == Verdict::Stated.to_string();
        if receipt.is_some_and(is_stated) && !args.allow_stated {
            output::aside("the receipt's result is only stated; it fails without --allow-stated");
            exit = exit.max(REJECTED);
        }
        if context.json {
            out.json(&json!({
                "valid": receipt.is_some(),
                "code": error.map(|error| error.code()),
                "message": error.map(ToString::to_string),
                "kid": receipt.map(|receipt| &receipt.kid),
                "claims": receipt.map(|receipt| &receipt.claims),
                "log": log,
            }))?;
        } else {
            out.line(match &checked {
                Ok(receipt) => format!("valid    {}", summary(receipt)),
                Err(error) => format!("invalid  {error} [{}]", error.code()),
            })?;
        }
    }
    out.flush()?;
    if let Some(log) = log.filter(|log| !log.verdict.is_storable()) {
        output::aside(format_args!("the log is {}: {}", log.verdict, grounds(&log)));
    }
    Ok(exit)
}

/// Verifies the log that `path` names. A file with several logs is refused, since the others could seem to be
/// covered by the receipt.
fn play(context: &Context, path: PathBuf, offline: bool) -> Result<Report> {
    let name = path.display().to_string();
    if offline && name != "-" {
        // What is not a file would be looked for in the journal.
        path.metadata().map_err(|error| Error::io(&name, error))?;
    }
    let mut logs = Inputs::find(context, &[path], false)?.logs();
    let (Some(log), None) = (logs.next(), logs.next()) else {
        return Err(Error::usage(format_args!(
            "{name} is not one log; `verify --receipt` checks many"
        )));
    };
    let (_, judged) = log.verify(&context.registry)?;
    Ok(judged.report)
}

fn summary(Receipt { claims, .. }: &Receipt) -> String {
    format!(
        "{:.12} {}  {} ({})  {}  {}, {}  accepted {}",
        claims.run,
        claims.ruleset,
        claims.verdict,
        claims.assurance,
        claims.players.join(", "),
        output::counted(claims.events.into(), "event"),
        claims.outcome,
        claims.accepted_at,
    )
}
