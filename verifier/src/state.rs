//! The state of a run at any moment, and what happens on the way to it.

use reprise_core::log::{Action, UnverifiedLog, text};
use reprise_core::visibility::EffectCollector;
use reprise_core::{
    Actor, Description, Hash, Panic, Refusal, Registry, ReplayError, Replayer, Ruleset, Run,
    Unsupported, catch_panic,
};
use serde::Serialize;
use serde_json::Value;

use crate::Moment;

/// A state, rebuilt by playing the log up to it.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct State {
    /// The event that it follows, or lies in. 0 is the start.
    pub at: u32,
    /// The effect of that event that it follows, if one was asked for.
    pub effect: Option<u32>,
    /// That effect, unless it may be hidden from the player.
    pub happened: Option<Value>,
    /// Its hash, as the rules compute it. A state inside an event has none. Where the game shows no
    /// state for an effect, this is the state at the event's end, which has one.
    pub hash: Option<Hash>,
    /// All of it, or what one player sees.
    pub state: Value,
    /// What may follow, each as the `by` and `command` of a text log's event.
    pub legal: Vec<Value>,
    /// The first event so far whose recorded hash is not the one that the rules reach.
    pub diverged_at: Option<u32>,
    /// The same for a terminal, if the game can draw it.
    #[serde(skip)]
    pub drawing: Option<String>,
    /// `happened`, in words.
    #[serde(skip)]
    pub description: Option<String>,
}

/// Why a state cannot be rebuilt.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum StateError {
    /// The log is shorter.
    #[error("there is no event {0}: the log has {1}")]
    NoSuchEvent(u32, usize),
    /// The event has fewer effects.
    #[error("there is no effect {0}: its event has {1}")]
    NoSuchEffect(Moment, usize),
    /// The run has no such player.
    #[error(transparent)]
    NoSuchPlayer(Refusal),
    /// This build lacks the rules.
    #[error(transparent)]
    Unsupported(#[from] Unsupported),
    /// The rules refuse the setup.
    #[error("the rules refuse the setup: {0}")]
    IllegalSetup(Refusal),
    /// The rules refuse an event on the way.
    #[error("the rules refuse event {0}: {1}")]
    IllegalCommand(u32, Refusal),
    /// The rules panicked.
    #[error(transparent)]
    Panic(#[from] Panic),
}

impl From<ReplayError> for StateError {
    fn from(error: ReplayError) -> Self {
        match error {
            ReplayError::IllegalSetup(refusal) => Self::IllegalSetup(refusal),
            ReplayError::IllegalCommand { event, refusal } => Self::IllegalCommand(event, refusal),
            ReplayError::Diverged { event, .. } => {
                Self::IllegalCommand(event, Refusal::new("state_mismatch", &error))
            }
            ReplayError::Panicked { panic, .. } => Self::Panic(panic),
        }
    }
}

/// The state at a moment, whole or as `player` sees it. Later events are not looked at, so the good
/// part of a bad log can be inspected.
pub fn state_at(
    log: &UnverifiedLog,
    at: impl Into<Moment>,
    player: Option<u8>,
    registry: &Registry,
) -> Result<State, StateError> {
    let at = at.into();
    let ruleset = registry.for_header(&log.header)?;
    if at.event as usize > log.events.len() {
        return Err(StateError::NoSuchEvent(at.event, log.events.len()));
    }
    catch_panic(|| rebuild(log, at, player, ruleset))?
}

fn rebuild(
    log: &UnverifiedLog,
    at: Moment,
    player: Option<u8>,
    ruleset: &Ruleset,
) -> Result<State, StateError> {
    let collector_after = |before: Option<&Run>| {
        let collector = EffectCollector::new(before, player, std::convert::identity);
        at.effect.map(|number| collector.with_only_frame(number))
    };
    let mut collector = if at.event == 0 { collector_after(None) } else { None };
    let mut replayer = match &mut collector {
        Some(collector) => Replayer::start_observed(ruleset, log, collector),
        None => Replayer::start(ruleset, log),
    }?;
    let mut diverged_at = None;
    for event in 1..=at.event {
        if event == at.event {
            collector = collector_after(Some(replayer.run()));
        }
        let played = match &mut collector {
            Some(collector) => replayer.step_observed(collector),
            None => replayer.step(),
        };
        if let Err(error) = played {
            error.ignore_divergence()?;
            diverged_at.get_or_insert(event);
        }
    }

    let run = replayer.run();
    let state = State { diverged_at, effect: at.effect, ..at_end(run, ruleset, player)? };
    let Some(collector) = collector else { return Ok(state) };
    let visible = collector.finish(run, ruleset).effects;
    let count = visible.len();
    let Some(effect) = visible.into_iter().find(|effect| Some(effect.number) == at.effect) else {
        // A player gets the same answer for a hidden effect as for one that does not exist, since
        // even the number of effects may give something away.
        return if player.is_some() { Ok(state) } else { Err(StateError::NoSuchEffect(at, count)) };
    };
    let state = State { happened: Some(effect.effect), description: Some(effect.text), ..state };
    Ok(match effect.frame {
        Some(frame) => State {
            hash: None,
            state: frame.state,
            legal: Vec::new(),
            drawing: frame.drawing,
            ..state
        },
        None => state,
    })
}

fn at_end(run: &Run, ruleset: &Ruleset, player: Option<u8>) -> Result<State, StateError> {
    let (state, drawing) = match player {
        None => (run.inspect(), run.draw()),
        Some(player) => {
            (run.view(player).map_err(StateError::NoSuchPlayer)?, run.draw_view(player))
        }
    };
    let legal = (run.actors().iter())
        .filter(|&by| player.is_none_or(|player| by == Actor::Player(player)))
        .flat_map(|by| run.legal(by).into_iter().map(move |each| Action::command(by, &each)))
        .map(|action| {
            text::action_json(&action, ruleset)
                .unwrap_or_else(|error| panic!("a listed command is no JSON: {error}"))
        })
        .collect();
    Ok(State {
        at: run.events(),
        effect: None,
        happened: None,
        hash: Some(run.state_hash()),
        state,
        legal,
        diverged_at: None,
        drawing,
        description: None,
    })
}

/// The effects of each event in turn, from the start's, each with its words. An error is the last
/// item. Recorded hashes are not looked at.
pub fn effects<'a>(
    log: &'a UnverifiedLog,
    registry: &'a Registry,
) -> impl Iterator<Item = Result<Vec<(Value, Description)>, StateError>> + 'a {
    let mut replayer = None::<Replayer<'a>>;
    let mut next_effects = move || {
        let ruleset = registry.for_header(&log.header)?;
        let mut effects = Vec::new();
        match &mut replayer {
            Some(replayer) => {
                replayer.step_observed(&mut effects).or_else(ReplayError::ignore_divergence)?;
            }
            None => replayer = Some(Replayer::start_observed(ruleset, log, &mut effects)?),
        }
        let descriptions = catch_panic(|| ruleset.tell(&effects))?;
        Ok(effects.into_iter().zip(descriptions).collect())
    };
    let mut has_failed = false;
    (0..=log.events.len()).map_while(move |_| {
        let effects = (!has_failed).then(&mut next_effects)?;
        has_failed = effects.is_err();
        Some(effects)
    })
}
