//! Xiangqi, or Chinese chess. `docs/rules/xiangqi.md` is the rulebook.

mod attacks;
mod board;
mod bots;
mod catalogue;
mod chase;
mod claims;
mod command;
mod effect;
mod fen;
mod heroes;
mod history;
mod move_text;
mod pgn;
mod piece;
mod refusals;
mod ruleset;
mod show;
mod square;
mod state;
mod tell;
mod version;
mod wire;

use std::ops::RangeInclusive;

use reprise_engine::codec::CodecError;
use reprise_engine::notation::Notation;
use reprise_engine::{
    Actor, Actors, Description, Difficulties, Game, Hash, Identity, Refusal, Schemas, Seed, Sink,
    Start, Stream,
};
use serde_json::value::RawValue;
use serde_json::{Map, Value};

use self::effect::Effect;
use self::fen::Fen;
use self::piece::Side;
use self::refusals::SetupRefusal;
pub use self::ruleset::rulesets;
use self::state::State;
use self::version::Version;
use self::wire::{Command, GameResult, Outcome, Reason, Setup};

/// The rules of Xiangqi.
#[derive(Debug, Clone, Copy)]
pub struct Xiangqi {
    version: Version,
}

impl Xiangqi {
    /// Version 1 of the rules.
    pub fn v1() -> Self {
        Self { version: Version::One }
    }

    /// Version 2 of the rules, which judges perpetual chase.
    pub fn v2() -> Self {
        Self { version: Version::Two }
    }

    /// The next command of the hard bot if it may try only `nodes` commands, or half as many with
    /// heroes. A small number gives a quick and weaker player, for measurements over many games.
    pub fn search_bot(&self, state: &State, nodes: u32, random: &mut Stream) -> Option<Command> {
        bots::hard::choose(state, nodes, random)
    }
}

/// Version 1, so that a program which has released logs of the default rules still verifies them.
impl Default for Xiangqi {
    fn default() -> Self {
        Self::v1()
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
        let identity = Identity::new("xiangqi", self.version as u32);
        match self.version {
            Version::One => identity,
            // The game has no content files. This hash tells version 2 from a version 1 that a
            // program has relabelled.
            Version::Two => identity.with_content(Hash::of("reprise 1 xiangqi rules", &[2])),
        }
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
        Ok(State::new(setup, self.version, sink)?)
    }

    fn actors(&self, state: &State) -> Actors {
        let mover = Actors::only(mover(state));
        if state.record {
            mover.and(Actor::Referee)
        } else if self.version.resigns_out_of_turn() {
            mover.and_out_of_turn(waiter(state))
        } else {
            mover
        }
    }

    fn legal(&self, state: &State, by: Actor) -> Vec<Command> {
        match by {
            _ if by == mover(state) => state.legal(),
            Actor::Player(_) if self.actors(state).allows(by) => vec![Command::Resign],
            _ => Vec::new(),
        }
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

    fn view_json(&self, state: &State, _player: u8) -> serde_json::Result<Box<RawValue>> {
        show::raw_json(state)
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

    fn overlay(&self, state: &State, _player: Option<u8>) -> Value {
        show::overlay(state)
    }

    fn tell(&self, effects: &[Value]) -> Vec<Description> {
        effects.iter().map(|effect| tell::describe(effect, self.version)).collect()
    }

    fn catalogue(&self) -> Value {
        catalogue::json(self.version)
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
        if Actor::Player(player) == mover(state) {
            bots::normal::choose(state, random)
        } else {
            None
        }
    }

    fn bot_setup(&self, setup: &mut Map<String, Value>, random: &mut Stream) {
        bots::setup(setup, random);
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

impl Difficulties for Xiangqi {
    fn easy_bot(&self, state: &State, player: u8, random: &mut Stream) -> Option<Command> {
        if Actor::Player(player) == mover(state) { bots::easy::choose(state, random) } else { None }
    }

    fn hard_bot(&self, state: &State, player: u8, random: &mut Stream) -> Option<Command> {
        let is_mover = Actor::Player(player) == mover(state);
        if is_mover { self.search_bot(state, bots::hard::NODES, random) } else { None }
    }
}

fn waiter(state: &State) -> Actor {
    Actor::Player(state.turn().other() as u8)
}

fn mover(state: &State) -> Actor {
    Actor::Player(state.turn() as u8)
}
