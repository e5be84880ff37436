//! Writes integers above 2^53 as strings, because a browser would round them.

use reprise_core::limits::JSON_NUMBER;
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

/// Serialises as the value, with its large integers as strings.
pub(crate) struct Exact<'a>(pub(crate) &'a Value);

impl Serialize for Exact<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            Value::Number(number) => match number.as_i128() {
                Some(whole) if whole.unsigned_abs() > JSON_NUMBER.into() => {
                    serializer.collect_str(&whole)
                }
                _ => number.serialize(serializer),
            },
            Value::Array(items) => serializer.collect_seq(items.iter().map(Exact)),
            Value::Object(fields) => {
                serializer.collect_map(fields.iter().map(|(key, field)| (key, Exact(field))))
            }
            other => other.serialize(serializer),
        }
    }
}

/// For serde's `serialize_with`.
pub(crate) fn serialize<S: Serializer>(value: &Value, serializer: S) -> Result<S::Ok, S::Error> {
    Exact(value).serialize(serializer)
}

/// Turns integers above 2^53 into strings.
pub(crate) fn with_exact_numbers(value: Value) -> Value {
    json!(Exact(&value))
}
