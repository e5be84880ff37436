//! Squares, sets of squares, and moves between them.

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::piece::Side;

pub(super) const FILES: u8 = 9;
pub(super) const RANKS: u8 = 10;
pub(super) const SQUARES: usize = (FILES * RANKS) as usize;

/// A set of squares: bit `n` stands for the square of index `n`.
pub(super) type Bitboard = u128;

/// Every square.
pub(super) const ALL: Bitboard = (1 << SQUARES) - 1;

/// A point of the board. Its index is `9 × rank + file`, from `a0` at Red's left to `i9`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Square(u8);

impl Square {
    pub(super) const fn new(index: u8) -> Option<Self> {
        if index < FILES * RANKS { Some(Self(index)) } else { None }
    }

    pub(super) const fn at(file: u8, rank: u8) -> Option<Self> {
        if file < FILES && rank < RANKS { Some(Self(rank * FILES + file)) } else { None }
    }

    /// From a file's letter, in either case, and a rank's digit.
    fn named(file: u8, rank: u8) -> Option<Self> {
        Self::at(file.to_ascii_lowercase().wrapping_sub(b'a'), rank.wrapping_sub(b'0'))
    }

    /// The lowest square of a set.
    #[inline]
    pub(super) const fn first(set: Bitboard) -> Option<Self> {
        if set == 0 { None } else { Some(Self(set.trailing_zeros() as u8)) }
    }

    /// The square so many files and ranks away, if it is on the board.
    pub(super) const fn offset(self, files: i8, ranks: i8) -> Option<Self> {
        Self::at(self.file().wrapping_add_signed(files), self.rank().wrapping_add_signed(ranks))
    }

    #[inline]
    pub(super) const fn index(self) -> usize {
        self.0 as usize
    }

    pub(super) const fn file(self) -> u8 {
        self.0 % FILES
    }

    pub(super) const fn rank(self) -> u8 {
        self.0 / FILES
    }

    /// The file as players number it, from 1 at the right hand of `side`.
    pub(super) fn file_number(self, side: Side) -> u8 {
        if side == Side::Red { FILES - self.file() } else { self.file() + 1 }
    }

    /// How far the square is from the back rank of `side`.
    pub(super) fn advance(self, side: Side) -> u8 {
        if side == Side::Red { self.rank() } else { RANKS - 1 - self.rank() }
    }

    #[inline]
    pub(super) const fn bit(self) -> Bitboard {
        BITS[self.0 as usize]
    }

    #[inline]
    pub(super) const fn is_in(self, set: Bitboard) -> bool {
        set & self.bit() != 0
    }
}

/// A lookup takes a third of the instructions of a shift of 128 bits.
static BITS: [Bitboard; 256] = {
    let mut bits = [0; 256];
    let mut square = 0;
    while square < SQUARES {
        bits[square] = 1 << square;
        square += 1;
    }
    bits
};

/// The squares of a set, lowest first.
#[inline]
pub(super) fn squares(mut set: Bitboard) -> impl Iterator<Item = Square> {
    std::iter::from_fn(move || {
        let square = Square::first(set)?;
        set &= set - 1;
        Some(square)
    })
}

impl Square {
    /// Its name in ICCS, such as `e0`.
    fn name(self) -> &'static str {
        const NAMES: &str = "a0b0c0d0e0f0g0h0i0a1b1c1d1e1f1g1h1i1a2b2c2d2e2f2g2h2i2a3b3c3d3e3f3g3h3i3a4b4c4d4e4f4g4h4i4\
                             a5b5c5d5e5f5g5h5i5a6b6c6d6e6f6g6h6i6a7b7c7d7e7f7g7h7i7a8b8c8d8e8f8g8h8i8a9b9c9d9e9f9g9h9i9";
        &NAMES[2 * self.index()..][..2]
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl Serialize for Square {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            serializer.serialize_str(self.name())
        } else {
            self.0.serialize(serializer)
        }
    }
}

impl<'de> Deserialize<'de> for Square {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if !deserializer.is_human_readable() {
            return Self::new(u8::deserialize(deserializer)?)
                .ok_or_else(|| de::Error::custom("no such square"));
        }
        let text = String::deserialize(deserializer)?;
        let square = <[u8; 2]>::try_from(text.as_bytes())
            .ok()
            .and_then(|[file, rank]| Self::named(file, rank));
        square.ok_or_else(|| {
            de::Error::custom(format_args!("`{text:.20}` is not a square from a0 to i9"))
        })
    }
}

impl schemars::JsonSchema for Square {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Square".into()
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({"type": "string", "pattern": "^[a-iA-I][0-9]$"})
    }
}

/// A move from one square to another, legal or not.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Move {
    pub(super) from: Square,
    pub(super) to: Square,
}

impl Move {
    /// Reads ICCS in either case, with or without a dash: `h2e2`, `H2-E2`.
    pub(super) fn from_iccs(text: &[u8]) -> Option<Self> {
        match *text {
            [from_file, from_rank, to_file, to_rank]
            | [from_file, from_rank, b'-', to_file, to_rank] => Some(Self {
                from: Square::named(from_file, from_rank)?,
                to: Square::named(to_file, to_rank)?,
            }),
            _ => None,
        }
    }

    pub(super) fn from_bytes([from, to]: [u8; 2]) -> Option<Self> {
        Some(Self { from: Square::new(from)?, to: Square::new(to)? })
    }

    pub(super) fn to_bytes(self) -> [u8; 2] {
        [self.from.0, self.to.0]
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.from.name())?;
        f.write_str(self.to.name())
    }
}

impl Serialize for Move {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Move {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = String::deserialize(deserializer)?;
        Self::from_iccs(text.as_bytes()).ok_or_else(|| {
            de::Error::custom(format_args!(
                "`{text:.20}` is not an ICCS move: two squares from a0 to i9, such as h2e2"
            ))
        })
    }
}

impl schemars::JsonSchema for Move {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Move".into()
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({"type": "string", "pattern": "^[a-iA-I][0-9]-?[a-iA-I][0-9]$"})
    }
}
