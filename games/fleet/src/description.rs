//! Describes effects in words.

use reprise_engine::Description;
use reprise_engine::description::word;
use serde_json::Value;

/// The line for a kind of effect, with its fields in braces.
pub(super) fn template(kind: &str) -> Option<&'static str> {
    Some(match kind {
        "arrive" => "the fleet reaches node {node} ({place})",
        "dock" => "the dockyard gives {charges} charges",
        "service" => "the fleet uses the dockyard's {service} service (charges left: {charges})",
        "event" => "the fleet meets the {event}",
        "choice" => "the fleet answers the {event} with {choice}",
        "repair" => "{unit} regains {amount} hit points ({cause}) and has {hp}",
        "damage" => "{unit} loses {amount} hit points and has {hp}",
        "gain" => "the fleet gains {item}",
        "lose" => "the fleet loses {item}",
        "fit" => "{unit} fits {item} in slot {slot}",
        "unfit" => "{unit} stows {item} from slot {slot}",
        "swap" => "berths {ship} and {with} change places",
        "new_hull" => "{unit} joins the fleet with {hp} hit points",
        "scrap" => "{unit} is scrapped",
        "mod_added" => "{unit} gains the mod {name}",
        "mod_removed" => "{unit} loses the mod {name}",
        "battle_start" => "battle {number} begins, against {squadron}",
        "deploy" => "{unit} enters with {hp} hit points",
        "miss" => "tick {tick}: {unit} misses {target} with {item} ({chance}% to hit)",
        "hit" => {
            "tick {tick}: {unit} hits {target} with {item} for {damage}, leaving {hp} \
                  ({chance}% to hit, {power} against armour {armour})"
        }
        "rescue" => "tick {tick}: {item} saves {unit}, at {hp}",
        "sink" => "tick {tick}: {unit} sinks",
        "withdraw" => "tick {tick}: {unit} withdraws from the battle",
        "battle_end" => "tick {tick}: the battle ends with grade {grade}",
        "rebase" => "{item} rebases to {unit}",
        "loot" => "the loot is one of {items}",
        "end" => "the run ends: {ending}",
        _ => return None,
    })
}

/// A value as words, such as `deck gun` for `deck_gun`.
fn spaced(value: &Value) -> String {
    word(value).replace('_', " ")
}

pub(super) fn describe(effect: &Value) -> Description {
    let plain = Description::plain(effect);
    let Some(template) = effect["kind"].as_str().and_then(template) else { return plain };
    let parts = template.split(['{', '}']).enumerate().map(|(at, part)| match &effect[part] {
        _ if at % 2 == 0 => part.to_owned(),
        Value::Array(items) => items.iter().map(spaced).collect::<Vec<_>>().join(", "),
        value => spaced(value),
    });
    let is_protected = effect["protected"] == true || effect["capped"] == true;
    let note = is_protected.then(|| " (protected)".to_owned());
    Description::new(parts.chain(note).collect(), plain.units)
}
