//! A run as one player may see it. Every answer about a live run is built here.

use reprise_core::log::UnverifiedLog;
use reprise_core::{Actor, Hash, Part, Replayer, Ruleset, Run};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;
use serde_json::value::{RawValue, to_raw_value};

use crate::error::{Error, Result};
use crate::live::contain;

/// A run after some event.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Turn {
    /// The run id.
    run: Hash,
    /// How many events have been played.
    at: u32,
    /// The head after them, to give with the next command.
    head: Hash,
    /// The seat whose view `state` is. Null for the whole state.
    player: Option<u8>,
    /// The seats that the run waits for. Another may still have `legal` commands, such as resigning.
    waiting_for: Vec<u8>,
    /// What the player may see.
    #[schemars(with = "Value")]
    state: Box<RawValue>,
    /// What the player may do, each as `by` and `command`.
    #[schemars(with = "Vec<Value>")]
    legal: Box<RawValue>,
    /// How the run ended, once it has. A void run has no outcome.
    outcome: Option<Value>,
    /// Each player's score, once the run has ended.
    #[schemars(with = "Option<Vec<reprise_core::json::ExactInteger>>")]
    scores: Option<Vec<i64>>,
    /// The state's hash. It is given only with the whole state, and not with a player's view.
    #[serde(skip_serializing_if = "Option::is_none")]
    hash: Option<Hash>,
}

impl Turn {
    /// The run as `player` sees it. Without a `player`, it is the whole state, hidden parts included.
    pub(crate) fn of(
        id: Hash,
        head: Hash,
        ruleset: &Ruleset,
        run: &Run,
        player: Option<u8>,
    ) -> Result<Self> {
        contain(id, || {
            let state = match player {
                Some(seat) => run.view_json(seat)?.ok(),
                None => to_raw_value(&run.inspect()).ok(),
            };
            let seat = |by| if let Actor::Player(seat) = by { Some(seat) } else { None };
            let waiting_for: Vec<u8> = run.actors().iter().filter_map(seat).collect();
            let shown = player.map_or_else(|| waiting_for.clone(), |own| vec![own]);
            let legal = run.legal_json(shown.into_iter().map(Actor::Player).collect());
            let no_json = || Error::engine_fault(id, "give a value that is no JSON");
            let outcome = run.outcome().filter(|_| !run.is_void());
            let outcome = outcome.map(|outcome| ruleset.to_json(Part::Outcome, &outcome));
            Ok(Self {
                run: id,
                at: run.events(),
                head,
                player,
                waiting_for,
                state: state.ok_or_else(no_json)?,
                legal: legal.map_err(|_| no_json())?,
                outcome: outcome.transpose().map_err(|_| no_json())?,
                scores: run.scores(),
                hash: player.is_none().then(|| run.state_hash()),
            })
        })?
    }

    /// The turn after `at` events of a stored log, by playing them.
    pub(crate) fn replayed(
        log: &UnverifiedLog,
        ruleset: &Ruleset,
        at: usize,
        player: Option<u8>,
    ) -> Result<Self> {
        let id = log.header.id();
        let events = log.events.len();
        let missing = || {
            Error::not_found(
                "no_such_event",
                format_args!("there is no event {at}: the run has {events}"),
            )
        };
        let head = log.heads().nth(at).ok_or_else(missing)?;
        let fault = |_| Error::engine_fault(id, "do not play its log as it is stored");
        let mut replayer = Replayer::start(ruleset, log).map_err(fault)?;
        replayer.play_to(at as u32).map_err(fault)?;
        Self::of(id, head, ruleset, replayer.run(), player)
    }
}
