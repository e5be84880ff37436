//! A stored run, as lists and the feed describe it. It holds no seed and no command.

use std::collections::BTreeMap;

use reprise_core::json::ExactInteger;
use reprise_core::log::{Custody, ForfeitReason, UnverifiedLog};
use reprise_core::{Actor, Hash, Part, catch_panic};
use reprise_journal::{Origin, Owner, RemovalCause, RunInfo};
use reprise_verifier::{Unproved, Verdict};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Value, json};

use super::rejections;
use crate::error::{ErrorKind, Result};
use crate::outline::Outline;
use crate::service::Service;
use crate::status::Status;
use crate::{challenge_runs, clock, pairing};

/// A run in the journal.
#[derive(Serialize, JsonSchema)]
pub struct Summary {
    /// Its place in the order opened, from 1.
    number: u64,
    /// The run id.
    run: Hash,
    /// The game.
    ruleset: String,
    /// Its version.
    rules_version: u32,
    /// The players, by seat.
    players: Vec<String>,
    /// The setup, unless this build lacks the rules or the log is gone.
    setup: Option<Value>,
    /// How this service held the run. Null for a log that was imported or submitted whole, even if
    /// its header claims custody.
    custody: Option<Custody>,
    /// The header's challenge.
    challenge: Option<String>,
    /// The header's labels.
    labels: BTreeMap<String, String>,
    /// Whether the run is open, and otherwise how it ended.
    status: Status,
    /// The `player` and `reason` of its forfeit.
    forfeit: Option<Value>,
    /// The number of the rejected log for which it was forfeited.
    rejection: Option<u64>,
    /// Whether an operator has taken its rating changes, its rank and its teams away.
    annulled: bool,
    /// Whether it counts for ratings. An attempt at a challenge does not, nor does a game against a bot or by
    /// invitation, a run that is void or annulled, or one that the service did not hold.
    rated: bool,
    /// Why and when its log was removed, with its setup and labels.
    removed: Option<Removed>,
    /// How many events it has.
    events: u32,
    /// The head after them.
    head: Hash,
    /// The verdict, once it has ended.
    verdict: Option<String>,
    /// How far the verdict can be trusted: `replayed`, `ticketed` or `refereed`.
    assurance: Option<String>,
    /// What the verdict has not proved. It holds `outcome` for a record that only states its
    /// result, and `opponents` if one of those came from a run whose log is gone. It holds `seed_secrecy` for a
    /// refereed attempt whose draws another attempt could have shown.
    unproved: Vec<Unproved>,
    /// The outcome, which the verdict has proved unless `unproved` lists it.
    outcome: Option<Value>,
    /// Each player's score. A stated result has none.
    #[schemars(with = "Option<Vec<ExactInteger>>")]
    scores: Option<Vec<i64>>,
    /// When it entered the journal.
    opened_at: String,
    /// When the journal stored its end.
    accepted_at: Option<String>,
}

/// The removal of a log.
#[derive(Serialize, JsonSchema)]
struct Removed {
    /// `erasure` or `pruning`.
    cause: &'static str,
    /// When.
    at: String,
}

/// Whether one of a log's opponents came from a run that has been pruned or erased.
fn has_removed_opponent(service: &Service, log: &UnverifiedLog) -> Result<bool> {
    let journal = service.journal();
    let ruleset = (journal.removals() > 0).then(|| service.registry().for_header(&log.header).ok());
    let Some(ruleset) = ruleset.flatten() else { return Ok(false) };
    for event in log.events.iter().filter(|event| event.action.by() == Actor::Referee) {
        if let Ok(Some(from)) = catch_panic(|| ruleset.provenance(&event.action))
            && journal.removed(Owner::Run(from.run))?.is_some()
        {
            return Ok(true);
        }
    }
    Ok(false)
}

impl Summary {
    pub(super) fn of(service: &Service, info: RunInfo) -> Result<Self> {
        let (Outline { header, forfeit, claim }, lacks_opponent) = match service.read_log(&info) {
            Err(error) if error.kind == ErrorKind::Gone => {
                (Outline::of(service.journal(), &info)?, false)
            }
            log => log.and_then(|log| {
                has_removed_opponent(service, &log).map(|lacks| (log.into(), lacks))
            })?,
        };
        let judgement =
            info.accepted_at.map(|_| service.journal().verdict(&info)).transpose()?.flatten();
        let ruleset = service.registry().for_encoding(&header);
        let json = |part, bytes: &[u8]| {
            catch_panic(|| ruleset.as_ref().ok()?.to_json(part, bytes).ok()).ok()?
        };
        let status = Status::of(&info, forfeit);
        let result = status.result(judgement.as_ref());
        let outcome =
            claim.filter(|_| result.is_some()).and_then(|claim| json(Part::Outcome, &claim));
        let is_for_rejection =
            forfeit.is_some_and(|forfeit| forfeit.reason == ForfeitReason::Rejected);
        let rejection =
            is_for_rejection.then(|| rejections::behind_forfeit(service.journal(), &info));
        let is_stated = result.is_some_and(|result| result.verdict == Verdict::Stated.to_string());
        let is_exposed =
            result.is_some() && challenge_runs::is_seed_exposed(service.journal(), &info, &header)?;
        let custody = header.custody.filter(|_| info.origin == Origin::Opened);
        let rated = custody.is_some()
            && header.challenge.is_none()
            && (status == Status::Open || result.is_some())
            && !info.is_withdrawn
            && !pairing::is_friendly(service, &info)?;
        Ok(Self {
            number: info.number,
            run: info.id,
            setup: json(Part::Setup, &header.setup).filter(|_| info.removed.is_none()),
            custody,
            rated,
            status,
            forfeit: forfeit.map(|it| json!(it)),
            rejection: rejection.transpose()?.flatten(),
            annulled: info.is_withdrawn,
            removed: info.removed.map(|removed| Removed {
                cause: if removed.cause == RemovalCause::Erasure { "erasure" } else { "pruning" },
                at: clock::rfc3339(removed.time),
            }),
            events: info.events,
            head: info.head,
            verdict: judgement.as_ref().map(|it| it.verdict.clone()),
            assurance: judgement.as_ref().map(|it| it.assurance.clone()),
            unproved: lacks_opponent
                .then_some(Unproved::Opponents)
                .into_iter()
                .chain(is_stated.then_some(Unproved::Outcome))
                .chain(is_exposed.then_some(Unproved::SeedSecrecy))
                .collect(),
            outcome,
            scores: status.scores(judgement.as_ref()).map(<[i64]>::to_vec),
            opened_at: clock::rfc3339(info.opened_at),
            accepted_at: info.accepted_at.map(clock::rfc3339),
            ruleset: info.ruleset,
            rules_version: info.rules_version,
            players: info.players,
            challenge: header.challenge,
            labels: header.labels,
        })
    }
}
