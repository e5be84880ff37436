//! The replay of a real-time game that is compiled in, which a browser cannot run.

use std::ops::RangeInclusive;

use reprise_core::log::Log;
use reprise_core::real_time::{self, Input, Inputs, RealTimeGame, Tick};
use reprise_core::simulate::Simulation;
use reprise_core::{Identity, Refusal, Registry, Seed, Start};
use reprise_viewer::Replay;
use serde_json::{Value, json};

/// Counts 250 ticks, which are two whole stretches and ten ticks more.
struct Counter;

impl RealTimeGame for Counter {
    type Setup = ();
    type Outcome = u32;
    type State = u32;
    type Effect = Value;

    const INPUTS: &'static [Input] = &[Input::button("fire")];

    fn identity(&self) -> Identity {
        Identity::new("counter", 1)
    }

    fn players(&self) -> RangeInclusive<u8> {
        2..=2
    }

    fn start(&self, _: &(), _: &Start) -> Result<u32, Refusal> {
        Ok(0)
    }

    fn tick(&self, count: &mut u32, _: &[Inputs], tick: &mut Tick<Value>) {
        *count += 1;
        tick.emit(json!({"kind": "counted"}));
    }

    fn outcome(&self, &count: &u32) -> Option<u32> {
        (count == 250).then_some(count)
    }

    fn forfeit(&self, count: &mut u32, _: u8) {
        *count = 250;
    }

    fn view(&self, count: &u32, seat: u8) -> Value {
        format!("{count} for seat {seat}").into()
    }
}

fn bot_log() -> Log {
    Simulation::new(&real_time::ruleset(Counter), Seed([7; 32])).play(0).unwrap()
}

/// Each event's last tick, and its view.
fn keyframes(replay: &Value) -> Value {
    let mut shown = Value::Null;
    Value::from_iter(replay["events"].as_array().unwrap().iter().map(|event| {
        assert_eq!(event["effects"], json!([]));
        let patch: json_patch::Patch = serde_json::from_value(event["patch"].clone()).unwrap();
        json_patch::patch(&mut shown, &patch).unwrap();
        json!([event["tick"], shown["state"]])
    }))
}

#[test]
fn it_holds_a_keyframe_for_each_stretch_and_nothing_for_a_tick() {
    let registry = Registry::new().with(real_time::ruleset(Counter));
    let replay = json!(Replay::of(reprise_verifier::judge(bot_log().into(), &registry), &registry));
    assert_eq!(replay["real_time"], json!({"tick_rate": 60, "stretch_ticks": 120, "rules": null}));
    let expected = json!([
        [null, "0 for seat 0"],
        [120, "120 for seat 0"],
        [240, "240 for seat 0"],
        [250, "250 for seat 0"],
    ]);
    assert_eq!(keyframes(&replay), expected);
}

#[test]
fn a_seat_gets_its_own_keyframes_and_no_seed() {
    let log = bot_log();
    let seed = log.header.seed.to_string();
    let replay = json!(Replay::seen_by(&log.into(), &real_time::ruleset(Counter), 1, 2));
    assert_eq!(keyframes(&replay), json!([[240, "240 for seat 1"], [250, "250 for seat 1"]]));
    assert!(!replay.to_string().contains(&seed));
}
