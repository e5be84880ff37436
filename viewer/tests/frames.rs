//! A replay's patches give the states that a game reports when it is asked for whole frames.

use reprise_core::log::{Log, UnverifiedLog};
use reprise_core::simulate::Simulation;
use reprise_core::{Frame, Observer, Registry, Replayer, Ruleset, Seed};
use reprise_viewer::Replay;
use serde_json::{Value, json};

/// Compares each effect and whole frame of one event with those in the replay. It never asks for
/// changes.
struct Comparison<'a> {
    effects: std::slice::Iter<'a, Value>,
    patched: Value,
    frames: usize,
}

impl Observer for Comparison<'_> {
    fn effect(&mut self, effect: Value) {
        let listed = self.effects.next().unwrap();
        assert_eq!(listed["effect"], effect);
        if let Some(patch) = listed.get("frame") {
            apply(&mut self.patched, patch);
        }
    }

    fn wants_frame(&self) -> bool {
        true
    }

    fn frame(&mut self, frame: Frame) {
        assert_eq!(self.patched, frame.state);
        self.frames += 1;
    }
}

fn apply(value: &mut Value, patch: &Value) {
    let patch: json_patch::Patch = serde_json::from_value(patch.clone()).unwrap();
    json_patch::patch(value, &patch).unwrap();
}

/// Returns how many frames it has compared.
fn compare(log: Log, ruleset: &Ruleset, registry: &Registry) -> usize {
    let log = UnverifiedLog::from(log);
    let replay = json!(Replay::of(reprise_verifier::judge(log.clone(), registry), registry));
    let events = replay["events"].as_array().unwrap();
    assert_eq!(events.len(), log.events.len() + 1);
    let mut replayer = Replayer::start(ruleset, &log).unwrap();
    let mut shown = Value::Null;
    apply(&mut shown, &events[0]["patch"]);
    let mut frames = 0;
    for event in &events[1..] {
        let effects = event["effects"].as_array().unwrap().iter();
        let mut comparison = Comparison { effects, patched: Value::Null, frames: 0 };
        replayer.step_observed(&mut comparison).unwrap();
        assert_eq!(comparison.effects.len(), 0);
        frames += comparison.frames;

        apply(&mut shown, &event["patch"]);
        let run = replayer.run();
        assert_eq!(shown, json!({"state": run.inspect(), "overlay": run.overlay(None).unwrap()}));
    }
    frames
}

#[test]
fn patches_give_every_whole_state_and_frame_of_every_game() {
    let registry = Registry::builtin().unwrap();
    for ruleset in registry.iter() {
        let log = Simulation::new(ruleset, Seed([2; 32])).play(0).unwrap();
        let frames = compare(log, ruleset, &registry);
        let name = &ruleset.identity().name;
        let has_battles = ["autobattler", "duel", "fleet"].contains(&name.as_str());
        assert_eq!(frames > 0, has_battles, "{name}");
    }
}
