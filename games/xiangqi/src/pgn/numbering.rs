//! Finds a move that a record lacks.
//!
//! Chinese notation and WXF name squares from the mover's side. After a missing move every later
//! one would go to the other colour, mirrored, and the game could still be legal.

use reprise_engine::log::Malformed;

use super::super::piece::Side;
use super::resolve::Ply;
use super::written::Written;

/// A record that gives each ply its own number, for at least this many plies, is read that way even
/// if a move is illegal.
const PLAINLY_NUMBERED_SINGLY: usize = 8;

/// A move number that stands directly before a move.
#[derive(Debug, Clone, Copy)]
pub(super) struct MoveNumber {
    pub(super) value: u32,
    /// Whether it is written `1...`, which gives the move to Black.
    pub(super) has_ellipsis: bool,
    /// The index of its move in the main line.
    pub(super) ply: usize,
}

/// What one move number counts.
#[derive(Clone, Copy, PartialEq)]
enum Scheme {
    /// Red's move and then Black's. If Black begins, the first number has one move.
    RedThenBlack,
    /// Black's move and then Red's, in a game that Black begins.
    BlackThenRed,
    /// One ply: each side's move has its own number.
    Singly,
}

/// The first place where the move numbers disagree with the moves.
struct Mismatch {
    ply: usize,
    cause: String,
}

/// A main line and its numbers.
pub(super) struct Numbering<'a> {
    pub(super) first: Side,
    pub(super) plies: &'a [Ply<'a>],
    pub(super) numbers: &'a [MoveNumber],
    /// Tests whether the first `n` moves are legal. It is called only for unusual records.
    pub(super) is_legal: &'a dyn Fn(usize) -> bool,
}

impl Numbering<'_> {
    pub(super) fn check(&self) -> Result<(), Malformed> {
        match self.mismatch_of_numbers().or_else(|| self.mismatch_of_spelling()) {
            Some(Mismatch { ply, cause }) => {
                Err(Malformed::at_line(self.plies[ply].line, "missing_move", cause))
            }
            None => Ok(()),
        }
    }

    /// Returns `None` if some numbering scheme fits the whole record. Otherwise returns the
    /// mismatch of the scheme that fits longest.
    fn mismatch_of_numbers(&self) -> Option<Mismatch> {
        let mut furthest = self.mismatch(Scheme::RedThenBlack)?;
        let others = [
            (Scheme::BlackThenRed, self.first == Side::Black),
            (Scheme::Singly, self.is_numbered_singly()),
        ];
        for (scheme, _) in others.into_iter().filter(|&(_, is_possible)| is_possible) {
            let mismatch = self.mismatch(scheme)?;
            if mismatch.ply > furthest.ply {
                furthest = mismatch;
            }
        }
        Some(furthest)
    }

    /// Whether each ply has its own number. `1. C2=5 2. H2+3` could also be a list of Red's moves
    /// alone, so no move may be spelt in the other side's style.
    fn is_numbered_singly(&self) -> bool {
        let count = self.plies.len();
        self.numbers.len() == count
            && self.numbers.windows(2).all(|pair| pair[0].value != pair[1].value)
            && (0..count).all(|ply| self.spelt_for(ply) != Some(self.mover(ply).other()))
            && (count >= PLAINLY_NUMBERED_SINGLY || (self.is_legal)(count))
    }

    fn mismatch(&self, scheme: Scheme) -> Option<Mismatch> {
        // For a ply: how many whole move numbers come before it, and whether it is the first ply of
        // its number.
        let position = |ply: usize| match scheme {
            Scheme::RedThenBlack => ((self.first as usize + ply) / 2, self.mover(ply) == Side::Red),
            Scheme::BlackThenRed => (ply / 2, ply.is_multiple_of(2)),
            Scheme::Singly => (ply, true),
        };
        // The move number at which the record must have started, if this number is correct.
        let origin = |number: &MoveNumber| {
            let (behind, _) = position(number.ply);
            i64::from(number.value) - behind as i64
        };
        let mut start =
            self.numbers.first().map(|first| if first.ply == 0 { origin(first) } else { 1 })?;
        for (index, number) in self.numbers.iter().enumerate() {
            let MoveNumber { value, has_ellipsis, ply } = *number;
            let (behind, leads) = position(ply);
            let expected = start + behind as i64;
            let side = self.mover(ply);
            let word = self.plies[ply].word;
            let other = side.other();
            let repeats = self.numbers[..index].last().is_some_and(|last| last.value == value);

            let cause = if has_ellipsis && side == Side::Red && scheme != Scheme::BlackThenRed {
                let hint =
                    if ply == 0 { "; if Black begins, the FEN tag must say `b`" } else { "" };
                format!("Red's move {expected} is missing; `{word}` is Black's move {value}{hint}")
            } else if !(leads || has_ellipsis || repeats || ply == 0) {
                if i64::from(value) <= expected {
                    format!(
                        "`{word}` is numbered as {other}'s move {value}, but {side} is to move: \
                         before it a move is missing, or one is too many"
                    )
                } else if self.is_opponents(ply - 1) {
                    let lone = self.plies[ply - 1].word;
                    let cause = format!(
                        "{other}'s move {expected} is missing; `{lone}` is {side}'s move {expected}"
                    );
                    return Some(Mismatch { ply: ply - 1, cause });
                } else {
                    format!(
                        "{side}'s move {expected} is missing; `{word}` is {other}'s move {value}"
                    )
                }
            } else if self.numbers.get(index + 1).is_some_and(|next| origin(next) == start) {
                // The next number is right, so this one is at worst a typing error.
                continue;
            } else if i64::from(value) > expected && index > 0 {
                format!("{side}'s move {expected} is missing; `{word}` has the number {value}")
            } else {
                // A repeated or lower number does not mean that a move is missing. Count on from
                // it.
                start = origin(number);
                continue;
            };
            return Some(Mismatch { ply, cause });
        }
        None
    }

    /// Finds a missing move that no move number follows, which the numbers cannot reveal. Red's and
    /// Black's moves are often spelt differently, and after such a gap the two spellings are
    /// swapped for the rest of the game.
    fn mismatch_of_spelling(&self) -> Option<Mismatch> {
        let count = self.plies.len();
        let is_swapped = |&ply: &usize| self.spelt_for(ply) == Some(self.mover(ply).other());
        let ply = (0..count).rev().take_while(is_swapped).last()?;
        let began_right =
            (0..ply).all(|earlier| self.spelt_for(earlier) == Some(self.mover(earlier)));
        let completes_pair =
            ply + 1 == count && self.numbers.last().is_some_and(|last| last.ply + 1 == ply);
        if !began_right || completes_pair || !self.spells_both_colours() {
            return None;
        }
        let side = self.mover(ply);
        let Ply { word, number, .. } = &self.plies[ply];
        let number = number.map_or((self.first as usize + ply) / 2 + 1, |value| value as usize);
        let cause = format!(
            "{side}'s move {number} is missing; `{word}` is written as a move of {}'s",
            side.other()
        );
        Some(Mismatch { ply, cause })
    }

    fn mover(&self, ply: usize) -> Side {
        if ply.is_multiple_of(2) { self.first } else { self.first.other() }
    }

    /// Whether a move is spelt in the style of the side that is not to move.
    fn is_opponents(&self, ply: usize) -> bool {
        match self.spelt_for(ply).filter(|_| self.spells_both_colours()) {
            Some(side) => side != self.mover(ply),
            None => (self.is_legal)(ply) && !(self.is_legal)(ply + 1),
        }
    }

    fn spells_both_colours(&self) -> bool {
        let is_spelt = |side| (0..self.plies.len()).any(|ply| self.spelt_for(ply) == Some(side));
        Side::BOTH.into_iter().all(is_spelt)
    }

    /// The side whose style a move is spelt in. By custom Red's moves have Chinese numerals or, in
    /// WXF, capital letters, and Black's have digits or small letters. Many records use one style
    /// for both.
    fn spelt_for(&self, ply: usize) -> Option<Side> {
        let Ply { written: Written::Relative(_), word, .. } = self.plies[ply] else { return None };
        let is_red = match word.chars().find(|character| character.is_alphabetic())? {
            letter if letter.is_uppercase() => true,
            letter if letter.is_lowercase() => false,
            _ => !word.contains(|character| matches!(character, '1'..='9' | '１'..='９')),
        };
        Some(if is_red { Side::Red } else { Side::Black })
    }
}
