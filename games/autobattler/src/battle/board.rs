//! The grid, as bitboards. The cell at `x`, `y` is bit `y × width + x`.
//!
//! Side 1 sees the board turned half a circle, which reverses the order of the bits. Whatever
//! breaks a tie by position takes a side, so that both are treated alike.

use std::sync::Arc;

use super::pairs::{Pair, Pairs};
use crate::content::BoardSize;
use crate::team::Spot;

pub(super) type Cell = u8;
/// A set of cells.
pub(super) type Cells = u128;

/// The longest range that a unit can have.
pub(super) const FARTHEST: u8 = 15;

/// Stands for a cell off the board. Its bit mask is 0.
const NOWHERE: Cell = 128;

/// The bit mask of each cell. It is a table because a variable shift of 128 bits takes three times
/// as many instructions as a lookup.
static BITS: [Cells; 256] = {
    let mut bits = [0; 256];
    let mut cell = 0;
    while cell < NOWHERE as usize {
        bits[cell] = 1 << cell;
        cell += 1;
    }
    bits
};

#[inline(always)]
pub(super) fn bit(cell: Cell) -> Cells {
    BITS[usize::from(cell)]
}

/// Whether a cell of the board is one of `cells`.
#[inline(always)]
pub(super) fn contains(cells: Cells, cell: Cell) -> bool {
    let half = if cell & 64 == 0 { cells as u64 } else { (cells >> 64) as u64 };
    half >> (cell % 64) & 1 != 0
}

/// The first of `cells` in the order that `side` sees them: nearest row first, then left to right.
pub(super) fn first(cells: Cells, side: usize) -> Cell {
    let (low, high) = (cells as u64, (cells >> 64) as u64);
    let place = match side {
        0 if low != 0 => low.trailing_zeros(),
        0 => 64 + high.trailing_zeros(),
        _ if high != 0 => 64 + high.ilog2(),
        _ => (low | 1).ilog2(),
    };
    place as Cell
}

/// Iterates over `cells` in the order that `side` sees them: nearest row first, then left to right.
pub(super) fn each(mut cells: Cells, side: usize) -> impl Iterator<Item = Cell> {
    std::iter::from_fn(move || {
        let cell = (cells != 0).then(|| first(cells, side))?;
        cells ^= bit(cell);
        Some(cell)
    })
}

/// Returns the cells that are also in `wanted`, or all of `cells` if none is.
pub(super) fn prefer(cells: Cells, wanted: Cells) -> Cells {
    if cells & wanted == 0 { cells } else { cells & wanted }
}

/// North is the way that side 0 faces at the start, toward greater `y`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Way {
    #[default]
    North,
    East,
    South,
    West,
}

impl Way {
    pub(super) const ALL: [Self; 4] = [Self::North, Self::East, Self::South, Self::West];

    /// The direction from a side's own edge toward the other side's edge.
    pub(super) fn forward(side: usize) -> Self {
        if side == 0 { Self::North } else { Self::South }
    }

    /// This direction after a number of quarter turns to the right.
    pub(super) fn turned(self, quarters: usize) -> Self {
        Self::ALL[(self as usize + quarters) % 4]
    }

    /// Converts an offset on the board to the distances ahead and to the right when facing this
    /// way.
    pub(super) fn relative(self, (dx, dy): (i32, i32)) -> (i32, i32) {
        match self {
            Self::North => (dy, dx),
            Self::East => (dx, -dy),
            Self::South => (-dy, -dx),
            Self::West => (-dx, dy),
        }
    }
}

#[derive(Debug, Clone, Default)]
struct Place {
    x: u8,
    y: u8,
    next: [Option<Cell>; 4],
    /// The eight neighbours of the cell, as a list.
    neighbours: [Cell; 8],
    /// For each direction, the next cell and the one beyond it.
    straight: [[Cell; 2]; 4],
    beside: Cells,
    contact: Cells,
    front: [Cells; 4],
    within: [Cells; FARTHEST as usize + 1],
}

/// Lookup tables for a board, computed once for each ruleset. Clones share them.
#[derive(Debug, Clone)]
pub(crate) struct Board {
    width: u8,
    count: u8,
    /// The width less one, which is under 64.
    row_rest: u8,
    pub(super) all: Cells,
    /// Two masks: all cells except the left edge, and all cells except the right edge.
    inner: [Cells; 2],
    places: Arc<[Place; 128]>,
    pairs: Pairs,
}

impl Board {
    /// Builds the tables. The content checks have already limited the board to 24 to 128 cells.
    pub(crate) fn new(BoardSize { width, height, .. }: BoardSize) -> Self {
        let count = width * height;
        let left = (0..height).map(|y| bit(y * width)).sum::<Cells>();
        let all = Cells::MAX >> (128 - count);
        let mut board = Self {
            width,
            count,
            row_rest: width - 1,
            all,
            inner: [all & !left, all & !(left << (width - 1))],
            places: Arc::new(std::array::from_fn(|_| Place::default())),
            pairs: Pairs::new(width, count),
        };
        for cell in 0..count {
            let (x, y) = (cell % width, cell / width);
            let next = [
                (y + 1 < height).then(|| cell + width),
                (x + 1 < width).then(|| cell + 1),
                (y > 0).then(|| cell - width),
                (x > 0).then(|| cell - 1),
            ];
            let front = Way::ALL.map(|way| {
                let ahead = next[way as usize].map_or(0, bit);
                let lengthways = matches!(way, Way::North | Way::South);
                if lengthways { board.sideways(ahead) } else { board.lengthways(ahead) }
            });
            let mut within = [bit(cell); FARTHEST as usize + 1];
            (1..within.len()).for_each(|range| within[range] = board.spread(within[range - 1]));
            let contact = board.around(bit(cell)) ^ bit(cell);
            let mut around = each(contact, 0);
            let neighbours = [(); 8].map(|()| around.next().unwrap_or(NOWHERE));
            let at = |dx: i8, dy: i8| {
                let (x, y) = (x.wrapping_add_signed(dx), y.wrapping_add_signed(dy));
                if x < width && y < height { y * width + x } else { NOWHERE }
            };
            let straight =
                [(0, 1), (1, 0), (0, -1), (-1, 0)].map(|(x, y)| [at(x, y), at(2 * x, 2 * y)]);
            let beside = within[1] ^ bit(cell);
            Arc::make_mut(&mut board.places)[usize::from(cell)] =
                Place { x, y, next, neighbours, straight, beside, contact, front, within };
        }
        board
    }

    fn place(&self, cell: Cell) -> &Place {
        &self.places[usize::from(cell & 127)]
    }

    /// Converts a position in a side's deployment zone to a cell of the board.
    pub(super) fn cell(&self, spot: Spot, side: usize) -> Cell {
        let cell = spot.y * self.width + spot.x;
        if side == 0 { cell } else { self.count - 1 - cell }
    }

    pub(super) fn xy(&self, cell: Cell) -> (u8, u8) {
        (self.place(cell).x, self.place(cell).y)
    }

    pub(super) fn offset(&self, from: Cell, to: Cell) -> (i32, i32) {
        let from = self.place(from);
        let to = self.place(to);
        (i32::from(to.x) - i32::from(from.x), i32::from(to.y) - i32::from(from.y))
    }

    /// Manhattan distance.
    pub(super) fn distance(&self, from: Cell, to: Cell) -> i32 {
        self.pair(from, to).distance.into()
    }

    pub(super) fn pair(&self, from: Cell, to: Cell) -> &Pair {
        self.pairs.get(from, to)
    }

    /// The cells that a shot passes over.
    pub(super) fn line(&self, from: Cell, to: Cell) -> Cells {
        self.pairs.line(from, to)
    }

    /// The eight neighbours. One that is off the board is a number from 128 up.
    pub(super) fn neighbours(&self, cell: Cell) -> &[Cell; 8] {
        &self.place(cell).neighbours
    }

    /// For each direction, the next cell and the one beyond it. One that is off the board is a
    /// number from 128 up.
    pub(super) fn straight(&self, cell: Cell) -> &[[Cell; 2]; 4] {
        &self.place(cell).straight
    }

    /// The cells that have one of `cells` as a neighbour.
    #[inline(always)]
    pub(super) fn touching(&self, cells: Cells) -> Cells {
        let flanks = self.flanks(cells);
        (flanks | self.rows_beside(flanks | cells)) & self.all
    }

    pub(super) fn next(&self, cell: Cell, way: Way) -> Option<Cell> {
        self.place(cell).next[way as usize]
    }

    /// The eight neighbours of a cell, as a set.
    pub(super) fn contact(&self, cell: Cell) -> Cells {
        self.place(cell).contact
    }

    /// The three neighbours that lie ahead.
    pub(super) fn front(&self, cell: Cell, facing: Way) -> Cells {
        self.place(cell).front[facing as usize]
    }

    /// The cell itself, and all within a Manhattan distance.
    pub(super) fn within(&self, cell: Cell, range: u8) -> Cells {
        self.place(cell).within[usize::from(range.min(FARTHEST))]
    }

    /// [`within`](Self::within) for a unit's range, which is at most [`FARTHEST`].
    #[inline(always)]
    pub(super) fn within_shot(&self, cell: Cell, range: u8) -> Cells {
        self.place(cell).within[usize::from(range % (FARTHEST + 1))]
    }

    /// The four orthogonal neighbours of a cell.
    pub(super) fn beside(&self, cell: Cell) -> Cells {
        self.place(cell).beside
    }

    /// `cells` and their orthogonal neighbours.
    pub(super) fn spread(&self, cells: Cells) -> Cells {
        cells | self.step(cells, self.all)
    }

    /// The cells of `open`, which are on the board, that are one step from any of `cells`.
    #[inline(always)]
    pub(super) fn step(&self, cells: Cells, open: Cells) -> Cells {
        (self.flanks(cells) | self.rows_beside(cells)) & open
    }

    /// `cells` and their neighbours, including diagonal ones.
    pub(super) fn around(&self, cells: Cells) -> Cells {
        cells | self.touching(cells)
    }

    fn sideways(&self, cells: Cells) -> Cells {
        cells | self.flanks(cells)
    }

    fn lengthways(&self, cells: Cells) -> Cells {
        (cells | self.rows_beside(cells)) & self.all
    }

    /// Shifts `cells` one column left and one column right.
    #[inline(always)]
    fn flanks(&self, cells: Cells) -> Cells {
        cells << 1 & self.inner[0] | cells >> 1 & self.inner[1]
    }

    /// Shifts `cells` one row up and one row down. A row has 1 to 64 cells, and a shift that the
    /// compiler knows to be under 64 bits costs a third as much as any other.
    #[inline(always)]
    fn rows_beside(&self, cells: Cells) -> Cells {
        let rest = self.row_rest & 63;
        cells << 1 << rest | cells >> 1 >> rest
    }
}
