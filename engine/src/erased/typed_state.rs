//! [`AnyState`] for the state of a [`Game`].

use std::any::Any;
use std::sync::Arc;

use serde::Serialize;
use serde_json::Value;
use serde_json::value::RawValue;

use super::AnyState;
use crate::codec::{self, CodecError};
use crate::ladder::{Snapshot, Wanted};
use crate::payload::read_command;
use crate::{
    Actor, Actors, Battle, Change, Difficulties, Difficulty, Draw, Frame, Game, Observer, Refusal,
    Seed, Silent, Sink, Stream,
};

/// Passes a game's typed effects on to an [`Observer`], as JSON.
pub(super) struct AsJson<'a>(pub(super) &'a mut dyn Observer);

impl<E: Serialize> Sink<E> for AsJson<'_> {
    fn effect(&mut self, effect: E) {
        self.0
            .effect(serde_json::to_value(effect).unwrap_or_else(|error| error.to_string().into()));
    }

    fn draw(&mut self, draw: Draw) {
        self.0.draw(draw);
    }

    fn wants_frame(&self) -> bool {
        self.0.wants_frame()
    }

    fn frame(&mut self, frame: Frame) {
        self.0.frame(frame);
    }

    fn wants_changes(&self) -> bool {
        self.0.wants_changes()
    }

    fn changes(&mut self, changes: Vec<Change>) {
        self.0.changes(changes);
    }
}

pub(super) struct TypedState<G: Game> {
    pub(super) game: Arc<G>,
    pub(super) seed: Seed,
    pub(super) state: G::State,
}

/// Panics if one of the game's own values cannot be encoded. That is a bug in the game and not bad
/// input, and the verifier reports it as an `engine_fault`.
fn encoded<T>(result: Result<T, CodecError>) -> T {
    result.unwrap_or_else(|error| panic!("a type of the game cannot be stored: {error}"))
}

/// [`Difficulties::bot_at`] with its types erased.
pub(crate) type BotAt = fn(&dyn AnyState, Difficulty, u8, &mut Stream) -> Option<Vec<u8>>;

/// The [`BotAt`] of `G`.
pub(crate) fn bot_at<G: Difficulties>(
    state: &dyn AnyState,
    difficulty: Difficulty,
    player: u8,
    random: &mut Stream,
) -> Option<Vec<u8>> {
    let TypedState { game, state, .. } = (state as &dyn Any).downcast_ref::<TypedState<G>>()?;
    game.bot_at(difficulty, state, player, random).map(|command| encoded(codec::encode(&command)))
}

impl<G: Game> AnyState for TypedState<G> {
    fn actors(&self) -> Actors {
        self.game.actors(&self.state)
    }

    fn legal(&self, by: Actor) -> Vec<Vec<u8>> {
        self.game.legal(&self.state, by).iter().map(|each| encoded(codec::encode(each))).collect()
    }

    fn legal_json(&self, actors: Actors) -> serde_json::Result<Box<RawValue>> {
        #[derive(Serialize)]
        struct Line<C> {
            by: Actor,
            command: C,
        }
        let legal = |by| {
            self.game.legal(&self.state, by).into_iter().map(move |command| Line { by, command })
        };
        serde_json::value::to_raw_value(&actors.iter().flat_map(legal).collect::<Vec<_>>())
    }

    fn apply(
        &mut self,
        by: Actor,
        command: &[u8],
        effects: Option<&mut dyn Observer>,
    ) -> Result<(), Refusal> {
        let command = read_command(command)?;
        let Self { game, seed, state } = self;
        match effects {
            None => game.apply(state, by, &command, seed, &mut Silent),
            Some(effects) => game.apply(state, by, &command, seed, &mut AsJson(effects)),
        }
    }

    fn forfeit(&mut self, player: u8, effects: Option<&mut dyn Observer>) {
        match effects {
            None => self.game.forfeit(&mut self.state, player, &mut Silent),
            Some(effects) => self.game.forfeit(&mut self.state, player, &mut AsJson(effects)),
        }
    }

    fn has_ended(&self) -> bool {
        self.game.outcome(&self.state).is_some()
    }

    fn outcome(&self) -> Option<Vec<u8>> {
        self.game.outcome(&self.state).map(|outcome| encoded(codec::encode(&outcome)))
    }

    fn scores(&self) -> Option<Vec<i64>> {
        self.game.scores(&self.game.outcome(&self.state)?)
    }

    fn rating_changes(&self, ratings: &[u32]) -> Option<Vec<i32>> {
        self.game.rating_changes(&self.game.outcome(&self.state)?, ratings)
    }

    fn ending(&self) -> Option<String> {
        self.game.ending(&self.game.outcome(&self.state)?)
    }

    fn abandoned_by(&self) -> Option<u8> {
        self.game.abandoned_by(&self.game.outcome(&self.state)?)
    }

    fn snapshot(&self, command: &[u8]) -> Option<Snapshot> {
        self.game.snapshot(&self.state, &read_command(command).ok()?)
    }

    fn wanted(&self) -> Option<Wanted> {
        self.game.wanted(&self.state)
    }

    fn last_battle(&self) -> Option<Battle> {
        self.game.last_battle(&self.state)
    }

    fn is_stated(&self) -> bool {
        self.game.outcome(&self.state).is_some_and(|outcome| self.game.is_stated(&outcome))
    }

    fn encode_state(&self, out: &mut Vec<u8>) {
        encoded(self.game.encode_state(&self.state, out));
    }

    fn save(&self) -> Vec<u8> {
        encoded(codec::encode(&self.state))
    }

    fn restore(&mut self, saved: &[u8]) -> Result<(), CodecError> {
        self.state = codec::decode(saved)?;
        Ok(())
    }

    fn view(&self, player: u8) -> Value {
        self.game.view(&self.state, player)
    }

    fn view_json(&self, player: u8) -> serde_json::Result<Box<RawValue>> {
        self.game.view_json(&self.state, player)
    }

    fn inspect(&self) -> Value {
        self.game.inspect(&self.state)
    }

    fn draw_view(&self, player: u8) -> Option<String> {
        self.game.draw_view(&self.state, player)
    }

    fn draw(&self) -> Option<String> {
        self.game.draw(&self.state)
    }

    fn overlay(&self, player: Option<u8>) -> Value {
        self.game.overlay(&self.state, player)
    }

    fn bot(&self, player: u8, random: &mut Stream) -> Option<Vec<u8>> {
        self.game.bot(&self.state, player, random).map(|command| encoded(codec::encode(&command)))
    }
}
