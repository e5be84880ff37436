//! Raises flags and closes them.

use std::collections::HashSet;

use reprise_core::Hash;
use reprise_journal::{End, Extras, Journal, OwnedNote, Owner, PersonId, RunInfo};
use serde_json::json;

use crate::error::Result;
use crate::flag::{FlagId, FlagReason, FlagStatus, Grounds, StoredFlag};
use crate::key::Key;
use crate::service::Service;
use crate::{audit, keys};

/// The action by which a flag is in the feed.
pub(crate) const ACTION: &str = "flag";

/// What a flag is about. Each subject has at most one open flag, so a player who goes on does not fill the queue.
fn subject(reason: FlagReason, grounds: &Grounds) -> Vec<u8> {
    let about = match (reason, grounds.other_person) {
        (FlagReason::Copy, _) => grounds.run.0.to_vec(),
        (FlagReason::WinTrading, Some(other)) => [grounds.person.0, other.0].concat(),
        _ => grounds.person.0.to_vec(),
    };
    keys::flag_subject(reason as u8, &about)
}

/// Adds a flag to `extras`, unless its subject has an open one, or a moderator has dealt with one since `found_at`.
pub(crate) fn add_to(
    service: &Service,
    reason: FlagReason,
    grounds: &Grounds,
    found_at: u64,
    extras: &mut Extras,
) -> Result<()> {
    let subject = subject(reason, grounds);
    let is_dealt_with = |flag: &StoredFlag| {
        flag.status != FlagStatus::Withdrawn && flag.closed_at.is_none_or(|time| time >= found_at)
    };
    if service.settings.ignored_flags.contains(&reason) {
        return Ok(());
    }
    if let Some(flag) = listed_under(service, &subject)?.filter(is_dealt_with) {
        if reason == FlagReason::WinTrading && flag.status == FlagStatus::Open {
            let finding = keys::encode_json(&grounds.finding)?;
            extras.updates.push((keys::flag_newest_finding(flag.id), Some(finding)));
        }
        return Ok(());
    }
    let journal = service.journal();
    let raised_at = service.now();
    let mut id = FlagId::FIRST;
    id.0[..8].copy_from_slice(&raised_at.to_be_bytes());
    id.0[8..].copy_from_slice(&journal.random_id()[..4]);
    let entry = audit::Entry::new(service, &Key::service(), ACTION);
    let action =
        entry.with_details(json!({"flag": id.to_string()})).add_to(journal, None, extras)?;
    let flag =
        StoredFlag { id, action, reason, status: FlagStatus::Open, raised_at, closed_at: None };
    extras.updates.push((keys::flag(id), Some(keys::encode(&flag)?)));
    extras.updates.push((keys::flag_in_queue(true, id), Some(id.0.to_vec())));
    extras.updates.push((subject, Some(id.0.to_vec())));
    // These would tell whose name an erased one was like, so they go with the grounds.
    let owned =
        |key, value| OwnedNote { owner: Owner::Action(action), is_personal: true, key, value };
    extras.owned_notes.push(owned(keys::flag_grounds(id), keys::encode_json(grounds)?));
    for person in [grounds.person].into_iter().chain(grounds.other_person) {
        extras.owned_notes.push(owned(keys::flag_of_person(person, id), id.0.to_vec()));
    }
    Ok(())
}

/// The same in a commit of its own.
pub(crate) fn raise(
    service: &Service,
    reason: FlagReason,
    grounds: &Grounds,
    found_at: u64,
) -> Result<()> {
    let mut extras = Extras::default();
    add_to(service, reason, grounds, found_at, &mut extras)?;
    store(service, extras)
}

fn store(service: &Service, extras: Extras) -> Result<()> {
    if !extras.updates.is_empty() {
        service.journal().apply(extras)??;
    }
    Ok(())
}

pub(crate) fn stored(service: &Service, id: FlagId) -> Result<Option<StoredFlag>> {
    service.note(&keys::flag(id))
}

fn listed_under(service: &Service, key: &[u8]) -> Result<Option<StoredFlag>> {
    service.note(key)?.map_or(Ok(None), |id| stored(service, id))
}

/// The newest flag that calls this attempt a copy.
pub(crate) fn of_copy(service: &Service, run: Hash) -> Result<Option<StoredFlag>> {
    listed_under(service, &keys::flag_subject(FlagReason::Copy as u8, &run.0))
}

/// A flag's grounds, unless they have been erased. The figures of a pair that goes on trading wins are the newest.
pub(crate) fn grounds(journal: &Journal, id: FlagId) -> Result<Option<Grounds>> {
    let Some(stored) = journal.personal_note(&keys::flag_grounds(id))? else { return Ok(None) };
    let mut grounds: Grounds = keys::decode_json(&stored)?;
    if let Some(newest) = journal.note(&keys::flag_newest_finding(id))? {
        grounds.finding = keys::decode_json(&newest)?;
    }
    Ok(Some(grounds))
}

/// Every flag that names a player, the oldest first.
pub(crate) fn of_person(service: &Service, person: PersonId) -> Result<Vec<StoredFlag>> {
    let [low, high] = [FlagId::FIRST, FlagId::LAST].map(|id| keys::flag_of_person(person, id));
    let mut flags = Vec::new();
    for (_, id) in service.journal().personal_notes(&*low..=&*high, End::Low, usize::MAX)? {
        flags.extend(stored(service, keys::decode(&id)?)?);
    }
    Ok(flags)
}

/// Adds to `extras` what closes a flag, if it is open.
pub(crate) fn close(
    service: &Service,
    flag: &StoredFlag,
    status: FlagStatus,
    extras: &mut Extras,
) -> Result<()> {
    if flag.status == FlagStatus::Open {
        set_status(service, flag, status, extras)?;
    }
    Ok(())
}

fn set_status(
    service: &Service,
    flag: &StoredFlag,
    status: FlagStatus,
    extras: &mut Extras,
) -> Result<()> {
    let id = flag.id;
    let is_open = status == FlagStatus::Open;
    let changed =
        StoredFlag { status, closed_at: (!is_open).then(|| service.now()), ..flag.clone() };
    extras.updates.push((keys::flag(id), Some(keys::encode(&changed)?)));
    extras.updates.push((keys::flag_in_queue(!is_open, id), None));
    extras.updates.push((keys::flag_in_queue(is_open, id), Some(id.0.to_vec())));
    Ok(())
}

/// Gives the status `to` to those of a player's flags that have the status `from` and are chosen.
fn change_chosen(
    service: &Service,
    person: PersonId,
    [from, to]: [FlagStatus; 2],
    is_chosen: impl Fn(FlagReason, &Grounds) -> bool,
) -> Result<()> {
    let mut extras = Extras::default();
    for flag in of_person(service, person)?.iter().filter(|flag| flag.status == from) {
        if grounds(service.journal(), flag.id)?.is_some_and(|it| is_chosen(flag.reason, &it)) {
            set_status(service, flag, to, &mut extras)?;
        }
    }
    store(service, extras)
}

/// Closes the flags against a player who has been banned. The caller holds the lock on operations.
pub(crate) fn close_for_ban(service: &Service, person: PersonId) -> Result<()> {
    let change = [FlagStatus::Open, FlagStatus::Banned];
    change_chosen(service, person, change, |_, grounds| grounds.person == person)
}

/// The same for runs that have been annulled, or the reverse if that has been undone. A flag about many games, or about
/// a name, is left as it is.
pub(crate) fn follow_annulment(
    service: &Service,
    runs: &[RunInfo],
    is_annulled: bool,
) -> Result<()> {
    let ids: HashSet<Hash> = runs.iter().map(|run| run.id).collect();
    let persons: HashSet<PersonId> = runs.iter().flat_map(|run| run.persons.clone()).collect();
    let change = match is_annulled {
        true => [FlagStatus::Open, FlagStatus::Annulled],
        false => [FlagStatus::Annulled, FlagStatus::Open],
    };
    persons.into_iter().try_for_each(|person| {
        change_chosen(service, person, change, |reason, grounds| {
            !matches!(reason, FlagReason::WinTrading | FlagReason::SimilarName)
                && ids.contains(&grounds.run)
        })
    })
}

/// Withdraws the flags that name a player, and returns what must be removed to erase their grounds.
pub(crate) fn erase(
    service: &Service,
    person: PersonId,
    extras: &mut Extras,
) -> Result<Vec<Owner>> {
    let flags = of_person(service, person)?;
    flags.iter().try_for_each(|flag| close(service, flag, FlagStatus::Withdrawn, extras))?;
    Ok(flags.iter().map(|flag| Owner::Action(flag.action)).collect())
}
