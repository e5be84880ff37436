//! The debugging tools on a real-time game, where they must name a single tick.

use std::ops::RangeInclusive;

use reprise_core::log::{Header, UnverifiedLog};
use reprise_core::real_time::{self, Input, Inputs, RealTimeGame, Tick, TickRecorder};
use reprise_core::{Identity, Refusal, Registry, Ruleset, Seed, Start};
use reprise_verifier::explain::explain;
use reprise_verifier::{Point, StateError, Verdict, diff, judge, state_at, trace};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

/// A run has 25 ticks, in stretches of 10.
const TICKS: u32 = 25;

/// A walker takes one step in each tick in which `walk` is held. A build can have a bug in one tick.
#[derive(Clone, Copy)]
enum Walk {
    Sound,
    StumblesAt(u32),
    DrawsAt(u32),
    PanicsAt(u32),
}

#[derive(Clone, Serialize, Deserialize)]
struct State {
    ticks: u32,
    steps: u32,
}

impl RealTimeGame for Walk {
    type Setup = ();
    type Outcome = u32;
    type State = State;
    type Effect = Value;

    const TICK_RATE: u32 = 5;
    const INPUTS: &'static [Input] = &[Input::button("walk")];

    fn identity(&self) -> Identity {
        Identity::new("walk", 1)
    }

    fn players(&self) -> RangeInclusive<u8> {
        1..=1
    }

    fn start(&self, (): &(), _: &Start) -> Result<State, Refusal> {
        Ok(State { ticks: 0, steps: 0 })
    }

    fn tick(&self, state: &mut State, inputs: &[Inputs], tick: &mut Tick<Value>) {
        state.ticks += 1;
        if inputs[0].is_held("walk") {
            state.steps += 1;
            tick.emit(json!({"kind": "step"}));
        }
        match *self {
            Self::StumblesAt(at) if at == state.ticks => state.steps += 100,
            Self::DrawsAt(at) if at == state.ticks => state.steps += 100 + tick.roll("luck", 1),
            Self::PanicsAt(at) => assert_ne!(at, state.ticks),
            _ => {}
        }
    }

    fn outcome(&self, state: &State) -> Option<u32> {
        (state.ticks == TICKS).then_some(state.steps)
    }

    fn forfeit(&self, state: &mut State, _: u8) {
        state.ticks = TICKS;
    }
}

fn registry(build: Walk) -> Registry {
    Registry::new().with(real_time::ruleset(build))
}

fn recorded(walks: impl Fn(u32) -> bool) -> UnverifiedLog {
    let ruleset = real_time::ruleset(Walk::Sound);
    let header = Header::new(ruleset.identity(), Seed([3; 32]), vec!["ann".to_owned()], Vec::new());
    let mut recorder = TickRecorder::start(Walk::Sound, &ruleset, header).unwrap();
    for tick in 1..=TICKS {
        recorder.tick(&[Inputs::resting(Walk::INPUTS).with_button("walk", walks(tick))]).unwrap();
    }
    recorder.finish().into()
}

fn on_even_ticks() -> UnverifiedLog {
    recorded(|tick| tick % 2 == 0)
}

#[test]
fn the_state_after_every_tick_can_be_shown() {
    let log = on_even_ticks();
    let registry = registry(Walk::Sound);
    for tick in 0..=TICKS {
        let at: Point = format!("t{tick}").parse().unwrap();
        let state = state_at(&log, at, None, &registry).unwrap();
        assert_eq!((state.tick, state.at), (Some(tick), tick.div_ceil(10)));
        assert_eq!(state.state, json!({"ticks": tick, "steps": tick / 2}));
    }
    assert_eq!(state_at(&log, Point::Tick(20), Some(0), &registry).unwrap().state["steps"], 10);
    assert_eq!(state_at(&log, Point::Tick(25), Some(0), &registry).unwrap().state["steps"], 12);

    for (tick, player, why) in [
        (26, None, "the log has 25"),
        (u32::MAX, None, "the log has 25"),
        (7, Some(0), "every 10 ticks"),
    ] {
        let error = state_at(&log, Point::Tick(tick), player, &registry).unwrap_err();
        assert!(
            matches!(error, StateError::NoSuchTick(..)) && error.to_string().contains(why),
            "{error}"
        );
    }
}

#[test]
fn two_logs_differ_from_the_tick_of_their_first_different_input() {
    let edited = recorded(|tick| tick % 2 == 0 || tick == 17);
    let found = diff::logs(&on_even_ticks(), &edited, &registry(Walk::Sound)).unwrap();
    assert_eq!((found.event, found.tick), (Some(2), Some(17)));
    assert_eq!(
        json!(found.record),
        json!([{"path": "inputs[0].walk", "left": false, "right": true}])
    );
    assert_eq!(json!(found.fields), json!([{"path": "steps", "left": 8, "right": 9}]));
}

#[test]
fn two_builds_diverge_at_a_tick_and_a_field() {
    let traced = |ruleset: Ruleset| {
        let mut lines = Vec::new();
        trace::write(&on_even_ticks(), &ruleset, &mut lines).unwrap();
        lines
    };
    for (build, tick, fields) in [
        (Walk::StumblesAt(14), 14, json!([{"path": "steps", "left": 7, "right": 107}])),
        // The first tick of an event, in which the sound build leaves the field as it is.
        (Walk::StumblesAt(11), 11, json!([{"path": "steps", "right": 105}])),
        (Walk::DrawsAt(14), 14, json!([{"path": "steps", "left": 7, "right": 107}])),
        (Walk::PanicsAt(14), 14, json!([])),
    ] {
        let [left, right] = [Walk::Sound, build].map(|build| traced(real_time::ruleset(build)));
        let first = trace::compare(&left[..], &right[..]).unwrap().first.unwrap();
        assert_eq!((first.event, first.tick, json!(first.state)), (2, Some(tick), fields));
    }
}

#[test]
fn explain_names_the_tick_of_a_fault_and_the_stretch_of_a_divergence() {
    let explained = |build| explain(judge(on_even_ticks(), &registry(build)), &registry(build));
    let fault = explained(Walk::PanicsAt(14));
    assert_eq!((fault.report.verdict, fault.ticks), (Verdict::EngineFault, Some([14, 14])));
    assert_eq!(fault.before.unwrap().state, json!({"ticks": 13, "steps": 6}));
    assert_eq!(explained(Walk::PanicsAt(11)).ticks, Some([11, 11]));

    let diverged = explained(Walk::StumblesAt(22));
    assert_eq!((diverged.report.verdict, diverged.ticks), (Verdict::Diverged, Some([21, 25])));
}
