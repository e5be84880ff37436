//! A state for people and clients: as JSON, and drawn for a terminal.

use reprise_engine::json_object;
use serde_json::{Value, json};

use super::heroes;
use super::piece::Side;
use super::square::{FILES, RANKS, Square};
use super::state::State;
use super::wire::{GameResult, Outcome, Reason};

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
    let Some(Outcome { result, reason }) = state.outcome else {
        let check = if state.in_check() { ", in check" } else { "" };
        let offer = state.offer.map(|side| format!("; {side} offers a draw")).unwrap_or_default();
        return format!("{} to move{check}{offer}", state.turn());
    };
    let who = match result {
        GameResult::RedWins => "Red wins",
        GameResult::BlackWins => "Black wins",
        GameResult::Draw => "Drawn",
        GameResult::Unknown => return "The record ends, and states no result".to_owned(),
    };
    let why = match reason {
        Reason::Checkmate => "checkmate",
        Reason::Stalemate => "stalemate",
        Reason::Resignation => "resignation",
        Reason::Agreement => "agreement",
        Reason::Forfeit => "forfeit",
        Reason::Stated => "the record's word",
        Reason::Repetition => "repetition",
        Reason::PerpetualCheck => "the other's perpetual check",
        Reason::NoCapture => "120 plies without a capture",
    };
    format!("{who} by {why}")
}
