//! How commits lie in the store: in parts of equal size, so that an offset names its part.
//!
//! ```text
//! part = tag ‖ commit (u64) ‖ index (u32) ‖ mark ‖ length (u16) ‖ CRC-32 ‖ bytes       big-endian
//! ```
//!
//! Each part says what it is, so a salvage can find it in sled's file without sled. The tag is 16
//! random bytes that never leave the folder, so no submitted log can hold something that passes for
//! a part. The mark is the start of the commit's hash: a crash can leave parts of another commit
//! with the same number.

use reprise_engine::Hash;

use crate::commit::{self, Preamble, Span};
use crate::error::Fault;
use crate::store::{Changes, Store, VALUE_BYTES};

pub(crate) type Tag = [u8; 16];
pub(crate) type Mark = [u8; 8];

pub(crate) const KEY_PREFIX: u8 = b'c';
pub(crate) const FRAME: usize = 42;
pub(crate) const BYTES: usize = VALUE_BYTES - FRAME;

pub(crate) fn mark(hash: Hash) -> Mark {
    std::array::from_fn(|place| hash.0[place])
}

fn key(commit: u64, index: usize) -> Vec<u8> {
    [&[KEY_PREFIX][..], &commit.to_be_bytes(), &(index as u32).to_be_bytes()].concat()
}

/// The keys and values that hold a commit.
pub(crate) fn cut(
    tag: Tag,
    number: u64,
    hash: Hash,
    commit: &[u8],
) -> impl Iterator<Item = (Vec<u8>, Vec<u8>)> {
    commit.chunks(BYTES).enumerate().map(move |(index, bytes)| {
        let key = key(number, index);
        let length = (bytes.len() as u16).to_be_bytes();
        let mut value = [&tag[..], &key[1..], &mark(hash), &length, &[0; 4], bytes].concat();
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

pub(crate) fn put(changes: &mut Changes, tag: Tag, number: u64, hash: Hash, commit: &[u8]) {
    cut(tag, number, hash, commit).for_each(|(key, value)| changes.put_bytes(key, &value));
}

/// What some bytes that begin with the tag say of themselves.
pub(crate) struct Frame {
    pub(crate) commit: u64,
    pub(crate) index: u32,
    pub(crate) mark: Mark,
    /// How many of its bytes are there.
    pub(crate) length: usize,
    pub(crate) is_whole: bool,
}

impl Frame {
    /// Reads a part whose tag may be damaged. One wrong byte among its fields is mended, by trying
    /// each change against the checksum: a part that does not say what it is would be lost whole.
    pub(crate) fn recover(tag: Tag, bytes: &[u8]) -> Option<Self> {
        let mut bytes =
            bytes.get(..bytes.len().min(VALUE_BYTES)).filter(|it| it.len() >= FRAME)?.to_vec();
        bytes[..tag.len()].copy_from_slice(&tag);
        let as_found = Self::read(&bytes)?;
        if as_found.is_whole {
            return Some(as_found);
        }
        let mut changes =
            (tag.len()..FRAME).flat_map(|place| (1..=u8::MAX).map(move |by| (place, by)));
        let mended = changes.find_map(|(place, by)| {
            bytes[place] ^= by;
            let frame = Self::read(&bytes).filter(|frame| frame.is_whole);
            bytes[place] ^= by;
            frame
        });
        mended.or(Some(as_found))
    }

    fn read(bytes: &[u8]) -> Option<Self> {
        let (commit, rest) = bytes.get(size_of::<Tag>()..)?.split_first_chunk()?;
        let (index, rest) = rest.split_first_chunk()?;
        let (&mark, rest) = rest.split_first_chunk()?;
        let (length, rest) = rest.split_first_chunk()?;
        let (&sum, rest) = rest.split_first_chunk()?;
        let length = usize::from(u16::from_be_bytes(*length)).min(BYTES).min(rest.len());
        let commit = u64::from_be_bytes(*commit);
        let index = u32::from_be_bytes(*index);
        Some(Self { commit, index, mark, length, is_whole: crc(&bytes[..FRAME + length]) == sum })
    }
}

/// Appends the bytes at `span` to `out`, reading only the parts that they lie in.
pub(crate) fn read(store: &Store, span: Span, out: &mut Vec<u8>) -> Result<(), Fault> {
    let mut at = span.start as usize;
    let end = at + span.length as usize;
    while at < end {
        let index = at / BYTES;
        let skip = at % BYTES;
        let take = (end - at).min(BYTES - skip);
        let value = store.value(&key(span.commit, index))?;
        let bytes = value.as_ref().and_then(|value| value.get(FRAME + skip..FRAME + skip + take));
        let lost = || Fault::Damaged(format!("part {index} of commit {} is lost", span.commit));
        out.extend_from_slice(bytes.ok_or_else(lost)?);
        at += take;
    }
    Ok(())
}

pub(crate) fn payload(store: &Store, span: Span) -> Result<Vec<u8>, Fault> {
    let mut bytes = Vec::with_capacity((span.length as usize).min(commit::MOST_BYTES));
    read(store, span, &mut bytes).map(|()| bytes)
}

pub(crate) fn preamble(store: &Store, commit: u64) -> Result<Preamble, Fault> {
    let bytes = payload(store, Span { commit, start: 0, length: commit::PREAMBLE as u32 })?;
    Preamble::read(&bytes).ok_or_else(|| Fault::Damaged(format!("commit {commit} is cut short")))
}

/// The journal's head as of a commit that it has.
pub(crate) fn hash(store: &Store, commit: u64) -> Result<Hash, Fault> {
    if commit == 0 { Ok(commit::ORIGIN) } else { Ok(preamble(store, commit)?.hash) }
}

pub(crate) fn whole_commit(store: &Store, commit: u64) -> Result<Vec<u8>, Fault> {
    payload(store, Span { commit, start: 0, length: preamble(store, commit)?.length })
}
