//! The command of a real-time game: the run-length encoded inputs of a stretch of ticks.

use std::ops::RangeInclusive;
use std::sync::LazyLock;

use reprise_core::log::{Action, Header};
use reprise_core::real_time::{self, Input, Inputs, RealTimeGame, Tick, TickRecorder};
use reprise_core::{Actor, Identity, Part, Recorder, Refusal, Ruleset, Seed, Start, json};

/// A game whose state is every input so far. It ends when a player presses `quit`.
struct Tape;

/// `fire`, `quit` and `x`.
type Held = (bool, bool, i32);

impl RealTimeGame for Tape {
    type Setup = ();
    type Outcome = ();
    /// By tick, and then by seat.
    type State = Vec<Vec<Held>>;
    type Effect = ();

    const TICK_RATE: u32 = 4;
    const INPUTS: &'static [Input] =
        &[Input::button("fire"), Input::button("quit"), Input::axis("x", -9, 9)];

    fn identity(&self) -> Identity {
        Identity::new("tape", 1)
    }

    fn players(&self) -> RangeInclusive<u8> {
        2..=2
    }

    fn start(&self, _: &(), _: &Start) -> Result<Self::State, Refusal> {
        Ok(Vec::new())
    }

    fn tick(&self, ticks: &mut Self::State, inputs: &[Inputs], _: &mut Tick<()>) {
        let held = |seat: &Inputs| (seat.is_held("fire"), seat.is_held("quit"), seat.axis("x"));
        ticks.push(inputs.iter().map(held).collect());
    }

    fn outcome(&self, ticks: &Self::State) -> Option<()> {
        ticks.last()?.iter().any(|&(_, quit, _)| quit).then_some(())
    }

    fn forfeit(&self, ticks: &mut Self::State, _: u8) {
        ticks.push(vec![(false, true, 0); 2]);
    }
}

static RULESET: LazyLock<Ruleset> = LazyLock::new(|| real_time::ruleset(Tape));

/// The inputs of a stretch have one spelling: recording what an accepted command has played gives that command.
pub fn play(text: &[u8]) {
    let Ok(value) = json::parse(text) else { return };
    let Ok(command) = RULESET.from_json(Part::Command, &value) else { return };
    let players = vec!["ann".to_owned(), "bo".to_owned()];
    let header = Header::new(RULESET.identity(), Seed([0; 32]), players, Vec::new());
    let mut recorder = Recorder::start(&RULESET, header.clone()).unwrap();
    // A bot's `to_end` is a second spelling on purpose.
    if recorder.record(Action::command(Actor::Player(0), &command)).is_err()
        || value["to_end"] == true
    {
        return;
    }
    let ticks: Vec<Vec<Held>> = serde_json::from_value(recorder.run().view(0).unwrap()).unwrap();
    let inputs = |&(fire, quit, x): &Held| {
        let resting = Inputs::resting(Tape::INPUTS);
        resting.with_button("fire", fire).with_button("quit", quit).with_axis("x", x)
    };
    let mut again = TickRecorder::start(Tape, &RULESET, header).unwrap();
    for tick in ticks {
        again.tick(&Vec::from_iter(tick.iter().map(inputs))).unwrap();
    }
    assert_eq!(again.recorder().head(), recorder.head());
}
