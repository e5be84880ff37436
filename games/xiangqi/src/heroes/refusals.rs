//! Why a stage is refused. A variant's name in snake case is its stable code.

use reprise_engine::Refusal;

use super::position::Position;
use super::skill::Skill;
use super::turn::Stage;
use super::{xiangyu, xiaohe};
use crate::attacks::{half, orthogonal_steps};
use crate::piece::{Piece, Role, Side};
use crate::refusals::{MoveRefusal, out_of_reach};
use crate::square::{Move, Square};
use crate::wire::Command;

#[derive(Debug, Clone, Copy, thiserror::Error, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub(super) enum RefusalReason {
    #[error("{0}'s hero does not have {1}")]
    NoSuchSkill(Side, Skill),
    #[error("{0} works once a game, and is spent")]
    SkillSpent(Skill),
    #[error("{0} has no end skill to hold the turn open for")]
    NoEndSkill(Side),
    #[error("the turn waits for {}", awaited(*.0))]
    WrongStage(Stage),
    #[error("there is no piece on {0}")]
    NoPiece(Square),
    #[error("the {role} on {at} is {owner}'s, and it is {}'s move", owner.other())]
    NotYourPiece { role: Role, at: Square, owner: Side },
    #[error("a piece stands on {0}")]
    SquareTaken(Square),
    /// The piece cannot reach the square. [`explain`] replaces this with the classic game's more
    /// exact message.
    #[error("the piece does not move that way")]
    #[strum(serialize = "wrong_shape")]
    OutOfReach,
    #[error("a king is captured only by a main move, and only while it has hu_zhu")]
    KingCapture,
    #[error("a king that qin_zheng has left outside its palace never moves again")]
    KingFrozen,
    #[error("a horse moved in this side's last turn, so its horses rest")]
    HorsesRest,
    #[error("the kings share a file already")]
    SameFile,
    #[error("the kings share a file already, and no enemy piece stands between them")]
    #[strum(serialize = "same_file")]
    NothingToRemove,
    #[error("the kings share a rank, so the one would land on the other")]
    SameRank,
    #[error("the enemy king's way along its rank is blocked on {0}")]
    RankBlocked(Square),
    #[error("there is no marker left")]
    NoMarkers,
    #[error("a turn has two drops, and none after a purge")]
    DropLimit,
    #[error("no marker is spent in a turn that starts in check")]
    DropInCheck,
    #[error("in the turn of its drop, a pawn neither captures nor serves as a cannon's screen")]
    JustDropped,
    #[error("a pawn is dropped on its own side of the river")]
    AcrossRiver,
    #[error("a purge's pawns go on rank 3 or rank 6")]
    OffPawnRanks,
    #[error("yong_bing swaps a pawn with a piece of another kind")]
    NotPawnAndOther,
    #[error("the {0} may not stand on {1}")]
    OutsideZone(Role, Square),
    #[error("no removed piece of this side has its home on {0}")]
    #[strum(serialize = "no_removed_piece")]
    NoRemovedHome(Square),
    #[error("this side has no removed {0}")]
    NoRemovedPiece(Role),
    #[error("cheng_ye moves the piece on {0} alone")]
    OnlyThatPiece(Square),
    #[error("cheng_ye's move does not capture")]
    NoSecondCapture,
    #[error("the king has stepped once, and must step again")]
    KingMustStep,
    #[error("the king steps twice only in answer to its first check")]
    NotFirstCheck,
    #[error("yun_chou moves no chariot")]
    ChariotFollows,
    #[error("{0} is outside the palace")]
    OutsidePalace(Square),
    #[error("wu_jian never takes kings")]
    KingExchange,
    #[error("a turn with wu_jian has no capture")]
    CaptureAfterExchange,
    #[error("no enemy {0} stands on {1}")]
    OtherKind(Role, Square),
    #[error("hu_zhu would send this king home, and its home is taken")]
    KingHasNoHome,
    #[error("ci_jue wakes once wu_jian and hu_zhu are both spent")]
    NotAwake,
    #[error("no way to finish the turn would be left")]
    TurnUnfinishable,
}

pub(super) fn awaited(stage: Stage) -> &'static str {
    match stage {
        Stage::Start { .. } => "its main action",
        Stage::Purge { .. } => "the pawns of the purge",
        Stage::Held => "its main move",
        Stage::BaiYe { .. } => "the king's second step",
        Stage::ChengYe { .. } => "cheng_ye's move, or a pass",
        Stage::ShiLv { .. } => "shi_lv, or a pass",
        Stage::FollowUp => "a follow-up move, or a pass",
        Stage::End => "an end skill, or a pass",
        Stage::Done => "nothing",
    }
}

fn refusal_of(command: Command, code: &'static str, cause: impl std::fmt::Display) -> Refusal {
    match command {
        Command::Move(step) => Refusal::new(code, format_args!("{step} is illegal: {cause}")),
        _ => Refusal::new(code, cause),
    }
}

#[cold]
pub(super) fn explain(position: &Position, command: Command, reason: RefusalReason) -> Refusal {
    let finer = match (reason, command) {
        (RefusalReason::OutOfReach, Command::Move(step)) => unreached(position, step),
        _ => None,
    };
    match finer {
        Some(cause) => refusal_of(command, (&cause).into(), cause),
        None => refusal_of(command, reason.into(), reason),
    }
}

fn unreached(position: &Position, step: Move) -> Option<MoveRefusal> {
    let piece @ Piece { side, role } = position.board.piece_at(step.from)?;
    let board = &position.board;
    if let Some(own) =
        board.piece_at(step.to).filter(|_| step.to.is_in(position.reach(piece, step.from, true)))
    {
        return Some(MoveRefusal::OwnPiece { side, role: own.role, at: step.to });
    }
    let cause = out_of_reach(board, piece, step);
    match (role, &cause) {
        (Role::Advisor, MoveRefusal::LeavesPalace(_))
            if position.has(side, Skill::HongMen) && !step.to.is_in(half(side)) =>
        {
            Some(MoveRefusal::CrossesRiver(role))
        }
        (Role::Pawn, MoveRefusal::WrongShape(_)) if position.has(side, Skill::BeiShui) => {
            blocked_pawn(position, piece, step)
        }
        (Role::Pawn, MoveRefusal::PawnBackward)
            if position.has(side, Skill::BeiShui)
                && position.version.bei_shui_steps_back()
                && !step.from.is_in(half(side)) =>
        {
            blocked_pawn(position, piece, step)
        }
        _ => Some(cause),
    }
}

/// The piece in the way, if Bei Shui would allow a pawn's move on an empty board.
fn blocked_pawn(position: &Position, pawn: Piece, Move { from, to }: Move) -> Option<MoveRefusal> {
    let is_allowed = to.is_in(xiangyu::pawn(position.version, pawn, from, 0));
    let ways = xiangyu::pawn_steps(position.version, pawn, from) & orthogonal_steps(to);
    Square::first(ways).filter(|_| is_allowed).map(|at| MoveRefusal::PathBlocked(pawn.role, at))
}

/// Why the turn cannot end, or be finished, in the position that `command` leads to.
#[cold]
pub(super) fn unsafe_end(after: &Position, command: Command) -> Refusal {
    let side = after.side();
    let checker = Square::first(after.checkers(side)).filter(|_| !after.has(side, Skill::HuZhu));
    let cause = match checker.and_then(|at| Some((at, after.board.piece_at(at)?))) {
        _ if after.stage != Stage::Done && !xiaohe::is_first_step_unsafe(after) => {
            return explain(after, command, RefusalReason::TurnUnfinishable);
        }
        Some((at, Piece { role, .. })) => MoveRefusal::KingInCheck { side, role, at },
        None => MoveRefusal::KingsWouldFace,
    };
    refusal_of(command, (&cause).into(), cause)
}
