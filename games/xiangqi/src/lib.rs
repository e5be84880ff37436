//! Xiangqi, or Chinese chess. `docs/rules/xiangqi.md` is the rulebook.

mod attacks;
mod board;
mod bot;
mod claims;
mod command;
mod effect;
mod fen;
mod heroes;
mod pgn;
mod piece;
mod refusals;
mod ruleset;
mod show;
mod square;
mod state;
mod wire;

use std::ops::RangeInclusive;

use reprise_engine::codec::CodecError;
use reprise_engine::notation::Notation;
use reprise_engine::{Actor, Actors, Game, Identity, Refusal, Schemas, Seed, Sink, Start, Stream};
use serde_json::{Map, Value};

use self::effect::Effect;
use self::fen::Fen;
use self::piece::Side;
use self::refusals::SetupRefusal;
pub use self::ruleset::rulesets;
use self::state::State;
use self::wire::{Command, GameResult, Outcome, Reason, Setup};

/// The rules of Xiangqi.
#[derive(Debug, Clone, Copy, Default)]
#[non_exhaustive]
pub struct Xiangqi;

impl Xiangqi {
    /// Version 1 of the rules.
    pub fn v1() -> Self {
        Self
    }
}

/// Counts the sequences of `depth` legal moves from a position, which is the usual check of a move
/// generator.
pub fn perft(fen: &str, depth: u8) -> Result<u64, Refusal> {
    Ok(Fen::parse(fen)?.board.perft(depth))
}

impl Game for Xiangqi {
    type Setup = Setup;
    type Command = Command;
    type Outcome = Outcome;
    type State = State;
    type Effect = Effect;

    fn identity(&self) -> Identity {
        Identity::new("xiangqi", 1)
    }

    fn players(&self) -> RangeInclusive<u8> {
        2..=2
    }

    fn start(
        &self,
        setup: &Setup,
        start: &Start,
        sink: &mut impl Sink<Effect>,
    ) -> Result<State, Refusal> {
        if setup.record && start.custody.is_some() {
            return Err(SetupRefusal::RecordInCustody.into());
        }
        Ok(State::new(setup, sink)?)
    }

    fn actors(&self, state: &State) -> Actors {
        let mover = Actors::only(mover(state));
        if state.record { mover.and(Actor::Referee) } else { mover }
    }

    fn legal(&self, state: &State, by: Actor) -> Vec<Command> {
        if by == mover(state) { state.legal() } else { Vec::new() }
    }

    fn apply(
        &self,
        state: &mut State,
        by: Actor,
        command: &Command,
        _seed: &Seed,
        sink: &mut impl Sink<Effect>,
    ) -> Result<(), Refusal> {
        state.apply(by, *command, sink)
    }

    fn forfeit(&self, state: &mut State, player: u8, sink: &mut impl Sink<Effect>) {
        state.end(Outcome::loss(Side::of_player(player), Reason::Forfeit), sink);
    }

    fn outcome(&self, state: &State) -> Option<Outcome> {
        state.outcome
    }

    fn view(&self, state: &State, _player: u8) -> Value {
        show::json(state)
    }

    fn encode_state(&self, state: &State, out: &mut Vec<u8>) -> Result<(), CodecError> {
        state.encode(out);
        Ok(())
    }

    fn inspect(&self, state: &State) -> Value {
        show::json(state)
    }

    fn draw_view(&self, state: &State, _player: u8) -> Option<String> {
        self.draw(state)
    }

    fn draw(&self, state: &State) -> Option<String> {
        Some(show::text(state))
    }

    fn scores(&self, outcome: &Outcome) -> Option<Vec<i64>> {
        match outcome.result {
            GameResult::RedWins => Some(vec![2, 0]),
            GameResult::BlackWins => Some(vec![0, 2]),
            GameResult::Draw => Some(vec![1, 1]),
            GameResult::Unknown => None,
        }
    }

    fn ending(&self, outcome: &Outcome) -> Option<String> {
        Some(outcome.result.to_string())
    }

    fn is_stated(&self, outcome: &Outcome) -> bool {
        outcome.reason == Reason::Stated
    }

    fn bot(&self, state: &State, player: u8, random: &mut Stream) -> Option<Command> {
        if Actor::Player(player) == mover(state) { bot::choose(state, random) } else { None }
    }

    fn bot_setup(&self, setup: &mut Map<String, Value>, random: &mut Stream) {
        bot::setup(setup, random);
    }

    fn summary(&self) -> &str {
        "Chinese chess for two players, classic or with six heroes, with PGN import"
    }

    fn schemas(&self) -> Option<Schemas> {
        Some(Schemas::of::<Self>())
    }

    fn notation(&self) -> Option<&dyn Notation> {
        Some(&pgn::Pgn)
    }
}

fn mover(state: &State) -> Actor {
    Actor::Player(state.turn() as u8)
}
