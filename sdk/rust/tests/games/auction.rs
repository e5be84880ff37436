//! A sealed-bid auction for two players, with a bug on purpose. The SDK's tests play it both natively
//! and as a module.

use std::ops::RangeInclusive;

use reprise_game::serde_json::{Value, json};
use reprise_game::{Actor, Actors, Game, Identity, Refusal, Seed, Sink, Start};
use serde::{Deserialize, Serialize};

const LOTS: u32 = 3;

/// Three lots of random worth are sold, each to the higher bid.
pub(crate) struct Auction;

/// What a player or the referee asks for.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Command {
    /// A player's secret bid for the lot on sale.
    Bid {
        /// The lot's number, from 0.
        lot: u32,
        /// How much the player would pay.
        coins: u32,
    },
    /// The referee's: ends the run with profits that the bids do not prove.
    Declare([i64; 2]),
    /// Reaches the bug.
    Crash,
}

/// The lot on sale, and what the players have made so far.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct State {
    lot: u32,
    worth: u32,
    bids: [Option<u32>; 2],
    result: Outcome,
}

/// What each player has won, less what they have paid.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Outcome {
    profits: [i64; 2],
    is_declared: bool,
}

fn worth(seed: &Seed, lot: u32, sink: &mut impl Sink<Value>) -> u32 {
    seed.stream("lot", lot).roll("worth", 10, sink)
}

impl Game for Auction {
    type Setup = ();
    type Command = Command;
    type Outcome = Outcome;
    type State = State;
    type Effect = Value;

    fn identity(&self) -> Identity {
        Identity::new("auction", 1)
    }

    fn players(&self) -> RangeInclusive<u8> {
        2..=2
    }

    fn start(&self, _: &(), start: &Start, sink: &mut impl Sink<Value>) -> Result<State, Refusal> {
        let worth = worth(&start.seed, 0, sink);
        Ok(State { lot: 0, worth, bids: [None; 2], result: Outcome::default() })
    }

    fn actors(&self, state: &State) -> Actors {
        let waiting = (0..2).filter(|&seat| state.bids[usize::from(seat)].is_none());
        waiting.map(Actor::Player).chain([Actor::Referee]).collect()
    }

    fn legal(&self, state: &State, by: Actor) -> Vec<Command> {
        let bids = (0..10).map(|coins| Command::Bid { lot: state.lot, coins });
        if by == Actor::Referee { Vec::new() } else { bids.collect() }
    }

    fn apply(
        &self,
        state: &mut State,
        by: Actor,
        command: &Command,
        seed: &Seed,
        sink: &mut impl Sink<Value>,
    ) -> Result<(), Refusal> {
        match (by, command) {
            (Actor::Player(seat), &Command::Bid { lot, coins }) if lot == state.lot => {
                state.bids[usize::from(seat)] = Some(coins);
            }
            (Actor::Referee, &Command::Declare(profits)) => {
                state.result = Outcome { profits, is_declared: true };
                state.lot = LOTS;
            }
            (_, Command::Crash) => panic!("the auctioneer has dropped lot {}", state.lot),
            _ => return Err(Refusal::new("out_of_order", format!("lot {} is on sale", state.lot))),
        }
        if let [Some(first), Some(second)] = state.bids {
            let buyer = usize::from(second > first);
            state.result.profits[buyer] += i64::from(state.worth) - i64::from(first.max(second));
            sink.effect(json!({"kind": "sold", "buyer": buyer}));
            state.lot += 1;
            state.worth = worth(seed, state.lot, sink);
            state.bids = [None; 2];
        }
        Ok(())
    }

    fn forfeit(&self, state: &mut State, player: u8, _: &mut impl Sink<Value>) {
        state.result.profits[usize::from(player)] = -100;
        state.lot = LOTS;
    }

    fn outcome(&self, state: &State) -> Option<Outcome> {
        (state.lot == LOTS).then(|| state.result.clone())
    }

    fn view(&self, state: &State, player: u8) -> Value {
        json!({"lot": state.lot, "worth": state.worth, "bid": state.bids[usize::from(player)]})
    }

    fn scores(&self, outcome: &Outcome) -> Option<Vec<i64>> {
        Some(outcome.profits.to_vec())
    }

    fn is_stated(&self, outcome: &Outcome) -> bool {
        outcome.is_declared
    }
}
