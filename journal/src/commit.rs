//! Commits: the source of truth, written once under a rising number, and each chained to the last.
//!
//! ```text
//! commit = length (u32) ‖ number (u64) ‖ time (u64) ‖ previous hash ‖ hash ‖ entry…     big-endian
//! entry  = header ‖ CRC-32 of the header ‖ payload
//! header = postcard(record, length of the payload, digest of the payload)
//! hash   = derive_key("reprise journal 1 commit", number ‖ time ‖ previous hash ‖ header…)
//! ```
//!
//! The hash covers a payload only through its digest, so a payload could be deleted without breaking the
//! chain. The CRC lets a salvage find the next entry after a damaged one.

use std::ops::Range;

use reprise_engine::Hash;
use serde::{Deserialize, Serialize};

use crate::encoding;
use crate::error::StoreError;
use crate::record::{self, Record};

const DOMAIN: &str = "reprise journal 1 commit";
pub(crate) const PREAMBLE: usize = 84;
/// The bytes of the preamble that the commit's hash covers.
const CHAINED: Range<usize> = 4..52;
/// An upper bound on a commit's size. The writer closes a commit once it passes 1 MiB, and the last job in it
/// adds at most 1 MiB and one more log.
pub(crate) const MOST_BYTES: usize = 32 << 20;
/// An upper bound on an entry's header. Run metadata with every name at its limit takes under 4,600 bytes.
const ENTRY_HEADER_BYTES: usize = 5000;

/// The hash that the first commit follows.
pub(crate) const ORIGIN: Hash = Hash([0; 32]);

/// Where a payload lies: its commit, and its byte range in that commit.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Span {
    pub(crate) commit: u64,
    pub(crate) start: u32,
    pub(crate) length: u32,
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

/// A commit that is being built.
pub(crate) struct Commit {
    number: u64,
    time: u64,
    hasher: blake3::Hasher,
    bytes: Vec<u8>,
}

impl Commit {
    pub(crate) fn new(number: u64, time: u64, previous: Hash) -> Self {
        let bytes =
            [&[0; 4][..], &number.to_be_bytes(), &time.to_be_bytes(), &previous.0, &[0; 32]]
                .concat();
        let mut hasher = blake3::Hasher::new_derive_key(DOMAIN);
        hasher.update(&bytes[CHAINED]);
        Self { number, time, hasher, bytes }
    }

    pub(crate) fn time(&self) -> u64 {
        self.time
    }

    pub(crate) fn size(&self) -> usize {
        self.bytes.len()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.bytes.len() == PREAMBLE
    }

    pub(crate) fn push(&mut self, record: &Record, payload: &[u8], digest: Hash) -> Span {
        let length = payload.len() as u32;
        let header = encoding::encode(&(record, length, digest));
        self.hasher.update(&header);
        self.bytes.extend_from_slice(&header);
        self.bytes.extend_from_slice(&crc32fast::hash(&header).to_be_bytes());
        let start = self.bytes.len() as u32;
        self.bytes.extend_from_slice(payload);
        Span { commit: self.number, start, length }
    }

    /// Its hash and its bytes.
    pub(crate) fn finish(mut self) -> (Hash, Vec<u8>) {
        let hash = Hash(self.hasher.finalize().into());
        let length = self.bytes.len() as u32;
        self.bytes[..CHAINED.start].copy_from_slice(&length.to_be_bytes());
        self.bytes[CHAINED.end..PREAMBLE].copy_from_slice(&hash.0);
        (hash, self.bytes)
    }
}

/// An entry whose header has passed its checksum. Its payload may still be damaged.
pub(crate) struct Entry {
    pub(crate) record: Record,
    pub(crate) digest: Hash,
    /// Where the payload is, or should be, in the commit.
    pub(crate) payload: Range<usize>,
}

impl Entry {
    /// The entry that begins at a place in a commit.
    pub(crate) fn at(commit: &[u8], place: usize) -> Option<Self> {
        let bytes = commit.get(place..commit.len().min(place + ENTRY_HEADER_BYTES))?;
        let ((record, length, digest), rest): ((_, u32, _), _) =
            postcard::take_from_bytes(bytes).ok()?;
        let header = &bytes[..bytes.len() - rest.len()];
        let start = place + header.len() + 4;
        let payload = start..start.checked_add(length as usize)?;
        (*rest.first_chunk()? == crc32fast::hash(header).to_be_bytes()).then_some(Self {
            record,
            digest,
            payload,
        })
    }

    /// The payload, if it matches the digest in the entry's header.
    pub(crate) fn payload<'a>(&self, commit: &'a [u8]) -> Option<&'a [u8]> {
        commit.get(self.payload.clone()).filter(|bytes| record::digest(bytes) == self.digest)
    }
}

/// Reads a commit that must be number `number` and follow `previous`, checking every byte of it.
pub(crate) fn verify(
    bytes: &[u8],
    number: u64,
    previous: Hash,
) -> Result<(Preamble, Vec<(Record, Span)>), StoreError> {
    let damaged = |what: &str| StoreError::Damaged(format!("commit {number} {what}"));
    let preamble = Preamble::read(bytes).ok_or_else(|| damaged("is cut short"))?;
    if (preamble.number, preamble.previous) != (number, previous) {
        return Err(damaged("does not follow the one before it: one is removed, changed or moved"));
    }
    let mut again = Commit::new(number, preamble.time, previous);
    let mut records = Vec::new();
    while again.size() < bytes.len() {
        let entry = Entry::at(bytes, again.size()).ok_or_else(|| damaged("has a broken record"))?;
        let payload = entry.payload(bytes).ok_or_else(|| match entry.record.run() {
            Some(run) => damaged(&format!("holds changed bytes of run {run}")),
            None => damaged("holds a changed payload"),
        })?;
        let span = again.push(&entry.record, payload, entry.digest);
        records.push((entry.record, span));
    }
    let (_, rebuilt) = again.finish();
    if rebuilt != bytes {
        return Err(damaged("does not match its hash"));
    }
    Ok((preamble, records))
}
