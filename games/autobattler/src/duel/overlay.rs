//! The extra data that the viewer draws beside a duel's state.

use reprise_engine::json_object;
use serde_json::Value;

use super::side::{BUDGET, Side};
use super::{Duel, State};
use crate::battle::Preview;

/// Each side's formation, or null where `viewer` may not see its team.
pub(super) fn of(game: &Duel, state: &State, viewer: Option<u8>) -> Value {
    let formation = |(player, side): (u8, &Side)| {
        let is_shown = viewer.is_none_or(|it| it == player) || state.both_locked();
        is_shown.then(|| Preview::new(&game.content, &game.board, side.team()).formation())
    };
    json_object! {"budget": BUDGET, "formations": (0..).zip(&state.sides).map(formation).collect::<Value>()}
}
