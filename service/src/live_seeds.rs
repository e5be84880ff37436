//! Keeps the seed of an open ticket, and that of a ticketed challenge which is still open, from all but an admin and
//! the ticket's own player. [`challenge::is_withheld`](crate::challenge::is_withheld) keeps a refereed run's seed from everyone.
//!
//! Nothing that is played from such a seed is shown either, since a game that is never refereed makes no promise that
//! its views hide anything.

use reprise_core::Seed;
use reprise_core::log::Custody;
use reprise_journal::{End, Origin, RunInfo};

use crate::caller::Caller;
use crate::challenge::Challenge;
use crate::error::{Error, Result};
use crate::key::{Key, Role};
use crate::keys;
use crate::seat_token::SeatToken;
use crate::service::Service;

/// Refuses a caller who would learn such a seed from this run's log or states.
pub(crate) fn check_run(service: &Service, caller: &Caller, run: &RunInfo) -> Result<()> {
    let may_know = match caller {
        Caller::Key(key) => key.role == Role::Admin,
        // Any backend key can have a token issued again, so only the first token shows the seed.
        &Caller::Player { run, seat } => SeatToken::of(service, run, seat)?.is_first(),
        Caller::Pass(_) => false,
    };
    if may_know || run.removed.is_some() {
        return Ok(());
    }
    let header = service.header(run)?;
    let is_live = match header.custody.filter(|_| run.origin == Origin::Opened) {
        None => is_live(service, header.seed)?,
        Some(Custody::Ticketed) if run.accepted_at.is_none() => true,
        Some(Custody::Ticketed) => is_open(service, header.challenge.as_deref())?,
        Some(_) => false,
    };
    if is_live { Err(withheld()) } else { Ok(()) }
}

/// The same for a log that the service did not open, and whose header has this seed.
pub(crate) fn check_seed(service: &Service, key: &Key, seed: Seed) -> Result<()> {
    if key.role != Role::Admin && is_live(service, seed)? { Err(withheld()) } else { Ok(()) }
}

fn withheld() -> Error {
    let detail = "the seed is withheld until the ticket and any challenge have ended; \
                  until then this takes a key with the role `admin`";
    Error::forbidden("withheld", detail)
}

fn is_open(service: &Service, challenge: Option<&str>) -> Result<bool> {
    let Some(id) = challenge else { return Ok(false) };
    Ok(service.access.time_for_secrets() < Challenge::find(service.journal(), id)?.closes_at)
}

/// Whether an open run or challenge has this seed. A ticket's log whose header was edited has another run id, so only
/// its seed gives it away.
fn is_live(service: &Service, seed: Seed) -> Result<bool> {
    let journal = service.journal();
    let (first, last) = keys::all_with(b'c');
    for (_, challenge) in journal.notes(&*first..=&*last, End::Low, usize::MAX)? {
        let Challenge { header, .. } = keys::decode(&challenge)?;
        if header.seed == seed && is_open(service, header.challenge.as_deref())? {
            return Ok(true);
        }
    }
    for run in journal.due(u64::MAX, usize::MAX)? {
        if service.header(&run)?.seed == seed {
            return Ok(true);
        }
    }
    Ok(false)
}
