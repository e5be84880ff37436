//! What the journal holds of bans. A banned player is hidden in the journal, which takes them off every table and
//! their teams out of the pool of opponents.

use reprise_journal::{ERASED_NAME, End, Extras, PersonId};
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::error::{Error, Result};
use crate::key::Key;
use crate::service::Service;
use crate::{audit, clock, keys, reserved_names};

/// It is a stored format. Both times are in Unix milliseconds.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Ban {
    pub(crate) since: u64,
    pub(crate) expires_at: Option<u64>,
}

/// How far the journal had come at a player's last ban. Their tokens and passes from before that stay ended when the ban
/// is over. It is a stored format.
#[derive(Serialize, Deserialize)]
pub(crate) struct Cutoff {
    pub(crate) commit: u64,
    pub(crate) runs: u64,
}

pub(crate) fn cutoff(service: &Service, person: PersonId) -> Result<Option<Cutoff>> {
    service.note(&keys::cutoff(person))
}

/// A player's ban, even if it has expired and has yet to be lifted.
pub(crate) fn stored(service: &Service, person: PersonId) -> Result<Option<Ban>> {
    service.note(&keys::ban(person))
}

pub(crate) fn in_force(service: &Service, person: PersonId) -> Result<Option<Ban>> {
    Ok(stored(service, person)?.filter(|ban| ban.expires_at.is_none_or(|end| service.now() < end)))
}

/// Refuses a banned player, and one who would pass for an erased one, a guest or a bot.
pub(crate) fn check(service: &Service, player: &str) -> Result<()> {
    if player == ERASED_NAME {
        return Err(Error::refused("reserved_name", "that name stands for an erased player"));
    }
    if reserved_names::is_reserved(player) {
        return Err(Error::refused("reserved_name", "that name stands for a guest or a bot"));
    }
    service.journal().person(player)?.map_or(Ok(()), |person| check_person(service, person))
}

pub(crate) fn check_person(service: &Service, person: PersonId) -> Result<()> {
    let Some(ban) = in_force(service, person)? else { return Ok(()) };
    let until = ban.expires_at.map(|end| format!(" until {}", clock::rfc3339(end)));
    Err(Error::forbidden(
        "banned",
        format_args!("the player is banned{}", until.unwrap_or_default()),
    ))
}

/// The records that put `ban` in the place of any earlier one. Hold the player's lock until they are stored.
pub(crate) fn replace(service: &Service, person: PersonId, ban: Option<Ban>) -> Result<Extras> {
    let mut extras = Extras::default();
    let expiry = |ban: Option<Ban>| Some(keys::ban_expiry(ban?.expires_at?, person));
    extras.updates.extend(expiry(stored(service, person)?).map(|key| (key, None)));
    extras.updates.extend(expiry(ban).map(|key| (key, Some(person.0.to_vec()))));
    extras.updates.push((keys::ban(person), ban.as_ref().map(keys::encode).transpose()?));
    extras.hidden.push((person, ban.is_some()));
    if ban.is_some() {
        let journal = service.journal();
        let cutoff = Cutoff { commit: journal.head().commit, runs: journal.count() };
        extras.updates.push((keys::cutoff(person), Some(keys::encode(&cutoff)?)));
    }
    Ok(extras)
}

/// Lifts the bans that have expired, so that their players are on the tables again.
pub(crate) fn lift_expired(service: &Service) -> Result<()> {
    let low = keys::ban_expiry(0, PersonId([0; 16]));
    let high = keys::ban_expiry(service.now(), PersonId([0xff; 16]));
    for (_, person) in service.journal().notes(&*low..=&*high, End::Low, usize::MAX)? {
        let person = keys::decode(&person)?;
        let name = service.journal().name_of(person)?.unwrap_or_default();
        // An erasure can hold the lock for long, and no other run's deadline should wait for that.
        let Some(_held) = service.locks.try_hold_player(&name) else { continue };
        if stored(service, person)?.is_some() && in_force(service, person)?.is_none() {
            let entry =
                audit::Entry::new(service, &Key::service(), "lift_ban").about_person(person);
            let entry = entry.with_details(json!({"expired": true}));
            entry.store(service, Some("the ban has expired"), replace(service, person, None)?)?;
        }
    }
    Ok(())
}
