//! A run's state for people and clients.

use reprise_engine::json_object;
use serde_json::{Value, json};

use super::state::{Card, Phase, Place, State};
use super::{economy, progress, rating};
use crate::battle::Report;
use crate::content::Content;
use crate::team::TOP_TIER;
use crate::zone;

fn phase(state: &State) -> &'static str {
    match state.phase {
        Phase::Draft { .. } => "draft",
        Phase::Prepare => "prepare",
        Phase::Waiting => "waiting",
        Phase::Ended(_) => "ended",
    }
}

pub(super) fn result(battle: Report) -> &'static str {
    battle.winner.map_or("draw", |side| if side == 0 { "win" } else { "loss" })
}

/// What the player may see. The deck has no order to hide, since each offer is drawn from the seed
/// when it is made. The battle's digest is not keyed with a secret, so only the full state includes
/// it.
pub(super) fn player(state: &State, content: &Content) -> Value {
    let leader = content.leader(state.leader);
    let spell = |place| content.spell(state.spell_id(place, content)).name;
    let card = |(number, card): (u8, Card)| {
        let unit = content.unit(card.unit);
        let mut shown = json_object! {"card": number, "unit": unit.name.as_str(), "tier": card.tier, "cost": unit.cost};
        if card.is_drafted() && card.tier < TOP_TIER {
            shown["upgrade_cost"] = economy::upgrade(unit.cost, card.tier).into();
        }
        if let Some(spot) = card.spot() {
            shown["x"] = spot.x.into();
            shown["y"] = spot.y.into();
        }
        shown
    };
    let cards = |is: fn(&Card) -> bool| -> Value {
        state.numbered().filter(|(_, each)| is(each)).map(card).collect()
    };
    json_object! {
        "phase": phase(state),
        "faction": content.faction(leader.faction).name.as_str(),
        "leader": leader.name.as_str(),
        "passive": leader.passive.name.as_str(),
        "wins": state.wins,
        "losses": state.losses,
        "streak": state.streak,
        "gold": state.gold,
        "rating": state.rating,
        "league": json!(rating::league(state.rating)),
        "picks": if let Phase::Draft { picks } = state.phase { picks } else { 0 },
        "offer": cards(|card| card.place == Place::Offer),
        "hand": cards(|card| card.place == Place::Hand),
        "field": cards(|card| card.spot().is_some()),
        "cards_in_deck": state.cards.iter().filter(|card| card.place == Place::Deck).count(),
        "spells": Value::from_iter(state.spells.map(|(place, timing)| json!({"spell": spell(place), "timing": timing}))),
        "shop": json!({"spell": spell(state.spare_spell()), "cost": economy::SPELL_SWAP}),
        "last_battle": state.last_battle.map(|battle| {
            json!({"result": result(battle), "rounds": battle.rounds})
        }),
        "outcome": json!(progress::outcome(state)),
    }
}

pub(super) fn whole(state: &State, content: &Content) -> Value {
    let mut shown = player(state, content);
    let in_deck = state.numbered().filter(|(_, card)| card.place == Place::Deck);
    let name = |card: Card| content.unit(card.unit).name;
    shown["deck"] =
        in_deck.map(|(number, card)| json!({"card": number, "unit": name(card)})).collect();
    if let Some(battle) = state.last_battle {
        shown["last_battle"]["digest"] = hex::encode(battle.digest).into();
    }
    shown
}

/// The status, the deployment zone with its front row on top, and the cards by number.
pub(super) fn drawing(state: &State, content: &Content) -> String {
    let leader = content.leader(state.leader);
    let status = match state.phase {
        Phase::Ended(status) => status.to_string(),
        _ => phase(state).to_owned(),
    };
    let mut lines = vec![
        format!("{} under {}: {status}", content.faction(leader.faction).name, leader.name),
        format!(
            "wins {}, losses {}, gold {}, rating {} ({})\n",
            state.wins,
            state.losses,
            state.gold,
            state.rating,
            rating::league(state.rating)
        ),
    ];
    let placed = state.numbered().filter_map(|(number, card)| Some((number, card.spot()?)));
    lines.extend(zone::drawing(placed, content.board));
    lines.push(String::new());
    for (number, card) in state.numbered() {
        let place = match card.place {
            Place::Deck => continue,
            Place::Offer => "on offer",
            Place::Hand => "in hand",
            Place::Field(_) => "fielded",
        };
        let name = content.unit(card.unit).name;
        lines.push(format!("  {number:2} {:<22} T{} {place}", name.as_str(), card.tier));
    }
    lines.push(format!("  passive {}", leader.passive.name));
    for (place, timing) in state.spells {
        lines.push(format!(
            "  spell {}, {timing}",
            content.spell(state.spell_id(place, content)).name
        ));
    }
    lines.join("\n")
}
