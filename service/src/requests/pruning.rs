//! Drops the logs of old runs. Their ratings, ranks and verdicts stay.

use reprise_journal::{Extras, Filter, Owner, RemovalCause};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::clock::DAY_MS;
use crate::error::{Error, Result};
use crate::key::Key;
use crate::outline::Outline;
use crate::service::Service;
use crate::{audit, clock, keys};

/// A commit takes this many runs, or fewer if their outlines are large. Other writes wait for it.
const COMMIT_RUNS: usize = 500;
const COMMIT_BYTES: usize = 1 << 20;
/// The stores are rewritten after this many pages of runs, each of which is a commit.
const COMMITS: usize = 40;

/// Which logs to drop. Give one of the first two fields.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Prune {
    /// Those of runs that ended more than this many days ago.
    older_than_days: Option<u32>,
    /// Those of runs that ended before this time. A date stands for its start in UTC.
    #[schemars(extend("format" = "date-time"))]
    before: Option<String>,
    /// Why, for the audit trail.
    reason: Option<String>,
    /// With `true`, count them, and change nothing.
    #[serde(default)]
    preview: bool,
}

/// What a pruning drops.
#[derive(Default, Serialize, JsonSchema)]
pub struct Pruned {
    /// Whether nothing has been dropped yet.
    preview: bool,
    /// How many logs.
    runs: u64,
    /// Their size as binary logs.
    log_bytes: u64,
}

/// Prunes, and returns once the space is free. After a failure, repeating the request finishes the job.
pub fn prune(service: &Service, by: &Key, request: Prune) -> Result<Pruned> {
    let before = match (request.older_than_days, &request.before) {
        (Some(days), None) => service.now().saturating_sub(u64::from(days) * DAY_MS),
        (None, Some(time)) => clock::parse("before", time)?,
        _ => return Err(Error::invalid("bad_request", "give `older_than_days` or `before`")),
    };
    prune_before(
        service,
        by,
        before,
        audit::checked_reason(request.reason.as_deref())?,
        request.preview,
    )
}

/// Prunes the logs that are past [`Settings::retention`](crate::Settings::retention), if that is set.
pub(crate) fn apply_retention(service: &Service) -> Result<()> {
    let Some(retention) = service.settings.retention else { return Ok(()) };
    let before = service.now().saturating_sub(retention.as_millis() as u64);
    prune_before(service, &Key::service(), before, Some("the logs are past their retention"), false)
        .map(drop)
}

fn prune_before(
    service: &Service,
    by: &Key,
    before: u64,
    reason: Option<&str>,
    preview: bool,
) -> Result<Pruned> {
    let mut pruned = Pruned { preview, ..Pruned::default() };
    let mut filter = Filter::default();
    filter.limit = Some(COMMIT_RUNS);
    // No run up to this number has a log, so no later pruning looks at those again.
    let mut all_gone: u64 = service.note(keys::PRUNED)?.unwrap_or(0);
    filter.after = Some(all_gone);
    let journal = service.journal();
    let mut is_done = false;
    while !is_done {
        // The lock is let go between rounds, so that a ban waits neither for a long pruning nor for a check.
        let operating = service.locks.hold_operations();
        let mut commits: Vec<(Vec<Owner>, Extras)> = Vec::new();
        let mut pages = 0..COMMITS;
        while !is_done && pages.next().is_some() {
            let mut owners = Vec::new();
            let mut extras = Extras::default();
            let mut bytes = 0;
            let page = journal.list(&filter)?;
            // Runs are numbered as they are opened, so none after a page of later ones can have ended early enough.
            is_done = page.iter().all(|run| run.opened_at >= before);
            for run in page {
                let is_old =
                    run.removed.is_none() && run.accepted_at.is_some_and(|time| time < before);
                if is_old && !preview {
                    let note = Outline::note(journal, &run)?;
                    bytes += note.1.len();
                    extras.notes.push(note);
                    owners.push(Owner::Run(run.id));
                }
                pruned.runs += u64::from(is_old);
                pruned.log_bytes += if is_old { u64::from(run.size) } else { 0 };
                all_gone +=
                    u64::from(run.number == all_gone + 1 && (is_old || run.removed.is_some()));
                filter.after = Some(run.number);
                if bytes >= COMMIT_BYTES {
                    break;
                }
            }
            if !owners.is_empty() {
                extras.updates.push((keys::PRUNED.into(), Some(keys::encode(&all_gone)?)));
                commits.push((owners, extras));
            }
        }
        let runs: usize = commits.iter().map(|(owners, _)| owners.len()).sum();
        if let Some((_, first)) = commits.first_mut() {
            let details = json!({"before": clock::rfc3339(before), "runs": runs});
            audit::Entry::new(service, by, "prune").with_details(details).add_to(
                service.journal(),
                reason,
                first,
            )?;
        }
        if !preview {
            journal.record_removals(RemovalCause::Pruning, commits)??;
            drop(operating);
            journal.finish_removals()?;
        }
    }
    Ok(pruned)
}
