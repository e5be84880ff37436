//! A [block](crate::block) is stored as pieces, each of which fits in one value of a closed store.
//!
//! ```text
//! key   = commit (u64) ‖ entry (u32) ‖ index (u16)
//! piece = tag ‖ key ‖ pieces (u16) ‖ commits (u16) ‖ number (u32) ‖ length (u16) ‖ parity (u8) ‖ CRC-32 ‖ bytes
//! ```
//!
//! Like a [part](crate::part), a piece identifies itself, so a salvage can find it without sled. Its tag is the
//! journal id with every bit inverted. A block holds too much to lose for one wrong byte, so a salvage repairs that:
//! the parity says which bits are wrong, and the checksum says in which byte.

use crate::block::Block;
use crate::database::VALUE_BYTES;
use crate::location::Location;
use crate::part::JournalId;

const FRAME: usize = 45;
const BYTES: usize = VALUE_BYTES - FRAME;
/// The places of the parity and of the checksum in a piece.
const PARITY: usize = FRAME - 5;
const CRC: usize = FRAME - 4;

pub(crate) fn tag(journal_id: JournalId) -> JournalId {
    journal_id.map(|byte| !byte)
}

pub(crate) fn key(start: Location, index: u16) -> Vec<u8> {
    [&start.to_bytes()[..], &index.to_be_bytes()].concat()
}

/// The key that follows those of a block.
pub(crate) fn key_after(block: &Block) -> Vec<u8> {
    key(block.start, block.bytes.len().div_ceil(BYTES) as u16)
}

/// The keys and values that hold a block, in a store that has so many pieces before it.
pub(crate) fn cut(journal_id: JournalId, block: &Block, before: u32) -> Vec<(Vec<u8>, Vec<u8>)> {
    let chunks = block.bytes.chunks(BYTES);
    let pieces = chunks.len() as u16;
    let piece = |(index, bytes): (u16, &[u8])| {
        let key = key(block.start, index);
        let mut value = [
            &tag(journal_id)[..],
            &key,
            &pieces.to_be_bytes(),
            &block.commits.to_be_bytes(),
            &(before + u32::from(index)).to_be_bytes(),
            &(bytes.len() as u16).to_be_bytes(),
            &[parity(bytes), 0, 0, 0, 0],
            bytes,
        ]
        .concat();
        let crc = crc(&value);
        value[CRC..FRAME].copy_from_slice(&crc);
        (key, value)
    };
    (0..).zip(chunks).map(piece).collect()
}

pub(crate) struct Piece {
    /// Its block, with only this piece's bytes.
    pub(crate) block: Block,
    pub(crate) index: u16,
    /// How many pieces its block has.
    pub(crate) pieces: u16,
    /// Its place among the pieces of its store.
    pub(crate) number: u32,
}

impl Piece {
    /// The piece that `bytes` begin with, if it is intact.
    pub(crate) fn read(bytes: &[u8]) -> Option<Self> {
        let whole = intact(bytes)?;
        let field = |place: usize| u16::from_be_bytes([whole[place], whole[place + 1]]);
        let start = Location::read(&whole[size_of::<JournalId>()..])?;
        Some(Self {
            index: field(28),
            pieces: field(30),
            block: Block { start, commits: field(32), bytes: whole[FRAME..].to_vec() },
            number: u32::from_be_bytes(*whole[34..].first_chunk()?),
        })
    }

    /// The same for a piece in which one byte may be wrong.
    pub(crate) fn recover(journal_id: JournalId, bytes: &[u8]) -> Option<Self> {
        let mut bytes = bytes.get(..bytes.len().min(VALUE_BYTES))?.to_vec();
        *bytes.first_chunk_mut()? = tag(journal_id);
        if let Some(piece) = Self::read(&bytes) {
            return Some(piece);
        }
        let body = whole(&bytes).map_or(&[][..], |whole| &whole[FRAME..]);
        let wrong_bits = parity(body) ^ bytes.get(PARITY)?;
        let in_body = (FRAME..FRAME + body.len()).map(|place| (place, wrong_bits));
        let in_frame = journal_id.len()..FRAME.min(bytes.len());
        let in_frame = in_frame.flat_map(|place| (1..=u8::MAX).map(move |bits| (place, bits)));
        in_body.chain(in_frame).filter(|&(_, bits)| bits != 0).find_map(|(place, bits)| {
            bytes[place] ^= bits;
            let piece = Self::read(&bytes);
            bytes[place] ^= bits;
            piece
        })
    }
}

/// The block whose pieces come next, or `None` if one of them is missing.
pub(crate) fn join(mut pieces: impl Iterator<Item = Piece>) -> Option<Block> {
    let Piece { mut block, pieces: count, .. } = pieces.next().filter(|first| first.index == 0)?;
    for index in 1..count {
        let piece =
            pieces.next().filter(|it| (it.block.start, it.index) == (block.start, index))?;
        block.bytes.extend(piece.block.bytes);
    }
    Some(block)
}

/// The piece that `bytes` begin with, by the length in its frame.
fn whole(bytes: &[u8]) -> Option<&[u8]> {
    let length = u16::from_be_bytes(*bytes.get(..PARITY)?.last_chunk()?);
    bytes.get(..FRAME + usize::from(length))
}

fn intact(bytes: &[u8]) -> Option<&[u8]> {
    whole(bytes).filter(|piece| crc(piece) == piece[CRC..FRAME])
}

fn parity(bytes: &[u8]) -> u8 {
    bytes.iter().fold(0, |parity, byte| parity ^ byte)
}

fn crc(piece: &[u8]) -> [u8; 4] {
    let mut hasher = crc32fast::Hasher::new();
    hasher.update(&piece[..CRC]);
    hasher.update(&piece[FRAME..]);
    hasher.finalize().to_be_bytes()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_one_wrong_byte_is_repaired_and_two_are_not_taken_for_right() {
        let start = Location { commit: 7, entry: 3 };
        let block = Block { start, commits: 2, bytes: (0..90).collect() };
        let (_, value) = cut([4; 16], &block, 9).remove(0);
        for place in 0..value.len() {
            let mut found = [&value[..], b"whatever follows it in the file"].concat();
            found[place] ^= 0x5a;
            assert!(Piece::read(&found).is_none());
            let piece = Piece::recover([4; 16], &found).unwrap();
            assert_eq!((piece.index, piece.pieces, piece.number), (0, 1, 9));
            assert_eq!((piece.block.start, piece.block.commits), (start, 2));
            assert_eq!(piece.block.bytes, block.bytes);
        }
        let mut found = value;
        found[FRAME] ^= 1;
        found[FRAME + 5] ^= 2;
        assert!(Piece::recover([4; 16], &found).is_none());
    }
}
