//! The duel: two players buy and place a team in secret, and fight one battle.
//!
//! `docs/rules/duel.md` is the rulebook.

mod bot;
mod overlay;
mod refusals;
mod side;
#[cfg(test)]
mod tests;
mod view;
mod wire;

use std::ops::RangeInclusive;

use reprise_engine::codec::CodecError;
use reprise_engine::content::{ContentError, Source};
use reprise_engine::stats::Counts;
use reprise_engine::{
    Actor, Actors, Battle, Description, Difficulties, Game, Identity, Refusal, Schemas, Seed, Sink,
    Start, Stream, VerifiedRun,
};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use self::refusals::RefusalReason;
use self::side::{BUDGET, Side};
use self::wire::{Command, Outcome, Reason, Setup};
use super::battle::{self, Board, Report};
use super::content::{Content, Version};
use super::effect::Effect;
use super::stats;
use super::team::TEAM;

/// The `duel` ruleset.
#[derive(Debug)]
pub struct Duel {
    version: Version,
    content: Content,
    board: Board,
}

impl Duel {
    /// Version 1 of the rules, with its built-in content.
    pub fn v1() -> Result<Self, ContentError> {
        Ok(Self::of(Version::V1, Content::duel(Version::V1)?))
    }

    /// Version 2 of the rules, with its built-in content.
    pub fn v2() -> Result<Self, ContentError> {
        Ok(Self::of(Version::V2, Content::duel(Version::V2)?))
    }

    fn of(version: Version, content: Content) -> Self {
        Self { version, board: Board::new(content.board), content }
    }
}

/// The state of a duel.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct State {
    sides: [Side; 2],
    outcome: Option<Outcome>,
    /// The digest of the battle, once it has been fought.
    digest: Option<[u8; 16]>,
}

impl State {
    fn both_locked(&self) -> bool {
        self.sides.iter().all(|side| side.locked)
    }

    /// The player number of `by`, if that is a player who may still act.
    fn choosing(&self, by: Actor) -> Option<u8> {
        (0..2)
            .find(|&player| by == Actor::Player(player) && !self.sides[usize::from(player)].locked)
    }

    fn concede(&mut self, loser: u8, reason: Reason) {
        self.outcome = Some(Outcome { winner: Some(u8::from(loser == 0)), reason, rounds: 0 });
    }
}

impl Game for Duel {
    type Setup = Setup;
    type Command = Command;
    type Outcome = Outcome;
    type State = State;
    type Effect = Effect;

    fn identity(&self) -> Identity {
        Identity::new("duel", self.version as u32).with_content(self.content.hash)
    }

    fn players(&self) -> RangeInclusive<u8> {
        2..=2
    }

    fn start(&self, _: &Setup, _: &Start, _: &mut impl Sink<Effect>) -> Result<State, Refusal> {
        Ok(State::default())
    }

    fn actors(&self, state: &State) -> Actors {
        (0..2).map(Actor::Player).filter(|&by| state.choosing(by).is_some()).collect()
    }

    fn legal(&self, state: &State, by: Actor) -> Vec<Command> {
        let side = state.choosing(by).map(|player| &state.sides[usize::from(player)]);
        side.map(|side| side.legal(&self.content)).unwrap_or_default()
    }

    fn apply(
        &self,
        state: &mut State,
        by: Actor,
        command: &Command,
        seed: &Seed,
        sink: &mut impl Sink<Effect>,
    ) -> Result<(), Refusal> {
        let player = state.choosing(by).ok_or(RefusalReason::OutOfTurn)?;
        state.sides[usize::from(player)].choose(command, &self.content)?;
        if *command == Command::Resign {
            state.concede(player, Reason::Resignation);
        } else if state.both_locked() {
            let teams = state.sides.each_ref().map(Side::team);
            let random = seed.stream("battle", 1);
            let Report { winner, rounds, digest, .. } =
                battle::fight(&self.content, &self.board, teams.each_ref(), random, sink);
            state.outcome = Some(Outcome { winner, reason: Reason::Battle, rounds });
            state.digest = Some(digest);
        }
        Ok(())
    }

    fn forfeit(&self, state: &mut State, player: u8, _: &mut impl Sink<Effect>) {
        state.concede(player, Reason::Forfeit);
    }

    fn outcome(&self, state: &State) -> Option<Outcome> {
        state.outcome
    }

    fn view(&self, state: &State, player: u8) -> Value {
        view::player(state, player, &self.content)
    }

    fn encode_state(&self, state: &State, out: &mut Vec<u8>) -> Result<(), CodecError> {
        state.sides.iter().for_each(|side| side.encode(out));
        if let Some(Outcome { winner, reason, rounds }) = state.outcome {
            out.extend_from_slice(&[winner.unwrap_or(2), reason as u8, rounds]);
        }
        out.extend(state.digest.iter().flatten());
        Ok(())
    }

    fn inspect(&self, state: &State) -> Value {
        view::whole(state, &self.content)
    }

    fn draw(&self, state: &State) -> Option<String> {
        Some(view::drawing(state, None, &self.content))
    }

    fn draw_view(&self, state: &State, player: u8) -> Option<String> {
        Some(view::drawing(state, Some(player), &self.content))
    }

    fn overlay(&self, state: &State, player: Option<u8>) -> Value {
        overlay::of(self, state, player)
    }

    fn tell(&self, effects: &[Value]) -> Vec<Description> {
        super::description::describe(effects)
    }

    fn last_battle(&self, state: &State) -> Option<Battle> {
        state.digest.and(state.outcome).map(|outcome| Battle::new(1, outcome))
    }

    fn scores(&self, outcome: &Outcome) -> Option<Vec<i64>> {
        let score = |player| outcome.winner.map_or(1, |winner| 2 * i64::from(winner == player));
        Some(vec![score(0), score(1)])
    }

    fn ending(&self, outcome: &Outcome) -> Option<String> {
        Some(outcome.to_string().replace(' ', "_"))
    }

    fn count(&self, replay: &VerifiedRun<'_>, counts: &mut Counts) -> Result<State, Refusal> {
        stats::count(self, replay, counts)
    }

    fn bot(&self, state: &State, player: u8, random: &mut Stream) -> Option<Command> {
        bot::normal(state.sides.get(usize::from(player))?, &self.content, random)
    }

    fn summary(&self) -> &str {
        "One battle of the autobattler: two players spend 30 points each, and place in secret"
    }

    fn catalogue(&self) -> Value {
        let mut catalogue = self.content.catalogue();
        catalogue["team"] = json!({"budget": BUDGET, "size": TEAM, "copies": 1});
        catalogue
    }

    fn sources(&self) -> Vec<Source> {
        self.content.sources().to_vec()
    }

    fn with_sources(&self, sources: &[Source]) -> Option<Result<Self, ContentError>> {
        Some(Content::from_sources(sources).map(|content| Self::of(self.version, content)))
    }

    fn schemas(&self) -> Option<Schemas> {
        Some(Schemas::of::<Self>())
    }
}

impl Difficulties for Duel {
    fn easy_bot(&self, state: &State, player: u8, random: &mut Stream) -> Option<Command> {
        bot::easy(state.sides.get(usize::from(player))?, &self.content, random)
    }

    fn hard_bot(&self, state: &State, player: u8, random: &mut Stream) -> Option<Command> {
        bot::hard(state.sides.get(usize::from(player))?, &self.content, &self.board, random)
    }
}
