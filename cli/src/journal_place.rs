//! Where the journal is: in a folder, or behind a service. A command opens it only when it needs it.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock, PoisonError};

use reprise_core::{GameInfo, GameStore, Registry};
use reprise_journal::{Error as JournalError, Journal, is_journal_folder};
use reprise_server::Client;
use reprise_service::access::{self, JournalAccess, LocalJournal, RemoteJournal};

use crate::error::{Error, Result};

pub(crate) type Opener = fn(&Path) -> std::result::Result<Journal, JournalError>;

pub(crate) struct JournalPlace {
    pub(crate) folder: Option<PathBuf>,
    pub(crate) server: Option<String>,
    /// The rules with which an opened journal judges its runs.
    registry: Registry,
    /// Opened on first use, so that a command given only files of known games never touches it.
    kept: OnceLock<Box<dyn JournalAccess>>,
    /// Held while the journal is being opened, since a process cannot open it twice.
    opening: Mutex<()>,
    /// Asked for once, however many logs of unknown games a batch has.
    games: OnceLock<std::result::Result<Vec<GameInfo>, String>>,
}

impl JournalPlace {
    pub(crate) fn new(folder: Option<PathBuf>, server: Option<String>, registry: Registry) -> Self {
        Self {
            folder,
            server,
            registry,
            kept: OnceLock::new(),
            opening: Mutex::new(()),
            games: OnceLock::new(),
        }
    }

    pub(crate) fn folder(&self) -> &Path {
        self.folder.as_deref().unwrap_or(Path::new(".reprise"))
    }

    pub(crate) fn is_open(&self) -> bool {
        self.kept.get().is_some()
    }

    /// The service that `--server` names.
    pub(crate) fn server(&self) -> Result<Option<Client>> {
        let Some(url) = &self.server else { return Ok(None) };
        if !url.starts_with("http://") && !url.starts_with("https://") {
            return Err(Error::usage("--server is a URL that begins with http:// or https://"));
        }
        let local =
            || Client::holding(self.folder()).filter(|it| it.url() == url.trim_end_matches('/'));
        let client = token()?.map(|key| Client::new(url, &key)).or_else(local);
        client
            .map(Some)
            .ok_or_else(|| Error::usage("--server needs the backend's key in REPRISE_TOKEN"))
    }

    /// The journal, which stays open until the command ends.
    pub(crate) fn keep(&self, open: Opener) -> Result<&dyn JournalAccess> {
        let _opening = self.opening.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(journal) = self.kept.get() {
            return Ok(&**journal);
        }
        let journal = self.hold(open)?;
        Ok(&**self.kept.get_or_init(|| journal))
    }

    /// The journal, until the caller drops it. A service that holds it is used in its place.
    pub(crate) fn hold(&self, open: Opener) -> Result<Box<dyn JournalAccess>> {
        let folder = self.folder();
        Ok(match self.server()?.or_else(|| Client::holding(folder)) {
            Some(client) => Box::new(RemoteJournal::new(client)),
            None => match open(folder) {
                Ok(journal) => Box::new(LocalJournal::new(journal, self.registry.clone())),
                // The holder may be a service that was still starting.
                Err(error) => Box::new(RemoteJournal::new(Client::holding(folder).ok_or(error)?)),
            },
        })
    }

    /// Makes one call. A journal that is opened for it is closed again, so that other commands can use it while
    /// this one plays.
    fn call<T>(
        &self,
        call: impl FnOnce(&dyn JournalAccess) -> access::Result<T>,
    ) -> std::result::Result<T, String> {
        let _opening = self.opening.lock().unwrap_or_else(PoisonError::into_inner);
        let answer = match self.kept.get() {
            Some(journal) => call(&**journal),
            None => {
                let journal = self.hold(|folder| Journal::open(folder));
                call(&*journal.map_err(|error| error.message.unwrap_or_default())?)
            }
        };
        answer.map_err(|error| error.message)
    }
}

impl GameStore for JournalPlace {
    fn games(&self) -> std::result::Result<Vec<GameInfo>, String> {
        let exists = self.server.is_some() || is_journal_folder(self.folder());
        let list = || if exists { self.call(|journal| journal.games()) } else { Ok(Vec::new()) };
        self.games.get_or_init(list).clone()
    }

    fn file(&self, game: &GameInfo) -> std::result::Result<Vec<u8>, String> {
        self.call(|journal| journal.game_file(game.clone()))
    }
}

/// The backend's key, if the environment gives one. It is no flag, which other users could see.
pub(crate) fn token() -> Result<Option<String>> {
    let key = std::env::var_os("REPRISE_TOKEN").unwrap_or_default();
    let key = key.to_string_lossy();
    if key.trim().is_empty() {
        return Ok(None);
    }
    reprise_service::check_key(&key)
        .map_err(|why| Error::usage(format_args!("REPRISE_TOKEN {why}")))?;
    Ok(Some(key.into_owned()))
}
