//! The queue of flags. Annulling a flag's run, or banning its player, closes it too.

use reprise_core::Hash;
use reprise_journal::{ERASED_NAME, End, Extras, PersonId};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::paging::{MOST_SEEN, Order, bad_cursor, page_size};
use super::summary::Summary;
use crate::error::{Error, Result};
use crate::flag::{FlagId, FlagReason, FlagStatus, StoredFlag};
use crate::inspection::{self, Check};
use crate::key::Key;
use crate::service::Service;
use crate::{audit, clock, flagging, keys};

/// Something for a moderator to look at. An erasure of either player leaves only its id, reason, status and times.
#[derive(Serialize, JsonSchema)]
pub struct Flag {
    /// What it is dismissed by.
    id: String,
    /// Why it was raised.
    reason: FlagReason,
    /// What has become of it.
    status: FlagStatus,
    /// The player whom it is about.
    player: Option<String>,
    /// The run in which it was found.
    run: Option<Hash>,
    /// The author of the original, the opponent who keeps losing, or the player with the earlier name.
    other_player: Option<String>,
    /// The original, the pair's game before, or that player's first run.
    other_run: Option<Hash>,
    /// What was found, in one sentence.
    summary: Option<String>,
    /// The numbers behind that, which depend on `reason`.
    figures: Value,
    /// When it was raised.
    raised_at: String,
    /// When it was closed.
    closed_at: Option<String>,
}

impl Flag {
    fn of(service: &Service, flag: StoredFlag) -> Result<Self> {
        let journal = service.journal();
        let grounds = flagging::grounds(journal, flag.id)?;
        let grounds = grounds.as_ref();
        let name = |person: Option<PersonId>| -> Result<Option<String>> {
            let name = person.map(|person| journal.name_of(person)).transpose()?;
            Ok(name.map(|name| name.unwrap_or_else(|| ERASED_NAME.to_owned())))
        };
        Ok(Self {
            id: flag.id.to_string(),
            reason: flag.reason,
            status: flag.status,
            player: name(grounds.map(|it| it.person))?,
            run: grounds.map(|it| it.run),
            other_player: name(grounds.and_then(|it| it.other_person))?,
            other_run: grounds.and_then(|it| it.other_run),
            summary: grounds.map(|it| it.finding.summary.clone()),
            figures: grounds.map_or(json!({}), |it| it.finding.figures.clone()),
            raised_at: clock::rfc3339(flag.raised_at),
            closed_at: flag.closed_at.map(clock::rfc3339),
        })
    }
}

/// The flag that an entry of the feed has raised, if it is such an entry.
pub(super) fn raised_by(service: &Service, entry: &audit::Entry) -> Result<Option<Flag>> {
    if entry.action != flagging::ACTION {
        return Ok(None);
    }
    let details: Value = keys::decode_json(entry.details.as_bytes())?;
    let flag = find(service, details["flag"].as_str().unwrap_or_default())?;
    Flag::of(service, flag).map(Some)
}

pub(super) fn all_of(service: &Service, person: PersonId) -> Result<Vec<Flag>> {
    flagging::of_person(service, person)?.into_iter().map(|it| Flag::of(service, it)).collect()
}

fn find(service: &Service, id: &str) -> Result<StoredFlag> {
    let found = id.parse().ok().map(|id| flagging::stored(service, id)).transpose()?.flatten();
    found.ok_or_else(|| Error::not_found("no_such_flag", "no flag has that id"))
}

/// The open flags, or all the others.
#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Queue {
    Open,
    Closed,
}

/// Which flags to list.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct FlagQuery {
    /// The default is `open`.
    status: Option<Queue>,
    /// Only those with this reason.
    reason: Option<FlagReason>,
    /// Only those that name this player, on either side.
    player: Option<String>,
    /// Which come first. The default is `oldest`.
    order: Option<Order>,
    /// The `next` of the page before.
    #[schemars(pattern("^[0-9a-f]{24}$"))]
    cursor: Option<String>,
    /// The most on a page. The default is 50.
    #[schemars(range(min = 1, max = 200))]
    limit: Option<u16>,
}

/// A page of flags.
#[derive(Serialize, JsonSchema)]
pub struct Flags {
    /// In the order asked for.
    flags: Vec<Flag>,
    /// The cursor of the next page. With a filter, even an empty page may have one.
    next: Option<String>,
}

/// One page of the flags that pass the filters. It waits a moment for the checks of runs that have just ended.
pub fn list(service: &Service, query: FlagQuery) -> Result<Flags> {
    let journal = service.journal();
    let limit = page_size(query.limit)?;
    let cursor = query.cursor.as_deref().map(str::parse::<FlagId>).transpose();
    let cursor = cursor.map_err(|_| bad_cursor())?;
    inspection::wait_for(service, &Check::ALL);
    let is_open = query.status != Some(Queue::Closed);
    let (from, range) = match query.order {
        Some(Order::Newest) => (End::High, [FlagId::FIRST, cursor.unwrap_or(FlagId::LAST)]),
        _ => (End::Low, [cursor.unwrap_or(FlagId::FIRST), FlagId::LAST]),
    };
    let listed = match query.player.as_ref().map(|name| journal.person(name)).transpose()? {
        Some(None) => Vec::new(),
        Some(Some(person)) => {
            let [low, high] = range.map(|id| keys::flag_of_person(person, id));
            journal.personal_notes(&*low..=&*high, from, MOST_SEEN + 1)?
        }
        None => {
            let [low, high] = range.map(|id| keys::flag_in_queue(is_open, id));
            journal.notes(&*low..=&*high, from, MOST_SEEN + 1)?
        }
    };
    let mut flags = Vec::new();
    for (seen, (_, id)) in listed.into_iter().enumerate() {
        let id: FlagId = keys::decode(&id)?;
        let flag = flagging::stored(service, id)?.filter(|flag| {
            (flag.status == FlagStatus::Open) == is_open
                && query.reason.is_none_or(|reason| reason == flag.reason)
        });
        if seen == MOST_SEEN || (flag.is_some() && flags.len() == limit) {
            return Ok(Flags { flags, next: Some(id.to_string()) });
        }
        flags.extend(flag.map(|flag| Flag::of(service, flag)).transpose()?);
    }
    Ok(Flags { flags, next: None })
}

/// A flag with its runs.
#[derive(Serialize, JsonSchema)]
pub struct FlagWithRuns {
    #[serde(flatten)]
    flag: Flag,
    /// Its `run`, and then any `other_run`.
    runs: Vec<Summary>,
}

/// Describes a flag.
pub fn get(service: &Service, id: &str) -> Result<FlagWithRuns> {
    let flag = Flag::of(service, find(service, id)?)?;
    let runs = flag.run.into_iter().chain(flag.other_run);
    let runs = runs.map(|run| Summary::of(service, service.info(run)?)).collect::<Result<_>>()?;
    Ok(FlagWithRuns { flag, runs })
}

/// Closes a flag, and does nothing to its player. A flag that is closed already stays as it is.
pub fn dismiss(service: &Service, by: &Key, id: &str, reason: Option<&str>) -> Result<Flag> {
    let _operating = service.locks.hold_operations();
    let flag = find(service, id)?;
    if flag.status == FlagStatus::Open {
        let mut extras = Extras::default();
        flagging::close(service, &flag, FlagStatus::Dismissed, &mut extras)?;
        let person = flagging::grounds(service.journal(), flag.id)?.map(|grounds| grounds.person);
        let entry = audit::Entry { person, ..audit::Entry::new(service, by, "dismiss_flag") };
        entry.with_details(json!({"flag": flag.id.to_string()})).store(service, reason, extras)?;
    }
    Flag::of(service, find(service, id)?)
}
