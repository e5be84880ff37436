//! Real-time games, against stretches that are written by hand from the format's description.

use std::ops::RangeInclusive;

use reprise_engine::log::{Action, Header};
use reprise_engine::real_time::{self, Input, Inputs, RealTimeGame, Tick, TickRecorder};
use reprise_engine::{Actor, Frame, Identity, Observer, Part, Refusal, Ruleset, Run, Seed, Start};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

/// Writes down seat 0's inputs, and ends after as many ticks as its setup says. A stretch has 6.
struct Tape;

#[derive(Clone, Default, Serialize, Deserialize)]
struct State {
    left: u32,
    fire: String,
    x: Vec<i32>,
    rolls: Vec<u32>,
}

impl RealTimeGame for Tape {
    type Setup = u32;
    type Outcome = usize;
    type State = State;
    type Effect = Value;

    const TICK_RATE: u32 = 3;
    const INPUTS: &'static [Input] = &[Input::button("fire"), Input::axis("x", 2, 9)];

    fn identity(&self) -> Identity {
        Identity::new("tape", 1)
    }

    fn players(&self) -> RangeInclusive<u8> {
        1..=2
    }

    fn start(&self, &left: &u32, _: &Start) -> Result<State, Refusal> {
        Ok(State { left, ..State::default() })
    }

    fn tick(&self, state: &mut State, inputs: &[Inputs], tick: &mut Tick<Value>) {
        state.left -= 1;
        state.fire.push(if inputs[0].is_held("fire") { '#' } else { '.' });
        state.x.push(inputs[0].axis("x"));
        state.rolls.push(tick.roll("die", 1000));
        if inputs[0].is_held("fire") {
            tick.emit(json!({"kind": "shot", "at": tick.number()}));
        }
    }

    fn outcome(&self, state: &State) -> Option<usize> {
        (state.left == 0).then_some(state.x.len())
    }

    fn forfeit(&self, state: &mut State, _: u8) {
        state.left = 0;
    }
}

fn header(ruleset: &Ruleset, ticks: u32, players: &[&str]) -> Header {
    let setup = ruleset.from_json(Part::Setup, &json!(ticks)).unwrap();
    let players = players.iter().map(|&name| name.into()).collect();
    Header::new(ruleset.identity(), Seed([7; 32]), players, setup)
}

fn start(ticks: u32) -> Run {
    let ruleset = real_time::ruleset(Tape);
    Run::start(&ruleset, &header(&ruleset, ticks, &["ann"])).unwrap()
}

fn action(seat: u8, command: &Value) -> Action {
    let command = real_time::ruleset(Tape).from_json(Part::Command, command).unwrap();
    Action::command(Actor::Player(seat), &command)
}

#[test]
fn a_stretch_is_played_tick_by_tick() {
    for (seat, fire, x) in [
        (json!({}), "......", [2; 6]),
        (json!({"fire": [2, 3]}), "..###.", [2; 6]),
        (json!({"fire": [0], "x": [9]}), "######", [9; 6]),
        (json!({"fire": [0, 1, 4], "x": [4, 1, 2, 4, 5]}), "#....#", [4, 2, 2, 2, 2, 5]),
    ] {
        let mut run = start(100);
        run.apply(&action(0, &json!({"inputs": [seat], "ticks": 6}))).unwrap();
        let state = run.inspect();
        assert_eq!((&state["fire"], &state["x"]), (&json!(fire), &json!(x)));
    }
}

#[test]
fn any_other_stretch_is_refused_and_changes_nothing() {
    let seat = |seat| json!({"inputs": [seat], "ticks": 6});
    let length = |ticks| json!({"inputs": [{}], "ticks": ticks});
    for (command, code, words) in [
        (seat(json!({"jump": [1]})), "bad_inputs", "tick 7, `jump` of seat 0 is not an input"),
        (seat(json!({"fire": []})), "bad_inputs", "must be left out"),
        (seat(json!({"fire": [2, 0, 1]})), "bad_inputs", "tick 9, `fire` of seat 0 has a run of 0"),
        (seat(json!({"fire": [-1]})), "bad_inputs", "a run of -1"),
        (seat(json!({"fire": [2, 4]})), "bad_inputs", "add up to 6"),
        (seat(json!({"fire": [2, u32::MAX]})), "bad_inputs", "add up to 6"),
        (seat(json!({"x": [2]})), "bad_inputs", "must be left out"),
        (seat(json!({"x": [3, 1]})), "bad_inputs", "end with a value"),
        (seat(json!({"x": [3, 1, 3]})), "bad_inputs", "two runs of 3"),
        (seat(json!({"x": [3, 2, 10]})), "bad_inputs", "tick 9, `x` of seat 0 is 10"),
        (json!({"inputs": [{}, {}], "ticks": 6}), "bad_inputs", "2 seats"),
        (json!({"inputs": [{}], "ticks": 4, "to_end": true}), "bad_inputs", "needs 6 ticks"),
        (json!({"inputs": [{}], "ticks": 6, "to_end": false}), "bad_inputs", "`to_end`"),
        (length(0), "bad_inputs", "not 0"),
        (length(7), "bad_inputs", "not 7"),
        (length(3), "short_stretch", "tick 9"),
        (length(5), "ticks_after_end", "ends at tick 10"),
    ] {
        let mut run = start(10);
        run.apply(&action(0, &length(6))).unwrap();
        let before = run.state_hash();
        let refusal = run.apply(&action(0, &command)).unwrap_err();
        assert_eq!(refusal.code, code, "{command}");
        assert!(refusal.message.contains(words), "{command}: {refusal}");
        assert_eq!(run.state_hash(), before);
    }
}

#[test]
fn the_last_stretch_stops_at_the_end() {
    let to_end = json!({"inputs": [{}], "ticks": 6, "to_end": true});
    for command in [json!({"inputs": [{}], "ticks": 4}), to_end] {
        let mut run = start(4);
        run.apply(&action(0, &command)).unwrap();
        assert_eq!(run.outcome(), Some(vec![4]));
    }
}

#[test]
fn each_tick_is_an_effect_with_a_private_frame() {
    struct Seen(Vec<Value>);
    impl Observer for Seen {
        fn effect(&mut self, effect: Value) {
            self.0.push(effect);
        }
        fn wants_frame(&self) -> bool {
            true
        }
        fn frame(&mut self, frame: Frame) {
            assert!(!frame.is_public);
            self.0.push(frame.state["fire"].clone());
        }
    }
    let mut seen = Seen(Vec::new());
    let command = json!({"inputs": [{"fire": [1]}], "ticks": 2});
    start(2).apply_observed(&action(0, &command), &mut seen).unwrap();
    let expected = json!([
        {"kind": "tick", "tick": 1, "inputs": [{"fire": false, "x": 2}]}, ".",
        {"kind": "shot", "at": 2},
        {"kind": "tick", "tick": 2, "inputs": [{"fire": true, "x": 2}]}, ".#",
    ]);
    assert_eq!(Value::from(seen.0), expected);
}

#[test]
fn the_recorder_writes_stretches_by_each_seat_in_turn() {
    let ruleset = real_time::ruleset(Tape);
    let header = header(&ruleset, 14, &["ann", "bo"]);
    let mut recorder = TickRecorder::start(Tape, &ruleset, header).unwrap();
    let rest = Inputs::resting(Tape::INPUTS);
    assert_eq!(recorder.tick(&[]).unwrap_err().code, "bad_inputs");
    for tick in 1..=14 {
        let is_firing = (5..=7).contains(&tick);
        let ann = rest.clone().with_button("fire", is_firing);
        let bo = rest.clone().with_axis("x", if tick < 14 { 2 } else { 50 });
        assert_eq!(recorder.tick(&[ann, bo]).unwrap().len(), usize::from(is_firing));
    }
    assert_eq!(recorder.tick(&[rest.clone(), rest]).unwrap_err().code, "run_ended");

    // Each event has a random stream of its own, which is part of how a stored log plays.
    let rolls = (1..=3).flat_map(|event| {
        let mut stream = Seed([7; 32]).stream("ticks", event);
        [1000; 6].map(|bound| stream.below(bound))
    });
    assert_eq!(recorder.state().rolls, Vec::from_iter(rolls.take(14)));
    assert_eq!(recorder.recorder().run().inspect(), json!(recorder.state()));

    let expected = [
        (0, json!({"inputs": [{"fire": [4]}, {}], "ticks": 6})),
        (1, json!({"inputs": [{"fire": [0, 1]}, {}], "ticks": 6})),
        (0, json!({"inputs": [{}, {"x": [2, 1, 9]}], "ticks": 2})),
    ];
    let log = recorder.finish();
    assert!(log.seal.is_some());
    assert_eq!(log.events.len(), expected.len());
    for (event, (seat, stretch)) in log.events.iter().zip(expected) {
        assert_eq!(event.action, action(seat, &stretch));
        let Action::Command { command, .. } = &event.action else { panic!("not a command") };
        assert_eq!(ruleset.to_json(Part::Command, command), Ok(stretch));
    }
}

#[test]
fn random_inputs_play_a_game_without_a_bot_to_its_end() {
    let mut run = start(200);
    let mut random = Seed([1; 32]).stream("bot", 0);
    while let Some(action) = run.next_bot(&mut random) {
        run.apply(&action).unwrap();
    }
    assert_eq!(run.events(), 34);
    let state = run.inspect();
    assert!(["#.", ".#"].iter().all(|change| state["fire"].as_str().unwrap().contains(change)));
}
