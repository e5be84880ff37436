//! The moves that a written move can mean on a board, legal or not.

use arrayvec::ArrayVec;

use super::super::board::Board;
use super::super::piece::{Role, Side};
use super::super::square::{FILES, Move, Square, squares};
use super::written::{Direction, Place, Relative, San};

/// The capacity allows one move for each of five pawns, and one more for a word that is also valid
/// ICCS.
pub(super) type Meanings = ArrayVec<Move, 6>;

impl Relative {
    /// The mover's pieces that the move names.
    pub(super) fn movers(self, board: &Board) -> impl Iterator<Item = Square> {
        let side = board.turn();
        let all = board.pieces(side, self.role);
        squares(all).filter(move |&at| {
            self.file.is_none_or(|file| file == at.file_number(side))
                && self.place.is_none_or(|place| self.stands(place, at, side, all))
        })
    }

    /// Whether the piece on `at` matches `place`, such as front or rear, among `all` the pieces of
    /// its kind.
    fn stands(self, place: Place, at: Square, side: Side, all: u128) -> bool {
        let on_file = |of: Square| squares(all).filter(move |other| other.file() == of.file());
        let count = on_file(at).count();
        let ahead = on_file(at).filter(|&other| other.advance(side) > at.advance(side)).count();
        count > 1
            && match place {
                Place::Front => ahead == 0,
                Place::Middle => 2 * ahead + 1 == count,
                Place::Rear => ahead + 1 == count,
                Place::Nth(nth) if self.file.is_some() => ahead + 1 == usize::from(nth),
                // If no file is named, pieces are counted across every file that has two or more,
                // from the right.
                Place::Nth(nth) => {
                    let earlier = squares(all).filter(|&other| {
                        other.file_number(side) < at.file_number(side) && on_file(other).count() > 1
                    });
                    earlier.count() + ahead + 1 == usize::from(nth)
                }
            }
    }

    pub(super) fn meanings(self, board: &Board) -> Meanings {
        let step = |from| Some(Move { from, to: self.landing(board.turn(), from)? });
        self.movers(board).filter_map(step).take(5).collect()
    }

    fn landing(self, side: Side, from: Square) -> Option<Square> {
        let named = if side == Side::Red { FILES - self.number } else { self.number - 1 };
        let (file, ranks) = match (self.role, named.abs_diff(from.file())) {
            _ if self.direction == Direction::Sideways => (named, 0),
            (Role::Advisor, _) | (Role::Horse, 2) => (named, 1),
            (Role::Elephant, _) | (Role::Horse, 1) => (named, 2),
            (Role::Horse, _) => return None,
            _ => (from.file(), self.number),
        };
        let rises = (side == Side::Red) == (self.direction == Direction::Forward);
        Square::at(file, if rises { from.rank() + ranks } else { from.rank().checked_sub(ranks)? })
    }
}

impl San {
    pub(super) fn role(self) -> Role {
        self.letter.unwrap_or(Role::Pawn)
    }

    pub(super) fn meanings(self, board: &Board) -> Meanings {
        let named = squares(board.pieces(board.turn(), self.role())).filter(|from| {
            self.file.is_none_or(|file| file == from.file())
                && self.rank.is_none_or(|rank| rank == from.rank())
        });
        let mut all: Meanings = named.map(|from| Move { from, to: self.to }).take(5).collect();
        // XBoard names the file of a pawn that goes sideways, so a bare square is a step forward.
        let is_forward = |step: Move| step.from.file() == step.to.file();
        if self.letter.is_none()
            && all.iter().any(|&step| is_forward(step) && board.legal_mover(step).is_some())
        {
            all.retain(|step| is_forward(*step));
        }
        all
    }
}

/// Whether the piece would make such a move on an open board with no palace or river.
pub(super) fn has_shape(board: &Board, Move { from, to }: Move) -> bool {
    let distance = (from.file().abs_diff(to.file()), from.rank().abs_diff(to.rank()));
    board.piece_at(from).is_some_and(|piece| match piece.role {
        Role::King | Role::Pawn => matches!(distance, (0, 1) | (1, 0)),
        Role::Advisor => distance == (1, 1),
        Role::Elephant => distance == (2, 2),
        Role::Horse => matches!(distance, (1, 2) | (2, 1)),
        Role::Chariot | Role::Cannon => matches!(distance, (0, 1..) | (1.., 0)),
    })
}
