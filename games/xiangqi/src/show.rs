//! A state for people and clients: as JSON, and drawn for a terminal.

use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};
use serde_json::{Value, json};

use super::piece::{Role, Side};
use super::square::{FILES, RANKS, Square};
use super::state::State;
use super::wire::Outcome;
use super::{heroes, tell};

/// A state without its heroes. Nothing is hidden from either player.
#[derive(Serialize)]
struct View {
    fen: String,
    turn: Side,
    check: bool,
    plies: u16,
    draw_offer: Option<Side>,
    repetition: Option<Outcome>,
    record: bool,
    outcome: Option<Outcome>,
    pieces: Vec<PieceView>,
}

#[derive(Serialize)]
struct PieceView {
    side: Side,
    piece: Role,
    at: Square,
}

impl View {
    fn of(state: &State) -> Self {
        let board = state.board();
        let pieces = Side::BOTH.into_iter().flat_map(|side| board.army(side));
        Self {
            fen: state.position.to_string(),
            turn: state.turn(),
            check: state.in_check(),
            plies: state.plies,
            draw_offer: state.offer,
            repetition: state.repetition(),
            record: state.record,
            outcome: state.outcome,
            pieces: pieces
                .map(|(at, it)| PieceView { side: it.side, piece: it.role, at })
                .collect(),
        }
    }
}

pub(super) fn json(state: &State) -> Value {
    let mut shown = json!(View::of(state));
    if let Some(heroes) = &state.heroes {
        heroes::json(heroes, &mut shown);
    }
    shown
}

/// The text of [`json()`].
pub(super) fn raw_json(state: &State) -> serde_json::Result<Box<RawValue>> {
    match state.heroes {
        Some(_) => to_raw_value(&json(state)),
        None => to_raw_value(&View::of(state)),
    }
}

/// What the page shows beside the state: the latest move's notation, and Hanxin's pawns.
pub(super) fn overlay(state: &State) -> Value {
    let pawns = |side| state.heroes.as_deref().and_then(|all| heroes::dian_bing(all, side));
    json!({
        "last_move": state.last_move().map(|played| played.json()),
        "dian_bing": Side::BOTH.map(pawns),
    })
}

/// The board from Red's side, in FEN's letters, and a line on how the game stands.
pub(super) fn text(state: &State) -> String {
    let mut out = String::new();
    for rank in (0..RANKS).rev() {
        out += &format!("{rank} ");
        for square in (0..FILES).filter_map(|file| Square::at(file, rank)) {
            out.extend([' ', state.board().piece_at(square).map_or('.', |piece| piece.letter())]);
        }
        out += if rank == RANKS / 2 { "\n   ~~~~~~~~~~~~~~~~~\n" } else { "\n" };
    }
    let heroes = state.heroes.as_deref().map(heroes::lines).unwrap_or_default();
    out + "   a b c d e f g h i\n" + &heroes + &status(state) + "\n"
}

fn status(state: &State) -> String {
    if let Some(outcome) = state.outcome {
        return tell::ending(outcome, state.version);
    }
    let check = if state.in_check() { ", in check" } else { "" };
    let offer = state.offer.map(|side| format!("; {side} offers a draw")).unwrap_or_default();
    format!("{} to move{check}{offer}", state.turn())
}
