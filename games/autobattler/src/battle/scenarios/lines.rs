//! Formats effects as lines for tests to compare. A line is the effect's kind and then its values
//! in order, with letters for units and `-` for none.
//!
//! A test selects what to show with a list such as `"hit damage shock, riposte, resolve=recovery
//! change"`. A kind alone shows every field. A kind followed by field names shows the effect's
//! units and then those fields. `=` keeps only the effects that have that value, such as a cause or
//! a letter.

use serde_json::Value;
use strum::VariantNames;

use crate::battle::ids::Id;
use crate::effect::Effect;

const UNITS: [&str; 7] = ["unit", "target", "enemy", "attacker", "by", "carrier", "from"];

/// An effect's fields as text, with its kind first.
fn fields(effect: &Effect, letters: &[(char, Id)]) -> Vec<(String, String)> {
    let Ok(Value::Object(fields)) = serde_json::to_value(effect) else { unreachable!() };
    let text = |key: &str, value| match value {
        Value::Null => "-".into(),
        Value::String(word) => word,
        id if UNITS.contains(&key) => {
            let &(letter, _) = letters.iter().find(|&&(_, unit)| id == unit).unwrap();
            letter.into()
        }
        other => other.to_string(),
    };
    fields.into_iter().map(|(key, value)| (key.clone(), text(&key, value))).collect()
}

fn line<'a>(fields: impl IntoIterator<Item = &'a (String, String)>) -> String {
    fields.into_iter().map(|(_, value)| value.as_str()).collect::<Vec<_>>().join(" ")
}

pub(super) fn all(effects: &[Effect], letters: &[(char, Id)]) -> Vec<String> {
    effects.iter().map(|effect| line(&fields(effect, letters))).collect()
}

pub(super) fn render(effects: &[Effect], shown: &str, letters: &[(char, Id)]) -> Vec<String> {
    let filters = shown.split(',').map(|filter| {
        let mut words = filter.split_whitespace();
        let mut head = words.next().expect("a filter has a kind").split('=');
        let kind = head.next().unwrap_or_default();
        assert!(Effect::VARIANTS.contains(&kind), "there is no effect `{kind}`");
        (kind, head.next(), words.collect::<Vec<_>>())
    });
    let filters: Vec<_> = filters.collect();
    let render = |effect| {
        let fields = fields(effect, letters);
        let (_, effect_kind) = &fields[0];
        let (.., keys) = filters.iter().find(|(kind, value, _)| {
            effect_kind == kind
                && value.is_none_or(|value| fields.iter().any(|(_, text)| text == value))
        })?;
        let is_head = |key: &str| keys.is_empty() || key == "kind" || UNITS.contains(&key);
        let named =
            |key: &&str| fields.iter().find(|(name, _)| name == key).expect("it has the field");
        Some(line(fields.iter().filter(|(name, _)| is_head(name)).chain(keys.iter().map(named))))
    };
    effects.iter().filter_map(render).collect()
}
