//! A commit is stored as parts, each of which fits in one value of the open store. A part holds whole entries, or else
//! one piece of an entry that is too large for a part.
//!
//! ```text
//! key  = `c` ‖ commit (u64) ‖ first entry (u32) ‖ piece (u32)
//! part = journal id ‖ commit (u64) ‖ revision (u16) ‖ index (u16) ‖ hash prefix ‖ length (u16) ‖ CRC-32 ‖ bytes
//! ```
//!
//! Each part identifies itself, with big-endian numbers, so a salvage can find it in sled's file without
//! using sled. The journal id is 16 random bytes that never leave the folder, so nobody can submit a log that
//! contains a forged part. The prefix of the commit's hash is needed because a crash can leave parts of
//! another commit with the same number, and the revision because an erasure can leave two versions of a commit.

use reprise_engine::Hash;

use crate::commit::Commit;
use crate::database::VALUE_BYTES;
use crate::location::Location;

pub(crate) type JournalId = [u8; 16];
pub(crate) type HashPrefix = [u8; 8];

pub(crate) const KEY_PREFIX: u8 = b'c';
pub(crate) const FRAME: usize = 42;
pub(crate) const BYTES: usize = VALUE_BYTES - FRAME;

pub(crate) fn hash_prefix(hash: Hash) -> HashPrefix {
    std::array::from_fn(|place| hash.0[place])
}

pub(crate) fn key(location: Location, piece: u32) -> Vec<u8> {
    [&[KEY_PREFIX][..], &location.to_bytes(), &piece.to_be_bytes()].concat()
}

/// The key of a commit's first part.
pub(crate) fn first_key(commit: u64) -> Vec<u8> {
    key(Location { commit, entry: 0 }, 0)
}

/// The keys and values that hold a commit.
pub(crate) fn cut(journal_id: JournalId, commit: &Commit) -> Vec<(Vec<u8>, Vec<u8>)> {
    let end_of = |entry: usize| commit.starts.get(entry + 1).copied().unwrap_or(commit.bytes.len());
    let mut parts = Vec::new();
    let mut start = 0;
    let mut first = 0;
    while start < commit.bytes.len() {
        let fitting =
            (first + 1..commit.starts.len()).take_while(|&it| end_of(it) - start <= BYTES);
        let last = fitting.last().unwrap_or(first);
        let location = Location { commit: commit.number, entry: first as u32 };
        for (piece, bytes) in (0..).zip(commit.bytes[start..end_of(last)].chunks(BYTES)) {
            let mut value = [
                &journal_id[..],
                &commit.number.to_be_bytes(),
                &u16::try_from(commit.revision).unwrap_or(u16::MAX).to_be_bytes(),
                &(parts.len() as u16).to_be_bytes(),
                &hash_prefix(commit.hash),
                &(bytes.len() as u16).to_be_bytes(),
                &[0; 4],
                bytes,
            ]
            .concat();
            let crc = crc(&value);
            value[FRAME - 4..FRAME].copy_from_slice(&crc);
            parts.push((key(location, piece), value));
        }
        start = end_of(last);
        first = last + 1;
    }
    parts
}

fn crc(value: &[u8]) -> [u8; 4] {
    let mut hasher = crc32fast::Hasher::new();
    hasher.update(&value[..FRAME - 4]);
    hasher.update(&value[FRAME..]);
    hasher.finalize().to_be_bytes()
}

/// The fields at the start of a part.
#[derive(Clone, Copy)]
pub(crate) struct Frame {
    pub(crate) commit: u64,
    pub(crate) revision: u16,
    pub(crate) index: u16,
    pub(crate) prefix: HashPrefix,
    /// How many of its bytes are there.
    pub(crate) length: usize,
}

impl Frame {
    /// Reads a part whose journal id may be damaged, and says whether it is intact. One wrong byte in its other
    /// fields is repaired by trying every change against the checksum, because a part that cannot be identified
    /// is lost whole.
    pub(crate) fn recover(journal_id: JournalId, bytes: &[u8]) -> Option<(Self, bool)> {
        let mut bytes =
            bytes.get(..bytes.len().min(VALUE_BYTES)).filter(|it| it.len() >= FRAME)?.to_vec();
        bytes[..journal_id.len()].copy_from_slice(&journal_id);
        let as_found = Self::read(&bytes)?;
        if as_found.matches(&bytes) {
            return Some((as_found, true));
        }
        let mut changes =
            (journal_id.len()..FRAME).flat_map(|place| (1..=u8::MAX).map(move |by| (place, by)));
        let repaired = changes.find_map(|(place, by)| {
            bytes[place] ^= by;
            let frame = Self::read(&bytes).filter(|frame| frame.matches(&bytes));
            bytes[place] ^= by;
            frame
        });
        Some((repaired.unwrap_or(as_found), repaired.is_some()))
    }

    fn matches(self, bytes: &[u8]) -> bool {
        crc(&bytes[..FRAME + self.length]) == bytes[FRAME - 4..FRAME]
    }

    pub(crate) fn read(bytes: &[u8]) -> Option<Self> {
        let (commit, rest) = bytes.get(size_of::<JournalId>()..)?.split_first_chunk()?;
        let (revision, rest) = rest.split_first_chunk()?;
        let (index, rest) = rest.split_first_chunk()?;
        let (&prefix, rest) = rest.split_first_chunk()?;
        let (length, rest) = rest.split_first_chunk()?;
        let (_crc, rest) = rest.split_first_chunk::<4>()?;
        Some(Self {
            commit: u64::from_be_bytes(*commit),
            revision: u16::from_be_bytes(*revision),
            index: u16::from_be_bytes(*index),
            prefix,
            length: usize::from(u16::from_be_bytes(*length)).min(BYTES).min(rest.len()),
        })
    }
}
