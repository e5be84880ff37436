//! Keeps a replay small by storing each state as a JSON Patch (RFC 6902) of the one before.

use json_patch::{Patch, PatchOperation};
use reprise_core::limits::JSON_NUMBER;
use serde_json::Value;

/// Turns a series of values into a series of patches. The first patch starts from null.
#[derive(Default)]
pub(crate) struct PatchEncoder {
    previous: Value,
}

impl PatchEncoder {
    /// Returns the patch from the previous value to `next`.
    pub(crate) fn encode(&mut self, next: Value) -> Patch {
        let mut patch = json_patch::diff(&self.previous, &next);
        for operation in &mut patch.0 {
            match operation {
                PatchOperation::Add(add) => add.value = with_exact_numbers(add.value.take()),
                PatchOperation::Replace(replace) => {
                    replace.value = with_exact_numbers(replace.value.take())
                }
                _ => {}
            }
        }
        self.previous = next;
        patch
    }
}

/// Turns integers above 2^53 into strings, because a browser would round them.
pub(crate) fn with_exact_numbers(value: Value) -> Value {
    match value {
        Value::Number(number) => match number.as_i128() {
            Some(whole) if whole.unsigned_abs() > JSON_NUMBER.into() => whole.to_string().into(),
            _ => number.into(),
        },
        Value::Array(items) => items.into_iter().map(with_exact_numbers).collect(),
        Value::Object(fields) => {
            fields.into_iter().map(|(key, field)| (key, with_exact_numbers(field))).collect()
        }
        other => other,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_number_that_a_browser_would_round_is_text() {
        let mut encoder = PatchEncoder::default();
        encoder.encode(json!({"small": 1}));
        let patch = encoder.encode(json!({"small": JSON_NUMBER, "large": [u64::MAX, i64::MIN]}));
        let mut shown = json!({"small": 1});
        json_patch::patch(&mut shown, &patch).unwrap();
        let large = ["18446744073709551615", "-9223372036854775808"];
        assert_eq!(shown, json!({"small": JSON_NUMBER, "large": large}));
    }
}
