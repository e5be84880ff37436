//! Bans a player, and lifts a ban.

use reprise_core::Hash;
use reprise_journal::Origin;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::annulments::{self, Changes};
use crate::bans::{self, Ban};
use crate::error::{Error, Result};
use crate::key::Key;
use crate::service::Service;
use crate::{audit, clock, flagging, referee, reserved_names};

/// A ban. It takes the place of any earlier one.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NewBan {
    /// Why, for the audit trail.
    #[schemars(length(min = 1, max = audit::REASON_CHARACTERS))]
    reason: String,
    /// When it ends, as RFC 3339. By default it lasts until it is lifted.
    #[schemars(extend("format" = "date-time"))]
    expires_at: Option<String>,
    /// How long it lasts, as an alternative to `expires_at`.
    #[schemars(range(min = 1))]
    duration_seconds: Option<u32>,
    /// Also annul their runs that ended at this time or later. A date stands for its start in UTC.
    #[schemars(extend("format" = "date-time"))]
    annul_since: Option<String>,
    /// With `true`, say what would change, and change nothing.
    #[serde(default)]
    preview: bool,
}

/// A ban that is in force.
#[derive(Serialize, JsonSchema)]
pub struct BanInfo {
    /// When it began.
    since: String,
    /// When it ends, if it does.
    expires_at: Option<String>,
}

impl From<Ban> for BanInfo {
    fn from(ban: Ban) -> Self {
        Self { since: clock::rfc3339(ban.since), expires_at: ban.expires_at.map(clock::rfc3339) }
    }
}

/// What a ban does.
#[derive(Serialize, JsonSchema)]
pub struct Banned {
    /// The player.
    player: String,
    /// The ban.
    ban: BanInfo,
    /// Their open runs, which are voided.
    ended: Vec<Hash>,
    #[serde(flatten)]
    changes: Changes,
}

/// Bans a player, who need not have played yet. After a failure, repeating the request finishes the job.
pub fn ban(service: &Service, by: &Key, player: String, request: NewBan) -> Result<Banned> {
    let reason = Some(audit::required_reason(&request.reason)?);
    reserved_names::check_not_bot(&player)?;
    let bad = |detail| Err(Error::invalid("bad_request", detail));
    let now = service.now();
    let expires_at = match (&request.expires_at, request.duration_seconds) {
        (Some(_), Some(_)) => return bad("give `expires_at` or `duration_seconds`, not both"),
        (Some(time), None) => Some(clock::parse("expires_at", time)?),
        (None, seconds) => seconds.map(|seconds| now + u64::from(seconds) * 1000),
    };
    if expires_at.is_some_and(|end| end <= now) {
        return bad("the ban must end later than now");
    }
    let annul_since =
        request.annul_since.as_ref().map(|time| clock::parse("annul_since", time)).transpose()?;
    let ban = Ban { since: now, expires_at };

    let _operating = service.locks.hold_operations();
    let _held = service.locks.hold_player(&player);
    if !request.preview {
        let person = service.journal().register(&player)??;
        let details = json!({
            "expires_at": expires_at.map(clock::rfc3339),
            "annul_since": annul_since.map(clock::rfc3339),
        });
        let entry =
            audit::Entry::new(service, by, "ban").about_person(person).with_details(details);
        entry.store(service, reason, bans::replace(service, person, Some(ban))?)?;
        flagging::close_for_ban(service, person)?;
    }
    let mut ended = Vec::new();
    let mut to_annul = Vec::new();
    for mut run in service.runs_of(&player)? {
        let is_open =
            run.accepted_at.is_none() && run.removed.is_none() && run.origin == Origin::Opened;
        if is_open && service.header(&run)?.custody.is_some() {
            if request.preview || referee::void(service, run.id)? {
                ended.push(run.id);
                continue;
            }
            run = service.info(run.id)?;
        }
        if run.accepted_at.zip(annul_since).is_some_and(|(ended_at, since)| ended_at >= since) {
            to_annul.push(run);
        }
    }
    let changes = annulments::change(service, by, reason, to_annul, true, request.preview)?;
    Ok(Banned { player, ban: ban.into(), ended, changes })
}

/// A player who is not banned.
#[derive(Serialize, JsonSchema)]
pub struct Lifted {
    /// The player.
    player: String,
    /// Whether they were until now.
    was_banned: bool,
}

/// Lifts a ban. The runs that were annulled with it stay so, and the tokens and passes that it ended stay ended.
pub fn lift(service: &Service, by: &Key, player: String, reason: Option<&str>) -> Result<Lifted> {
    let _held = service.locks.hold_player(&player);
    let mut was_banned = false;
    if let Some(person) = service.journal().person(&player)?
        && bans::stored(service, person)?.is_some()
    {
        let entry = audit::Entry::new(service, by, "lift_ban").about_person(person);
        entry.store(service, reason, bans::replace(service, person, None)?)?;
        was_banned = true;
    }
    Ok(Lifted { player, was_banned })
}
