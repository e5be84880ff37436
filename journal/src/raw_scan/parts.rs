//! Finds the parts of commits in stores that are not closed.
//!
//! sled rewrites pages, so a part may be there many times, and some copies may be torn.

use std::collections::BTreeMap;
use std::fs::File;
use std::io;
use std::path::PathBuf;

use super::files::{find_all, read_at};
use crate::commit::{self, MOST_BYTES, Preamble};
use crate::head::Head;
use crate::part::{self, Frame, HashPrefix, JournalId};

/// Two neighbouring parts together are more than full.
const MOST_PARTS: usize = 2 * MOST_BYTES / part::BYTES + 1;

/// One version of a commit: the start of its hash, and its revision.
type Version = (HashPrefix, u16);

/// Where the best copy of a part lies in the files.
#[derive(Clone, Copy)]
struct PartLocation {
    file: usize,
    start: u64,
    length: usize,
    is_intact: bool,
}

pub(crate) struct PartScan {
    files: Vec<PathBuf>,
    /// The file that was read last, by its number.
    open: Option<(usize, File)>,
    parts: BTreeMap<(u64, Version, u16), PartLocation>,
    chosen: BTreeMap<u64, Version>,
}

impl PartScan {
    /// Scans those of `files` that exist. `head` is the newest commit in the `head` file.
    pub(crate) fn scan(
        files: Vec<PathBuf>,
        journal_id: JournalId,
        head: Option<Head>,
    ) -> io::Result<Self> {
        let mut parts = BTreeMap::new();
        for (file, path) in files.iter().enumerate() {
            find_all(path, journal_id, |found, bytes| {
                let Some((frame, is_intact)) = Frame::recover(journal_id, bytes) else { return };
                let Frame { commit, revision, index, prefix, length } = frame;
                let start = found + part::FRAME as u64;
                let place = PartLocation { file, start, length, is_intact };
                if usize::from(index) <= MOST_PARTS {
                    let best = parts.entry((commit, (prefix, revision), index)).or_insert(place);
                    *best = if best.is_intact { *best } else { place };
                }
            })?;
        }
        let mut scan = Self { files, open: None, parts, chosen: BTreeMap::new() };
        scan.chosen = choose(&mut scan, head);
        Ok(scan)
    }

    /// The highest number for which there is a [commit](Self::commit).
    pub(crate) fn last(&self) -> u64 {
        self.chosen.last_key_value().map_or(0, |(&number, _)| number)
    }

    /// What there is of a commit. It may be damaged.
    pub(crate) fn commit(&mut self, number: u64) -> Option<Vec<u8>> {
        let version = *self.chosen.get(&number)?;
        Some(self.bytes(number, version))
    }

    /// The highest commit number among the intact parts.
    fn last_intact(&self) -> u64 {
        self.parts
            .iter()
            .rev()
            .find(|(_, place)| place.is_intact)
            .map_or(0, |(&(commit, ..), _)| commit)
    }

    /// The versions of the commit with this number. After a crash there can be several.
    fn versions(&self, commit: u64) -> Vec<Version> {
        let all = (commit, ([0; 8], 0), 0)..=(commit, ([0xff; 8], u16::MAX), u16::MAX);
        let mut versions: Vec<_> =
            self.parts.range(all).map(|(&(_, version, _), _)| version).collect();
        versions.dedup();
        versions
    }

    /// The first part of a commit, if a whole copy is there.
    fn start(&mut self, commit: u64, version: Version) -> Option<Vec<u8>> {
        let place = *self.parts.get(&(commit, version, 0)).filter(|place| place.is_intact)?;
        Some(self.read(place))
    }

    /// The bytes of a commit, with a full part of zeros in place of any that is missing.
    fn bytes(&mut self, commit: u64, version: Version) -> Vec<u8> {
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

/// Chooses one commit for each number, since a crash can leave two with the same number. The choice is the
/// one whose hash the next commit or the `head` file names, or else the newest. A commit that was never
/// acknowledged is taken only if it is intact. Of two revisions, an intact one is taken, and then the later.
fn choose(scan: &mut PartScan, head: Option<Head>) -> BTreeMap<u64, Version> {
    let acknowledged = head.map_or(u64::MAX, |head| head.commits);
    let mut chosen = BTreeMap::new();
    let mut named = None;
    let first = scan.parts.keys().next().map_or(u64::MAX, |&(commit, ..)| commit.max(1));
    for number in (first..=scan.last_intact().max(head.map_or(0, |head| head.commits))).rev() {
        named = head.filter(|head| head.commits == number).map(|head| head.hash).or(named);
        let mut versions = scan.versions(number);
        versions.retain(|&(prefix, _)| named.is_none_or(|hash| part::hash_prefix(hash) == prefix));
        let mut intact = versions.clone();
        if number > acknowledged || versions.len() > 1 {
            intact.retain(|&version| {
                commit::verify_alone(&scan.bytes(number, version), number).is_ok()
            });
        }
        let versions = if intact.is_empty() && number <= acknowledged { versions } else { intact };
        let starts = versions.into_iter().map(|version| {
            (version, scan.start(number, version).and_then(|bytes| Preamble::read(&bytes)))
        });
        let best =
            starts.max_by_key(|&((_, revision), preamble)| (preamble.map(|it| it.time), revision));
        named = best.and_then(|(_, preamble)| preamble).map(|it| it.previous);
        chosen.extend(best.map(|(version, _)| (number, version)));
    }
    chosen
}
