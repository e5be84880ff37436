//! Makes and describes challenges. A challenge gives every player the same seed and setup.

use reprise_core::ladder::FIRST_RATING;
use reprise_core::log::{Custody, Header};
use reprise_core::{Part, Run, Seed, catch_panic};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::opening;
use crate::caller::Caller;
use crate::challenge::Challenge;
use crate::error::{Error, Result};
use crate::pace::Demand;
use crate::service::{self, Service};
use crate::{clock, keys};

const DAY_SECONDS: u32 = 86_400;

/// A challenge to make.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NewChallenge {
    /// The challenge's name, such as a date. Repeating a request with the same name returns the
    /// first answer. The default is random.
    #[schemars(pattern(r"^[A-Za-z0-9_-]{1,64}$"))]
    id: Option<String>,
    /// The game. It must allow a single player, and keep scores.
    ruleset: String,
    /// Its version. The default is the newest that the operator allows.
    rules_version: Option<u32>,
    /// How the service holds each attempt.
    custody: Custody,
    /// The setup of every attempt.
    setup: Option<Value>,
    /// How many attempts each player has. The default is 1.
    #[schemars(range(min = 1))]
    attempts: Option<u32>,
    /// When it closes, as RFC 3339.
    #[schemars(extend("format" = "date-time"))]
    closes_at: Option<String>,
    /// How long it stays open, as an alternative to `closes_at`. The default is a day.
    #[schemars(range(min = 1))]
    duration_seconds: Option<u32>,
    /// For a real-time game, the pace that every attempt must keep. `{}` takes the defaults.
    #[serde(skip_serializing_if = "Option::is_none")]
    pace: Option<Demand>,
}

/// A challenge.
#[derive(Serialize, JsonSchema)]
pub struct ChallengeInfo {
    /// Its name.
    id: String,
    /// The game.
    ruleset: String,
    /// Its version.
    rules_version: u32,
    /// How the service holds each attempt.
    custody: Option<Custody>,
    /// The setup of every attempt.
    setup: Option<Value>,
    /// How many attempts each player has.
    attempts: u32,
    /// The pace that every attempt must keep, if any.
    pace: Option<Demand>,
    /// When it closes.
    closes_at: String,
    /// Whether the closing time has passed.
    closed: bool,
    /// The seed, once it has closed.
    seed: Option<Seed>,
}

/// Makes a challenge. Repeating a request that names its `id` gives the first answer again.
pub fn create(service: &Service, request: NewChallenge) -> Result<ChallengeInfo> {
    let id = request.id.clone().unwrap_or(format!("{:.16}", service.random_seed()?));
    let is_plain = id.bytes().all(|it| it.is_ascii_alphanumeric() || b"_-".contains(&it));
    if !is_plain || !(1..=64).contains(&id.len()) {
        return Err(Error::invalid("bad_request", "`id` is up to 64 letters, digits, `-` and `_`"));
    }
    if service.journal().note(&keys::challenge(&id))?.is_none() {
        let challenge = make(service, &id, &request)?;
        // The demand comes first, so that no crash leaves the challenge without it.
        if let Some(demand) = &request.pace {
            service
                .journal()
                .put_note(keys::demand(&id, challenge.request), keys::encode(demand)?)??;
        }
        service.journal().put_note(keys::challenge(&id), keys::encode(&challenge)?)??;
    }
    let challenge = Challenge::find(service.journal(), &id)?;
    if challenge.request != opening::digest(&request) {
        return Err(Error::conflict("challenge_exists", "another challenge has that id"));
    }
    describe(service, id, challenge)
}

fn make(service: &Service, id: &str, request: &NewChallenge) -> Result<Challenge> {
    let bad = |detail: &str| Error::invalid("bad_request", detail);
    let now = service.now();
    let closes_at = match (&request.closes_at, request.duration_seconds) {
        (Some(_), Some(_)) => return Err(bad("give `closes_at` or `duration_seconds`, not both")),
        (None, seconds) => now + u64::from(seconds.unwrap_or(DAY_SECONDS)) * 1000,
        (Some(time), None) => clock::parse("closes_at", time)?,
    };
    if closes_at <= now {
        return Err(Error::refused("challenge_closed", "the closing time has passed"));
    }
    let attempts = Some(request.attempts.unwrap_or(1)).filter(|&it| it > 0);
    let attempts = attempts.ok_or_else(|| bad("`attempts` is at least 1"))?;

    let ruleset = service.allowed(&request.ruleset, request.rules_version)?;
    if !ruleset.players().contains(&1) {
        return Err(Error::refused("player_count", "a challenge is of a game for one player"));
    }
    service::check_custody(ruleset, request.custody)?;
    if request.pace.is_some() && ruleset.tick_rate().is_none() {
        return Err(Error::refused("not_real_time", "only a real-time game has a pace to keep"));
    }
    let setup = opening::setup(ruleset, request.setup.as_ref(), &[FIRST_RATING])?;
    // The setup is tried with a throwaway seed, so that a refusal reveals nothing about the real one.
    let mut header =
        Header::new(ruleset.identity(), service.random_seed()?, vec![id.to_owned()], setup);
    header.custody = Some(request.custody);
    header.challenge = Some(id.to_owned());
    catch_panic(|| Run::start(ruleset, &header))??;
    header.seed = service.random_seed()?;
    header.players = Vec::new();
    Ok(Challenge { header, attempts, closes_at, request: opening::digest(request) })
}

/// Describes a challenge.
pub fn get(service: &Service, caller: &Caller, id: String) -> Result<ChallengeInfo> {
    let challenge = visible(service, caller, &id)?;
    describe(service, id, challenge)
}

/// The challenge, if the caller may see it. A player sees only the one that their run is an attempt at.
pub(super) fn visible(service: &Service, caller: &Caller, id: &str) -> Result<Challenge> {
    if let Caller::Player { run, .. } = *caller
        && service.header(&service.info(run)?)?.challenge.as_deref() != Some(id)
    {
        return Err(Caller::other_run());
    }
    Challenge::find(service.journal(), id)
}

pub(super) fn describe(
    service: &Service,
    id: String,
    challenge: Challenge,
) -> Result<ChallengeInfo> {
    let pace = challenge.demand(service.journal())?;
    let Challenge { header, attempts, closes_at, .. } = challenge;
    let closed = service.now() >= closes_at;
    let setup =
        catch_panic(|| service.rules_of(&header).ok()?.to_json(Part::Setup, &header.setup).ok());
    Ok(ChallengeInfo {
        id,
        pace,
        setup: setup.ok().flatten(),
        ruleset: header.ruleset,
        rules_version: header.rules_version,
        custody: header.custody,
        attempts,
        closes_at: clock::rfc3339(closes_at),
        closed,
        seed: closed.then_some(header.seed),
    })
}
