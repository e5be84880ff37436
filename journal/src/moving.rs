//! The files that go along with the commits in a planned move, to a standby, and in a salvage that loses nothing.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::Path;

use crate::{Membership, keys, restored, system};

const TOKEN_SECRET: &str = "token-secret";

/// All that a restart finds in the folder besides the commits. The last three are the service's.
pub(crate) const FOR_A_MOVE: &[&str] =
    &[keys::FILE, restored::FILE, TOKEN_SECRET, "backend-key", "interrupted"];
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

/// Copies what lets a salvaged journal go on as after a restart. Any of it may be damaged. A new key can then sign
/// receipts, but without the token secret no player could finish an open run, so the journal counts as restored.
/// So does one that shares a stream, since another machine may have led after it.
pub(crate) fn copy_for_salvage(from: &Path, to: &Path) -> io::Result<()> {
    let mut files = Files::new();
    let mut has_lost_tokens = false;
    for &name in FOR_A_MOVE {
        match read_files(from, &[name]) {
            Ok(_) if name == keys::FILE && keys::read(&from.join(name)).is_err() => {}
            Ok(file) => files.extend(file),
            Err(_) => has_lost_tokens |= name == TOKEN_SECRET,
        }
    }
    write_files(to, FOR_A_MOVE, &files)?;
    let is_shared = Membership::read(from).map_or(true, |it| it.is_some_and(|it| it.is_shared));
    if has_lost_tokens || is_shared { restored::mark(to) } else { restored::copy(from, to) }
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
