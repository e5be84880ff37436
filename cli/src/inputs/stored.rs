//! The journal's runs, as inputs.

use reprise_journal::{Filter, Removed, RunInfo};
use reprise_service::access::{Error as AccessError, JournalAccess, Listed};
use reprise_verifier::input::Entry;

use super::input::{Input, Origin, failed};
use crate::error::Error;
use crate::output;

const JOURNAL: &str = "journal";

pub(super) fn stored(run: &RunInfo, bytes: Result<Vec<u8>, AccessError>) -> Input {
    let origin = Origin {
        opened_at: Some(output::time(run.opened_at)),
        accepted_at: run.accepted_at.map(output::time),
        opened_run: (run.origin == reprise_journal::Origin::Opened).then_some(run.id),
        ..Origin::new(JOURNAL.into(), run.number - 1)
    };
    Input { origin, entry: bytes.map(Entry::binary).map_err(|error| error.to_string()) }
}

/// Refuses a run whose log is gone.
pub(crate) fn check_has_log(run: &RunInfo) -> Result<(), Error> {
    let Some(Removed { cause, time, .. }) = run.removed else { return Ok(()) };
    Err(Error::usage(format_args!(
        "the log of run {:.12} was {cause} at {}",
        run.id,
        output::time(time)
    )))
}

/// The journal's first `count` runs. Those whose logs are gone are skipped, and counted on standard error at the end.
pub(super) fn all_stored(journal: &dyn JournalAccess, count: u64) -> impl Iterator<Item = Input> {
    let mut filter = Filter::default();
    filter.limit = Some(count as usize);
    let mut runs = with_logs(journal, filter, |run| run.removed.is_none());
    let mut skipped = 0;
    std::iter::from_fn(move || {
        for next in runs.by_ref() {
            match next {
                Ok(((run, _), _)) if run.removed.is_some() => skipped += 1,
                Ok(((run, _), Some(Err(_)))) if has_lost_log(journal, &run) => skipped += 1,
                Ok(((run, _), Some(log))) => return Some(stored(&run, log)),
                Ok(((run, _), None)) => {
                    return Some(failed(JOURNAL.into(), run.number - 1, "the journal gave no log"));
                }
                Err(error) => return Some(failed(JOURNAL.into(), 0, error)),
            }
        }
        if let count @ 1.. = std::mem::take(&mut skipped) {
            let runs = output::counted(count, "run");
            output::aside(format_args!("note: skipped {runs} whose logs were erased or pruned"));
        }
        None
    })
}

/// Whether a run's log has been removed since the run was listed.
fn has_lost_log(journal: &dyn JournalAccess, run: &RunInfo) -> bool {
    matches!(journal.info(run.id), Ok(Some((now, _))) if now.removed.is_some())
}

/// A run's log, if it was wanted.
type Fetched = Option<Result<Vec<u8>, AccessError>>;

/// [`runs`], with the log of each that is `wanted`. Those are fetched about a megabyte at a time.
pub(crate) fn with_logs(
    journal: &dyn JournalAccess,
    filter: Filter,
    wanted: fn(&RunInfo) -> bool,
) -> impl Iterator<Item = Result<(Listed, Fetched), AccessError>> {
    let mut runs = runs(journal, filter).peekable();
    let batches = std::iter::from_fn(move || {
        let mut batch = Vec::new();
        let mut bytes = 0;
        while let Some(Ok(listed)) = runs.next_if(|run| run.is_ok() && bytes < 1 << 20) {
            bytes += listed.0.size;
            batch.push(listed);
        }
        if batch.is_empty() {
            return Some(vec![Err(runs.next()?.err()?)]);
        }
        let asked: Vec<_> =
            batch.iter().map(|(run, _)| run).filter(|it| wanted(it)).cloned().collect();
        let logs = match asked.len() {
            0 => Vec::new(),
            count => journal.logs(asked).unwrap_or_else(|error| vec![Err(error); count]),
        };
        let mut logs = logs.into_iter();
        let with_log = |listed: Listed| {
            let log = if wanted(&listed.0) { logs.next() } else { None };
            Ok((listed, log))
        };
        Some(batch.into_iter().map(with_log).collect())
    });
    batches.flatten()
}

/// The journal's runs that pass a filter, read a page at a time. An error is the last item.
pub(crate) fn runs(
    journal: &dyn JournalAccess,
    mut filter: Filter,
) -> impl Iterator<Item = Result<Listed, AccessError>> {
    const PAGE: usize = 512;
    let mut left = filter.limit.unwrap_or(usize::MAX);
    let pages = std::iter::from_fn(move || {
        filter.limit = Some(left.min(PAGE)).filter(|&limit| limit > 0);
        let page = filter.limit.map(|_| journal.list(filter.clone()))?;
        let got = page.as_deref().unwrap_or_default();
        left = if got.len() < PAGE { 0 } else { left - got.len() };
        filter.after = got.last().map(|(run, _)| run.number);
        Some(page.map_or_else(|error| vec![Err(error)], |runs| runs.into_iter().map(Ok).collect()))
    });
    pages.flatten()
}
