//! The file in which a service notes its journal's head, outside the journal's folder.

use std::io;
use std::path::PathBuf;

use etcetera::BaseStrategy;
use reprise_core::Hash;
use reprise_journal::Journal;

use crate::error::{Error, Result};

pub(crate) struct HeadFile(PathBuf);

impl HeadFile {
    /// `given` is what `--head-file` names. A service whose user has no home can run without one.
    pub(crate) fn open(given: Option<PathBuf>, journal: &Journal) -> Result<Option<Self>> {
        let open = |path: PathBuf| journal.check_head_file(&path).map(|()| Some(Self(path)));
        match given {
            Some(path) => open(path.clone()).map_err(|cause| {
                Error::usage(format_args!("--head-file {}: {cause}", path.display()))
            }),
            None => default_path(journal).and_then(open).or_else(|cause| {
                tracing::warn!(%cause, "the journal's head cannot be noted; give --head-file");
                Ok(None)
            }),
        }
    }

    /// The one that a service has kept for this journal without `--head-file`, if any has.
    pub(crate) fn find(journal: &Journal) -> Option<Self> {
        default_path(journal).ok().filter(|path| path.exists()).map(Self)
    }

    /// The file beside it, in which the service lists what a restore must not undo.
    pub(crate) fn removals_file(&self) -> PathBuf {
        self.0.with_added_extension("removals")
    }

    /// Makes a journal that lacks the noted head count as restored.
    pub(crate) fn check(&self, journal: &Journal) -> Result<()> {
        if let Some(noted) = journal.lacks_noted_head(&self.0)? {
            tracing::warn!(
                noted = noted.commit,
                has = journal.head().commit,
                "the journal lacks commits that it has had, so it counts as restored from a backup"
            );
            journal.mark_restored()?;
        }
        Ok(())
    }

    /// Notes every head from now on. A full disk is no reason to stop serving.
    pub(crate) fn keep(self, journal: &Journal) {
        if let Err(cause) = journal.note_heads_in(&self.0) {
            tracing::warn!(%cause, "the journal's head cannot be noted");
        }
    }
}

/// Each folder has a file of its own, so a copy that is served beside the original is left alone.
fn default_path(journal: &Journal) -> io::Result<PathBuf> {
    let user = etcetera::choose_base_strategy().map_err(io::Error::other)?;
    let folder = journal.dir().canonicalize()?;
    let name = Hash::of("reprise 2 head file", folder.as_os_str().as_encoded_bytes());
    Ok(user.state_dir().unwrap_or(user.data_dir()).join(format!("reprise/heads/{name:.32}")))
}
