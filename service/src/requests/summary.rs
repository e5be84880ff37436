//! A stored run, as lists and the feed describe it. It holds no seed and no command.

use std::collections::BTreeMap;

use reprise_core::json::ExactInteger;
use reprise_core::log::{Claim, Custody};
use reprise_core::{Hash, Part, catch_panic};
use reprise_journal::{Origin, RunInfo};
use reprise_verifier::{Unproved, Verdict};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Value, json};

use crate::clock;
use crate::error::Result;
use crate::service::Service;
use crate::status::Status;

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
    /// The setup, unless this build lacks the rules.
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
    /// How many events it has.
    events: u32,
    /// The head after them.
    head: Hash,
    /// The verdict, once it has ended.
    verdict: Option<String>,
    /// How far the verdict can be trusted: `replayed`, `ticketed` or `refereed`.
    assurance: Option<String>,
    /// What the verdict has not proved. It holds `outcome` for a record that only states its
    /// result.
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

impl Summary {
    pub(super) fn of(service: &Service, info: RunInfo) -> Result<Self> {
        let log = service.read_log(&info)?;
        let judgement =
            info.accepted_at.map(|_| service.journal().verdict(&info)).transpose()?.flatten();
        let forfeit = log.forfeit();
        let header = log.header;
        let ruleset = service.registry().for_encoding(&header);
        let json = |part, bytes: &[u8]| {
            catch_panic(|| ruleset.as_ref().ok()?.to_json(part, bytes).ok()).ok()?
        };
        let status = Status::of(&info, forfeit);
        let result = status.result(judgement.as_ref());
        let outcome = match log.seal.map(|seal| seal.claim) {
            Some(Claim::Encoded(claim)) if result.is_some() => json(Part::Outcome, &claim),
            _ => None,
        };
        let is_stated = result.is_some_and(|result| result.verdict == Verdict::Stated.to_string());
        Ok(Self {
            number: info.number,
            run: info.id,
            setup: json(Part::Setup, &header.setup),
            custody: header.custody.filter(|_| info.origin == Origin::Opened),
            status,
            forfeit: forfeit.map(|it| json!(it)),
            events: info.events,
            head: info.head,
            verdict: judgement.as_ref().map(|it| it.verdict.clone()),
            assurance: judgement.as_ref().map(|it| it.assurance.clone()),
            unproved: is_stated.then_some(Unproved::Outcome).into_iter().collect(),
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
