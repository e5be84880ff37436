//! Ends the runs that time out with nobody asking about them, and opens the occurrences of series.
//! A request checks its own run's deadline too, so a late sweep never lets a late command through.

use reprise_core::Hash;
use reprise_journal::{Extras, Filter};
use serde_json::json;

use crate::challenge::{Challenge, ChallengeStatus};
use crate::error::{ErrorKind, Result};
use crate::key::Key;
use crate::service::Service;
use crate::{audit, bans, keys, referee, series};

/// How many runs are read from the journal at a time.
const PAGE: usize = 256;
/// How long to wait before trying again to end a run that could not be ended, as when this build
/// lacks its rules.
const RETRY_MS: u64 = 3_600_000;
/// The same for a run with a request that came in time and is still waiting.
pub(crate) const BUSY_RETRY_MS: u64 = 1000;

/// Ends every run that has timed out. `goes_on` is asked before each run, so that a service which
/// is stopping need not finish a long sweep.
pub fn sweep(service: &Service, goes_on: impl Fn() -> bool) {
    let goes_on = || goes_on() && service.journal().failure().is_none();
    if goes_on()
        && let Err(error) = bans::lift_expired(service)
    {
        tracing::warn!(code = error.code, "a ban that has expired cannot be lifted");
    }
    let catch_up = |id: &String| series::catch_up(service, id);
    if goes_on()
        && let Err(error) = series::due(service).and_then(|due| due.iter().try_for_each(catch_up))
    {
        tracing::warn!(code = error.code, "the next challenge of a series cannot be made");
    }
    while goes_on() {
        let due = service.journal().due(service.now(), PAGE).unwrap_or_else(|error| {
            tracing::error!(cause = %error, "the runs that are due cannot be read");
            Vec::new()
        });
        due.iter().take_while(|_| goes_on()).for_each(|run| visit(service, run.id));
        if due.len() < PAGE {
            break;
        }
    }
}

/// After a restore, voids the runs that were open in the backup, and closes its open challenges.
/// The journal has lost whatever happened in them after the backup, so players could try again.
pub(crate) fn void_restored(service: &Service) -> Result<()> {
    let journal = service.journal();
    let Some(done) = journal.restored().map(|it| keys::voided(it.commit)) else { return Ok(()) };
    if journal.note(&done)?.is_some() {
        return Ok(());
    }
    close_challenges(service)?;
    series::skip_due(service)?;
    let mut filter = Filter::default();
    filter.limit = Some(PAGE);
    while let page = journal.list(&filter)?
        && let Some(last) = page.last().filter(|_| service.was_open_in_backup(&page[0]))
    {
        for run in
            page.iter().filter(|run| run.accepted_at.is_none() && service.was_open_in_backup(run))
        {
            // A run that is played in a terminal counts for nobody, so it may go on.
            if run.removed.is_some()
                || service.header(run).is_ok_and(|header| header.custody.is_none())
            {
                continue;
            }
            tracing::warn!(run = %run.id, "voiding a run that was open in the backup");
            visit(service, run.id);
        }
        filter.after = Some(last.number);
    }
    journal.put_note(done, Vec::new())??;
    Ok(())
}

/// A challenge that has yet to open is left alone, since nobody can have seen its seed. So is one that a
/// command has made since the restore.
fn close_challenges(service: &Service) -> Result<()> {
    for id in Challenge::ids(service.journal())? {
        let now = service.now();
        let challenge = Challenge::find(service.journal(), &id)?;
        let is_new = challenge.terms.commit >= service.journal().restored().map(|it| it.commit);
        if is_new || challenge.status(now) != ChallengeStatus::Open {
            continue;
        }
        tracing::warn!(challenge = id, "closing a challenge that was open in the backup");
        let mut extras = Extras::default();
        extras.notes.push((keys::closed(&id), keys::encode(&now)?));
        let entry = audit::Entry::new(service, &Key::service(), "close_challenge");
        entry.with_details(json!({"challenge": id})).store(
            service,
            Some(audit::RESTORED),
            extras,
        )?;
    }
    Ok(())
}

fn visit(service: &Service, run: Hash) {
    let _held = service.locks.hold(run);
    let next = end_or_wait(service, run).unwrap_or_else(|error| {
        if error.kind == ErrorKind::Unavailable {
            return Some(service.now() + BUSY_RETRY_MS);
        }
        tracing::warn!(%run, code = error.code, "a run that is due cannot be ended");
        Some(service.now() + RETRY_MS)
    });
    if let Some(Err(error)) = next.map(|time| service.journal().postpone(run, time)) {
        tracing::error!(cause = %error, "a write failed");
    }
}

/// Ends the run if it has timed out, and otherwise returns when to look at it again. To save a write,
/// commands do not update the due time in the journal, so a run can come up here while still in play.
fn end_or_wait(service: &Service, run: Hash) -> Result<Option<u64>> {
    let info = service.info(run)?;
    if info.accepted_at.is_some() {
        return Ok(None);
    }
    let Some(live) = referee::load_unless_over(service, &info, service.now())? else {
        return Ok(None);
    };
    let time = live.timeout().at;
    service.cache.put(live);
    Ok(Some(time))
}
