//! The fence on the folder that a planned move leaves behind.
//!
//! The fence is the file `moved`. It is no commit, because the journal at the new place has the same commits.

use std::path::Path;
use std::{fs, io};

use crate::system;

const FILE: &str = "moved";
const TEXT: &str =
    "This journal has moved, and takes no writes. `reprise journal cancel-move` undoes that.\n";

pub(crate) fn exists(dir: &Path) -> io::Result<bool> {
    dir.join(FILE).try_exists()
}

pub(crate) fn create(dir: &Path) -> io::Result<()> {
    system::write_secret(&dir.join(FILE), TEXT.as_bytes())
}

pub(crate) fn remove(dir: &Path) -> io::Result<()> {
    fs::remove_file(dir.join(FILE))?;
    system::sync_dir(dir)
}
