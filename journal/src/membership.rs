//! The file `stream`, which records a journal's part in a stream of commits that it may share with others.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::{encoding, restored, system};

const FILE: &str = "stream";

/// A journal's part in a stream. It is a stored format.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Membership {
    /// The random id of this folder.
    pub member: [u8; 16],
    /// The random id of the stream. It is `None` until the journal has used one.
    pub stream: Option<[u8; 16]>,
    /// The number of the newest term that it knows of. A term lasts from one claim of the lead to the next.
    pub term: u64,
    /// Whether it was the leader in that term.
    pub was_leader: bool,
    /// Whether it has met another journal on the stream. It then takes no writes unless it leads.
    pub is_shared: bool,
    /// Whether an operator has let it use whichever stream it is given next.
    pub may_join: bool,
}

impl Membership {
    /// That of a journal which has yet to use a stream.
    pub fn new() -> io::Result<Self> {
        let member = system::random_bytes()?;
        Ok(Self {
            member,
            stream: None,
            term: 0,
            was_leader: false,
            is_shared: false,
            may_join: false,
        })
    }

    pub(crate) fn read(dir: &Path) -> io::Result<Option<Self>> {
        let bytes = match fs::read(dir.join(FILE)) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            bytes => bytes?,
        };
        let intact = bytes.split_last_chunk().filter(|(body, sum)| crc(body) == **sum);
        let damaged = || io::Error::other("its file `stream` is damaged; delete that file");
        intact.and_then(|(body, _)| encoding::decode(body).ok()).map(Some).ok_or_else(damaged)
    }

    pub(crate) fn write(&self, dir: &Path) -> io::Result<()> {
        let body = encoding::encode(self);
        system::write_secret(&dir.join(FILE), &[&body[..], &crc(&body)].concat())
    }

    pub(crate) fn remove(dir: &Path) -> io::Result<()> {
        fs::remove_file(dir.join(FILE))?;
        system::sync_dir(dir)
    }

    /// A copy of a member's folder that has been marked as restored may be for a drill, and is no member.
    pub(crate) fn remove_from_copy(dir: &Path) -> io::Result<()> {
        if restored::is_new(dir) && dir.join(FILE).exists() { Self::remove(dir) } else { Ok(()) }
    }
}

fn crc(bytes: &[u8]) -> [u8; 4] {
    crc32fast::hash(bytes).to_be_bytes()
}
