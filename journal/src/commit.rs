//! Commits: the source of truth, written under a rising number, and each chained to the last.
//!
//! ```text
//! commit = length (u32) ‖ number (u64) ‖ time (u64) ‖ previous hash ‖ hash ‖ entry…     big-endian
//! entry  = header ‖ CRC-32 of the header and any flags ‖ payload
//! header = postcard(record, length of the payload, digest of the payload)
//! hash   = derive_key(the format's name, number ‖ time ‖ previous hash ‖ header…)
//! ```
//!
//! The hash covers a payload only through its digest, so a payload can be removed without breaking the chain.
//! The CRC lets a salvage find the next entry after a damaged one.

use std::ops::Range;

use reprise_engine::Hash;

use crate::encoding;
use crate::error::StoreError;
use crate::location::Location;
use crate::record::{self, Payload, Record};

pub(crate) const PREAMBLE: usize = 84;
/// The bytes of the preamble that the commit's hash covers.
const CHAINED: Range<usize> = 4..52;
/// An upper bound on a commit's size. The writer closes a commit once it passes 1 MiB, and the last job in it
/// adds at most 1 MiB, one more log and its extras.
pub(crate) const MOST_BYTES: usize = 32 << 20;
/// An upper bound on an entry's header. Format 1's run metadata with every name at its limit takes under 4,600.
const ENTRY_HEADER_BYTES: usize = 5000;

/// The hash that the first commit follows.
pub(crate) const ORIGIN: Hash = Hash([0; 32]);

/// The flags of an entry. They are not stored: a reader finds them by which checksum fits.
const REMOVED: u8 = 1;
const REWRITTEN: u8 = 2;

/// The hash of a commit of format 2 ends in these bytes. An erasure may rewrite a commit of format 1, so a head
/// that was noted elsewhere must itself tell which rules hold for it.
const FORMAT_2_ENDING: [u8; 6] = [0, 0, 0, 0, 0, 2];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Format {
    One,
    Two,
}

impl Format {
    pub(crate) fn of(hash: Hash) -> Self {
        if hash.0.ends_with(&FORMAT_2_ENDING) { Self::Two } else { Self::One }
    }
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Preamble {
    pub(crate) length: u32,
    pub(crate) number: u64,
    /// In Unix milliseconds.
    pub(crate) time: u64,
    pub(crate) previous: Hash,
    pub(crate) hash: Hash,
}

impl Preamble {
    pub(crate) fn read(bytes: &[u8]) -> Option<Self> {
        let (length, rest) = bytes.split_first_chunk()?;
        let (number, rest) = rest.split_first_chunk()?;
        let (time, rest) = rest.split_first_chunk()?;
        let (previous, rest) = rest.split_first_chunk()?;
        Some(Self {
            length: u32::from_be_bytes(*length),
            number: u64::from_be_bytes(*number),
            time: u64::from_be_bytes(*time),
            previous: Hash(*previous),
            hash: Hash(*rest.first_chunk()?),
        })
    }
}

/// A record with its payload.
#[derive(Debug, Clone)]
pub(crate) struct Entry<'a> {
    pub(crate) record: Record,
    /// The length and the digest of the payload as it was written.
    pub(crate) length: u32,
    pub(crate) digest: Hash,
    /// `None` once it has been removed.
    pub(crate) payload: Option<&'a [u8]>,
    /// Whether an erasure has changed the record, which is then in a commit of format 1.
    pub(crate) is_rewritten: bool,
}

impl<'a> Entry<'a> {
    pub(crate) fn new(record: Record, payload: &'a Payload) -> Self {
        let length = payload.bytes.len() as u32;
        let digest = payload.digest;
        Self { record, length, digest, payload: Some(&payload.bytes), is_rewritten: false }
    }

    /// The entry that begins at a place in a commit, and the place at which it ends. Its header has passed its
    /// checksum, but its payload may be damaged, or cut short by the end of `commit`.
    pub(crate) fn at(commit: &'a [u8], place: usize) -> Option<(Self, usize)> {
        let bytes = commit.get(place..commit.len().min(place + ENTRY_HEADER_BYTES))?;
        let ((record, length, digest), rest): ((_, u32, _), _) =
            postcard::take_from_bytes(bytes).ok()?;
        let header = &bytes[..bytes.len() - rest.len()];
        let sum = *rest.first_chunk()?;
        let flags = (0..=REMOVED | REWRITTEN).find(|&flags| checksum(header, flags) == sum)?;
        let is_kept = flags & REMOVED == 0;
        let start = place + header.len() + sum.len();
        let end = start.checked_add(if is_kept { length as usize } else { 0 })?;
        let payload = is_kept.then(|| &commit[start..end.min(commit.len())]);
        Some((Self { record, length, digest, payload, is_rewritten: flags & REWRITTEN != 0 }, end))
    }

    /// Whether its payload is removed, or matches the length and the digest in its header.
    pub(crate) fn is_intact(&self) -> bool {
        let is_whole = |payload: &[u8]| payload.len() == self.length as usize;
        self.payload.is_none_or(|it| is_whole(it) && record::digest(it) == self.digest)
    }
}

fn checksum(header: &[u8], flags: u8) -> [u8; 4] {
    let mut hasher = crc32fast::Hasher::new();
    hasher.update(header);
    if flags != 0 {
        hasher.update(&[flags]);
    }
    hasher.finalize().to_be_bytes()
}

/// A whole commit.
pub(crate) struct Commit {
    pub(crate) number: u64,
    pub(crate) hash: Hash,
    pub(crate) bytes: Vec<u8>,
    /// The place at which each entry begins.
    pub(crate) starts: Vec<usize>,
    /// How many payloads are removed and records rewritten. It tells the versions of one commit apart.
    pub(crate) revision: usize,
}

/// A commit that is being built.
pub(crate) struct CommitBuilder {
    pub(crate) format: Format,
    pub(crate) time: u64,
    hasher: blake3::Hasher,
    commit: Commit,
}

impl CommitBuilder {
    pub(crate) fn new(format: Format, number: u64, time: u64, previous: Hash) -> Self {
        let bytes =
            [&[0; 4][..], &number.to_be_bytes(), &time.to_be_bytes(), &previous.0, &[0; 32]]
                .concat();
        let mut hasher = blake3::Hasher::new_derive_key(match format {
            Format::One => "reprise journal 1 commit",
            Format::Two => "reprise journal 2 commit",
        });
        hasher.update(&bytes[CHAINED]);
        let commit = Commit { number, hash: ORIGIN, bytes, starts: Vec::new(), revision: 0 };
        Self { format, time, hasher, commit }
    }

    /// A builder for another version of the commit with this preamble.
    pub(crate) fn again(preamble: Preamble) -> Self {
        Self::new(Format::of(preamble.hash), preamble.number, preamble.time, preamble.previous)
    }

    pub(crate) fn size(&self) -> usize {
        self.commit.bytes.len()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.commit.starts.is_empty()
    }

    /// Where the next entry will lie.
    pub(crate) fn next_location(&self) -> Location {
        Location { commit: self.commit.number, entry: self.commit.starts.len() as u32 }
    }

    /// The record at a location, if that is in this commit.
    pub(crate) fn record(&self, at: Location) -> Option<Record> {
        let start = self.commit.starts.get(at.entry as usize);
        let start = start.filter(|_| at.commit == self.commit.number)?;
        Entry::at(&self.commit.bytes, *start).map(|(entry, _)| entry.record)
    }

    pub(crate) fn push(&mut self, entry: &Entry) {
        let header = encoding::encode(&(&entry.record, entry.length, entry.digest));
        let flags = if entry.payload.is_none() { REMOVED } else { 0 }
            | if entry.is_rewritten { REWRITTEN } else { 0 };
        self.hasher.update(&header);
        let Commit { bytes, starts, revision, .. } = &mut self.commit;
        *revision += flags.count_ones() as usize;
        starts.push(bytes.len());
        bytes.extend_from_slice(&header);
        bytes.extend_from_slice(&checksum(&header, flags));
        bytes.extend_from_slice(entry.payload.unwrap_or_default());
    }

    /// The hash that its entries give.
    pub(crate) fn hash(&self) -> Hash {
        let mut hash: [u8; 32] = self.hasher.finalize().into();
        if self.format == Format::Two {
            hash[32 - FORMAT_2_ENDING.len()..].copy_from_slice(&FORMAT_2_ENDING);
        }
        Hash(hash)
    }

    pub(crate) fn finish(self) -> Commit {
        let hash = self.hash();
        self.finish_as(hash)
    }

    /// The commit under the hash that it had before any of its records was rewritten.
    pub(crate) fn finish_as(self, hash: Hash) -> Commit {
        let mut commit = Commit { hash, ..self.commit };
        let length = commit.bytes.len() as u32;
        commit.bytes[..CHAINED.start].copy_from_slice(&length.to_be_bytes());
        commit.bytes[CHAINED.end..PREAMBLE].copy_from_slice(&hash.0);
        commit
    }
}

/// A commit of which every byte has been checked.
pub(crate) struct Verified<'a> {
    pub(crate) preamble: Preamble,
    pub(crate) entries: Vec<Entry<'a>>,
    pub(crate) commit: Commit,
    /// For a commit that an erasure has rewritten, the hash that its entries give now. A later record must name it.
    pub(crate) rewritten_hash: Option<Hash>,
}

/// Reads a commit that must be number `number` and follow `previous`, checking every byte of it.
pub(crate) fn verify(
    bytes: &[u8],
    number: u64,
    previous: Hash,
) -> Result<Verified<'_>, StoreError> {
    let damaged = |what: &str| StoreError::Damaged(format!("commit {number} {what}"));
    let preamble = Preamble::read(bytes).ok_or_else(|| damaged("is cut short"))?;
    let is_older = (Format::of(previous), Format::of(preamble.hash)) == (Format::Two, Format::One);
    if (preamble.number, preamble.previous) != (number, previous) || is_older {
        return Err(damaged("does not follow the one before it: one is removed, changed or moved"));
    }
    let mut again = CommitBuilder::again(preamble);
    let mut entries = Vec::new();
    while again.size() < bytes.len() {
        let (entry, _) =
            Entry::at(bytes, again.size()).ok_or_else(|| damaged("has a broken record"))?;
        if !entry.is_intact() {
            return Err(match entry.record.run() {
                Some(run) => damaged(&format!("holds changed bytes of run {run}")),
                None => damaged("holds a changed payload"),
            });
        }
        again.push(&entry);
        entries.push(entry);
    }
    let rewritten_hash = Some(again.hash()).filter(|&hash| hash != preamble.hash);
    let may_differ = again.format == Format::One && entries.iter().any(|entry| entry.is_rewritten);
    let commit = again.finish_as(preamble.hash);
    if commit.bytes != bytes || (rewritten_hash.is_some() && !may_differ) {
        return Err(damaged("does not match its hash"));
    }
    Ok(Verified { preamble, entries, commit, rewritten_hash })
}

/// [`verify`] for a commit by itself, whichever one it follows.
pub(crate) fn verify_alone(bytes: &[u8], number: u64) -> Result<Verified<'_>, StoreError> {
    verify(bytes, number, Preamble::read(bytes).map_or(ORIGIN, |preamble| preamble.previous))
}
