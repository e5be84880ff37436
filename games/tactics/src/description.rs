//! Describes effects in words.

use reprise_engine::Description;
use reprise_engine::description::word;
use serde_json::Value;

pub(super) fn describe(effect: &Value) -> Description {
    let plain = Description::plain(effect);
    Description::new(sentence(effect).unwrap_or(plain.text), plain.units)
}

/// The sentence for an effect, or `None` if it is not one of this game's.
fn sentence(effect: &Value) -> Option<String> {
    let field = |key: &str| word(&effect[key]).replace('_', " ");
    let cell = |key: &str| format!("({},{})", effect[key]["x"], effect[key]["y"]);
    let unit = field("unit");
    let amount = field("amount");
    Some(match effect["kind"].as_str()? {
        "draft" => format!("{unit} is drafted"),
        "place" => format!("{unit} is placed on {}", cell("at")),
        "turn" if effect["side"] == 0 => format!("round {} begins", field("round")),
        "turn" => format!("the second player's turn of round {} begins", field("round")),
        "move" => format!(
            "{unit} moves from {} to {}, using {} movement",
            cell("from"),
            cell("to"),
            field("cost")
        ),
        "shift" => {
            let verb = match effect["by"].as_str()? {
                "push" => "is pushed",
                "pull" => "is pulled",
                _ => "leaps",
            };
            format!("{unit} {verb} from {} to {}", cell("from"), cell("to"))
        }
        "attack" => format!("{unit} attacks {}", field("target")),
        "ability" => {
            let spending = match effect["charges"].as_u64()? {
                0 => String::new(),
                1 => ", spending 1 charge".to_owned(),
                charges => format!(", spending {charges} charges"),
            };
            format!("{unit} uses {} on {}{spending}", field("ability"), cell("at"))
        }
        "damage" => {
            format!("{unit} loses {amount} HP and has {} left ({})", field("hp"), blow(effect))
        }
        "heal" => format!("{unit} regains {amount} HP and has {}", field("hp")),
        "status" => match effect["status"].as_str()? {
            "shield" => format!("{unit} gains a shield of {amount}"),
            "empower" => format!("{unit} is empowered: its next blow has {amount} more power"),
            "weaken" => format!("{unit} is weakened: its next blow has {amount} less power"),
            "haste" => format!("{unit} is hasted: it has {amount} more movement"),
            "slow" => format!("{unit} is slowed: it has {amount} less movement"),
            _ => format!("{unit} regains {amount} mana"),
        },
        "trait" if effect["trait"] == "thorns" => format!("{unit}'s thorns hurt its attacker"),
        "trait" => format!("{unit}'s {} takes effect", field("trait")),
        "death" => format!("{unit} falls"),
        "bank" => format!("{unit} banks a charge and has {}", field("charges")),
        "done" => format!("{unit} ends its turn"),
        "end" => ending(&effect["outcome"])?,
        _ => return None,
    })
}

/// The numbers behind a loss of HP.
fn blow(damage: &Value) -> String {
    let mut text = format!("power {}", damage["power"]);
    if damage["armour"] != 0 {
        text += &format!(" against armour {}", damage["armour"]);
    }
    if damage["absorbed"] != 0 {
        text += &format!(", {} absorbed by its shield", damage["absorbed"]);
    }
    text
}

fn ending(outcome: &Value) -> Option<String> {
    let Some(winner) = outcome["winner"].as_u64() else {
        return Some(format!("the match is drawn after {} rounds", outcome["rounds"]));
    };
    let winner = if winner == 0 { "first" } else { "second" };
    let reason = match outcome["reason"].as_str()? {
        "resignation" => "resigns",
        "forfeit" => "forfeits",
        _ => "has no unit left",
    };
    Some(format!("the {winner} player wins, because the other {reason}"))
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use serde_json::json;
    use strum::VariantNames;

    use super::*;
    use crate::board::Cell;
    use crate::content::{Name, StepKind, Trait};
    use crate::wire::{Effect, Outcome, Reason};

    #[test]
    fn every_effect_is_a_sentence() {
        let unit = || Name::from("wisp");
        let from = Cell { x: 1, y: 2 };
        let to = Cell { x: 1, y: 4 };
        let end = |winner, reason| Effect::End { outcome: Outcome { winner, reason, rounds: 50 } };
        let mut kinds = BTreeSet::new();
        for (effect, expected) in [
            (Effect::Draft { unit: unit(), side: 1 }, "wisp is drafted"),
            (Effect::Place { unit: unit(), at: from }, "wisp is placed on (1,2)"),
            (Effect::Turn { side: 0, round: 3 }, "round 3 begins"),
            (Effect::Turn { side: 1, round: 3 }, "the second player's turn of round 3 begins"),
            (
                Effect::Move { unit: unit(), from, to, cost: 3 },
                "wisp moves from (1,2) to (1,4), using 3 movement",
            ),
            (
                Effect::Shift { unit: unit(), by: StepKind::Pull, from, to },
                "wisp is pulled from (1,2) to (1,4)",
            ),
            (Effect::Attack { unit: unit(), target: "warden".into() }, "wisp attacks warden"),
            (
                Effect::Ability { unit: unit(), ability: "ice_lance".into(), at: to, charges: 2 },
                "wisp uses ice lance on (1,4), spending 2 charges",
            ),
            (
                Effect::Damage { unit: unit(), power: 9, armour: 2, absorbed: 3, amount: 4, hp: 6 },
                "wisp loses 4 HP and has 6 left (power 9 against armour 2, 3 absorbed by its shield)",
            ),
            (Effect::Heal { unit: unit(), amount: 2, hp: 8 }, "wisp regains 2 HP and has 8"),
            (
                Effect::Status { unit: unit(), status: StepKind::Slow, amount: 2 },
                "wisp is slowed: it has 2 less movement",
            ),
            (
                Effect::Status { unit: unit(), status: StepKind::Restore, amount: 2 },
                "wisp regains 2 mana",
            ),
            (
                Effect::Trait { unit: unit(), r#trait: Trait::Regrowth },
                "wisp's regrowth takes effect",
            ),
            (Effect::Death { unit: unit() }, "wisp falls"),
            (Effect::Bank { unit: unit(), charges: 2 }, "wisp banks a charge and has 2"),
            (Effect::Done { unit: unit() }, "wisp ends its turn"),
            (end(None, Reason::RoundLimit), "the match is drawn after 50 rounds"),
            (
                end(Some(1), Reason::Resignation),
                "the second player wins, because the other resigns",
            ),
        ] {
            let effect = json!(effect);
            let description = describe(&effect);
            assert_eq!(description.text, expected);
            assert_eq!(description.involves("wisp"), expected.contains("wisp"));
            kinds.insert(word(&effect["kind"]));
        }
        assert_eq!(kinds.len(), Effect::VARIANTS.len());
    }
}
