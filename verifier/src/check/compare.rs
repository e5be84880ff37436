//! How two plays of one event differ.

use serde_json::Value;

use super::playing::Checkpoint;
use crate::fields::{Change, changes};

pub(super) struct Mismatch {
    pub(super) what: &'static str,
    pub(super) fields: Vec<Change>,
    /// Whether the two hold the same things, in another order.
    pub(super) is_reordering: bool,
}

/// How two plays of one event differ, if they do. Effects and draws are compared only if both plays collected
/// them.
pub(super) fn mismatch(left: &Checkpoint, right: &Checkpoint) -> Option<Mismatch> {
    let mut fields = changes(&left.visible, &right.visible);
    let (what, is_reordering) = if !fields.is_empty() {
        let is_refused = left.refusal().or(right.refusal()).is_some();
        if is_refused {
            fields.retain(|field| field.path == "refused");
        }
        let what = if is_refused { "the event is not refused alike" } else { "the state differs" };
        (what, sorted(&left.visible) == sorted(&right.visible))
    } else if left.hash != right.hash {
        reordered_keys(String::new(), &left.visible, &right.visible, &mut fields);
        match fields.is_empty() {
            true => (
                "the hashed bytes differ but the JSON does not, so `encode_state` writes something \
                 that `inspect` does not show",
                false,
            ),
            false => {
                ("the hashed bytes differ but the JSON does not, save in its keys' order", true)
            }
        }
    } else if left.observed.is_null() || right.observed.is_null() || left.observed == right.observed
    {
        if left.frames_digest.is_null()
            || right.frames_digest.is_null()
            || left.frames_digest == right.frames_digest
        {
            return None;
        }
        fields.extend(changes(&left.frames_digest, &right.frames_digest));
        ("the frames differ", false)
    } else {
        ("the effects or draws differ", sorted(&left.observed) == sorted(&right.observed))
    };
    if !left.observed.is_null() && !right.observed.is_null() {
        fields.extend(changes(&left.observed, &right.observed));
    }
    Some(Mismatch { what, fields, is_reordering })
}

/// The value with every list and object in one order.
pub(super) fn sorted(value: &Value) -> Value {
    match value {
        Value::Array(items) => {
            let mut items: Vec<Value> = items.iter().map(sorted).collect();
            items.sort_by_cached_key(Value::to_string);
            items.into()
        }
        Value::Object(map) => {
            let mut entries: Vec<_> = map.iter().map(|(key, it)| (key, sorted(it))).collect();
            entries.sort_by_key(|&(key, _)| key);
            entries.into_iter().collect()
        }
        other => other.clone(),
    }
}

/// Finds the objects, in two equal values, whose keys come in different orders.
fn reordered_keys(path: String, left: &Value, right: &Value, found: &mut Vec<Change>) {
    match (left, right) {
        (Value::Object(left), Value::Object(right)) if left.keys().ne(right.keys()) => {
            let [left, right] = [left, right].map(|map| Some(map.keys().cloned().collect()));
            found.push(Change { path, left, right });
        }
        (Value::Object(left), Value::Object(right)) => {
            for ((key, left), right) in left.iter().zip(right.values()) {
                let path = if path.is_empty() { key.clone() } else { format!("{path}.{key}") };
                reordered_keys(path, left, right, found);
            }
        }
        (Value::Array(left), Value::Array(right)) => {
            for (index, (left, right)) in left.iter().zip(right).enumerate() {
                reordered_keys(format!("{path}[{index}]"), left, right, found);
            }
        }
        _ => {}
    }
}
