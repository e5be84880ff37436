//! The position of a game with heroes: the board, each piece's identity, and the state of both
//! heroes. It is copied to try out a command.

use reprise_engine::Sink;
use serde::{Deserialize, Serialize};

use super::refusals::RefusalReason;
use super::skill::Skill;
use super::turn::Stage;
use super::{hanxin, xiaohe};
use crate::board::Board;
use crate::effect::Effect;
use crate::piece::{Piece, Role, Side};
use crate::square::{Bitboard, FILES, RANKS, Square, squares};
use crate::version::Version;
use crate::wire::Hero;

/// Stands for no square in the hashed bytes.
const NONE: u8 = 0xff;

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(super) struct Position {
    pub(super) version: Version,
    pub(super) board: Board,
    /// The board at the start of the run. A piece's home is the square that it stood on then.
    pub(super) origin: Board,
    /// The home (starting square) of the piece on each square, which identifies that piece. A piece
    /// created by a skill has none.
    homes: [[Option<Square>; FILES as usize]; RANKS as usize],
    /// The homes of the pieces that are off the board.
    removed: Bitboard,
    pub(super) powers: [Powers; 2],
    pub(super) stage: Stage,
    /// Whether a piece has left the board in this turn.
    pub(super) has_removed: bool,
    /// Whether Qin Zheng lets this turn end with the kings facing. It is false between events.
    pub(super) may_face: bool,
    /// Whether Wu Jian bars a capture for the rest of this turn. It is not hashed, because for Fankui
    /// it follows from `has_removed`.
    pub(super) is_capture_barred: bool,
    /// The pawns that may take no part in a capture, because they were dropped in this turn.
    pub(super) just_dropped: Bitboard,
}

/// One side's hero, and the state of their skills.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Powers {
    pub(super) hero: Option<Hero>,
    /// A bit for each once-a-game skill that has been used.
    spent: u32,
    pub(super) markers: u8,
    /// Whether the enemy's Qin Zheng has dragged this side's king outside its palace.
    pub(super) is_frozen: bool,
    /// Whether this side's horses may not move in its current or next turn.
    pub(super) horses_rest: bool,
    /// Whether this turn is the reply to the first check against this side.
    pub(super) first_check: bool,
    /// The home squares of the two pieces that Yue Xia calls home. After the return, it lists only
    /// the pieces that did return.
    pub(super) summoned: Option<[Square; 2]>,
    pub(super) returned: [Option<Square>; 2],
}

impl Powers {
    /// Tells apart the states of one hero's skills, for the bot's search.
    pub(super) fn key(&self) -> u64 {
        let flags = [self.is_frozen, self.horses_rest, self.first_check].map(u8::from);
        let summoned = self.summoned.map_or([NONE; 2], |both| both.map(|at| at.index() as u8));
        let flags = flags[0] | flags[1] << 1 | flags[2] << 2;
        let rest = u32::from_le_bytes([self.markers, flags, summoned[0], summoned[1]]);
        u64::from(self.spent) << 32 | u64::from(rest)
    }
}

/// A piece together with its home square, which identifies it.
#[derive(Debug, Clone, Copy)]
pub(super) struct TrackedPiece {
    pub(super) piece: Piece,
    pub(super) home: Option<Square>,
}

impl Position {
    pub(super) fn new(
        mut board: Board,
        heroes: [Option<Hero>; 2],
        is_opening: bool,
        version: Version,
    ) -> Self {
        let mut powers = heroes.map(|hero| Powers { hero, ..Powers::default() });
        for side in Side::BOTH.into_iter().filter(|&it| heroes[it as usize] == Some(Hero::Hanxin)) {
            hanxin::set_up(&mut board, side, &mut powers[side as usize], is_opening);
        }
        let mut homes = [[None; FILES as usize]; RANKS as usize];
        squares(board.occupied()).for_each(|at| homes.as_flattened_mut()[at.index()] = Some(at));
        let stage = Stage::Start { drops: 0 };
        Self {
            version,
            board,
            origin: board,
            homes,
            removed: 0,
            powers,
            stage,
            has_removed: false,
            may_face: false,
            is_capture_barred: false,
            just_dropped: 0,
        }
    }

    pub(super) fn side(&self) -> Side {
        self.board.turn()
    }

    pub(super) fn of(&self, side: Side) -> &Powers {
        &self.powers[side as usize]
    }

    /// The powers of the side to move.
    pub(super) fn own(&mut self) -> &mut Powers {
        &mut self.powers[self.board.turn() as usize]
    }

    pub(super) fn is_spent(&self, side: Side, skill: Skill) -> bool {
        self.of(side).spent & skill.bit() != 0
    }

    /// Whether the side has the skill, and has not spent it.
    pub(super) fn has(&self, side: Side, skill: Skill) -> bool {
        self.of(side).hero == Some(skill.hero()) && !self.is_spent(side, skill)
    }

    pub(super) fn require(&self, skill: Skill) -> Result<(), RefusalReason> {
        match self.side() {
            side if self.has(side, skill) => Ok(()),
            side if self.is_spent(side, skill) => Err(RefusalReason::SkillSpent(skill)),
            side => Err(RefusalReason::NoSuchSkill(side, skill)),
        }
    }

    pub(super) fn spend(&mut self, side: Side, skill: Skill) {
        self.powers[side as usize].spent |= skill.bit();
    }

    /// Reports a use of a skill by the side to move.
    pub(super) fn announce(&self, skill: Skill, sink: &mut impl Sink<Effect>) {
        sink.effect(Effect::Skill { kind: skill, side: self.side() });
    }

    /// Uses up a skill of the side to move.
    pub(super) fn use_once(&mut self, skill: Skill, sink: &mut impl Sink<Effect>) {
        self.spend(self.side(), skill);
        self.announce(skill, sink);
    }

    pub(super) fn home(&self, at: Square) -> Option<Square> {
        self.homes.as_flattened()[at.index()]
    }

    /// Where the piece with this home stands.
    pub(super) fn find(&self, home: Square) -> Option<Square> {
        squares(self.board.occupied()).find(|&at| self.home(at) == Some(home))
    }

    /// The homes of a side's removed pieces.
    pub(super) fn removed(&self, side: Side) -> Bitboard {
        self.removed & self.origin.side(side)
    }

    /// The piece of the side to move on a square.
    pub(super) fn own_piece(&self, at: Square) -> Result<Piece, RefusalReason> {
        match self.board.piece_at(at) {
            Some(piece) if piece.side == self.side() => Ok(piece),
            Some(Piece { side: owner, role }) => {
                Err(RefusalReason::NotYourPiece { role, at, owner })
            }
            None => Err(RefusalReason::NoPiece(at)),
        }
    }

    pub(super) fn require_empty(&self, at: Square) -> Result<(), RefusalReason> {
        if at.is_in(self.board.occupied()) { Err(RefusalReason::SquareTaken(at)) } else { Ok(()) }
    }

    /// Picks a piece up, to put it down elsewhere.
    pub(super) fn lift(&mut self, at: Square) -> Option<TrackedPiece> {
        let piece = self.board.piece_at(at)?;
        self.board.toggle(at, piece);
        Some(TrackedPiece { piece, home: self.homes.as_flattened_mut()[at.index()].take() })
    }

    /// Puts a piece on an empty square.
    pub(super) fn put(&mut self, at: Square, tracked: TrackedPiece) {
        self.board.toggle(at, tracked.piece);
        self.homes.as_flattened_mut()[at.index()] = tracked.home;
        self.removed &= !tracked.home.map_or(0, Square::bit);
    }

    /// Puts down a piece that a skill has moved from `from`, or has brought onto the board.
    pub(super) fn place(
        &mut self,
        tracked: TrackedPiece,
        from: Option<Square>,
        at: Square,
        sink: &mut impl Sink<Effect>,
    ) {
        self.put(at, tracked);
        sink.effect(Effect::Place {
            side: tracked.piece.side,
            piece: tracked.piece.role,
            from,
            at,
        });
    }

    /// The removed piece whose home square is `home`.
    pub(super) fn removed_piece(&self, home: Square) -> Option<TrackedPiece> {
        self.origin.piece_at(home).map(|piece| TrackedPiece { piece, home: Some(home) })
    }

    /// Marks a piece that is already off its square as removed, without triggering any skill.
    pub(super) fn mark_removed(&mut self, tracked: TrackedPiece) {
        self.removed |= tracked.home.map_or(0, Square::bit);
        self.has_removed = true;
        xiaohe::on_death(self, tracked);
    }

    /// Marks a piece that is already off its square as removed, and triggers the skills that react
    /// to a death.
    pub(super) fn kill(&mut self, tracked: TrackedPiece, sink: &mut impl Sink<Effect>) {
        self.mark_removed(tracked);
        hanxin::on_death(self, tracked, sink);
    }

    /// Removes the piece on a square, if there is one, as the result of a skill.
    pub(super) fn remove(&mut self, at: Square, sink: &mut impl Sink<Effect>) {
        if let Some(tracked) = self.lift(at) {
            sink.effect(Effect::Remove { side: tracked.piece.side, piece: tracked.piece.role, at });
            self.kill(tracked, sink);
        }
    }

    pub(super) fn is_king(&self, at: Square) -> bool {
        self.board.piece_at(at).is_some_and(|piece| piece.role == Role::King)
    }

    /// Writes the hashed bytes that follow those of the classic state. The rulebook gives the
    /// layout.
    pub(super) fn encode(&self, out: &mut Vec<u8>) {
        let byte = |square: Option<Square>| square.map_or(NONE, |it| it.index() as u8);
        out.extend(self.stage.bytes().into_iter().chain([self.has_removed.into()]));
        for powers in &self.powers {
            let flags = u8::from(powers.is_frozen)
                | u8::from(powers.horses_rest) << 1
                | u8::from(powers.first_check) << 2;
            out.extend([powers.hero.map_or(NONE, |hero| hero as u8), powers.markers, flags]);
            out.extend(powers.spent.to_le_bytes());
            out.extend(powers.summoned.map_or([None; 2], |both| both.map(Some)).map(byte));
            out.extend(powers.returned.map(byte));
        }
        out.extend(squares(self.board.occupied()).map(|at| byte(self.home(at))));
        out.extend(squares(self.just_dropped).map(|at| byte(Some(at))));
    }
}
