//! Finds out who holds a token, and whether it is still good.

use reprise_journal::Owner;

use crate::bans;
use crate::caller::Caller;
use crate::error::{Error, ErrorKind, Result};
use crate::service::Service;

fn refuse<T>(code: &'static str, detail: &str) -> Result<T> {
    Err(Error::new(ErrorKind::Unauthenticated, code, detail))
}

impl Service {
    /// Who holds this token. It looks a few entries up in the journal's index, and waits for no write.
    pub fn authenticate(&self, token: &str) -> Result<Caller> {
        let Some(caller) = self.secrets.caller(token) else {
            return refuse("bad_token", "the token is not one of this service");
        };
        self.check_caller(&caller).map(|()| caller)
    }

    /// Refuses a caller whose token has ended. A request that has waited for a player's lock asks again, since a ban
    /// or an erasure may have held that lock.
    pub(crate) fn check_caller(&self, caller: &Caller) -> Result<()> {
        let journal = self.journal();
        match caller {
            Caller::Key(_) => Ok(()),
            Caller::Pass(pass) if self.now() >= pass.expires_at => {
                refuse("pass_expired", "the pass has expired; ask for another")
            }
            Caller::Pass(pass) => bans::check(self, &pass.player),
            &Caller::Player { run, seat } => {
                // A restore may have lost the run. Its token can still hand in evidence.
                let Some(info) = journal.info(run)? else { return Ok(()) };
                let Some(&person) = info.persons.get(usize::from(seat)) else { return Ok(()) };
                bans::check_person(self, person)?;
                let is_ended = bans::cutoff(self, person)?.is_some_and(|it| info.number <= it.runs)
                    || journal.removed(Owner::Person(person))?.is_some();
                if is_ended {
                    refuse("token_revoked", "the token has been revoked")
                } else {
                    Ok(())
                }
            }
        }
    }
}
