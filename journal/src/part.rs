//! A commit is stored as parts of equal size, so the part that holds any offset is found by a division.
//!
//! ```text
//! part = journal id ‖ commit (u64) ‖ index (u32) ‖ hash prefix ‖ length (u16) ‖ CRC-32 ‖ bytes
//! ```
//!
//! Each part identifies itself, with big-endian numbers, so a salvage can find it in sled's file without
//! using sled. The journal id is 16 random bytes that never leave the folder, so nobody can submit a log that
//! contains a forged part. The prefix of the commit's hash is needed because a crash can leave parts of
//! another commit with the same number.

use reprise_engine::Hash;

use crate::database::VALUE_BYTES;

pub(crate) type JournalId = [u8; 16];
pub(crate) type HashPrefix = [u8; 8];

pub(crate) const KEY_PREFIX: u8 = b'c';
pub(crate) const FRAME: usize = 42;
pub(crate) const BYTES: usize = VALUE_BYTES - FRAME;

pub(crate) fn hash_prefix(hash: Hash) -> HashPrefix {
    std::array::from_fn(|place| hash.0[place])
}

pub(crate) fn key(commit: u64, index: usize) -> Vec<u8> {
    [&[KEY_PREFIX][..], &commit.to_be_bytes(), &(index as u32).to_be_bytes()].concat()
}

/// The keys and values that hold a commit.
pub(crate) fn cut(
    journal_id: JournalId,
    number: u64,
    hash: Hash,
    commit: &[u8],
) -> impl Iterator<Item = (Vec<u8>, Vec<u8>)> {
    commit.chunks(BYTES).enumerate().map(move |(index, bytes)| {
        let key = key(number, index);
        let length = (bytes.len() as u16).to_be_bytes();
        let mut value =
            [&journal_id[..], &key[1..], &hash_prefix(hash), &length, &[0; 4], bytes].concat();
        let crc = crc(&value);
        value[FRAME - 4..FRAME].copy_from_slice(&crc);
        (key, value)
    })
}

fn crc(value: &[u8]) -> [u8; 4] {
    let mut hasher = crc32fast::Hasher::new();
    hasher.update(&value[..FRAME - 4]);
    hasher.update(&value[FRAME..]);
    hasher.finalize().to_be_bytes()
}

/// The fields at the start of a part, as a salvage reads them.
pub(crate) struct Frame {
    pub(crate) commit: u64,
    pub(crate) index: u32,
    pub(crate) prefix: HashPrefix,
    /// How many of its bytes are there.
    pub(crate) length: usize,
    pub(crate) is_intact: bool,
}

impl Frame {
    /// Reads a part whose journal id may be damaged. One wrong byte in its other fields is repaired by trying
    /// every change against the checksum, because a part that cannot be identified is lost whole.
    pub(crate) fn recover(journal_id: JournalId, bytes: &[u8]) -> Option<Self> {
        let mut bytes =
            bytes.get(..bytes.len().min(VALUE_BYTES)).filter(|it| it.len() >= FRAME)?.to_vec();
        bytes[..journal_id.len()].copy_from_slice(&journal_id);
        let as_found = Self::read(&bytes)?;
        if as_found.is_intact {
            return Some(as_found);
        }
        let mut changes =
            (journal_id.len()..FRAME).flat_map(|place| (1..=u8::MAX).map(move |by| (place, by)));
        let repaired = changes.find_map(|(place, by)| {
            bytes[place] ^= by;
            let frame = Self::read(&bytes).filter(|frame| frame.is_intact);
            bytes[place] ^= by;
            frame
        });
        repaired.or(Some(as_found))
    }

    fn read(bytes: &[u8]) -> Option<Self> {
        let (commit, rest) = bytes.get(size_of::<JournalId>()..)?.split_first_chunk()?;
        let (index, rest) = rest.split_first_chunk()?;
        let (&prefix, rest) = rest.split_first_chunk()?;
        let (length, rest) = rest.split_first_chunk()?;
        let (&sum, rest) = rest.split_first_chunk()?;
        let length = usize::from(u16::from_be_bytes(*length)).min(BYTES).min(rest.len());
        let commit = u64::from_be_bytes(*commit);
        let index = u32::from_be_bytes(*index);
        Some(Self {
            commit,
            index,
            prefix,
            length,
            is_intact: crc(&bytes[..FRAME + length]) == sum,
        })
    }
}
