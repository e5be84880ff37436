//! A game with heroes. Its position type is separate from the classic board, so classic games are
//! not slowed by it.
//!
//! `turn.rs` defines the order of a turn, and each hero's file has the rules of that hero's skills.

mod bot;
mod fankui;
mod hanxin;
mod liubang;
mod movement;
mod position;
mod refusals;
mod search;
mod show;
mod skill;
mod turn;
mod xiangyu;
mod xiaohe;
mod zhangliang;

use reprise_engine::{Hash, Refusal, Silent, Sink};
use serde::{Deserialize, Serialize};

pub(super) use self::bot::choose;
use self::position::Position;
pub(super) use self::show::{json, lines};
pub(super) use self::skill::Skill;
use self::turn::Stage;
use super::board::Board;
use super::claims::TurnStart;
use super::effect::Effect;
use super::wire::{Command, Hero};

/// All that heroes add to a game.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Heroes {
    position: Position,
    /// For each turn since a piece was last removed: the hash of its starting position, and whether
    /// the side to move was in check.
    starts: Vec<(Hash, bool)>,
    /// Whether the side to move has begun its turn.
    has_acted: bool,
}

/// What a command has done to the turn.
pub(super) enum Progress {
    GoesOn,
    Ended { has_removed: bool },
}

impl Heroes {
    /// Sets up the heroes. If `is_opening` is true, Hanxin's pawns are taken off the board. Any
    /// other position is used as given.
    pub(super) fn new(
        board: Board,
        heroes: [Option<Hero>; 2],
        is_opening: bool,
        sink: &mut impl Sink<Effect>,
    ) -> Self {
        let position = Position::new(board, heroes, is_opening);
        let mut heroes = Self { position, starts: Vec::new(), has_acted: false };
        heroes.begin_turn(sink);
        heroes
    }

    pub(super) fn board(&self) -> &Board {
        &self.position.board
    }

    pub(super) fn in_check(&self) -> bool {
        self.position.checkers(self.position.side()) != 0
    }

    /// Whether the side that has just moved is in a check that it could not legally have ended its
    /// turn in.
    pub(super) fn waits_in_check(&self) -> bool {
        let waiting = self.position.side().other();
        !self.position.has(waiting, Skill::HuZhu) && self.position.checkers(waiting) != 0
    }

    pub(super) fn has_acted(&self) -> bool {
        self.has_acted
    }

    pub(super) fn has_turn(&self) -> bool {
        self.position.can_finish()
    }

    pub(super) fn legal(&self) -> Vec<Command> {
        self.position.legal()
    }

    /// Checks one stage of a turn. It is legal only if the turn can still be finished after it.
    pub(super) fn check(&self, command: Command) -> Result<(), Refusal> {
        let mut trial = self.position;
        let stepped = trial.step(command, &mut Silent);
        stepped.map_err(|reason| refusals::explain(&self.position, command, reason))?;
        if trial.can_finish() { Ok(()) } else { Err(refusals::unsafe_end(&trial, command)) }
    }

    /// Plays a command that has passed [`check`](Self::check).
    pub(super) fn play(&mut self, command: Command, sink: &mut impl Sink<Effect>) -> Progress {
        self.has_acted |= self.position.step(command, sink).is_ok();
        if self.position.stage != Stage::Done {
            return Progress::GoesOn;
        }
        self.position.end_turn();
        Progress::Ended { has_removed: self.begin_turn(sink) }
    }

    /// Starts a turn, and returns whether a piece has left the board since the previous turn began.
    fn begin_turn(&mut self, sink: &mut impl Sink<Effect>) -> bool {
        self.position.begin_turn(sink);
        let has_removed = std::mem::take(&mut self.position.has_removed);
        if has_removed {
            self.starts.clear();
        }
        let mut bytes = Vec::with_capacity(256);
        self.encode(&mut bytes);
        bytes.extend(self.board().codes().iter().chain([&(self.position.side() as u8)]));
        self.starts.push((Hash::of("reprise 1 xiangqi position", &bytes), self.in_check()));
        self.has_acted = false;
        has_removed
    }

    /// The position at the start of each turn, newest first.
    pub(super) fn history(&self) -> impl ExactSizeIterator<Item = TurnStart> {
        self.starts.iter().rev().map(|&(key, in_check)| TurnStart { key, in_check })
    }

    pub(super) fn encode(&self, out: &mut Vec<u8>) {
        self.position.encode(out);
    }
}
