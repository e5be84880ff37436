//! A note of the newest commit, in a file outside the journal's folder. A copy of the folder that is put back is a
//! sound journal, so only something that was kept elsewhere can show that the journal has been further.
//!
//! ```text
//! note = "reprise head of " ‖ folder ‖ "\n" ‖ hash of the journal id ‖ " " ‖ commit ‖ " " ‖ head ‖ "\n"
//! ```

use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::path::Path;
use std::sync::Arc;

use reprise_engine::Hash;

use crate::error::StoreError;
use crate::{Error, Journal, Position};

const START: &str = "reprise head of ";

impl Journal {
    /// Fails unless [`note_heads_in`](Self::note_heads_in) can use `file`, and would overwrite nothing of value.
    pub fn check_head_file(&self, file: &Path) -> io::Result<()> {
        file.parent().map_or(Ok(()), fs::create_dir_all)?;
        let folder = self.dir().canonicalize()?;
        if std::path::absolute(file)?
            .ancestors()
            .any(|it| it.canonicalize().is_ok_and(|it| it == folder))
        {
            return Err(io::Error::other(
                "it is in the journal's folder, and would be put back with that",
            ));
        }
        let mut bytes = Vec::new();
        File::options()
            .create(true)
            .append(true)
            .read(true)
            .open(file)?
            .take(4096)
            .read_to_end(&mut bytes)?;
        let text = String::from_utf8_lossy(&bytes);
        match text.lines().next().and_then(|line| line.strip_prefix(START)).map(Path::new) {
            Some(other) if other != folder && other.exists() => Err(io::Error::other(format!(
                "it is the head file of the journal in {}; give this one another",
                other.display()
            ))),
            // A power cut can leave zeros.
            None if bytes.iter().any(|&byte| byte != 0) => {
                Err(io::Error::other("it is not a head file"))
            }
            _ => Ok(()),
        }
    }

    /// The commit that `file` has noted of this journal, if the journal lacks it.
    pub fn lacks_noted_head(&self, file: &Path) -> Result<Option<Position>, Error> {
        let bytes = fs::read(file).map_err(|cause| StoreError::Io(cause).at(file))?;
        let read = || {
            let rest =
                str::from_utf8(&bytes).ok()?.lines().nth(1)?.strip_prefix(&self.public_id())?;
            let (commit, head) = rest.trim().split_once(' ')?;
            Some(Position { commit: commit.parse().ok()?, head: head.parse().ok()? })
        };
        let Some(noted) = read() else { return Ok(None) };
        Ok((self.position(noted.commit)? != Some(noted)).then_some(noted))
    }

    /// Notes the head in `file`, now and after every commit. The file is never synced, so after a power cut it can be
    /// behind the journal, but never ahead.
    pub fn note_heads_in(&self, file: &Path) -> io::Result<()> {
        let file = File::create(file)?;
        let start =
            format!("{START}{}\n{}", self.dir().canonicalize()?.display(), self.public_id());
        let note = move |Position { commit, head }| {
            let mut file = &file;
            file.rewind()?;
            file.write_all(format!("{start} {commit} {head}\n").as_bytes())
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
