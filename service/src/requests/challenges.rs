//! Makes, describes and lists challenges. A challenge gives every player the same setup.

use reprise_core::log::Custody;
use reprise_core::{Part, Seed, catch_panic};
use reprise_journal::{End, Extras};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::opening;
use super::paging::{MOST_SEEN, page_size, read_cursor};
use crate::blueprint::Blueprint;
use crate::caller::Caller;
use crate::challenge::{self, Challenge, ChallengeStatus, Seeds};
use crate::clock::DAY_MS;
use crate::error::{Error, ErrorKind, Result};
use crate::key::Key;
use crate::pace::Demand;
use crate::series::{self, Repeat, Series};
use crate::service::Service;
use crate::{audit, clock, keys};

const ID_BYTES: usize = 64;

/// A challenge to make.
// Its JSON gives the digest that a repeated request must match, so a new field is left out of that when it is absent.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NewChallenge {
    /// The challenge's name, such as a date. Repeating a request with the same name returns the
    /// first answer. The default is random. With `repeat` it names the series, and has at most 53 characters.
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
    /// With `per_attempt`, no attempt can be copied or scouted, but luck differs. The default is `shared`.
    #[serde(skip_serializing_if = "Option::is_none")]
    seeds: Option<Seeds>,
    /// When it opens, as RFC 3339. The default is now.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(extend("format" = "date-time"))]
    opens_at: Option<String>,
    /// When it closes, as RFC 3339.
    #[schemars(extend("format" = "date-time"))]
    closes_at: Option<String>,
    /// How long it stays open, as an alternative to `closes_at`. The default is a day, or a week for a weekly series.
    #[schemars(range(min = 1))]
    duration_seconds: Option<u32>,
    /// For a real-time game, the pace that every attempt must keep. `{}` takes the defaults.
    #[serde(skip_serializing_if = "Option::is_none")]
    pace: Option<Demand>,
    /// Makes a series, which opens again with a fresh seed every 24 hours or 7 days after `opens_at`.
    #[serde(skip_serializing_if = "Option::is_none")]
    repeat: Option<Repeat>,
    /// Whether its leaderboard can be read without a token. The default is false.
    #[serde(skip_serializing_if = "Option::is_none")]
    public: Option<bool>,
    /// Why, for the audit trail.
    #[serde(skip_serializing)]
    #[schemars(length(max = audit::REASON_CHARACTERS))]
    reason: Option<String>,
}

/// A challenge.
#[derive(Serialize, JsonSchema)]
pub struct ChallengeInfo {
    /// Its name. In a series, that is the series' name, a dot, and the date in UTC on which it opens.
    id: String,
    /// The game.
    ruleset: String,
    /// Its version.
    rules_version: u32,
    /// How the service holds each attempt.
    custody: Option<Custody>,
    /// The setup of every attempt. Until the challenge opens, only a key is shown it.
    setup: Option<Value>,
    /// How many attempts each player has.
    attempts: u32,
    /// The pace that every attempt must keep, if any.
    pace: Option<Demand>,
    /// When it opens. Null for a challenge that release 0.1 made.
    opens_at: Option<String>,
    /// When it closes.
    closes_at: String,
    /// Whether the closing time has passed.
    closed: bool,
    /// Whether it takes attempts.
    status: ChallengeStatus,
    /// Whether its leaderboard can be read without a token.
    public: bool,
    /// The series that it is an occurrence of.
    series: Option<String>,
    /// How often that series opens. Null once it has been stopped.
    repeat: Option<Repeat>,
    /// When that series opens next.
    next_opens_at: Option<String>,
    /// Whether its attempts share a seed.
    seeds: Seeds,
    /// The shared seed, once it has closed.
    seed: Option<Seed>,
}

fn bad_request(detail: impl std::fmt::Display) -> Error {
    Error::invalid("bad_request", detail)
}

/// Makes a challenge, or a series and its first occurrence. Repeating a request that names its `id` gives the same
/// challenge again.
pub fn create(service: &Service, by: &Key, request: NewChallenge) -> Result<ChallengeInfo> {
    let id = request.id.clone().unwrap_or(format!("{:.16}", service.random_seed()?));
    let most = ID_BYTES - request.repeat.map_or(0, |_| series::SUFFIX_BYTES);
    let is_plain = id.bytes().all(|it| it.is_ascii_alphanumeric() || b"_-".contains(&it));
    if !is_plain || !(1..=most).contains(&id.len()) {
        return Err(bad_request(format_args!("`id` is up to {most} letters, digits, `-` and `_`")));
    }
    let _held = service.locks.hold_challenges();
    let journal = service.journal();
    let first = Series::stored(journal, &id)?.map(|series| series.first);
    let challenge = match Challenge::stored(journal, first.as_ref().unwrap_or(&id))? {
        Some(challenge) => challenge,
        None => store_new(service, by, id, &request)?,
    };
    if challenge.request != opening::digest(&request) {
        return Err(Error::conflict("challenge_exists", "another challenge has that id"));
    }
    describe(service, challenge, true)
}

/// When the challenge opens and closes, in Unix milliseconds. A series that begins in the past starts with its first
/// occurrence that has yet to close.
fn times(request: &NewChallenge, now: u64) -> Result<(u64, u64)> {
    let opens_at = request.opens_at.as_ref().map_or(Ok(now), |it| clock::parse("opens_at", it))?;
    let period = request.repeat.map(Repeat::period);
    let closes_at = match (&request.closes_at, request.duration_seconds) {
        (Some(_), Some(_)) => {
            return Err(bad_request("give `closes_at` or `duration_seconds`, not both"));
        }
        (Some(time), None) => clock::parse("closes_at", time)?,
        (None, Some(seconds)) => opens_at + u64::from(seconds) * 1000,
        (None, None) => opens_at + period.unwrap_or(DAY_MS),
    };
    if closes_at <= now && request.repeat.is_none() {
        return Err(Error::refused("challenge_closed", "the closing time has passed"));
    }
    if closes_at <= opens_at {
        return Err(bad_request("a challenge must close after it opens"));
    }
    let duration = closes_at - opens_at;
    if period.is_some_and(|period| duration > period) {
        return Err(bad_request("a challenge that repeats must close before it opens again"));
    }
    let closes_at = request.repeat.map_or(closes_at, |repeat| repeat.first_after(closes_at, now));
    Ok((closes_at - duration, closes_at))
}

fn store_new(service: &Service, by: &Key, id: String, request: &NewChallenge) -> Result<Challenge> {
    let (opens_at, closes_at) = times(request, service.now())?;
    let attempts = Some(request.attempts.unwrap_or(1)).filter(|&it| it > 0);
    let blueprint = Blueprint {
        ruleset: request.ruleset.clone(),
        rules_version: request.rules_version,
        custody: request.custody,
        setup: request.setup.clone(),
        attempts: attempts.ok_or_else(|| bad_request("`attempts` is at least 1"))?,
        pace: request.pace,
        is_public: request.public.unwrap_or(false),
        seeds: request.seeds.unwrap_or_default(),
        request: opening::digest(request),
    };
    let first = request.repeat.map_or(id.clone(), |_| series::occurrence_id(&id, opens_at));
    let mut challenge = blueprint.make(service, &first, opens_at, closes_at)?;
    challenge.terms.commit = Some(service.journal().head().commit);
    let mut extras = Extras::default();
    if let Some(repeat) = request.repeat {
        challenge.terms.series = Some(id.clone());
        let duration = closes_at - opens_at;
        let newest = first.clone();
        let mut series =
            Series { id, blueprint, repeat, duration, first, newest, next_opens_at: None };
        series.schedule(Some(opens_at + repeat.period()), &mut extras)?;
    }
    challenge.add_to(service.journal(), request.pace, &mut extras)?;
    series::creation(service, by, &challenge).store(service, request.reason.as_deref(), extras)?;
    Ok(challenge)
}

/// Stops a series, given its id or that of an occurrence. Its newest occurrence goes on until it closes.
pub fn stop_series(
    service: &Service,
    by: &Key,
    id: &str,
    reason: Option<&str>,
) -> Result<ChallengeInfo> {
    let journal = service.journal();
    let challenge = Challenge::current(service, id)?.ok_or_else(|| challenge::missing(id))?;
    let _held = service.locks.hold_challenges();
    let Some(mut series) = Series::stored(journal, challenge::series_in(challenge.id()))? else {
        return Err(Error::conflict("not_a_series", "the challenge does not repeat"));
    };
    if series.next_opens_at.is_some() {
        let mut extras = Extras::default();
        series.schedule(None, &mut extras)?;
        let entry = audit::Entry::new(service, by, "stop_series");
        entry.with_details(json!({"series": series.id})).store(service, reason, extras)?;
    }
    describe(service, challenge, true)
}

/// Describes a challenge.
pub fn get(service: &Service, caller: &Caller, id: String) -> Result<ChallengeInfo> {
    let challenge = visible(service, Some(caller), &id)?;
    describe(service, challenge, matches!(caller, Caller::Key(_)))
}

/// The challenge, if the caller may see it. Anyone sees a public one, and a player the one that their token or pass is
/// for. A refusal does not tell whether the challenge exists.
pub(super) fn visible(service: &Service, caller: Option<&Caller>, id: &str) -> Result<Challenge> {
    let found = Challenge::current(service, id)?;
    let id = found.as_ref().map_or(id, Challenge::id).to_owned();
    let is_public = found.as_ref().is_some_and(|challenge| challenge.terms.is_public);
    match caller {
        _ if is_public => {}
        Some(Caller::Key(_)) => {}
        Some(&Caller::Player { run, .. }) => {
            if service.header(&service.info(run)?)?.challenge.as_ref() != Some(&id) {
                return Err(Caller::other_run());
            }
        }
        Some(Caller::Pass(pass)) => {
            if !pass.challenge.as_ref().is_some_and(|own| challenge::is_part_of(&id, own)) {
                return Err(Error::forbidden("forbidden", "the pass is not for that challenge"));
            }
        }
        None => {
            let detail = "no public challenge has that id; give `Authorization: Bearer TOKEN`";
            return Err(Error::new(ErrorKind::Unauthenticated, "no_token", detail));
        }
    }
    found.ok_or_else(|| challenge::missing(&id))
}

pub(super) fn describe(
    service: &Service,
    challenge: Challenge,
    is_for_key: bool,
) -> Result<ChallengeInfo> {
    let journal = service.journal();
    let id = challenge.id().to_owned();
    let pace = challenge.demand(journal)?;
    let status = challenge.status(service.now());
    let closed = status == ChallengeStatus::Closed;
    let shows_seed = service.access.time_for_secrets() >= challenge.closes_at;
    let Challenge { header, attempts, closes_at, terms, .. } = challenge;
    let series = terms.series.as_ref().map(|id| Series::stored(journal, id)).transpose()?.flatten();
    let next = series.and_then(|series| Some((series.repeat, series.next_opens_at?)));
    let decode = || service.rules_of(&header).ok()?.to_json(Part::Setup, &header.setup).ok();
    // Release 0.1 stored no terms.
    let setup =
        if terms.opens_at.is_some() { terms.setup } else { catch_panic(decode).ok().flatten() };
    Ok(ChallengeInfo {
        id,
        pace,
        setup: setup.filter(|_| is_for_key || status != ChallengeStatus::Scheduled),
        ruleset: header.ruleset,
        rules_version: header.rules_version,
        custody: header.custody,
        attempts,
        opens_at: terms.opens_at.map(clock::rfc3339),
        closes_at: clock::rfc3339(closes_at),
        closed,
        status,
        public: terms.is_public,
        series: terms.series,
        repeat: next.map(|(repeat, _)| repeat),
        next_opens_at: next.map(|(_, time)| clock::rfc3339(time)),
        seeds: terms.seeds,
        seed: (shows_seed && terms.seeds == Seeds::Shared).then_some(header.seed),
    })
}

/// Which challenges to list.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ChallengeQuery {
    /// Only those with this status.
    status: Option<ChallengeStatus>,
    /// Only those of this game.
    ruleset: Option<String>,
    /// Only the occurrences of this series.
    series: Option<String>,
    /// The `next` of the page before.
    #[schemars(pattern("^[0-9]{1,19}$"))]
    cursor: Option<String>,
    /// The most on a page. The default is 50.
    #[schemars(range(min = 1, max = 200))]
    limit: Option<u16>,
}

/// A page of challenges.
#[derive(Serialize, JsonSchema)]
pub struct Challenges {
    /// The one that was made last comes first.
    challenges: Vec<ChallengeInfo>,
    /// The cursor of the next page. With a filter, even an empty page may have one.
    next: Option<String>,
}

/// One page of the challenges that pass the filters.
pub fn list(service: &Service, query: ChallengeQuery) -> Result<Challenges> {
    let journal = service.journal();
    let limit = page_size(query.limit)?;
    let mut after = read_cursor(query.cursor.as_deref())?;
    let low = keys::challenge_number(0);
    let high = keys::challenge_number(after.map_or(u64::MAX, |number| number.saturating_sub(1)));
    let numbered = journal.notes(&*low..=&*high, End::High, MOST_SEEN + 1)?;
    let mut challenges = Vec::new();
    for (seen, (key, id)) in numbered.into_iter().enumerate() {
        let challenge = Challenge::stored(journal, &String::from_utf8_lossy(&id))?.filter(|it| {
            query.status.is_none_or(|status| status == it.status(service.now()))
                && query.ruleset.as_ref().is_none_or(|ruleset| *ruleset == it.header.ruleset)
                && (query.series.is_none() || query.series == it.terms.series)
        });
        if seen == MOST_SEEN || (challenge.is_some() && challenges.len() == limit) {
            return Ok(Challenges { challenges, next: after.map(|number| number.to_string()) });
        }
        after = Some(keys::number_at_end(&key));
        challenges.extend(challenge.map(|it| describe(service, it, true)).transpose()?);
    }
    Ok(Challenges { challenges, next: None })
}
