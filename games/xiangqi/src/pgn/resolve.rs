//! Plays through a main line, and finds the one legal meaning of each move.

use reprise_engine::log::Malformed;

use super::super::board::Board;
use super::super::square::Move;
use super::super::wire::{Outcome, Reason};
use super::meanings::{Meanings, has_shape};
use super::written::{Ranks, Written};

/// One move of the main line, and where it stands.
#[derive(Clone, Copy)]
pub(super) struct Ply<'a> {
    pub(super) written: Written,
    /// Whether `written` was read with ranks from 0 or from 1.
    pub(super) ranks: Ranks,
    pub(super) word: &'a str,
    pub(super) line: u64,
    /// The move number that the record gives it, if any.
    pub(super) number: Option<u32>,
}

/// A main line, as far as it can be followed.
#[derive(Default)]
pub(super) struct Played {
    pub(super) moves: Vec<Move>,
    /// The mate or stalemate that the moves reach, if they are legal up to it.
    pub(super) outcome: Option<Outcome>,
    /// The event of the first illegal move, and where and how it is written.
    pub(super) illegal: Option<(u32, String)>,
}

/// A move that has no meaning, or several legal ones.
pub(super) struct Unresolved {
    /// Its index in the main line.
    pub(super) ply: usize,
    pub(super) error: Malformed,
}

/// Resolves each written move to a legal move. `start` is `None` if the starting position is
/// invalid.
pub(super) fn resolve(start: Option<Board>, plies: &[Ply]) -> Result<Played, Unresolved> {
    let mut played = Played { moves: Vec::with_capacity(plies.len()), ..Played::default() };
    if let Some(board) = start {
        played
            .follow(board, plies)
            .map_err(|error| Unresolved { ply: played.moves.len(), error })?;
    }
    // After an illegal move the board is unknown, so only ICCS moves, which name both squares, can
    // still be read.
    played.moves.extend(plies[played.moves.len()..].iter().map_while(|ply| match ply.written {
        Written::Iccs(step) => Some(step),
        _ => None,
    }));
    Ok(played)
}

impl Played {
    fn follow(&mut self, mut board: Board, plies: &[Ply]) -> Result<(), Malformed> {
        let first = board.turn() as u32;
        let in_iccs = plies.iter().any(|ply| matches!(ply.written, Written::Iccs(_)));
        let in_san = plies.iter().any(|ply| matches!(ply.written, Written::San(_)));
        for (index, ply) in (0..).zip(plies) {
            let all = meanings(ply.written, &board, in_iccs, in_san);
            let mut legal = all.clone();
            legal.retain(|step| board.legal_mover(*step).is_some());
            if let [step] = legal[..] {
                board.play(step);
                self.moves.push(step);
                continue;
            }

            let number = ply.number.unwrap_or((first + index) / 2 + 1);
            let name = format!("{}'s move {number}, `{}`", board.turn(), ply.word);
            if !legal.is_empty() {
                let cause = format!("{name}, is ambiguous: it may be {}", either(&legal));
                return Err(Malformed::at_line(ply.line, "ambiguous_move", cause));
            }
            let shaped: Meanings =
                all.iter().copied().filter(|&step| has_shape(&board, step)).collect();
            let likely = if shaped.is_empty() { all } else { shaped };
            let Some(&step) = likely.first() else {
                let cause =
                    format!("{name}, cannot be played: {}", explain_no_match(ply.written, &board));
                return Err(Malformed::at_line(ply.line, "impossible_move", cause));
            };
            let mut place = format!("line {}: {name}", ply.line);
            if likely.len() > 1 {
                place += &format!(", is not legal as {}", either(&likely));
            }
            self.moves.push(step);
            self.illegal = Some((index + 1, place));
            break;
        }
        self.outcome = ending(&board);
        Ok(())
    }
}

/// The moves that a word can mean. A word that is valid as both ICCS and SAN is read like the
/// game's other moves, if those all use one notation.
fn meanings(written: Written, board: &Board, in_iccs: bool, in_san: bool) -> Meanings {
    match written {
        Written::Iccs(step) => Meanings::from_iter([step]),
        Written::Relative(relative) => relative.meanings(board),
        Written::San(san) => san.meanings(board),
        Written::IccsOrSan(step, _) if in_iccs && !in_san => Meanings::from_iter([step]),
        Written::IccsOrSan(step, san) => {
            let mut all = san.meanings(board);
            if in_iccs == in_san && !all.contains(&step) {
                all.push(step);
            }
            all
        }
    }
}

fn ending(board: &Board) -> Option<Outcome> {
    (!board.has_legal_move()).then(|| {
        let reason = if board.in_check() { Reason::Checkmate } else { Reason::Stalemate };
        Outcome::loss(board.turn(), reason)
    })
}

fn either(moves: &[Move]) -> String {
    moves.iter().map(Move::to_string).collect::<Vec<_>>().join(" or ")
}

/// Explains why a written move matches no move on this board.
fn explain_no_match(written: Written, board: &Board) -> String {
    let side = board.turn();
    match written {
        _ if ending(board).is_some() => "the game has ended".to_owned(),
        Written::Relative(it) => match (it.movers(board).next(), it.file, it.place) {
            (Some(at), ..) => format!("the {} on {at} has no such square to go to", it.role),
            (None, Some(file), None) => format!("{side} has no {} on file {file}", it.role),
            (None, ..) => format!("{side} has no {} in that place on a shared file", it.role),
        },
        Written::San(it) | Written::IccsOrSan(_, it) => format!("{side} has no such {}", it.role()),
        Written::Iccs(step) => format!("{step} is no move"),
    }
}
