//! A run's state for people and clients.

use serde::Serialize;
use serde_json::{Value, json};

use super::state::{Card, Phase, Place, State};
use super::wire::Outcome;
use super::{economy, progress, rating};
use crate::battle::Report;
use crate::content::{Content, Name};
use crate::team::{TOP_TIER, Timing};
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
#[derive(Serialize)]
pub(super) struct PlayerView {
    phase: &'static str,
    faction: Name,
    leader: Name,
    passive: Name,
    wins: u8,
    losses: u8,
    streak: u8,
    gold: u16,
    rating: u32,
    league: &'static str,
    picks: u8,
    offer: Vec<CardView>,
    hand: Vec<CardView>,
    field: Vec<CardView>,
    cards_in_deck: usize,
    spells: [SpellView; 2],
    shop: ShopView,
    last_battle: Option<BattleView>,
    outcome: Option<Outcome>,
}

#[derive(Serialize)]
struct CardView {
    card: u8,
    unit: Name,
    tier: u8,
    cost: u8,
    #[serde(skip_serializing_if = "Option::is_none")]
    upgrade_cost: Option<u16>,
    #[serde(skip_serializing_if = "Option::is_none")]
    x: Option<u8>,
    #[serde(skip_serializing_if = "Option::is_none")]
    y: Option<u8>,
}

#[derive(Serialize)]
struct SpellView {
    spell: Name,
    timing: Timing,
}

#[derive(Serialize)]
struct ShopView {
    spell: Name,
    cost: u16,
}

#[derive(Serialize)]
struct BattleView {
    result: &'static str,
    rounds: u8,
}

pub(super) fn player(state: &State, content: &Content) -> PlayerView {
    let leader = content.leader(state.leader);
    let spell = |place| content.spell(state.spell_id(place, content)).name;
    let card = |(number, card): (u8, Card)| {
        let unit = content.unit(card.unit);
        let can_rise = card.is_drafted() && card.tier < TOP_TIER;
        CardView {
            card: number,
            unit: unit.name,
            tier: card.tier,
            cost: unit.cost,
            upgrade_cost: can_rise.then(|| economy::upgrade(unit.cost, card.tier)),
            x: card.spot().map(|spot| spot.x),
            y: card.spot().map(|spot| spot.y),
        }
    };
    let cards =
        |is: fn(&Card) -> bool| state.numbered().filter(|(_, each)| is(each)).map(card).collect();
    PlayerView {
        phase: phase(state),
        faction: content.faction(leader.faction).name,
        leader: leader.name,
        passive: leader.passive.name,
        wins: state.wins,
        losses: state.losses,
        streak: state.streak,
        gold: state.gold,
        rating: state.rating,
        league: rating::league(state.rating),
        picks: if let Phase::Draft { picks } = state.phase { picks } else { 0 },
        offer: cards(|card| card.place == Place::Offer),
        hand: cards(|card| card.place == Place::Hand),
        field: cards(|card| card.spot().is_some()),
        cards_in_deck: state.cards.iter().filter(|card| card.place == Place::Deck).count(),
        spells: state.spells.map(|(place, timing)| SpellView { spell: spell(place), timing }),
        shop: ShopView { spell: spell(state.spare_spell()), cost: economy::SPELL_SWAP },
        last_battle: state
            .last_battle
            .map(|it| BattleView { result: result(it), rounds: it.rounds }),
        outcome: progress::outcome(state),
    }
}

pub(super) fn whole(state: &State, content: &Content) -> Value {
    let mut shown = json!(player(state, content));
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
