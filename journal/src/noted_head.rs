//! A note of the newest commit, in a file outside the journal's folder. A copy of the folder that is put back is a
//! sound journal, so only something that was kept elsewhere can show that the journal has been further.
//!
//! ```text
//! note = hash of the journal id ‖ " " ‖ commit ‖ " " ‖ head ‖ "\n"
//! ```

use std::fs::{self, File};
use std::io::{self, ErrorKind, Seek, Write};
use std::path::Path;
use std::sync::Arc;

use reprise_engine::Hash;

use crate::error::StoreError;
use crate::{Error, Journal, Position};

impl Journal {
    /// The commit that `file` has noted of this journal, if the journal lacks it.
    pub fn lacks_noted_head(&self, file: &Path) -> Result<Option<Position>, Error> {
        let bytes = match fs::read(file) {
            Err(error)
                if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) =>
            {
                return Ok(None);
            }
            bytes => bytes.map_err(|cause| StoreError::Io(cause).at(file))?,
        };
        let read = || {
            let rest = str::from_utf8(&bytes).ok()?.trim().strip_prefix(&self.public_id())?;
            let (commit, head) = rest.trim().split_once(' ')?;
            Some(Position { commit: commit.parse().ok()?, head: head.parse().ok()? })
        };
        let Some(noted) = read() else { return Ok(None) };
        Ok((self.position(noted.commit)? != Some(noted)).then_some(noted))
    }

    /// Notes the head in `file`, now and after every commit. The file is never synced, so after a power cut it can be
    /// behind the journal, but never ahead.
    pub fn note_heads_in(&self, file: &Path) -> io::Result<()> {
        file.parent().map_or(Ok(()), fs::create_dir_all)?;
        let file = File::create(file)?;
        let id = self.public_id();
        let note = move |Position { commit, head }| {
            let mut file = &file;
            file.rewind()?;
            file.write_all(format!("{id} {commit} {head}\n").as_bytes())
        };
        note(self.head())?;
        let store = Arc::downgrade(&self.store);
        self.on_commit(move || {
            let head = store.upgrade().map(|store| store.snapshot().index.counters.position());
            head.map(&note);
            true
        });
        Ok(())
    }

    /// The journal id itself is a secret.
    fn public_id(&self) -> String {
        format!("{:.32}", Hash::of("reprise journal 2 public id", &self.store.journal_id))
    }
}
