//! The state of a run at any moment, and what happens on the way to it.

use reprise_core::log::{Action, UnverifiedLog, text};
use reprise_core::{
    Actor, Description, Frame, Hash, Observer, Panic, Refusal, Registry, Ruleset, Run, Unsupported,
    catch_panic,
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
    pub told: Option<String>,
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

/// Gathers an event's effects, and the frame of one of them.
#[derive(Default)]
struct Watch {
    wanted: Option<u32>,
    effects: Vec<Value>,
    frame: Option<Frame>,
}

impl Observer for Watch {
    fn effect(&mut self, effect: Value) {
        self.effects.push(effect);
    }

    fn wants_frame(&self) -> bool {
        self.wanted == Some(self.effects.len() as u32)
    }

    fn frame(&mut self, frame: Frame) {
        self.frame = Some(frame);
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
    let steps = log.events.get(..at.event as usize);
    let steps = steps.ok_or(StateError::NoSuchEvent(at.event, log.events.len()))?;
    catch_panic(|| {
        let mut watch = Watch { wanted: at.effect, ..Watch::default() };
        let run = match at.event {
            0 => Run::start_observed(ruleset, &log.header, &mut watch),
            _ => Run::start(ruleset, &log.header),
        };
        let mut run = run.map_err(StateError::IllegalSetup)?;
        let mut diverged_at = None;
        for (number, step) in (1..).zip(steps) {
            let played = match number == at.event && at.effect.is_some() {
                true => run.apply_observed(&step.action, &mut watch),
                false => run.apply(&step.action),
            };
            played.map_err(|why| StateError::IllegalCommand(number, why))?;
            if diverged_at.is_none() && step.state.is_some_and(|hash| hash != run.state_hash()) {
                diverged_at = Some(number);
            }
        }
        let state = State { diverged_at, ..at_end(&mut run, ruleset, player)? };
        let Some(effect) = at.effect else { return Ok(state) };

        let index = (effect as usize).wrapping_sub(1);
        // How many effects an event has may be hidden from a player too.
        if player.is_some() && index >= watch.effects.len() {
            return Ok(State { effect: Some(effect), ..state });
        }
        let missing = StateError::NoSuchEffect(at, watch.effects.len());
        let happened = watch.effects.get(index).cloned().ok_or(missing)?;
        let told = ruleset.tell(&watch.effects).into_iter().nth(index).map(|told| told.text);
        let frame = watch.frame.filter(|frame| frame.is_public || player.is_none());
        let state = State { effect: Some(effect), ..state };
        Ok(match frame {
            Some(Frame { state: inside, drawing, .. }) => {
                let happened = Some(happened);
                let legal = Vec::new();
                State { happened, told, hash: None, state: inside, legal, drawing, ..state }
            }
            None if player.is_none() => State { happened: Some(happened), told, ..state },
            None => state,
        })
    })?
}

fn at_end(run: &mut Run, ruleset: &Ruleset, player: Option<u8>) -> Result<State, StateError> {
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
    let at = run.events();
    let hash = Some(run.state_hash());
    let (effect, happened, diverged_at, told) = Default::default();
    Ok(State { at, effect, happened, hash, state, legal, diverged_at, drawing, told })
}

/// The effects of each event in turn, from the start's, each with its words. An error is the last
/// item. Recorded hashes are not looked at.
pub fn effects<'a>(
    log: &'a UnverifiedLog,
    registry: &'a Registry,
) -> impl Iterator<Item = Result<Vec<(Value, Description)>, StateError>> + 'a {
    let mut run = None::<Run>;
    let mut steps = (1..).zip(&log.events);
    let mut failed = false;
    std::iter::from_fn(move || {
        let step = if failed {
            return None;
        } else if run.is_some() {
            Some(steps.next()?)
        } else {
            None
        };
        let told = catch_panic(|| {
            let ruleset = registry.for_header(&log.header)?;
            let mut effects = Vec::new();
            match run.as_mut().zip(step) {
                Some((run, (number, step))) => (run.apply_observed(&step.action, &mut effects))
                    .map_err(|why| StateError::IllegalCommand(number, why))?,
                None => {
                    let started = Run::start_observed(ruleset, &log.header, &mut effects);
                    run = Some(started.map_err(StateError::IllegalSetup)?);
                }
            }
            let words = ruleset.tell(&effects);
            Ok(effects.into_iter().zip(words).collect())
        });
        let told = told.unwrap_or_else(|fault| Err(fault.into()));
        failed = told.is_err();
        Some(told)
    })
}

/// Whether a player's view is the whole state. An event with that before and after it hides nothing
/// from them. A game that shows nothing at all gives no such sign.
pub fn is_whole_view(view: &Value, run: &Run) -> bool {
    !view.is_null() && *view == run.inspect()
}
