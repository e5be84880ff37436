//! [`AnyGame`] for a [`Game`].

use std::ops::RangeInclusive;
use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::typed_state::{AsJson, TypedState};
use super::{AnyGame, AnyState};
use crate::content::{ContentError, Source};
use crate::json::{self, JsonError};
use crate::ladder::{Provenance, Snapshot};
use crate::notation::Notation;
use crate::payload::{read_command, read_setup};
use crate::stats::Counts;
use crate::{
    Description, Game, Identity, Observer, Part, Refusal, Schemas, Silent, Start, Stream,
    VerifiedRun, codec,
};

impl<G: Game> AnyGame for G {
    fn identity(&self) -> Identity {
        Game::identity(self)
    }

    fn players(&self) -> RangeInclusive<u8> {
        Game::players(self)
    }

    fn summary(&self) -> &str {
        Game::summary(self)
    }

    fn catalogue(&self) -> Value {
        Game::catalogue(self)
    }

    fn sources(&self) -> Vec<Source> {
        Game::sources(self)
    }

    fn with_sources(&self, sources: &[Source]) -> Option<Result<Arc<dyn AnyGame>, ContentError>> {
        Some(Game::with_sources(self, sources)?.map(|game| Arc::new(game) as _))
    }

    fn tell(&self, effects: &[Value]) -> Vec<Description> {
        Game::tell(self, effects)
    }

    fn schemas(&self) -> Option<Schemas> {
        Game::schemas(self)
    }

    fn notation(&self) -> Option<&dyn Notation> {
        Game::notation(self)
    }

    fn bot_setup(&self, setup: &mut Map<String, Value>, random: &mut Stream) {
        Game::bot_setup(self, setup, random);
    }

    fn rated_setup(&self, setup: &[u8], ratings: &[u32]) -> Result<Vec<u8>, Refusal> {
        let mut setup = read_setup(setup)?;
        self.rate_setup(&mut setup, ratings);
        codec::encode(&setup).map_err(|error| Refusal::new("unreadable_setup", error))
    }

    fn is_credible(&self, snapshot: &Snapshot) -> bool {
        Game::is_credible(self, snapshot)
    }

    fn assignment(&self, snapshot: &Snapshot, from: Provenance) -> Option<Vec<u8>> {
        codec::encode(&Game::assignment(self, snapshot, from)?).ok()
    }

    fn provenance(&self, command: &[u8]) -> Option<Provenance> {
        Game::provenance(self, &read_command(command).ok()?)
    }

    fn to_json(&self, part: Part, bytes: &[u8]) -> Result<Value, JsonError> {
        fn convert<T: Serialize + DeserializeOwned>(bytes: &[u8]) -> Result<Value, JsonError> {
            json::to_value(&codec::decode::<T>(bytes).map_err(JsonError::new)?)
        }
        match part {
            Part::Setup => convert::<G::Setup>(bytes),
            Part::Command => convert::<G::Command>(bytes),
            Part::Outcome => convert::<G::Outcome>(bytes),
        }
    }

    fn encode_json(&self, part: Part, value: &Value) -> Result<Vec<u8>, JsonError> {
        fn convert<T: Serialize + DeserializeOwned>(value: &Value) -> Result<Vec<u8>, JsonError> {
            json::check_whole_numbers(value)?;
            let typed: T = json::from_value(value)?;
            json::check_shape(value, &json::to_value(&typed)?)?;
            codec::encode(&typed).map_err(JsonError::new)
        }
        match part {
            // A game without a setup declares it as `()`, which JSON writes as null.
            Part::Setup if value.as_object().is_some_and(Map::is_empty) => {
                convert::<G::Setup>(value)
                    .or_else(|error| convert::<G::Setup>(&Value::Null).map_err(|_| error))
            }
            Part::Setup => convert::<G::Setup>(value),
            Part::Command => convert::<G::Command>(value),
            Part::Outcome => convert::<G::Outcome>(value),
        }
    }

    fn count(self: Arc<Self>, replay: &VerifiedRun<'_>) -> Result<Counts, Refusal> {
        let mut counts = Counts::default();
        let state = Game::count(&*self, replay, &mut counts)?;
        replay.count_ending(&mut counts, || self.ending(&self.outcome(&state)?));
        Ok(counts)
    }

    fn start(
        self: Arc<Self>,
        setup: &[u8],
        start: &Start,
        effects: Option<&mut dyn Observer>,
    ) -> Result<Box<dyn AnyState>, Refusal> {
        let setup = read_setup(setup)?;
        let state = match effects {
            None => Game::start(&*self, &setup, start, &mut Silent),
            Some(effects) => Game::start(&*self, &setup, start, &mut AsJson(effects)),
        }?;
        Ok(Box::new(TypedState { game: self, seed: start.seed, state }))
    }
}
