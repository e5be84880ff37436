//! The files that go along with the commits in a planned move, and to a standby.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::Path;

use crate::{keys, restored, system};

/// All that a restart finds in the folder besides the commits. The last three are the service's.
pub(crate) const FOR_A_MOVE: &[&str] =
    &[keys::FILE, restored::FILE, "token-secret", "backend-key", "interrupted"];
/// A standby has been given the token secret.
pub(crate) const FOR_STANDBYS: &[&str] =
    &[keys::FILE, restored::FILE, "backend-key", "interrupted"];

/// The names and contents of files of a journal's folder.
pub type Files = Vec<(String, Vec<u8>)>;

pub(crate) fn read_files(dir: &Path, names: &[&str]) -> io::Result<Files> {
    let mut files = Vec::new();
    for &name in names {
        match fs::read(dir.join(name)) {
            Err(error) if error.kind() == ErrorKind::NotFound => {}
            bytes => files.push((name.to_owned(), bytes?)),
        }
    }
    Ok(files)
}

/// Makes a journal's folder hold those of the named files that are in `files`, and no others. A name that is
/// not one of them is never used as a path.
pub(crate) fn write_files(dir: &Path, names: &[&str], files: &Files) -> io::Result<()> {
    for &name in names {
        let path = dir.join(name);
        match files.iter().find(|(carried, _)| carried == name) {
            Some((_, bytes)) => system::write_secret(&path, bytes)?,
            None if path.try_exists()? => fs::remove_file(path)?,
            None => {}
        }
    }
    system::sync_dir(dir)
}
