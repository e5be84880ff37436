//! Reads the JSON objects of receipts and keys.

use reprise_core::json::{self, JsonError};
use serde_json::{Map, Value};

/// Reads an object in which no key repeats, at any depth.
pub(super) fn object(bytes: &[u8]) -> Result<Map<String, Value>, JsonError> {
    match json::parse_any_number(bytes)? {
        Value::Object(fields) => Ok(fields),
        _ => Err(JsonError::new("expected a JSON object")),
    }
}
