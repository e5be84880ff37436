//! Why a setup or a command is refused. A variant's name in snake case is its stable code.

use reprise_engine::Refusal;

use super::attacks::{between, half, leapt_square, lines};
use super::board::Board;
use super::piece::{Piece, Role, Side};
use super::square::{Move, Square, squares};

#[derive(Debug, Clone, thiserror::Error, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub(super) enum SetupRefusal {
    #[error("the FEN cannot be read: {0}")]
    BadFen(String),
    #[error("{side} has {count} kings, and must have one")]
    KingCount { side: Side, count: u32 },
    #[error("{side} has {count} {role}s, and may have at most {most}")]
    TooManyPieces { side: Side, role: Role, count: u32, most: u32 },
    #[error("{side}'s {role} can never stand on {at} in a classic position")]
    MisplacedPiece { side: Side, role: Role, at: Square },
    #[error("the kings face each other on an open file")]
    KingsFace,
    #[error("{0} is in check, and it is not {0}'s move")]
    WaitingSideInCheck(Side),
    #[error("an imported record is of a classic game, and has no heroes")]
    HeroesInRecord,
    #[error("an imported record cannot be in custody")]
    RecordInCustody,
}

#[derive(Debug, thiserror::Error, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub(super) enum CommandRefusal {
    #[error("{0} has already offered a draw this turn, and must move")]
    DrawAlreadyOffered(Side),
    #[error("{0} has offered a draw: accept it, or move to decline it")]
    DrawOfferStands(Side),
    #[error("{0} has not offered a draw")]
    NoDrawOffer(Side),
    #[error("an imported record holds only moves and the referee's stated result")]
    NotInRecord,
    #[error("only an imported record takes a stated result")]
    NotARecord,
    #[error("only the referee states a record's result")]
    RefereeOnly,
    #[error("the referee only states a record's result")]
    PlayersOnly,
    #[error("that is a hero's command, and the game has no heroes")]
    NoHeroes,
    #[error("offers and claims come before the turn's first stage")]
    TurnUnderWay,
    #[error("this position has not stood three times")]
    NoRepetition,
    #[error("a claim takes {needed} plies without a capture, and there have been {plies}")]
    TooFewPlies { needed: u16, plies: u16 },
    #[error("it is {0}'s move, and the other player may only resign")]
    OutOfTurn(Side),
}

#[derive(Debug, thiserror::Error, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub(super) enum MoveRefusal {
    #[error("there is no piece on {0}")]
    NoPiece(Square),
    #[error("the {role} on {at} is {owner}'s, and it is {}'s move", owner.other())]
    NotYourPiece { role: Role, at: Square, owner: Side },
    #[error("{}", shape(*.0))]
    WrongShape(Role),
    #[error("{side}'s own {role} stands on {at}")]
    OwnPiece { side: Side, role: Role, at: Square },
    #[error("the {0} may not leave the palace")]
    LeavesPalace(Role),
    #[error("an {0} may not cross the river")]
    CrossesRiver(Role),
    #[error("the elephant's eye is blocked on {0}")]
    EyeBlocked(Square),
    #[error("the horse's leg is blocked on {0}")]
    LegBlocked(Square),
    #[error("the {0}'s path is blocked on {1}")]
    PathBlocked(Role, Square),
    #[error("a cannon captures over exactly one piece, and there are {0} between")]
    ScreenCount(u32),
    #[error("a pawn never moves backward")]
    PawnBackward,
    #[error("a pawn moves sideways only after it has crossed the river")]
    PawnSideways,
    #[error("the kings would face each other on an open file")]
    KingsWouldFace,
    #[error("it leaves {side}'s king in check from the {role} on {at}")]
    KingInCheck { side: Side, role: Role, at: Square },
}

fn shape(role: Role) -> &'static str {
    match role {
        Role::King => "a king moves one step along a file or a rank",
        Role::Advisor => "an advisor moves one step diagonally",
        Role::Elephant => "an elephant moves two steps diagonally",
        Role::Horse => "a horse moves one step straight and then one diagonally outward",
        Role::Chariot => "a chariot moves to another square of its file or rank",
        Role::Cannon => "a cannon moves to another square of its file or rank",
        Role::Pawn => "a pawn moves one step forward or, across the river, one step sideways",
    }
}

impl From<SetupRefusal> for Refusal {
    fn from(error: SetupRefusal) -> Self {
        Self::new((&error).into(), error)
    }
}

impl From<CommandRefusal> for Refusal {
    fn from(error: CommandRefusal) -> Self {
        Self::new((&error).into(), error)
    }
}

/// Explains why a move is illegal. It only builds the message: the board has already decided that.
#[cold]
pub(super) fn illegal_move(board: &Board, step: Move) -> Refusal {
    let error = diagnose(board, step);
    Refusal::new((&error).into(), format_args!("{step} is illegal: {error}"))
}

fn diagnose(board: &Board, step: Move) -> MoveRefusal {
    let Move { from, to } = step;
    let Some(piece @ Piece { side, role }) = board.piece_at(from) else {
        return MoveRefusal::NoPiece(from);
    };
    if side != board.turn() {
        return MoveRefusal::NotYourPiece { role, at: from, owner: side };
    }
    if !to.is_in(board.targets(piece, from)) {
        return out_of_reach(board, piece, step);
    }
    let after = board.after(step);
    let checkers = after.checkers(side);
    after
        .army(side.other())
        .find(|&(at, piece)| at.is_in(checkers) && piece.role != Role::King)
        .map_or(MoveRefusal::KingsWouldFace, |(at, Piece { role, .. })| MoveRefusal::KingInCheck {
            side,
            role,
            at,
        })
}

pub(super) fn out_of_reach(
    board: &Board,
    Piece { side, role }: Piece,
    Move { from, to }: Move,
) -> MoveRefusal {
    let distance = (from.file().abs_diff(to.file()), from.rank().abs_diff(to.rank()));
    let has_shape = match role {
        Role::King | Role::Pawn => matches!(distance, (0, 1) | (1, 0)),
        Role::Advisor => distance == (1, 1),
        Role::Elephant | Role::Horse => leapt_square(role, from, to).is_some(),
        Role::Chariot | Role::Cannon => to.is_in(lines(from)),
    };
    if !has_shape {
        return MoveRefusal::WrongShape(role);
    }
    let target = board.piece_at(to);
    if let Some(own) = target.filter(|target| target.side == side) {
        return MoveRefusal::OwnPiece { side, role: own.role, at: to };
    }
    let leapt = || leapt_square(role, from, to).unwrap_or(to);
    let in_the_way = between(from, to) & board.occupied();
    match role {
        Role::King | Role::Advisor => MoveRefusal::LeavesPalace(role),
        Role::Elephant if !to.is_in(half(side)) => MoveRefusal::CrossesRiver(role),
        Role::Elephant => MoveRefusal::EyeBlocked(leapt()),
        Role::Horse => MoveRefusal::LegBlocked(leapt()),
        Role::Cannon if target.is_some() => MoveRefusal::ScreenCount(in_the_way.count_ones()),
        Role::Chariot | Role::Cannon => {
            let nearest =
                squares(in_the_way).min_by_key(|square| square.index().abs_diff(from.index()));
            MoveRefusal::PathBlocked(role, nearest.unwrap_or(to))
        }
        Role::Pawn if distance == (0, 1) => MoveRefusal::PawnBackward,
        Role::Pawn => MoveRefusal::PawnSideways,
    }
}
