//! Lists the audit trail.

use reprise_core::Hash;
use reprise_journal::{ERASED_NAME, Journal};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::paging::{MOST_SEEN, Order, numbers, page_size, read_cursor};
use crate::audit::{self, Entry};
use crate::error::Result;
use crate::key::Key;
use crate::service::Service;
use crate::{clock, flagging};

/// The query of a `DELETE`, or the body of a `POST` that needs nothing else.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Reason {
    /// Why, for the audit trail.
    #[schemars(length(max = audit::REASON_CHARACTERS))]
    pub reason: Option<String>,
}

/// Something that an operator, or the service itself, has done.
#[derive(Serialize, JsonSchema)]
pub struct Action {
    /// Its place in the audit trail, from 1.
    number: u64,
    /// What was done, such as `annul`, `undo_annul`, `ban`, `lift_ban`, `erase`, `prune` or `end_season`.
    action: String,
    /// When.
    at: String,
    /// Whose key did it.
    by: Key,
    /// Why. Null if no reason was given, or if it has been erased.
    reason: Option<String>,
    /// The player whom it is about.
    player: Option<String>,
    /// The run that it is about.
    run: Option<Hash>,
    /// More about it, depending on `action`.
    details: Value,
}

impl Action {
    pub(super) fn of(
        journal: &Journal,
        action: &reprise_journal::Action,
        entry: Entry,
    ) -> Result<Self> {
        let name = entry.person.map(|person| journal.name_of(person)).transpose()?;
        Ok(Self {
            number: action.number,
            action: entry.action,
            at: clock::rfc3339(entry.time),
            by: entry.by,
            reason: audit::reason(journal, action.id)?.map(|(_, reason)| reason),
            player: name.map(|name| name.unwrap_or_else(|| ERASED_NAME.to_owned())),
            run: entry.run,
            details: serde_json::from_str(&entry.details).unwrap_or_default(),
        })
    }
}

/// Which actions to list.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AuditQuery {
    /// Only those about this player, or about a run of theirs.
    player: Option<String>,
    /// Only those about the run whose id begins with this.
    run: Option<String>,
    /// Only those with this `action`.
    action: Option<String>,
    /// Which come first. The default is `oldest`.
    order: Option<Order>,
    /// The `next` of the page before.
    #[schemars(pattern("^[0-9]{1,19}$"))]
    cursor: Option<String>,
    /// The most on a page. The default is 50.
    #[schemars(range(min = 1, max = 200))]
    limit: Option<u16>,
}

/// A page of the audit trail.
#[derive(Serialize, JsonSchema)]
pub struct Actions {
    /// In the order asked for.
    actions: Vec<Action>,
    /// The cursor of the next page. With a filter, even an empty page may have one.
    next: Option<String>,
}

/// Whether an entry is about the player with this name, or about a run of theirs.
pub(super) fn is_about(journal: &Journal, entry: &Entry, player: &str) -> Result<bool> {
    let Some(person) = journal.person(player)? else { return Ok(false) };
    let run = entry.run.map(|run| journal.info(run)).transpose()?.flatten();
    Ok(entry.person == Some(person) || run.is_some_and(|run| run.persons.contains(&person)))
}

/// One page of the actions that pass the filters.
pub fn list(service: &Service, query: AuditQuery) -> Result<Actions> {
    let journal = service.journal();
    let limit = page_size(query.limit)?;
    let mut after = read_cursor(query.cursor.as_deref())?;
    let prefix = query.run.map(|prefix| prefix.to_lowercase());
    let mut actions = Vec::new();
    for (seen, number) in numbers(journal.actions(), after, query.order).enumerate() {
        if seen == MOST_SEEN || actions.len() == limit {
            return Ok(Actions { actions, next: after.map(|it| it.to_string()) });
        }
        after = Some(number);
        let Some((action, entry)) = audit::entry(journal, number)? else { continue };
        // Flags have a list of their own, and would bury the rest.
        let is_wanted = query
            .action
            .as_ref()
            .map_or(entry.action != flagging::ACTION, |it| *it == entry.action);
        let has_run =
            |prefix: &String| entry.run.is_some_and(|run| run.to_string().starts_with(prefix));
        if is_wanted
            && prefix.as_ref().is_none_or(has_run)
            && query.player.as_ref().map_or(Ok(true), |player| is_about(journal, &entry, player))?
        {
            actions.push(Action::of(journal, &action, entry)?);
        }
    }
    Ok(Actions { actions, next: None })
}
