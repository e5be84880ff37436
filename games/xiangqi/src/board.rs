//! The pieces on the board, the side to move, and which moves are legal.

use arrayvec::ArrayVec;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::attacks::{self, between, reach};
use super::piece::{Piece, Role, Side};
use super::square::{ALL, Bitboard, Move, SQUARES, Square, squares};

/// Two chariots and two cannons have at most 17 moves each, two horses 8, two elephants, two
/// advisors and the king 4, and five pawns 3. A setup with more pieces is refused.
const MOST_MOVES: usize = 4 * 17 + 2 * 8 + 5 * 4 + 5 * 3;

pub(super) type MoveList = ArrayVec<Move, MOST_MOVES>;

/// A position. After setup it always has both kings, and the side that has just moved is not in
/// check.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Board {
    by_side: [Bitboard; 2],
    by_role: [Bitboard; 7],
    /// Each square's [`Piece::code`], two to a byte, the even square in the low half.
    codes: [u8; SQUARES / 2],
    turn: Side,
}

/// The squares that matter for the king's safety. A move can expose the king only if it leaves a
/// square of `from` or lands on a square of `to`.
struct Risks {
    from: Bitboard,
    to: Bitboard,
}

impl Board {
    pub(super) fn empty(turn: Side) -> Self {
        Self { by_side: [0; 2], by_role: [0; 7], codes: [0; SQUARES / 2], turn }
    }

    #[inline]
    pub(super) fn turn(&self) -> Side {
        self.turn
    }

    /// Gives the move to the other side.
    pub(super) fn pass(&mut self) {
        self.turn = self.turn.other();
    }

    #[inline]
    pub(super) fn side(&self, side: Side) -> Bitboard {
        self.by_side[side as usize]
    }

    pub(super) fn codes(&self) -> &[u8; SQUARES / 2] {
        &self.codes
    }

    #[inline]
    pub(super) fn occupied(&self) -> Bitboard {
        self.by_side[0] | self.by_side[1]
    }

    #[inline]
    pub(super) fn pieces(&self, side: Side, role: Role) -> Bitboard {
        self.by_side[side as usize] & self.by_role[role as usize]
    }

    #[inline]
    pub(super) fn piece_at(&self, square: Square) -> Option<Piece> {
        Piece::from_code(self.codes[square.index() / 2] >> (square.index() % 2 * 4) & 15)
    }

    /// Every piece of one side.
    pub(super) fn army(&self, side: Side) -> impl Iterator<Item = (Square, Piece)> {
        squares(self.by_side[side as usize]).filter_map(|at| Some((at, self.piece_at(at)?)))
    }

    /// Puts `piece` on an empty square, or takes it off the square where it stands.
    #[inline]
    pub(super) fn toggle(&mut self, square: Square, piece: Piece) {
        self.by_side[piece.side as usize] ^= square.bit();
        self.by_role[piece.role as usize] ^= square.bit();
        self.codes[square.index() / 2] ^= piece.code() << (square.index() % 2 * 4);
    }

    /// Makes a move without checking that it is legal, and returns the piece that it captures.
    #[inline]
    pub(super) fn play(&mut self, Move { from, to }: Move) -> Option<Piece> {
        let piece = self.piece_at(from)?;
        self.toggle(from, piece);
        let captured = self.piece_at(to);
        if let Some(captured) = captured {
            self.toggle(to, captured);
        }
        self.toggle(to, piece);
        self.turn = self.turn.other();
        captured
    }

    #[inline]
    pub(super) fn king(&self, side: Side) -> Option<Square> {
        Square::first(self.pieces(side, Role::King))
    }

    /// The pieces that attack the king of `side`, including the other king if the two face each
    /// other.
    pub(super) fn checkers(&self, side: Side) -> Bitboard {
        let enemies = self.by_side[side.other() as usize];
        self.king(side).map_or(0, |king| self.attackers(king, side, enemies, self.occupied()))
    }

    /// Whether either side has a piece that can cross the river in a classic game.
    #[inline]
    pub(super) fn has_attackers(&self) -> bool {
        let attackers = [Role::Horse, Role::Chariot, Role::Cannon, Role::Pawn];
        attackers.iter().any(|&role| self.by_role[role as usize] != 0)
    }

    pub(super) fn in_check(&self) -> bool {
        self.checkers(self.turn) != 0
    }

    /// The pieces among `enemies` that would attack a king of `side` on the square `king`. Advisors
    /// and elephants are ignored because they never reach the other palace, and two kings never
    /// share a rank.
    #[inline]
    fn attackers(
        &self,
        king: Square,
        side: Side,
        enemies: Bitboard,
        occupied: Bitboard,
    ) -> Bitboard {
        let all = |role: Role| self.by_role[role as usize];
        let mut found = attacks::pawn_attackers(king, side.other()) & all(Role::Pawn) & enemies;
        let horses = attacks::horse_jumps(king) & all(Role::Horse) & enemies;
        if horses != 0 {
            found |= attacks::open_leaps(attacks::horse_origins(king), occupied) & horses;
        }
        for sniper in squares(self.snipers(king) & enemies) {
            let screens = between(king, sniper) & occupied;
            let is_cannon = sniper.is_in(all(Role::Cannon));
            if if is_cannon { screens.is_power_of_two() } else { screens == 0 } {
                found |= sniper.bit();
            }
        }
        found
    }

    /// The pieces on the king's file or rank that could attack along it.
    #[inline]
    fn snipers(&self, king: Square) -> Bitboard {
        let all = |role: Role| self.by_role[role as usize];
        attacks::lines(king) & (all(Role::Chariot) | all(Role::Cannon) | all(Role::King))
    }

    /// Whether the mover's king, now on `king`, is safe after a move that the piece can make.
    #[inline]
    fn is_safe(&self, king: Square, Move { from, to }: Move) -> bool {
        let enemies = self.by_side[self.turn.other() as usize] & !to.bit();
        let occupied = self.occupied() & !from.bit() | to.bit();
        self.attackers(if from == king { to } else { king }, self.turn, enemies, occupied) == 0
    }

    /// The squares that a piece of the side to move can go to, even if the move would leave its
    /// king in check.
    #[inline(always)]
    pub(super) fn targets(&self, piece: Piece, from: Square) -> Bitboard {
        reach(piece, from, self.occupied()) & !self.by_side[piece.side as usize]
    }

    /// The piece that moves, if the move is legal.
    #[inline]
    pub(super) fn legal_mover(&self, step: Move) -> Option<Piece> {
        let piece = self.piece_at(step.from).filter(|piece| piece.side == self.turn)?;
        let reaches = step.to.is_in(self.targets(piece, step.from));
        (reaches && self.is_safe(self.king(self.turn)?, step)).then_some(piece)
    }

    /// Stops at the first legal move, which is nearly always the first one tried.
    pub(super) fn has_legal_move(&self) -> bool {
        let Some(king) = self.king(self.turn) else { return false };
        // A pawn's moves are the cheapest to find.
        let pawn = Piece { side: self.turn, role: Role::Pawn };
        let step_of = |from| Some(Move { from, to: Square::first(self.targets(pawn, from))? });
        let step = Square::first(self.pieces(self.turn, Role::Pawn)).and_then(step_of);
        step.is_some_and(|step| self.is_safe(king, step)) || self.has_legal_move_of_any(king)
    }

    #[inline(never)]
    fn has_legal_move_of_any(&self, king: Square) -> bool {
        self.army(self.turn).any(|(from, piece)| {
            squares(self.targets(piece, from)).any(|to| self.is_safe(king, Move { from, to }))
        })
    }

    #[inline]
    fn risks(&self, king: Square) -> Risks {
        let enemies = self.by_side[self.turn.other() as usize];
        let occupied = self.occupied();
        if self.attackers(king, self.turn, enemies, occupied) != 0 {
            return Risks { from: Bitboard::MAX, to: 0 };
        }
        let mut risks = Risks { from: king.bit(), to: 0 };
        for sniper in squares(self.snipers(king) & enemies) {
            let line = between(king, sniper);
            let is_cannon = sniper.is_in(self.by_role[Role::Cannon as usize]);
            match (is_cannon, (line & occupied).count_ones()) {
                (false, 1) | (true, 2) => risks.from |= line,
                (true, 0) => risks.to |= line,
                _ => {}
            }
        }
        let horses = self.pieces(self.turn.other(), Role::Horse);
        for leap in attacks::horse_origins(king) {
            if leap.ends & horses != 0 {
                risks.from |= leap.over;
            }
        }
        risks
    }

    /// Calls `visit` with the square and the legal targets of each of the mover's pieces.
    #[inline(always)]
    fn each_legal(&self, mut visit: impl FnMut(Square, Bitboard)) {
        let Some(king) = self.king(self.turn) else { return };
        let risks = self.risks(king);
        for role in Role::ALL {
            for from in squares(self.pieces(self.turn, role)) {
                let mut targets = self.targets(Piece { side: self.turn, role }, from);
                for to in squares(if from.is_in(risks.from) { targets } else { targets & risks.to })
                {
                    if !self.is_safe(king, Move { from, to }) {
                        targets ^= to.bit();
                    }
                }
                visit(from, targets);
            }
        }
    }

    pub(super) fn legal_moves(&self) -> MoveList {
        let mut moves = MoveList::new();
        self.each_legal(|from, targets| moves.extend(squares(targets).map(|to| Move { from, to })));
        moves
    }

    /// How many sequences of `depth` legal moves there are.
    pub(super) fn perft(&self, depth: u8) -> u64 {
        match depth {
            0 => 1,
            1 => {
                let mut count = 0;
                self.each_legal(|_, targets| count += u64::from(targets.count_ones()));
                count
            }
            _ => self.legal_moves().iter().map(|&step| self.after(step).perft(depth - 1)).sum(),
        }
    }

    /// The position after a move. The move is not checked.
    #[inline]
    pub(super) fn after(mut self, step: Move) -> Self {
        self.play(step);
        self
    }
}

/// Serialises the board for a saved state. A FEN would not do, because heroes can reach positions
/// that the FEN parser refuses.
impl Serialize for Board {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (&self.codes[..], self.turn).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Board {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (codes, turn): (Vec<u8>, Side) = Deserialize::deserialize(deserializer)?;
        let mut board = Self::empty(turn);
        for (at, code) in squares(ALL).zip(codes.iter().flat_map(|pair| [pair & 15, pair >> 4])) {
            Piece::from_code(code).into_iter().for_each(|piece| board.toggle(at, piece));
        }
        Ok(board)
    }
}
