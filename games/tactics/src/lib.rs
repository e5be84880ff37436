//! Colour tactics: a two-player game on a grid, in which a unit's colour decides where it must
//! stand to gain charges. `docs/rules/tactics.md` is the rulebook.

mod actions;
mod board;
mod bot;
mod colours;
mod content;
mod description;
mod effect_application;
mod legal;
mod movement;
#[cfg(test)]
mod property_tests;
mod refusals;
mod ruleset;
mod state;
#[cfg(test)]
mod tests;
mod turn;
mod view;
mod wire;

use std::ops::RangeInclusive;

use reprise_engine::codec::CodecError;
use reprise_engine::content::{ContentError, Source};
use reprise_engine::stats::Counts;
use reprise_engine::{
    Actor, Actors, Battle, Description, Difficulties, Difficulty, Game, Identity, Refusal, Schemas,
    Seed, Sink, Start, Stream, VerifiedRun,
};
use serde_json::{Value, json};

use self::content::{Content, Kind, Name};
pub use self::ruleset::rulesets;
use self::state::State;
use self::wire::{Command, Effect, Outcome, Reason, Setup};

/// The `tactics` ruleset.
#[derive(Debug)]
pub struct Tactics {
    content: Content,
}

impl Tactics {
    /// Version 1 of the rules, with its built-in content.
    pub fn v1() -> Result<Self, ContentError> {
        Content::builtin().map(|content| Self { content })
    }

    fn kind(&self, state: &State, index: usize) -> &Kind {
        &self.content.kinds[usize::from(state.units[index].kind)]
    }

    fn name(&self, state: &State, index: usize) -> Name {
        self.kind(state, index).name.clone()
    }

    /// Reports an effect about a unit. The unit's name is not looked up if the sink ignores
    /// effects.
    fn report<S: Sink<Effect>>(
        &self,
        state: &State,
        index: usize,
        sink: &mut S,
        effect: impl FnOnce(Name) -> Effect,
    ) {
        if S::LISTENING {
            sink.effect(effect(self.name(state, index)));
        }
    }
}

impl Difficulties for Tactics {
    fn easy_bot(&self, state: &State, _player: u8, random: &mut Stream) -> Option<Command> {
        self.choose(Difficulty::Easy, state, random)
    }

    fn hard_bot(&self, state: &State, _player: u8, random: &mut Stream) -> Option<Command> {
        self.choose(Difficulty::Hard, state, random)
    }
}

impl Game for Tactics {
    type Setup = Setup;
    type Command = Command;
    type Outcome = Outcome;
    type State = State;
    type Effect = Effect;

    fn identity(&self) -> Identity {
        Identity::new("tactics", 1).with_content(self.content.hash)
    }

    fn players(&self) -> RangeInclusive<u8> {
        2..=2
    }

    fn start(
        &self,
        _: &Setup,
        start: &Start,
        sink: &mut impl Sink<Effect>,
    ) -> Result<State, Refusal> {
        Ok(State::new(board::walls(&start.seed, sink)))
    }

    fn actors(&self, state: &State) -> Actors {
        Actors::only(Actor::Player(state.turn))
    }

    fn legal(&self, state: &State, _: Actor) -> Vec<Command> {
        self.commands(state)
    }

    fn apply(
        &self,
        state: &mut State,
        _: Actor,
        command: &Command,
        _: &Seed,
        sink: &mut impl Sink<Effect>,
    ) -> Result<(), Refusal> {
        Ok(self.play(state, command, sink)?)
    }

    fn forfeit(&self, state: &mut State, player: u8, sink: &mut impl Sink<Effect>) {
        turn::end(state, Some(u8::from(player == 0)), Reason::Forfeit, sink);
    }

    fn outcome(&self, state: &State) -> Option<Outcome> {
        state.outcome
    }

    fn view(&self, state: &State, _player: u8) -> Value {
        self.json(state)
    }

    fn encode_state(&self, state: &State, out: &mut Vec<u8>) -> Result<(), CodecError> {
        state.encode(out);
        Ok(())
    }

    fn inspect(&self, state: &State) -> Value {
        self.json(state)
    }

    fn draw(&self, state: &State) -> Option<String> {
        Some(self.drawing(state))
    }

    fn draw_view(&self, state: &State, _player: u8) -> Option<String> {
        self.draw(state)
    }

    fn tell(&self, effects: &[Value]) -> Vec<Description> {
        effects.iter().map(description::describe).collect()
    }

    fn last_battle(&self, state: &State) -> Option<Battle> {
        state.outcome.filter(|it| it.rounds > 0).map(|outcome| Battle::new(1, outcome))
    }

    fn scores(&self, outcome: &Outcome) -> Option<Vec<i64>> {
        let score = |player| outcome.winner.map_or(1, |winner| 2 * i64::from(winner == player));
        Some(vec![score(0), score(1)])
    }

    fn ending(&self, outcome: &Outcome) -> Option<String> {
        Some(outcome.to_string().replace(' ', "_"))
    }

    fn count(&self, replay: &VerifiedRun<'_>, counts: &mut Counts) -> Result<State, Refusal> {
        let state = replay.play(self, counts)?;
        if let Some(outcome) = state.outcome.filter(|it| it.rounds > 0) {
            counts.battles += 1;
            counts.round_limit += u64::from(outcome.reason == Reason::RoundLimit);
            counts.unit_turns += counts.effects.get("done").copied().unwrap_or(0);
            for (index, unit) in state.units.iter().enumerate() {
                let won = outcome.winner.map(|winner| winner == unit.side);
                counts.battle_of("unit", &self.kind(&state, index).name, won);
            }
        }
        Ok(state)
    }

    fn bot(&self, state: &State, _player: u8, random: &mut Stream) -> Option<Command> {
        self.choose(Difficulty::Normal, state, random)
    }

    fn summary(&self) -> &str {
        "Colour tactics: two players draft five units, and bank charges by standing where each colour likes"
    }

    fn catalogue(&self) -> Value {
        json!({"units": self.content.kinds})
    }

    fn sources(&self) -> Vec<Source> {
        vec![self.content.source.clone()]
    }

    fn with_sources(&self, sources: &[Source]) -> Option<Result<Self, ContentError>> {
        Some(Content::read(&sources.first()?.1).map(|content| Self { content }))
    }

    fn schemas(&self) -> Option<Schemas> {
        Some(Schemas::of::<Self>())
    }
}
