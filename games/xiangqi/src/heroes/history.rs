//! The latest turns of a game with heroes, which are played again when a claim needs their chases
//! judged. They are not hashed, because the hashes of earlier events cover them.

use std::cell::RefCell;

use reprise_engine::Silent;
use serde::{Deserialize, Serialize};

use super::position::Position;
use super::skill::Skill;
use super::turn::Stage;
use crate::board::Board;
use crate::chase::{Attacks, Chases, Turn};
use crate::piece::{Piece, Role, Side};
use crate::square::{Bitboard, Square};
use crate::wire::Command;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct History {
    /// The start of the last turn that led to a removal, or else of the run.
    first: Position,
    /// The commands since then.
    commands: Vec<Command>,
    /// The start of the current turn, and how many of the commands came before it.
    turn_start: (Position, usize),
    /// A cache, which is filled only once a position has stood three times.
    #[serde(skip)]
    judged: RefCell<Option<Box<Judged>>>,
}

/// The chases after the first `commands` commands, which lead to `position`.
#[derive(Debug, Clone)]
struct Judged {
    commands: usize,
    position: Position,
    chases: Chases,
}

impl History {
    pub(super) fn new(first: Position) -> Self {
        Self { first, commands: Vec::new(), turn_start: (first, 0), judged: RefCell::default() }
    }

    pub(super) fn push(&mut self, command: Command) {
        self.commands.push(command);
    }

    /// Notes that a turn begins. After a removal, only the turn that has just ended is kept.
    pub(super) fn begin_turn(&mut self, position: Position, has_removed: bool) {
        if has_removed {
            let (ended_turn, earlier_commands) = self.turn_start;
            self.first = ended_turn;
            self.commands.drain(..earlier_commands);
            *self.judged.get_mut() = None;
        }
        self.turn_start = (position, self.commands.len());
    }

    /// The position at the start of the current turn, after its automatic skills.
    pub(super) fn turn_start(&self) -> &Position {
        &self.turn_start.0
    }

    /// The commands of the current turn so far.
    pub(super) fn turn_commands(&self) -> &[Command] {
        &self.commands[self.turn_start.1..]
    }

    /// The chases that are under way. Each turn is judged once, however often this is called.
    pub(super) fn chases(&self) -> Chases {
        let mut cache = self.judged.borrow_mut();
        let judged = cache.get_or_insert_with(|| {
            Box::new(Judged { commands: 0, position: self.first, chases: Chases::default() })
        });
        let finished = self.turn_start.1;
        let mut position = judged.position;
        let mut moves = Vec::new();
        for &command in &self.commands[judged.commands..finished] {
            if let Command::Move(step) = command {
                moves.push(step);
            }
            position = position.after(command).unwrap_or(position);
            if position.stage == Stage::Done {
                position.end_turn();
                position.begin_turn(&mut Silent);
                judged.chases.add(&Turn {
                    before: judged.position,
                    after: position,
                    moves: &moves,
                });
                judged.position = position;
                moves.clear();
            }
        }
        judged.commands = finished;
        judged.chases.clone()
    }
}

impl Attacks for Position {
    fn board(&self) -> &Board {
        &self.board
    }

    fn attacks(&self, piece: Piece, from: Square) -> Bitboard {
        self.reach(piece, from, true)
    }

    fn without(mut self, at: Square) -> Self {
        self.lift(at);
        self
    }

    fn is_resting(&self, piece: Piece) -> bool {
        piece.role == Role::Horse && self.of(piece.side).horses_rest
    }

    fn may_stay_in_check(&self, side: Side) -> bool {
        self.has(side, Skill::HuZhu)
    }
}
