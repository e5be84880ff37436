//! Revokes the token of one seat, or issues it again.

use reprise_core::Hash;
use reprise_core::log::Custody;
use reprise_journal::{Extras, Origin, PersonId};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::json;

use crate::caller::Caller;
use crate::error::{Error, ErrorKind, Result};
use crate::key::Key;
use crate::seat_token::SeatToken;
use crate::service::Service;
use crate::{audit, keys};

/// A token that has been issued again.
#[derive(Serialize, JsonSchema)]
pub struct NewToken {
    /// The seat's only good token from now on.
    token: String,
}

/// A token that has been revoked.
#[derive(Serialize, JsonSchema)]
pub struct RevokedToken {
    /// Always true.
    revoked: bool,
}

/// Gives a seat a new token, which ends its earlier one.
pub fn reissue(
    service: &Service,
    by: &Key,
    run: &str,
    seat: u8,
    reason: Option<&str>,
) -> Result<NewToken> {
    let found = Seat::find(service, run, seat)?;
    service.check_caller(&Caller::Player { run: found.run, seat }).map_err(|error| {
        if error.kind != ErrorKind::Unauthenticated {
            return error;
        }
        Error::conflict("token_ended", "a ban or an erasure has ended this seat's tokens for good")
    })?;
    let _held = service.locks.hold(found.run);
    let generation = SeatToken::of(service, found.run, seat)?.generation + 1;
    found.store(service, by, reason, SeatToken { generation, is_revoked: false })?;
    Ok(NewToken { token: service.secrets.token_of_generation(found.run, seat, generation) })
}

/// Ends a seat's token. The run goes on. Repeating the request changes nothing.
pub fn revoke(
    service: &Service,
    by: &Key,
    run: &str,
    seat: u8,
    reason: Option<&str>,
) -> Result<RevokedToken> {
    let found = Seat::find(service, run, seat)?;
    let _held = service.locks.hold(found.run);
    let token = SeatToken::of(service, found.run, seat)?;
    if !token.is_revoked {
        found.store(service, by, reason, SeatToken { is_revoked: true, ..token })?;
    }
    Ok(RevokedToken { revoked: true })
}

/// A seat that was given a token.
struct Seat {
    run: Hash,
    seat: u8,
    person: PersonId,
}

impl Seat {
    fn find(service: &Service, run: &str, seat: u8) -> Result<Self> {
        let info = service.journal().find(run)?;
        let missing =
            || Error::not_found("no_such_seat", format_args!("the run has no seat {seat}"));
        let person = *info.persons.get(usize::from(seat)).ok_or_else(missing)?;
        let has_tokens = info.origin == Origin::Opened
            && match service.header(&info)?.custody {
                Some(Custody::Ticketed) => info.persons.len() == 1,
                custody => custody.is_some(),
            };
        if !has_tokens {
            let detail = "only a refereed run and a ticket for one player have tokens";
            return Err(Error::conflict("has_no_tokens", detail));
        }
        Ok(Self { run: info.id, seat, person })
    }

    fn store(
        &self,
        service: &Service,
        by: &Key,
        reason: Option<&str>,
        token: SeatToken,
    ) -> Result<()> {
        let mut extras = Extras::default();
        extras.updates.push((keys::seat_token(self.run, self.seat), Some(keys::encode(&token)?)));
        let action = if token.is_revoked { "revoke_token" } else { "reissue_token" };
        let entry =
            audit::Entry::new(service, by, action).about_run(self.run).about_person(self.person);
        entry.with_details(json!({"seat": self.seat})).store(service, reason, extras)
    }
}
