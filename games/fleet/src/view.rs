//! A state as JSON. The player's view is built from [`State::known`], which leaves out everything
//! hidden.

use reprise_engine::json_object;
use serde_json::{Value, json};
use strum::VariantArray;

use super::battle::FIRST_ENEMY;
use super::content::{Content, Kind};
use super::dockyard::Service;
use super::map::{Node, Place};
use super::ship::Ship;
use super::state::{BERTHS, Phase, SORTIE, State};

pub(super) fn unit(number: u8, ship: &Ship, content: &Content) -> String {
    format!("{}#{number}", content.hulls.name(ship.hull))
}

pub(super) fn ship(number: u8, ship: &Ship, content: &Content) -> Value {
    let equipment = ship.slots.iter().map(|slot| slot.map(|id| content.equipment.name(id)));
    json_object! {
        "number": number,
        "side": u8::from(number >= FIRST_ENEMY),
        "name": unit(number, ship, content),
        "hull": content.hulls.name(ship.hull),
        "hp": ship.hp,
        "max_hp": ship.max_hp(content),
        "protected": number < FIRST_ENEMY && !ship.is_heavily_damaged(content),
        "stats": json!(ship.stats(content)),
        "slots": json!(content.hulls[ship.hull].slots),
        "equipment": equipment.collect::<Vec<_>>(),
        "mods": ship.mods.iter().map(|&id| content.mods.name(id)).collect::<Vec<_>>(),
    }
}

fn node(node: &Node, content: &Content) -> Value {
    let mut json = json_object! {
        "id": node.id,
        "row": node.row(),
        "column": node.id % 10,
        "kind": json!(node.kind),
        "edges": json!(node.edges),
    };
    if node.kind.is_combat() {
        json["ships"] = node.ships.into();
    }
    match (node.kind, node.secret) {
        (_, None) => {}
        (Place::Dockyard, Some(charges)) => json["charges"] = charges.into(),
        (Place::Event, Some(event)) => json["event"] = content.events.name(event).into(),
        (_, Some(squadron)) => json["squadron"] = content.enemies.name(squadron).into(),
    }
    json
}

pub(super) fn state(state: &State, content: &Content) -> Value {
    let names = |ids: &[u8]| ids.iter().map(|&id| content.equipment.name(id)).collect::<Vec<_>>();
    let ships = state.ships().map(|(berth, own)| {
        let mut json = ship(berth, own, content);
        json["sortie"] = (berth < SORTIE).into();
        json
    });
    let mut json = json_object! {
        "phase": phase(state),
        "at": state.here().id,
        "route": json!(state.route),
        "map": state.map.iter().map(|it| node(it, content)).collect::<Vec<_>>(),
        "ships": ships.collect::<Vec<_>>(),
        "newcomer": state.newcomer.as_ref().map(|it| ship(BERTHS, it, content)),
        "inventory": names(&state.inventory),
        "radar": state.radar(content),
        "merit": state.merit,
        "last_battle": state.fought.map(|it| json!({
            "number": it.number,
            "node": it.node,
            "grade": it.grade,
            "digest": hex::encode(it.digest),
        })),
        "outcome": json!(state.outcome()),
    };
    match state.phase {
        Phase::Sailing | Phase::Sortie => {}
        Phase::Loot(offers) => json["loot"] = names(&offers).into(),
        Phase::Dockyard(charges) => json["charges"] = charges.into(),
        Phase::Event(id) => {
            json["event"] = json!(content.events[id]);
            json["event"]["name"] = content.events.name(id).into();
        }
    }
    json
}

/// The content, with each weapon's reload and each service's cost, which the rules fix.
pub(super) fn catalogue(content: &Content) -> Value {
    let reloads = Kind::VARIANTS.iter().filter_map(|kind| Some((kind.to_string(), kind.reload()?)));
    let costs = Service::EXAMPLES.map(|service| (<&str>::from(service), service.cost()));
    let mut json = json!(content);
    json["reloads"] = Value::from_iter(reloads);
    json["services"] = Value::from_iter(costs);
    json
}

pub(super) fn phase(state: &State) -> String {
    match (state.ending, &state.newcomer) {
        (Some(_), _) => "ended".to_owned(),
        (None, Some(_)) => "scrap".to_owned(),
        (None, None) => state.phase.to_string(),
    }
}
