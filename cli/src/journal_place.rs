//! Where the journal is: in a folder, or behind a service. A command opens it only when it needs it.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock, PoisonError};

use reprise_core::{GameInfo, GameStore, Registry};
use reprise_journal::{Error as JournalError, Journal, is_journal_folder};
use reprise_server::{Client, PrivateCa};
use reprise_service::access::{self, JournalAccess, LocalJournal, RemoteJournal};
use reprise_verifier::input;

use crate::error::{Error, Result};
use crate::escape::without_logins;
use crate::inputs::read_up_to;
use crate::secrets;

/// Several times the size of a bundle of every public CA.
const CA_FILE_BYTES: usize = 4 << 20;

pub(crate) type Opener = fn(&Path) -> std::result::Result<Journal, JournalError>;

/// What `--server` and `--server-ca` name.
pub(crate) struct RemoteService {
    pub(crate) url: String,
    pub(crate) ca_file: Option<PathBuf>,
}

impl RemoteService {
    pub(crate) fn new(url: &str, ca_file: Option<PathBuf>) -> Self {
        // The key is the only login that a service takes, and messages show this URL.
        Self { url: without_logins(url).into_owned(), ca_file }
    }

    fn private_ca(&self) -> Result<PrivateCa> {
        let Some(path) = &self.ca_file else { return Ok(PrivateCa::default()) };
        let pem = read_up_to(path, CA_FILE_BYTES).map_err(|error| error.to_string());
        pem.and_then(|pem| PrivateCa::from_pem(&input::decode(&pem)))
            .map_err(|why| Error::usage(format_args!("--server-ca {}: {why}", path.display())))
    }
}

pub(crate) struct JournalPlace {
    pub(crate) folder: Option<PathBuf>,
    pub(crate) server: Option<RemoteService>,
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
    pub(crate) fn new(
        folder: Option<PathBuf>,
        server: Option<RemoteService>,
        registry: Registry,
    ) -> Self {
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
        let Some(server) = &self.server else { return Ok(None) };
        let url = &server.url;
        if !url.starts_with("http://") && !url.starts_with("https://") {
            return Err(Error::usage("--server is a URL that begins with http:// or https://"));
        }
        // A link to the page can have a token after its `#`, so this message does not quote the URL.
        if url.contains(['?', '#']) {
            return Err(Error::usage("--server is a URL without `?` or `#`"));
        }
        if let Some(key) = secrets::backend_key()? {
            return Ok(Some(Client::trusting(url, &key.value, &server.private_ca()?)));
        }
        let local =
            Client::holding(self.folder()).filter(|it| it.url() == url.trim_end_matches('/'));
        local.map(Some).ok_or_else(|| {
            Error::usage("--server needs the backend's key in REPRISE_TOKEN or REPRISE_TOKEN_FILE")
        })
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
