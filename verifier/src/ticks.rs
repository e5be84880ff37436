//! The single ticks of a real-time game. An event holds a stretch of them, and reports each as an effect of the
//! kind `tick`, with the state after it as its frame.

use std::ops::RangeInclusive;

use reprise_core::limits::STRETCH_SECONDS;
use reprise_core::log::{Action, UnverifiedLog};
use reprise_core::{Frame, Observer, Part, ReplayError, Replayer, Ruleset};
use serde_json::Value;

/// The number of the tick that an effect reports, if it reports one.
pub(crate) fn number(effect: &Value) -> Option<u32> {
    effect["tick"].as_u64().filter(|_| effect["kind"] == "tick")?.try_into().ok()
}

/// The event that holds a tick, in a game of this tick rate. Tick 0 is the start, and so is event 0.
pub(crate) fn event_of(tick: u32, tick_rate: u32) -> u32 {
    tick.div_ceil(tick_rate * STRETCH_SECONDS)
}

/// How many ticks the events before this one hold.
pub(crate) fn before(event: u32, tick_rate: u32) -> u32 {
    event.saturating_sub(1).saturating_mul(tick_rate * STRETCH_SECONDS)
}

/// The ticks that an event of a real-time game's log says that it holds.
pub fn of_event(log: &UnverifiedLog, event: u32, ruleset: &Ruleset) -> Option<RangeInclusive<u32>> {
    let before = before(event, ruleset.tick_rate()?);
    let Action::Command { command, .. } = &log.events.get(event.checked_sub(1)? as usize)?.action
    else {
        return None;
    };
    let count = ruleset.to_json(Part::Command, command).ok()?["ticks"].as_u64()?;
    Some(before + 1..=before.checked_add(count.try_into().ok()?)?)
}

/// One tick that has been played.
pub(crate) struct Tick {
    pub(crate) number: u32,
    /// Its place among its event's effects, from 1.
    pub(crate) effect: u32,
    /// The effect itself, which has the inputs.
    pub(crate) happened: Value,
    /// The state after it.
    pub(crate) frame: Option<Frame>,
}

/// Collects the ticks of one event.
#[derive(Default)]
struct Collector {
    /// If set, no other tick has its frame built.
    only: Option<u32>,
    effects: u32,
    ticks: Vec<Tick>,
}

impl Observer for Collector {
    fn effect(&mut self, happened: Value) {
        self.effects += 1;
        if let Some(number) = number(&happened) {
            self.ticks.push(Tick { number, effect: self.effects, happened, frame: None });
        }
    }

    fn wants_frame(&self) -> bool {
        let is_wanted = |tick: &Tick| self.only.is_none_or(|only| only == tick.number);
        self.ticks.last().is_some_and(|tick| tick.effect == self.effects && is_wanted(tick))
    }

    fn frame(&mut self, frame: Frame) {
        if self.wants_frame()
            && let Some(tick) = self.ticks.last_mut()
        {
            tick.frame = Some(frame);
        }
    }
}

/// Plays the next event, and returns its ticks as far as they were played. With `only`, just that one has a frame.
pub(crate) fn step(
    replayer: &mut Replayer<'_>,
    only: Option<u32>,
) -> (Vec<Tick>, Result<(), ReplayError>) {
    let mut collector = Collector { only, ..Collector::default() };
    let played = replayer.step_observed(&mut collector);
    (collector.ticks, played.map(drop))
}

/// The ticks of an event, as far as the rules play them. There are none if the rules do not get to it.
pub(crate) fn played(log: &UnverifiedLog, event: u32, ruleset: &Ruleset) -> Vec<Tick> {
    let replayer = Replayer::start(ruleset, log).and_then(|mut replayer| {
        for _ in 1..event {
            replayer.step().or_else(ReplayError::ignore_divergence)?;
        }
        Ok(replayer)
    });
    replayer.map(|mut replayer| step(&mut replayer, None).0).unwrap_or_default()
}
