//! What every request shares. All of it blocks, and runs off the async threads.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::{SystemTime, UNIX_EPOCH};

use reprise_core::log::{Draft, Header, binary};
use reprise_core::{Hash, Registry, Ruleset, Seed};
use reprise_journal::{Journal, RunInfo};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::archive::Local;
use crate::cache::Cache;
use crate::http::Metrics;
use crate::locks::Locks;
use crate::nats::mirror::Progress;
use crate::problem::{Problem, Result};
use crate::secrets::{self, Caller, Secrets};
use crate::{Config, keys};

pub(crate) struct Service {
    pub(crate) archive: Local,
    pub(crate) config: Config,
    pub(crate) secrets: Secrets,
    pub(crate) cache: Cache,
    pub(crate) locks: Locks,
    pub(crate) metrics: Metrics,
    pub(crate) mirror: Progress,
    /// The time and the journal's commit at the start.
    pub(crate) started: (u64, u64),
    pub(crate) is_stopping: AtomicBool,
    clock: AtomicU64,
}

impl Service {
    pub(crate) fn new(archive: Local, config: Config, secrets: Secrets, cache: Cache) -> Self {
        let started = (system_time(), archive.journal.head().commit);
        let (locks, metrics, mirror, is_stopping, clock) = Default::default();
        Self {
            archive,
            config,
            secrets,
            cache,
            locks,
            metrics,
            mirror,
            started,
            is_stopping,
            clock,
        }
    }

    pub(crate) fn journal(&self) -> &Journal {
        &self.archive.journal
    }

    pub(crate) fn registry(&self) -> &Registry {
        &self.archive.registry
    }

    /// Unix milliseconds. It never steps back, so a challenge whose seed is out stays closed.
    pub(crate) fn now(&self) -> u64 {
        let now = system_time();
        self.clock.fetch_max(now, Ordering::Relaxed).max(now)
    }

    pub(crate) fn random_seed(&self) -> Result<Seed> {
        secrets::random().map(Seed).map_err(|error| Problem::internal("no_randomness", error))
    }

    /// The id of the run that a path names, if the caller may have it.
    pub(crate) fn run_id(&self, caller: &Caller, prefix: &str) -> Result<Hash> {
        match *caller {
            Caller::Backend => prefix.parse().or_else(|_| Ok(self.journal().find(prefix)?.id)),
            Caller::Player { run, .. } if run.to_string().starts_with(&prefix.to_lowercase()) => {
                Ok(run)
            }
            _ => Err(Caller::not_theirs()),
        }
    }

    pub(crate) fn info(&self, run: Hash) -> Result<RunInfo> {
        let missing = || Problem::not_found("no_such_run", format_args!("there is no run {run}"));
        self.journal().info(run)?.ok_or_else(missing)
    }

    pub(crate) fn header(&self, run: &RunInfo) -> Result<Header> {
        Ok(read(&self.journal().start_of(run)?)?.header)
    }

    pub(crate) fn draft(&self, run: &RunInfo) -> Result<Draft> {
        read(&self.journal().bytes(run)?)
    }

    pub(crate) fn note<T: Serialize + DeserializeOwned>(&self, key: &[u8]) -> Result<Option<T>> {
        self.journal().note(key)?.map(|bytes| keys::decode(&bytes)).transpose()
    }

    /// The rules that a stored run is played by.
    pub(crate) fn rules_of(&self, header: &Header) -> Result<&Ruleset> {
        self.registry().for_header(header).map_err(|lack| Problem::conflict(lack.code(), lack))
    }

    /// The rules for a new run: the version that is asked for, or else the newest that is allowed.
    pub(crate) fn allowed(&self, name: &str, version: Option<u32>) -> Result<&Ruleset> {
        let (registry, allow) = (self.registry(), &self.config.allow);
        let lacking = |lack: reprise_core::Unsupported| Problem::refused(lack.code(), lack);
        let newest = registry.latest(name).map_err(lacking)?.identity().version;
        let listed = allow.iter().filter(|it| it.0 == name).map(|it| it.1.unwrap_or(newest));
        let versions: Vec<u32> = listed.chain(allow.is_empty().then_some(newest)).collect();
        let version = version.or(versions.iter().copied().max()).unwrap_or(newest);
        let ruleset = registry.version(name, version).map_err(lacking)?;
        if !versions.contains(&version) {
            let detail = format!("this service opens no runs of `{name}` {version}");
            return Err(Problem::refused("version_not_allowed", detail));
        }
        Ok(ruleset)
    }
}

/// Reads bytes from the journal.
pub(crate) fn read(log: &[u8]) -> Result<Draft> {
    binary::read(log, 0).map_err(|error| Problem::internal("journal_error", error))
}

pub(crate) fn system_time() -> u64 {
    SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |time| time.as_millis() as u64)
}

/// Unix milliseconds as RFC 3339.
pub(crate) fn time(milliseconds: u64) -> String {
    let time =
        i64::try_from(milliseconds).ok().and_then(|it| jiff::Timestamp::from_millisecond(it).ok());
    format!("{:.3}", time.unwrap_or(jiff::Timestamp::MAX))
}
