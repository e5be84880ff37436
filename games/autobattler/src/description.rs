//! Describes effects in words. A unit appears as its name and its number, such as `knight#3`.

use std::collections::BTreeMap;

use reprise_engine::Description;
use reprise_engine::description::word;
use serde_json::Value;

/// The fields that hold a unit's number.
const UNITS: [&str; 7] = ["unit", "target", "enemy", "attacker", "by", "carrier", "from"];

/// The text template for each kind of effect. `{key}` stands for a field. A part in brackets is
/// left out if a field in it is null or false, or is 0 in the arithmetic of a hit or an aura.
const LINES: &[(&str, &str)] = &[
    ("offer", "card {card} is offered: {name}"),
    ("gold", "gold {change}, to {total}"),
    ("rating", "rating {change}, to {total}"),
    ("muster", "side {side} musters[: {faction} under {leader}, with {passive}]"),
    ("synergy", "side {side} has the synergy {name}"),
    (
        "deploy",
        "{unit} deploys for side {side} at ({x}, {y}): tier {tier}, HP {hp}, attack {attack}, armour {armour}[, {ability}]",
    ),
    ("round", "round {round}"),
    ("turn", "{unit} takes its turn"),
    ("battle_end", "the battle ends after {rounds} rounds[, won by side {winner}]"),
    ("step", "{unit} steps to ({x}, {y})"),
    ("engage", "{unit} is engaged by {enemy}"),
    ("disengage", "{unit} disengages ({reason})"),
    ("trample", "{unit} tramples {target}"),
    ("knockback", "{unit} is pushed to ({x}, {y})"),
    ("charge", "{unit} charges {target} over {cells} cells, for {percent}% more"),
    ("charge_blocked", "{unit}'s charge is blocked[ by {by}] ({reason})"),
    ("rest", "{unit} rests"),
    ("opportunity_attack", "{unit} strikes {target} as it leaves"),
    ("riposte", "{unit} ripostes {target} at {percent}%"),
    ("intercept", "{unit} intercepts {target} at {percent}%[, and stops it{hard}]"),
    ("overwatch", "{unit} fires on {target} from overwatch"),
    ("skill", "{unit} uses {name} on ({x}, {y})"),
    (
        "hit",
        "{unit} hits {target} for {damage}, to {hp} HP: base {base}[, charge {charge}][, perks {bonus}][, magic{magic}][, armour {armour}][, shred {shred}][, phalanx {phalanx}][, cover {cover}][, scaled {scaled}][, shared {shared}]",
    ),
    ("dodge", "{unit} dodges {attacker} ({chance}%)"),
    ("miss", "{unit} misses {target} in the storm ({chance}%)"),
    ("flank", "{unit} takes {target} in the {arc}"),
    ("sight_blocked", "{unit} cannot see {target} past {by}"),
    ("suppress", "{unit} is suppressed"),
    ("shred", "{unit}'s armour is shredded by {stacks}, to {armour}"),
    ("repair", "{unit}'s armour is repaired by {stacks}, to {armour}"),
    ("phalanx", "{unit} has {supporters} in support: armour +{armour}, resolve +{resolve}"),
    ("phalanx_broken", "{unit}'s formation breaks, leaving armour +{armour}, resolve +{resolve}"),
    ("ammo", "{unit}'s ammunition {change}, to {ammo}"),
    ("out_of_ammo", "{unit} is out of ammunition"),
    ("hasten", "{unit}'s cooldowns fall by {turns}"),
    ("damage", "{unit} takes {damage} from {cause}, to {hp} HP"),
    ("heal", "{unit} regains {healed} by {cause}, to {hp} HP"),
    ("barrier", "{unit}'s barrier {change}, to {barrier}"),
    ("status", "{unit} is {status} for {turns} of its turns"),
    ("resolve", "{unit}'s resolve {change}, to {resolve} ({cause})"),
    ("retreat", "{unit} breaks and retreats"),
    ("crumble", "{unit} begins to crumble"),
    ("rally", "{unit} rallies at {resolve} resolve"),
    ("revive", "{unit} rises with {hp} HP"),
    ("death", "{unit} dies"),
    ("aura", "{unit} is under {carrier}'s {name}[ ({value})]"),
    ("relic", "{carrier}'s {name} stays for {rounds} rounds"),
    ("infect", "{unit} has {contagion} for {turns} turns"),
    ("contagion_spread", "{contagion} spreads from {from} to {unit} ({chance}%)"),
    ("cure", "{unit} is rid of {contagion} ({cause})"),
    ("spell", "side {side} casts {name}[ on {target}]"),
    ("flood", "{cells} cells are flooded"),
];

pub(super) fn describe(effects: &[Value]) -> Vec<Description> {
    let mut names = BTreeMap::new();
    let told = |effect: &Value| {
        if effect["kind"] == "deploy" {
            names.insert(
                effect["unit"].as_u64(),
                format!("{}#{}", word(&effect["name"]), effect["unit"]),
            );
        }
        let Some((_, line)) = LINES.iter().find(|(kind, _)| effect["kind"] == *kind) else {
            return Description::plain(effect);
        };
        let unit =
            |key: &str| names.get(&effect[key].as_u64()).filter(|_| UNITS.contains(&key)).cloned();
        let field = |key: &str| match &effect[key] {
            Value::Bool(_) => String::new(),
            Value::Number(change) if key == "change" => {
                format!("{:+}", change.as_i64().unwrap_or(0))
            }
            other => unit(key).unwrap_or_else(|| word(other)),
        };
        let is_empty = |key: &str| {
            let is_zero = effect[key] == 0 && key != "winner" && !UNITS.contains(&key);
            is_zero || effect[key].is_null() || effect[key] == false
        };
        // After a split at brackets or at braces, the text that was inside them is at the odd
        // indexes.
        let parts =
            line.split(['[', ']']).enumerate().map(|(place, part)| (place, part.split(['{', '}'])));
        let shown = parts.filter(|(place, part)| {
            place % 2 == 0 || !part.clone().skip(1).step_by(2).any(is_empty)
        });
        let words = shown.flat_map(|(_, part)| part.enumerate());
        let text = words.map(|(place, it)| if place % 2 == 0 { it.to_owned() } else { field(it) });
        Description::new(text.collect(), UNITS.into_iter().filter_map(unit).collect())
    };
    effects.iter().map(told).collect()
}

#[cfg(test)]
mod tests {
    use serde_json::json;
    use strum::VariantNames;

    use super::*;
    use crate::effect::Effect;

    #[test]
    fn every_kind_has_a_line() {
        assert_eq!(LINES.iter().map(|&(kind, _)| kind).collect::<Vec<_>>(), Effect::VARIANTS);
    }

    #[test]
    fn a_line_names_its_units_and_leaves_out_what_is_nothing() {
        let told = describe(&[
            json!({"kind": "deploy", "unit": 0, "name": "knight"}),
            json!({"kind": "deploy", "unit": 16, "name": "zombie"}),
            json!({"kind": "hit", "unit": 16, "target": 0, "damage": 7, "hp": 0, "base": 9, "charge": 0, "magic": false, "armour": 2}),
            json!({"kind": "battle_end", "winner": 0, "rounds": 3}),
            json!({"kind": "gold", "change": 7, "total": 9}),
        ]);
        assert_eq!(told[2].text, "zombie#16 hits knight#0 for 7, to 0 HP: base 9, armour 2");
        assert!(["knight", "16", "zombie#16"].iter().all(|unit| told[2].involves(unit)));
        assert!(!told[2].involves("1") && !told[1].involves("knight"));
        assert_eq!(told[3].text, "the battle ends after 3 rounds, won by side 0");
        assert_eq!(told[4].text, "gold +7, to 9");
    }
}
