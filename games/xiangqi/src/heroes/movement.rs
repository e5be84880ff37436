//! Where pieces reach under their heroes, and when a king is safe.

use super::position::Position;
use super::skill::Skill;
use super::{liubang, xiangyu};
use crate::attacks::{between, near, reach};
use crate::piece::{Piece, Role, Side};
use crate::square::{Bitboard, Square, squares};
use crate::wire::Hero;

impl Position {
    /// The squares that a piece attacks or can move to if every other piece were an enemy.
    /// `leaping` allows a horse to use Ba Wang, the skill that lets it jump over a blocking piece.
    pub(super) fn reach(&self, piece: Piece, from: Square, leaping: bool) -> Bitboard {
        let powers = self.of(piece.side);
        let occupied = self.board.occupied();
        match (powers.hero, piece.role) {
            (_, Role::King) if powers.is_frozen => 0,
            (Some(Hero::Xiangyu), Role::Pawn) => xiangyu::pawn(self.version, piece, from, occupied),
            (Some(Hero::Xiangyu), Role::Horse) if leaping => xiangyu::horse(self, piece, from),
            (Some(Hero::Liubang), _) => liubang::reach(piece, from, occupied),
            _ => reach(piece, from, occupied),
        }
    }

    pub(super) fn targets(&self, piece: Piece, from: Square) -> Bitboard {
        self.reach(piece, from, true) & !self.board.side(piece.side)
    }

    /// The skill that a move needs, if the piece could not make it without a hero.
    pub(super) fn skill_of(&self, piece: Piece, from: Square, to: Square) -> Option<Skill> {
        let skill = match piece.role {
            Role::Pawn => Skill::BeiShui,
            Role::Horse => Skill::BaWang,
            Role::King => Skill::GengYi,
            _ => Skill::HongMen,
        };
        (!to.is_in(reach(piece, from, self.board.occupied()))).then_some(skill)
    }

    /// The pieces of `side` that attack an occupied square.
    pub(super) fn attackers(&self, at: Square, side: Side, leaping: bool) -> Bitboard {
        let attacks = |from: &Square| {
            self.board.piece_at(*from).is_some_and(|it| at.is_in(self.reach(it, *from, leaping)))
        };
        squares(self.board.side(side) & near(at)).filter(attacks).fold(0, |set, it| set | it.bit())
    }

    pub(super) fn checkers(&self, side: Side) -> Bitboard {
        self.board.king(side).map_or(0, |king| self.attackers(king, side.other(), true))
    }

    pub(super) fn kings_face(&self) -> bool {
        let [Some(red), Some(black)] = Side::BOTH.map(|side| self.board.king(side)) else {
            return false;
        };
        red.file() == black.file() && between(red, black) & self.board.occupied() == 0
    }

    /// Whether the side to move is in check. Kings that Qin Zheng may have left facing count as one.
    pub(super) fn in_check(&self) -> bool {
        let side = self.side();
        self.checkers(side) != 0
            || self.version.qin_zheng_clears_file()
                && self.is_spent(side.other(), Skill::QinZheng)
                && self.kings_face()
    }

    /// Whether the side to move may end its turn in this position. With Hu Zhu unspent it may stay
    /// in check, but only Qin Zheng may leave the kings facing.
    pub(super) fn is_safe(&self) -> bool {
        (self.may_face || !self.kings_face())
            && (self.has(self.side(), Skill::HuZhu) || self.checkers(self.side()) == 0)
    }
}
