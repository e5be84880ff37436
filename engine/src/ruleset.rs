//! [`Ruleset`]: a [`Game`] with its types erased, so that one registry can hold every game.
//!
//! The erasure costs a few virtual calls for each event. Inside an event, only the game's own code
//! runs.

use std::ops::RangeInclusive;
use std::sync::{Arc, LazyLock};

use serde_json::{Map, Value};

use crate::content::{ContentError, Source};
use crate::erased::{self, AnyGame, AnyState, BotAt};
use crate::json::JsonError;
use crate::ladder::{Provenance, Snapshot};
use crate::log::{Action, Header};
use crate::notation::Notation;
use crate::stats::Counts;
use crate::{
    Actor, Description, Difficulties, DrawingFile, Game, Identity, Observer, Part, Refusal,
    Schemas, Start, Stream, VerifiedRun,
};

/// A game's rules and content at one version. Cloning is cheap.
#[derive(Clone)]
pub struct Ruleset {
    identity: Identity,
    rules: Rules,
    effect_kinds: Arc<[String]>,
    drawing: &'static [DrawingFile],
    file: Option<Arc<Vec<u8>>>,
    tick_rate: Option<u32>,
    pub(crate) bot_at: Option<BotAt>,
}

#[derive(Clone)]
enum Rules {
    Loaded(Arc<dyn AnyGame>),
    Lazy(Arc<LazyLock<Arc<dyn AnyGame>, Loader>>),
}

type Loader = Box<dyn FnOnce() -> Arc<dyn AnyGame> + Send>;

impl Ruleset {
    /// Wraps a game.
    pub fn new(game: impl Game) -> Self {
        Self::erased(Arc::new(game))
    }

    /// Wraps a game that has bots of several difficulties.
    pub fn with_difficulties<G: Difficulties>(game: G) -> Self {
        Self { bot_at: Some(erased::bot_at::<G>), ..Self::new(game) }
    }

    /// [`with_difficulties`](Self::with_difficulties) for a game whose content is compiled in. `load` is called when the
    /// rules are first needed, so a program does not parse the content of games that it never plays. The game can have no
    /// [notation](Game::notation), since each file is offered to every notation.
    ///
    /// If `load` then fails, or gives another identity than this one, the rules panic.
    ///
    /// # Errors
    ///
    /// If `content` is not a hash in hex.
    pub fn lazy<G: Difficulties>(
        name: &str,
        version: u32,
        content: &str,
        load: fn() -> Result<G, ContentError>,
    ) -> Result<Self, ContentError> {
        let content = content.parse().map_err(|error| ContentError::new(name, error))?;
        let identity = Identity::new(name, version).with_content(content);
        let expected = identity.clone();
        let loader: Loader = Box::new(move || {
            let game = load().unwrap_or_else(|error| panic!("the content is broken: {error}"));
            assert_eq!(game.identity(), expected, "the content has changed");
            assert!(game.notation().is_none(), "a game with a notation cannot be lazy");
            Arc::new(game)
        });
        let rules = Rules::Lazy(Arc::new(LazyLock::new(loader)));
        Ok(Self { bot_at: Some(erased::bot_at::<G>), ..Self::of(identity, rules) })
    }

    /// Whether it has an easy and a hard bot. If not, its one bot plays at every difficulty.
    pub fn has_difficulties(&self) -> bool {
        self.bot_at.is_some()
    }

    /// Wraps rules that are not a [`Game`].
    pub fn erased(game: Arc<dyn AnyGame>) -> Self {
        Self::of(game.identity(), Rules::Loaded(game))
    }

    fn of(identity: Identity, rules: Rules) -> Self {
        Self {
            identity,
            rules,
            effect_kinds: Arc::default(),
            drawing: &[],
            file: None,
            tick_rate: None,
            bot_at: None,
        }
    }

    fn game(&self) -> &Arc<dyn AnyGame> {
        match &self.rules {
            Rules::Loaded(game) => game,
            Rules::Lazy(game) => game,
        }
    }

    /// The same rules as a game that was read from `file`, under the identity that the file gives.
    pub fn with_file(self, identity: Identity, file: Vec<u8>) -> Self {
        Self { identity, file: Some(Arc::new(file)), ..self }
    }

    /// The file that it was read from, unless it is compiled into the program.
    pub fn file(&self) -> Option<&[u8]> {
        self.file.as_deref().map(Vec::as_slice)
    }

    /// Whether the rules are a WebAssembly module. A module's setups, commands and outcomes may hold
    /// fractions, and its state can only be restored by playing the run again.
    pub fn is_module(&self) -> bool {
        matches!(&self.rules, Rules::Loaded(game) if game.is_module())
    }

    /// Whether the game says what a player may see. If not, nothing of its state is shown to one.
    pub fn has_view(&self) -> bool {
        self.game().has_view()
    }

    /// For a module, the same rules with every run and every query in one instance, as they would be in
    /// a player's browser. The determinism check uses this to find what leaks between them.
    pub fn in_one_instance(&self) -> Option<Self> {
        Some(Self { rules: Rules::Loaded(self.game().in_one_instance()?), ..self.clone() })
    }

    /// The name, version and content hash.
    pub fn identity(&self) -> &Identity {
        &self.identity
    }

    /// See [`Game::players`].
    pub fn players(&self) -> RangeInclusive<u8> {
        self.game().players()
    }

    /// See [`Game::summary`].
    pub fn summary(&self) -> &str {
        self.game().summary()
    }

    /// See [`Game::catalogue`].
    pub fn catalogue(&self) -> Value {
        self.game().catalogue()
    }

    /// See [`Game::sources`].
    pub fn sources(&self) -> Vec<Source> {
        self.game().sources()
    }

    /// The same rules and version, with some of their [`sources`](Self::sources) replaced.
    pub fn with_sources(&self, edited: &[Source]) -> Result<Self, ContentError> {
        let mut sources = self.sources();
        let name = &self.identity.name;
        let foreign =
            |file: &str| ContentError::new(file, format_args!("`{name}` has no such file"));
        for (file, text) in edited {
            let source = sources.iter_mut().find(|(name, _)| name == file);
            let (_, old_text) = source.ok_or_else(|| foreign(file))?;
            old_text.clone_from(text);
        }
        let fixed = || ContentError::new(name, "its content cannot be replaced");
        let game = self.game().with_sources(&sources).ok_or_else(fixed)??;
        let identity = self.identity.clone().with_content(game.identity().content);
        Ok(Self { identity, rules: Rules::Loaded(game), file: None, ..self.clone() })
    }

    /// The same rules with another version number. Use it with [`with_sources`](Self::with_sources)
    /// to ship a change that is only to content.
    pub fn with_version(mut self, version: u32) -> Self {
        self.identity.version = version;
        self
    }

    /// See [`Game::tell`].
    pub fn tell(&self, effects: &[Value]) -> Vec<Description> {
        self.game().tell(effects)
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

    /// Marks the rules as a real-time game's, with this many ticks in a second. Each of their events must be a
    /// stretch of ticks, as `docs/real-time.md` defines it.
    pub fn with_tick_rate(self, tick_rate: u32) -> Self {
        Self { tick_rate: Some(tick_rate.max(1)), ..self }
    }

    /// For a real-time game, the ticks in a second.
    pub fn tick_rate(&self) -> Option<u32> {
        self.tick_rate
    }

    /// Gives the game a picture on the replay page, which otherwise shows its state as a tree. Pass
    /// it [`drawing_files!`](crate::drawing_files).
    #[inline]
    pub fn with_drawing(self, drawing: &'static [DrawingFile]) -> Self {
        // A WebAssembly module writes no page, and is smaller without the files.
        if cfg!(target_family = "wasm") { self } else { Self { drawing, ..self } }
    }

    /// The files that [`with_drawing`](Self::with_drawing) was given, or those of a module.
    pub fn drawing(&self) -> &'static [DrawingFile] {
        if self.drawing.is_empty() { self.game().drawing() } else { self.drawing }
    }

    /// See [`Game::schemas`].
    pub fn schemas(&self) -> Option<Schemas> {
        self.game().schemas()
    }

    /// See [`Game::notation`].
    pub fn notation(&self) -> Option<&dyn Notation> {
        match &self.rules {
            Rules::Loaded(game) => game.notation(),
            Rules::Lazy(_) => None,
        }
    }

    /// See [`Game::bot_setup`].
    pub fn bot_setup(&self, setup: &mut Map<String, Value>, random: &mut Stream) {
        self.game().bot_setup(setup, random);
    }

    /// An encoded setup, after [`Game::rate_setup`].
    pub fn rated_setup(&self, setup: &[u8], ratings: &[u32]) -> Result<Vec<u8>, Refusal> {
        self.game().rated_setup(setup, ratings)
    }

    /// See [`Game::is_credible`].
    pub fn is_credible(&self, snapshot: &Snapshot) -> bool {
        self.game().is_credible(snapshot)
    }

    /// See [`Game::assignment`].
    pub fn assignment(&self, snapshot: &Snapshot, from: Provenance) -> Option<Action> {
        Some(Action::command(Actor::Referee, &self.game().assignment(snapshot, from)?))
    }

    /// See [`Game::provenance`].
    pub fn provenance(&self, action: &Action) -> Option<Provenance> {
        match action {
            Action::Command { by: Actor::Referee, command } => self.game().provenance(command),
            _ => None,
        }
    }

    /// Turns an encoded part into JSON.
    pub fn to_json(&self, part: Part, bytes: &[u8]) -> Result<Value, JsonError> {
        self.game().to_json(part, bytes)
    }

    /// Turns a part's JSON into its encoding.
    pub fn from_json(&self, part: Part, value: &Value) -> Result<Vec<u8>, JsonError> {
        self.game().encode_json(part, value)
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
        Arc::clone(self.game()).count(&VerifiedRun { setup: &header.setup, start, actions })
    }

    pub(crate) fn start(
        &self,
        setup: &[u8],
        start: &Start,
        effects: Option<&mut dyn Observer>,
    ) -> Result<Box<dyn AnyState>, Refusal> {
        Arc::clone(self.game()).start(setup, start, effects)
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
