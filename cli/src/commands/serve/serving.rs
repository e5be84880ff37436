//! A process that serves a journal. It starts a service once, or each time that it becomes the leader.

use std::sync::Arc;

use reprise_core::Registry;
use reprise_journal::Journal;
use reprise_server::{Listener, Options};
use reprise_service::access::LocalJournal;
use reprise_service::{Service, Settings, StartError, SystemClock};
use tokio::sync::watch;

use crate::context::Context;
use crate::error::{Error, FAULT, Result};
use crate::head_file::HeadFile;

pub(super) struct Serving<'a> {
    pub(super) context: &'a Context,
    pub(super) journal: Arc<Journal>,
    pub(super) listener: Listener,
    pub(super) settings: Settings,
    pub(super) options: Options,
    pub(super) clock: Arc<SystemClock>,
    /// It is taken once it is being kept.
    pub(super) head_file: Option<HeadFile>,
    /// Whether a signal has asked the process to stop.
    pub(super) is_stopping: watch::Receiver<bool>,
}

pub(super) fn fault(cause: impl std::fmt::Display) -> Error {
    Error::new(FAULT, cause)
}

fn not_started(error: StartError) -> Error {
    match error {
        StartError::Unsupported(lack) => Error::usage(format_args!("--allow: {lack}")),
        StartError::Journal(error) => error.into(),
        other => fault(other),
    }
}

impl Serving<'_> {
    pub(super) fn stopping(&self) -> impl Future<Output = ()> + use<> {
        let mut is_stopping = self.is_stopping.clone();
        async move { drop(is_stopping.wait_for(|&is_stopping| is_stopping).await) }
    }

    fn access(&self) -> LocalJournal {
        let registry = self.context.registry.clone();
        LocalJournal::sharing(Arc::clone(&self.journal), registry, Arc::clone(&self.clock) as _)
    }

    /// The games of the build, of `--game` and of the journal.
    pub(super) fn games(&self) -> Registry {
        self.access().registry().clone()
    }

    /// Refuses now what would keep a service from starting later.
    pub(super) fn check_settings(&self) -> Result<()> {
        self.settings.check_allowed(&self.access()).map_err(not_started)
    }

    pub(super) fn check_head_file(&self) -> Result<()> {
        self.head_file.as_ref().map_or(Ok(()), |file| file.check(&self.journal))
    }

    /// The games of `--game` move into the journal. The service then finds them there, beside any newer versions
    /// that are added while it runs.
    pub(super) fn start_service(&mut self) -> Result<Service> {
        let context = self.context;
        let access = self.access();
        let registry =
            context.given_games().try_fold(context.registry.clone(), |registry, game| {
                context.store_game(game, &access).map(|()| registry.without(game.identity()))
            })?;
        let journal = Arc::clone(&self.journal);
        let clock = Arc::clone(&self.clock);
        let service = Service::start(journal, registry, self.settings.clone(), clock);
        let service = service.map_err(not_started)?;
        if let Some(file) = self.head_file.take() {
            file.keep(&self.journal);
        }
        Ok(service)
    }
}
