//! Finds the parts of commits in raw files, without sled.
//!
//! sled rewrites pages, so a part may be there many times, and some copies may be torn.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};

use memchr::memmem;

use crate::commit::MOST_BYTES;
use crate::part::{self, Frame, Mark, Tag};
use crate::store::VALUE_BYTES;

const WINDOW: usize = 1 << 20;

/// The best copy of a part.
#[derive(Clone, Copy)]
struct Place {
    file: usize,
    start: u64,
    length: usize,
    is_whole: bool,
}

pub(super) struct Carved {
    files: Vec<File>,
    parts: BTreeMap<(u64, Mark, u32), Place>,
}

impl Carved {
    pub(super) fn scan(mut files: Vec<File>, tag: Tag) -> io::Result<Self> {
        let mut parts = BTreeMap::new();
        for (number, file) in files.iter_mut().enumerate() {
            for base in (0..file.metadata()?.len()).step_by(WINDOW) {
                let window = read_at(file, base, WINDOW + VALUE_BYTES);
                // Either half of the tag will do, since the other may be damaged.
                let (front, back) = tag.split_at(tag.len() / 2);
                let by_back =
                    memmem::find_iter(&window, back).filter_map(|at| at.checked_sub(front.len()));
                let starts: BTreeSet<_> =
                    memmem::find_iter(&window, front).chain(by_back).collect();
                for found in starts.into_iter().take_while(|&at| at < WINDOW) {
                    let Some(frame) = Frame::recover(tag, &window[found..]) else { continue };
                    let Frame { commit, index, mark, length, is_whole } = frame;
                    let start = base + (found + part::FRAME) as u64;
                    let place = Place { file: number, start, length, is_whole };
                    if (index as usize) <= MOST_BYTES / part::BYTES {
                        let best = parts.entry((commit, mark, index)).or_insert(place);
                        *best = if best.is_whole { *best } else { place };
                    }
                }
            }
        }
        Ok(Self { files, parts })
    }

    /// The highest commit number that a whole part has.
    pub(super) fn last(&self) -> u64 {
        self.parts.iter().rev().find(|(_, place)| place.is_whole).map_or(0, |(key, _)| key.0)
    }

    /// The marks of the commits that have parts under a number.
    pub(super) fn marks(&self, commit: u64) -> Vec<Mark> {
        let parts = self.parts.range((commit, [0; 8], 0)..=(commit, [0xff; 8], u32::MAX));
        let mut marks: Vec<Mark> = parts.map(|(key, _)| key.1).collect();
        marks.dedup();
        marks
    }

    /// The first part of a commit, if a whole copy is there.
    pub(super) fn start(&mut self, commit: u64, mark: Mark) -> Option<Vec<u8>> {
        let place = *self.parts.get(&(commit, mark, 0)).filter(|place| place.is_whole)?;
        Some(read_at(&mut self.files[place.file], place.start, place.length))
    }

    /// As much of a commit as there is, with zeros for the rest.
    pub(super) fn commit(&mut self, commit: u64, mark: Mark) -> Vec<u8> {
        let mut bytes = Vec::new();
        for (key, place) in self.parts.range((commit, mark, 0)..=(commit, mark, u32::MAX)) {
            bytes.resize(key.2 as usize * part::BYTES, 0);
            bytes.extend(read_at(&mut self.files[place.file], place.start, place.length));
        }
        bytes
    }
}

/// Up to `length` bytes. A block that the disk cannot read gives zeros, and the rest go on.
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
