//! Finds the parts of commits in raw files, without sled.
//!
//! sled rewrites pages, so a part may be there many times, and some copies may be torn.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::PathBuf;

use memchr::memmem;

use crate::commit::MOST_BYTES;
use crate::database::VALUE_BYTES;
use crate::part::{self, Frame, HashPrefix, JournalId};

const WINDOW: usize = 1 << 20;
/// Two neighbouring parts together are more than full.
const MOST_PARTS: usize = 2 * MOST_BYTES / part::BYTES + 1;

/// One version of a commit: the start of its hash, and its revision.
pub(super) type Version = (HashPrefix, u16);

/// Where the best copy of a part lies in the files.
#[derive(Clone, Copy)]
struct PartLocation {
    file: usize,
    start: u64,
    length: usize,
    is_intact: bool,
}

pub(super) struct RawScan {
    files: Vec<PathBuf>,
    /// The file that was read last, by its number.
    open: Option<(usize, File)>,
    parts: BTreeMap<(u64, Version, u16), PartLocation>,
}

impl RawScan {
    /// Scans those of `files` that exist.
    pub(super) fn scan(files: Vec<PathBuf>, journal_id: JournalId) -> io::Result<Self> {
        let mut parts = BTreeMap::new();
        for (number, path) in files.iter().enumerate() {
            let mut file = match File::open(path) {
                Err(cause) if cause.kind() == io::ErrorKind::NotFound => continue,
                file => file?,
            };
            for base in (0..file.metadata()?.len()).step_by(WINDOW) {
                let window = read_at(&mut file, base, WINDOW + VALUE_BYTES);
                // Either half of the journal id is searched for, since the other half may be damaged.
                let (front, back) = journal_id.split_at(journal_id.len() / 2);
                let by_back =
                    memmem::find_iter(&window, back).filter_map(|at| at.checked_sub(front.len()));
                let starts: BTreeSet<_> =
                    memmem::find_iter(&window, front).chain(by_back).collect();
                for found in starts.into_iter().take_while(|&at| at < WINDOW) {
                    let Some((frame, is_intact)) = Frame::recover(journal_id, &window[found..])
                    else {
                        continue;
                    };
                    let Frame { commit, revision, index, prefix, length } = frame;
                    let start = base + (found + part::FRAME) as u64;
                    let place = PartLocation { file: number, start, length, is_intact };
                    if usize::from(index) <= MOST_PARTS {
                        let best =
                            parts.entry((commit, (prefix, revision), index)).or_insert(place);
                        *best = if best.is_intact { *best } else { place };
                    }
                }
            }
        }
        Ok(Self { files, open: None, parts })
    }

    /// The highest commit number among the intact parts.
    pub(super) fn last(&self) -> u64 {
        self.parts
            .iter()
            .rev()
            .find(|(_, place)| place.is_intact)
            .map_or(0, |(&(commit, ..), _)| commit)
    }

    /// The versions of the commit with this number. After a crash there can be several.
    pub(super) fn versions(&self, commit: u64) -> Vec<Version> {
        let all = (commit, ([0; 8], 0), 0)..=(commit, ([0xff; 8], u16::MAX), u16::MAX);
        let mut versions: Vec<_> =
            self.parts.range(all).map(|(&(_, version, _), _)| version).collect();
        versions.dedup();
        versions
    }

    /// The first part of a commit, if a whole copy is there.
    pub(super) fn start(&mut self, commit: u64, version: Version) -> Option<Vec<u8>> {
        let place = *self.parts.get(&(commit, version, 0)).filter(|place| place.is_intact)?;
        Some(self.read(place))
    }

    /// The bytes of a commit, with a full part of zeros in place of any that is missing.
    pub(super) fn commit(&mut self, commit: u64, version: Version) -> Vec<u8> {
        let parts = self.parts.range((commit, version, 0)..=(commit, version, u16::MAX));
        let parts: Vec<_> =
            parts.map(|(&(.., index), &place)| (usize::from(index), place)).collect();
        let mut bytes = Vec::new();
        let mut next = 0;
        for (index, place) in parts {
            bytes.resize(bytes.len() + (index - next) * part::BYTES, 0);
            bytes.extend(self.read(place));
            next = index + 1;
        }
        bytes
    }

    fn read(&mut self, place: PartLocation) -> Vec<u8> {
        if self.open.as_ref().is_none_or(|(number, _)| *number != place.file) {
            self.open = File::open(&self.files[place.file]).ok().map(|file| (place.file, file));
        }
        let file = self.open.as_mut().map(|(_, file)| file);
        file.map_or_else(|| vec![0; place.length], |file| read_at(file, place.start, place.length))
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
