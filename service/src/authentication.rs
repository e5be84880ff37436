//! Finds out who holds a token, and whether it is still good.

use reprise_core::Hash;
use reprise_journal::{Journal, Owner, RemovalCause};

use crate::caller::{Caller, Pass};
use crate::error::{Error, ErrorKind, Result};
use crate::passes::StoredPass;
use crate::seat_token::SeatToken;
use crate::secrets::Credential;
use crate::service::Service;
use crate::{bans, named_keys};

fn refusal(code: &'static str, detail: &str) -> Error {
    Error::new(ErrorKind::Unauthenticated, code, detail)
}

fn unknown() -> Error {
    refusal("bad_token", "the token is not one of this service")
}

fn pass_revoked() -> Error {
    refusal("pass_revoked", "the pass has been revoked")
}

fn token_revoked() -> Error {
    refusal("token_revoked", "the token has been revoked")
}

impl Service {
    /// Who holds this token. It looks a few entries up in the journal's index, and waits for no write.
    pub fn authenticate(&self, token: &str) -> Result<Caller> {
        let caller = match self.secrets.read(token) {
            None => Caller::Key(named_keys::with_text(self, token)?.ok_or_else(unknown)?),
            Some(Credential::Key(key)) => Caller::Key(key),
            Some(Credential::PassId(id)) => {
                let stored = StoredPass::find(self, &id)?.ok_or_else(unknown)?;
                Caller::Pass(stored.into_pass(self)?.ok_or_else(pass_revoked)?)
            }
            Some(Credential::PassTerms(pass)) => Caller::Pass(pass),
            Some(Credential::Seat { run, seat, generation }) => {
                if SeatToken::of(self, run, seat)? != (SeatToken { generation, is_revoked: false })
                {
                    return Err(token_revoked());
                }
                Caller::Player { run, seat }
            }
        };
        self.check_caller(&caller).map(|()| caller)
    }

    /// Refuses a caller whose token has ended. A request that has waited for a player's lock asks again, since a ban
    /// or an erasure may have held that lock.
    pub(crate) fn check_caller(&self, caller: &Caller) -> Result<()> {
        match caller {
            Caller::Key(key) if key.is_fixed() => Ok(()),
            Caller::Key(key) => self.check_named_key(&key.id),
            Caller::Pass(pass) => self.check_pass(pass),
            &Caller::Player { run, seat } => self.check_seat(run, seat),
        }
    }

    fn check_named_key(&self, id: &str) -> Result<()> {
        match named_keys::stored(self, id)? {
            Some(named) if named.revoked_at.is_some() => {
                Err(refusal("key_revoked", "the key has been revoked"))
            }
            Some(named) if named.is_suspended => Err(refusal(
                "key_suspended",
                "the journal was restored from a backup; an admin can resume this key with `reprise key resume`",
            )),
            _ => Ok(()),
        }
    }

    pub(crate) fn check_pass(&self, pass: &Pass) -> Result<()> {
        if self.now() >= pass.expires_at {
            return Err(refusal("pass_expired", "the pass has expired; ask for another"));
        }
        let journal = self.journal();
        let person = journal.person(&pass.player)?;
        person.map_or(Ok(()), |person| bans::check_person(self, person))?;
        let is_ended = match (&pass.id, person) {
            (Some(id), _) => {
                let stored = StoredPass::find(self, id)?.ok_or_else(unknown)?;
                person != Some(stored.person) || stored.is_ended(self)?
            }
            // A pass of release 0.1 is older than any ban or erasure, and it has only a name to go by.
            (None, Some(person)) => bans::cutoff(self, person)?.is_some(),
            (None, None) => has_had_erasure(journal)?,
        };
        if is_ended { Err(pass_revoked()) } else { Ok(()) }
    }

    fn check_seat(&self, run: Hash, seat: u8) -> Result<()> {
        let journal = self.journal();
        // A restore may have lost the run. Its token can still hand in evidence.
        let Some(info) = journal.info(run)? else { return Ok(()) };
        let Some(&person) = info.persons.get(usize::from(seat)) else { return Ok(()) };
        bans::check_person(self, person)?;
        let is_ended = bans::cutoff(self, person)?.is_some_and(|it| info.number <= it.runs)
            || journal.removed(Owner::Person(person))?.is_some();
        if is_ended { Err(token_revoked()) } else { Ok(()) }
    }
}

fn has_had_erasure(journal: &Journal) -> Result<bool> {
    for number in 1..=journal.removals() {
        if journal.removal(number)?.is_some_and(|it| it.cause == RemovalCause::Erasure) {
            return Ok(true);
        }
    }
    Ok(false)
}
