//! A state as text for a terminal.

use super::content::Content;
use super::map::Node;
use super::ship::Ship;
use super::state::{BERTHS, Phase, SORTIE, State};
use super::view;

fn list(words: impl Iterator<Item = String>, between: &str) -> String {
    let words: Vec<_> = words.collect();
    if words.is_empty() { "nothing".to_owned() } else { words.join(between) }
}

pub(super) fn ship(role: &str, number: u8, ship: &Ship, content: &Content) -> String {
    let slots = ship.slots.iter().zip(&content.hulls[ship.hull].slots);
    let slots =
        slots.map(|(held, slot)| held.map_or(format!("({slot})"), |id| content.equipment.name(id)));
    let mods = ship.mods.iter().map(|&id| format!("+{}", content.mods.name(id)));
    format!(
        "{role:8}{:15}{:>4}/{:<4}{} {}\n",
        view::unit(number, ship, content),
        ship.hp,
        ship.max_hp(content),
        if ship.is_heavily_damaged(content) { '!' } else { ' ' },
        list(slots.chain(mods), " "),
    )
}

fn node(node: &Node, state: &State) -> String {
    let mark = match state.route.contains(&node.id) {
        true if node.id == state.here().id => '@',
        true => '*',
        false => ' ',
    };
    let mut text = format!("{mark}{:02} {}", node.id, node.kind);
    if node.kind.is_combat() {
        text += &format!("({})", node.ships);
    }
    if !node.edges.is_empty() {
        text += &format!(" >{}", list(node.edges.iter().map(u8::to_string), ","));
    }
    format!("{text:23}")
}

pub(super) fn state(state: &State, content: &Content) -> String {
    let names = |ids: &[u8]| list(ids.iter().map(|&id| content.equipment.name(id)), ", ");
    let mut text = String::new();
    for row in state.map.chunk_by(|left, right| left.row() == right.row()) {
        text += list(row.iter().map(|it| node(it, state)), " ").trim_end();
        text.push('\n');
    }
    text.push('\n');
    for (berth, own) in state.ships() {
        text += &ship(if berth < SORTIE { "sortie" } else { "reserve" }, berth, own, content);
    }
    text.extend(state.newcomer.iter().map(|it| ship("new", BERTHS, it, content)));
    text += &format!("inventory: {}\n", names(&state.inventory));
    text += &format!("radar {}, merit {}", state.radar(content), state.merit);
    text.extend(state.fought.map(|it| format!(", battle {} graded {}", it.number, it.grade)));
    text += &format!("\n{}: ", view::phase(state));
    text += &match (state.ending, state.phase) {
        (Some(ending), _) => ending.to_string(),
        _ if state.newcomer.is_some() => "one of the seven hulls must go".to_owned(),
        (_, Phase::Sailing) => {
            format!("to {}", list(state.here().edges.iter().map(u8::to_string), " or "))
        }
        (_, Phase::Sortie) => format!("enemy ships {}", state.here().ships),
        (_, Phase::Loot(offers)) => names(&offers),
        (_, Phase::Dockyard(charges)) => format!("charges {charges}"),
        (_, Phase::Event(id)) => {
            let choices = content.events[id].choices.iter().map(|(name, choice)| {
                let needs = (choice.radar > 0).then(|| format!(" (radar {})", choice.radar));
                let results = list(choice.results.iter().map(ToString::to_string), "; ");
                format!("\n  {name}{}: {results}", needs.unwrap_or_default())
            });
            content.events[id].title.clone() + &list(choices, "")
        }
    };
    text + "\n"
}
