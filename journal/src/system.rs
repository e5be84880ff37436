//! What Reprise asks of the operating system besides the store: the time, random bytes, and files
//! that hold secrets. The service and the command line use these too.

#[cfg_attr(unix, path = "system/unix.rs")]
#[cfg_attr(windows, path = "system/windows.rs")]
mod platform;

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use std::time::{SystemTime, UNIX_EPOCH};

/// The time in Unix milliseconds. It can step back, if the system's clock is set back.
pub fn now() -> u64 {
    SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |time| time.as_millis() as u64)
}

/// Random bytes that are fit for seeds and keys.
pub fn random_bytes<const N: usize>() -> io::Result<[u8; N]> {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).map(|()| bytes).map_err(|error| io::Error::other(error.to_string()))
}

/// Reads a file that holds a secret, or returns `None` if there is no such file. A file that every
/// user can access is refused, because its secret may have leaked. Its group may have access, since
/// Kubernetes gives a pod's `fsGroup` access to every file of a volume. Windows' permissions are not checked.
pub fn read_secret(path: &Path) -> io::Result<Option<Vec<u8>>> {
    let bytes = match fs::read(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
        other => other?,
    };
    #[cfg(unix)]
    if std::os::unix::fs::PermissionsExt::mode(&fs::metadata(path)?.permissions()) & 0o007 != 0 {
        return Err(io::Error::other("every user has access to it; `chmod 600` it"));
    }
    Ok(Some(bytes))
}

/// Writes a file that only its owner can read. It is durable on return, and a crash leaves either
/// the old contents or the new. Only one writer may use a `path` at a time.
pub fn write_secret(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let unfinished = path.with_added_extension("new");
    let mut file = create_private(&unfinished)?;
    file.write_all(bytes)?;
    file.sync_all()?;
    drop(file);
    rename(&unfinished, path)?;
    path.parent().map_or(Ok(()), sync_dir)
}

/// Creates a file that only its owner can read, and fails if the name is taken. Close it before renaming it.
pub fn create_new_private(path: &Path) -> io::Result<File> {
    platform::create_new_private(path)
}

/// [`create_new_private`], in place of any file that a crash has left.
pub(crate) fn create_private(path: &Path) -> io::Result<File> {
    fs::remove_file(path).ok();
    create_new_private(path)
}

/// Creates a folder that only its owner can read, unless it is there.
pub fn create_private_dir(dir: &Path) -> io::Result<()> {
    platform::create_private_dir(dir)
}

/// Creates a folder that other users cannot change, unless it is there.
pub(crate) fn create_guarded_dir(dir: &Path) -> io::Result<()> {
    platform::create_guarded_dir(dir)
}

/// Renames a file or a folder, in place of any file that has the new name.
pub(crate) fn rename(from: &Path, to: &Path) -> io::Result<()> {
    platform::rename(from, to)
}

/// Removes a folder with all that it holds, if it is there.
pub(crate) fn remove_dir(dir: &Path) -> io::Result<()> {
    match fs::remove_dir_all(dir) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        removed => removed,
    }
}

/// Fills `bytes` from a place in a file that other threads may be reading too.
pub(crate) fn read_exact_at(file: &File, bytes: &mut [u8], offset: u64) -> io::Result<()> {
    platform::read_exact_at(file, bytes, offset)
}

/// Makes the names in a folder durable.
pub fn sync_dir(dir: &Path) -> io::Result<()> {
    platform::sync_dir(dir)
}
