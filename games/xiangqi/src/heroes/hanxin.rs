//! The hero Hanxin. Dian Bing spends markers to drop pawns, and holding five markers forces a
//! purge. Yi Shan earns a marker for each death of a piece that can cross the river. Yong Bing
//! swaps a pawn with another piece.

use reprise_engine::Sink;

use super::position::{Position, Powers, TrackedPiece};
use super::refusals::RefusalReason;
use super::search::Visit;
use super::skill::Skill;
use super::turn::Stage;
use crate::attacks::{between, half, near, reach};
use crate::board::Board;
use crate::effect::Effect;
use crate::fen::may_stand;
use crate::piece::{Piece, Role, Side};
use crate::square::{Bitboard, Move, Square, squares};
use crate::wire::Command;

pub(crate) const FIRST_MARKERS: u8 = 2;
pub(crate) const DROPS: u8 = 2;
pub(crate) const PURGE: u8 = 5;
const RANK: Bitboard = (1 << 9) - 1;
const PAWN_RANKS: Bitboard = RANK << 27 | RANK << 54;

pub(super) fn set_up(board: &mut Board, side: Side, powers: &mut Powers, is_opening: bool) {
    powers.markers = FIRST_MARKERS;
    for at in squares(board.pieces(side, Role::Pawn)).filter(|_| is_opening) {
        board.toggle(at, Piece { side, role: Role::Pawn });
    }
}

/// Starts the purge if Hanxin holds five markers: every piece on the two pawn ranks except a king is removed,
/// and he must drop five pawns. The removed pieces earn no markers for either side.
pub(super) fn on_turn_start(position: &mut Position, sink: &mut impl Sink<Effect>) {
    if position.own().markers < PURGE {
        return;
    }
    position.own().markers -= PURGE;
    position.announce(Skill::DianBing, sink);
    for at in squares(PAWN_RANKS) {
        if !position.is_king(at)
            && let Some(tracked) = position.lift(at)
        {
            sink.effect(Effect::Remove { side: tracked.piece.side, piece: tracked.piece.role, at });
            position.mark_removed(tracked);
        }
    }
    position.stage = Stage::Purge { left: PURGE };
}

pub(super) fn on_death(
    position: &mut Position,
    tracked: TrackedPiece,
    sink: &mut impl Sink<Effect>,
) {
    let counts = match tracked.piece.role {
        Role::Chariot | Role::Horse | Role::Cannon => true,
        role => role == Role::Pawn && tracked.home.is_some(),
    };
    for side in Side::BOTH {
        if counts && position.has(side, Skill::YiShan) {
            position.powers[side as usize].markers += 1;
            sink.effect(Effect::Skill { kind: Skill::YiShan, side });
        }
    }
}

/// Whether a check keeps Hanxin from spending markers in this turn. It is judged before the first drop
/// only, so that the order of two drops makes no difference.
pub(super) fn is_barred_by_check(position: &Position) -> bool {
    position.stage == (Stage::Start { drops: 0 })
        && !position.version.drops_in_check()
        && position.in_check()
}

/// The squares on which a pawn may be dropped now.
fn ground(position: &Position) -> Result<Bitboard, RefusalReason> {
    match position.stage {
        Stage::Purge { .. } => Ok(PAWN_RANKS),
        Stage::Start { drops: DROPS.. } => Err(RefusalReason::DropLimit),
        Stage::Start { .. } if position.of(position.side()).markers == 0 => {
            Err(RefusalReason::NoMarkers)
        }
        _ if is_barred_by_check(position) => Err(RefusalReason::DropInCheck),
        Stage::Start { .. } => Ok(half(position.side())),
        stage => Err(RefusalReason::WrongStage(stage)),
    }
}

pub(super) fn drop_pawn(
    position: &mut Position,
    at: Square,
    sink: &mut impl Sink<Effect>,
) -> Result<Stage, RefusalReason> {
    let side = position.side();
    let ground = ground(position)?;
    if !at.is_in(ground) {
        return Err(if ground == PAWN_RANKS {
            RefusalReason::OffPawnRanks
        } else {
            RefusalReason::AcrossRiver
        });
    }
    position.require_empty(at)?;
    if !position.version.dropped_pawns_capture_at_once() {
        position.just_dropped |= at.bit();
    }
    position.announce(Skill::DianBing, sink);
    position.place(
        TrackedPiece { piece: Piece { side, role: Role::Pawn }, home: None },
        None,
        at,
        sink,
    );
    Ok(match position.stage {
        Stage::Start { drops } => {
            position.own().markers -= 1;
            Stage::Start { drops: drops + 1 }
        }
        Stage::Purge { left: left @ 2.. } => Stage::Purge { left: left - 1 },
        _ => Stage::Start { drops: DROPS },
    })
}

/// Whether a move captures with a pawn that was dropped in this turn, or over one.
pub(super) fn captures_too_soon(position: &Position, Move { from, to }: Move) -> bool {
    to.is_in(position.board.occupied())
        && (from.bit() | between(from, to)) & position.just_dropped != 0
}

/// The empty squares on which a pawn may be dropped now.
pub(super) fn open_ground(position: &Position) -> Bitboard {
    ground(position).unwrap_or(0) & !position.board.occupied()
}

pub(super) fn any_drop(position: &Position, open: Bitboard, visit: Visit<'_>) -> bool {
    squares(open_ground(position) & open).any(|at| visit(Command::DianBing(at)))
}

pub(super) fn swap(
    position: &mut Position,
    pawn: Square,
    other: Square,
    sink: &mut impl Sink<Effect>,
) -> Result<Stage, RefusalReason> {
    let first = position.own_piece(pawn)?;
    let second = position.own_piece(other)?;
    if first.role != Role::Pawn || second.role == Role::Pawn {
        return Err(RefusalReason::NotPawnAndOther);
    }
    if second.role == Role::King && position.own().is_frozen {
        return Err(RefusalReason::KingFrozen);
    }
    if !may_stand(second, pawn) {
        return Err(RefusalReason::OutsideZone(second.role, pawn));
    }
    position.use_once(Skill::YongBing, sink);
    if let Some((first, second)) = position.lift(pawn).zip(position.lift(other)) {
        position.place(first, Some(pawn), other, sink);
        position.place(second, Some(other), pawn, sink);
    }
    Ok(Stage::Done)
}

/// Visits the possible Yong Bing swaps. A swap leaves the same squares occupied, so it can save a
/// king only by moving it, or by attacking a horse whose check depends on Ba Wang (which an
/// attacked horse cannot use). With `only_rescues`, no other swap is tried.
pub(super) fn any_swap(position: &Position, only_rescues: bool, visit: Visit<'_>) -> bool {
    let side = position.side();
    let board = &position.board;
    let pawns = board.pieces(side, Role::Pawn);
    let occupied = board.occupied();
    let leapers = match board.king(side).filter(|_| position.has(side.other(), Skill::BaWang)) {
        Some(king) if position.attackers(king, side.other(), false) == 0 => position.checkers(side),
        _ => 0,
    };
    let near_leapers = squares(leapers).fold(0, |set, at| set | near(at));
    let attacks =
        |piece, at: Square| at.is_in(near_leapers) && reach(piece, at, occupied) & leapers != 0;
    board.army(side).filter(|(_, it)| it.role != Role::Pawn).any(|(piece, it)| {
        let is_wanted = !only_rescues
            || it.role == Role::King
            || attacks(Piece { side, role: Role::Pawn }, piece);
        squares(if is_wanted { pawns } else { pawns & near_leapers })
            .filter(|&pawn| may_stand(it, pawn) && (is_wanted || attacks(it, pawn)))
            .any(|pawn| visit(Command::YongBing { pawn, piece }))
    })
}
