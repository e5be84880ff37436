//! Opens a run: the service draws a seed from the operating system, and writes a header to the journal.

use std::collections::BTreeMap;
use std::time::Duration;

use reprise_core::log::{Action, Custody, Header, UnverifiedLog, text};
use reprise_core::{Actor, Hash, Ruleset, catch_panic};
use reprise_journal::{Extras, OwnedNote, Owner};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::turn::Turn;
use crate::caller::{Caller, Pass};
use crate::challenge::{self, Challenge, ChallengeStatus, Seeds};
use crate::error::{Error, ErrorKind, Result};
use crate::ladder::Ladder;
use crate::live::{LiveRun, Terms};
use crate::open_seat::{OpenSeat, check_open_runs};
use crate::pace::Demand;
use crate::pairing::{self, Pairing};
use crate::progress::Pacing;
use crate::service::{self, Service};
use crate::standing::Standing;
use crate::{bans, clock, keys, new_run, reserved_names, setup};

/// The default time for each command, while another person waits for it.
const DEADLINE: Duration = Duration::from_secs(600);

/// A run to open: of a `ruleset` in some `custody`, or an attempt at a `challenge`.
#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Open {
    /// Opaque ids, by seat.
    #[schemars(length(min = 1, max = reprise_core::limits::PLAYERS))]
    players: Vec<String>,
    /// The game.
    ruleset: Option<String>,
    /// Its version. The default is the newest that the operator allows.
    rules_version: Option<u32>,
    /// How the service holds the run.
    custody: Option<Custody>,
    /// The game's setup. If it has a field for a rating, the service overwrites that with the real
    /// one.
    setup: Option<Value>,
    /// The id of a challenge, which fixes the four fields above. That of a series stands for its newest occurrence.
    challenge: Option<String>,
    /// For a ticket, how long it is valid. For a refereed run, the time allowed for each command.
    /// The default is the operator's.
    #[schemars(range(min = 1))]
    deadline_seconds: Option<u32>,
    /// How long the run may last. The default is the operator's.
    #[schemars(range(min = 1))]
    life_seconds: Option<u32>,
    /// Whether a ticket is paced, so that its client posts its progress. The default is true for a real-time game.
    #[serde(skip_serializing_if = "Option::is_none")]
    paced: Option<bool>,
    /// Free text for the header.
    #[serde(default)]
    labels: BTreeMap<String, String>,
    /// With a pass: if the player has a run open, answer with that one, and open no other.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    resume: bool,
}

impl Open {
    /// The request for a game of two that passes have arranged.
    pub(super) fn paired(
        ruleset: &str,
        players: Vec<String>,
        setup: Option<Value>,
        pairing: Pairing,
    ) -> Self {
        Self {
            players,
            ruleset: Some(ruleset.to_owned()),
            custody: Some(Custody::Refereed),
            setup,
            labels: [(pairing::LABEL.to_owned(), pairing.name().to_owned())].into(),
            ..Self::default()
        }
    }
}

/// A run that is open.
#[derive(Serialize, JsonSchema)]
pub struct Opened {
    /// The run id. It is also the head before the first event. Being the hash of the header, it
    /// commits the service to the seed.
    run: Hash,
    /// How the service holds it.
    custody: Option<Custody>,
    /// Whether it is a paced ticket.
    paced: bool,
    /// The pace that its challenge demands, if any, so that a game can warn a player who pauses.
    pace: Option<Demand>,
    /// Each player's token, by seat. A ticket for several players has none, since only the backend submits it.
    tokens: Vec<String>,
    /// Each player's rating as the run opens, as the rules take it: a negative one counts as 0.
    ratings: Vec<u32>,
    /// A ticket: the first line of the text log. Null for a refereed run, whose seed is withheld.
    header: Option<Value>,
    /// When the run is forfeited if it has not ended.
    expires_at: Option<String>,
    /// The time for each command of a refereed run, if it has a limit.
    deadline_seconds: Option<u64>,
    /// For a refereed run, each seat's first view. Give each player their own alone.
    turns: Vec<Turn>,
    /// Whether `resume` has found this run open. Its present state is then at `GET /v1/runs/{id}/state`.
    resumed: bool,
}

/// Opens a run. Repeating a request with the same `idempotency_key` gives the first answer again.
pub fn open(
    service: &Service,
    caller: &Caller,
    request: &Open,
    idempotency_key: Option<&str>,
) -> Result<Opened> {
    let pass = if let Caller::Pass(pass) = caller { Some(pass) } else { None };
    // A pass's idempotency keys are prefixed with its player and a line break. No key holds a line
    // break, so they cannot collide with those of another player or of the backend.
    let scope = pass.map(|pass| format!("{}\n", pass.player)).unwrap_or_default();
    let key = idempotency_key.map(|key| keys::idempotency(&(scope + key)));
    let mut extras = Extras::default();
    match pass {
        Some(pass) => check_pass(pass, request)?,
        None if request.resume => {
            return Err(Error::invalid("bad_request", "only a pass can `resume`"));
        }
        None => {}
    }
    let _key_held = key.as_ref().map(|key| service.locks.hold(Hash::of("idempotency", key)));
    let digest = digest(request);
    let journal = service.journal();
    let earlier = key.as_ref().map(|key| journal.personal_note(key)).transpose()?.flatten();
    if let Some((first, run)) =
        earlier.map(|note| keys::decode::<(Hash, Hash)>(&note)).transpose()?
    {
        if first != digest {
            return Err(Error::conflict(
                "idempotency_conflict",
                "that key was used for another request",
            ));
        }
        return answer(service, run);
    }

    let seated = &request.players[..request.players.len().min(reprise_core::limits::PLAYERS)];
    let _players_held = service.locks.hold_players(seated);
    service.check_caller(caller)?;
    seated.iter().try_for_each(|player| bans::check(service, player))?;
    if let Some(pass) = pass {
        if request.resume
            && let Some(open) = OpenSeat::of_pass(service, pass)?
        {
            return resumed(service, open.run);
        }
        check_open_runs(service, pass)?;
    }
    let live = start(service, request, &mut extras)?;
    if let Some(key) = key {
        let value = keys::encode(&(digest, live.id))?;
        extras.owned_notes.push(OwnedNote {
            owner: Owner::Run(live.id),
            is_personal: true,
            key,
            value,
        });
    }
    answer(service, new_run::store(service, live, extras)?)
}

/// The answer for a run that was open already. That of a game of two would hold the opponent's token and view.
fn resumed(service: &Service, run: Hash) -> Result<Opened> {
    if service.info(run)?.players.len() > 1 {
        return Err(Error::conflict(
            "already_playing",
            "you have a game of two open; `GET /v1/me` gives it",
        ));
    }
    Ok(Opened { resumed: true, ..answer(service, run)? })
}

/// Refuses a request that a pass does not allow. With a pass, a player chooses the setup and
/// nothing else, and with one for a challenge not even that.
fn check_pass(pass: &Pass, request: &Open) -> Result<()> {
    let is_own =
        |id: &str| pass.challenge.as_ref().is_some_and(|own| challenge::is_part_of(id, own));
    let detail = match request {
        Open { players, .. } if *players != [pass.player.as_str()] => "for its own player alone",
        // The challenge itself refuses other rules, custody or setup than its own.
        Open {
            players: _,
            ruleset: _,
            setup: _,
            custody: _,
            rules_version: _,
            challenge: Some(id),
            deadline_seconds: None,
            life_seconds: None,
            paced: None,
            labels,
            resume: _,
        } if is_own(id) && labels.is_empty() => return Ok(()),
        _ if pass.challenge.is_some() => "of its own `challenge` alone, and chooses nothing else",
        Open { ruleset, .. } if ruleset.as_ref() != Some(&pass.ruleset) => {
            "of its own ruleset alone"
        }
        Open {
            players: _,
            ruleset: _,
            setup: _,
            custody: Some(Custody::Refereed),
            rules_version: None,
            challenge: None,
            deadline_seconds: None,
            life_seconds: None,
            paced: None,
            labels,
            resume: _,
        } if labels.is_empty() => return Ok(()),
        _ => "that are `refereed`, and chooses nothing but their `setup`",
    };
    Err(Error::forbidden("forbidden", format_args!("a pass opens runs {detail}")))
}

/// A hash that identifies a request, whatever the order of its JSON keys.
pub(super) fn digest(request: &impl Serialize) -> Hash {
    let mut request = json!(request);
    request.sort_all_objects();
    Hash::of("reprise service 1 request", request.to_string().as_bytes())
}

/// Starts the run that a request describes, without storing it.
pub(super) fn start(service: &Service, request: &Open, extras: &mut Extras) -> Result<LiveRun> {
    let players = &request.players;
    let now = service.now();
    let config = &service.settings;
    let mut demand = None;
    let (mut header, closes_at) = match (&request.challenge, &request.ruleset, request.custody) {
        (Some(id), ..) => {
            let mut challenge = attempt(service, request, id)?;
            if challenge.terms.seeds == Seeds::PerAttempt {
                challenge.header.seed = service.random_seed()?;
            }
            demand = challenge.demand(service.journal())?;
            (challenge.header, Some(challenge.closes_at))
        }
        (None, Some(name), Some(custody)) => {
            let identity = service.allowed(name, request.rules_version)?.identity();
            let mut header = Header::new(identity, service.random_seed()?, Vec::new(), Vec::new());
            header.custody = Some(custody);
            (header, None)
        }
        _ => {
            return Err(Error::invalid(
                "bad_request",
                "give `ruleset` and `custody`, or `challenge`",
            ));
        }
    };
    header.players = players.clone();
    header.labels = request.labels.clone();
    header.nonce =
        closes_at.map(|_| service.random_seed()).transpose()?.map(|it| format!("{it:.32}"));
    header.check().map_err(|error| Error::refused(error.code(), error))?;
    if (1..players.len()).any(|seat| players[..seat].contains(&players[seat])) {
        return Err(Error::refused("repeated_player", "a player has one seat"));
    }

    let ruleset = service.rules_of(&header)?;
    let custody = header.custody.unwrap_or(Custody::Refereed);
    service::check_custody(ruleset, custody)?;
    let journal = service.journal();
    let ladder = Ladder::new(&header.ruleset, custody);
    let mut ratings = Vec::new();
    let mut open_runs = Vec::new();
    for player in players {
        let person = journal.person(player)?;
        ratings.push(Standing::of(journal, person, &ladder)?.rating_for_rules());
        open_runs.push(ladder.open_runs(journal, person)?);
    }
    if closes_at.is_none() {
        header.setup = setup::encode(ruleset, request.setup.as_ref(), &ratings)?;
    }
    let span = |given: Option<u32>, default: Duration| match given {
        Some(0) => Err(Error::invalid("bad_request", "a number of seconds is at least 1")),
        given => Ok(given.map_or(default.as_millis() as u64, |it| u64::from(it) * 1000)),
    };
    let (life, deadline) = if custody == Custody::Ticketed {
        check_ticket(ruleset, &open_runs, config.open_tickets)?;
        (span(request.life_seconds.or(request.deadline_seconds), config.ticket_life)?, None)
    } else {
        let people =
            players.iter().filter(|name| reserved_names::bot_named(name).is_none()).count();
        let has_deadline =
            people > 1 || request.deadline_seconds.is_some() || config.deadline.is_some();
        let deadline = span(request.deadline_seconds, config.deadline.unwrap_or(DEADLINE))?;
        (span(request.life_seconds, config.run_life)?, has_deadline.then_some(deadline))
    };
    let ends_at = Some(now.saturating_add(life).min(closes_at.unwrap_or(u64::MAX)));
    let terms = Terms { ratings, ends_at, deadline };
    let live = LiveRun::start(ruleset, header, terms, now)?;
    let awaits = live.ask(|run| run.actors().iter().next())?;
    if awaits.is_none() || (custody == Custody::Ticketed && awaits == Some(Actor::Referee)) {
        return Err(Error::refused("nothing_to_play", "that setup leaves no player a command"));
    }
    if is_paced(request, ruleset, custody, demand.is_some())? {
        extras.notes.push((
            keys::pacing(live.id),
            keys::encode(&Pacing { issued_at: service.now(), demand })?,
        ));
    }
    Ok(live)
}

fn is_paced(
    request: &Open,
    ruleset: &Ruleset,
    custody: Custody,
    is_demanded: bool,
) -> Result<bool> {
    match request.paced {
        Some(true) if custody != Custody::Ticketed => {
            Err(Error::invalid("bad_request", "only a ticket can be `paced`"))
        }
        Some(false) if is_demanded => {
            Err(Error::refused("challenge_is_fixed", "the challenge demands a pace"))
        }
        paced => Ok(paced.unwrap_or(ruleset.tick_rate().is_some())),
    }
}

/// A real-time game's own server can record several players. In any other game, they could not share one log.
fn check_ticket(ruleset: &Ruleset, open_runs: &[i64], most: u32) -> Result<()> {
    if ruleset.tick_rate().is_none() {
        if !ruleset.players().contains(&1) {
            return Err(Error::refused(
                "player_count",
                "tickets are for real-time games, and for games of one player",
            ));
        }
        if open_runs.len() != 1 {
            return Err(Error::refused(
                "player_count",
                "a ticket of a turn-based game is for one player",
            ));
        }
    }
    if open_runs.iter().any(|&open| open >= most.into()) {
        let detail = format!("a player may have {most} open; one must be submitted or lapse first");
        return Err(Error::new(ErrorKind::TooMany, "too_many_tickets", detail));
    }
    Ok(())
}

/// The challenge, if the player may make an attempt at it.
fn attempt(service: &Service, request: &Open, id: &str) -> Result<Challenge> {
    let challenge = Challenge::current(service, id)?.ok_or_else(|| challenge::missing(id))?;
    let status = challenge.status(service.now());
    if status == ChallengeStatus::Scheduled {
        let time = clock::rfc3339(challenge.terms.opens_at.unwrap_or_default());
        return Err(Error::conflict(
            "challenge_not_open",
            format_args!("the challenge opens at {time}"),
        ));
    }
    let fixed = &challenge.header;
    if request.setup.is_some()
        || request.ruleset.as_ref().is_some_and(|it| *it != fixed.ruleset)
        || request.rules_version.is_some_and(|it| it != fixed.rules_version)
        || request.custody.is_some_and(|it| Some(it) != fixed.custody)
    {
        return Err(Error::refused(
            "challenge_is_fixed",
            "a challenge has its own rules, custody and setup",
        ));
    }
    let [player] = &request.players[..] else {
        return Err(Error::refused("player_count", "an attempt is for one player"));
    };
    if status == ChallengeStatus::Closed {
        return Err(Error::conflict("challenge_closed", "the challenge has closed"));
    }
    let journal = service.journal();
    let made = journal
        .person(player)?
        .map(|person| journal.counts(&keys::attempts(challenge.id(), person)))
        .transpose()?;
    if made.unwrap_or_default().first() >= Some(&challenge.attempts.into()) {
        let detail = format!("the player has made every attempt of {}", challenge.attempts);
        return Err(Error::conflict("no_attempts_left", detail));
    }
    Ok(challenge)
}

/// Builds the answer for an opened run. It is read from the journal, so that a retry gets the same
/// answer.
fn answer(service: &Service, run: Hash) -> Result<Opened> {
    let info = service.info(run)?;
    let log = service.read_log(&info)?;
    let UnverifiedLog { header, events, .. } = &log;
    let ruleset = service.rules_of(header)?;
    let lost = || Error::internal("journal_error", format_args!("run {run} has lost its terms"));
    let terms: Terms = service.note(&keys::terms(run))?.ok_or_else(lost)?;
    let seats = 0..header.players.len() as u8;
    let is_ticket = header.custody == Some(Custody::Ticketed);

    let is_opening = |action: &Action| matches!(action, Action::Command { by: Actor::Referee, .. });
    let at = events.iter().take_while(|step| is_opening(&step.action)).count();
    let turns = seats
        .clone()
        .filter(|_| !is_ticket)
        .map(|seat| Turn::replayed(&log, ruleset, at, Some(seat)));
    let ticket =
        is_ticket.then(|| catch_panic(|| text::header_json(header, ruleset))).transpose()?;
    let pacing: Option<Pacing> = service.note(&keys::pacing(run))?;
    Ok(Opened {
        run,
        custody: header.custody,
        paced: pacing.is_some(),
        pace: pacing.and_then(|pacing| pacing.demand),
        tokens: seats
            .filter(|_| !is_ticket || header.players.len() == 1)
            .map(|seat| service.secrets.token(run, seat))
            .collect(),
        header: ticket.transpose().map_err(|error| Error::internal("engine_fault", error))?,
        expires_at: terms.ends_at.map(clock::rfc3339),
        deadline_seconds: terms.deadline.map(|it| it / 1000),
        ratings: terms.ratings,
        resumed: false,
        turns: turns.collect::<Result<_>>()?,
    })
}
