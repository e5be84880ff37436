//! The `.content` file of a fixtures folder: a copy of the content with which a rules version's fixtures were
//! made.

use reprise_core::content::{DISPLAY_KEYS, Files};
use reprise_core::{Identity, Ruleset, json};
use serde_json::{Map, Value, json};

use super::CONTENT;
use super::file::{FORMAT, SPARE_WEIGHT, parsed, records, text, weight};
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
    let today = values(ruleset);
    let record = match read(record, &today) {
        Ok(Some(record)) if record["golden"] == FORMAT => record,
        Ok(_) => return vec![format!("it is no content record of format {FORMAT}")],
        Err(error) => return vec![format!("it cannot be read: {error}")],
    };
    let mut lines = fields(&record["files"], &today);
    let hash = ruleset.identity().content;
    // The hash of a game that comes as a file changes with every build, and only its fixtures can tell more.
    let is_pinned = ruleset.file().is_none();
    if is_pinned && lines.is_empty() && json::from_value(&record["content"]) != Ok(hash) {
        lines.push(format!("the content hash: {} -> \"{hash}\"", record["content"]));
    }
    lines
}

/// The value in a file that has exactly one.
fn read(file: &[u8], today: &Value) -> Result<Option<Value>, String> {
    let text = text(file)?;
    let records = records(&text, usize::MAX).take(2).collect::<Result<Vec<_>, _>>()?;
    let [record] = records[..] else { return Ok(None) };
    if weight(record.text) > weight(today.to_string().as_bytes()) + SPARE_WEIGHT {
        return Err("it has far more than the game's content".to_owned());
    }
    parsed(record).map(Some)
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
