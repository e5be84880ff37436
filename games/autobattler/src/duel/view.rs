//! A duel's state for people and clients.

use reprise_engine::json_object;
use serde_json::{Value, json};

use super::State;
use super::side::Side;
use crate::content::Content;
use crate::zone;

/// The duel as JSON. For a team that is not `visible`, it shows only whether the team is locked in.
fn shown(state: &State, visible: impl Fn(u8) -> bool, content: &Content) -> Value {
    let side = |(player, side): (u8, &Side)| {
        if !visible(player) {
            return json!({"locked": side.locked});
        }
        let units = side.units.iter().map(|(&id, spot)| {
            let unit = content.unit(id);
            let x = spot.map(|it| it.x);
            let y = spot.map(|it| it.y);
            json_object! {"unit": unit.name.as_str(), "cost": unit.cost, "x": x, "y": y}
        });
        json_object! {"locked": side.locked, "points": side.points(content), "units": units.collect::<Value>()}
    };
    json_object! {
        "phase": if state.outcome.is_some() { "ended" } else { "prepare" },
        "sides": (0..).zip(&state.sides).map(side).collect::<Value>(),
        "outcome": json!(state.outcome),
    }
}

pub(super) fn player(state: &State, player: u8, content: &Content) -> Value {
    shown(state, |side| side == player || state.both_locked(), content)
}

pub(super) fn whole(state: &State, content: &Content) -> Value {
    let mut all = shown(state, |_| true, content);
    all["digest"] = state.digest.map(hex::encode).into();
    all
}

/// Each zone as its owner sees it, with the front row on top, and the units by number. A
/// `viewer` sees the other side only once both have locked in.
pub(super) fn drawing(state: &State, viewer: Option<u8>, content: &Content) -> String {
    let mut lines = vec![state.outcome.map_or("preparing".to_owned(), |it| it.to_string())];
    for (player, side) in state.sides.iter().enumerate() {
        let locked = if side.locked { ", locked in" } else { "" };
        if viewer.is_some_and(|it| usize::from(it) != player) && !state.both_locked() {
            lines.push(format!("\nplayer {player}: hidden{locked}"));
            continue;
        }
        lines.push(format!("\nplayer {player}: {} points left{locked}", side.points(content)));
        let numbered = || (0..).zip(&side.units);
        let placed = numbered().filter_map(|(number, (_, &spot))| Some((number, spot?)));
        lines.extend(zone::drawing(placed, content.board));
        for (number, (&id, spot)) in numbered() {
            let note = if spot.is_none() { ", not placed" } else { "" };
            lines.push(format!("  {number:2} {}{note}", content.unit(id).name));
        }
    }
    lines.join("\n")
}
