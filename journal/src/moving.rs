//! The files that go along with the commits in a planned move.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::Path;

use crate::{keys, restored, system};

/// All that a restart finds in the folder besides the commits. The last three are the service's.
const CARRIED: [&str; 5] =
    [keys::FILE, restored::FILE, "token-secret", "backend-key", "interrupted"];

/// The names and contents of files of a journal's folder.
pub(crate) type Files = Vec<(String, Vec<u8>)>;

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
