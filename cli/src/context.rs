//! What every command shares: the rulesets, the journal and the form of the output.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use reprise_core::{Registry, Ruleset};
use reprise_journal::{Error as JournalError, Journal, is_journal_folder};
use reprise_server::Client;
use reprise_service::access::{JournalAccess, LocalJournal, RemoteJournal};
use reprise_verifier::input::Encoding;

use crate::error::{Error, Result};
use crate::escape::{shell_word, without_logins};

type Opener = fn(&Path) -> std::result::Result<Journal, JournalError>;

pub(crate) struct Context {
    pub(crate) registry: Registry,
    pub(crate) json: bool,
    /// What `--encoding` names.
    pub(crate) encoding: Option<&'static Encoding>,
    folder: Option<PathBuf>,
    server: Option<String>,
    /// Opened on first use, so that a command given only files never touches it.
    journal: OnceLock<Box<dyn JournalAccess>>,
}

impl Context {
    pub(crate) fn new(
        registry: Registry,
        folder: Option<PathBuf>,
        server: Option<String>,
        json: bool,
    ) -> Self {
        // The key is the only login that a service takes, and messages show this URL.
        let server = server.map(|url| without_logins(&url).into_owned());
        Self { registry, json, encoding: None, folder, server, journal: OnceLock::new() }
    }

    pub(crate) fn journal_folder(&self) -> &Path {
        self.folder.as_deref().unwrap_or(Path::new(".reprise"))
    }

    /// The journal's folder, for a command that cannot work through a service.
    pub(crate) fn own_folder(&self, command: &str) -> Result<&Path> {
        match self.server {
            Some(_) => {
                Err(Error::usage(format_args!("`{command}` takes a folder, and no --server")))
            }
            None => Ok(self.journal_folder()),
        }
    }

    /// Whether the command has used the journal so far.
    pub(crate) fn has_journal(&self) -> bool {
        self.journal.get().is_some()
    }

    pub(crate) fn names_journal(&self) -> bool {
        self.folder.is_some() || self.server.is_some()
    }

    /// The service that `--server` names.
    pub(crate) fn server(&self) -> Result<Option<Client>> {
        let Some(url) = &self.server else { return Ok(None) };
        if !url.starts_with("http://") && !url.starts_with("https://") {
            return Err(Error::usage("--server is a URL that begins with http:// or https://"));
        }
        let local = || {
            Client::holding(self.journal_folder())
                .filter(|it| it.url() == url.trim_end_matches('/'))
        };
        let client = token()?.map(|key| Client::new(url, &key)).or_else(local);
        client
            .map(Some)
            .ok_or_else(|| Error::usage("--server needs the backend's key in REPRISE_TOKEN"))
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
        self.opened(|folder| Journal::open(folder))
    }

    /// The journal, made if there is none.
    pub(crate) fn journal_to_write(&self) -> Result<&dyn JournalAccess> {
        self.opened(|folder| Journal::open_or_create(folder))
    }

    fn opened(&self, open: Opener) -> Result<&dyn JournalAccess> {
        if let Some(journal) = self.journal.get() {
            return Ok(&**journal);
        }
        let journal = self.hold_journal(open)?;
        Ok(&**self.journal.get_or_init(|| journal))
    }

    /// The journal, until the caller drops it. A service that holds it is used in its place.
    pub(crate) fn hold_journal(&self, open: Opener) -> Result<Box<dyn JournalAccess>> {
        let folder = self.journal_folder();
        Ok(match self.server()?.or_else(|| Client::holding(folder)) {
            Some(client) => Box::new(RemoteJournal::new(client)),
            None => match open(folder) {
                Ok(journal) => Box::new(LocalJournal::new(journal, self.registry.clone())),
                // The holder may be a service that was still starting.
                Err(error) => Box::new(RemoteJournal::new(Client::holding(folder).ok_or(error)?)),
            },
        })
    }

    /// The options that lead another command to the same journal, each after a space.
    pub(crate) fn journal_options(&self) -> String {
        let folder = self.folder.iter().map(|it| ("journal", it.display().to_string()));
        let options = folder.chain(self.server.iter().map(|url| ("server", url.clone())));
        options.map(|(name, value)| format!(" --{name} {}", shell_word(&value))).collect()
    }

    /// The newest version of a ruleset that the user names.
    pub(crate) fn ruleset(&self, name: &str) -> Result<&Ruleset> {
        self.registry.latest(name).map_err(Error::usage)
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
