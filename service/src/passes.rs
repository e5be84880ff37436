//! What the journal holds of passes. A pass's text holds only its id, so nothing in it can bring an erased name back.

use reprise_journal::{End, PersonId};
use serde::{Deserialize, Serialize};

use crate::caller::Pass;
use crate::error::Result;
use crate::key::Key;
use crate::service::Service;
use crate::{bans, keys, named_keys};

/// It is a stored format.
#[derive(Serialize, Deserialize)]
pub(crate) struct StoredPass {
    pub(crate) id: String,
    pub(crate) person: PersonId,
    pub(crate) ruleset: String,
    pub(crate) challenge: Option<String>,
    pub(crate) issued_by: Key,
    /// The journal's newest commit when it was issued, to compare with a [`bans::Cutoff`].
    pub(crate) commit: u64,
    /// In Unix milliseconds.
    pub(crate) expires_at: u64,
    pub(crate) is_revoked: bool,
    /// What [`last_ended`] gave when it was issued. It is good for as long as that stays the same.
    pub(crate) issued_after: Option<u64>,
}

/// When a restore last ended every pass, in Unix milliseconds.
pub(crate) fn last_ended(service: &Service) -> Result<Option<u64>> {
    service.note(keys::PASSES_ENDED)
}

impl StoredPass {
    pub(crate) fn find(service: &Service, id: &str) -> Result<Option<Self>> {
        service.note(&keys::pass(id))
    }

    /// A person's passes that have not expired, the next to expire first.
    pub(crate) fn unexpired(service: &Service, person: PersonId) -> Result<Vec<Self>> {
        let first = keys::pass_of_person(person, service.now().saturating_add(1), "");
        let last = keys::last(&keys::pass_of_person(person, u64::MAX, ""));
        let mut passes = Vec::new();
        for (_, id) in service.journal().notes(&*first..=&*last, End::Low, usize::MAX)? {
            passes.extend(Self::find(service, &String::from_utf8_lossy(&id))?);
        }
        Ok(passes)
    }

    /// Whether it has been revoked: by itself, with the key that issued it, by a ban or by a restore.
    pub(crate) fn is_ended(&self, service: &Service) -> Result<bool> {
        Ok(self.is_revoked
            || self.issued_after != last_ended(service)?
            || named_keys::is_revoked(service, &self.issued_by)?
            || bans::cutoff(service, self.person)?.is_some_and(|ban| self.commit <= ban.commit))
    }

    /// What it allows, unless its player has been erased.
    pub(crate) fn into_pass(self, service: &Service) -> Result<Option<Pass>> {
        let Self { id, person, ruleset, challenge, expires_at, .. } = self;
        let player = service.journal().name_of(person)?;
        Ok(player.map(|player| Pass { id: Some(id), player, ruleset, expires_at, challenge }))
    }
}
