//! [`Replay`]: the data that the page shows.

use reprise_core::log::{Claim, UnverifiedLog};
use reprise_core::{DrawingFile, Hash, Part, Registry, Ruleset, catch_panic};
use reprise_verifier::{Judged, Report};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;
use serde_json::value::RawValue;

use crate::builder::ReplayBuilder;
use crate::exact_numbers::with_exact_numbers;
use crate::frames::EventFrame;
use crate::games;
use crate::real_time::RealTime;

/// Every state of a run, and what happens between them.
#[derive(Debug, Clone, Default, Serialize, JsonSchema)]
pub struct Replay {
    /// The run id. Null for a log that cannot be read.
    run: Option<Hash>,
    /// The game.
    pub(crate) ruleset: Option<String>,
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
    /// That content, such as units and spells. Null in a replay that does not begin at event 0.
    catalogue: Value,
    /// How to play the run, if its game is a real-time one.
    #[serde(skip_serializing_if = "Option::is_none")]
    real_time: Option<RealTime>,
    /// The start, which is event 0, and each event up to the first that the rules refuse.
    #[schemars(with = "Vec<EventFrame>")]
    events: Vec<Box<RawValue>>,
    /// The code that draws the game. It goes into the page, and not into the JSON.
    #[serde(skip)]
    pub(crate) drawing: &'static [DrawingFile],
}

impl Replay {
    /// The replay of a judged log. It includes the seed and every hidden state.
    pub fn of(judged: Judged, registry: &Registry) -> Self {
        let Judged { report, log, .. } = judged;
        let Some(log) = log else {
            return Self {
                ruleset: report.ruleset.clone(),
                players: report.players.clone(),
                report: Some(report),
                ..Self::default()
            };
        };
        let ruleset = registry.for_header(&log.header).ok();
        Self {
            report: Some(report),
            seed: Some(log.header.seed.to_string()),
            claim: ruleset.and_then(|ruleset| claim(&log, ruleset)),
            drawing: games::drawing(registry, &log.header.ruleset),
            ..Self::build(&log, ruleset, None, 0)
        }
    }

    /// What `player` may see of a run, from event `from` on. It holds no seed and no state hash, and only the
    /// commands and effects that [`reprise_core::visibility`] allows.
    pub fn seen_by(log: &UnverifiedLog, ruleset: &Ruleset, player: u8, from: u32) -> Self {
        Self { drawing: ruleset.drawing(), ..Self::build(log, Some(ruleset), Some(player), from) }
    }

    fn build(
        log: &UnverifiedLog,
        ruleset: Option<&Ruleset>,
        player: Option<u8>,
        from: u32,
    ) -> Self {
        let catalogue = ruleset
            .filter(|_| from == 0)
            .and_then(|ruleset| catch_panic(|| ruleset.catalogue()).ok());
        let real_time = ruleset.and_then(|ruleset| RealTime::of(&log.header, ruleset, player));
        let events = ruleset.map(|ruleset| {
            ReplayBuilder::new(log, ruleset, player, real_time.as_ref()).build(from)
        });
        Self {
            run: Some(log.header.id()),
            ruleset: Some(log.header.ruleset.clone()),
            players: log.header.players.clone(),
            player,
            content: Some(log.header.content),
            catalogue: catalogue.unwrap_or_default(),
            real_time,
            events: events.unwrap_or_default(),
            ..Self::default()
        }
    }

    /// The verdict. A player's view has none.
    pub fn report(&self) -> Option<&Report> {
        self.report.as_ref()
    }
}

/// The outcome that the log's seal claims, as JSON.
fn claim(log: &UnverifiedLog, ruleset: &Ruleset) -> Option<Value> {
    match &log.seal.as_ref()?.claim {
        Claim::Encoded(bytes) => catch_panic(|| ruleset.to_json(Part::Outcome, bytes).ok()).ok()?,
        Claim::Impossible(claim) => Some(with_exact_numbers(claim.clone())),
        _ => None,
    }
}
