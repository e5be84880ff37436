//! Where each piece reaches, from tables that are built at compile time.

use super::piece::{Piece, Role, Side};
use super::square::{Bitboard, SQUARES, Square};

/// An array with one value for each square.
macro_rules! table {
    ($empty:expr, |$square:ident| $value:expr) => {{
        let mut table = [$empty; SQUARES];
        let mut index = 0;
        while let Some($square) = Square::new(index) {
            table[index as usize] = $value;
            index += 1;
        }
        table
    }};
}

const RED_HALF: Bitboard = (1 << 45) - 1;
const PALACE_RANK: Bitboard = 0b111 << 3;
const RED_PALACE: Bitboard = PALACE_RANK | PALACE_RANK << 9 | PALACE_RANK << 18;
const PALACES: Bitboard = RED_PALACE | RED_PALACE << 63;

const ORTHOGONAL: [(i8, i8); 4] = [(0, 1), (1, 0), (0, -1), (-1, 0)];
const DIAGONAL: [(i8, i8); 4] = [(1, 1), (1, -1), (-1, -1), (-1, 1)];

/// A side's own bank of the river.
pub(super) const fn half(side: Side) -> Bitboard {
    match side {
        Side::Red => RED_HALF,
        Side::Black => RED_HALF << 45,
    }
}

pub(super) const fn palace(side: Side) -> Bitboard {
    PALACES & half(side)
}

const fn step(from: Square, files: i8, ranks: i8) -> Bitboard {
    match from.offset(files, ranks) {
        Some(to) => to.bit(),
        None => 0,
    }
}

const fn steps(from: Square, directions: [(i8, i8); 4]) -> Bitboard {
    let mut targets = 0;
    let mut index = 0;
    while index < directions.len() {
        let (files, ranks) = directions[index];
        targets |= step(from, files, ranks);
        index += 1;
    }
    targets
}

const fn ray(mut from: Square, files: i8, ranks: i8) -> Bitboard {
    let mut set = 0;
    while let Some(next) = from.offset(files, ranks) {
        set |= next.bit();
        from = next;
    }
    set
}

const fn pawn_steps(from: Square, side: Side) -> Bitboard {
    let forward = step(from, 0, if matches!(side, Side::Red) { 1 } else { -1 });
    if from.is_in(half(side)) { forward } else { forward | step(from, -1, 0) | step(from, 1, 0) }
}

const fn pawn_origins(to: Square, side: Side) -> Bitboard {
    let behind = step(to, 0, if matches!(side, Side::Red) { -1 } else { 1 });
    if to.is_in(half(side)) { behind } else { behind | step(to, -1, 0) | step(to, 1, 0) }
}

/// A horse's or an elephant's move in one direction: the square that blocks it if occupied (the
/// horse's leg or the elephant's eye), and the squares that it reaches otherwise.
#[derive(Clone, Copy)]
pub(super) struct Leap {
    pub(super) over: Bitboard,
    pub(super) ends: Bitboard,
}

const NO_LEAPS: [Leap; 4] = [Leap { over: 0, ends: 0 }; 4];

/// The four leaps from a square, each over the neighbour in one direction.
macro_rules! leaps {
    ($directions:expr, |$from:ident, $x:ident, $y:ident| $ends:expr) => {
        table!(NO_LEAPS, |$from| {
            let mut leaps = NO_LEAPS;
            let mut index = 0;
            while index < 4 {
                let ($x, $y) = $directions[index];
                leaps[index] = Leap { over: step($from, $x, $y), ends: $ends };
                index += 1;
            }
            leaps
        })
    };
}

static KING: [Bitboard; SQUARES] = table!(0, |from| steps(from, ORTHOGONAL));
static ADVISOR: [Bitboard; SQUARES] = table!(0, |from| steps(from, DIAGONAL));
static ELEPHANT: [[Leap; 4]; SQUARES] = leaps!(DIAGONAL, |from, x, y| step(from, 2 * x, 2 * y));
static HORSE: [[Leap; 4]; SQUARES] = leaps!(ORTHOGONAL, |from, x, y| {
    step(from, 2 * x + y, 2 * y + x) | step(from, 2 * x - y, 2 * y - x)
});
/// For each square, where a horse can attack it from. Such a horse is blocked by a piece on a
/// diagonal neighbour of the attacked square.
static HORSE_ORIGINS: [[Leap; 4]; SQUARES] =
    leaps!(DIAGONAL, |to, x, y| step(to, 2 * x, y) | step(to, x, 2 * y));
static HORSE_JUMPS: [Bitboard; SQUARES] = table!(0, |from| {
    let [a, b, c, d] = &HORSE[from.index()];
    a.ends | b.ends | c.ends | d.ends
});
static LINES: [Bitboard; SQUARES] = table!(0, |from| {
    let [up, right, down, left] = RAYS[from.index()];
    up | right | down | left
});
static PAWN: [[Bitboard; 2]; SQUARES] =
    table!([0; 2], |from| [pawn_steps(from, Side::Red), pawn_steps(from, Side::Black)]);
static PAWN_ORIGINS: [[Bitboard; 2]; SQUARES] =
    table!([0; 2], |to| [pawn_origins(to, Side::Red), pawn_origins(to, Side::Black)]);
/// The four straight rays from each square. Square indexes increase along the first two, and
/// decrease along the last two.
static RAYS: [[Bitboard; 4]; SQUARES] =
    table!([0; 4], |from| [ray(from, 0, 1), ray(from, 1, 0), ray(from, 0, -1), ray(from, -1, 0)]);

/// The squares that `piece` could move to from `from` if every other piece were an enemy.
#[inline(always)]
pub(super) fn reach(piece: Piece, from: Square, occupied: Bitboard) -> Bitboard {
    let at = from.index();
    match piece.role {
        Role::King => KING[at] & palace(piece.side),
        Role::Advisor => ADVISOR[at] & palace(piece.side),
        Role::Elephant => open_leaps(&ELEPHANT[at], occupied) & half(piece.side),
        Role::Horse => open_leaps(&HORSE[at], occupied),
        Role::Chariot => {
            let [up, right, down, left] = RAYS[at];
            rise(up, occupied) | rise(right, occupied) | fall(down, occupied) | fall(left, occupied)
        }
        Role::Cannon => {
            let [up, right, down, left] = RAYS[at];
            fire(up, occupied, rise)
                | fire(right, occupied, rise)
                | fire(down, occupied, fall)
                | fire(left, occupied, fall)
        }
        Role::Pawn => PAWN[at][piece.side as usize],
    }
}

#[inline(always)]
pub(super) fn open_leaps(leaps: &[Leap; 4], occupied: Bitboard) -> Bitboard {
    leaps.iter().fold(0, |set, leap| if leap.over & occupied == 0 { set | leap.ends } else { set })
}

/// The squares of a ray whose indexes increase, up to and including its first piece.
#[inline(always)]
fn rise(ray: Bitboard, occupied: Bitboard) -> Bitboard {
    let pieces = ray & occupied;
    ray & (pieces ^ pieces.wrapping_sub(1))
}

/// The squares of a ray whose indexes decrease, up to and including its first piece.
#[inline(always)]
fn fall(ray: Bitboard, occupied: Bitboard) -> Bitboard {
    ray & Bitboard::MAX << (ray & occupied | 1).ilog2()
}

/// A cannon's targets along a ray: the empty squares before the first piece (its screen), and the
/// next piece behind the screen.
#[inline(always)]
fn fire(
    ray: Bitboard,
    occupied: Bitboard,
    slide: impl Fn(Bitboard, Bitboard) -> Bitboard,
) -> Bitboard {
    let near = slide(ray, occupied);
    near & !occupied | slide(ray ^ near, occupied) & occupied
}

/// The other squares of a square's file and rank.
#[inline]
pub(super) fn lines(square: Square) -> Bitboard {
    LINES[square.index()]
}

/// The squares that are a horse's move from this one, whatever stands in the way.
#[inline]
pub(super) fn horse_jumps(square: Square) -> Bitboard {
    HORSE_JUMPS[square.index()]
}

pub(super) fn orthogonal_steps(from: Square) -> Bitboard {
    KING[from.index()]
}

pub(super) fn diagonal_steps(from: Square) -> Bitboard {
    ADVISOR[from.index()]
}

/// Every square from which a piece could attack this one, allowing for the skills of any hero.
pub(super) fn near(square: Square) -> Bitboard {
    let at = square.index();
    lines(square) | ADVISOR[at] | open_leaps(&ELEPHANT[at], 0) | HORSE_JUMPS[at]
}

/// The squares strictly between two that share a file or a rank.
#[inline]
pub(super) fn between(one: Square, other: Square) -> Bitboard {
    let low = &RAYS[one.index().min(other.index())];
    let high = &RAYS[one.index().max(other.index())];
    low[0] & high[2] | low[1] & high[3]
}

#[inline]
pub(super) fn horse_origins(to: Square) -> &'static [Leap; 4] {
    &HORSE_ORIGINS[to.index()]
}

/// The squares from which a pawn of `side` attacks `to`.
#[inline]
pub(super) fn pawn_attackers(to: Square, side: Side) -> Bitboard {
    PAWN_ORIGINS[to.index()][side as usize]
}

/// The square that can block a horse's or an elephant's move, if the move has that piece's shape.
pub(super) fn leapt_square(role: Role, from: Square, to: Square) -> Option<Square> {
    let leaps = if role == Role::Horse { &HORSE } else { &ELEPHANT };
    Square::first(leaps[from.index()].iter().find(|leap| to.is_in(leap.ends))?.over)
}
