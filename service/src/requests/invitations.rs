//! A player with a pass invites someone by a link. The game is not rated, since the host chooses both the opponent
//! and the setup.

use reprise_core::{Hash, catch_panic};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::paired_run::{self, PairedRun};
use crate::caller::Pass;
use crate::clock;
use crate::error::{Error, Result};
use crate::invitation::{self, Acceptance, Invitation, Offer};
use crate::open_seat::{OpenSeat, check_open_runs};
use crate::pairing::Pairing;
use crate::reserved_names;
use crate::service::Service;

const LIFE_MS: u64 = 24 * 3600 * 1000;
/// A guest's idempotency key is all that guards their seat, so it must be hard to guess.
const SHORTEST_KEY: usize = 16;

/// An invitation to make.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NewInvitation {
    /// The host's seat. By default it is drawn.
    #[schemars(range(max = 1))]
    seat: Option<u8>,
    /// The game's setup.
    setup: Option<Value>,
}

/// An invitation as its host has it.
#[derive(Serialize, JsonSchema)]
pub struct InvitationLink {
    /// Whoever has it can accept the invitation.
    code: String,
    /// A link to the service's page with that code. It uses the host that the request was sent to.
    link: String,
    /// When it ends: after a day, or with the pass.
    expires_at: String,
}

impl InvitationLink {
    pub(super) fn new(code: String, offer: &Offer, address: &str) -> Self {
        let link = format!("{address}/#invitation={code}");
        Self { code, link, expires_at: clock::rfc3339(offer.expires_at) }
    }
}

/// Makes an invitation in place of the player's earlier one. Its link begins with `address`.
pub fn create(
    service: &Service,
    pass: &Pass,
    request: NewInvitation,
    address: &str,
) -> Result<InvitationLink> {
    let NewInvitation { seat, setup } = request;
    paired_run::rules(service, pass)?;
    // Starting a run that is never stored shows the host now if the rules refuse the setup.
    let stand_in = reserved_names::guest_name(&service.new_id());
    PairedRun::start(service, Pairing::Invitation, pass, &stand_in, seat, setup.clone())?;
    let too_old =
        || Error::forbidden("forbidden", "a pass of release 0.1 cannot invite; ask for a new one");
    let offer = Offer {
        pass: pass.id.clone().ok_or_else(too_old)?,
        seat,
        setup,
        expires_at: pass.expires_at.min(service.now().saturating_add(LIFE_MS)),
    };
    let _held = service.locks.hold_player(&pass.player);
    service.check_pass(pass)?;
    Ok(InvitationLink::new(Invitation::create(service, pass, &offer)?, &offer, address))
}

/// What is left after a withdrawal.
#[derive(Serialize, JsonSchema)]
pub struct Withdrawn {
    /// The player's open run, as when the invitation had been accepted already.
    open: Option<OpenSeat>,
}

/// Withdraws the player's invitation, if one is waiting.
pub fn withdraw(service: &Service, pass: &Pass) -> Result<Withdrawn> {
    let _held = service.locks.hold_player(&pass.player);
    Invitation::waiting_of(service, pass)?.map_or(Ok(()), |it| it.withdraw(service))?;
    Ok(Withdrawn { open: OpenSeat::of_pass(service, pass)? })
}

/// An invitation as its reader sees it.
#[derive(Serialize, JsonSchema)]
pub struct InvitationTerms {
    /// The game.
    ruleset: String,
    /// Who invites.
    host: String,
    /// The setup, or null for the default.
    setup: Option<Value>,
    /// The game's content, with which to show the setup.
    catalogue: Value,
    /// The seat of whoever accepts, or null if it is drawn then.
    seat: Option<u8>,
    /// Whether it can still be accepted.
    status: InvitationStatus,
    /// When it ends.
    expires_at: String,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum InvitationStatus {
    Open,
    Accepted,
}

/// Describes an invitation to anyone who has its code.
pub fn get(service: &Service, code: &str) -> Result<InvitationTerms> {
    let Invitation { offer, host, acceptance, .. } =
        Invitation::find(service, code)?.ok_or_else(invitation::missing)?;
    let rules = paired_run::rules(service, &host)?;
    Ok(InvitationTerms {
        catalogue: catch_panic(|| rules.catalogue())?,
        ruleset: host.ruleset,
        host: host.player,
        setup: offer.setup,
        seat: offer.seat.map(|seat| 1 - seat),
        status: acceptance.map_or(InvitationStatus::Open, |_| InvitationStatus::Accepted),
        expires_at: clock::rfc3339(offer.expires_at),
    })
}

/// Accepts an invitation: with a pass for its game, or with no token as a guest. The same player, or a guest with the
/// same `idempotency_key`, gets the first answer again.
pub fn accept(
    service: &Service,
    pass: Option<&Pass>,
    code: &str,
    idempotency_key: Option<&str>,
) -> Result<OpenSeat> {
    let find = || Invitation::find(service, code)?.ok_or_else(invitation::missing);
    let host = find()?.host;
    pass.map_or(Ok(()), |pass| check_invited(&host, pass))?;
    let players =
        Vec::from_iter([Some(&host), pass].into_iter().flatten().map(|it| it.player.clone()));
    let _held = service.locks.hold_players(&players);
    pass.map_or(Ok(()), |pass| service.check_pass(pass))?;
    let by = acceptor(service, pass, idempotency_key)?;
    // It may have been accepted or withdrawn during the wait for the locks.
    let invitation = find()?;
    if let Some(earlier) = invitation.acceptance {
        let seat = OpenSeat::of(service, earlier.run, earlier.seat)?;
        let taken =
            || Error::conflict("invitation_taken", "someone has accepted the invitation already");
        return seat.filter(|_| by.is_some() && by == earlier.by).ok_or_else(taken);
    }
    if OpenSeat::of_pass(service, &host)?.is_some() || check_open_runs(service, &host).is_err() {
        return Err(Error::conflict(
            "host_is_playing",
            "the host is in another game; try again after it",
        ));
    }
    if let Some(pass) = pass {
        if OpenSeat::of_pass(service, pass)?.is_some() {
            return Err(Error::conflict(
                "already_playing",
                "you have a game open; finish it first",
            ));
        }
        check_open_runs(service, pass)?;
    }

    let name = pass
        .map_or_else(|| reserved_names::guest_name(&service.new_id()), |pass| pass.player.clone());
    let Offer { seat, setup, .. } = &invitation.offer;
    let mut run =
        PairedRun::start(service, Pairing::Invitation, &host, &name, *seat, setup.clone())?;
    let seat = 1 - run.seat;
    invitation.add_acceptance(Acceptance { by, run: run.id(), seat }, &mut run.extras)?;
    Ok(OpenSeat::new(service, run.store(service)?, seat))
}

/// Refuses a pass that may not accept an invitation of `host`.
fn check_invited(host: &Pass, pass: &Pass) -> Result<()> {
    if pass.player == host.player {
        return Err(Error::refused(
            "own_invitation",
            "this is your own invitation; send its link to your opponent",
        ));
    }
    if pass.ruleset != host.ruleset || pass.challenge.is_some() {
        let detail =
            format!("accept with a pass for `{}`, or with no token as a guest", host.ruleset);
        return Err(Error::forbidden("forbidden", detail));
    }
    Ok(())
}

/// What identifies whoever accepts. It holds no name, since it is not erased.
fn acceptor(
    service: &Service,
    pass: Option<&Pass>,
    idempotency_key: Option<&str>,
) -> Result<Option<Hash>> {
    match (pass, idempotency_key) {
        (Some(pass), _) => Ok(service
            .journal()
            .person(&pass.player)?
            .map(|person| Hash::of("reprise service 2 invited player", &person.0))),
        (None, Some(key)) if key.len() < SHORTEST_KEY => Err(Error::invalid(
            "bad_header",
            format_args!(
                "a guest's `Idempotency-Key` is at least {SHORTEST_KEY} random characters"
            ),
        )),
        (None, key) => Ok(key.map(|key| Hash::of("reprise service 2 guest", key.as_bytes()))),
    }
}
