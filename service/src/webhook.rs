//! What the journal holds of a webhook.

use reprise_journal::{End, Extras};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::error::Result;
use crate::key::Key;
use crate::locks::Held;
use crate::service::Service;
use crate::webhook_progress::{Cursor, Progress};
use crate::{audit, keys};

/// The `type` of a delivery. The order of the variants is part of the stored format.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub(crate) enum EventType {
    #[serde(rename = "run.ended")]
    RunEnded,
    #[serde(rename = "log.rejected")]
    LogRejected,
    #[serde(rename = "run.annulled")]
    RunAnnulled,
    #[serde(rename = "run.reinstated")]
    RunReinstated,
    #[serde(rename = "player.banned")]
    PlayerBanned,
    #[serde(rename = "player.unbanned")]
    PlayerUnbanned,
    #[serde(rename = "player.erased")]
    PlayerErased,
    #[serde(rename = "season.ended")]
    SeasonEnded,
    #[serde(rename = "flag.raised")]
    FlagRaised,
}

impl EventType {
    /// The type of an action that is in the feed.
    pub(crate) fn of_action(action: &str) -> Option<Self> {
        Some(match action {
            "annul" => Self::RunAnnulled,
            "undo_annul" => Self::RunReinstated,
            "ban" => Self::PlayerBanned,
            "lift_ban" => Self::PlayerUnbanned,
            "erase" => Self::PlayerErased,
            "end_season" => Self::SeasonEnded,
            "flag" => Self::FlagRaised,
            _ => return None,
        })
    }
}

/// It is a stored format.
#[derive(Serialize, Deserialize)]
pub(crate) struct StoredWebhook {
    pub(crate) id: String,
    pub(crate) url: String,
    pub(crate) secret: [u8; 32],
    /// `None` for every type.
    pub(crate) events: Option<Vec<EventType>>,
    /// In Unix milliseconds.
    pub(crate) created_at: u64,
    /// The journal's newest commit when it was made or last resumed.
    pub(crate) commit: u64,
    pub(crate) is_paused: bool,
}

impl StoredWebhook {
    pub(crate) fn find(service: &Service, id: &str) -> Result<Option<Self>> {
        service.note(&keys::webhook(id))
    }

    /// The oldest first.
    pub(crate) fn all(service: &Service) -> Result<Vec<Self>> {
        let (first, last) = keys::all_with(keys::WEBHOOK);
        let notes = service.journal().notes(&*first..=&*last, End::Low, usize::MAX)?;
        let mut all: Vec<Self> =
            notes.iter().map(|(_, value)| keys::decode(value)).collect::<Result<_>>()?;
        all.sort_by_key(|webhook| webhook.created_at);
        Ok(all)
    }

    pub(crate) fn records(&self) -> Result<Extras> {
        let mut extras = Extras::default();
        extras.updates.push((keys::webhook(&self.id), Some(keys::encode(self)?)));
        Ok(extras)
    }

    /// An entry for the audit trail. It leaves the address out, which may hold a secret.
    pub(crate) fn audit_entry(&self, service: &Service, by: &Key, action: &str) -> audit::Entry {
        audit::Entry::new(service, by, action)
            .with_details(json!({"webhook": self.id, "events": self.events}))
    }

    pub(crate) fn pause(mut self, service: &Service, reason: &str) -> Result<()> {
        self.is_paused = true;
        tracing::warn!(webhook = self.id, reason, "a webhook is paused until an admin resumes it");
        let entry = self.audit_entry(service, &Key::service(), "pause_webhook");
        entry.store(service, Some(reason), self.records()?)
    }
}

/// Changes to webhooks and to their stored cursors take turns.
pub(crate) fn hold(service: &Service) -> Held<'_> {
    service.locks.hold_note(&[keys::WEBHOOK])
}

/// Pauses the webhooks that came out of a backup. The restored journal may be a copy for a drill, which must not post
/// to the real endpoints.
pub(crate) fn pause_restored(service: &Service) -> Result<()> {
    let Some(restored) = service.journal().restored() else { return Ok(()) };
    for webhook in StoredWebhook::all(service)? {
        if !webhook.is_paused && webhook.commit < restored.commit {
            webhook.pause(service, "the journal has been restored from a backup")?;
        }
    }
    Ok(())
}

impl Cursor {
    pub(crate) fn stored(service: &Service, id: &str) -> Result<Option<Self>> {
        service.note(&keys::webhook_cursor(id))
    }
}

impl Progress {
    pub(crate) fn of(service: &Service, id: &str) -> Result<Self> {
        Self::update(service, id, |progress| progress.clone())
    }

    pub(crate) fn update<T>(
        service: &Service,
        id: &str,
        change: impl FnOnce(&mut Self) -> T,
    ) -> Result<T> {
        let cursor = Cursor::stored(service, id)?.unwrap_or_default();
        let mut all = service.webhook_progress.lock();
        Ok(change(all.entry(id.to_owned()).or_insert(Self { cursor, ..Self::default() })))
    }
}
