//! Writes a move as players do, in WXF and in Chinese notation. `pgn/written.rs` reads both.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::board::Board;
use super::fen::may_stand;
use super::piece::{Piece, Role, Side};
use super::square::{Bitboard, Move, Square, squares};

/// A move, with all that its notation depends on.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(super) struct PlayedMove {
    side: Side,
    role: Role,
    from: Square,
    to: Square,
    /// Where the side's pieces of this kind stood before the move.
    kin: Bitboard,
}

/// One of the four symbols of a written move.
#[derive(Clone, Copy)]
enum Symbol {
    Piece,
    Number(u8),
    Front,
    Middle,
    Rear,
    /// The place on a file that has four or more pawns, from 1 at the front.
    Nth(u8),
    Forward,
    Sideways,
    Backward,
}

/// The characters in which the two Chinese scripts differ.
struct Script {
    /// Red's pieces and Black's, in the order of [`Role`].
    pieces: [&'static str; 2],
    rear: char,
    forward: char,
}

const SIMPLIFIED: Script =
    Script {
        pieces: ["帅仕相马车炮兵", "将士象马车炮卒"], rear: '后', forward: '进'
    };
const TRADITIONAL: Script =
    Script {
        pieces: ["帥仕相馬車炮兵", "將士象馬車炮卒"], rear: '後', forward: '進'
    };
/// The numerals from 1 to 9 for Red's moves and for Black's.
const NUMERALS: [&str; 2] = ["一二三四五六七八九", "１２３４５６７８９"];

impl PlayedMove {
    pub(super) fn new(before: &Board, Move { from, to }: Move) -> Option<Self> {
        let Piece { side, role } = before.piece_at(from)?;
        Some(Self { side, role, from, to, kin: before.pieces(side, role) })
    }

    pub(super) fn json(&self) -> Value {
        json!({
            "side": self.side,
            "piece": self.role,
            "from": self.from,
            "to": self.to,
            "wxf": self.wxf(),
            "chinese": self.chinese(&SIMPLIFIED),
            "traditional": self.chinese(&TRADITIONAL),
        })
    }

    fn wxf(&self) -> Option<String> {
        let mut symbols = self.symbols()?;
        // WXF names the piece first, and tells the pawns of a long file apart by letter.
        let has_piece_second = matches!(symbols[1], Symbol::Piece);
        if has_piece_second {
            symbols.swap(0, 1);
        }
        let letter = |symbol| match symbol {
            Symbol::Piece => char::from(b"KAEHRCP"[self.role as usize]),
            Symbol::Nth(nth) if has_piece_second => char::from(b'a' + nth - 1),
            Symbol::Number(number) | Symbol::Nth(number) => char::from(b'0' + number),
            Symbol::Front | Symbol::Forward => '+',
            Symbol::Middle | Symbol::Sideways => '=',
            Symbol::Rear | Symbol::Backward => '-',
        };
        Some(symbols.map(letter).iter().collect())
    }

    fn chinese(&self, script: &Script) -> Option<String> {
        let numeral = |side: Side, number: u8| {
            NUMERALS[side as usize].chars().nth(usize::from(number).checked_sub(1)?)
        };
        let character = |symbol| match symbol {
            Symbol::Piece => script.pieces[self.side as usize].chars().nth(self.role as usize),
            Symbol::Number(number) => numeral(self.side, number),
            Symbol::Nth(nth) => numeral(Side::Red, nth),
            Symbol::Front => Some('前'),
            Symbol::Middle => Some('中'),
            Symbol::Rear => Some(script.rear),
            Symbol::Forward => Some(script.forward),
            Symbol::Sideways => Some('平'),
            Symbol::Backward => Some('退'),
        };
        self.symbols()?.into_iter().map(character).collect()
    }

    /// The move in the order of Chinese notation. A pawn's diagonal under Bei Shui has no notation,
    /// since it would read as a straight move.
    fn symbols(&self) -> Option<[Symbol; 4]> {
        let Self { side, role, from, to, .. } = *self;
        let ranks = from.rank().abs_diff(to.rank());
        let is_straight = from.file() == to.file();
        if role == Role::Pawn && ranks > 0 && !is_straight {
            return None;
        }
        let direction = match ranks {
            0 => Symbol::Sideways,
            _ if to.advance(side) > from.advance(side) => Symbol::Forward,
            _ => Symbol::Backward,
        };
        let number = if is_straight { ranks } else { to.file_number(side) };
        let [first, second] = self.mover();
        Some([first, second, direction, Symbol::Number(number)])
    }

    /// The two symbols that say which piece moves.
    fn mover(&self) -> [Symbol; 2] {
        let Self { side, role, from, kin, .. } = *self;
        let file = Symbol::Number(from.file_number(side));
        let on_file = |of: Square| squares(kin).filter(move |at| at.file() == of.file());
        let count = on_file(from).count();
        // Of two advisors or elephants on a file of a classic game, only one can advance and only the
        // other can retreat.
        let direction_tells = matches!(role, Role::Advisor | Role::Elephant)
            && on_file(from).all(|at| may_stand(Piece { side, role }, at));
        if count == 1 || direction_tells {
            return [Symbol::Piece, file];
        }
        let ahead = on_file(from).filter(|at| at.advance(side) > from.advance(side)).count();
        let place = match (ahead, count) {
            (0, _) => Symbol::Front,
            (1, 3) => Symbol::Middle,
            _ if ahead + 1 == count => Symbol::Rear,
            _ => Symbol::Nth(ahead as u8 + 1),
        };
        let has_other_stack =
            squares(kin).any(|at| at.file() != from.file() && on_file(at).count() > 1);
        [place, if has_other_stack { file } else { Symbol::Piece }]
    }
}
