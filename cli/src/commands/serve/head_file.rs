//! The file in which a service notes its journal's head, outside the journal's folder.

use std::io;
use std::path::PathBuf;

use etcetera::BaseStrategy;
use reprise_core::Hash;
use reprise_journal::Journal;

use crate::error::{Error, Result};

pub(crate) struct HeadFile {
    /// What `--head-file` names.
    given: Option<PathBuf>,
}

impl HeadFile {
    pub(super) fn new(given: Option<PathBuf>) -> Self {
        Self { given }
    }

    /// By default each folder has a file of its own, so a copy that is served beside the original is left alone.
    fn path(&self, journal: &Journal) -> io::Result<PathBuf> {
        if let Some(given) = &self.given {
            return Ok(given.clone());
        }
        let user = etcetera::choose_base_strategy().map_err(io::Error::other)?;
        let folder = journal.dir().canonicalize()?;
        let name = Hash::of("reprise 2 head file", folder.as_os_str().as_encoded_bytes());
        Ok(user.state_dir().unwrap_or(user.data_dir()).join(format!("reprise/heads/{name:.32}")))
    }

    /// Makes a journal that lacks the noted head count as restored.
    pub(super) fn check(&self, journal: &Journal) -> Result<()> {
        let Some(path) = self.path(journal).ok().filter(|path| path.exists()) else {
            return Ok(());
        };
        if let Some(noted) = journal.lacks_noted_head(&path)? {
            tracing::warn!(
                noted = noted.commit,
                has = journal.head().commit,
                "the journal lacks commits that it has had, so it counts as restored from a backup"
            );
            journal.mark_restored()?;
        }
        Ok(())
    }

    /// Notes every head from now on. A service whose user has no home can still run.
    pub(super) fn keep(self, journal: &Journal) -> Result<()> {
        let Err(cause) = self.path(journal).and_then(|path| journal.note_heads_in(&path)) else {
            return Ok(());
        };
        if let Some(given) = self.given {
            return Err(Error::io(given.display(), cause));
        }
        tracing::warn!(%cause, "the journal's head cannot be noted; give --head-file");
        Ok(())
    }
}
