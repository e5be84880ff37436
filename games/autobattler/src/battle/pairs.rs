//! Precomputed distances, directions, arcs and lines of fire between every two cells of a board.

use std::sync;

use super::board::{Cell, Cells, FARTHEST, Way, bit};
use super::{flanking, sight};
use crate::effect::Arc;

#[derive(Debug, Clone, Copy)]
#[repr(align(8))]
pub(super) struct Pair {
    pub(super) distance: u8,
    /// Whether they are neighbours, diagonal ones included.
    pub(super) is_contact: bool,
    /// The direction from the first cell to the second. The two entries differ only on an exact
    /// diagonal.
    pub(super) ways: [Way; 2],
    /// For each way that a unit on the first cell can face, whether the second cell is to its
    /// front, flank or rear.
    pub(super) arcs: [Arc; 4],
}

#[derive(Debug, Clone)]
pub(super) struct Pairs {
    pairs: sync::Arc<[Pair; 128 * 128]>,
    lines: sync::Arc<[Cells; 128 * 128]>,
}

fn index(from: Cell, to: Cell) -> usize {
    usize::from(from & 127) * 128 + usize::from(to & 127)
}

fn table<T: Clone>(blank: T) -> Box<[T; 128 * 128]> {
    vec![blank; 128 * 128].try_into().unwrap_or_else(|_| unreachable!("the lengths are the same"))
}

impl Pairs {
    pub(super) fn new(width: u8, count: u8) -> Self {
        let of = |offset @ (dx, dy): (i32, i32)| Pair {
            distance: (dx.abs() + dy.abs()) as u8,
            is_contact: dx.abs().max(dy.abs()) == 1,
            ways: flanking::ways(offset),
            arcs: Way::ALL.map(|facing| flanking::arc_of(facing, offset)),
        };
        let mut pairs = table(of((0, 0)));
        let mut lines = table(0);
        let xy = |cell: Cell| (i32::from(cell % width), i32::from(cell / width));
        for (from, to) in (0..count).flat_map(|from| (0..count).map(move |to| (from, to))) {
            let (from_x, from_y) = xy(from);
            let (to_x, to_y) = xy(to);
            let offset = (to_x - from_x, to_y - from_y);
            pairs[index(from, to)] = of(offset);
            if pairs[index(from, to)].distance <= FARTHEST {
                let cell = |(dx, dy)| bit((i32::from(from) + dy * i32::from(width) + dx) as Cell);
                lines[index(from, to)] = sight::line(offset).map(cell).sum();
            }
        }
        Self { pairs: pairs.into(), lines: lines.into() }
    }

    pub(super) fn get(&self, from: Cell, to: Cell) -> &Pair {
        &self.pairs[index(from, to)]
    }

    /// The cells that a shot passes over. It is computed only for cells within the longest range.
    pub(super) fn line(&self, from: Cell, to: Cell) -> Cells {
        self.lines[index(from, to)]
    }
}
