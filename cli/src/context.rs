//! What every command shares: the rulesets, the journal and the form of the output.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use reprise_core::log::Header;
use reprise_core::{Hash, Registry, Ruleset, Unsupported};
use reprise_journal::{Journal, Stored, is_journal_folder};
use reprise_server::Client;
use reprise_service::access::JournalAccess;
use reprise_verifier::input::Encoding;

use crate::error::{Error, Result};
use crate::escape::shell_word;
use crate::game_files::GameOptions;
use crate::journal_place::{JournalPlace, Opener, RemoteService};
use crate::options::split_version;
use crate::output;

/// What to tell someone whose game this program does not know.
pub(crate) const OWN_GAME_ADVICE: &str =
    "a game of your own needs --game FILE, or `game add FILE` once";

pub(crate) struct Context {
    /// The games that are compiled in, those of `--game`, and those that the journal stores.
    pub(crate) registry: Registry,
    pub(crate) json: bool,
    /// What `--encoding` names.
    pub(crate) encoding: Option<&'static Encoding>,
    pub(crate) game_options: GameOptions,
    place: Arc<JournalPlace>,
    /// The games of `--game` that this command has put into the journal.
    stored_games: Mutex<HashSet<Hash>>,
}

impl Context {
    pub(crate) fn new(
        registry: Registry,
        folder: Option<PathBuf>,
        server: Option<RemoteService>,
        json: bool,
    ) -> Self {
        let place = Arc::new(JournalPlace::new(folder, server, registry.clone()));
        Self {
            registry: registry.with_store(place.clone()),
            json,
            encoding: None,
            game_options: GameOptions::default(),
            place,
            stored_games: Mutex::default(),
        }
    }

    pub(crate) fn journal_folder(&self) -> &Path {
        self.place.folder()
    }

    /// The journal's folder, for a command that cannot work through a service.
    pub(crate) fn own_folder(&self, command: &str) -> Result<&Path> {
        match self.place.server {
            Some(_) => {
                Err(Error::usage(format_args!("`{command}` takes a folder, and no --server")))
            }
            None => Ok(self.journal_folder()),
        }
    }

    /// Whether the command has used the journal so far.
    pub(crate) fn has_journal(&self) -> bool {
        self.place.is_open()
    }

    pub(crate) fn names_journal(&self) -> bool {
        self.place.folder.is_some() || self.place.server.is_some()
    }

    /// The service that `--server` names.
    pub(crate) fn server(&self) -> Result<Option<Client>> {
        self.place.server()
    }

    /// Refuses a file of the user's that lies among the files of this journal, or of any other.
    pub(crate) fn check_outside_journal(&self, path: &Path) -> Result<()> {
        let existing = std::path::absolute(path)
            .ok()
            .and_then(|path| path.ancestors().find_map(|part| part.canonicalize().ok()));
        let own = self.journal_folder().canonicalize().ok();
        let is_journal =
            |folder: &Path| own.as_deref() == Some(folder) || is_journal_folder(folder);
        if existing.is_some_and(|path| path.ancestors().any(is_journal)) {
            return Err(Error::usage(format_args!(
                "{} is in the journal's folder",
                path.display()
            )));
        }
        Ok(())
    }

    /// The journal, which must exist.
    pub(crate) fn journal(&self) -> Result<&dyn JournalAccess> {
        self.place.keep(|folder| Journal::open(folder))
    }

    /// The journal, made if there is none.
    pub(crate) fn journal_to_write(&self) -> Result<&dyn JournalAccess> {
        self.place.keep(|folder| Journal::open_or_create(folder))
    }

    /// The journal, until the caller drops it. A service that holds it is used in its place.
    pub(crate) fn hold_journal(&self, open: Opener) -> Result<Box<dyn JournalAccess>> {
        self.place.hold(open)
    }

    /// The games of `--game`, in the order given.
    pub(crate) fn given_games(&self) -> impl Iterator<Item = &Ruleset> {
        self.registry.iter().filter(|ruleset| ruleset.file().is_some())
    }

    /// Call this before a run goes into the journal. If its game is from `--game`, that goes in first, so
    /// that the journal never needs another file.
    pub(crate) fn store_game_of(&self, header: &Header, journal: &dyn JournalAccess) -> Result<()> {
        let given = self.given_games().find(|game| game.identity().content == header.content);
        given.map_or(Ok(()), |game| self.store_game(game, journal))
    }

    pub(crate) fn store_game(&self, game: &Ruleset, journal: &dyn JournalAccess) -> Result<()> {
        let mut stored_games = self.stored_games.lock().unwrap_or_else(PoisonError::into_inner);
        let content = game.identity().content;
        let Some(file) = game.file().filter(|_| !stored_games.contains(&content)) else {
            return Ok(());
        };
        if let (game, Stored::New) = journal.add_game(file.to_vec())? {
            output::aside(format_args!(
                "note: the journal now stores `{}` {}",
                game.name, game.version
            ));
        }
        stored_games.insert(content);
        Ok(())
    }

    /// The options that lead another command to the same journal, each after a space.
    pub(crate) fn journal_options(&self) -> String {
        let folder = self.place.folder.iter().map(|it| ("journal", it.display().to_string()));
        let server = self.place.server.as_ref();
        let url = server.map(|server| ("server", server.url.clone()));
        let ca = server.and_then(|server| server.ca_file.as_ref());
        let options =
            folder.chain(url).chain(ca.map(|file| ("server-ca", file.display().to_string())));
        options.map(|(name, value)| format!(" --{name} {}", shell_word(&value))).collect()
    }

    /// The ruleset that the user names: the newest version of `NAME`, or that of `NAME@VERSION`.
    pub(crate) fn ruleset(&self, named: &str) -> Result<&Ruleset> {
        let (name, version) =
            split_version(named).map_err(|why| Error::usage(format_args!("{named}: {why}")))?;
        let found = match version {
            Some(version) => self.registry.version(name, version),
            None => self.registry.latest(name),
        };
        found.map_err(|lack| match lack {
            Unsupported::Ruleset { .. } => Error::usage(format_args!("{lack} ({OWN_GAME_ADVICE})")),
            Unsupported::Version { .. } => Error::usage(lack),
            other => other.into(),
        })
    }
}
