//! One play of a run, with all that is compared after each event.

use std::cell::Cell;

use reprise_core::log::{Action, Header};
use reprise_core::{Draw, Frame, Hash, Observer, Part, Refusal, Ruleset, Run};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

/// How much of an event is reported.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Listen {
    Off,
    Effects,
    Frames,
}

/// A run after an event, or after its start.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Point {
    pub(super) hash: Option<Hash>,
    /// The `state`, with the `outcome` and `scores`; or why the event is `refused`.
    pub(super) seen: Value,
    /// The `effects` and `draws`, or null if nobody listens.
    pub(super) heard: Value,
    /// The last `frame` and a `digest` of them all, or null if there is none.
    pub(super) framed: Value,
}

impl Point {
    pub(super) fn of(ruleset: &Ruleset, run: &mut Run) -> Self {
        let hash = Some(run.state_hash());
        let outcome = run.outcome().map(|outcome| {
            ruleset.to_json(Part::Outcome, &outcome).unwrap_or_else(|_| outcome.into())
        });
        let mut seen = json!({"state": null, "outcome": outcome, "scores": run.scores()});
        seen["state"] = run.inspect();
        Self { hash, seen, ..Self::default() }
    }

    fn refused(refusal: &Refusal) -> Self {
        Self { seen: json!({"refused": refusal.message}), ..Self::default() }
    }

    pub(super) fn refusal(&self) -> Option<&str> {
        self.seen["refused"].as_str()
    }
}

#[derive(Default)]
struct Ear {
    effects: Vec<Value>,
    draws: Vec<Value>,
    frames: bool,
    framed: Value,
}

impl Ear {
    fn new(listen: Listen) -> Option<Self> {
        let frames = listen == Listen::Frames;
        (listen != Listen::Off).then(|| Self { frames, ..Self::default() })
    }

    fn into_json(self) -> Value {
        Value::from_iter([("effects", self.effects), ("draws", self.draws)])
    }
}

impl Observer for Ear {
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
        let all = format!("{}{}{:?}", self.framed["digest"], frame.state, frame.drawing);
        self.framed = json!({"digest": Hash::of("reprise check frames", all.as_bytes())});
        self.framed["frame"] = frame.state;
    }
}

/// A run's events, ready to be played.
pub(super) struct Script<'a> {
    pub(super) ruleset: &'a Ruleset,
    pub(super) header: &'a Header,
    pub(super) actions: &'a [Action],
    /// The event in hand, for the report on a panic.
    pub(super) event: Cell<u32>,
}

impl Script<'_> {
    /// A point for the start and for each event, up to one that is refused. `disturb` is called
    /// after each point is taken.
    pub(super) fn play<E>(
        &self,
        listen: Listen,
        mut disturb: impl FnMut(&mut Run, &Point) -> Result<(), E>,
    ) -> Result<Vec<Point>, E> {
        self.event.set(0);
        let mut ear = Ear::new(listen);
        let started = match &mut ear {
            Some(ear) => Run::start_observed(self.ruleset, self.header, ear),
            None => Run::start(self.ruleset, self.header),
        };
        let mut run = match started {
            Ok(run) => run,
            Err(refusal) => return Ok(vec![Point::refused(&refusal)]),
        };
        let mut points = Vec::new();
        let mut actions = self.actions.iter();
        loop {
            let framed = ear.as_mut().map_or(Value::Null, |ear| ear.framed.take());
            let heard = ear.map_or(Value::Null, Ear::into_json);
            let point = Point { heard, framed, ..Point::of(self.ruleset, &mut run) };
            disturb(&mut run, &point)?;
            points.push(point);

            let Some(action) = actions.next() else { return Ok(points) };
            self.event.set(points.len() as u32);
            ear = Ear::new(listen);
            let applied = match &mut ear {
                Some(ear) => run.apply_observed(action, ear),
                None => run.apply(action),
            };
            if let Err(refusal) = applied {
                points.push(Point::refused(&refusal));
                return Ok(points);
            }
        }
    }

    pub(super) fn plain(&self, listen: Listen) -> Vec<Point> {
        let Ok(points) = self.play(listen, |_, _| Ok::<_, std::convert::Infallible>(()));
        points
    }
}
