//! A planned move: the fence on the folder that is left behind, and the files that go along with the commits.
//!
//! The fence is the file `moved`. It is no commit, because the journal at the new place has the same commits.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::Path;
use std::sync::atomic::Ordering;

use crate::error::StoreError;
use crate::{Error, Journal, keys, restored, system};

const FENCE: &str = "moved";
const FENCE_TEXT: &str =
    "This journal has moved, and takes no writes. `reprise journal cancel-move` undoes that.\n";
/// All that a restart finds in the folder besides the commits. The last three are the service's.
const CARRIED: [&str; 5] =
    [keys::FILE, restored::FILE, "token-secret", "backend-key", "interrupted"];

/// The names and contents of files of a journal's folder.
pub(crate) type Files = Vec<(String, Vec<u8>)>;

pub(crate) fn is_fenced(dir: &Path) -> io::Result<bool> {
    dir.join(FENCE).try_exists()
}

pub(crate) fn read_files(dir: &Path) -> io::Result<Files> {
    let mut files = Vec::new();
    for name in CARRIED {
        match fs::read(dir.join(name)) {
            Err(error) if error.kind() == ErrorKind::NotFound => {}
            bytes => files.push((name.to_owned(), bytes?)),
        }
    }
    Ok(files)
}

/// Makes a new journal's folder hold those of the carried files that are in `files`, and no others. A name that is
/// not one of them is never used as a path.
pub(crate) fn write_files(dir: &Path, files: &Files) -> io::Result<()> {
    for name in CARRIED {
        let path = dir.join(name);
        match files.iter().find(|(carried, _)| carried == name) {
            Some((_, bytes)) => system::write_secret(&path, bytes)?,
            None if path.try_exists()? => fs::remove_file(path)?,
            None => {}
        }
    }
    system::sync_dir(dir)
}

impl Journal {
    /// Whether the journal has been [fenced](Self::fence).
    pub fn is_fenced(&self) -> bool {
        self.fenced.load(Ordering::Acquire)
    }

    /// Makes every later write fail with [`Error::Moved`], also after a restart, so that the journal cannot go on in
    /// two places. It can still be read. No write may be under way.
    pub fn fence(&self) -> Result<(), Error> {
        let written = system::write_secret(&self.dir().join(FENCE), FENCE_TEXT.as_bytes());
        written.map_err(|cause| StoreError::Io(cause).at(self.dir()))?;
        self.fenced.store(true, Ordering::Release);
        Ok(())
    }

    /// Lets a fenced journal take writes again.
    pub fn unfence(&self) -> Result<(), Error> {
        let dir = self.dir();
        let removed = fs::remove_file(dir.join(FENCE)).and_then(|()| system::sync_dir(dir));
        removed.map_err(|cause| StoreError::Io(cause).at(dir))?;
        self.fenced.store(false, Ordering::Release);
        Ok(())
    }

    pub(crate) fn check_not_fenced(&self) -> Result<(), Error> {
        if self.is_fenced() { Err(Error::Moved { dir: self.dir().to_owned() }) } else { Ok(()) }
    }
}
