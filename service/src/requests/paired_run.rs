//! Opens a game of two for passes. Games against a bot, invitations and the queue all end here.

use reprise_core::{Hash, Ruleset};
use reprise_journal::Extras;
use serde_json::Value;

use super::opening::{self, Open};
use crate::caller::Pass;
use crate::error::{Error, Result};
use crate::live::LiveRun;
use crate::pairing::Pairing;
use crate::service::Service;
use crate::{keys, new_run};

/// The rules of the games of two that a pass opens, if it opens any.
pub(super) fn rules<'a>(service: &'a Service, pass: &Pass) -> Result<&'a Ruleset> {
    if pass.challenge.is_some() {
        return Err(Error::forbidden(
            "forbidden",
            "the pass is for a challenge, and opens no other run",
        ));
    }
    let ruleset = service.allowed(&pass.ruleset, None)?;
    if !ruleset.players().contains(&2) {
        return Err(Error::refused("player_count", "the pass is not for a game of two players"));
    }
    Ok(ruleset)
}

/// A game of two that has been started, and is not yet stored.
pub(super) struct PairedRun {
    live: LiveRun,
    /// What is stored with it.
    pub(super) extras: Extras,
    /// The seat of the pass's player.
    pub(super) seat: u8,
}

impl PairedRun {
    /// Starts a game between a pass's player and `opponent`. Without a `seat`, the player's is drawn.
    pub(super) fn start(
        service: &Service,
        pairing: Pairing,
        pass: &Pass,
        opponent: &str,
        seat: Option<u8>,
        setup: Option<Value>,
    ) -> Result<Self> {
        let seat = match seat {
            None => service.random_seed()?.0[0] % 2,
            Some(seat @ 0..=1) => seat,
            Some(_) => return Err(Error::invalid("bad_request", "`seat` is 0 or 1")),
        };
        let mut players = vec![pass.player.clone(), opponent.to_owned()];
        players.rotate_left(seat.into());
        let mut extras = Extras::default();
        let mut live = opening::start(
            service,
            &Open::paired(&pass.ruleset, players, setup, pairing),
            &mut extras,
        )?;
        live.pairing = Some(pairing);
        extras.notes.push((keys::pairing(live.id), keys::encode(&pairing)?));
        Ok(Self { live, extras, seat })
    }

    pub(super) fn id(&self) -> Hash {
        self.live.id
    }

    /// The caller holds the locks of the players who have passes.
    pub(super) fn store(self, service: &Service) -> Result<Hash> {
        new_run::store(service, self.live, self.extras)
    }
}
