//! A block: commits as a closed store keeps them. It leaves out whatever can be derived again, such as hashes,
//! digests and checksums, and LZ4 shortens what repeats, such as run ids. Unpacking gives each commit byte for byte.
//!
//! A block holds either several whole commits, or some of the entries of one large commit. It needs no other block,
//! and has the hash of its last commit, which shows whether all that was derived is right.
//!
//! ```text
//! block = length of the body (u32, little-endian) ‖ LZ4(body)
//! body  = postcard(Body)
//! ```

use reprise_engine::Hash;
use serde::{Deserialize, Serialize};

use crate::commit::{Commit, CommitBuilder, Entry, Format, MOST_BYTES, Verified};
use crate::encoding::{Raw, decode, encode, encode_into};
use crate::error::StoreError;
use crate::location::Location;
use crate::record::{self, Record};

/// The most bytes of entries in a block, unless it has only one. Compressed, that nearly always fits in one value.
const BODY_BYTES: usize = 8 << 10;
/// About what a commit takes in a body beside its entries.
const COMMIT_BYTES: usize = 4;
/// Stands for a head that the events give.
const BLANK: Hash = Hash([0; 32]);

pub(crate) struct Block {
    /// Where its first entry lies.
    pub(crate) start: Location,
    /// How many commits end in it. None does if its commit goes on in the next block.
    pub(crate) commits: u16,
    pub(crate) bytes: Vec<u8>,
}

#[derive(Serialize, Deserialize)]
struct Body<'a> {
    /// The hash that its first commit follows.
    previous: Hash,
    #[serde(borrow)]
    commits: Vec<PackedCommit<'a>>,
}

#[derive(Serialize, Deserialize)]
struct PackedCommit<'a> {
    /// Its time, less that of the commit before it in the block.
    time_step: i64,
    /// Given for the last commit of a block, and for those of format 1, which an erasure may have rewritten.
    hash: Option<Hash>,
    /// One [`PackedEntry`] after another.
    #[serde(borrow)]
    entries: Raw<'a>,
}

#[derive(Serialize, Deserialize)]
struct PackedEntry<'a> {
    record: Record,
    is_rewritten: bool,
    #[serde(borrow)]
    payload: PackedPayload<'a>,
}

#[derive(Serialize, Deserialize)]
enum PackedPayload<'a> {
    Kept(#[serde(borrow)] Raw<'a>),
    /// The events of an append, whose record has a [`BLANK`] head.
    Events(#[serde(borrow)] Raw<'a>),
    Removed {
        length: u32,
        digest: Hash,
    },
}

impl<'a> PackedEntry<'a> {
    fn of(entry: &Entry<'a>) -> Self {
        let mut record = entry.record.clone();
        let payload = match (entry.payload, &mut record) {
            (Some(events), Record::Events { before, summary, .. })
                if head_after(*before, events) == summary.head =>
            {
                summary.head = BLANK;
                PackedPayload::Events(Raw(events))
            }
            (Some(payload), _) => PackedPayload::Kept(Raw(payload)),
            (None, _) => PackedPayload::Removed { length: entry.length, digest: entry.digest },
        };
        Self { record, is_rewritten: entry.is_rewritten, payload }
    }

    fn take(entries: &mut &'a [u8]) -> Option<Self> {
        let (entry, rest) = postcard::take_from_bytes(entries).ok()?;
        *entries = rest;
        Some(entry)
    }

    fn into_record_and_payload(mut self) -> (Record, Option<&'a [u8]>) {
        if let (PackedPayload::Events(events), Record::Events { before, summary, .. }) =
            (&self.payload, &mut self.record)
        {
            summary.head = head_after(*before, events.0);
        }
        match self.payload {
            PackedPayload::Kept(bytes) | PackedPayload::Events(bytes) => {
                (self.record, Some(bytes.0))
            }
            PackedPayload::Removed { .. } => (self.record, None),
        }
    }

    fn into_entry(self) -> Entry<'a> {
        let (length, digest) = match self.payload {
            PackedPayload::Kept(Raw(bytes)) | PackedPayload::Events(Raw(bytes)) => {
                (bytes.len() as u32, record::digest(bytes))
            }
            PackedPayload::Removed { length, digest } => (length, digest),
        };
        let is_rewritten = self.is_rewritten;
        let (record, payload) = self.into_record_and_payload();
        Entry { record, length, digest, payload, is_rewritten }
    }
}

/// A run's head after the event records of a binary log, as `docs/format.md` defines it. A head is left out of a
/// block only where this gives it, so this function is part of the stored format and must never change.
fn head_after(mut head: Hash, mut records: &[u8]) -> Hash {
    const EVENT: u8 = 2;
    while let Ok(((EVENT, body), rest)) = postcard::take_from_bytes::<(u8, &[u8])>(records) {
        let mut link = blake3::Hasher::new_keyed(&head.0);
        head = Hash(link.update(b"reprise/link").update(body).finalize().into());
        records = rest;
    }
    head
}

/// A commit, or some of its entries, on the way into a block.
struct Waiting {
    time: u64,
    hash: Hash,
    entries: Vec<u8>,
}

/// Packs consecutive commits into blocks.
#[derive(Default)]
pub(crate) struct Packer {
    /// The number of the first commit that is waiting, and the hash that it follows.
    first: Option<(u64, Hash)>,
    waiting: Vec<Waiting>,
    size: usize,
}

impl Packer {
    /// Takes the next commit, and gives the blocks that are complete with that.
    pub(crate) fn push(&mut self, commit: &Verified) -> Vec<Block> {
        let preamble = commit.preamble;
        let waiting = |entries| Waiting { time: preamble.time, hash: preamble.hash, entries };
        let entries: Vec<_> =
            commit.entries.iter().map(|it| encode(&PackedEntry::of(it))).collect();
        let size = COMMIT_BYTES + entries.iter().map(Vec::len).sum::<usize>();
        let mut blocks = Vec::new();
        if self.size + size > BODY_BYTES {
            blocks.extend(self.flush());
        }
        if size <= BODY_BYTES {
            self.first.get_or_insert((preamble.number, preamble.previous));
            self.waiting.push(waiting(entries.concat()));
            self.size += size;
            return blocks;
        }
        let mut start = Location { commit: preamble.number, entry: 0 };
        let mut slice = Vec::new();
        for (number, entry) in (0..).zip(entries) {
            if !slice.is_empty() && slice.len() + entry.len() > BODY_BYTES {
                let bytes = compress(preamble.previous, &[waiting(std::mem::take(&mut slice))]);
                blocks.push(Block { start, commits: 0, bytes });
                start.entry = number;
            }
            slice.extend(entry);
        }
        let bytes = compress(preamble.previous, &[waiting(slice)]);
        blocks.push(Block { start, commits: 1, bytes });
        blocks
    }

    /// The block of the commits that are waiting, if any is.
    pub(crate) fn flush(&mut self) -> Option<Block> {
        let Self { first, waiting, .. } = std::mem::take(self);
        let (commit, previous) = first?;
        let start = Location { commit, entry: 0 };
        Some(Block { start, commits: waiting.len() as u16, bytes: compress(previous, &waiting) })
    }
}

fn compress(previous: Hash, commits: &[Waiting]) -> Vec<u8> {
    let mut time = 0;
    let packed = commits.iter().enumerate().map(|(place, commit)| {
        let is_given = place + 1 == commits.len() || Format::of(commit.hash) == Format::One;
        PackedCommit {
            time_step: commit.time.wrapping_sub(std::mem::replace(&mut time, commit.time)) as i64,
            hash: is_given.then_some(commit.hash),
            entries: Raw(&commit.entries),
        }
    });
    let mut body = Vec::with_capacity(BODY_BYTES + 128);
    encode_into(&Body { previous, commits: packed.collect() }, &mut body);
    lz4_flex::block::compress_prepend_size(&body)
}

impl Block {
    fn unreadable(&self) -> StoreError {
        StoreError::Damaged(format!("the block at commit {} is unreadable", self.start.commit))
    }

    fn read<T>(&self, read: impl FnOnce(Body) -> Option<T>) -> Result<T, StoreError> {
        let size = self.bytes.first_chunk().map(|&size| u32::from_le_bytes(size) as usize);
        let body = size.filter(|&size| size <= MOST_BYTES);
        let body = body.and_then(|_| lz4_flex::block::decompress_size_prepended(&self.bytes).ok());
        let body = body.as_deref().and_then(|body| decode::<Body>(body).ok());
        let body = body.filter(|body| body.commits.len() == usize::from(self.commits.max(1)));
        // Without its last hash, nothing in it could be checked.
        let body = body.filter(|body| body.commits.last().is_some_and(|last| last.hash.is_some()));
        body.and_then(read).ok_or_else(|| self.unreadable())
    }

    /// A record of this block, and its payload unless that has been removed.
    pub(crate) fn entry(&self, at: Location) -> Result<(Record, Option<Vec<u8>>), StoreError> {
        self.read(|body| {
            let place = at.commit.checked_sub(self.start.commit)?;
            let mut entries = body.commits.get(usize::try_from(place).ok()?)?.entries.0;
            let first = if place == 0 { self.start.entry } else { 0 };
            for _ in first..at.entry {
                PackedEntry::take(&mut entries)?;
            }
            let (record, payload) = PackedEntry::take(&mut entries)?.into_record_and_payload();
            Some((record, payload.map(<[u8]>::to_vec)))
        })
    }

    /// The hash of its last commit.
    pub(crate) fn last_hash(&self) -> Result<Hash, StoreError> {
        self.read(|body| body.commits.last()?.hash)
    }
}

/// The commits of one block, or the one commit of several blocks.
pub(crate) fn unpack(blocks: &[Block]) -> Result<Vec<Commit>, StoreError> {
    let (commits, is_whole) = unpack_remains(blocks)?;
    let number = blocks.first().map_or(0, |block| block.start.commit);
    let changed = || StoreError::Damaged(format!("a block at commit {number} is changed or lost"));
    if is_whole { Ok(commits) } else { Err(changed()) }
}

/// The same for blocks of which some may be missing. It also says whether the commits are whole.
pub(crate) fn unpack_remains(blocks: &[Block]) -> Result<(Vec<Commit>, bool), StoreError> {
    let mut commits = Vec::new();
    let mut is_whole = blocks.last().is_some_and(|block| block.commits > 0);
    // The commit that goes on in the next block, with its hash.
    let mut unfinished: Option<(CommitBuilder, Option<Hash>)> = None;
    for (place, block) in blocks.iter().enumerate() {
        block.read(|body| {
            let mut previous = body.previous;
            let mut time = 0_u64;
            for (number, packed) in (block.start.commit..).zip(body.commits) {
                time = time.wrapping_add(packed.time_step as u64);
                let format = packed.hash.map_or(Format::Two, Format::of);
                let new = || (CommitBuilder::new(format, number, time, previous), packed.hash);
                let (mut builder, hash) = unfinished.take().unwrap_or_else(new);
                let entry = if number == block.start.commit { block.start.entry } else { 0 };
                is_whole &= builder.next_location() == Location { commit: number, entry };
                is_whole &= hash == packed.hash;
                let mut entries = packed.entries.0;
                while !entries.is_empty() {
                    builder.push(&PackedEntry::take(&mut entries)?.into_entry());
                }
                if block.commits == 0 && place + 1 < blocks.len() {
                    unfinished = Some((builder, hash));
                    continue;
                }
                let derived = builder.hash();
                previous = hash.unwrap_or(derived);
                is_whole &= previous == derived || format == Format::One;
                commits.push(builder.finish_as(previous));
            }
            Some(())
        })?;
    }
    Ok((commits, is_whole))
}

#[cfg(test)]
mod tests {
    use reprise_engine::Seed;

    use super::*;
    use crate::commit::{self, ORIGIN};
    use crate::record::{AppendSummary, Payload};

    /// Commits of both formats and of all sizes, with removed payloads, and with a clock that also steps back.
    fn random_commits() -> Vec<Commit> {
        let mut random = Seed([5; 32]).stream("blocks", 0);
        let mut commits: Vec<Commit> = Vec::new();
        for number in 1..=400 {
            let format = if number <= 60 { Format::One } else { Format::Two };
            let time = [u64::MAX, 0, 1000][random.below(3) as usize];
            let previous = commits.last().map_or(ORIGIN, |commit| commit.hash);
            let mut builder = CommitBuilder::new(format, number, time, previous);
            for _ in 0..if number % 37 == 0 { 300 } else { random.below(4) } {
                let size = if random.below(200) == 0 { 20_000 } else { random.below(60) };
                let noise = (0..size).map(|_| random.below(256) as u8);
                let payload = Payload::from([2, 1, 7].into_iter().chain(noise).collect::<Vec<_>>());
                let head = match random.below(3) {
                    0 => head_after(previous, &payload.bytes),
                    1 => BLANK,
                    _ => payload.digest,
                };
                let summary = AppendSummary { events: 1, head, seal: None };
                let record = Record::Events { run: ORIGIN, before: previous, summary };
                let mut entry = Entry::new(record, &payload);
                entry.payload = entry.payload.filter(|_| random.below(5) > 0);
                entry.is_rewritten = format == Format::One && random.below(5) == 0;
                builder.push(&entry);
            }
            commits.push(builder.finish());
        }
        commits
    }

    #[test]
    fn commits_and_entries_come_back_byte_for_byte() {
        let commits = random_commits();
        let verified = commits.iter().map(|it| commit::verify_alone(&it.bytes, it.number).unwrap());
        let verified: Vec<_> = verified.collect();
        let mut packer = Packer::default();
        let mut blocks: Vec<_> = verified.iter().flat_map(|commit| packer.push(commit)).collect();
        blocks.extend(packer.flush());

        let groups: Vec<_> = blocks.split_inclusive(|block| block.commits > 0).collect();
        let unpacked = groups.iter().flat_map(|group| unpack(group).unwrap());
        assert!(unpacked.map(|it| it.bytes).eq(commits.iter().map(|it| it.bytes.clone())));
        for commit in &verified {
            for (entry, expected) in (0..).zip(&commit.entries).step_by(7) {
                let at = Location { commit: commit.preamble.number, entry };
                let block = blocks.iter().rfind(|it| it.start <= at).unwrap();
                let (record, payload) = block.entry(at).unwrap();
                assert_eq!((&record, payload.as_deref()), (&expected.record, expected.payload));
            }
        }
        let large = groups.iter().find(|group| group.len() > 2).unwrap();
        assert!(unpack(&large[1..]).is_err() && unpack(&large[..large.len() - 1]).is_err());
    }

    #[test]
    fn a_block_without_its_last_hash_is_refused() {
        let commits = vec![PackedCommit { time_step: 0, hash: None, entries: Raw(&[]) }];
        let bytes =
            lz4_flex::block::compress_prepend_size(&encode(&Body { previous: ORIGIN, commits }));
        let start = Location { commit: 1, entry: 0 };
        assert!(unpack(&[Block { start, commits: 1, bytes }]).is_err());
    }

    /// `FUZZ_CASES` sets how many edited blocks are tried.
    #[test]
    fn an_edited_block_is_refused_or_gives_commits_with_the_same_hashes() {
        let commits = &random_commits()[60..66];
        let mut packer = Packer::default();
        for commit in commits {
            let verified = commit::verify_alone(&commit.bytes, commit.number).unwrap();
            assert!(packer.push(&verified).is_empty());
        }
        let block = packer.flush().unwrap();
        let body = lz4_flex::block::decompress_size_prepended(&block.bytes).unwrap();
        let mut random = Seed([1; 32]).stream("edits", 0);
        let mut below = |count: usize| random.below(count as u32) as usize;
        for case in 0..std::env::var("FUZZ_CASES").map_or(2000, |cases| cases.parse().unwrap()) {
            let is_compressed = case % 2 == 0;
            let mut bytes = if is_compressed { block.bytes.clone() } else { body.clone() };
            for _ in 0..=below(3) {
                let start = below(bytes.len());
                let end = bytes.len().min(start + below(3));
                bytes.splice(start..end, (0..below(3)).map(|_| below(256) as u8));
            }
            if !is_compressed {
                bytes = lz4_flex::block::compress_prepend_size(&bytes);
            }
            let edited = Block { bytes, ..block };
            edited.entry(Location { commit: 61 + below(7) as u64, entry: below(3) as u32 }).ok();
            let Ok(unpacked) = unpack(&[edited]) else { continue };
            // A hash of format 1 is taken as given, and the chain shows if it is wrong.
            if unpacked.iter().all(|commit| Format::of(commit.hash) == Format::Two) {
                let hash = |commit: &Commit| commit.hash;
                assert!(unpacked.iter().map(hash).eq(commits.iter().map(hash)), "case {case}");
            }
        }
    }

    #[test]
    fn the_head_after_events_is_that_of_the_log_format() {
        use reprise_engine::Actor;
        use reprise_engine::log::{Action, Event, Seal, binary, chain};

        let event = |size| Event {
            action: Action::command(Actor::Player(0), &vec![7; size]),
            state: Hash([9; 32]),
        };
        let events = [0, 3, 500].map(event);
        let head = chain::extend(Hash([1; 32]), &events);
        let mut records = Vec::new();
        binary::write_events(&events, &mut records);
        binary::write_seal(&Seal { events: 3, head, claim: Vec::new() }, &mut records);
        assert_eq!(head_after(Hash([1; 32]), &records), head);
    }
}
