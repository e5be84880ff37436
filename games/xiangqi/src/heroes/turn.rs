//! The order of a turn: start skills, one main action, follow-ups, and end skills.

use reprise_engine::Sink;
use serde::{Deserialize, Serialize};

use super::position::Position;
use super::refusals::RefusalReason;
use super::skill::Skill;
use super::{fankui, hanxin, liubang, xiaohe, zhangliang};
use crate::effect::Effect;
use crate::piece::{Piece, Role};
use crate::square::{Move, Square};
use crate::wire::{Command, Hero};

/// What the turn waits for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub(super) enum Stage {
    /// Start skills, or the main action.
    Start {
        drops: u8,
    },
    /// Hanxin places the pawns of a purge.
    Purge {
        left: u8,
    },
    /// The main move, after which the turn stays open for an end skill.
    Held,
    /// The king's second step under Bai Ye. The field is whether the first step has earned Cheng
    /// Ye's extra move.
    BaiYe {
        has_captured: bool,
    },
    ChengYe {
        at: Square,
    },
    /// The choice whether to copy the piece that the king has captured (Shi Lv). If `is_first_step`
    /// is true, a follow-up move by Yun Chou or Jue Sheng may come next.
    ShiLv {
        role: Role,
        is_first_step: bool,
    },
    /// An extra move after the king's move, by Yun Chou or Jue Sheng.
    FollowUp,
    /// An end skill.
    End,
    /// Nothing: the turn passes, if the king is safe.
    Done,
}

impl Stage {
    pub(super) fn may_pass(self) -> bool {
        matches!(self, Self::ChengYe { .. } | Self::ShiLv { .. } | Self::FollowUp | Self::End)
    }

    pub(super) fn bytes(self) -> [u8; 2] {
        match self {
            Self::Start { drops } => [0, drops],
            Self::Purge { left } => [1, left],
            Self::Held => [2, 0],
            Self::BaiYe { has_captured } => [3, has_captured.into()],
            Self::ChengYe { at } => [4, at.index() as u8],
            Self::ShiLv { role, is_first_step } => [5, role as u8 | u8::from(is_first_step) << 3],
            Self::FollowUp => [6, 0],
            Self::End => [7, 0],
            Self::Done => [8, 0],
        }
    }
}

/// A move that has been made.
#[derive(Clone, Copy)]
pub(super) struct Moved {
    pub(super) piece: Piece,
    pub(super) to: Square,
    pub(super) captured: Option<Role>,
}

impl Position {
    /// Starts a turn, and applies the skills that trigger automatically then.
    pub(super) fn begin_turn(&mut self, sink: &mut impl Sink<Effect>) {
        self.stage = Stage::Start { drops: 0 };
        xiaohe::on_turn_start(self, sink);
        hanxin::on_turn_start(self, sink);
        zhangliang::on_turn_start(self);
    }

    pub(super) fn end_turn(&mut self) {
        zhangliang::on_turn_end(self);
        self.may_face = false;
        self.is_capture_barred = false;
        self.just_dropped = 0;
        self.board.pass();
    }

    /// Plays one stage of a turn without checking the king's safety. After a refusal the position
    /// may be half changed, and must be discarded.
    pub(super) fn step(
        &mut self,
        command: Command,
        sink: &mut impl Sink<Effect>,
    ) -> Result<(), RefusalReason> {
        if let Some(skill) = skill_of(command) {
            self.require(skill)?;
        }
        let at_start = matches!(self.stage, Stage::Start { .. });
        self.stage = match (command, self.stage) {
            (Command::Move(step), _) => self.make_move(step, sink)?,
            (Command::DianBing(at), _) => hanxin::drop_pawn(self, at, sink)?,
            (Command::YongBing { pawn, piece }, Stage::End) => {
                hanxin::swap(self, pawn, piece, sink)?
            }
            (Command::QinZheng, _) if at_start => liubang::qin_zheng(self, sink)?,
            (Command::YueXia { piece, removed }, _) if at_start => {
                xiaohe::summon(self, piece, removed, sink)?
            }
            (Command::ShiLv(at), Stage::ShiLv { role, is_first_step }) => {
                zhangliang::shi_lv(self, role, Some(at), sink)?;
                zhangliang::follow_up(self, is_first_step)
            }
            (Command::WuJian { piece, enemy }, Stage::Start { .. } | Stage::Held | Stage::End) => {
                fankui::wu_jian(self, piece, enemy, sink)?
            }
            (Command::CiJue { piece, to }, _) if at_start => fankui::ci_jue(self, piece, to, sink)?,
            (Command::Hold, _) if !self.has_end_skill() => {
                return Err(RefusalReason::NoEndSkill(self.side()));
            }
            (Command::Hold, _) if at_start => Stage::Held,
            (Command::Pass, Stage::ShiLv { role, is_first_step }) => {
                zhangliang::shi_lv(self, role, None, sink)?;
                zhangliang::follow_up(self, is_first_step)
            }
            (Command::Pass, stage) if stage.may_pass() => Stage::Done,
            (_, stage) => return Err(RefusalReason::WrongStage(stage)),
        };
        Ok(())
    }

    pub(super) fn has_end_skill(&self) -> bool {
        [Skill::YongBing, Skill::WuJian].into_iter().any(|skill| self.has(self.side(), skill))
    }

    /// Makes a move in any stage of the turn, and returns the next stage.
    fn make_move(
        &mut self,
        step: Move,
        sink: &mut impl Sink<Effect>,
    ) -> Result<Stage, RefusalReason> {
        let stage = self.stage;
        let side = self.side();
        let is_main = matches!(stage, Stage::Start { .. } | Stage::Held);
        if !is_main
            && !matches!(stage, Stage::BaiYe { .. } | Stage::ChengYe { .. } | Stage::FollowUp)
        {
            return Err(RefusalReason::WrongStage(stage));
        }
        let piece = self.own_piece(step.from)?;
        let is_capture = step.to.is_in(self.board.occupied());
        match piece.role {
            Role::King if self.of(side).is_frozen => return Err(RefusalReason::KingFrozen),
            Role::Horse if self.of(side).horses_rest => return Err(RefusalReason::HorsesRest),
            _ if !step.to.is_in(self.targets(piece, step.from)) => {
                return Err(RefusalReason::OutOfReach);
            }
            _ if self.is_king(step.to) && !(is_main && self.has(side.other(), Skill::HuZhu)) => {
                return Err(RefusalReason::KingCapture);
            }
            _ if is_capture && self.is_capture_barred => {
                return Err(RefusalReason::CaptureAfterExchange);
            }
            _ if hanxin::captures_too_soon(self, step) => {
                return Err(RefusalReason::JustDropped);
            }
            _ => {}
        }
        match stage {
            Stage::FollowUp => zhangliang::follow(self, piece, sink)?,
            _ if !is_main => xiaohe::follow(self, piece, step, sink)?,
            _ => {
                self.own().horses_rest = piece.role == Role::Horse && self.has(side, Skill::BaWang)
            }
        }
        let moved = self.shift(piece, step, sink)?;
        Ok(match self.of(side).hero {
            Some(Hero::Xiaohe) => xiaohe::after_move(self, moved, stage),
            Some(Hero::Zhangliang) => zhangliang::after_move(self, moved, is_main),
            Some(Hero::Fankui) if is_capture && !self.version.wu_jian_allows_capture() => {
                Stage::Done
            }
            _ if stage == Stage::Held && self.has_end_skill() => Stage::End,
            _ => Stage::Done,
        })
    }

    /// Moves a piece to a square that it can reach.
    fn shift(
        &mut self,
        piece: Piece,
        Move { from, to }: Move,
        sink: &mut impl Sink<Effect>,
    ) -> Result<Moved, RefusalReason> {
        if let Some(skill) = self.skill_of(piece, from, to) {
            self.announce(skill, sink);
        }
        sink.effect(Effect::Move { side: piece.side, piece: piece.role, from, to });
        let tracked = self.lift(from).ok_or(RefusalReason::NoPiece(from))?;
        if let Some(Piece { side, role }) = self.board.piece_at(to) {
            sink.effect(Effect::Capture { side, piece: role, at: to });
        }
        if self.is_king(to) {
            fankui::hu_zhu(self, tracked, to, sink)?;
            return Ok(Moved { piece, to, captured: None });
        }
        let victim = self.lift(to);
        self.put(to, tracked);
        victim.into_iter().for_each(|victim| self.kill(victim, sink));
        Ok(Moved { piece, to, captured: victim.map(|it| it.piece.role) })
    }
}

/// The skill that a command uses, if it names one.
fn skill_of(command: Command) -> Option<Skill> {
    match command {
        Command::DianBing(_) => Some(Skill::DianBing),
        Command::YongBing { .. } => Some(Skill::YongBing),
        Command::QinZheng => Some(Skill::QinZheng),
        Command::YueXia { .. } => Some(Skill::YueXia),
        Command::ShiLv(_) => Some(Skill::ShiLv),
        Command::WuJian { .. } => Some(Skill::WuJian),
        Command::CiJue { .. } => Some(Skill::CiJue),
        _ => None,
    }
}
