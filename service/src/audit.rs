//! The audit trail: what operators have done, who did it, when and why.

use reprise_core::Hash;
use reprise_journal::{ActionId, Extras, Journal, NewAction, OwnedNote, Owner, PersonId};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::error::{Error, Result};
use crate::key::Key;
use crate::keys;
use crate::service::Service;

/// The most characters in a reason.
pub(crate) const REASON_CHARACTERS: usize = 1000;
/// The reason that the audit trail gives for what follows a restore.
pub(crate) const RESTORED: &str = "the journal was restored from a backup";
/// The actions that change a result or a table, and new flags. Only these go to the feed and to webhooks.
const IN_FEED: [&str; 7] =
    ["annul", "undo_annul", "ban", "lift_ban", "erase", "end_season", "flag"];

/// An entry of the trail, without its reason. It is a stored format, and is never erased, so it holds no player's name.
#[derive(Serialize, Deserialize)]
pub(crate) struct Entry {
    /// Such as `ban`.
    pub(crate) action: String,
    /// In Unix milliseconds.
    pub(crate) time: u64,
    pub(crate) by: Key,
    pub(crate) person: Option<PersonId>,
    pub(crate) run: Option<Hash>,
    /// A JSON object.
    pub(crate) details: String,
}

impl Entry {
    pub(crate) fn new(service: &Service, by: &Key, action: &str) -> Self {
        Self::at(service.now(), by, action)
    }

    pub(crate) fn at(time: u64, by: &Key, action: &str) -> Self {
        let action = action.to_owned();
        let details = json!({}).to_string();
        Self { action, time, by: by.clone(), person: None, run: None, details }
    }

    pub(crate) fn about_person(self, person: PersonId) -> Self {
        Self { person: Some(person), ..self }
    }

    pub(crate) fn about_run(self, run: Hash) -> Self {
        Self { run: Some(run), ..self }
    }

    /// Every role can read the details, so they must hold no secret.
    pub(crate) fn with_details(self, details: Value) -> Self {
        Self { details: details.to_string(), ..self }
    }

    /// Adds the entry to the write that carries the action out, so that neither is stored without the other.
    pub(crate) fn add_to(
        self,
        journal: &Journal,
        reason: Option<&str>,
        extras: &mut Extras,
    ) -> Result<ActionId> {
        let id = ActionId(journal.random_id());
        extras.owned_notes.extend(checked_reason(reason)?.map(|reason| reason_note(id, reason)));
        let is_in_feed = IN_FEED.contains(&self.action.as_str());
        extras.actions.push(NewAction { id, body: keys::encode(&self)?, is_in_feed });
        Ok(id)
    }

    /// Stores the entry together with `extras`, which carry the action out.
    pub(crate) fn store(
        self,
        service: &Service,
        reason: Option<&str>,
        mut extras: Extras,
    ) -> Result<()> {
        self.add_to(service.journal(), reason, &mut extras)?;
        service.journal().apply(extras)??;
        Ok(())
    }
}

/// A reason without the space around it. A blank one is none.
pub(crate) fn checked_reason(reason: Option<&str>) -> Result<Option<&str>> {
    let reason = reason.map(str::trim).filter(|reason| !reason.is_empty());
    if reason.is_some_and(|reason| reason.chars().nth(REASON_CHARACTERS).is_some()) {
        let detail = format!("`reason` has at most {REASON_CHARACTERS} characters");
        return Err(Error::invalid("bad_request", detail));
    }
    Ok(reason)
}

/// The same for an action that must have one.
pub(crate) fn required_reason(reason: &str) -> Result<&str> {
    checked_reason(Some(reason))?
        .ok_or_else(|| Error::invalid("bad_request", "`reason` must say why"))
}

/// A reason is free text, so it is a note that can be erased.
fn reason_note(id: ActionId, reason: &str) -> OwnedNote {
    OwnedNote {
        owner: Owner::Action(id),
        is_personal: true,
        key: keys::reason(id),
        value: reason.into(),
    }
}

/// The owner of the reason that takes the place of an erased one.
fn successor(ActionId(id): ActionId) -> ActionId {
    ActionId(keys::name(&hex::encode(id)))
}

/// An action's reason, and the id that owns it.
pub(crate) fn reason(journal: &Journal, mut id: ActionId) -> Result<Option<(ActionId, String)>> {
    while journal.removed(Owner::Action(id))?.is_some() {
        id = successor(id);
    }
    let reason = journal.personal_note(&keys::reason(id))?;
    Ok(reason.map(|reason| (id, String::from_utf8_lossy(&reason).into_owned())))
}

/// The note that holds a reason anew, once the one that `id` owns has been erased.
pub(crate) fn replacement(id: ActionId, reason: &str) -> OwnedNote {
    reason_note(successor(id), reason)
}

/// Every entry with its action, the oldest first.
pub(crate) fn entries(
    journal: &Journal,
) -> impl Iterator<Item = Result<(reprise_journal::Action, Entry)>> {
    (1..=journal.actions()).filter_map(|number| entry(journal, number).transpose())
}

pub(crate) fn entry(
    journal: &Journal,
    number: u64,
) -> Result<Option<(reprise_journal::Action, Entry)>> {
    let Some(action) = journal.action(number)? else { return Ok(None) };
    let entry = keys::decode(&action.body)?;
    Ok(Some((action, entry)))
}
