//! A state for people and clients: as JSON, and drawn for a terminal.

use reprise_engine::json_object;
use serde_json::{Value, json};

use super::piece::Side;
use super::square::{FILES, RANKS, Square};
use super::state::State;
use super::{heroes, tell};

pub(super) fn json(state: &State) -> Value {
    let board = state.board();
    let pieces = Side::BOTH.into_iter().flat_map(|side| board.army(side));
    let pieces = pieces.map(
        |(at, it)| json_object! {"side": json!(it.side), "piece": json!(it.role), "at": json!(at)},
    );
    let mut shown = json_object! {
        "fen": state.position.to_string(),
        "turn": json!(state.turn()),
        "check": state.in_check(),
        "plies": state.plies,
        "draw_offer": json!(state.offer),
        "repetition": json!(state.repetition()),
        "record": state.record,
        "outcome": json!(state.outcome),
        "pieces": pieces.collect::<Vec<_>>(),
    };
    if let Some(heroes) = &state.heroes {
        heroes::json(heroes, &mut shown);
    }
    shown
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
