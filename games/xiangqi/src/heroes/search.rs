//! Finds the legal commands, which are those after which the turn can still be finished.
//!
//! Nearly always, the first move that is tried finishes the turn. The worst case is when Hanxin is mated
//! while he has five pawns to drop after a purge: 8,568 sets of squares, each with all of his moves.

use reprise_engine::Silent;

use super::position::Position;
use super::skill::Skill;
use super::turn::Stage;
use super::{fankui, hanxin, xiaohe};
use crate::attacks::palace;
use crate::square::{ALL, Bitboard, Move, squares};
use crate::wire::Command;

/// A callback that takes a command and returns true to stop the search.
pub(super) type Visit<'a> = &'a mut dyn FnMut(Command) -> bool;

impl Position {
    pub(super) fn legal(&self) -> Vec<Command> {
        let mut legal = Vec::new();
        self.any_candidate(None, &mut |command| {
            legal.extend(self.after(command).filter(Self::can_finish).map(|_| command));
            false
        });
        legal
    }

    pub(super) fn after(mut self, command: Command) -> Option<Self> {
        self.step(command, &mut Silent).ok().map(|()| self)
    }

    pub(super) fn can_finish(&self) -> bool {
        self.can_finish_dropping(ALL)
    }

    /// Whether the turn can be finished if pawns may be dropped only on `open`. The order of drops
    /// makes no difference, so each drop is tried only on squares with a higher index than the
    /// previous one.
    fn can_finish_dropping(&self, open: Bitboard) -> bool {
        if self.stage == Stage::Done {
            return self.is_safe();
        }
        self.any_candidate(Some(open), &mut |command| {
            let open = match command {
                Command::DianBing(at) => open & !(2 * at.bit() - 1),
                _ => open,
            };
            self.after(command).is_some_and(|next| next.can_finish_dropping(open))
        })
    }

    /// Visits the commands that may be legal, simplest first, until `visit` returns true. `search`
    /// is set when the caller only asks whether the turn can be finished: it holds the squares open
    /// to drops, and commands that cannot save the king are skipped.
    fn any_candidate(&self, search: Option<Bitboard>, visit: Visit<'_>) -> bool {
        let side = self.side();
        let open = search.unwrap_or(ALL);
        let has = |skill| self.has(side, skill);
        if self.stage.may_pass() && visit(Command::Pass) {
            return true;
        }
        match self.stage {
            Stage::Start { .. } => {
                self.any_move(visit)
                    || has(Skill::QinZheng) && visit(Command::QinZheng)
                    || has(Skill::YueXia) && xiaohe::any_summons(self, visit)
                    || has(Skill::WuJian) && fankui::any_exchange(self, visit)
                    || has(Skill::CiJue) && fankui::any_revival(self, visit)
                    || self.has_end_skill() && visit(Command::Hold)
                    || has(Skill::DianBing) && hanxin::any_drop(self, open, visit)
            }
            Stage::Purge { .. } => hanxin::any_drop(self, open, visit),
            Stage::Held => {
                self.any_move(visit) || has(Skill::WuJian) && fankui::any_exchange(self, visit)
            }
            Stage::BaiYe { .. } | Stage::ChengYe { .. } | Stage::FollowUp => self.any_move(visit),
            Stage::ShiLv { .. } => {
                squares(palace(side) & !self.board.occupied()).any(|at| visit(Command::ShiLv(at)))
            }
            Stage::End if has(Skill::WuJian) => fankui::any_exchange(self, visit),
            Stage::End => hanxin::any_swap(self, search.is_some(), visit),
            Stage::Done => false,
        }
    }

    fn any_move(&self, visit: Visit<'_>) -> bool {
        self.board.army(self.side()).any(|(from, piece)| {
            squares(self.targets(piece, from)).any(|to| visit(Command::Move(Move { from, to })))
        })
    }
}
