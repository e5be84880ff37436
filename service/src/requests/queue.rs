//! Pairs players who have passes by their ratings, for a rated game with the default setup.

use reprise_core::log::Custody;
use schemars::JsonSchema;
use serde::Serialize;

use super::paired_run::{self, PairedRun};
use crate::caller::Pass;
use crate::error::{ErrorKind, Result};
use crate::ladder::Ladder;
use crate::open_seat::{OpenSeat, check_open_runs};
use crate::pairing::Pairing;
use crate::service::Service;
use crate::setup;
use crate::standing::Standing;

/// Whether a player has a game.
#[derive(Serialize, JsonSchema)]
pub struct Queued {
    /// Their open run, or null while they have none.
    open: Option<OpenSeat>,
}

/// Puts a player in the queue or keeps them there, and pairs them if an opponent is near enough.
pub fn enter(service: &Service, pass: &Pass) -> Result<Queued> {
    // A game that cannot start without a setup is refused now, and not once an opponent has come.
    setup::encode(paired_run::rules(service, pass)?, None, &[0; 2])?;
    if let Some(open) = OpenSeat::of_pass(service, pass)? {
        service.queue.leave(pass);
        return Ok(Queued { open: Some(open) });
    }
    check_open_runs(service, pass)?;
    let journal = service.journal();
    let ladder = Ladder::new(&pass.ruleset, Custody::Refereed);
    let rating = Standing::of(journal, journal.person(&pass.player)?, &ladder)?.rating();
    let opponent = service.queue.enter(pass, rating, service.now());
    let open = opponent.map(|opponent| pair(service, pass, &opponent)).transpose()?.flatten();
    Ok(Queued { open })
}

/// Takes a player out of the queue. If they have been paired already, the answer has that game.
pub fn leave(service: &Service, pass: &Pass) -> Result<Queued> {
    let _held = service.locks.hold_player(&pass.player);
    service.queue.leave(pass);
    Ok(Queued { open: OpenSeat::of_pass(service, pass)? })
}

/// Opens the game, if both players still want one. Under their locks neither can leave or be paired elsewhere.
fn pair(service: &Service, pass: &Pass, opponent: &Pass) -> Result<Option<OpenSeat>> {
    let _held = service.locks.hold_players(&[pass.player.clone(), opponent.player.clone()]);
    for each in [pass, opponent] {
        if !is_waiting(service, each)? {
            service.queue.leave(each);
            return OpenSeat::of_pass(service, pass);
        }
    }
    let run = PairedRun::start(service, Pairing::Queue, pass, &opponent.player, None, None)?;
    let seat = run.seat;
    let run = run.store(service)?;
    service.queue.leave(pass);
    service.queue.leave(opponent);
    Ok(Some(OpenSeat::new(service, run, seat)))
}

fn is_waiting(service: &Service, pass: &Pass) -> Result<bool> {
    match service.check_pass(pass) {
        Ok(()) => Ok(service.queue.has(pass) && OpenSeat::of_pass(service, pass)?.is_none()),
        Err(error) if matches!(error.kind, ErrorKind::Unauthenticated | ErrorKind::Forbidden) => {
            Ok(false)
        }
        Err(error) => Err(error),
    }
}
