//! [`Ruleset`]: a [`Game`] with its types erased, so that one registry can hold every game.
//!
//! The erasure costs a few virtual calls for each event. Inside an event, only the game's own code
//! runs.

use std::ops::RangeInclusive;
use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::any_state::{AnyState, AsJson, TypedState};
use crate::content::{ContentError, Source};
use crate::json::{self, JsonError};
use crate::ladder::{Provenance, Snapshot};
use crate::log::{Action, Header};
use crate::notation::Notation;
use crate::payload::{read_command, read_setup};
use crate::stats::Counts;
use crate::{
    Actor, Description, DrawingFile, Game, Identity, Observer, Refusal, Schemas, Silent, Start,
    Stream, VerifiedRun, codec,
};

/// A game's rules and content at one version. Cloning is cheap.
#[derive(Clone)]
pub struct Ruleset {
    identity: Identity,
    game: Arc<dyn AnyGame>,
    effect_kinds: Arc<[String]>,
    drawing: &'static [DrawingFile],
}

/// The parts of a log that only the ruleset can read.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Part {
    /// The header's setup.
    Setup,
    /// An event's command.
    Command,
    /// The seal's claim.
    Outcome,
}

impl Ruleset {
    /// Wraps a game.
    pub fn new(game: impl Game) -> Self {
        Self {
            identity: game.identity(),
            game: Arc::new(game),
            effect_kinds: Arc::default(),
            drawing: &[],
        }
    }

    /// The name, version and content hash.
    pub fn identity(&self) -> &Identity {
        &self.identity
    }

    /// See [`Game::players`].
    pub fn players(&self) -> RangeInclusive<u8> {
        self.game.players()
    }

    /// See [`Game::summary`].
    pub fn summary(&self) -> &str {
        self.game.summary()
    }

    /// See [`Game::catalogue`].
    pub fn catalogue(&self) -> Value {
        self.game.catalogue()
    }

    /// See [`Game::sources`].
    pub fn sources(&self) -> Vec<Source> {
        self.game.sources()
    }

    /// The same rules and version, with some of their [`sources`](Self::sources) replaced.
    pub fn with_sources(&self, edited: &[Source]) -> Result<Self, ContentError> {
        let mut sources = self.sources();
        let Identity { name, version, .. } = &self.identity;
        let foreign =
            |file: &str| ContentError::new(file, format_args!("`{name}` has no such file"));
        for (file, text) in edited {
            let source = sources.iter_mut().find(|(name, _)| name == file);
            let (_, old_text) = source.ok_or_else(|| foreign(file))?;
            old_text.clone_from(text);
        }
        let fixed = || ContentError::new(name, "its content cannot be replaced");
        let edited = self.game.with_sources(&sources).ok_or_else(fixed)??.with_version(*version);
        Ok(Self { identity: edited.identity, game: edited.game, ..self.clone() })
    }

    /// The same rules with another version number. Use it with [`with_sources`](Self::with_sources)
    /// to ship a change that is only to content.
    pub fn with_version(mut self, version: u32) -> Self {
        self.identity.version = version;
        self
    }

    /// See [`Game::tell`].
    pub fn tell(&self, effects: &[Value]) -> Vec<Description> {
        self.game.tell(effects)
    }

    /// Declares the `kind` of every effect that the game can report. `fixtures record` then names
    /// the kinds that none of its runs has reached.
    pub fn with_effect_kinds(self, kinds: impl IntoIterator<Item: ToString>) -> Self {
        Self { effect_kinds: kinds.into_iter().map(|kind| kind.to_string()).collect(), ..self }
    }

    /// The kinds that [`with_effect_kinds`](Self::with_effect_kinds) has declared.
    pub fn effect_kinds(&self) -> &[String] {
        &self.effect_kinds
    }

    /// Gives the game a picture on the replay page, which otherwise shows its state as a tree. Pass
    /// it [`drawing_files!`](crate::drawing_files).
    #[inline]
    pub fn with_drawing(self, drawing: &'static [DrawingFile]) -> Self {
        // A WebAssembly module writes no page, and is smaller without the files.
        if cfg!(target_family = "wasm") { self } else { Self { drawing, ..self } }
    }

    /// The files that [`with_drawing`](Self::with_drawing) was given.
    pub fn drawing(&self) -> &'static [DrawingFile] {
        self.drawing
    }

    /// See [`Game::schemas`].
    pub fn schemas(&self) -> Option<Schemas> {
        self.game.schemas()
    }

    /// See [`Game::notation`].
    pub fn notation(&self) -> Option<&dyn Notation> {
        self.game.notation()
    }

    /// See [`Game::bot_setup`].
    pub fn bot_setup(&self, setup: &mut Map<String, Value>, random: &mut Stream) {
        self.game.bot_setup(setup, random);
    }

    /// An encoded setup, after [`Game::rate_setup`].
    pub fn rated_setup(&self, setup: &[u8], ratings: &[u32]) -> Result<Vec<u8>, Refusal> {
        self.game.rated_setup(setup, ratings)
    }

    /// See [`Game::assignment`].
    pub fn assignment(&self, snapshot: &Snapshot, from: Provenance) -> Option<Action> {
        Some(Action::command(Actor::Referee, &self.game.assignment(snapshot, from)?))
    }

    /// See [`Game::provenance`].
    pub fn provenance(&self, action: &Action) -> Option<Provenance> {
        match action {
            Action::Command { by: Actor::Referee, command } => self.game.provenance(command),
            _ => None,
        }
    }

    /// Turns an encoded part into JSON.
    pub fn to_json(&self, part: Part, bytes: &[u8]) -> Result<Value, JsonError> {
        self.game.to_json(part, bytes)
    }

    /// Turns a part's JSON into its encoding.
    pub fn from_json(&self, part: Part, value: &Value) -> Result<Vec<u8>, JsonError> {
        self.game.encode_json(part, value)
    }

    /// Counts what happens in a run. It checks no hashes, so the run must already have passed
    /// verification.
    pub fn count<'a>(
        &self,
        header: &'a Header,
        actions: impl IntoIterator<Item = &'a Action>,
    ) -> Result<Counts, Refusal> {
        let start = Start::new(header.seed, header.players.len() as u8, header.custody);
        let actions = actions.into_iter().collect();
        self.game.count(&VerifiedRun { setup: &header.setup, start, actions })
    }

    pub(crate) fn start(
        &self,
        setup: &[u8],
        start: &Start,
        effects: Option<&mut dyn Observer>,
    ) -> Result<Box<dyn AnyState>, Refusal> {
        Arc::clone(&self.game).start(setup, start, effects)
    }
}

impl<G: Game> From<G> for Ruleset {
    fn from(game: G) -> Self {
        Self::new(game)
    }
}

impl std::fmt::Debug for Ruleset {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.identity.fmt(f)
    }
}

trait AnyGame: Send + Sync {
    fn players(&self) -> RangeInclusive<u8>;
    fn summary(&self) -> &str;
    fn catalogue(&self) -> Value;
    fn sources(&self) -> Vec<Source>;
    fn with_sources(&self, sources: &[Source]) -> Option<Result<Ruleset, ContentError>>;
    fn tell(&self, effects: &[Value]) -> Vec<Description>;
    fn schemas(&self) -> Option<Schemas>;
    fn notation(&self) -> Option<&dyn Notation>;
    fn bot_setup(&self, setup: &mut Map<String, Value>, random: &mut Stream);
    fn rated_setup(&self, setup: &[u8], ratings: &[u32]) -> Result<Vec<u8>, Refusal>;
    fn assignment(&self, snapshot: &Snapshot, from: Provenance) -> Option<Vec<u8>>;
    fn provenance(&self, command: &[u8]) -> Option<Provenance>;
    fn to_json(&self, part: Part, bytes: &[u8]) -> Result<Value, JsonError>;
    fn encode_json(&self, part: Part, value: &Value) -> Result<Vec<u8>, JsonError>;
    fn count(&self, replay: &VerifiedRun<'_>) -> Result<Counts, Refusal>;
    fn start(
        self: Arc<Self>,
        setup: &[u8],
        start: &Start,
        effects: Option<&mut dyn Observer>,
    ) -> Result<Box<dyn AnyState>, Refusal>;
}

impl<G: Game> AnyGame for G {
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

    fn with_sources(&self, sources: &[Source]) -> Option<Result<Ruleset, ContentError>> {
        Some(Game::with_sources(self, sources)?.map(Ruleset::new))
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

    fn count(&self, replay: &VerifiedRun<'_>) -> Result<Counts, Refusal> {
        let mut counts = Counts::default();
        let state = Game::count(self, replay, &mut counts)?;
        let ending = match replay.actions.last() {
            Some(last) if last.voids_run() => Some("void".to_owned()),
            _ => self.outcome(&state).and_then(|outcome| self.ending(&outcome)),
        };
        counts.outcomes.extend(ending.map(|ending| (ending, 1)));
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
