//! An autobattler run: the choices that a player makes between battles, each as its own command.

mod bot;
#[cfg(test)]
mod bot_tests;
mod difficulties;
mod draft;
mod economy;
mod opponent;
mod overlay;
#[cfg(test)]
mod play_tests;
mod prepare;
mod progress;
mod rating;
mod refusals;
mod setup;
mod snapshot;
mod state;
#[cfg(test)]
mod tests;
mod view;
mod wire;

use std::ops::RangeInclusive;

use reprise_engine::codec::CodecError;
use reprise_engine::content::{ContentError, Source};
use reprise_engine::ladder::{Provenance, Snapshot, Wanted};
use reprise_engine::log::Custody;
use reprise_engine::stats::Counts;
use reprise_engine::{
    Actor, Actors, Battle, Description, Game, Identity, Refusal, Schemas, Seed, Silent, Sink,
    Start, Stream, VerifiedRun,
};
use serde_json::value::{RawValue, to_raw_value};
use serde_json::{Map, Value, json};

use self::refusals::RefusalReason;
use self::state::{Phase, State};
use self::wire::{Command, Outcome, Setup, Status};
use super::battle::{self, Board};
use super::content::{Content, Version};
use super::effect::Effect;
use super::stats;
use super::team::{COPIES, Spot, TEAM, Team, Timing};

/// The `autobattler` ruleset.
#[derive(Debug)]
pub struct Autobattler {
    version: Version,
    content: Content,
    board: Board,
}

impl Autobattler {
    /// Version 1 of the rules, with its built-in content.
    pub fn v1() -> Result<Self, ContentError> {
        Ok(Self::of(Version::V1, Content::builtin(Version::V1)?))
    }

    /// Version 2 of the rules, with its built-in content.
    pub fn v2() -> Result<Self, ContentError> {
        Ok(Self::of(Version::V2, Content::builtin(Version::V2)?))
    }

    fn of(version: Version, content: Content) -> Self {
        Self { version, board: Board::new(content.board), content }
    }

    /// Plays any command but those that start a battle.
    fn choose(
        &self,
        state: &mut State,
        command: &Command,
        sink: &mut impl Sink<Effect>,
    ) -> Result<(), RefusalReason> {
        let content = &self.content;
        match *command {
            Command::Pick { card } => draft::pick(state, card),
            Command::Place { card, x, y } => {
                prepare::place(state, card, Spot { x, y }, content, sink)
            }
            Command::Upgrade { card } => prepare::upgrade(state, card, content, sink),
            Command::TimeSpell { slot, timing } => prepare::time_spell(state, slot, timing),
            Command::SwapSpell { slot } => prepare::swap_spell(state, slot, sink),
            Command::Fight => prepare::check_ready(state).map(|()| state.phase = Phase::Waiting),
            Command::Abandon => {
                progress::leave(state, Status::Abandoned, sink);
                Ok(())
            }
            Command::Assign { .. } => Err(RefusalReason::RefereeOnly),
        }
    }

    /// Fights a given team at its rating, or else a generated team at the player's own rating.
    fn fight(
        &self,
        state: &mut State,
        assigned: Option<(Team, u32)>,
        seed: &Seed,
        sink: &mut impl Sink<Effect>,
    ) {
        let content = &self.content;
        let number = u32::from(state.battles()) + 1;
        let (opponent, rating) = assigned.unwrap_or_else(|| {
            let random = seed.stream("opponent", number);
            (opponent::build(state, content, random, sink), state.rating)
        });
        let teams = [&state.team(content), &opponent];
        let report =
            battle::fight(content, &self.board, teams, seed.stream("battle", number), sink);
        progress::settle(state, report, rating, sink);
        if state.phase == Phase::Prepare {
            draft::open(state, content, seed, sink);
        }
    }
}

impl Game for Autobattler {
    type Setup = Setup;
    type Command = Command;
    type Outcome = Outcome;
    type State = State;
    type Effect = Effect;

    fn identity(&self) -> Identity {
        Identity::new("autobattler", self.version as u32).with_content(self.content.hash)
    }

    fn players(&self) -> RangeInclusive<u8> {
        1..=1
    }

    fn start(
        &self,
        setup: &Setup,
        start: &Start,
        sink: &mut impl Sink<Effect>,
    ) -> Result<State, Refusal> {
        let refereed = start.custody == Some(Custody::Refereed);
        let mut state = setup::start(setup, refereed, &self.content)?;
        draft::open(&mut state, &self.content, &start.seed, sink);
        Ok(state)
    }

    fn actors(&self, state: &State) -> Actors {
        Actors::only(if state.phase == Phase::Waiting { Actor::Referee } else { Actor::Player(0) })
    }

    fn legal(&self, state: &State, by: Actor) -> Vec<Command> {
        if by == Actor::Referee {
            return vec![Command::Assign { opponent: None }];
        }
        let mut all = Vec::new();
        for card in 0..TEAM as u8 {
            all.extend([Command::Pick { card }, Command::Upgrade { card }]);
            all.extend(self.content.board.spots().map(|Spot { x, y }| Command::Place {
                card,
                x,
                y,
            }));
        }
        for slot in 0..2 {
            all.extend(Timing::ALL.map(|timing| Command::TimeSpell { slot, timing }));
            all.push(Command::SwapSpell { slot });
        }
        all.extend([Command::Fight, Command::Abandon]);
        all.retain(|command| self.choose(&mut state.clone(), command, &mut Silent).is_ok());
        all
    }

    fn apply(
        &self,
        state: &mut State,
        by: Actor,
        command: &Command,
        seed: &Seed,
        sink: &mut impl Sink<Effect>,
    ) -> Result<(), Refusal> {
        match (by, command) {
            (Actor::Player(_), _) => {
                self.choose(state, command, sink)?;
                if state.phase == Phase::Waiting && !state.refereed {
                    self.fight(state, None, seed, sink);
                }
            }
            (Actor::Referee, Command::Assign { opponent }) => {
                let assigned = opponent.as_ref().map(|snapshot| {
                    setup::opponent(snapshot, state, &self.content).map(|it| (it, snapshot.rating))
                });
                self.fight(state, assigned.transpose()?, seed, sink);
            }
            (Actor::Referee, _) => return Err(RefusalReason::PlayerOnly.into()),
        }
        Ok(())
    }

    fn forfeit(&self, state: &mut State, _player: u8, sink: &mut impl Sink<Effect>) {
        progress::leave(state, Status::Forfeited, sink);
    }

    fn outcome(&self, state: &State) -> Option<Outcome> {
        progress::outcome(state)
    }

    fn view(&self, state: &State, _player: u8) -> Value {
        json!(view::player(state, &self.content))
    }

    fn view_json(&self, state: &State, _player: u8) -> serde_json::Result<Box<RawValue>> {
        to_raw_value(&view::player(state, &self.content))
    }

    fn encode_state(&self, state: &State, out: &mut Vec<u8>) -> Result<(), CodecError> {
        state.encode(out);
        Ok(())
    }

    fn inspect(&self, state: &State) -> Value {
        view::whole(state, &self.content)
    }

    fn draw_view(&self, state: &State, _player: u8) -> Option<String> {
        self.draw(state)
    }

    fn draw(&self, state: &State) -> Option<String> {
        Some(view::drawing(state, &self.content))
    }

    fn overlay(&self, state: &State, player: Option<u8>) -> Value {
        overlay::of(self, state, player.is_some())
    }

    fn tell(&self, effects: &[Value]) -> Vec<Description> {
        super::description::describe(effects)
    }

    fn last_battle(&self, state: &State) -> Option<Battle> {
        let result = view::result(state.last_battle?);
        Some(Battle::new(state.battles().into(), result))
    }

    fn scores(&self, outcome: &Outcome) -> Option<Vec<i64>> {
        Some(vec![100 * i64::from(outcome.wins) + i64::from(outcome.reward)])
    }

    fn rate_setup(&self, setup: &mut Setup, ratings: &[u32]) {
        setup.rating = ratings.first().map_or(rating::START, |&own| own.min(rating::MOST));
    }

    fn rating_changes(&self, outcome: &Outcome, _ratings: &[u32]) -> Option<Vec<i32>> {
        Some(vec![outcome.rating_change])
    }

    fn abandoned_by(&self, outcome: &Outcome) -> Option<u8> {
        (outcome.status == Status::Abandoned).then_some(0)
    }

    fn snapshot(&self, state: &State, command: &Command) -> Option<Snapshot> {
        (*command == Command::Fight).then(|| snapshot::take(state, &self.content))?
    }

    fn is_credible(&self, snapshot: &Snapshot) -> bool {
        snapshot::is_credible(snapshot, &self.content)
    }

    fn wanted(&self, state: &State) -> Option<Wanted> {
        let wanted = Wanted::new(state.wins.into(), state.rating, setup::RATING_GAP);
        (state.phase == Phase::Waiting).then_some(wanted)
    }

    fn assignment(&self, snapshot: &Snapshot, from: Provenance) -> Option<Command> {
        Some(Command::Assign { opponent: Some(Box::new(snapshot::assigned(snapshot, from)?)) })
    }

    fn provenance(&self, command: &Command) -> Option<Provenance> {
        let Command::Assign { opponent: Some(it) } = command else { return None };
        Some(Provenance { run: it.run, event: it.event, head: it.head })
    }

    fn ending(&self, outcome: &Outcome) -> Option<String> {
        Some(outcome.status.to_string())
    }

    fn count(&self, replay: &VerifiedRun<'_>, counts: &mut Counts) -> Result<State, Refusal> {
        stats::count(self, replay, counts)
    }

    fn bot(&self, state: &State, _player: u8, random: &mut Stream) -> Option<Command> {
        bot::Bot { upgrades: true }.command(state, &self.content, random)
    }

    fn bot_setup(&self, setup: &mut Map<String, Value>, random: &mut Stream) {
        bot::setup(setup, &self.content, random);
    }

    fn summary(&self) -> &str {
        "A roguelike autobattler: draft, buy and place a team, until 9 wins or 4 losses"
    }

    fn catalogue(&self) -> Value {
        let mut catalogue = self.content.catalogue();
        catalogue["deck"] = json!({"size": TEAM, "copies": COPIES});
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
