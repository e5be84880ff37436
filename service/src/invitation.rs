//! What the journal holds of invitations. A player has at most one for each game.

use reprise_core::Hash;
use reprise_journal::{Extras, OwnedNote, Owner, PersonId};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::caller::Pass;
use crate::error::{Error, Result};
use crate::keys;
use crate::passes::StoredPass;
use crate::service::Service;

/// What a host offers. It is a stored format, as JSON, and is erased with the host.
#[derive(Serialize, Deserialize)]
pub(crate) struct Offer {
    /// The id of the host's pass. The offer ends with it.
    pub(crate) pass: String,
    /// The host's seat, unless it is to be drawn.
    pub(crate) seat: Option<u8>,
    pub(crate) setup: Option<Value>,
    /// In Unix milliseconds.
    pub(crate) expires_at: u64,
}

/// A player's newest invitation to a game. It is a stored format.
#[derive(Serialize, Deserialize)]
struct Newest {
    code: String,
    acceptance: Option<Acceptance>,
}

/// It is a stored format.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Acceptance {
    /// What tells a repeat of the request that accepted it from anyone else's.
    pub(crate) by: Option<Hash>,
    pub(crate) run: Hash,
    /// The seat of the player who accepted it.
    pub(crate) seat: u8,
}

/// An invitation that has been neither withdrawn nor replaced, and has not expired.
pub(crate) struct Invitation {
    pub(crate) code: String,
    pub(crate) offer: Offer,
    pub(crate) host: Pass,
    pub(crate) acceptance: Option<Acceptance>,
    person: PersonId,
}

impl Invitation {
    pub(crate) fn find(service: &Service, code: &str) -> Result<Option<Self>> {
        let Some(note) = service.journal().personal_note(&keys::invitation(code))? else {
            return Ok(None);
        };
        let offer: Offer = keys::decode_json(&note)?;
        let Some(stored) = StoredPass::find(service, &offer.pass)? else { return Ok(None) };
        let person = stored.person;
        let newest: Option<Newest> =
            service.note(&keys::newest_invitation(person, &stored.ruleset))?;
        let Some(Newest { code, acceptance }) = newest.filter(|newest| newest.code == code) else {
            return Ok(None);
        };
        // Whoever has accepted it can get their answer again, even if it has expired since.
        if acceptance.is_none()
            && (service.now() >= offer.expires_at || stored.is_ended(service)?)
        {
            return Ok(None);
        }
        Ok(stored.into_pass(service)?.map(|host| Self { code, offer, host, acceptance, person }))
    }

    /// The invitation of a pass's player that nobody has accepted yet.
    pub(crate) fn waiting_of(service: &Service, pass: &Pass) -> Result<Option<Self>> {
        let Some(person) = service.journal().person(&pass.player)? else { return Ok(None) };
        let newest: Option<Newest> =
            service.note(&keys::newest_invitation(person, &pass.ruleset))?;
        newest
            .filter(|it| it.acceptance.is_none())
            .map_or(Ok(None), |it| Self::find(service, &it.code))
    }

    /// Stores an offer in place of the host's earlier one, and returns its code. The caller holds the host's lock.
    pub(crate) fn create(service: &Service, host: &Pass, offer: &Offer) -> Result<String> {
        let person = service.journal().register(&host.player)??;
        let code = service.new_id();
        let mut extras = Extras::default();
        extras.owned_notes.push(OwnedNote {
            owner: Owner::Person(person),
            is_personal: true,
            key: keys::invitation(&code),
            value: keys::encode_json(offer)?,
        });
        let newest = keys::encode(&Newest { code: code.clone(), acceptance: None })?;
        extras.updates.push((keys::newest_invitation(person, &host.ruleset), Some(newest)));
        service.journal().apply(extras)??;
        Ok(code)
    }

    /// The caller holds the host's lock.
    pub(crate) fn withdraw(self, service: &Service) -> Result<()> {
        let mut extras = Extras::default();
        extras.updates.push((keys::newest_invitation(self.person, &self.host.ruleset), None));
        service.journal().apply(extras)??;
        Ok(())
    }

    /// Adds to `extras` the record that it is accepted.
    pub(crate) fn add_acceptance(&self, acceptance: Acceptance, extras: &mut Extras) -> Result<()> {
        let newest =
            keys::encode(&Newest { code: self.code.clone(), acceptance: Some(acceptance) })?;
        extras
            .updates
            .push((keys::newest_invitation(self.person, &self.host.ruleset), Some(newest)));
        Ok(())
    }
}

pub(crate) fn missing() -> Error {
    let detail = "the invitation is unknown, has expired or has been withdrawn; ask for another";
    Error::not_found("no_such_invitation", detail)
}
