//! Reads and writes positions as FEN, and checks that a game can start from them.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::attacks::{half, palace};
use super::board::Board;
use super::piece::{Piece, Role, Side};
use super::refusals::SetupRefusal;
use super::square::{FILES, RANKS, Square};

const OPENING: &str = "rnbakabnr/9/1c5c1/p1p1p1p1p/9/9/P1P1P1P1P/1C5C1/9/RNBAKABNR w - - 0 1";

/// All that a FEN holds.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(super) struct Fen {
    pub(super) board: Board,
    /// Plies since the last capture.
    pub(super) quiet: u16,
    /// Starts at 1, and rises after each of Black's moves.
    pub(super) move_number: u16,
}

impl Fen {
    /// Reads a position, or gives the opening if there is none.
    pub(super) fn or_opening(text: Option<&str>) -> Result<Self, SetupRefusal> {
        static PARSED: LazyLock<Result<Fen, SetupRefusal>> = LazyLock::new(|| Fen::parse(OPENING));
        text.map_or_else(|| PARSED.clone(), Self::parse)
    }

    pub(super) fn parse(text: &str) -> Result<Self, SetupRefusal> {
        let mut fields = text.split_whitespace();
        let placement = fields.next().ok_or_else(|| unreadable("it is empty"))?;
        let turn = match fields.next() {
            None | Some("w" | "r" | "W" | "R") => Side::Red,
            Some("b" | "B") => Side::Black,
            Some(other) => {
                return Err(unreadable(format!(
                    "the side to move is `{other:.20}`, not w, r or b"
                )));
            }
        };
        let board = place(placement, turn)?;

        // The two dashes are the castling and en passant fields of chess, which some programs leave
        // out.
        let mut counters = fields.skip_while(|&field| field == "-");
        let mut counter = || match counters.next() {
            None => Ok(0),
            Some(field) => field
                .parse::<u16>()
                .map_err(|_| unreadable(format!("`{field:.20}` is not a count from 0 to 65535"))),
        };
        let quiet = counter()?;
        let move_number = counter()?.max(1);
        if let Some(extra) = counters.next() {
            return Err(unreadable(format!("`{extra:.20}` follows the move number")));
        }
        check(&board)?;
        Ok(Self { board, quiet, move_number })
    }
}

fn unreadable(cause: impl Into<String>) -> SetupRefusal {
    SetupRefusal::BadFen(cause.into())
}

fn place(placement: &str, turn: Side) -> Result<Board, SetupRefusal> {
    let rows = placement.split('/').count();
    if rows != usize::from(RANKS) {
        return Err(unreadable(format!("a board has {RANKS} ranks, and it has {rows}")));
    }
    let mut board = Board::empty(turn);
    for (rank, row) in (0..RANKS).rev().zip(placement.split('/')) {
        let mut file: u8 = 0;
        for letter in row.chars() {
            if let '1'..='9' = letter {
                file = file.saturating_add(letter as u8 - b'0');
                continue;
            }
            let piece = Piece::from_letter(letter)
                .ok_or_else(|| unreadable(format!("{letter:?} on rank {rank} is not a piece")))?;
            if let Some(square) = Square::at(file, rank) {
                board.toggle(square, piece);
            }
            file = file.saturating_add(1);
        }
        if file != FILES {
            let count = if file < FILES { "fewer" } else { "more" };
            return Err(unreadable(format!("rank {rank} has {count} than {FILES} squares")));
        }
    }
    Ok(board)
}

fn check(board: &Board) -> Result<(), SetupRefusal> {
    for side in Side::BOTH {
        for role in Role::ALL {
            let count = board.pieces(side, role).count_ones();
            let most = role.supply();
            if role == Role::King && count != 1 {
                return Err(SetupRefusal::KingCount { side, count });
            }
            if count > most {
                return Err(SetupRefusal::TooManyPieces { side, role, count, most });
            }
        }
        if let Some((at, piece)) = board.army(side).find(|&(at, piece)| !may_stand(piece, at)) {
            return Err(SetupRefusal::MisplacedPiece { side, role: piece.role, at });
        }
    }
    let waiting = board.turn().other();
    match board.checkers(waiting) {
        0 => Ok(()),
        checkers if checkers & board.pieces(board.turn(), Role::King) != 0 => {
            Err(SetupRefusal::KingsFace)
        }
        _ => Err(SetupRefusal::WaitingSideInCheck(waiting)),
    }
}

/// Whether a piece can ever stand on `square` in a game played from the opening.
pub(super) fn may_stand(Piece { side, role }: Piece, square: Square) -> bool {
    let file = square.file();
    let rank = square.advance(side);
    match role {
        Role::King => square.is_in(palace(side)),
        Role::Advisor => matches!((file, rank), (3 | 5, 0 | 2) | (4, 1)),
        Role::Elephant => matches!((file, rank), (2 | 6, 0 | 4) | (0 | 4 | 8, 2)),
        Role::Pawn => !square.is_in(half(side)) || (rank >= 3 && file.is_multiple_of(2)),
        Role::Horse | Role::Chariot | Role::Cannon => true,
    }
}

impl std::fmt::Display for Fen {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        for rank in (0..RANKS).rev() {
            let mut gap = 0;
            for square in (0..FILES).filter_map(|file| Square::at(file, rank)) {
                match self.board.piece_at(square) {
                    None => gap += 1,
                    Some(piece) if gap == 0 => write!(f, "{}", piece.letter())?,
                    Some(piece) => write!(f, "{}{}", std::mem::take(&mut gap), piece.letter())?,
                }
            }
            if gap > 0 {
                write!(f, "{gap}")?;
            }
            f.write_str(if rank > 0 { "/" } else { " " })?;
        }
        let turn = if self.board.turn() == Side::Red { 'w' } else { 'b' };
        write!(f, "{turn} - - {} {}", self.quiet, self.move_number)
    }
}
