//! Starting a service on a journal.

use std::io;
use std::sync::{Arc, OnceLock, RwLock};

use reprise_core::Registry;
use reprise_journal::Journal;

use crate::access::{self, JournalAccess, LocalJournal};
use crate::arrivals::Arrivals;
use crate::cache::Cache;
use crate::clock::Clock;
use crate::grace::Grace;
use crate::locks::Locks;
use crate::queue::Queue;
use crate::removals_file::RemovalsFile;
use crate::secrets::Secrets;
use crate::service::{Counters, Service};
use crate::settings::Settings;
use crate::webhook_progress::ProgressTable;
use crate::{restore, sweeper, upgrade, webhook};

/// Why a service cannot start.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum StartError {
    /// [`Settings::allow`] names rules that the registry lacks.
    #[error(transparent)]
    Unsupported(#[from] reprise_core::Unsupported),
    /// The journal failed.
    #[error(transparent)]
    Journal(#[from] reprise_journal::Error),
    /// The key that signs receipts cannot be used.
    #[error(transparent)]
    SigningKey(#[from] access::Error),
    /// The journal is one of release 0.1, and its ladders and leaderboards cannot be made.
    #[error("cannot make the journal's ladders and leaderboards: {0}")]
    Upgrade(crate::Error),
    /// The journal has been restored, and its webhooks cannot be paused.
    #[error("cannot pause the restored journal's webhooks: {0}")]
    Webhooks(crate::Error),
    /// The journal has been restored, and what was revoked or erased after its backup cannot be kept from coming back.
    #[error("cannot repeat the revocations and erasures that the restored backup may lack: {0}")]
    Revocations(crate::Error),
    /// The journal has been restored, and what was open in the backup cannot be voided.
    #[error("cannot void what was open in the restored backup: {0}")]
    Restore(crate::Error),
    /// The runs that need more time cannot be read.
    #[error("cannot read the open runs: {0}")]
    Grace(crate::Error),
    /// A file in the journal's folder cannot be used.
    #[error("cannot use a file in the journal's folder: {0}")]
    Io(#[from] io::Error),
}

impl Service {
    /// Starts a service. It makes any keys that the journal's folder lacks. After a restore, it suspends the named
    /// keys, ends the passes and voids the open runs.
    pub fn start(
        journal: Arc<Journal>,
        registry: Registry,
        settings: Settings,
        clock: Arc<dyn Clock>,
    ) -> Result<Self, StartError> {
        journal.check_writable()?;
        let service = Self::attach(journal, registry, settings, clock)?;
        service.access.signing_key(false)?;
        webhook::pause_restored(&service).map_err(StartError::Webhooks)?;
        restore::secure(&service).map_err(StartError::Revocations)?;
        sweeper::void_restored(&service).map_err(StartError::Restore)?;
        service.access.note_removals();
        Ok(service)
    }

    /// A service for the requests of one command. It makes no key to sign receipts with, and leaves what a restore
    /// calls for to the next [`start`](Self::start).
    pub fn attach(
        journal: Arc<Journal>,
        registry: Registry,
        settings: Settings,
        clock: Arc<dyn Clock>,
    ) -> Result<Self, StartError> {
        let mut access = LocalJournal::sharing(Arc::clone(&journal), registry, Arc::clone(&clock));
        if let Some(length) = settings.grace {
            access.grace =
                Grace::begin(&journal, clock.now(), length).map_err(StartError::Grace)?;
        }
        access.removals_file = settings.removals_file.clone().map(RemovalsFile::new);
        settings.check_allowed(&access)?;
        let service = Self {
            secrets: Secrets::load(journal.dir(), &settings)?,
            cache: Cache::new(journal.dir(), &settings)?,
            queue: Queue::default(),
            locks: Locks::default(),
            season_lock: RwLock::default(),
            arrivals: Arrivals::load(journal.dir(), clock.now())?,
            on_run_changed: OnceLock::new(),
            webhook_progress: ProgressTable::default(),
            inspected: Default::default(),
            counters: Counters::default(),
            started_at: clock.now(),
            commit_at_start: journal.head().commit,
            access,
            settings,
            clock,
        };
        upgrade::make_rankings(&journal).map_err(StartError::Upgrade)?;
        crate::challenge_runs::index_release_1(&journal).map_err(StartError::Upgrade)?;
        Ok(service)
    }
}

impl Settings {
    /// Refuses a list of [allowed](Self::allow) rules with one that neither the build nor the journal has.
    pub fn check_allowed(&self, journal: &LocalJournal) -> Result<(), StartError> {
        for (name, version) in &self.allow {
            let newest = journal.registry.latest(name)?.identity().version;
            journal.registry.version(name, version.unwrap_or(newest))?;
        }
        Ok(())
    }
}
