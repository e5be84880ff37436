//! Live runs between commands: the newest in memory, and the others as files of saved state. So
//! memory is bounded, and no append plays its run again. The files last for one process.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{fs, io};

use lru::LruCache;
use reprise_core::log::Header;
use reprise_core::{Hash, Registry};
use reprise_verifier::guarded;

use crate::blame::Seat;
use crate::keys;
use crate::live::{Live, Terms};

const FOLDER: &str = "live";

type Saved = (Header, Terms, Vec<Seat>, u64, Hash, Vec<u8>);

pub(crate) struct Cache {
    /// Its lock also covers the files, so a run is always in one place or the other.
    memory: Mutex<LruCache<Hash, Live>>,
    folder: PathBuf,
}

impl Cache {
    pub(crate) fn new(journal: &Path, capacity: NonZeroUsize) -> io::Result<Self> {
        let folder = journal.join(FOLDER);
        if folder.exists() {
            fs::remove_dir_all(&folder)?;
        }
        let mut private = fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut private, 0o700);
        private.recursive(false).create(&folder)?;
        let mut memory = LruCache::unbounded();
        memory.resize(capacity);
        Ok(Self { memory: Mutex::new(memory), folder })
    }

    fn memory(&self) -> MutexGuard<'_, LruCache<Hash, Live>> {
        self.memory.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn len(&self) -> usize {
        self.memory().len()
    }

    /// Keeps a run whose state is that of the journal. One that cannot be saved is played again.
    pub(crate) fn put(&self, live: Live) {
        let mut memory = self.memory();
        let Some((id, old)) = memory.push(live.id, live) else { return };
        let Ok(Ok(state)) = guarded(|| old.run.save()) else { return };
        let saved: Saved = (old.header, old.terms, old.seats, old.last_event_at, old.stored, state);
        let Ok(bytes) = keys::encode(&saved) else { return };
        let sum = blake3::hash(&bytes);
        if let Err(error) = fs::write(self.file(id), [sum.as_bytes(), &bytes[..]].concat()) {
            tracing::warn!(cause = %error, "a live run is not saved");
        }
    }

    pub(crate) fn take(&self, id: Hash, registry: &Registry) -> Option<Live> {
        let mut memory = self.memory();
        if let Some(live) = memory.pop(&id) {
            return Some(live);
        }
        let bytes = fs::read(self.file(id)).ok()?;
        fs::remove_file(self.file(id)).ok();
        drop(memory);

        let (_, bytes) =
            bytes.split_first_chunk::<32>().filter(|it| blake3::hash(it.1) == *it.0)?;
        let (header, terms, seats, last_event_at, head, state): Saved = keys::decode(bytes).ok()?;
        let mut live =
            Live::start(registry.for_header(&header).ok()?, header, terms, last_event_at).ok()?;
        guarded(|| live.run.restore(&state)).ok()?.ok()?;
        live.seats = seats;
        live.stand_at(head);
        Some(live)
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
