//! A closed store: a database of [blocks](crate::block) that is written once, and is open only while it is in use.

use std::collections::{HashSet, VecDeque};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError, RwLock, Weak};

use reprise_engine::Hash;

use super::lock;
use super::pieces::Pieces;
use crate::block::{self, Block, Packer};
use crate::commit::{self, Commit};
use crate::database::Builder;
use crate::error::StoreError;
use crate::location::Location;
use crate::part::JournalId;
use crate::piece::{self, Piece};
use crate::record::Record;

/// How many closed stores stay open for reading.
const MOST_OPENED: usize = 32;
/// How many of their pages may have been read, which is about 40 MB. sled evicts nothing before it has some
/// thousands of pages, whatever its cache is set to, so only closing a database bounds its memory.
const MOST_PAGES: usize = 768;
/// The values in a page of a database that was written in order.
const PAGE_VALUES: u32 = 8;
/// How many unpacked blocks a store keeps, so that so many readers can go through its commits at once.
const RECENT_BLOCKS: usize = 4;

/// The closed stores of a journal that are open for reading.
pub(super) struct Opened {
    journal_id: JournalId,
    /// Each with the pages that have been read. The last was used last.
    stores: Mutex<VecDeque<(Weak<ClosedStore>, HashSet<u32>)>>,
}

impl Opened {
    pub(super) fn new(journal_id: JournalId) -> Arc<Self> {
        Arc::new(Self { journal_id, stores: Mutex::default() })
    }
}

pub(crate) struct ClosedStore {
    path: PathBuf,
    /// The size of its blocks.
    pub(super) bytes: u64,
    pieces: RwLock<Option<Pieces>>,
    recent: Mutex<VecDeque<Vec<Commit>>>,
    opened: Arc<Opened>,
}

impl ClosedStore {
    pub(super) fn new(path: &Path, bytes: u64, opened: &Arc<Opened>) -> Arc<Self> {
        Arc::new(Self {
            path: path.to_owned(),
            bytes,
            pieces: RwLock::default(),
            recent: Mutex::default(),
            opened: Arc::clone(opened),
        })
    }

    fn damaged(&self, what: &str) -> StoreError {
        StoreError::Damaged(format!("the store {} {what}", self.path.display()))
    }

    fn lost(&self, commit: u64) -> StoreError {
        self.damaged(&format!("has lost part of commit {commit}"))
    }

    /// Reads some of its pieces. `read` notes the number of each that it has met.
    fn read<T>(
        self: &Arc<Self>,
        read: impl FnOnce(&Pieces, &mut Vec<u32>) -> Result<T, StoreError>,
    ) -> Result<T, StoreError> {
        let mut met = Vec::new();
        let shared = self.pieces.read().unwrap_or_else(PoisonError::into_inner);
        let found = if let Some(pieces) = &*shared {
            let found = read(pieces, &mut met);
            drop(shared);
            found
        } else {
            drop(shared);
            let mut slot = self.pieces.write().unwrap_or_else(PoisonError::into_inner);
            let open = || Pieces::open(&self.path, self.opened.journal_id);
            let pieces = slot.take().map_or_else(open, Ok)?;
            read(slot.insert(pieces), &mut met)
        };
        self.note_use(&met);
        found
    }

    /// Closes the stores that have not been used for longest, until the rest are within the bounds.
    fn note_use(self: &Arc<Self>, pieces: &[u32]) {
        let mut opened = lock(&self.opened.stores);
        opened.retain(|(store, _)| store.strong_count() > 0);
        let place = opened.iter().rposition(|(store, _)| store.as_ptr() == Arc::as_ptr(self));
        let mut pages = place.and_then(|it| opened.remove(it)).map(|it| it.1).unwrap_or_default();
        pages.extend(pieces.iter().map(|piece| piece / PAGE_VALUES));
        opened.push_back((Arc::downgrade(self), pages));
        let mut idle = Vec::new();
        while opened.len() > MOST_OPENED
            || opened.iter().map(|(_, pages)| pages.len()).sum::<usize>() > MOST_PAGES
        {
            idle.extend(opened.pop_front().and_then(|(store, _)| store.upgrade()));
        }
        drop(opened);
        for store in idle {
            *store.pieces.write().unwrap_or_else(PoisonError::into_inner) = None;
            lock(&store.recent).clear();
        }
    }

    fn changed(&self) -> StoreError {
        self.damaged("holds a changed value")
    }

    /// The first block from a key on, if there is one.
    fn block_from(self: &Arc<Self>, key: &[u8]) -> Result<Option<Block>, StoreError> {
        self.read(|all, met| {
            let mut pieces: Vec<Piece> = Vec::new();
            let mut found = all.starting_at(key);
            while pieces.first().is_none_or(|first| pieces.len() < usize::from(first.pieces))
                && let Some(piece) = found.next()
            {
                pieces.push(piece?.ok_or_else(|| self.changed())?);
            }
            met.extend(pieces.iter().map(|piece| piece.number));
            let Some(commit) = pieces.first().map(|it| it.block.start.commit) else {
                return Ok(None);
            };
            piece::join(pieces.into_iter()).map(Some).ok_or_else(|| self.lost(commit))
        })
    }

    /// The block that holds an entry.
    fn block_at(self: &Arc<Self>, at: Location) -> Result<Block, StoreError> {
        let lost = || self.lost(at.commit);
        let last = self.read(|all, met| {
            let piece = all.last_up_to(piece::key(at, u16::MAX)).ok_or_else(lost)??;
            piece.ok_or_else(|| self.changed()).inspect(|piece| met.push(piece.number))
        })?;
        let block = match last.pieces {
            1 => last.block,
            _ => self.block_from(&piece::key(last.block.start, 0))?.ok_or_else(lost)?,
        };
        let end = block.start.commit.saturating_add(block.commits.max(1).into());
        if (block.start.commit..end).contains(&at.commit) { Ok(block) } else { Err(lost()) }
    }

    /// `first`, and the blocks in which its commit goes on.
    fn group_from(self: &Arc<Self>, first: Block) -> Result<Vec<Block>, StoreError> {
        let commit = first.start.commit;
        let mut group = vec![first];
        while let Some(last) = group.last().filter(|last| last.commits == 0) {
            let next = self.block_from(&piece::key_after(last))?;
            group.push(
                next.filter(|it| it.start.commit == commit).ok_or_else(|| self.lost(commit))?,
            );
        }
        Ok(group)
    }

    /// Visits all that it holds, which must be the commits from `first` to `last`, as groups of blocks that
    /// [unpack](block::unpack) together.
    pub(super) fn for_each_group(
        self: &Arc<Self>,
        first: u64,
        last: u64,
        mut visit: impl FnMut(Vec<Block>) -> Result<(), StoreError>,
    ) -> Result<(), StoreError> {
        let mut key = Vec::new();
        let mut next = first;
        while let Some(block) = self.block_from(&key)? {
            if block.start != (Location { commit: next, entry: 0 }) {
                return Err(self.lost(next));
            }
            let group = self.group_from(block)?;
            let end = &group[group.len() - 1];
            key = piece::key_after(end);
            next += u64::from(end.commits);
            if next > last + 1 {
                return Err(self.damaged("holds commits that are not in its chain"));
            }
            visit(group)?;
        }
        if next > last { Ok(()) } else { Err(self.lost(next)) }
    }

    pub(super) fn entry(
        self: &Arc<Self>,
        at: Location,
    ) -> Result<(Record, Option<Vec<u8>>), StoreError> {
        self.block_at(at)?.entry(at)
    }

    pub(super) fn commit(self: &Arc<Self>, number: u64) -> Result<Vec<u8>, StoreError> {
        let is_wanted = |commit: &&Commit| commit.number == number;
        if let Some(commit) = lock(&self.recent).iter().flatten().find(is_wanted) {
            return Ok(commit.bytes.clone());
        }
        let first = self.block_at(Location { commit: number, entry: 0 })?;
        let commits = block::unpack(&self.group_from(first)?)?;
        let bytes = commits.iter().find(is_wanted).ok_or_else(|| self.lost(number))?.bytes.clone();
        if commits.len() > 1 {
            let mut recent = lock(&self.recent);
            recent.truncate(RECENT_BLOCKS - 1);
            recent.push_front(commits);
        }
        Ok(bytes)
    }

    pub(super) fn commit_hash(self: &Arc<Self>, number: u64) -> Result<Hash, StoreError> {
        let block = self.block_at(Location { commit: number, entry: 0 })?;
        if block.commits <= 1 {
            return block.last_hash();
        }
        let commit = block::unpack(&[block])?.into_iter().find(|commit| commit.number == number);
        commit.map(|commit| commit.hash).ok_or_else(|| self.lost(number))
    }
}

/// Writes a closed store, from consecutive commits and blocks.
pub(super) struct ClosedWriter {
    builder: Builder,
    packer: Packer,
    journal_id: JournalId,
    pieces: u32,
    bytes: u64,
}

impl ClosedWriter {
    pub(super) fn create(path: &Path, journal_id: JournalId) -> Result<Self, StoreError> {
        let builder = Builder::create(path)?;
        Ok(Self { builder, packer: Packer::default(), journal_id, pieces: 0, bytes: 0 })
    }

    /// The commit is checked first, since a block leaves out the digests that would show damage later.
    pub(super) fn add_commit(&mut self, number: u64, bytes: &[u8]) -> Result<(), StoreError> {
        let blocks = self.packer.push(&commit::verify_alone(bytes, number)?);
        blocks.iter().try_for_each(|block| self.write(block))
    }

    pub(super) fn add_blocks(&mut self, blocks: &[Block]) -> Result<(), StoreError> {
        self.packer.flush().iter().chain(blocks).try_for_each(|block| self.write(block))
    }

    fn write(&mut self, block: &Block) -> Result<(), StoreError> {
        self.bytes += block.bytes.len() as u64;
        for (key, value) in piece::cut(self.journal_id, block, self.pieces) {
            self.builder.push(key, value)?;
            self.pieces += 1;
        }
        Ok(())
    }

    /// Makes the store durable, and gives the size of its blocks.
    pub(super) fn finish(mut self) -> Result<u64, StoreError> {
        self.add_blocks(&[])?;
        self.builder.finish().map(|()| self.bytes)
    }
}
