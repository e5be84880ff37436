//! The file `restored`, which records that the journal came from a backup. The backup may be older than the
//! lost journal, so a run that is open in it may have gone on since. This is a file and not a commit, because
//! a restored journal must have the same head as its backup.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::Path;

use crate::index::keys::Counters;
use crate::system;

pub(crate) const FILE: &str = "restored";
/// The word that follows the two numbers if the journal [keeps its keys](Restored::keeps_keys).
const KEEPS_KEYS: &str = "keeps-keys";

/// Creates the file empty. The next open fills in the number of runs, so that it covers all of them.
pub(crate) fn mark(dir: &Path) -> io::Result<()> {
    write(dir, "")
}

/// Copies the file, if there is one, from a journal to another with the same runs.
pub(crate) fn copy(from: &Path, to: &Path) -> io::Result<()> {
    match fs::read_to_string(from.join(FILE)) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        text => write(to, &text.unwrap_or_default()),
    }
}

/// How far the journal had come when it was last restored from a backup, or salvaged with losses.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Restored {
    /// Its newest commit then.
    pub commit: u64,
    /// How many runs it had. One of them that is open here may have gone further before.
    pub runs: u64,
    /// Whether it is known to lack no revocation, so that the service's keys and passes can go on.
    pub keeps_keys: bool,
}

impl Restored {
    pub(crate) fn at(counters: Counters) -> Self {
        Self { commit: counters.commits, runs: counters.runs, keeps_keys: false }
    }

    pub(crate) fn write(self, dir: &Path) -> io::Result<()> {
        let Self { commit, runs, keeps_keys } = self;
        match keeps_keys {
            true => write(dir, &format!("{commit} {runs} {KEEPS_KEYS}\n")),
            false => write(dir, &format!("{commit} {runs}\n")),
        }
    }
}

/// Whether the file is there, and has yet to be filled in.
pub(crate) fn is_new(dir: &Path) -> bool {
    fs::read(dir.join(FILE)).is_ok_and(|bytes| parse(&bytes).is_none())
}

fn parse(bytes: &[u8]) -> Option<Restored> {
    let mut words = str::from_utf8(bytes).ok()?.split_whitespace();
    Some(Restored {
        commit: words.next()?.parse().ok()?,
        runs: words.next()?.parse().ok()?,
        keeps_keys: words.next() == Some(KEEPS_KEYS),
    })
}

/// Reads the file. If it is still empty, it is filled in from `counters`.
pub(crate) fn settle(dir: &Path, counters: Counters) -> io::Result<Option<Restored>> {
    let bytes = match fs::read(dir.join(FILE)) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        bytes => bytes?,
    };
    if let Some(restored) = parse(&bytes) {
        return Ok(Some(restored));
    }
    let restored = Restored::at(counters);
    restored.write(dir).map(|()| Some(restored))
}

fn write(dir: &Path, text: &str) -> io::Result<()> {
    system::write_secret(&dir.join(FILE), text.as_bytes())
}
