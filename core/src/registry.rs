//! The rulesets that a program can play, found by name, version and content hash.

use std::convert::Infallible;
use std::sync::Arc;

use reprise_engine::content::ContentError;
use reprise_engine::log::Header;
use reprise_engine::{Hash, Identity, Ruleset, Unsupported, spelling};

use crate::game_file::{self, Kind};
use crate::game_store::LoadedGames;
use crate::{ContentPack, GameFileError, GameInfo, GameStore, ModuleLoader, games};

/// Every ruleset that a program can play: those that it was given, and those of any [`GameStore`].
///
/// ```
/// use reprise_core::Registry;
///
/// // Ship the built-in games, and a version of your own of one of them.
/// let builtin = Registry::builtin()?;
/// let own = builtin.version("fleet", 1)?.clone().with_version(100);
/// let registry = builtin.with(own);
/// assert_eq!(registry.latest("fleet")?.identity().version, 100);
/// assert_eq!(registry.version("fleet", 1)?.identity().version, 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Default)]
pub struct Registry {
    rulesets: Vec<Ruleset>,
    /// Those of them that came with Reprise.
    builtin: Vec<Identity>,
    load_module: Option<Arc<ModuleLoader>>,
    store: Option<Arc<dyn GameStore>>,
    /// Clones share this, so that a game is compiled once.
    loaded: Arc<LoadedGames>,
    accepts_rebuilds: bool,
}

impl std::fmt::Debug for Registry {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.rulesets.fmt(f)
    }
}

impl Registry {
    /// A registry with no rulesets.
    pub fn new() -> Self {
        Self::default()
    }

    /// The rulesets that this crate's features turn on. The content of each is parsed when it is first used.
    ///
    /// # Errors
    ///
    /// If the hash of a built-in game's content is misspelt, which is a bug in Reprise.
    pub fn builtin() -> Result<Self, ContentError> {
        let rulesets = games::builtin()?;
        let builtin = rulesets.iter().map(|ruleset| ruleset.identity().clone()).collect();
        Ok(Self { rulesets, builtin, ..Self::default() })
    }

    /// Adds a [`Game`](crate::Game) or a [`Ruleset`]. It takes the place of one with the same name,
    /// version and content.
    pub fn with(self, game: impl Into<Ruleset>) -> Self {
        let ruleset: Ruleset = game.into();
        let mut registry = self.without(ruleset.identity());
        registry.rulesets.push(ruleset);
        registry
    }

    /// Removes the ruleset with this identity, if it was added.
    pub fn without(mut self, identity: &Identity) -> Self {
        self.rulesets.retain(|ruleset| ruleset.identity() != identity);
        self
    }

    /// Lets it read games that are WebAssembly modules.
    pub fn with_modules(self, load_module: Arc<ModuleLoader>) -> Self {
        Self { load_module: Some(load_module), ..self }
    }

    /// Makes it look in `store` for any game that it lacks, in place of any earlier store.
    pub fn with_store(self, store: Arc<dyn GameStore>) -> Self {
        Self { store: Some(store), ..self }
    }

    /// Lets a game that was added as a file play every log of its name and version, whichever build the log
    /// pins. Two builds of one source differ in their bytes, so the tools that compare how logs play need
    /// this. A verdict that anyone relies on must never use it.
    pub fn accepting_rebuilds(self) -> Self {
        Self { accepts_rebuilds: true, ..self }
    }

    /// Reads a game from its file, which is a module or a [`ContentPack`]. It does not add the game.
    ///
    /// # Errors
    ///
    /// If the file is not a valid game, or has the name of one that is compiled in.
    pub fn read_game(&self, file: Vec<u8>) -> Result<Ruleset, GameFileError> {
        let is_file = |known: &&Ruleset| known.file() == Some(&file);
        let known = self.iter().chain(self.loaded.iter()).find(is_file);
        let ruleset = known.map_or_else(|| self.load(file), |known| Ok(known.clone()))?;
        game_file::check_identity(ruleset.identity())?;
        let name = &ruleset.identity().name;
        if games::NAMES.contains(&name.as_str())
            || self.compiled_in().any(|other| other.identity().name == *name)
        {
            return Err(GameFileError::ReservedName(name.clone()));
        }
        Ok(ruleset)
    }

    /// Takes note of a game that has just been put into the store, so that it need not be loaded again.
    pub fn note_stored(&self, ruleset: Ruleset) {
        let Ok(_) =
            self.loaded.get_or_load(ruleset.identity().content, || Ok::<_, Infallible>(ruleset));
    }

    /// Every ruleset that was added, in that order. It leaves out those of the store.
    pub fn iter(&self) -> impl Iterator<Item = &Ruleset> {
        self.rulesets.iter()
    }

    /// Of each game that was added, the ruleset that new runs take.
    pub fn newest(&self) -> impl Iterator<Item = &Ruleset> {
        self.iter().filter(|&ruleset| {
            self.latest(&ruleset.identity().name).is_ok_and(|latest| std::ptr::eq(latest, ruleset))
        })
    }

    /// Whether these rules are among those that [`builtin`](Self::builtin) has added.
    pub fn is_builtin(&self, identity: &Identity) -> bool {
        self.builtin.contains(identity)
    }

    /// Every game that was added, and then every other one of the store, which is not loaded for this.
    ///
    /// # Errors
    ///
    /// If the store cannot be read.
    pub fn games(&self) -> Result<Vec<GameInfo>, Unsupported> {
        self.with_stored(self.iter())
    }

    fn with_stored<'a>(
        &self,
        added: impl Iterator<Item = &'a Ruleset>,
    ) -> Result<Vec<GameInfo>, Unsupported> {
        let mut games: Vec<_> = added.map(GameInfo::of).collect();
        let mut stored = self.stored_games().map_err(Unsupported::Store)?;
        stored.retain(|game| !games.contains(game));
        games.extend(stored);
        Ok(games)
    }

    /// The ruleset that new runs of `name` take: its highest version. The store is asked only if no
    /// ruleset of that name was added.
    ///
    /// # Errors
    ///
    /// If there is no ruleset of that name.
    pub fn latest(&self, name: &str) -> Result<&Ruleset, Unsupported> {
        if let Some(added) = self.named(name).max_by_key(|ruleset| ruleset.identity().version) {
            return Ok(added);
        }
        let stored = self.stored_games().map_err(Unsupported::Store)?;
        let newest = stored.iter().filter(|game| game.name == name).max_by_key(|game| game.version);
        self.get(newest.ok_or_else(|| self.unknown_name(name, &stored))?)
    }

    /// The ruleset that plays a log with this header.
    ///
    /// # Errors
    ///
    /// If no ruleset has the header's name, version and content hash.
    pub fn for_header(&self, header: &Header) -> Result<&Ruleset, Unsupported> {
        let version = header.rules_version;
        let content = header.content;
        let ruleset = self.for_encoding(header)?;
        match ruleset.identity().content {
            known if known == content || self.stands_in_for_rebuilds(ruleset) => Ok(ruleset),
            known => {
                Err(Unsupported::Content { name: header.ruleset.clone(), version, content, known })
            }
        }
    }

    /// A ruleset that can convert this log's setup, commands and claim to and from JSON. The
    /// encodings depend only on the rules version, so a ruleset with other content will do.
    pub fn for_encoding(&self, header: &Header) -> Result<&Ruleset, Unsupported> {
        self.nearest(&header.ruleset, header.rules_version, Some(header.content))
    }

    /// One version of `name`. Of several contents, the one that was added last.
    pub fn version(&self, name: &str, version: u32) -> Result<&Ruleset, Unsupported> {
        self.nearest(name, version, None)
    }

    /// The ruleset of one of the [`games`](Self::games).
    ///
    /// # Errors
    ///
    /// If it is a stored game that cannot be loaded.
    pub fn get(&self, game: &GameInfo) -> Result<&Ruleset, Unsupported> {
        let identity = Identity::new(&game.name, game.version).with_content(game.content);
        if let Some(added) = self.iter().find(|ruleset| *ruleset.identity() == identity) {
            return Ok(added);
        }
        let store = self.store.as_ref().ok_or_else(|| unknown_name(&game.name, Vec::new()))?;
        let load = || match self.load(store.file(game)?) {
            Ok(ruleset) if *ruleset.identity() == identity => Ok(ruleset),
            Ok(_) => Err("its file does not match its hash".to_owned()),
            Err(error) => Err(error.to_string()),
        };
        (self.loaded.get_or_load(game.content, load))
            .map_err(|cause| Unsupported::Unavailable { name: game.name.clone(), cause })
    }

    /// That version of `name`, with this content if there is such a one, and else with any.
    pub(crate) fn nearest(
        &self,
        name: &str,
        version: u32,
        content: Option<Hash>,
    ) -> Result<&Ruleset, Unsupported> {
        let is_version = |ruleset: &&Ruleset| {
            ruleset.identity().name == name && ruleset.identity().version == version
        };
        let has_content =
            |ruleset: &&Ruleset| content.is_none_or(|hash| hash == ruleset.identity().content);
        let added = self.iter().filter(is_version).max_by_key(has_content);
        // The name of a game that is compiled in is reserved, so the store has no better match for it.
        if let Some(added) = added.filter(|added| {
            has_content(added) || self.stands_in_for_rebuilds(added) || added.file().is_none()
        }) {
            return Ok(added);
        }
        // Under another build than its own, an honest log could look false.
        let is_ambiguous =
            content.is_none() && self.store.as_ref().is_some_and(|store| store.may_have_rebuilds());
        if !is_ambiguous
            && let Some(loaded) = self.loaded.iter().filter(is_version).find(has_content)
        {
            return Ok(loaded);
        }

        let games = self.with_stored(self.named(name))?;
        let named = || games.iter().filter(|game| game.name == name);
        let versioned = || named().filter(|game| game.version == version);
        match (versioned().find(|game| Some(game.content) == content), added) {
            (Some(exact), _) => self.get(exact),
            (None, Some(added)) => Ok(added),
            (None, None) if named().next().is_none() => Err(self.unknown_name(name, &games)),
            (None, None) if is_ambiguous => Err(Unsupported::Unavailable {
                name: name.to_owned(),
                cause: "the log has no `content`, so it does not say which build played it"
                    .to_owned(),
            }),
            (None, None) => self.get(versioned().next().ok_or_else(|| {
                let known: Vec<_> = named().map(|game| game.version.to_string()).collect();
                Unsupported::Version { name: name.to_owned(), version, known: known.join(", ") }
            })?),
        }
    }

    fn stands_in_for_rebuilds(&self, ruleset: &Ruleset) -> bool {
        self.accepts_rebuilds
            && ruleset.file().is_some()
            && self.iter().any(|added| std::ptr::eq(added, ruleset))
    }

    fn stored_games(&self) -> Result<Vec<GameInfo>, String> {
        self.store.as_ref().map_or(Ok(Vec::new()), |store| store.games())
    }

    fn load(&self, file: Vec<u8>) -> Result<Ruleset, GameFileError> {
        match (Kind::of(&file)?, &self.load_module) {
            (Kind::ContentPack, _) => ContentPack::read(&file)?.into_ruleset(self.compiled_in()),
            (Kind::Module, Some(load_module)) => load_module(file).map_err(GameFileError::Invalid),
            (Kind::Module, None) => {
                Err(GameFileError::Invalid("this program has no sandbox for modules".to_owned()))
            }
        }
    }

    fn compiled_in(&self) -> impl Iterator<Item = &Ruleset> {
        self.iter().filter(|ruleset| ruleset.file().is_none())
    }

    fn named<'a>(&'a self, name: &str) -> impl Iterator<Item = &'a Ruleset> {
        self.iter().filter(move |ruleset| ruleset.identity().name == name)
    }

    fn unknown_name(&self, name: &str, stored: &[GameInfo]) -> Unsupported {
        let added = self.iter().map(|ruleset| ruleset.identity().name.as_str());
        unknown_name(name, added.chain(stored.iter().map(|game| game.name.as_str())).collect())
    }
}

fn unknown_name(name: &str, mut names: Vec<&str>) -> Unsupported {
    names.sort_unstable();
    names.dedup();
    Unsupported::Ruleset { name: name.to_owned(), hint: spelling::hint(name, names) }
}
