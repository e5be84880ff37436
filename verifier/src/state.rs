//! The state of a run at any moment, and what happens on the way to it.

use reprise_core::log::{Action, UnverifiedLog, text};
use reprise_core::visibility::EffectCollector;
use reprise_core::{
    Actor, Description, Hash, Panic, Refusal, Registry, ReplayError, Replayer, Ruleset, Run,
    Unsupported, catch_panic,
};
use serde::Serialize;
use serde_json::Value;

use crate::ticks::{self, Tick};
use crate::{Moment, Point};

/// A state, rebuilt by playing the log up to it.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct State {
    /// The event that it follows, or lies in. 0 is the start.
    pub at: u32,
    /// The effect of that event that it follows, if one was asked for.
    pub effect: Option<u32>,
    /// The tick that it follows, if one was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tick: Option<u32>,
    /// The effect, unless it may be hidden from the player.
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
    /// The tick cannot be shown, for this reason.
    #[error("there is no tick {0} to show: {1}")]
    NoSuchTick(u32, String),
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
    at: impl Into<Point>,
    player: Option<u8>,
    registry: &Registry,
) -> Result<State, StateError> {
    let ruleset = registry.for_header(&log.header)?;
    match at.into() {
        Point::Moment(at) if at.event as usize > log.events.len() => {
            Err(StateError::NoSuchEvent(at.event, log.events.len()))
        }
        Point::Moment(at) => catch_panic(|| rebuild(log, at, player, ruleset))?,
        Point::Tick(tick) => catch_panic(|| at_tick(log, tick, player, ruleset))?,
    }
}

fn at_tick(
    log: &UnverifiedLog,
    tick: u32,
    player: Option<u8>,
    ruleset: &Ruleset,
) -> Result<State, StateError> {
    let missing = |why: &dyn std::fmt::Display| StateError::NoSuchTick(tick, why.to_string());
    let tick_rate = ruleset.tick_rate().ok_or_else(|| missing(&"this is no real-time game"))?;
    let event = ticks::event_of(tick, tick_rate);
    if event as usize > log.events.len() {
        let mut stretches = (1..=log.events.len() as u32)
            .rev()
            .filter_map(|event| ticks::of_event(log, event, ruleset));
        return Err(missing(&format_args!(
            "the log has {}",
            stretches.next().map_or(0, |last| *last.end())
        )));
    }
    // Only the end of a stretch has views and a hash.
    let ends_stretch =
        ticks::of_event(log, event, ruleset).is_some_and(|stretch| *stretch.end() == tick);
    if ends_stretch && player.is_some() || tick == 0 {
        return Ok(State { tick: Some(tick), ..rebuild(log, event.into(), player, ruleset)? });
    }
    if player.is_some() {
        let every = ticks::before(2, tick_rate);
        return Err(missing(&format_args!(
            "a player's view is known only after every {every} ticks"
        )));
    }

    let mut replayer = Replayer::start(ruleset, log)?;
    let mut diverged_at = None;
    for earlier in 1..event {
        if let Err(error) = replayer.step() {
            error.ignore_divergence()?;
            diverged_at.get_or_insert(earlier);
        }
    }
    let (played, result) = ticks::step(&mut replayer, Some(tick));
    let last = played.last().map_or(ticks::before(event, tick_rate), |last| last.number);
    // The ticks before a fault can be shown, even in the same event.
    match played.into_iter().find(|played| played.number == tick) {
        Some(found) => {
            let state =
                of_tick(event, found).ok_or_else(|| missing(&"the game gives no state for it"))?;
            Ok(State { diverged_at, ..state })
        }
        None => {
            result.or_else(|error| error.ignore_divergence().map(drop))?;
            Err(missing(&format_args!("the log has {last}")))
        }
    }
}

/// The state after a tick, if that has its frame.
pub(crate) fn of_tick(event: u32, tick: Tick) -> Option<State> {
    let frame = tick.frame?;
    Some(State {
        at: event,
        effect: Some(tick.effect),
        tick: Some(tick.number),
        description: Some(format!("inputs {}", tick.happened["inputs"])),
        happened: Some(tick.happened),
        hash: None,
        state: frame.state,
        legal: Vec::new(),
        diverged_at: None,
        drawing: frame.drawing,
    })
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
    let legal = (run.actors().allowed())
        .filter(|&by| {
            player.map_or(run.actors().contains(by), |player| by == Actor::Player(player))
        })
        .flat_map(|by| run.legal(by).into_iter().map(move |each| Action::command(by, &each)))
        .map(|action| {
            text::action_json(&action, ruleset)
                .unwrap_or_else(|error| panic!("a listed command is no JSON: {error}"))
        })
        .collect();
    Ok(State {
        at: run.events(),
        effect: None,
        tick: None,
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
