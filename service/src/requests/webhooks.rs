//! Adds, lists, resumes and deletes webhooks.

use reprise_journal::Extras;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::key::Key;
use crate::service::Service;
use crate::webhook::{self, EventType, StoredWebhook};
use crate::webhook_progress::{Cursor, Progress};
use crate::{audit, clock, keys};

/// Each webhook can keep a thread waiting for its endpoint.
const MOST_WEBHOOKS: usize = 20;
const URL_BYTES: usize = 2000;

/// A webhook to add. It gets the entries that come into the feed from now on.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NewWebhook {
    /// The `http` or `https` address to post to.
    #[schemars(length(max = URL_BYTES))]
    pub url: String,
    /// The types to deliver. The default is all, also those of later releases.
    #[schemars(length(min = 1))]
    events: Option<Vec<EventType>>,
    /// Why, for the audit trail.
    #[schemars(length(max = audit::REASON_CHARACTERS))]
    reason: Option<String>,
}

/// A webhook, without its secret.
#[derive(Serialize, JsonSchema)]
pub struct Webhook {
    /// What it is deleted by.
    id: String,
    /// Where it posts.
    url: String,
    /// The types that it delivers. Null for all.
    events: Option<Vec<EventType>>,
    /// When it was added.
    created_at: String,
    /// Whether it waits to be resumed, after a restore or an answer of 410.
    paused: bool,
    /// How many entries its endpoint has taken.
    delivered: u64,
    /// How many entries of the feed it has yet to deliver or pass over.
    pending: u64,
    /// Why the last try failed, if it did.
    last_error: Option<String>,
    /// When it tries again after that.
    next_try_at: Option<String>,
}

/// Every webhook.
#[derive(Serialize, JsonSchema)]
pub struct Webhooks {
    /// The oldest first.
    webhooks: Vec<Webhook>,
}

fn describe(service: &Service, webhook: &StoredWebhook) -> Result<Webhook> {
    let Progress { cursor, last_error, next_try_at, .. } = Progress::of(service, &webhook.id)?;
    Ok(Webhook {
        id: webhook.id.clone(),
        url: webhook.url.clone(),
        events: webhook.events.clone(),
        created_at: clock::rfc3339(webhook.created_at),
        paused: webhook.is_paused,
        delivered: cursor.delivered,
        pending: service.journal().feed_length().saturating_sub(cursor.position),
        last_error,
        next_try_at: next_try_at.filter(|_| !webhook.is_paused).map(clock::rfc3339),
    })
}

fn find(service: &Service, id: &str) -> Result<StoredWebhook> {
    let missing = || Error::not_found("no_such_webhook", "no webhook has that id");
    StoredWebhook::find(service, id)?.ok_or_else(missing)
}

/// Adds a webhook, and gives it with the key of its signatures. The server has checked that it can post to the address.
pub fn create(service: &Service, by: &Key, request: NewWebhook) -> Result<(Webhook, [u8; 32])> {
    let NewWebhook { url, events, reason } = request;
    if url.len() > URL_BYTES {
        return Err(Error::invalid(
            "bad_request",
            format_args!("`url` has at most {URL_BYTES} bytes"),
        ));
    }
    if events.as_ref().is_some_and(Vec::is_empty) {
        return Err(Error::invalid(
            "bad_request",
            "`events` is empty; leave it out to get every type",
        ));
    }
    let _held = webhook::hold(service);
    if StoredWebhook::all(service)?.len() >= MOST_WEBHOOKS {
        let detail = format!("a service has at most {MOST_WEBHOOKS} webhooks; delete one first");
        return Err(Error::conflict("too_many_webhooks", detail));
    }
    let webhook = StoredWebhook {
        id: service.new_id(),
        url,
        secret: service.random_seed()?.0,
        events,
        created_at: service.now(),
        commit: service.journal().head().commit,
        is_paused: false,
    };
    let cursor = Cursor { position: service.journal().feed_length(), delivered: 0 };
    let mut extras = webhook.records()?;
    extras.updates.push((keys::webhook_cursor(&webhook.id), Some(keys::encode(&cursor)?)));
    webhook.audit_entry(service, by, "create_webhook").store(service, reason.as_deref(), extras)?;
    Ok((describe(service, &webhook)?, webhook.secret))
}

/// Lists the webhooks.
pub fn list(service: &Service) -> Result<Webhooks> {
    let all = StoredWebhook::all(service)?;
    Ok(Webhooks { webhooks: all.iter().map(|it| describe(service, it)).collect::<Result<_>>()? })
}

/// Lets a webhook go on from where it is, at once, whether it is paused or waits to try again.
pub fn resume(service: &Service, by: &Key, id: &str, reason: Option<&str>) -> Result<Webhook> {
    let _held = webhook::hold(service);
    let commit = service.journal().head().commit;
    let webhook = StoredWebhook { is_paused: false, commit, ..find(service, id)? };
    webhook.audit_entry(service, by, "resume_webhook").store(
        service,
        reason,
        webhook.records()?,
    )?;
    Progress::update(service, id, |progress| {
        progress.failures = 0;
        progress.next_try_at = None;
    })?;
    describe(service, &webhook)
}

/// Deletes a webhook. A delivery that is on its way may still arrive.
pub fn delete(service: &Service, by: &Key, id: &str, reason: Option<&str>) -> Result<Webhook> {
    let _held = webhook::hold(service);
    let webhook = find(service, id)?;
    let described = describe(service, &webhook)?;
    let mut extras = Extras::default();
    extras.updates = vec![(keys::webhook(id), None), (keys::webhook_cursor(id), None)];
    webhook.audit_entry(service, by, "delete_webhook").store(service, reason, extras)?;
    Ok(described)
}
