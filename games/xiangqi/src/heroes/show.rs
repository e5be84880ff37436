//! What heroes add to a state, for people and clients.

use serde_json::{Value, json};
use strum::VariantArray;

use super::position::Position;
use super::skill::Skill;
use super::turn::Stage;
use super::{DROPS, Heroes, fankui, hanxin, refusals};
use crate::piece::{Role, Side};
use crate::square::squares;
use crate::wire::Command;

fn spent(position: &Position, side: Side) -> Vec<Skill> {
    Skill::VARIANTS.iter().copied().filter(|&skill| position.is_spent(side, skill)).collect()
}

/// The skills that unlock during a game and whose condition is now met, whether or not they have
/// been used.
fn awakened(position: &Position, side: Side) -> Vec<Skill> {
    let is_offered = side == position.side() && matches!(position.stage, Stage::ShiLv { .. });
    let all = [
        (Skill::ChengYe, position.is_spent(side, Skill::YueXia)),
        (Skill::ShiLv, is_offered || position.is_spent(side, Skill::ShiLv)),
        (Skill::CiJue, fankui::is_awake(position, side)),
    ];
    all.into_iter().filter_map(|(skill, is_awake)| is_awake.then_some(skill)).collect()
}

/// Adds to the classic state's JSON.
pub(crate) fn json(Heroes { position, .. }: &Heroes, state: &mut Value) {
    let side = |side| {
        let powers = position.of(side);
        let removed =
            squares(position.removed(side)).filter_map(|home| position.removed_piece(home));
        json!({
            "hero": powers.hero,
            "markers": powers.markers,
            "spent": spent(position, side),
            "awakened": awakened(position, side),
            "king_frozen": powers.is_frozen,
            "horses_rest": powers.horses_rest,
            "first_check": powers.first_check,
            "summoned": powers.summoned,
            "returned": powers.returned.iter().flatten().collect::<Vec<_>>(),
            "removed": removed.map(|lost| json!({"piece": lost.piece.role, "home": lost.home})).collect::<Value>(),
        })
    };
    let mut stage = json!({"name": <&str>::from(position.stage)});
    if let Value::Object(variant) = json!(position.stage) {
        for (key, value) in variant.values().filter_map(Value::as_object).flatten() {
            stage[key] = value.clone();
        }
    }
    state["stage"] = stage;
    state["heroes"] = json!(Side::BOTH.map(side));
    let squares = Side::BOTH.into_iter().flat_map(|side| position.board.army(side));
    for (shown, (at, _)) in state["pieces"].as_array_mut().into_iter().flatten().zip(squares) {
        shown["home"] = json!(position.home(at));
    }
}

/// The counts of a side's markers and dropped pawns, if its hero is Hanxin.
pub(crate) fn dian_bing(Heroes { position, history, .. }: &Heroes, side: Side) -> Option<Value> {
    if !position.has(side, Skill::DianBing) {
        return None;
    }
    let markers = position.of(side).markers;
    let is_mover = side == position.side();
    let is_drop = |command: &&Command| is_mover && matches!(command, Command::DianBing(_));
    let drops_left = match position.stage {
        Stage::Purge { left } if is_mover => left,
        Stage::Start { drops } if is_mover && !hanxin::is_barred_by_check(position) => {
            markers.min(DROPS.saturating_sub(drops))
        }
        _ => 0,
    };
    let pawns = squares(position.board.pieces(side, Role::Pawn));
    Some(json!({
        "markers": markers,
        "dropped_this_turn": history.turn_commands().iter().filter(is_drop).count(),
        "drops_left": drops_left,
        "on_board": pawns.filter(|&at| position.home(at).is_none()).count(),
        "has_purged": is_mover && matches!(history.turn_start().stage, Stage::Purge { .. }),
    }))
}

/// A line for each hero, and one for a turn that is under way.
pub(crate) fn lines(Heroes { position, .. }: &Heroes) -> String {
    let mut text = String::new();
    for side in Side::BOTH {
        let powers = position.of(side);
        let mut notes = Vec::new();
        notes.extend(powers.hero.map(|hero| hero.to_string()));
        notes.extend(
            position.has(side, Skill::DianBing).then(|| format!("markers {}", powers.markers)),
        );
        notes.extend(spent(position, side).iter().map(|skill| format!("{skill} spent")));
        notes.extend(powers.is_frozen.then(|| "king frozen".to_owned()));
        notes.extend(powers.horses_rest.then(|| "horses rest".to_owned()));
        notes.extend(
            powers.summoned.map(|[one, other]| format!("{one} and {other} are called home")),
        );
        if !notes.is_empty() {
            text += &format!("{side}: {}\n", notes.join(", "));
        }
    }
    if !matches!(position.stage, Stage::Start { .. }) {
        text += &format!("The turn waits for {}\n", refusals::awaited(position.stage));
    }
    text
}
