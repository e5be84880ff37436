//! A game and its state with their types erased. [`Ruleset`](crate::Ruleset) and [`Run`](crate::Run) play
//! through these traits.
//!
//! Every [`Game`](crate::Game) has them already. Implement them only for rules that are not a Rust type, as
//! `reprise-sandbox` does for a WebAssembly module. Setups, commands and outcomes are in their encoded form.
#![allow(
    missing_docs,
    reason = "a method without a comment is the one of that name in `Game` or `Run`"
)]

mod typed_game;
mod typed_state;

use std::any::Any;
use std::ops::RangeInclusive;
use std::sync::Arc;

use serde_json::value::RawValue;
use serde_json::{Map, Value};

pub(crate) use self::typed_state::{BotAt, bot_at};
use crate::codec::CodecError;
use crate::content::{ContentError, Source};
use crate::json::JsonError;
use crate::ladder::{Provenance, Snapshot, Wanted};
use crate::log::{Action, Forfeit};
use crate::notation::Notation;
use crate::stats::Counts;
use crate::{
    Actor, Actors, Battle, Description, DrawingFile, Identity, Observer, Part, Refusal, Schemas,
    Sink, Start, Stream, VerifiedRun,
};

/// The methods of a game that take no state.
pub trait AnyGame: Send + Sync {
    fn identity(&self) -> Identity;
    fn players(&self) -> RangeInclusive<u8>;
    fn summary(&self) -> &str;
    fn catalogue(&self) -> Value;
    fn tell(&self, effects: &[Value]) -> Vec<Description>;
    fn schemas(&self) -> Option<Schemas>;
    fn bot_setup(&self, setup: &mut Map<String, Value>, random: &mut Stream);
    fn rated_setup(&self, setup: &[u8], ratings: &[u32]) -> Result<Vec<u8>, Refusal>;
    fn is_credible(&self, snapshot: &Snapshot) -> bool;
    fn assignment(&self, snapshot: &Snapshot, from: Provenance) -> Option<Vec<u8>>;
    fn provenance(&self, command: &[u8]) -> Option<Provenance>;
    fn to_json(&self, part: Part, bytes: &[u8]) -> Result<Value, JsonError>;
    fn encode_json(&self, part: Part, value: &Value) -> Result<Vec<u8>, JsonError>;
    fn start(
        self: Arc<Self>,
        setup: &[u8],
        start: &Start,
        effects: Option<&mut dyn Observer>,
    ) -> Result<Box<dyn AnyState>, Refusal>;

    fn sources(&self) -> Vec<Source> {
        Vec::new()
    }

    fn with_sources(&self, _sources: &[Source]) -> Option<Result<Arc<dyn AnyGame>, ContentError>> {
        None
    }

    fn notation(&self) -> Option<&dyn Notation> {
        None
    }

    fn count(self: Arc<Self>, replay: &VerifiedRun<'_>) -> Result<Counts, Refusal> {
        let mut counts = Counts::default();
        let mut effects = Vec::new();
        let mut state = self.start(replay.setup, &replay.start, Some(&mut effects))?;
        for &action in &replay.actions {
            effects.drain(..).for_each(|effect| counts.effect(effect));
            match *action {
                Action::Command { by, ref command } => {
                    state.apply(by, command, Some(&mut effects))?
                }
                Action::Forfeit(Forfeit { player, .. }) => {
                    state.forfeit(player, Some(&mut effects))
                }
            }
        }
        effects.into_iter().for_each(|effect| counts.effect(effect));
        replay.count_ending(&mut counts, || state.ending());
        Ok(counts)
    }

    /// The drawing code that the game carries itself.
    fn drawing(&self) -> &'static [DrawingFile] {
        &[]
    }

    /// See [`Ruleset::has_view`](crate::Ruleset::has_view).
    fn has_view(&self) -> bool {
        true
    }

    /// See [`Ruleset::is_module`](crate::Ruleset::is_module).
    fn is_module(&self) -> bool {
        false
    }

    /// See [`Ruleset::in_one_instance`](crate::Ruleset::in_one_instance).
    fn in_one_instance(&self) -> Option<Arc<dyn AnyGame>> {
        None
    }
}

/// The methods of a game that take a state.
pub trait AnyState: Any + Send {
    fn actors(&self) -> Actors;
    fn legal(&self, by: Actor) -> Vec<Vec<u8>>;
    fn legal_json(&self, actors: Actors) -> serde_json::Result<Box<RawValue>>;
    fn apply(
        &mut self,
        by: Actor,
        command: &[u8],
        effects: Option<&mut dyn Observer>,
    ) -> Result<(), Refusal>;
    fn forfeit(&mut self, player: u8, effects: Option<&mut dyn Observer>);
    fn has_ended(&self) -> bool;
    fn outcome(&self) -> Option<Vec<u8>>;
    fn scores(&self) -> Option<Vec<i64>>;
    fn last_battle(&self) -> Option<Battle>;
    fn is_stated(&self) -> bool;
    fn rating_changes(&self, ratings: &[u32]) -> Option<Vec<i32>>;
    fn ending(&self) -> Option<String>;
    fn abandoned_by(&self) -> Option<u8>;
    fn snapshot(&self, command: &[u8]) -> Option<Snapshot>;
    fn wanted(&self) -> Option<Wanted>;
    fn encode_state(&self, out: &mut Vec<u8>);
    fn save(&self) -> Vec<u8>;
    fn restore(&mut self, saved: &[u8]) -> Result<(), CodecError>;
    fn view(&self, player: u8) -> Value;
    fn view_json(&self, player: u8) -> serde_json::Result<Box<RawValue>> {
        serde_json::value::to_raw_value(&self.view(player))
    }
    fn inspect(&self) -> Value;
    fn draw(&self) -> Option<String>;
    fn draw_view(&self, player: u8) -> Option<String>;
    fn overlay(&self, player: Option<u8>) -> Value;
    fn bot(&self, player: u8, random: &mut Stream) -> Option<Vec<u8>>;
}
