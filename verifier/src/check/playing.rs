//! One play of a run, with everything that is compared after each event. It does not use `Replayer`, because
//! it has to disturb the run between events.

use std::cell::Cell;

use reprise_core::log::{Action, Header};
use reprise_core::{Draw, Frame, Hash, Observer, Part, Refusal, Ruleset, Run};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

/// How much of an event is reported.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Observe {
    Off,
    Effects,
    Frames,
}

/// A run after an event, or after its start.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Checkpoint {
    pub(super) hash: Option<Hash>,
    /// The `state`, with the `outcome` and `scores`; or why the event is `refused`.
    pub(super) visible: Value,
    /// The `effects` and `draws`, or null if this play does not collect them.
    pub(super) observed: Value,
    /// The last `frame` and a `digest` of them all, or null if there is none.
    pub(super) frames_digest: Value,
}

impl Checkpoint {
    pub(super) fn of(ruleset: &Ruleset, run: &mut Run) -> Self {
        let hash = Some(run.state_hash());
        let outcome = run.outcome().map(|outcome| {
            ruleset.to_json(Part::Outcome, &outcome).unwrap_or_else(|_| outcome.into())
        });
        let mut visible = json!({"state": null, "outcome": outcome, "scores": run.scores()});
        visible["state"] = run.inspect();
        Self { hash, visible, ..Self::default() }
    }

    fn refused(refusal: &Refusal) -> Self {
        Self { visible: json!({"refused": refusal.message}), ..Self::default() }
    }

    pub(super) fn refusal(&self) -> Option<&str> {
        self.visible["refused"].as_str()
    }
}

/// Collects everything that one event reports, hidden or not, draws included.
#[derive(Default)]
struct Collector {
    effects: Vec<Value>,
    draws: Vec<Value>,
    frames: bool,
    frames_digest: Value,
}

impl Collector {
    fn new(observe: Observe) -> Option<Self> {
        let frames = observe == Observe::Frames;
        (observe != Observe::Off).then(|| Self { frames, ..Self::default() })
    }

    fn into_json(self) -> Value {
        Value::from_iter([("effects", self.effects), ("draws", self.draws)])
    }
}

impl Observer for Collector {
    fn effect(&mut self, effect: Value) {
        self.effects.push(effect);
    }

    fn draw(&mut self, draw: Draw) {
        self.draws.push(json!(draw));
    }

    fn wants_frame(&self) -> bool {
        self.frames
    }

    fn frame(&mut self, frame: Frame) {
        let all = format!("{}{}{:?}", self.frames_digest["digest"], frame.state, frame.drawing);
        self.frames_digest = json!({"digest": Hash::of("reprise check frames", all.as_bytes())});
        self.frames_digest["frame"] = frame.state;
    }
}

/// A run's events, ready to be played.
pub(super) struct Script<'a> {
    pub(super) ruleset: &'a Ruleset,
    pub(super) header: &'a Header,
    pub(super) actions: &'a [Action],
    /// The event being played, for the report on a panic.
    pub(super) event: Cell<u32>,
}

impl Script<'_> {
    /// Plays the run, and returns a checkpoint for the start and for each event, up to the first that is
    /// refused. `disturb` is called after each checkpoint.
    pub(super) fn play<E>(
        &self,
        observe: Observe,
        mut disturb: impl FnMut(&mut Run, &Checkpoint) -> Result<(), E>,
    ) -> Result<Vec<Checkpoint>, E> {
        self.event.set(0);
        let mut collector = Collector::new(observe);
        let started = match &mut collector {
            Some(collector) => Run::start_observed(self.ruleset, self.header, collector),
            None => Run::start(self.ruleset, self.header),
        };
        let mut run = match started {
            Ok(run) => run,
            Err(refusal) => return Ok(vec![Checkpoint::refused(&refusal)]),
        };
        let mut checkpoints = Vec::new();
        let mut actions = self.actions.iter();
        loop {
            let frames_digest =
                collector.as_mut().map_or(Value::Null, |collector| collector.frames_digest.take());
            let observed = collector.map_or(Value::Null, Collector::into_json);
            let checkpoint =
                Checkpoint { observed, frames_digest, ..Checkpoint::of(self.ruleset, &mut run) };
            disturb(&mut run, &checkpoint)?;
            checkpoints.push(checkpoint);

            let Some(action) = actions.next() else { return Ok(checkpoints) };
            self.event.set(checkpoints.len() as u32);
            collector = Collector::new(observe);
            let applied = match &mut collector {
                Some(collector) => run.apply_observed(action, collector),
                None => run.apply(action),
            };
            if let Err(refusal) = applied {
                checkpoints.push(Checkpoint::refused(&refusal));
                return Ok(checkpoints);
            }
        }
    }

    pub(super) fn plain(&self, observe: Observe) -> Vec<Checkpoint> {
        let Ok(checkpoints) = self.play(observe, |_, _| Ok::<_, std::convert::Infallible>(()));
        checkpoints
    }
}
