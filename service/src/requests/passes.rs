//! Passes, with which a browser opens and plays runs without the backend's key.

use std::time::Duration;

use reprise_core::log::{Custody, Header};
use reprise_core::{Hash, Seed};
use reprise_journal::Extras;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::invitations::InvitationLink;
use crate::caller::Caller;
use crate::challenge::Challenge;
use crate::error::{Error, Result};
use crate::invitation::Invitation;
use crate::key::{Key, Role};
use crate::open_seat::OpenSeat;
use crate::passes::{self, StoredPass};
use crate::service::{self, Service};
use crate::{audit, bans, clock, keys};

const LIFE_SECONDS: u32 = 24 * 3600;

/// A pass to issue.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Grant {
    /// The name under which its runs are played.
    player: String,
    /// A game for one player or for two.
    ruleset: Option<String>,
    /// A challenge, in place of `ruleset`. The pass then opens attempts at it, and no other run.
    challenge: Option<String>,
    /// How long it opens runs. The default is a day. It is cut to the longest life that the operator allows.
    #[schemars(range(min = 1))]
    life_seconds: Option<u32>,
    /// Why. Only a pass that has a reason is listed in the audit trail.
    #[schemars(length(max = audit::REASON_CHARACTERS))]
    reason: Option<String>,
}

/// A pass.
#[derive(Serialize, JsonSchema)]
pub struct Issued {
    /// What it is revoked by.
    id: String,
    /// The token.
    pass: String,
    /// A link that opens the service's page, signed in with this pass. It uses the host that the
    /// request was sent to.
    link: String,
    /// When it ends. Runs that are open by then go on.
    expires_at: String,
}

/// Issues a pass. Its link begins with `address`, such as `https://replays.example`.
pub fn issue(service: &Service, by: &Key, grant: Grant, address: &str) -> Result<Issued> {
    let Grant { player, ruleset, challenge, life_seconds, reason } = grant;
    let reason = audit::checked_reason(reason.as_deref())?;
    let life = match life_seconds.unwrap_or(LIFE_SECONDS) {
        0 => return Err(Error::invalid("bad_request", "a number of seconds is at least 1")),
        seconds => Duration::from_secs(seconds.into()).min(service.settings.max_pass_life),
    };
    let mut header = header_of_runs(service, ruleset.as_deref(), challenge.as_deref())?;
    // The name is checked against the limits of a header now, and not when the first run fails to open.
    header.players = vec![player.clone()];
    header.check().map_err(|error| Error::refused(error.code(), error))?;

    let _held = service.locks.hold_player(&player);
    bans::check(service, &player)?;
    let person = service.journal().register(&player)??;
    let id = service.new_id();
    let expires_at = service.now().saturating_add(life.as_millis() as u64);
    let stored = StoredPass {
        id: id.clone(),
        person,
        ruleset: header.ruleset,
        challenge,
        issued_by: by.clone(),
        commit: service.journal().head().commit,
        expires_at,
        is_revoked: false,
        issued_after: passes::last_ended(service)?,
    };
    let mut extras = Extras::default();
    extras.notes.push((keys::pass_of_person(person, expires_at, &id), id.clone().into_bytes()));
    store(service, by, reason, &stored, extras)?;
    let pass = service.secrets.pass(&id);
    let link = format!("{address}/#token={pass}");
    Ok(Issued { id, pass, link, expires_at: clock::rfc3339(expires_at) })
}

/// A header like those of the runs that a pass would open, if it can open any.
fn header_of_runs(
    service: &Service,
    ruleset: Option<&str>,
    challenge: Option<&str>,
) -> Result<Header> {
    match (ruleset, challenge) {
        (Some(ruleset), None) => {
            let rules = service.allowed(ruleset, None)?;
            if *rules.players().start() > 2 {
                return Err(Error::refused(
                    "player_count",
                    "passes are for games of one or two players",
                ));
            }
            service::check_custody(rules, Custody::Refereed)?;
            Ok(Header::new(rules.identity(), Seed([0; 32]), Vec::new(), Vec::new()))
        }
        (None, Some(id)) => {
            let challenge = Challenge::find(service.journal(), id)?;
            // A pass for a series waits for its next occurrence.
            let is_series = challenge.terms.series.as_deref() == Some(id);
            if service.now() >= challenge.closes_at && !is_series {
                return Err(Error::conflict("challenge_closed", "the challenge has closed"));
            }
            Ok(challenge.header)
        }
        _ => Err(Error::invalid("bad_request", "give `ruleset` or `challenge`, and not both")),
    }
}

fn store(
    service: &Service,
    by: &Key,
    reason: Option<&str>,
    pass: &StoredPass,
    mut extras: Extras,
) -> Result<()> {
    extras.updates.push((keys::pass(&pass.id), Some(keys::encode(pass)?)));
    // A backend issues a pass whenever a player signs in, and those would bury the rest of the trail.
    if !pass.is_revoked && reason.is_none() {
        service.journal().apply(extras)??;
        return Ok(());
    }
    let action = if pass.is_revoked { "revoke_pass" } else { "issue_pass" };
    let entry = audit::Entry::new(service, by, action).about_person(pass.person);
    entry.with_details(json!({"pass": pass.id})).store(service, reason, extras)
}

/// A pass, without its token.
#[derive(Serialize, JsonSchema)]
pub(super) struct PassInfo {
    /// What it is revoked by.
    id: String,
    /// The game.
    ruleset: String,
    /// The challenge that it enters, if it is for one.
    challenge: Option<String>,
    /// The key that issued it.
    issued_by: Key,
    /// When it ends.
    expires_at: String,
    /// Whether it has been revoked: by itself, with that key, by a ban or by a restore.
    revoked: bool,
}

/// A player's passes that have not expired.
#[derive(Serialize, JsonSchema)]
pub struct Passes {
    /// The next to expire first.
    pub(super) passes: Vec<PassInfo>,
}

/// Lists a player's passes.
pub fn list(service: &Service, player: &str) -> Result<Passes> {
    let Some(person) = service.journal().person(player)? else {
        return Ok(Passes { passes: Vec::new() });
    };
    let describe = |pass: StoredPass| {
        let revoked = pass.is_ended(service)?;
        let StoredPass { id, ruleset, challenge, issued_by, expires_at, .. } = pass;
        Ok(PassInfo {
            id,
            ruleset,
            challenge,
            issued_by,
            expires_at: clock::rfc3339(expires_at),
            revoked,
        })
    };
    let passes = StoredPass::unexpired(service, person)?;
    Ok(Passes { passes: passes.into_iter().map(describe).collect::<Result<_>>()? })
}

/// A pass that has been revoked.
#[derive(Serialize, JsonSchema)]
pub struct RevokedPass {
    /// Its id.
    id: String,
    /// Always true.
    revoked: bool,
}

/// Ends a pass. The runs that it has opened go on. Repeating the request changes nothing.
pub fn revoke(
    service: &Service,
    by: &Key,
    id: String,
    reason: Option<&str>,
) -> Result<RevokedPass> {
    let _held = service.locks.hold_note(&keys::pass(&id));
    let missing = || Error::not_found("no_such_pass", "no pass has that id");
    let pass = StoredPass::find(service, &id)?.ok_or_else(missing)?;
    if !pass.is_revoked {
        store(service, by, reason, &StoredPass { is_revoked: true, ..pass }, Extras::default())?;
    }
    Ok(RevokedPass { id, revoked: true })
}

/// A kind of token.
#[derive(Default, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Bearer {
    Backend,
    Pass,
    #[default]
    Player,
}

/// Whose a token is.
#[derive(Default, Serialize, JsonSchema)]
pub struct Me {
    /// Its kind.
    kind: Bearer,
    /// A key's role.
    role: Option<Role>,
    /// Whose a key is.
    key: Option<Key>,
    /// The name on a pass, or in a token's seat.
    player: Option<String>,
    /// The game of a pass, or of a token's run.
    ruleset: Option<String>,
    /// The challenge that a pass enters.
    challenge: Option<String>,
    /// A player's token's run.
    run: Option<Hash>,
    /// Its seat.
    seat: Option<u8>,
    /// For a pass, its player's newest run that is still open.
    open: Option<OpenSeat>,
    /// For a pass, its player's invitation that nobody has accepted yet.
    invitation: Option<InvitationLink>,
}

/// Says whose token the caller has. The link of an invitation begins with `address`.
pub fn me(service: &Service, caller: Caller, address: &str) -> Result<Me> {
    Ok(match caller {
        Caller::Key(key) => {
            Me { kind: Bearer::Backend, role: Some(key.role), key: Some(key), ..Me::default() }
        }
        Caller::Pass(pass) => Me {
            kind: Bearer::Pass,
            open: OpenSeat::of_pass(service, &pass)?,
            invitation: Invitation::waiting_of(service, &pass)?
                .map(|it| InvitationLink::new(it.code, &it.offer, address)),
            player: Some(pass.player),
            ruleset: Some(pass.ruleset),
            challenge: pass.challenge,
            ..Me::default()
        },
        Caller::Player { run, seat } => {
            let info = service.info(run)?;
            Me {
                kind: Bearer::Player,
                player: info.players.get(usize::from(seat)).cloned(),
                ruleset: Some(info.ruleset),
                run: Some(run),
                seat: Some(seat),
                ..Me::default()
            }
        }
    })
}
