//! Finds the blocks of closed stores. It goes through the commits in order, and remembers where the pieces lie only
//! for the stores that it has come to, so its memory does not grow with the journal.

use std::collections::BTreeMap;
use std::io;
use std::ops::RangeInclusive;
use std::path::PathBuf;

use super::PieceScan;
use super::files::find_all;
use crate::block::{self, Block};
use crate::commit::Commit;
use crate::location::Location;
use crate::part::JournalId;
use crate::piece::{self, Piece};

pub(crate) struct BlockScan {
    journal_id: JournalId,
    /// The stores that it has yet to come to. The last has the lowest commits.
    waiting: Vec<Store>,
    /// Those that it is in, the newest first. A crash can leave both a store and its copy.
    current: Vec<(Store, PieceScan)>,
    /// The whole commits that were unpacked last.
    unpacked: Vec<Commit>,
    last: u64,
}

struct Store {
    path: PathBuf,
    /// A newer copy has a higher number, and lacks what has been removed since.
    folder: u64,
    commits: RangeInclusive<u64>,
}

/// A commit that has been found.
pub(crate) struct Found {
    pub(crate) bytes: Vec<u8>,
    /// Otherwise some of its entries are missing.
    pub(crate) is_whole: bool,
}

impl BlockScan {
    /// `files` are the data files of stores, each with the number of its folder.
    pub(crate) fn scan(files: &[(u64, PathBuf)], journal_id: JournalId) -> io::Result<Self> {
        let mut waiting = Vec::new();
        for (folder, path) in files.iter().cloned() {
            let mut first = u64::MAX;
            let mut last = 0;
            find_all(&path, piece::tag(journal_id), |_, bytes| {
                if let Some(Piece { block, .. }) = Piece::recover(journal_id, bytes) {
                    first = first.min(block.start.commit);
                    last = last.max(block.start.commit + u64::from(block.commits.max(1)) - 1);
                }
            })?;
            waiting.extend((first <= last).then_some(Store {
                path,
                folder,
                commits: first..=last,
            }));
        }
        waiting.sort_by_key(|store| std::cmp::Reverse(*store.commits.start()));
        let last = waiting.iter().map(|store| *store.commits.end()).max().unwrap_or(0);
        Ok(Self { journal_id, waiting, current: Vec::new(), unpacked: Vec::new(), last })
    }

    /// The highest commit number in any block.
    pub(crate) fn last(&self) -> u64 {
        self.last
    }

    /// What there is of a commit. The numbers must rise from call to call.
    pub(crate) fn commit(&mut self, number: u64) -> io::Result<Option<Found>> {
        let found = |commits: &[Commit], is_whole| {
            let commit = commits.iter().find(|commit| commit.number == number)?;
            Some(Found { bytes: commit.bytes.clone(), is_whole })
        };
        if let Some(whole) = found(&self.unpacked, true) {
            return Ok(Some(whole));
        }
        while let Some(store) = self.waiting.pop_if(|store| *store.commits.start() <= number) {
            let pieces = PieceScan::scan(&store.path, self.journal_id)?;
            self.current.push((store, pieces));
            self.current.sort_by_key(|(store, _)| std::cmp::Reverse(store.folder));
        }
        self.current.retain(|(store, _)| store.commits.contains(&number));
        let mut remains = None;
        for (_, pieces) in &self.current {
            let blocks = blocks_of(pieces, number);
            let Ok((commits, is_whole)) = block::unpack_remains(&blocks) else { continue };
            match found(&commits, is_whole) {
                Some(whole) if is_whole => {
                    self.unpacked = commits;
                    return Ok(Some(whole));
                }
                some => remains = remains.or(some),
            }
        }
        Ok(remains)
    }
}

/// The whole blocks that begin in the last commit, up to `number`, in which any block begins.
fn blocks_of(pieces: &PieceScan, number: u64) -> Vec<Block> {
    let end = piece::key(Location { commit: number, entry: u32::MAX }, u16::MAX);
    let Some(last) = pieces.range(..=end.clone()).flatten().next_back() else { return Vec::new() };
    let start = piece::key(Location { entry: 0, ..last.block.start }, 0);
    let mut blocks: BTreeMap<Location, Vec<Piece>> = BTreeMap::new();
    for piece in pieces.range(start..=end).flatten() {
        blocks.entry(piece.block.start).or_default().push(piece);
    }
    blocks.into_values().filter_map(|pieces| piece::join(pieces.into_iter())).collect()
}
