//! The 8×8 board. Player 0 has rows 0 and 1, and player 1 rows 6 and 7.

use reprise_engine::{Seed, Sink};
use serde::{Deserialize, Serialize};

use super::wire::Effect;

pub(super) const SIZE: u8 = 8;
/// Walls come in pairs, placed so that the board looks the same when rotated by 180 degrees.
const WALL_PAIRS: usize = 3;

/// A bit for each cell.
pub(super) type Cells = u64;

/// A cell, by column and row.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cell {
    pub(super) x: u8,
    pub(super) y: u8,
}

impl Cell {
    pub(super) fn new(x: u8, y: u8) -> Option<Self> {
        (x < SIZE && y < SIZE).then_some(Self { x, y })
    }

    pub(super) fn index(self) -> usize {
        usize::from(self.y * SIZE + self.x)
    }

    pub(super) fn bit(self) -> Cells {
        1 << self.index()
    }

    pub(super) fn is_in(self, cells: Cells) -> bool {
        cells & self.bit() != 0
    }

    pub(super) fn distance(self, other: Self) -> u8 {
        self.x.abs_diff(other.x) + self.y.abs_diff(other.y)
    }

    pub(super) fn offset(self, (x, y): (i8, i8)) -> Option<Self> {
        Self::new(self.x.wrapping_add_signed(x), self.y.wrapping_add_signed(y))
    }

    /// Rows from a side's own edge.
    pub(super) fn depth(self, side: u8) -> u8 {
        if side == 0 { self.y } else { SIZE - 1 - self.y }
    }
}

impl std::fmt::Display for Cell {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "({},{})", self.x, self.y)
    }
}

pub(super) fn cells(mut set: Cells) -> impl Iterator<Item = Cell> {
    std::iter::from_fn(move || {
        let index = set.trailing_zeros() as u8;
        set &= set.wrapping_sub(1);
        Cell::new(index % SIZE, index / SIZE)
    })
}

/// The cells that are adjacent to any of these.
pub(super) fn around(set: Cells) -> Cells {
    const LEFT_EDGE: Cells = 0x0101_0101_0101_0101;
    set << 8 | set >> 8 | (set & !LEFT_EDGE) >> 1 | (set << 1) & !LEFT_EDGE
}

pub(super) fn home(side: u8) -> Cells {
    0xffff << (48 * u32::from(side))
}

pub(super) fn walls(seed: &Seed, sink: &mut impl Sink<Effect>) -> Cells {
    let mut places: [u8; 16] = std::array::from_fn(|place| 16 + place as u8);
    let mut random = seed.stream("walls", 0);
    loop {
        random.shuffle("wall", &mut places, sink);
        let half = places[..WALL_PAIRS].iter().fold(0, |set: Cells, place| set | 1 << place);
        let walls = half | half.reverse_bits();
        // Accept the walls only if no cell is cut off. Six walls can enclose one cell at an edge,
        // but never a larger area.
        if around(!walls) | walls == Cells::MAX {
            return walls;
        }
    }
}
