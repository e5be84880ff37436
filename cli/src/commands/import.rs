//! `reprise import`

use std::path::PathBuf;

use reprise_core::Registry;
use reprise_core::log::{Log, SealedLog};
use reprise_journal::{Judgement, NewRejection, Stored};
use reprise_service::access::{ImportError, WriteResults, in_batches, judgement};
use reprise_verifier::{Report, Unproved, custody, judge, verify};
use serde::Serialize;

use crate::context::Context;
use crate::error::{Error, FAULT, Result};
use crate::inputs::{Input, Inputs, Origin};
use crate::options::Jobs;
use crate::output::{self, Out};
use crate::verdicts::{Line, Tally, grounds};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Files, folders, or `-` for standard input
    #[arg(value_name = "FILE or DIR", required = true)]
    logs: Vec<PathBuf>,

    #[command(flatten)]
    jobs: Jobs,
}

/// What became of a log.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum ImportResult {
    /// It is stored now.
    New,
    /// It was stored before.
    Already,
    /// It did not pass, or the journal holds different events under the same run id.
    Refused,
}

impl ImportResult {
    pub(super) fn of(answer: &std::result::Result<Stored, ImportError>) -> Self {
        match answer {
            Ok(Stored::New) => Self::New,
            Ok(_) => Self::Already,
            Err(_) => Self::Refused,
        }
    }
}

#[derive(Serialize)]
struct Imported<'a> {
    #[serde(flatten)]
    line: Line<'a>,
    import: ImportResult,
}

/// Verifies a log that a bot has just played. That fails only if the rules are not deterministic.
pub(super) fn verify_bot_run(log: Log, registry: &Registry) -> Result<(SealedLog, Judgement)> {
    let judged = judge(log.into(), registry);
    let report = judged.report.clone();
    let log = judged.into_storable_log().ok_or_else(|| {
        Error::new(FAULT, format_args!("a bot's run is {}: {}", report.verdict, grounds(&report)))
    })?;
    Ok((log, judgement(&report)))
}

/// Stores logs that passed. With none to store, no journal is made.
pub(super) fn store(context: &Context, logs: &[(SealedLog, Judgement)]) -> Result<WriteResults> {
    if logs.is_empty() {
        return Ok(Vec::new());
    }
    let journal = context.journal_to_write()?;
    logs.iter().try_for_each(|(log, _)| context.store_game_of(&log.header, journal))?;
    Ok(journal.accept(logs)?)
}

/// One log on its way into the journal.
struct PendingImport {
    origin: Origin,
    report: Report,
    /// The log, if it passed, and the bytes that it came as.
    log: Option<SealedLog>,
    bytes: Option<Vec<u8>>,
    result: ImportResult,
}

/// Stores the logs that passed as runs, and keeps those that are refused as evidence.
fn store_group(context: &Context, group: &mut [PendingImport]) -> Result<()> {
    for each in group.iter_mut().filter(|it| it.report.unproved.contains(&Unproved::Opponents)) {
        let Some(log) = each.log.take() else { continue };
        let mut judged = judge(log.into_log().into(), &context.registry);
        custody::prove(&mut judged, &context.journal_to_write()?, &context.registry)?;
        each.report = judged.report.clone();
        each.log = judged.into_storable_log();
    }
    let mut passed: Vec<_> = group.iter_mut().filter(|each| each.log.is_some()).collect();
    let logs = passed.iter_mut().filter_map(|it| Some((it.log.take()?, judgement(&it.report))));
    for (answer, each) in store(context, &logs.collect::<Vec<_>>())?.into_iter().zip(passed) {
        each.result = ImportResult::of(&answer);
        if let Err(refused) = answer {
            refused.overrule(&mut each.report);
        }
    }
    // A file that is not a log is never kept as evidence. It could be anything that a shell wildcard matched,
    // even a secret.
    let is_evidence = |it: &&mut PendingImport| {
        it.result == ImportResult::Refused && it.report.code.as_deref() != Some("not_a_log")
    };
    let refused = group.iter_mut().filter(is_evidence);
    let evidence: Vec<_> = refused
        .filter_map(|it| {
            Some(NewRejection::new(it.report.run, judgement(&it.report), it.bytes.take()?))
        })
        .collect();
    if !evidence.is_empty() {
        let journal = context.journal_to_write()?;
        in_batches(evidence, |it| it.bytes.len(), |batch| journal.reject(batch))?;
    }
    Ok(())
}

pub(crate) fn run(args: Args, context: &Context) -> Result<u8> {
    let mut files = args.logs.iter().filter(|path| path.exists());
    files.try_for_each(|path| context.check_outside_journal(path))?;
    let inputs = Inputs::find(context, &args.logs, false)?;
    let registry = &context.registry;
    let skipped = inputs.skipped;
    let progress = output::progress(inputs.total());
    let mut out = Out::new();
    let mut tally = Tally::new(true);
    let mut write_results = [0_u64; 3];

    let work = |input: Input| -> Result<_> {
        let (origin, entry) = input.fetched()?;
        let judged = verify(&entry, registry);
        Ok(PendingImport {
            origin,
            report: judged.report.clone(),
            log: judged.into_storable_log(),
            bytes: Some(entry.into_bytes()).filter(|bytes| !bytes.is_empty()),
            result: ImportResult::Refused,
        })
    };
    args.jobs.pool()?.map(inputs.logs(), Input::size, work, |group| {
        let mut unread = |error| progress.suspend(|| tally.add_error(error));
        let mut group: Vec<_> =
            group.into_iter().filter_map(|pending| pending.map_err(&mut unread).ok()).collect();
        // A line is the acknowledgement, so it is printed only once its log is durable.
        store_group(context, &mut group)?;
        progress.inc(group.len() as u64);
        progress.suspend(|| {
            for PendingImport { origin, report, result: import, .. } in group {
                tally.add(&report);
                write_results[import as usize] += 1;
                let line = Line { origin: &origin, report: &report };
                if context.json {
                    out.json(&Imported { line, import })?;
                } else {
                    let result = ["stored", "present", "refused"][import as usize];
                    out.line(format_args!("{result:<8} {line}"))?;
                }
            }
            out.flush()
        })
    })?;

    progress.finish_and_clear();
    let [new, already, refused] = write_results;
    output::aside(tally.summary(skipped));
    output::aside(format_args!("{new} stored, {already} present already, {refused} refused"));
    Ok(tally.exit)
}
