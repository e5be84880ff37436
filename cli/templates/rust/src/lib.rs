//! Pig: roll a die into a pot until you hold, which banks the pot, or roll a 1, which loses it.

use std::ops::RangeInclusive;

use reprise_game::serde_json::{Value, json};
use reprise_game::{Actor, Actors, Game, Identity, Refusal, Seed, Sink, Start};
use serde::{Deserialize, Serialize};

const TURNS: u32 = 5;

struct Pig;

/// Reprise refuses any JSON but `"roll"` and `"hold"`, before it reaches the rules.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Command {
    Roll,
    Hold,
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct State {
    banked: u32,
    pot: u32,
    turns: u32,
    /// Each roll draws from the stream of its own number.
    rolls: u32,
}

impl State {
    fn end_turn(&mut self) {
        self.pot = 0;
        self.turns += 1;
    }
}

#[derive(Serialize, Deserialize)]
struct Outcome {
    banked: u32,
}

impl Game for Pig {
    type Setup = ();
    type Command = Command;
    type Outcome = Outcome;
    type State = State;
    type Effect = ();

    fn identity(&self) -> Identity {
        Identity::new("pig", 1)
    }

    fn players(&self) -> RangeInclusive<u8> {
        1..=1
    }

    fn start(&self, _: &(), _: &Start, _: &mut impl Sink<()>) -> Result<State, Refusal> {
        Ok(State::default())
    }

    fn actors(&self, _: &State) -> Actors {
        Actors::only(Actor::Player(0))
    }

    fn legal(&self, _: &State, _by: Actor) -> Vec<Command> {
        vec![Command::Roll, Command::Hold]
    }

    fn apply(
        &self,
        state: &mut State,
        _by: Actor,
        command: &Command,
        seed: &Seed,
        sink: &mut impl Sink<()>,
    ) -> Result<(), Refusal> {
        match command {
            Command::Roll => {
                let die = 1 + seed.stream("dice", state.rolls).roll("die", 6, sink);
                state.rolls += 1;
                if die == 1 {
                    state.end_turn();
                } else {
                    state.pot += die;
                }
            }
            Command::Hold => {
                state.banked += state.pot;
                state.end_turn();
            }
        }
        Ok(())
    }

    fn forfeit(&self, state: &mut State, _player: u8, _: &mut impl Sink<()>) {
        state.pot = 0;
        state.turns = TURNS;
    }

    fn outcome(&self, state: &State) -> Option<Outcome> {
        let banked = state.banked;
        (state.turns == TURNS).then_some(Outcome { banked })
    }

    fn view(&self, state: &State, _player: u8) -> Value {
        json!(state)
    }

    fn scores(&self, outcome: &Outcome) -> Option<Vec<i64>> {
        Some(vec![outcome.banked.into()])
    }
}

reprise_game::export!(Pig);

#[test]
fn holding_banks_the_pot() -> Result<(), Refusal> {
    let mut state = State {
        pot: 12,
        ..State::default()
    };
    let seed = Seed([7; 32]);
    let mut effects = Vec::new();
    Pig.apply(
        &mut state,
        Actor::Player(0),
        &Command::Hold,
        &seed,
        &mut effects,
    )?;
    assert_eq!((state.banked, state.pot, state.turns), (12, 0, 1));
    Ok(())
}
