//! Decides what each webhook sends next, and when. The server signs and posts it, and reports the [`Outcome`].
//!
//! There is no queue: a webhook has a cursor in the feed, and every try is built from the journal anew. So a name that
//! has been erased is not sent, however long its entry has waited.

use std::time::Duration;

use reprise_core::json;
use reprise_journal::{Extras, FeedEntry};
use serde_json::json;

use crate::error::{Error, Result};
use crate::requests::feed;
use crate::service::Service;
use crate::webhook::{self, EventType, StoredWebhook};
use crate::webhook_progress::{Cursor, Progress};
use crate::{audit, clock, keys};

const FIRST_PAUSE: Duration = Duration::from_secs(1);
const LONGEST_PAUSE: Duration = Duration::from_secs(600);
/// How many entries of other types one call passes over.
const MOST_PASSED_OVER: u64 = 256;

/// One try at sending an entry of the feed.
pub struct Delivery {
    /// Where to post it.
    pub url: String,
    /// The key of its signature.
    pub secret: [u8; 32],
    /// Its `webhook-id`, which is the same at every try.
    pub id: String,
    /// The time of this try, in Unix seconds.
    pub timestamp: u64,
    /// JSON.
    pub body: Vec<u8>,
    /// The entry's number in the feed.
    pub number: u64,
}

/// What a webhook does next. Any wait is cut short when webhooks change.
pub enum Step {
    /// Post this.
    Send(Delivery),
    /// Wait until the feed is longer than this.
    WaitForEntry(u64),
    /// Wait this long, since a try has failed.
    BackOff(Duration),
    /// Wait until it is resumed.
    Paused,
    /// Nothing more.
    Deleted,
}

/// What became of a try.
pub enum Outcome {
    /// The endpoint has taken the entry with this number.
    Delivered(u64),
    /// The endpoint wants no more.
    Gone,
    /// It is to be tried again.
    Failed {
        /// Why, for an admin.
        cause: String,
        /// The pause that the endpoint asks for.
        retry_after: Option<Duration>,
    },
}

/// The id of every webhook.
pub fn webhook_ids(service: &Service) -> Result<Vec<String>> {
    Ok(StoredWebhook::all(service)?.into_iter().map(|webhook| webhook.id).collect())
}

/// A webhook's next step. Only one task may call this and [`record`] for a webhook, which keeps its deliveries in order.
pub fn next(service: &Service, id: &str) -> Result<Step> {
    let Some(webhook) = StoredWebhook::find(service, id)? else {
        service.webhook_progress.lock().remove(id);
        return Ok(Step::Deleted);
    };
    if webhook.is_paused {
        return Ok(Step::Paused);
    }
    let Progress { cursor, next_try_at, .. } = Progress::of(service, id)?;
    let now = service.now();
    if let Some(time) = next_try_at.filter(|&time| time > now) {
        return Ok(Step::BackOff(Duration::from_millis(time - now)));
    }
    let last = service.journal().feed_length().min(cursor.position + MOST_PASSED_OVER);
    for number in cursor.position + 1..=last {
        if let Some(delivery) = build(service, &webhook, number)? {
            Progress::update(service, id, |progress| progress.cursor.position = number - 1)?;
            return Ok(Step::Send(delivery));
        }
    }
    Progress::update(service, id, |progress| progress.cursor.position = last)?;
    Ok(Step::WaitForEntry(last))
}

/// The delivery of an entry, if the webhook takes its type.
fn build(service: &Service, webhook: &StoredWebhook, number: u64) -> Result<Option<Delivery>> {
    let unsendable = |why: &dyn std::fmt::Display| {
        Error::internal(
            "journal_error",
            format_args!("entry {number} of the feed cannot be sent: {why}"),
        )
    };
    let stored = service.journal().feed_entry(number)?.ok_or_else(|| unsendable(&"it is lost"))?;
    let (event_type, time) = match stored {
        FeedEntry::Run(info) => (EventType::RunEnded, info.accepted_at.unwrap_or(info.opened_at)),
        FeedEntry::Rejection(rejection) => (EventType::LogRejected, rejection.time),
        FeedEntry::Action(action) => {
            let entry: audit::Entry = keys::decode(&action.body)?;
            let event_type = EventType::of_action(&entry.action);
            (event_type.ok_or_else(|| unsendable(&"its action has no type"))?, entry.time)
        }
    };
    if webhook.events.as_ref().is_some_and(|events| !events.contains(&event_type)) {
        return Ok(None);
    }
    let event = feed::event(service, number)?;
    let body = json!({"type": event_type, "timestamp": clock::rfc3339(time), "data": event.entry});
    Ok(Some(Delivery {
        url: webhook.url.clone(),
        secret: webhook.secret,
        id: format!("{}_{}", webhook.id, event.id),
        timestamp: service.now() / 1000,
        body: json::to_exact_vec(&body).map_err(|error| unsendable(&error))?,
        number,
    }))
}

/// Takes note of what became of a try.
pub fn record(service: &Service, id: &str, outcome: Outcome) -> Result<()> {
    match outcome {
        Outcome::Delivered(position) => Progress::update(service, id, |progress| {
            let cursor = Cursor { position, delivered: progress.cursor.delivered + 1 };
            *progress = Progress { cursor, ..Progress::default() };
        }),
        Outcome::Gone => {
            let cause = "the endpoint answers 410 Gone";
            let _held = webhook::hold(service);
            Progress::update(service, id, |progress| progress.last_error = Some(cause.to_owned()))?;
            StoredWebhook::find(service, id)?
                .map_or(Ok(()), |webhook| webhook.pause(service, cause))
        }
        Outcome::Failed { cause, retry_after } => Progress::update(service, id, |progress| {
            // A random part of the second half is taken off, so that webhooks which failed together do not retry together.
            let full = FIRST_PAUSE
                .saturating_mul(2u32.saturating_pow(progress.failures))
                .min(LONGEST_PAUSE);
            let jitter = full / 2 * u32::from(service.journal().random_id()[0]) / 255;
            let pause = (full - jitter).max(retry_after.unwrap_or_default()).min(LONGEST_PAUSE);
            progress.failures = progress.failures.saturating_add(1);
            progress.last_error = Some(cause);
            progress.next_try_at = Some(service.now() + pause.as_millis() as u64);
            tracing::warn!(
                webhook = id,
                failures = progress.failures,
                "a delivery has failed, and will be tried again"
            );
        }),
    }
}

/// Stores the cursors that have moved, in one commit. What is delivered after that is sent again after a kill.
pub fn save_cursors(service: &Service) -> Result<()> {
    let _held = webhook::hold(service);
    let progress = service.webhook_progress.lock().clone();
    let mut extras = Extras::default();
    for (id, Progress { cursor, .. }) in progress {
        if Cursor::stored(service, &id)?.is_some_and(|stored| stored != cursor) {
            extras.updates.push((keys::webhook_cursor(&id), Some(keys::encode(&cursor)?)));
        }
    }
    if !extras.updates.is_empty() {
        service.journal().apply(extras)??;
    }
    Ok(())
}
