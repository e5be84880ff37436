//! Vault: a game of nerve for one player.
//!
//! Each of three vaults is a shuffled row of twelve boxes: nine hold 1 to 9 coins, and three hold
//! alarms. Open boxes in turn, or leave and bank what you carry. A vault's second alarm loses all
//! that you carry. Once in a run you may peek into the next box. The score is what you bank.

use std::ops::RangeInclusive;
use std::process::ExitCode;

use reprise::serde_json::{Value, json};
use reprise::{Actor, Actors, Game, Identity, Refusal, Registry, Ruleset, Seed, Sink, Start};
use serde::{Deserialize, Serialize};

const VAULTS: u32 = 3;
/// A box with no coins holds an alarm.
const ALARM: u32 = 0;
const BOXES: [u32; 12] = [ALARM, ALARM, ALARM, 1, 2, 3, 4, 5, 6, 7, 8, 9];

struct Vault;

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Command {
    Open,
    Peek,
    Leave,
}

#[derive(Serialize, Deserialize)]
struct Outcome {
    banked: u32,
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct State {
    /// Counted from 1. Past the last, the run is over.
    vault: u32,
    /// Hidden from the player. The last is the next to be opened.
    boxes: Vec<u32>,
    alarmed: bool,
    carried: u32,
    banked: u32,
    peek_used: bool,
    sees_next: bool,
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
enum Effect {
    Found { coins: u32 },
    Alarm,
    Caught { lost: u32 },
    Banked { coins: u32 },
}

impl State {
    fn next_vault(&mut self, seed: &Seed, sink: &mut impl Sink<Effect>) {
        let vault = self.vault + 1;
        let mut boxes = BOXES.to_vec();
        // A stream for each vault: no choice in one changes the boxes of the next.
        seed.stream("vault", vault).shuffle("boxes", &mut boxes, sink);
        *self = Self { vault, boxes, alarmed: false, carried: 0, sees_next: false, ..*self };
    }

    /// Both `legal` and `apply` ask this, so they cannot disagree.
    fn allows(&self, command: Command) -> Result<(), Refusal> {
        match command {
            Command::Peek if self.peek_used => Err(Refusal::new("no_peek", "the peek is used")),
            Command::Leave if self.carried == 0 => {
                Err(Refusal::new("empty_handed", "you carry no coins to bank"))
            }
            _ => Ok(()),
        }
    }
}

impl Game for Vault {
    type Setup = ();
    type Command = Command;
    type Outcome = Outcome;
    type State = State;
    type Effect = Effect;

    fn identity(&self) -> Identity {
        Identity::new("vault", 1)
    }

    fn players(&self) -> RangeInclusive<u8> {
        1..=1
    }

    fn start(&self, _: &(), start: &Start, sink: &mut impl Sink<Effect>) -> Result<State, Refusal> {
        let mut state = State::default();
        state.next_vault(&start.seed, sink);
        Ok(state)
    }

    fn actors(&self, _: &State) -> Actors {
        Actors::only(Actor::Player(0))
    }

    fn legal(&self, state: &State, _: Actor) -> Vec<Command> {
        let all = [Command::Open, Command::Peek, Command::Leave];
        all.into_iter().filter(|&command| state.allows(command).is_ok()).collect()
    }

    fn apply(
        &self,
        state: &mut State,
        _: Actor,
        &command: &Command,
        seed: &Seed,
        sink: &mut impl Sink<Effect>,
    ) -> Result<(), Refusal> {
        state.allows(command)?;
        state.sees_next = matches!(command, Command::Peek);
        match command {
            Command::Peek => state.peek_used = true,
            Command::Leave => {
                state.banked += state.carried;
                sink.effect(Effect::Banked { coins: state.carried });
                state.next_vault(seed, sink);
            }
            // The second alarm ends a vault before its boxes run out.
            Command::Open => match state.boxes.pop().unwrap_or(ALARM) {
                ALARM if state.alarmed => {
                    sink.effect(Effect::Caught { lost: state.carried });
                    state.next_vault(seed, sink);
                }
                ALARM => {
                    state.alarmed = true;
                    sink.effect(Effect::Alarm);
                }
                coins => {
                    state.carried += coins;
                    sink.effect(Effect::Found { coins });
                }
            },
        }
        Ok(())
    }

    fn forfeit(&self, state: &mut State, _: u8, _: &mut impl Sink<Effect>) {
        state.vault = VAULTS + 1;
        state.banked = 0;
    }

    fn outcome(&self, state: &State) -> Option<Outcome> {
        (state.vault > VAULTS).then_some(Outcome { banked: state.banked })
    }

    fn view(&self, state: &State, _: u8) -> Value {
        json!({
            "vault": state.vault,
            "boxes_left": state.boxes.len(),
            "next": state.boxes.last().filter(|_| state.sees_next),
            "alarmed": state.alarmed,
            "carried": state.carried,
            "banked": state.banked,
            "peek_used": state.peek_used,
        })
    }

    fn scores(&self, outcome: &Outcome) -> Option<Vec<i64>> {
        Some(vec![outcome.banked.into()])
    }

    /// Thirty coins are par.
    fn rating_changes(&self, outcome: &Outcome, _: &[u32]) -> Option<Vec<i32>> {
        Some(vec![outcome.banked as i32 - 30])
    }
}

fn main() -> ExitCode {
    let vault = Ruleset::new(Vault).with_effect_kinds(["found", "alarm", "caught", "banked"]);
    reprise::main(Registry::new().with(vault))
}

#[test]
fn the_game_is_deterministic() {
    reprise::assert_deterministic(Vault, 50);
}
