//! Holds open runs between commands, so that a command does not replay its run from the start. The
//! most recently used runs stay in memory, and the others are saved as files, which bounds memory.
//! The files are deleted when the service stops or starts.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{fs, io};

use lru::LruCache;
use reprise_core::log::Header;
use reprise_core::{ChainedRun, Hash, Registry, Run, catch_panic};
use reprise_journal::system;
use serde::{Deserialize, Serialize};

use crate::blame::Activity;
use crate::keys;
use crate::live::{LiveRun, Terms};
use crate::pairing::Pairing;
use crate::settings::Settings;

const FOLDER: &str = "live";

/// A run in a file, after a hash of these bytes.
#[derive(Serialize, Deserialize)]
struct Saved {
    header: Header,
    terms: Terms,
    pairing: Option<Pairing>,
    activity: Activity,
    head: Hash,
    state: Vec<u8>,
}

/// Runs of modules have a bound of their own, since each holds instances of megabytes.
struct Memory {
    compiled_in: LruCache<Hash, LiveRun>,
    modules: LruCache<Hash, LiveRun>,
    /// For each run whose state was dropped after a failure, its head and its players' times.
    activities: HashMap<Hash, (Hash, Activity)>,
}

pub(crate) struct Cache {
    /// Its lock also covers the files, so a run is always in one place or the other.
    memory: Mutex<Memory>,
    folder: PathBuf,
}

impl Cache {
    pub(crate) fn new(journal: &Path, settings: &Settings) -> io::Result<Self> {
        let folder = journal.join(FOLDER);
        if folder.exists() {
            fs::remove_dir_all(&folder)?;
        }
        system::create_private_dir(&folder)?;
        let mut memory = Memory {
            compiled_in: LruCache::unbounded(),
            modules: LruCache::unbounded(),
            activities: HashMap::new(),
        };
        memory.compiled_in.resize(settings.live_runs);
        memory.modules.resize(settings.live_module_runs.min(settings.live_runs));
        Ok(Self { memory: Mutex::new(memory), folder })
    }

    fn memory(&self) -> MutexGuard<'_, Memory> {
        self.memory.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn len(&self) -> usize {
        let memory = self.memory();
        memory.compiled_in.len() + memory.modules.len()
    }

    /// Keeps a run all of whose events are stored. If that pushes another run out of memory and it
    /// cannot be saved, it is dropped, and is rebuilt from its log when next needed.
    pub(crate) fn put(&self, live: LiveRun) {
        let mut memory = self.memory();
        let runs =
            if live.ruleset.is_module() { &mut memory.modules } else { &mut memory.compiled_in };
        let Some((id, old)) = runs.push(live.id, live) else { return };
        let Ok(Ok(state)) = catch_panic(|| old.chained.run().save()) else { return };
        let LiveRun { header, terms, pairing, activity, stored_head: head, .. } = old;
        let saved = Saved { header, terms, pairing, activity, head, state };
        let Ok(bytes) = keys::encode(&saved) else { return };
        let sum = blake3::hash(&bytes);
        if let Err(error) = fs::write(self.file(id), [sum.as_bytes(), &bytes[..]].concat()) {
            tracing::warn!(cause = %error, "a live run is not saved");
        }
    }

    pub(crate) fn take(&self, id: Hash, registry: &Registry) -> Option<LiveRun> {
        let mut memory = self.memory();
        if let Some(live) = memory.compiled_in.pop(&id).or_else(|| memory.modules.pop(&id)) {
            return Some(live);
        }
        let bytes = fs::read(self.file(id)).ok()?;
        fs::remove_file(self.file(id)).ok();
        drop(memory);

        let (_, bytes) =
            bytes.split_first_chunk::<32>().filter(|(sum, rest)| blake3::hash(rest) == **sum)?;
        let Saved { header, terms, pairing, activity, head, state } = keys::decode(bytes).ok()?;
        let ruleset = registry.for_header(&header).ok()?;
        let restore = || {
            let mut run = Run::start(ruleset, &header).ok()?;
            run.restore(&state).ok().map(|()| run)
        };
        let chained = ChainedRun::resume(catch_panic(restore).ok()??, head);
        Some(LiveRun { pairing, ..LiveRun::stored(ruleset, header, terms, chained, activity) })
    }

    /// Drops whatever it has of a run, in memory and on the disk.
    pub(crate) fn forget(&self, id: Hash) {
        let mut memory = self.memory();
        memory.compiled_in.pop(&id);
        memory.modules.pop(&id);
        memory.activities.remove(&id);
        fs::remove_file(self.file(id)).ok();
    }

    /// Keeps the times of a run whose state has to be dropped. The log does not hold them, so a player who can
    /// make the rules fail could otherwise reset the deadline, and the time that they have used.
    pub(crate) fn keep_activity(&self, id: Hash, head: Hash, activity: Activity) {
        self.memory().activities.insert(id, (head, activity));
    }

    pub(crate) fn take_activity(&self, id: Hash, head: Hash) -> Option<Activity> {
        let (kept_head, activity) = self.memory().activities.remove(&id)?;
        (kept_head == head).then_some(activity)
    }

    fn file(&self, id: Hash) -> PathBuf {
        self.folder.join(id.to_string())
    }
}

impl Drop for Cache {
    fn drop(&mut self) {
        fs::remove_dir_all(&self.folder).ok();
    }
}
