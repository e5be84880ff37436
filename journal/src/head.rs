//! The file `head`: the newest commit, kept outside sled.
//!
//! sled mistakes a damaged part of its file for an unfinished write, and drops everything after it. What
//! remains is a valid chain, so only a record kept elsewhere can show the loss.
//!
//! ```text
//! slot = journal id ‖ commits (u64) ‖ runs (u64) ‖ hash ‖ CRC-32                       big-endian
//! ```
//!
//! There are two slots, a page apart, written in turn: a torn write leaves the one before.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;

use reprise_engine::Hash;

use crate::FORMAT;
use crate::index::keys::Counters;
use crate::part::JournalId;

pub(crate) const FILE: &str = "head";
const SLOTS: [u64; 2] = [0, 4096];
const SLOT_BYTES: usize = 68;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Head {
    pub(crate) journal_id: JournalId,
    pub(crate) commits: u64,
    pub(crate) runs: u64,
    pub(crate) hash: Hash,
}

/// The checksum also covers the format's number, so a slot of a newer format never passes.
fn crc(format: u32, fields: &[u8]) -> [u8; 4] {
    let name = format!("reprise journal {format} head");
    crc32fast::hash(&[name.as_bytes(), fields].concat()).to_be_bytes()
}

impl Head {
    pub(crate) fn new(journal_id: JournalId, counters: Counters) -> Self {
        Self { journal_id, commits: counters.commits, runs: counters.runs, hash: counters.head }
    }

    fn slot(&self) -> Vec<u8> {
        let commits = self.commits.to_be_bytes();
        let runs = self.runs.to_be_bytes();
        let fields = [&self.journal_id[..], &commits, &runs, &self.hash.0].concat();
        [&fields[..], &crc(FORMAT, &fields)].concat()
    }

    fn from_slot(slot: &[u8]) -> Option<Self> {
        let (fields, &sum) = slot.get(..SLOT_BYTES)?.split_last_chunk()?;
        let (&journal_id, rest) = fields.split_first_chunk()?;
        let (commits, rest) = rest.split_first_chunk()?;
        let (runs, rest) = rest.split_first_chunk()?;
        let commits = u64::from_be_bytes(*commits);
        let runs = u64::from_be_bytes(*runs);
        (1..=FORMAT).any(|format| sum == crc(format, fields)).then_some(Self {
            journal_id,
            commits,
            runs,
            hash: Hash(*rest.first_chunk()?),
        })
    }
}

/// What each slot of the file in `dir` holds. A missing file has nothing in either.
pub(crate) fn slots(dir: &Path) -> io::Result<[Option<Head>; 2]> {
    let mut bytes = Vec::new();
    match File::open(dir.join(FILE)) {
        Ok(file) => file.take(SLOTS[1] + SLOT_BYTES as u64).read_to_end(&mut bytes)?,
        Err(error) if error.kind() == io::ErrorKind::NotFound => 0,
        Err(error) => return Err(error),
    };
    Ok(SLOTS.map(|start| Head::from_slot(bytes.get(start as usize..)?)))
}

pub(crate) fn newest(slots: [Option<Head>; 2]) -> Option<Head> {
    slots.into_iter().flatten().max_by_key(|head| head.commits)
}

pub(crate) struct HeadFile {
    file: File,
    slots: [Option<Head>; 2],
}

impl HeadFile {
    pub(crate) fn open(dir: &Path, slots: [Option<Head>; 2]) -> io::Result<Self> {
        let file = File::options().write(true).create(true).truncate(false).open(dir.join(FILE))?;
        Ok(Self { file, slots })
    }

    /// Writes `head` over the older slot, durably.
    pub(crate) fn advance(&mut self, head: Head) -> io::Result<()> {
        let age = |slot: Option<Head>| slot.map(|head| head.commits);
        let older = usize::from(age(self.slots[1]) < age(self.slots[0]));
        self.file.seek(SeekFrom::Start(SLOTS[older]))?;
        self.file.write_all(&head.slot())?;
        self.slots[older] = Some(head);
        self.file.sync_data()
    }

    /// Rewrites any slot that is damaged, and records `head` if a crash kept it from being written.
    pub(crate) fn repair(&mut self, head: Head) -> io::Result<()> {
        while self.slots.contains(&None) || !self.slots.contains(&Some(head)) {
            self.advance(head)?;
        }
        Ok(())
    }
}
