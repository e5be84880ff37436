//! `reprise verify`

use std::path::PathBuf;
use std::time::Duration;

use reprise_nats::Batch;
use reprise_verifier::{Assurance, Report, Verdict, custody};

use super::receipt::ReceiptSet;
use crate::broker::Nats;
use crate::context::Context;
use crate::error::{Error, FAULT, Result};
use crate::inputs::{Input, Inputs};
use crate::options::{Jobs, parse_word};
use crate::output::{self, Out};
use crate::verdicts::{Line, Tally};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Files, folders, `-` for standard input, or run ids in the journal
    #[arg(value_name = "LOG or DIR", required_unless_present = "all")]
    logs: Vec<PathBuf>,

    /// Verify every run in the journal
    #[arg(long)]
    all: bool,

    /// Pass only logs that have a valid receipt here: a file with one a line, `-`, or the token
    #[arg(long, value_name = "FILE")]
    receipt: Option<PathBuf>,

    /// Check receipts with these public keys (a JWKS or a JWK), and not with the journal's
    #[arg(long, value_name = "FILE", requires = "receipt")]
    keys: Option<PathBuf>,

    /// Pass only logs with at least this assurance, which a receipt or a named journal must prove:
    /// replayed, ticketed or refereed
    #[arg(long, value_name = "ASSURANCE", value_parser = parse_word::<Assurance>)]
    require: Option<Assurance>,

    /// Exit 0 for a record whose moves are legal and whose result is only stated. Anyone can write
    /// such a record, with any result
    #[arg(long)]
    allow_stated: bool,

    #[command(flatten)]
    jobs: Jobs,

    #[command(flatten)]
    nats: Nats,

    /// Give up when the workers send no verdict for this long
    #[arg(long, value_name = "SECONDS", default_value_t = 60, requires = "nats")]
    #[arg(help_heading = "NATS", value_parser = clap::value_parser!(u32).range(1..))]
    nats_wait: u32,
}

pub(crate) fn run(args: Args, context: &Context) -> Result<u8> {
    let read = |receipts| ReceiptSet::read(context, receipts, args.keys.as_deref(), &args.logs);
    let receipt_set = args.receipt.as_deref().map(read).transpose()?;
    let inputs = Inputs::find(context, &args.logs, args.all)?;
    let registry = &context.registry;
    let skipped = inputs.skipped;
    let needs_proof = args.require > Some(Assurance::Replayed) && receipt_set.is_none();
    let has_witness = context.has_journal() || (needs_proof && context.names_journal());
    let witness = has_witness.then(|| context.journal()).transpose()?;
    let patience = Duration::from_secs(args.nats_wait.into());
    let batch = args
        .nats
        .broker()?
        .map(|broker| Batch::open(broker, registry.clone(), patience))
        .transpose()?;
    let progress = output::progress(inputs.total());
    let mut out = Out::new();
    let mut tally = Tally::new(args.allow_stated);

    let work = |(input, report): (Input, Option<Report>)| -> Result<_> {
        let (origin, mut judged) = match report {
            Some(report) => input.judged(report, registry),
            None => input.verify(registry)?,
        };
        if let Some(witness) = witness {
            custody::prove(&mut judged, &witness, registry).map_err(|failure| {
                Error::new(FAULT, format_args!("cannot check the custody of {origin}: {failure}"))
            })?;
        }
        let mut report = judged.report;
        if let Some(receipt_set) = &receipt_set {
            receipt_set.authorize(&mut report);
        }
        if let Some(least) = args.require {
            report.require(least);
        }
        if report.verdict == Verdict::Stated && !args.allow_stated {
            report.message.get_or_insert_default().push_str("; it fails without --allow-stated");
        }
        Ok((origin, report))
    };
    let mut failure = None;
    let logs: Box<dyn Iterator<Item = _>> = match batch {
        Some(batch) => Box::new(
            batch
                .verify(inputs.logs(), |input| input.shareable(registry))
                .map_while(|next| next.map_err(|error| failure = Some(error)).ok()),
        ),
        None => Box::new(inputs.logs().map(|input| (input, None))),
    };
    args.jobs.pool()?.map(
        logs,
        |(input, _)| input.size(),
        work,
        |group| {
            progress.inc(group.len() as u64);
            progress.suspend(|| {
                for judged in group {
                    let Ok((origin, report)) = judged.map_err(|error| tally.add_error(error))
                    else {
                        continue;
                    };
                    tally.add(&report);
                    let line = Line { origin: &origin, report: &report };
                    if context.json { out.json(&line) } else { out.line(line) }?;
                }
                out.flush()
            })
        },
    )?;

    progress.finish_and_clear();
    failure.map_or(Ok(()), Err)?;
    output::aside(tally.summary(skipped));
    Ok(tally.exit)
}
