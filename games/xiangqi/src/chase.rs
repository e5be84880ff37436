//! Chase under the Asian rules: which pieces a turn chases, and for how many turns in a row.
//!
//! Classic games and games with heroes share this code, and differ in their [`Attacks`].

use super::attacks::{between, half, lines, near, reach};
use super::board::Board;
use super::piece::{Piece, Role, Side};
use super::square::{Bitboard, Move, Square, squares};

/// What the rules of chase need to know about a position.
pub(super) trait Attacks: Copy {
    fn board(&self) -> &Board;

    /// The squares that a piece attacks or protects.
    fn attacks(&self, piece: Piece, from: Square) -> Bitboard;

    /// The same position without the piece on `at`.
    fn without(self, at: Square) -> Self;

    /// Whether a skill bars the piece from moving in its side's coming turn.
    fn is_resting(&self, _piece: Piece) -> bool {
        false
    }

    /// Whether a side may ignore a check, so that its king pins nothing.
    fn may_stay_in_check(&self, _side: Side) -> bool {
        false
    }
}

impl Attacks for Board {
    fn board(&self) -> &Board {
        self
    }

    fn attacks(&self, piece: Piece, from: Square) -> Bitboard {
        reach(piece, from, self.occupied())
    }

    fn without(mut self, at: Square) -> Self {
        if let Some(piece) = self.piece_at(at) {
            self.toggle(at, piece);
        }
        self
    }
}

/// One side's turn, which has several moves if skills allow them.
pub(super) struct Turn<'a, P> {
    pub(super) before: P,
    pub(super) after: P,
    pub(super) moves: &'a [Move],
}

/// The chases that are under way, over the turns that have been added.
#[derive(Debug, Clone, Default)]
pub(super) struct Chases {
    /// How many turns each side has had.
    turns: [u32; 2],
    /// For each side, where the pieces that its last turn chased stand now, and in how many of its
    /// turns in a row it has chased each.
    streaks: [Vec<(Square, u32)>; 2],
}

impl Chases {
    /// How many turns have been added.
    pub(super) fn turns(&self) -> usize {
        self.turns.iter().sum::<u32>() as usize
    }

    pub(super) fn add(&mut self, turn: &Turn<'_, impl Attacks>) {
        let side = turn.chaser();
        for (at, _) in &mut self.streaks[side.other() as usize] {
            *at = turn.destination(*at);
        }
        let earlier = &self.streaks[side as usize];
        let streak = |at| earlier.iter().find(|(square, _)| *square == at).map_or(0, |&(_, n)| n);
        self.streaks[side as usize] =
            squares(turn.chased()).map(|at| (at, streak(at) + 1)).collect();
        self.turns[side as usize] += 1;
    }

    /// Whether `side` has chased one and the same piece in each of its last `turns` turns, or in all
    /// of its turns if it has had fewer.
    pub(super) fn is_perpetual(&self, side: Side, turns: u32) -> bool {
        let needed = turns.min(self.turns[side as usize]);
        self.streaks[side as usize].iter().any(|&(_, streak)| streak >= needed)
    }
}

impl<P: Attacks> Turn<'_, P> {
    fn chaser(&self) -> Side {
        self.before.board().turn()
    }

    fn defender(&self) -> Side {
        self.chaser().other()
    }

    /// Where the piece that began the turn on `from` ends it.
    fn destination(&self, from: Square) -> Square {
        self.moves.iter().fold(from, |at, step| if step.from == at { step.to } else { at })
    }

    /// Where the piece that ends the turn on `to` began it.
    fn origin(&self, to: Square) -> Square {
        self.moves.iter().rfold(to, |at, step| if step.to == at { step.from } else { at })
    }

    /// The squares of the pieces that this turn chases.
    fn chased(&self) -> Bitboard {
        let board = self.after.board();
        let defender = self.defender();
        let screens = king_screens(&self.after, defender);
        let new_screens = screens & !king_screens(&self.before, defender);
        let pinned = (screens | lone_on_kings_file(board, defender)) & board.side(defender);
        let exempt = board.pieces(defender, Role::King)
            | board.pieces(defender, Role::Pawn) & half(defender);

        let chased = self.by_new_attacks(pinned) | self.by_pins(new_screens & board.side(defender));
        chased & !exempt | self.by_discovered_checks(new_screens & board.side(self.chaser()))
    }

    /// The pieces that come under a new attack which would win something. Kings and pawns may attack
    /// freely.
    fn by_new_attacks(&self, pinned: Bitboard) -> Bitboard {
        let board = self.after.board();
        let army = board.army(self.chaser());
        let mut chased = 0;
        for (at, piece) in army.filter(|(_, piece)| !matches!(piece.role, Role::King | Role::Pawn))
        {
            let victims = self.new_attacks(piece, at) & board.side(self.defender());
            chased |= matching(victims, |victim| self.would_win(piece, at, victim, pinned));
        }
        chased
    }

    /// The squares that the piece on `at` has begun to attack. A chariot or a cannon does not attack
    /// anew what lies straight ahead of its move.
    fn new_attacks(&self, piece: Piece, at: Square) -> Bitboard {
        let now = threats(&self.after, piece, at);
        let from = self.origin(at);
        if from != at {
            let ahead = matching(now & lines(from), |square| at.is_in(between(from, square)));
            now & !ahead
        } else if self.before.board().piece_at(at) == Some(piece) {
            now & !threats(&self.before, piece, at)
        } else {
            now
        }
    }

    /// Whether the victim is worth more than its attacker, or else is unprotected. An attack on a
    /// piece of the same kind that could capture first only offers an exchange.
    fn would_win(&self, attacker: Piece, at: Square, victim: Square, pinned: Bitboard) -> bool {
        let Some(target) = self.after.board().piece_at(victim) else { return false };
        let is_worth_more = match attacker.role {
            Role::Horse | Role::Cannon => target.role == Role::Chariot,
            Role::Advisor | Role::Elephant => {
                matches!(target.role, Role::Chariot | Role::Horse | Role::Cannon)
            }
            _ => false,
        };
        let offers_exchange = target.role == attacker.role
            && !victim.is_in(pinned)
            && at.is_in(threats(&self.after, target, victim));
        is_worth_more || !offers_exchange && !self.is_protected(victim, at, pinned)
    }

    /// Whether the defender could recapture on `victim` after the piece on `attacker` has taken it.
    fn is_protected(&self, victim: Square, attacker: Square, pinned: Bitboard) -> bool {
        let position = self.after.without(attacker);
        let board = position.board();
        let mut guards = attackers(&position, victim, self.defender()) & !pinned;
        let faces_king = board.king(self.chaser()).is_some_and(|king| {
            king.file() == victim.file() && between(king, victim) & board.occupied() == 0
        });
        if faces_king {
            guards &= !board.pieces(self.defender(), Role::King);
        }
        guards != 0
    }

    /// The attacked pieces that lose a protector because this turn has pinned it.
    fn by_pins(&self, newly_pinned: Bitboard) -> Bitboard {
        let board = self.after.board();
        let guards = board.army(self.defender()).filter(|(at, _)| at.is_in(newly_pinned));
        let guarded = guards.fold(0, |set, (at, guard)| set | self.after.attacks(guard, at));
        if guarded == 0 {
            return 0;
        }
        let own_screens = king_screens(&self.after, self.chaser());
        let free = board.army(self.chaser()).filter(|(at, _)| !at.is_in(own_screens));
        let attacked = free.fold(0, |set, (at, piece)| set | threats(&self.after, piece, at));
        guarded & attacked & board.side(self.defender())
    }

    /// The pieces that could now be captured with a discovered check, which only the king could answer
    /// by recapturing.
    fn by_discovered_checks(&self, new_screens: Bitboard) -> Bitboard {
        let board = self.after.board();
        let defender = self.defender();
        let Some(king) = board.king(defender) else { return 0 };
        let beside_king = self.after.attacks(Piece { side: defender, role: Role::King }, king);
        let mut chased = 0;
        for (at, piece) in board.army(self.chaser()).filter(|(at, _)| at.is_in(new_screens)) {
            let victims = threats(&self.after, piece, at) & board.side(defender) & !king.bit();
            let after_recapture = self.after.without(at).without(king);
            chased |= matching(victims, |victim| {
                !victim.is_in(beside_king)
                    || attackers(&after_recapture, victim, self.chaser()) != 0
            });
        }
        chased
    }
}

fn matching(set: Bitboard, is_wanted: impl Fn(Square) -> bool) -> Bitboard {
    squares(set).filter(|&at| is_wanted(at)).fold(0, |found, at| found | at.bit())
}

/// The squares on which a piece could capture in its side's coming turn.
fn threats(position: &impl Attacks, piece: Piece, from: Square) -> Bitboard {
    if position.is_resting(piece) { 0 } else { position.attacks(piece, from) }
}

/// The pieces of `side` that attack or protect an occupied square.
fn attackers(position: &impl Attacks, at: Square, side: Side) -> Bitboard {
    let board = position.board();
    matching(board.side(side) & near(at), |from| {
        board.piece_at(from).is_some_and(|piece| at.is_in(position.attacks(piece, from)))
    })
}

/// The pieces of either side that would uncover a check on the king of `side` by leaving.
fn king_screens(position: &impl Attacks, side: Side) -> Bitboard {
    let board = position.board();
    let Some(king) = board.king(side).filter(|_| !position.may_stay_in_check(side)) else {
        return 0;
    };
    let checkers = attackers(position, king, side.other());
    matching(board.occupied() & near(king), |at| {
        attackers(&position.without(at), king, side.other()) & !checkers != 0
    })
}

/// If the kings share a file on which `side` has just one other piece, that piece. It counts as pinned.
fn lone_on_kings_file(board: &Board, side: Side) -> Bitboard {
    let kings = board.king(side).zip(board.king(side.other()));
    let Some((king, _)) = kings.filter(|(own, enemy)| own.file() == enemy.file()) else { return 0 };
    let on_file = matching(board.side(side) & !king.bit(), |at| at.file() == king.file());
    if on_file.is_power_of_two() { on_file } else { 0 }
}
