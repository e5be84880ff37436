//! A game with heroes. Its position type is separate from the classic board, so classic games are
//! not slowed by it.
//!
//! `turn.rs` defines the order of a turn, and each hero's file has the rules of that hero's skills.

mod bot;
mod fankui;
mod hanxin;
mod history;
mod liubang;
mod lookahead;
mod movement;
mod position;
mod refusals;
#[cfg(test)]
mod repetition_model;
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
pub(super) use self::hanxin::{DROPS, FIRST_MARKERS, PURGE};
use self::history::History;
pub(super) use self::lookahead::search;
use self::position::Position;
pub(super) use self::show::{dian_bing, json, lines};
pub(super) use self::skill::Skill;
use self::turn::Stage;
use super::board::Board;
use super::chase::Chases;
use super::claims::TurnStart;
use super::effect::Effect;
use super::move_text::PlayedMove;
use super::square::Bitboard;
use super::version::Version;
use super::wire::{Command, Hero};

/// All that heroes add to a game.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Heroes {
    position: Position,
    /// For each turn since a piece was last removed: the hash of its starting position, and whether
    /// the turn before it gave check.
    starts: Vec<(Hash, bool)>,
    /// Where the pieces stand that were already checking the waiting side when this turn began.
    standing_checks: Bitboard,
    history: History,
    last_move: Option<PlayedMove>,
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
        version: Version,
        sink: &mut impl Sink<Effect>,
    ) -> Self {
        let mut position = Position::new(board, heroes, is_opening, version);
        position.begin_turn(sink);
        let history = History::new(position);
        let mut heroes =
            Self { position, starts: Vec::new(), standing_checks: 0, history, last_move: None };
        heroes.note_turn_start();
        heroes
    }

    pub(super) fn board(&self) -> &Board {
        &self.position.board
    }

    pub(super) fn in_check(&self) -> bool {
        self.position.in_check()
    }

    /// Whether the side that has just moved is in a check that it could not legally have ended its
    /// turn in.
    pub(super) fn waits_in_check(&self) -> bool {
        let waiting = self.position.side().other();
        !self.position.has(waiting, Skill::HuZhu) && self.position.checkers(waiting) != 0
    }

    pub(super) fn has_acted(&self) -> bool {
        !self.history.turn_commands().is_empty()
    }

    pub(super) fn last_move(&self) -> Option<PlayedMove> {
        self.last_move
    }

    pub(super) fn chases(&self) -> Chases {
        self.history.chases()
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
        if let Command::Move(step) = command {
            self.last_move = PlayedMove::new(self.board(), step);
            if step.from.is_in(self.standing_checks) {
                self.standing_checks = self.standing_checks & !step.from.bit() | step.to.bit();
            }
        }
        if self.position.step(command, sink).is_ok() {
            self.history.push(command);
        }
        if self.position.stage != Stage::Done {
            return Progress::GoesOn;
        }
        self.position.end_turn();
        self.position.begin_turn(sink);
        Progress::Ended { has_removed: self.note_turn_start() }
    }

    /// Keeps what claims need of the turn that has just begun, and returns whether a piece has left
    /// the board since the previous turn began.
    fn note_turn_start(&mut self) -> bool {
        let has_removed = std::mem::take(&mut self.position.has_removed);
        if has_removed {
            self.starts.clear();
        }
        let mut bytes = Vec::with_capacity(256);
        self.encode(&mut bytes);
        bytes.extend(self.board().codes().iter().chain([&(self.position.side() as u8)]));
        let side = self.position.side();
        let was_checked = self.position.checkers(side) & !self.standing_checks != 0;
        self.starts.push((Hash::of("reprise 1 xiangqi position", &bytes), was_checked));
        let may_stand = self.position.has(side.other(), Skill::HuZhu)
            && !self.position.version.counts_standing_checks();
        self.standing_checks = if may_stand { self.position.checkers(side.other()) } else { 0 };
        self.history.begin_turn(self.position, has_removed);
        has_removed
    }

    /// The position at the start of each turn, newest first.
    pub(super) fn turn_starts(&self) -> impl ExactSizeIterator<Item = TurnStart> {
        self.starts.iter().rev().map(|&(key, was_checked)| TurnStart { key, was_checked })
    }

    pub(super) fn encode(&self, out: &mut Vec<u8>) {
        self.position.encode(out);
    }
}
