//! The `.content` file of a fixtures folder: a copy of the content with which a rules version's fixtures were
//! made.

use reprise_core::content::{DISPLAY_KEYS, Files};
use reprise_core::{Identity, Ruleset, json};
use serde_json::{Map, Value, json};

use super::CONTENT;
use super::file::{FORMAT, records, text};
use crate::fields::differences;

pub(super) fn name(ruleset: &Ruleset) -> String {
    let Identity { name, version, .. } = ruleset.identity();
    format!("{name}-{version}.{CONTENT}")
}

pub(super) fn write(ruleset: &Ruleset) -> Vec<u8> {
    let hash = ruleset.identity().content;
    format!("{:#}\n", json!({"golden": FORMAT, "content": hash, "files": values(ruleset)})).into()
}

/// How the content differs from its record. Display text is not hashed, and is no difference.
pub(super) fn moved(record: &[u8], ruleset: &Ruleset) -> Vec<String> {
    let read = text(record).and_then(|it| records(&it).take(2).collect::<Result<Vec<_>, _>>());
    let record = match read.as_deref() {
        Ok([(_, record)]) if record["golden"] == FORMAT => record.clone(),
        Ok(_) => return vec![format!("it is no content record of format {FORMAT}")],
        Err(error) => return vec![format!("it cannot be read: {error}")],
    };
    let mut lines = fields(&record["files"], &values(ruleset));
    let hash = ruleset.identity().content;
    // The hash of a game that comes as a file changes with every build, and only its fixtures can tell more.
    let is_pinned = ruleset.file().is_none();
    if is_pinned && lines.is_empty() && json::from_value(&record["content"]) != Ok(hash) {
        lines.push(format!("the content hash: {} -> \"{hash}\"", record["content"]));
    }
    lines
}

/// Each field of the content that differs, as `order.toml: units.knight.cost: 4 -> 5`.
pub fn changed_content(old: &Ruleset, new: &Ruleset) -> Vec<String> {
    fields(&values(old), &values(new))
}

fn fields(old: &Value, new: &Value) -> Vec<String> {
    differences(old, new).iter().map(|it| it.to_string().replacen(".toml.", ".toml: ", 1)).collect()
}

fn values(ruleset: &Ruleset) -> Value {
    let file = |(name, text): (String, String)| {
        let mut value = Files::default().read(&name, &text).unwrap_or_else(|_| json!(text));
        drop_display_text(&mut value);
        (name, value)
    };
    ruleset.sources().into_iter().map(file).collect::<Map<_, _>>().into()
}

fn drop_display_text(value: &mut Value) {
    match value {
        Value::Object(fields) => {
            fields.retain(|key, value| !(DISPLAY_KEYS.contains(&&**key) && value.is_string()));
            fields.values_mut().for_each(drop_display_text);
        }
        Value::Array(items) => items.iter_mut().for_each(drop_display_text),
        _ => {}
    }
}
