//! What every request shares: the journal, the rules, the keys, the clock and the live runs.

use std::sync::atomic::AtomicU64;
use std::sync::{Arc, OnceLock, RwLock};

use reprise_core::log::{Custody, Header, UnverifiedLog, binary};
use reprise_core::{GameInfo, Hash, Refusal, Registry, Ruleset, Seed, Unsupported};
use reprise_journal::{Filter, Journal, RunInfo, system};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::access::LocalJournal;
use crate::arrivals::{Arrival, Arrivals, Request};
use crate::cache::Cache;
use crate::caller::Caller;
use crate::clock::Clock;
use crate::error::{Error, Result};
use crate::locks::Locks;
use crate::outline::Outline;
use crate::queue::Queue;
use crate::secrets::Secrets;
use crate::settings::Settings;
use crate::webhook_progress::ProgressTable;
use crate::{challenge, keys, reserved_names};

/// A running service. Share it between threads: requests for different runs do not wait for each other.
pub struct Service {
    pub(crate) access: LocalJournal,
    pub(crate) settings: Settings,
    pub(crate) secrets: Secrets,
    pub(crate) cache: Cache,
    pub(crate) locks: Locks,
    /// The end of a season holds it for writing, and the end of a run for reading, after the run's lock.
    pub(crate) season_lock: RwLock<()>,
    pub(crate) arrivals: Arrivals,
    pub(crate) queue: Queue,
    pub(crate) on_run_changed: OnceLock<Box<dyn Fn(Hash) + Send + Sync>>,
    pub(crate) webhook_progress: ProgressTable,
    /// How far each [check for cheats](crate::inspection::Check) has come in the feed, once it has started.
    pub(crate) inspected: [OnceLock<AtomicU64>; 2],
    pub(crate) counters: Counters,
    pub(crate) clock: Arc<dyn Clock>,
    /// When the service started, in Unix milliseconds.
    pub(crate) started_at: u64,
    /// The journal's newest commit at that time.
    pub(crate) commit_at_start: u64,
}

/// What a service has done since it started.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Counters {
    /// Runs opened.
    pub runs_opened: AtomicU64,
    /// Events made durable.
    pub events: AtomicU64,
    /// Open runs whose state was rebuilt by playing their log, because the cache lacked it.
    pub replays: AtomicU64,
    /// Logs that a worker has played for the service.
    pub worker_replays: AtomicU64,
    /// Logs that were meant for a worker, and that the service had to play itself.
    pub worker_fallbacks: AtomicU64,
}

impl Service {
    /// The journal.
    pub fn journal(&self) -> &Journal {
        &self.access.journal
    }

    /// The journal as the command line's commands use it.
    pub fn access(&self) -> &LocalJournal {
        &self.access
    }

    /// The games.
    pub fn registry(&self) -> &Registry {
        &self.access.registry
    }

    /// What it has done since it started.
    pub fn counters(&self) -> &Counters {
        &self.counters
    }

    /// How many workers are ready to play logs for it.
    pub fn workers(&self) -> usize {
        self.settings.workers.as_ref().map_or(0, |workers| workers.count())
    }

    /// How many open runs are in memory.
    pub fn cached_runs(&self) -> usize {
        self.cache.len()
    }

    /// A backend key that lasts until the service stops, for commands on this machine.
    pub fn local_key(&self) -> &str {
        &self.secrets.local_key
    }

    /// The name of the player in a seat of a run, unless a restore has lost the run.
    pub fn player_in(&self, run: Hash, seat: u8) -> Result<Option<String>> {
        Ok(self.journal().info(run)?.and_then(|info| info.players.into_iter().nth(seat.into())))
    }

    /// The name whose share of the service that seat's requests use. It is the player's, unless they are a guest.
    pub fn share_holder(&self, run: Hash, seat: u8) -> Result<Option<String>> {
        Ok(self
            .journal()
            .info(run)?
            .and_then(|info| reserved_names::share_holder(&info.players, seat.into())))
    }

    /// Takes note that a whole command has come for the run whose id begins with `run`. It is judged as of now,
    /// however long it then waits. This does not block.
    pub fn command_arrives(&self, caller: &Caller, run: &str) -> Arrival {
        let run = match caller {
            Caller::Player { run, .. } => run.to_string(),
            _ => run.to_lowercase(),
        };
        self.arrivals.add(Request::Command(run), self.now())
    }

    /// The same for a log that has begun to come. Call [`Arrival::complete`] when it is whole.
    pub fn log_arrives(&self, caller: &Caller) -> Arrival {
        let run = if let Caller::Player { run, .. } = *caller { Some(run) } else { None };
        self.arrivals.add(Request::Log(run), self.now())
    }

    /// Call this before you stop with requests unanswered. A log that had come whole can then be sent again for
    /// five minutes after the next start, and is judged as of when it first came.
    pub fn save_arrivals(&self) -> std::io::Result<()> {
        self.arrivals.save(self.now())
    }

    /// Sets the one function that is called with a run's id whenever new events of that run are durable.
    pub fn on_run_changed(&self, notify: impl Fn(Hash) + Send + Sync + 'static) {
        self.on_run_changed.set(Box::new(notify)).ok();
    }

    /// The time in Unix milliseconds.
    pub(crate) fn now(&self) -> u64 {
        self.clock.now()
    }

    /// An id for a key, a pass or a webhook: 24 random hex digits.
    pub(crate) fn new_id(&self) -> String {
        hex::encode(&self.journal().random_id()[..12])
    }

    pub(crate) fn random_seed(&self) -> Result<Seed> {
        system::random_bytes().map(Seed).map_err(|error| Error::internal("no_randomness", error))
    }

    /// Whether a run's seed is still a secret from its players.
    pub(crate) fn is_withheld(&self, run: &RunInfo) -> Result<bool> {
        challenge::is_withheld(self.journal(), run, &self.header(run)?, || {
            self.access.time_for_secrets()
        })
    }

    /// Whether an open run was already open in a backup that has been restored. It may have gone
    /// further than the journal knows, so it has to be voided.
    pub(crate) fn was_open_in_backup(&self, open: &RunInfo) -> bool {
        self.journal().restored().is_some_and(|restored| open.number <= restored.runs)
    }

    /// The id of the run whose id begins with `prefix`, if the caller has access to that run.
    pub fn run_id(&self, caller: &Caller, prefix: &str) -> Result<Hash> {
        match *caller {
            Caller::Key(_) => prefix.parse().or_else(|_| Ok(self.journal().find(prefix)?.id)),
            Caller::Player { run, .. } if run.to_string().starts_with(&prefix.to_lowercase()) => {
                Ok(run)
            }
            _ => Err(Caller::other_run()),
        }
    }

    pub(crate) fn info(&self, run: Hash) -> Result<RunInfo> {
        let missing = || Error::not_found("no_such_run", format_args!("there is no run {run}"));
        self.journal().info(run)?.ok_or_else(missing)
    }

    /// Every run of a player, the oldest first.
    pub(crate) fn runs_of(&self, player: &str) -> Result<Vec<RunInfo>> {
        let mut filter = Filter::default();
        filter.player = Some(player.to_owned());
        Ok(self.journal().list(&filter)?)
    }

    /// A run's header. If its log is gone, that has only the rules, the custody and the challenge.
    pub(crate) fn header(&self, run: &RunInfo) -> Result<Header> {
        Outline::header_of(self.journal(), run)
    }

    pub(crate) fn read_log(&self, run: &RunInfo) -> Result<UnverifiedLog> {
        read(&self.journal().bytes(run)?)
    }

    pub(crate) fn note<T: Serialize + DeserializeOwned>(&self, key: &[u8]) -> Result<Option<T>> {
        self.journal().note(key)?.map(|bytes| keys::decode(&bytes)).transpose()
    }

    /// Every version of every game: those of this build, and those that the journal stores.
    pub fn games(&self) -> Result<Vec<GameInfo>> {
        self.registry().games().map_err(|cause| Error::internal("journal_error", cause))
    }

    /// The rules that a stored run is played by.
    pub(crate) fn rules_of(&self, header: &Header) -> Result<&Ruleset> {
        self.registry().for_header(header).map_err(|lack| Error::conflict(lack.code(), lack))
    }

    /// The rules for a new run: the version that is asked for, or else the newest that is allowed.
    pub(crate) fn allowed(&self, name: &str, version: Option<u32>) -> Result<&Ruleset> {
        let allow = &self.settings.allow;
        let lacking = |lack: Unsupported| Error::refused(lack.code(), lack);
        let newest = self.registry().latest(name).map_err(lacking)?.identity().version;
        let listed = allow.iter().filter(|(allowed, _)| allowed == name);
        let listed = listed.map(|(_, version)| version.unwrap_or(newest));
        let versions: Vec<u32> = listed.chain(allow.is_empty().then_some(newest)).collect();
        let version = version.or(versions.iter().copied().max()).unwrap_or(newest);
        let ruleset = self.registry().version(name, version).map_err(lacking)?;
        if !versions.contains(&version) {
            let detail = format!("this service opens no runs of `{name}` {version}");
            return Err(Error::refused("version_not_allowed", detail));
        }
        Ok(ruleset)
    }
}

/// Refuses to referee a real-time game, or one that does not say what a player may see.
pub(crate) fn check_custody(ruleset: &Ruleset, custody: Custody) -> Result<()> {
    if custody == Custody::Refereed && ruleset.tick_rate().is_some() {
        return Err(Error::refused(
            "real_time",
            "a real-time game cannot be refereed; give it a ticket",
        ));
    }
    if custody == Custody::Refereed && !ruleset.has_view() {
        return Err(Refusal::no_view().into());
    }
    Ok(())
}

/// Decodes a binary log that came from the journal.
pub(crate) fn read(log: &[u8]) -> Result<UnverifiedLog> {
    binary::read(log, 0).map_err(|error| Error::internal("journal_error", error))
}
