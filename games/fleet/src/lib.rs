//! The naval roguelite: one player takes a fleet across a branching chart to sink a flagship.
//!
//! `docs/rules/fleet.md` is the rulebook.

mod battle;
mod bot;
mod check;
mod content;
mod description;
mod dockyard;
mod drawing;
mod effect;
mod events;
mod grade;
mod map;
mod orders;
mod refit;
mod refusals;
mod ruleset;
mod ship;
mod state;
mod stats;
#[cfg(test)]
mod tests;
mod version;
mod view;
mod voyage;
mod wire;

use std::ops::RangeInclusive;

use reprise_engine::codec::CodecError;
use reprise_engine::content::{ContentError, Source};
use reprise_engine::stats::Counts;
use reprise_engine::{
    Actor, Actors, Battle, Description, Difficulties, Game, Identity, Refusal, Schemas, Seed, Sink,
    Start, Stream, VerifiedRun,
};
use serde_json::Value;

use self::content::Content;
use self::effect::Effect;
use self::refusals::RefusalReason;
pub use self::ruleset::rulesets;
use self::state::State;
use self::stats::StatsCollector;
use self::version::Version;
use self::voyage::Voyage;
use self::wire::{Command, Ending, Outcome, Setup};

/// The `fleet` ruleset.
#[derive(Debug)]
pub struct Fleet {
    content: Content,
}

impl Fleet {
    /// Version 1 of the rules, with its built-in content.
    pub fn v1() -> Result<Self, ContentError> {
        Content::builtin(Version::V1).map(|content| Self { content })
    }

    /// Version 2 of the rules, with its built-in content.
    pub fn v2() -> Result<Self, ContentError> {
        Content::builtin(Version::V2).map(|content| Self { content })
    }

    /// What `player` knows, if they may act. A bot is given nothing else.
    fn known_to_bot(&self, state: &State, player: u8) -> Option<State> {
        self.actors(state).contains(Actor::Player(player)).then(|| state.known())
    }
}

impl Difficulties for Fleet {
    fn easy_bot(&self, state: &State, player: u8, random: &mut Stream) -> Option<Command> {
        bot::easy::command(&self.known_to_bot(state, player)?, &self.content, random)
    }

    fn hard_bot(&self, state: &State, player: u8, random: &mut Stream) -> Option<Command> {
        bot::hard::command(&self.known_to_bot(state, player)?, &self.content, random)
    }
}

impl Game for Fleet {
    type Setup = Setup;
    type Command = Command;
    type Outcome = Outcome;
    type State = State;
    type Effect = Effect;

    fn identity(&self) -> Identity {
        Identity::new("fleet", self.content.version as u32).with_content(self.content.hash)
    }

    fn players(&self) -> RangeInclusive<u8> {
        1..=1
    }

    fn start(
        &self,
        _: &Setup,
        start: &Start,
        sink: &mut impl Sink<Effect>,
    ) -> Result<State, Refusal> {
        Ok(State::new(map::generate(&self.content, &start.seed, sink), &self.content))
    }

    fn actors(&self, state: &State) -> Actors {
        if state.ending.is_none() { Actors::only(Actor::Player(0)) } else { Actors::NONE }
    }

    fn legal(&self, state: &State, by: Actor) -> Vec<Command> {
        if self.actors(state).contains(by) {
            orders::legal(state, &self.content)
        } else {
            Vec::new()
        }
    }

    fn apply(
        &self,
        state: &mut State,
        by: Actor,
        command: &Command,
        seed: &Seed,
        sink: &mut impl Sink<Effect>,
    ) -> Result<(), Refusal> {
        if !self.actors(state).contains(by) {
            return Err(RefusalReason::OutOfTurn.into());
        }
        let order = orders::check(command, state, &self.content)?;
        Voyage { content: &self.content, state, seed, sink }.carry_out(order);
        Ok(())
    }

    fn forfeit(&self, state: &mut State, _: u8, sink: &mut impl Sink<Effect>) {
        voyage::end(state, Ending::Forfeited, sink);
    }

    fn outcome(&self, state: &State) -> Option<Outcome> {
        state.outcome()
    }

    fn view(&self, state: &State, _: u8) -> Value {
        view::state(&state.known(), &self.content)
    }

    fn encode_state(&self, state: &State, out: &mut Vec<u8>) -> Result<(), CodecError> {
        state.encode(out);
        Ok(())
    }

    fn inspect(&self, state: &State) -> Value {
        view::state(state, &self.content)
    }

    fn draw(&self, state: &State) -> Option<String> {
        Some(drawing::state(state, &self.content))
    }

    fn draw_view(&self, state: &State, _: u8) -> Option<String> {
        self.draw(&state.known())
    }

    fn tell(&self, effects: &[Value]) -> Vec<Description> {
        effects.iter().map(description::describe).collect()
    }

    fn last_battle(&self, state: &State) -> Option<Battle> {
        let fought = state.fought?;
        let won = if state.ending == Some(Ending::Won) { ", won" } else { "" };
        Some(Battle::new(fought.number.into(), format_args!("grade {}{won}", fought.grade)))
    }

    fn scores(&self, outcome: &Outcome) -> Option<Vec<i64>> {
        let victory = 1000 * i64::from(outcome.ending == Ending::Won);
        Some(vec![victory + 100 * i64::from(outcome.row) + 10 * i64::from(outcome.merit)])
    }

    fn rating_changes(&self, outcome: &Outcome, _: &[u32]) -> Option<Vec<i32>> {
        Some(vec![if outcome.ending == Ending::Won { 25 } else { -15 }])
    }

    fn abandoned_by(&self, outcome: &Outcome) -> Option<u8> {
        (outcome.ending == Ending::Abandoned).then_some(0)
    }

    fn ending(&self, outcome: &Outcome) -> Option<String> {
        Some(outcome.ending.to_string())
    }

    fn count(&self, replay: &VerifiedRun<'_>, counts: &mut Counts) -> Result<State, Refusal> {
        replay.play(self, &mut StatsCollector::new(counts))
    }

    fn bot(&self, state: &State, player: u8, random: &mut Stream) -> Option<Command> {
        bot::normal::command(&self.known_to_bot(state, player)?, &self.content, random)
    }

    fn summary(&self) -> &str {
        "A naval roguelite: refit a fleet along a branching chart, and sink the boss's flagship"
    }

    fn catalogue(&self) -> Value {
        view::catalogue(&self.content)
    }

    fn sources(&self) -> Vec<Source> {
        self.content.sources.clone()
    }

    fn with_sources(&self, sources: &[Source]) -> Option<Result<Self, ContentError>> {
        Some(Content::load(self.content.version, sources).map(|content| Self { content }))
    }

    fn schemas(&self) -> Option<Schemas> {
        Some(Schemas::of::<Self>())
    }
}
