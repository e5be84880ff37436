//! Decides whether a record counts ranks from 0, as ICCS and XBoard do, or from 1, as
//! Fairy-Stockfish does.

use reprise_engine::log::Malformed;

use super::super::board::Board;
use super::super::square::Move;
use super::resolve::{Played, Ply, Unresolved, resolve};
use super::written::{Ranks, San, Written};

/// Plays a main line, after working out whether its ranks count from 0 or 1. `is_iccs` is true if a
/// tag says that the notation is ICCS.
pub(super) fn play(
    start: Option<Board>,
    plies: &[Ply],
    is_iccs: bool,
) -> Result<Played, Malformed> {
    let read = |plies: &[Ply]| resolve(start, plies).map_err(|unresolved| unresolved.error);
    if let Some(tenth) = plies.iter().find(|ply| ply.ranks == Ranks::FromOne) {
        return read(&counted_from_one(plies).map_err(|zeroth| {
            let cause = format!(
                "`{}` names rank 10 and `{}` names rank 0, but a board has only one of them",
                tenth.word, zeroth.word
            );
            Malformed::at_line(tenth.line.max(zeroth.line), "bad_move", cause)
        })?);
    }
    let is_san = |ply: &Ply| matches!(ply.written, Written::San(_));
    let from_zero = resolve(start, plies);
    let is_settled = is_iccs
        // A record in coordinates that is legal as ICCS is taken as ICCS. That is no coincidence,
        // because every move names the square that its piece is on.
        || legal_moves(&from_zero) == plies.len() && !plies.iter().any(is_san)
        || plies.iter().any(is_spelt_from_zero);
    let shifted = if is_settled { None } else { counted_from_one(plies).ok() };
    let (Some(board), Some(shifted)) = (start, shifted) else {
        return from_zero.map_err(|unresolved| unresolved.error);
    };
    match (from_zero, resolve(start, &shifted)) {
        (Ok(from_zero), Ok(from_one))
            if from_zero.illegal.is_none() && from_one.illegal.is_none() =>
        {
            choose_by_marks(board, plies, from_zero, from_one)
        }
        // If neither reading is legal, report the error of the one that gets further.
        (from_zero, from_one) => {
            let is_from_one = legal_moves(&from_one) > legal_moves(&from_zero);
            if is_from_one { from_one } else { from_zero }.map_err(|unresolved| unresolved.error)
        }
    }
}

/// Reads the moves with rank 1 as Red's back rank. The error is the first move that names rank 0.
fn counted_from_one<'a, 'b>(plies: &'b [Ply<'a>]) -> Result<Vec<Ply<'a>>, &'b Ply<'a>> {
    let shift = |ply: &'b Ply<'a>| {
        let written = Written::parse_with(ply.word, Ranks::FromOne).ok_or(ply)?;
        Ok(Ply { written, ranks: Ranks::FromOne, ..*ply })
    };
    plies.iter().map(shift).collect()
}

/// Whether a move's spelling shows that ranks count from 0. Fairy-Stockfish, which counts from 1,
/// never writes a file in capitals, as in `H2-E2`, or a pawn's move without `P`.
fn is_spelt_from_zero(ply: &Ply) -> bool {
    match ply.written {
        Written::Iccs(_) => ply.word.contains(char::is_uppercase),
        Written::San(San { letter, .. }) => letter.is_none(),
        Written::Relative(_) | Written::IccsOrSan(..) => false,
    }
}

/// How many moves are played before the first fault.
fn legal_moves(reading: &Result<Played, Unresolved>) -> usize {
    match reading {
        Ok(Played { illegal: Some((event, _)), .. }) => *event as usize - 1,
        Ok(played) => played.moves.len(),
        Err(unresolved) => unresolved.ply,
    }
}

/// Of two legal readings, the one whose captures and checks are where the record marks them.
fn choose_by_marks(
    start: Board,
    plies: &[Ply],
    from_zero: Played,
    from_one: Played,
) -> Result<Played, Malformed> {
    let mut pairs = plies.iter().zip(from_zero.moves.iter().zip(&from_one.moves));
    let Some((ply, (low, high))) = pairs.find(|(_, (low, high))| low != high) else {
        return Ok(from_zero);
    };
    let fits = |played: &Played| marks_fit(start, plies, &played.moves);
    // Capture and check marks are often left out, so their absence from a whole record proves
    // nothing.
    let has_marks = plies.iter().any(|ply| ply.word.contains(['x', '+', '#']));
    match (has_marks, fits(&from_zero), fits(&from_one)) {
        (true, true, false) => Ok(from_zero),
        (true, false, true) => Ok(from_one),
        _ => {
            let cause = format!(
                "`{}` is {low} if ranks run from 0 to 9, and {high} if they run from 1 to 10. The \
                 game is legal both ways and names neither rank 0 nor rank 10; write it in ICCS",
                ply.word
            );
            Err(Malformed::at_line(ply.line, "ambiguous_ranks", cause))
        }
    }
}

fn marks_fit(mut board: Board, plies: &[Ply], moves: &[Move]) -> bool {
    plies.iter().zip(moves).all(|(ply, &step)| {
        let captures = board.piece_at(step.to).is_some();
        board.play(step);
        let marks_check = ply.word.contains(['+', '#']);
        !matches!(ply.written, Written::San(_))
            || captures == ply.word.contains('x')
                && (!marks_check || board.in_check() || board.legal_moves().is_empty())
                && (!ply.word.contains('#') || board.legal_moves().is_empty())
    })
}
