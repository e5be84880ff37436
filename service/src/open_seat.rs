//! The runs that a pass's player has open: how many there may be, and which one they go on with.

use reprise_core::Hash;
use reprise_core::log::{Custody, Header};
use reprise_journal::{Filter, Origin};
use schemars::JsonSchema;
use serde::Serialize;

use crate::caller::Pass;
use crate::challenge;
use crate::error::{Error, ErrorKind, Result};
use crate::ladder::Ladder;
use crate::pairing::Pairing;
use crate::seat_token::SeatToken;
use crate::service::Service;

/// How many of a player's newest runs are searched for an open one.
const RECENT: usize = 64;

/// A player's place in a run.
#[derive(Serialize, JsonSchema)]
pub struct OpenSeat {
    /// The run id.
    pub(crate) run: Hash,
    /// The player's seat.
    seat: u8,
    /// Their token for it.
    token: String,
}

impl OpenSeat {
    /// A seat with its first token, unless that has been revoked or issued again.
    pub(crate) fn of(service: &Service, run: Hash, seat: u8) -> Result<Option<Self>> {
        Ok(SeatToken::of(service, run, seat)?.is_first().then(|| Self::new(service, run, seat)))
    }

    /// A seat of a run that has just been opened.
    pub(crate) fn new(service: &Service, run: Hash, seat: u8) -> Self {
        Self { run, seat, token: service.secrets.token(run, seat) }
    }

    /// The player's newest open run that the pass can resume. Runs that a pass could not have opened, such as those
    /// with labels, belong to the backend, which hands out their tokens itself.
    pub(crate) fn of_pass(service: &Service, pass: &Pass) -> Result<Option<Self>> {
        let mut filter = Filter::default();
        filter.player = Some(pass.player.clone());
        filter.ruleset = Some(pass.ruleset.clone());
        filter.is_reversed = true;
        filter.limit = Some(RECENT);
        for run in service.journal().list(&filter)? {
            if run.accepted_at.is_some() || run.origin != Origin::Opened {
                continue;
            }
            let Header { custody, challenge, labels, .. } = service.header(&run)?;
            let is_of_own_challenge = match (&challenge, &pass.challenge) {
                (Some(id), Some(own)) => challenge::is_part_of(id, own),
                (id, own) => id == own,
            };
            let is_for_passes = match run.players.len() {
                1 => custody == Some(Custody::Refereed) && labels.is_empty(),
                _ => Pairing::of(service, &run)?.is_some(),
            };
            if is_of_own_challenge
                && is_for_passes
                && let Some((seat, _)) =
                    (0..).zip(&run.players).find(|(_, name)| **name == pass.player)
                && let Some(found) = Self::of(service, run.id, seat)?
            {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }
}

/// Refuses a new run if the pass's player has too many open. The caller holds the player's lock.
pub(crate) fn check_open_runs(service: &Service, pass: &Pass) -> Result<()> {
    let most = service.settings.open_tickets;
    let journal = service.journal();
    let ladder = Ladder::new(&pass.ruleset, Custody::Refereed);
    if ladder.open_runs(journal, journal.person(&pass.player)?)? < most.into() {
        return Ok(());
    }
    let detail = format!("a player may have {most} runs open; one must end or lapse first");
    Err(Error::new(ErrorKind::TooMany, "too_many_runs", detail))
}
