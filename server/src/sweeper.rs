//! Ends the runs that nobody comes back to. A request checks its own run's time too, so no rule waits
//! on this.

use std::sync::atomic::Ordering;
use std::time::Duration;

use reprise_core::Hash;
use reprise_journal::{End, Filter};

use crate::challenge::Challenge;
use crate::clock::is_void;
use crate::keys;
use crate::live::Live;
use crate::problem::Result;
use crate::service::Service;

const PAUSE: Duration = Duration::from_millis(100);
const PAGE: usize = 256;
/// How long a run that cannot be ended, as for lack of its rules, is left alone.
const RETRY_MS: u64 = 3_600_000;

/// Sweeps until the service stops, or the journal does.
pub(crate) fn run(service: &Service) {
    let goes_on =
        || !service.is_stopping.load(Ordering::Relaxed) && service.journal().failure().is_none();
    while goes_on() {
        let due = service.journal().due(service.now(), PAGE).unwrap_or_else(|error| {
            tracing::error!(cause = %error, "the runs that are due cannot be read");
            Vec::new()
        });
        due.iter().take_while(|_| goes_on()).for_each(|run| visit(service, run.id));
        if due.len() < PAGE {
            std::thread::sleep(PAUSE);
        }
    }
}

/// Voids the runs that were open in the backup that the journal is restored from, and closes its
/// challenges, whose attempts since then are forgotten.
pub(crate) fn void_restored(service: &Service) -> std::result::Result<(), reprise_journal::Error> {
    let journal = service.journal();
    let Some(done) = journal.restored().map(|it| keys::voided(it.commit)) else { return Ok(()) };
    if journal.note(&done)?.is_some() {
        return Ok(());
    }
    let (mut low, high) = keys::challenges();
    while let Some((key, value)) = journal.notes(&*low..=&*high, End::Low, 1)?.pop() {
        let now = service.now();
        let open = keys::decode::<Challenge>(&value).ok().filter(|it| now < it.closes_at);
        if let Some((id, time)) =
            open.and_then(|it| it.header.challenge).zip(keys::encode(&now).ok())
        {
            tracing::warn!(challenge = id, "closing a challenge that was open in the backup");
            journal.put_note(keys::closed(&id), time)?.ok();
        }
        low = keys::last(&key);
    }
    let mut filter = Filter::default();
    filter.limit = Some(PAGE);
    while let page = journal.list(&filter)?
        && let Some(last) = page.last().filter(|_| is_void(service, &page[0]))
    {
        for run in page.iter().filter(|run| run.accepted_at.is_none() && is_void(service, run)) {
            // A run that is played in a terminal counts for nobody, so it may go on.
            if service.header(run).is_ok_and(|header| header.custody.is_none()) {
                continue;
            }
            tracing::warn!(run = %run.id, "voiding a run that was open in the backup");
            visit(service, run.id);
        }
        filter.after = Some(last.number);
    }
    journal.put_note(done, Vec::new()).map(drop)
}

fn visit(service: &Service, run: Hash) {
    let _held = service.locks.hold(run);
    let next = end_or_wait(service, run).unwrap_or_else(|problem| {
        tracing::warn!(%run, code = problem.code, "a run that is due cannot be ended");
        Some(service.now() + RETRY_MS)
    });
    if let Some(Err(error)) = next.map(|time| service.journal().postpone(run, time)) {
        tracing::error!(cause = %error, "a write failed");
    }
}

/// An append does not move its run's due time, so a run that is still played is only put off here.
fn end_or_wait(service: &Service, run: Hash) -> Result<Option<u64>> {
    let info = service.info(run)?;
    if info.accepted_at.is_some() {
        return Ok(None);
    }
    let Some(live) = Live::take(service, &info)?.unless_over(service, &info)? else {
        return Ok(None);
    };
    let (time, _) = live.due();
    service.cache.put(live);
    Ok(Some(time))
}
