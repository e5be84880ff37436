//! A run as the page takes it.

use reprise_core::log::{Claim, UnverifiedLog};
use reprise_core::{Hash, Part, Registry, Ruleset, catch_panic};
use reprise_verifier::{Judged, Report};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

use crate::camera::{Camera, Shot};
use crate::reel::exact;

/// Every state of a run, and what happens between them.
#[derive(Debug, Clone, Default, Serialize, JsonSchema)]
pub struct Replay {
    /// The run id. Null for a log that cannot be read.
    run: Option<Hash>,
    /// The game.
    ruleset: Option<String>,
    /// The players, by seat.
    players: Vec<String>,
    /// The seat whose view the states are. Null for whole states.
    player: Option<u8>,
    /// The verdict. Null in a player's view.
    report: Option<Report>,
    /// The seed, in hex. Null in a player's view.
    seed: Option<String>,
    /// The outcome that the seal claims. Null in a player's view.
    claim: Option<Value>,
    /// The hash of the content that the header pins.
    content: Option<Hash>,
    /// That content: units, spells, ships. Null in a film that does not begin at the start.
    catalogue: Value,
    /// The start, which is event 0, and each event up to the first that the rules refuse.
    events: Vec<Shot>,
}

impl Replay {
    /// The whole of a judged log, hidden states and seed included.
    pub fn of(judged: Judged, registry: &Registry) -> Self {
        let Judged { report, log, .. } = judged;
        let Some(log) = log else {
            return Self {
                ruleset: report.ruleset.clone(),
                report: Some(report),
                ..Self::default()
            };
        };
        let ruleset = registry.for_header(&log.header).ok();
        Self {
            report: Some(report),
            seed: Some(log.header.seed.to_string()),
            claim: ruleset.and_then(|ruleset| claim(&log, ruleset)),
            ..Self::shoot(&log, ruleset, None, 0)
        }
    }

    /// What `player` may see of a run, from event `from` on. It holds no seed and no state hash.
    /// Another actor's command, or an effect without a public frame, is in it only where the
    /// player's view is the whole state before and after the event.
    pub fn seen_by(log: &UnverifiedLog, ruleset: &Ruleset, player: u8, from: u32) -> Self {
        Self::shoot(log, Some(ruleset), Some(player), from)
    }

    fn shoot(
        log: &UnverifiedLog,
        ruleset: Option<&Ruleset>,
        player: Option<u8>,
        from: u32,
    ) -> Self {
        let catalogue =
            ruleset.filter(|_| from == 0).and_then(|it| catch_panic(|| it.catalogue()).ok());
        let camera = ruleset.map(|ruleset| Camera::new(ruleset, player));
        Self {
            run: Some(log.header.id()),
            ruleset: Some(log.header.ruleset.clone()),
            players: log.header.players.clone(),
            player,
            content: Some(log.header.content),
            catalogue: catalogue.unwrap_or_default(),
            events: camera.map(|camera| camera.follow(log, from)).unwrap_or_default(),
            ..Self::default()
        }
    }

    /// The verdict, in a film of a whole log.
    pub fn report(&self) -> Option<&Report> {
        self.report.as_ref()
    }
}

fn claim(log: &UnverifiedLog, ruleset: &Ruleset) -> Option<Value> {
    match &log.seal.as_ref()?.claim {
        Claim::Encoded(bytes) => catch_panic(|| ruleset.to_json(Part::Outcome, bytes).ok()).ok()?,
        Claim::Impossible(claim) => Some(exact(claim.clone())),
        _ => None,
    }
}
