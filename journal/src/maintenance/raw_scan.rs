//! Finds the parts of commits in raw files, without sled.
//!
//! sled rewrites pages, so a part may be there many times, and some copies may be torn.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};

use memchr::memmem;

use crate::commit::MOST_BYTES;
use crate::database::VALUE_BYTES;
use crate::part::{self, Frame, HashPrefix, JournalId};

const WINDOW: usize = 1 << 20;

/// Where the best copy of a part lies in the files.
#[derive(Clone, Copy)]
struct PartLocation {
    file: usize,
    start: u64,
    length: usize,
    is_intact: bool,
}

pub(super) struct RawScan {
    files: Vec<File>,
    parts: BTreeMap<(u64, HashPrefix, u32), PartLocation>,
}

impl RawScan {
    pub(super) fn scan(mut files: Vec<File>, journal_id: JournalId) -> io::Result<Self> {
        let mut parts = BTreeMap::new();
        for (number, file) in files.iter_mut().enumerate() {
            for base in (0..file.metadata()?.len()).step_by(WINDOW) {
                let window = read_at(file, base, WINDOW + VALUE_BYTES);
                // Either half of the journal id is searched for, since the other half may be damaged.
                let (front, back) = journal_id.split_at(journal_id.len() / 2);
                let by_back =
                    memmem::find_iter(&window, back).filter_map(|at| at.checked_sub(front.len()));
                let starts: BTreeSet<_> =
                    memmem::find_iter(&window, front).chain(by_back).collect();
                for found in starts.into_iter().take_while(|&at| at < WINDOW) {
                    let Some(frame) = Frame::recover(journal_id, &window[found..]) else {
                        continue;
                    };
                    let Frame { commit, index, prefix, length, is_intact } = frame;
                    let start = base + (found + part::FRAME) as u64;
                    let place = PartLocation { file: number, start, length, is_intact };
                    if (index as usize) <= MOST_BYTES / part::BYTES {
                        let best = parts.entry((commit, prefix, index)).or_insert(place);
                        *best = if best.is_intact { *best } else { place };
                    }
                }
            }
        }
        Ok(Self { files, parts })
    }

    /// The highest commit number among the intact parts.
    pub(super) fn last(&self) -> u64 {
        self.parts
            .iter()
            .rev()
            .find(|(_, place)| place.is_intact)
            .map_or(0, |(&(commit, ..), _)| commit)
    }

    /// The hash prefixes of the commits with this number. After a crash there can be several.
    pub(super) fn prefixes(&self, commit: u64) -> Vec<HashPrefix> {
        let parts = self.parts.range((commit, [0; 8], 0)..=(commit, [0xff; 8], u32::MAX));
        let mut prefixes: Vec<HashPrefix> = parts.map(|(&(_, prefix, _), _)| prefix).collect();
        prefixes.dedup();
        prefixes
    }

    /// The first part of a commit, if a whole copy is there.
    pub(super) fn start(&mut self, commit: u64, prefix: HashPrefix) -> Option<Vec<u8>> {
        let place = *self.parts.get(&(commit, prefix, 0)).filter(|place| place.is_intact)?;
        Some(read_at(&mut self.files[place.file], place.start, place.length))
    }

    /// The bytes of a commit, with zeros in place of any part that is missing.
    pub(super) fn commit(&mut self, commit: u64, prefix: HashPrefix) -> Vec<u8> {
        let mut bytes = Vec::new();
        for (&(_, _, index), place) in
            self.parts.range((commit, prefix, 0)..=(commit, prefix, u32::MAX))
        {
            bytes.resize(index as usize * part::BYTES, 0);
            bytes.extend(read_at(&mut self.files[place.file], place.start, place.length));
        }
        bytes
    }
}

/// Reads up to `length` bytes. A block that the disk cannot read becomes zeros, and reading goes on after it.
fn read_at(file: &mut File, start: u64, length: usize) -> Vec<u8> {
    const BLOCK: usize = 4096;
    let mut bytes = Vec::with_capacity(length);
    while bytes.len() < length {
        let at = start + bytes.len() as u64;
        let left = (length - bytes.len()) as u64;
        let sought = file.seek(SeekFrom::Start(at));
        match sought.and_then(|_| file.by_ref().take(left).read_to_end(&mut bytes)) {
            Ok(_) => break,
            Err(_) => bytes.resize((bytes.len() + BLOCK).min(length), 0),
        }
    }
    bytes
}
