//! The discovery file, by which commands on this machine find the service that holds a journal.
//!
//! The service holds a lock for as long as the file is valid. A file that a crash has left is not
//! locked, so a command never sends its key to some other program that has taken the port.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use reprise_journal::system;

const FILE: &str = "service";
const LOCK: &str = "service.lock";

/// Removes the file when it is dropped.
pub(crate) struct DiscoveryFile {
    path: PathBuf,
    _lock: File,
}

impl DiscoveryFile {
    pub(crate) fn write(dir: &Path, url: &str, key: &str) -> io::Result<Self> {
        let path = dir.join(FILE);
        system::write_secret(&path, format!("{url} {key}\n").as_bytes())?;
        let lock = File::create(dir.join(LOCK))?;
        lock.lock()?;
        Ok(Self { path, _lock: lock })
    }
}

impl Drop for DiscoveryFile {
    fn drop(&mut self) {
        fs::remove_file(&self.path).ok();
    }
}

/// The URL and key of the service that holds the journal in `dir`.
pub(crate) fn find(dir: &Path) -> Option<(String, String)> {
    let Err(TryLockError::WouldBlock) = File::open(dir.join(LOCK)).ok()?.try_lock_shared() else {
        return None;
    };
    let text = fs::read_to_string(dir.join(FILE)).ok()?;
    text.trim().split_once(' ').map(|(url, key)| (url.to_owned(), key.to_owned()))
}
