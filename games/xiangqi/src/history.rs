//! The latest moves of a classic game, from which its earlier positions are rebuilt when a claim or
//! the page needs them. They are not hashed, because the hashes of earlier events cover them.

use std::cell::RefCell;

use reprise_engine::Domain;
use serde::{Deserialize, Serialize};

use super::board::Board;
use super::chase::{Chases, Turn};
use super::claims::TurnStart;
use super::move_text::PlayedMove;
use super::piece::{Piece, Role};
use super::square::Move;

static POSITION: Domain = Domain::new("reprise 1 xiangqi classic position");

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct History {
    /// The last capture, and the kind of piece that it took.
    capture: Option<([u8; 2], Role)>,
    /// The moves since then.
    quiet: Vec<[u8; 2]>,
    /// A cache, which is filled only once a position has stood three times.
    #[serde(skip)]
    chases: RefCell<Chases>,
}

impl History {
    pub(super) fn new() -> Self {
        Self { capture: None, quiet: Vec::with_capacity(64), chases: RefCell::default() }
    }

    #[inline]
    pub(super) fn push(&mut self, step: Move, captured: Option<Piece>) {
        match captured {
            None => self.quiet.push(step.to_bytes()),
            Some(piece) => {
                self.capture = Some((step.to_bytes(), piece.role));
                self.quiet.clear();
                *self.chases.get_mut() = Chases::default();
            }
        }
    }

    /// How many positions there have been since the last capture.
    pub(super) fn positions(&self) -> usize {
        self.quiet.len() + 1
    }

    /// Each move back to the last capture, newest first, with the board before it.
    fn undo(&self, now: Board) -> impl Iterator<Item = (Board, Move)> {
        let quiet = self.quiet.iter().rev().map(|&bytes| (bytes, None));
        let capture = self.capture.map(|(bytes, role)| (bytes, Some(role)));
        quiet.chain(capture).scan(now, |board, (bytes, captured)| {
            let step = Move::from_bytes(bytes)?;
            let side = board.turn();
            board.play(Move { from: step.to, to: step.from });
            if let Some(role) = captured {
                board.toggle(step.to, Piece { side, role });
            }
            Some((*board, step))
        })
    }

    /// Each position since the last capture, newest first.
    pub(super) fn turn_starts(&self, now: Board) -> impl Iterator<Item = TurnStart> {
        let earlier = self.undo(now).map(|(board, _)| board);
        [now].into_iter().chain(earlier).take(self.positions()).map(|board| {
            let position = [board.codes().as_slice(), &[board.turn() as u8]].concat();
            TurnStart { key: POSITION.hash(&position), was_checked: board.in_check() }
        })
    }

    /// The chases that are under way. Each move is judged once, however often this is called.
    pub(super) fn chases(&self, now: Board) -> Chases {
        let mut chases = self.chases.borrow_mut();
        let known = self.quiet.len() + usize::from(self.capture.is_some());
        let missing: Vec<_> = self.undo(now).take(known - chases.turns()).collect();
        for (before, step) in missing.into_iter().rev() {
            chases.add(&Turn { before, after: before.after(step), moves: &[step] });
        }
        chases.clone()
    }

    pub(super) fn last_move(&self, now: Board) -> Option<PlayedMove> {
        let (before, step) = self.undo(now).next()?;
        PlayedMove::new(&before, step)
    }
}
