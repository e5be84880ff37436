//! How far the copy of the journal has come.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use reprise_journal::{Journal, Removal, RemovalCause};

use crate::Result;

/// How far the copy has come.
pub struct Progress {
    pub(crate) journal: Arc<Journal>,
    /// The last commit that the stream is known to have.
    commit: AtomicU64,
    /// The number of the last erasure that is known to be carried out in NATS.
    erased: AtomicU64,
    is_up: AtomicBool,
    has_been_up: AtomicBool,
    erasures: Mutex<Erasures>,
}

/// The erasures among the journal's first removals.
#[derive(Default)]
struct Erasures {
    seen: u64,
    all: Vec<Removal>,
}

impl Progress {
    pub(crate) fn new(journal: Arc<Journal>) -> Self {
        let erasures = Mutex::default();
        Self {
            journal,
            commit: 0.into(),
            erased: 0.into(),
            is_up: false.into(),
            has_been_up: false.into(),
            erasures,
        }
    }

    /// How many commits the stream is not known to have.
    pub fn lag(&self) -> u64 {
        self.journal.head().commit.saturating_sub(self.commit.load(Ordering::Relaxed))
    }

    /// How many erasures are not known to be carried out in NATS. If the journal cannot be read, prunings count too.
    pub fn erasure_lag(&self) -> u64 {
        let removals = self.journal.removals().saturating_sub(self.erased.load(Ordering::Relaxed));
        self.pending_erasures().map_or(removals, |pending| pending.len() as u64)
    }

    pub(crate) fn has_been_up(&self) -> bool {
        self.has_been_up.load(Ordering::Relaxed)
    }

    /// Whether commits can be published now, or read by a standby.
    pub fn is_up(&self) -> bool {
        self.is_up.load(Ordering::Relaxed)
    }

    /// The erasures that NATS still has to get, the oldest first.
    pub(crate) fn pending_erasures(&self) -> Result<Vec<Removal>> {
        let mut erasures = self.erasures.lock().unwrap_or_else(PoisonError::into_inner);
        while erasures.seen < self.journal.removals() {
            let removal = self.journal.removal(erasures.seen + 1)?;
            erasures.all.extend(removal.filter(|it| it.cause == RemovalCause::Erasure));
            erasures.seen += 1;
        }
        let erased = self.erased.load(Ordering::Relaxed);
        let done = erasures.all.partition_point(|erasure| erasure.number <= erased);
        Ok(erasures.all[done..].to_vec())
    }

    pub(crate) fn set_commit(&self, commit: u64) {
        self.commit.store(commit, Ordering::Relaxed);
    }

    pub(crate) fn set_erased(&self, erased: u64) {
        self.erased.store(erased, Ordering::Relaxed);
    }

    /// Returns whether it was up before.
    pub(crate) fn set_up(&self, is_up: bool) -> bool {
        self.has_been_up.fetch_or(is_up, Ordering::Relaxed);
        self.is_up.swap(is_up, Ordering::Relaxed)
    }
}
