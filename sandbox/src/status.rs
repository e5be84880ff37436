//! Checks what a module returns after an event, and puts it into the engine's terms.

use reprise_engine::{Actor, Actors, json, limits};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::bindings::rules;
use crate::fault::{self, Result};

/// Where a run stands.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Status {
    /// The bytes that are hashed.
    pub(crate) state: Vec<u8>,
    pub(crate) actors: Actors,
    pub(crate) ending: Option<Ending>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Ending {
    /// Canonical JSON.
    pub(crate) outcome: Vec<u8>,
    pub(crate) scores: Option<Vec<i64>>,
    pub(crate) is_stated: bool,
}

impl Status {
    pub(crate) fn read(status: rules::Status, players: u8) -> Result<Self> {
        let rules::Status { state, actors, ending } = status;
        let state = state_bytes(state);
        if let Some(ending) = ending {
            return Ok(Self {
                state,
                actors: Actors::NONE,
                ending: Some(Ending::read(ending, players)?),
            });
        }
        // Were these let through, the next command of an honest player would be out of turn.
        if actors.is_empty() {
            return Err(fault::trap("the run has no outcome, and `actors` names nobody"));
        }
        let actors = actors.into_iter().map(|actor| match actor {
            rules::Actor::Referee => Ok(Actor::Referee),
            rules::Actor::Player(seat) if seat < players => Ok(Actor::Player(seat)),
            rules::Actor::Player(seat) => Err(fault::trap(format_args!(
                "`actors` names seat {seat}, but the last seat of this run is {}",
                players - 1
            ))),
        });
        Ok(Self { state, actors: actors.collect::<Result<_>>()?, ending: None })
    }
}

impl Ending {
    fn read(ending: rules::Ending, players: u8) -> Result<Self> {
        let rules::Ending { outcome, scores, is_stated } = ending;
        if let Some(scores) = &scores {
            if scores.len() != usize::from(players) {
                let count = scores.len();
                return Err(fault::trap(format_args!(
                    "`scores` must give one score for each player, and gives {count} for {players}"
                )));
            }
            json::to_canonical(&scores.as_slice().into())
                .map_err(|error| fault::trap(format_args!("a score is not valid: {error}")))?;
        }
        let outcome = json::parse(outcome.as_bytes())
            .map_err(|error| fault::trap(format_args!("the outcome is not valid: {error}")))?;
        Ok(Self { outcome: encode(&outcome, "the outcome")?, scores, is_stated })
    }
}

pub(crate) fn state_bytes(state: rules::State) -> Vec<u8> {
    match state {
        rules::State::Json(text) => text.into_bytes(),
        rules::State::Binary(bytes) => bytes,
    }
}

/// The form in which a log stores a setup, a command or an outcome that the module has made.
pub(crate) fn encode(value: &Value, what: &str) -> Result<Vec<u8>> {
    let text = json::to_canonical(value)
        .map_err(|error| fault::trap(format_args!("{what} is not valid: {error}")))?;
    limits::check(text.len(), limits::PAYLOAD_BYTES, "bytes")
        .map_err(|limit| fault::trap(format_args!("{what} is {limit}")))?;
    Ok(text.into_bytes())
}
