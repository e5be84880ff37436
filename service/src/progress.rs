//! What the journal holds of a paced ticket: that it is paced, the heads that were posted, and in the end its pace.

use reprise_core::Hash;
use reprise_core::log::UnverifiedLog;
use reprise_journal::{End, Journal, Note};
use reprise_verifier::{Pace, ticks};
use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::keys;
use crate::live::LiveRun;
use crate::pace::{Breach, Demand, Mark, Timeline};
use crate::service::Service;

/// The terms of a paced ticket. It is a stored format.
#[derive(Serialize, Deserialize)]
pub(crate) struct Pacing {
    /// In Unix milliseconds.
    pub(crate) issued_at: u64,
    pub(crate) demand: Option<Demand>,
}

/// A head that has been posted. It is a stored format.
#[derive(Serialize, Deserialize)]
pub(crate) struct Posted {
    pub(crate) events: u32,
    pub(crate) head: Hash,
    /// In Unix milliseconds.
    pub(crate) time: u64,
    /// When the service that stored it had started.
    pub(crate) service_started: u64,
}

/// What the posted heads say of a log that is otherwise true.
pub(crate) enum Finding {
    /// It may be stored, with this note of its pace if the ticket is paced.
    Passes(Option<Note>),
    /// It does not pass through the head that was posted after this event.
    LeavesHead(u32),
    Breaches(Breach),
}

pub(crate) fn judge(
    service: &Service,
    live: &LiveRun,
    log: &UnverifiedLog,
    arrived_at: u64,
) -> Result<Finding> {
    let Some(Pacing { issued_at, demand }) = service.note(&keys::pacing(live.id))? else {
        return Ok(Finding::Passes(None));
    };
    let mark = |events: u32, time: u64, service_started: u64| {
        let ticks = ticks::of_event(log, events, &live.ruleset).map_or(0, |stretch| *stretch.end());
        let game =
            live.ruleset.tick_rate().map_or(0, |rate| i64::from(ticks) * 1000 / i64::from(rate));
        Mark {
            game,
            wall: time.saturating_sub(issued_at) as i64,
            service_started: service_started as i64 - issued_at as i64,
        }
    };
    let heads: Vec<Hash> = log.heads().collect();
    let last = log.events.len() as u32;
    let mut end = mark(last, arrived_at, service.started_at);
    let mut marks = Vec::new();
    let [low, high] = [0, u32::MAX].map(|events| keys::posted(live.id, events));
    for (_, value) in service.journal().notes(&*low..=&*high, End::Low, usize::MAX)? {
        let Posted { events, head, time, service_started } = keys::decode(&value)?;
        if heads.get(events as usize) != Some(&head) {
            return Ok(Finding::LeavesHead(events));
        }
        let posted = mark(events, time, service_started);
        if events < last {
            marks.push(posted);
        } else if posted.wall < end.wall {
            end = posted;
        }
    }
    marks.push(end);

    let timeline = Timeline::new(marks);
    if let Some(Err(breach)) = demand.map(|demand| timeline.check(demand)) {
        return Ok(Finding::Breaches(breach));
    }
    let pace = timeline.pace(live.ruleset.tick_rate().is_some());
    Ok(Finding::Passes(Some((keys::pace(live.id), keys::encode(&pace)?))))
}

/// The pace with which a ticket was accepted.
pub(crate) fn stored_pace(journal: &Journal, run: Hash) -> Result<Option<Pace>> {
    journal.note(&keys::pace(run))?.map(|bytes| keys::decode(&bytes)).transpose()
}
