//! A file outside the journal's folder that lists its erasures and its revoked receipt keys. An older backup lacks
//! those, so the service applies the list again after a restore.

use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use reprise_journal::{Journal, system};
use serde::{Deserialize, Serialize};

use crate::erasure::Erasure;

/// What the file holds, as JSON. It is a stored format, which `journal erasures --apply` reads too.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Removals {
    pub(crate) erasures: Vec<Erasure>,
    /// Each one's `kid`.
    pub(crate) revoked_receipt_keys: BTreeSet<String>,
}

pub(crate) struct RemovalsFile {
    path: PathBuf,
    writing: Mutex<()>,
}

impl RemovalsFile {
    pub(crate) fn new(path: PathBuf) -> Self {
        Self { path, writing: Mutex::default() }
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    /// A file that is missing lists nothing.
    pub(crate) fn read(&self) -> io::Result<Removals> {
        let read = match fs::read(&self.path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Removals::default()),
            bytes => bytes.and_then(|bytes| Ok(serde_json::from_slice(&bytes)?)),
        };
        read.map_err(|cause| {
            io::Error::new(cause.kind(), format!("{}: {cause}", self.path.display()))
        })
    }

    /// Adds what the journal has and the file lacks. Nothing is ever taken out, since a newer backup may be restored
    /// after an older one. A failure is only logged, because the journal already has the change.
    pub(crate) fn update(&self, journal: &Journal) {
        if let Err(cause) = self.try_update(journal) {
            tracing::error!(%cause, "erasures and revoked receipt keys cannot be noted outside the journal");
        }
    }

    fn try_update(&self, journal: &Journal) -> io::Result<()> {
        let _writing = self.writing.lock().unwrap_or_else(PoisonError::into_inner);
        let mut removals = match self.read() {
            Err(cause)
                if [ErrorKind::InvalidData, ErrorKind::UnexpectedEof].contains(&cause.kind()) =>
            {
                tracing::warn!(%cause, "the list of removals is set aside as .damaged, and written again");
                fs::rename(&self.path, self.path.with_added_extension("damaged"))?;
                Removals::default()
            }
            read => read?,
        };
        let mut erasures = Erasure::all(journal).map_err(io::Error::other)?;
        let listed: HashSet<&Erasure> = removals.erasures.iter().collect();
        erasures.retain(|erasure| !listed.contains(erasure));
        let mut is_changed = !erasures.is_empty();
        removals.erasures.extend(erasures);
        for key in journal.revoked_keys().map_err(io::Error::other)? {
            is_changed |= removals.revoked_receipt_keys.insert(key.kid);
        }
        if is_changed {
            system::write_secret(&self.path, &serde_json::to_vec(&removals)?)?;
        }
        Ok(())
    }
}
