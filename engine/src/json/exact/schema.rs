//! JSON Schemas that allow the decimal string of an integer above 2^53.

use std::borrow::Cow;

use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde_json::Value;

use crate::limits::JSON_NUMBER;

const DECIMAL: &str = "^-?[1-9][0-9]{15,}$";

/// The schema of an `i64` that may be above 2^53, for `#[schemars(with = "ExactInteger")]`.
#[derive(Debug)]
pub struct ExactInteger;

impl JsonSchema for ExactInteger {
    fn schema_name() -> Cow<'static, str> {
        "ExactInteger".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({
            "description": "An integer. If its magnitude is above 2^53, it is a decimal string.",
            "oneOf": [{"type": "integer", "format": "int64"}, {"type": "string", "pattern": DECIMAL}],
        })
    }
}

/// The schema of a game's type, in which each integer that may be above 2^53 may be a decimal string.
pub fn exact_schema<T: JsonSchema>() -> Value {
    let settings = SchemaSettings::default().with_transform(RecursiveTransform(allow_string));
    settings.into_generator().into_root_schema_for::<T>().into()
}

fn allow_string(schema: &mut Schema) {
    let format = schema.get("format").and_then(Value::as_str);
    if !matches!(format, Some("int" | "uint" | "int64" | "uint64" | "int128" | "uint128")) {
        return;
    }
    let limit = JSON_NUMBER as i64;
    let mut may_be_large = false;
    for keyword in ["minimum", "maximum"] {
        let bound = schema.get(keyword).and_then(Value::as_number);
        match bound.map(serde_json::Number::as_i128) {
            None => may_be_large = true,
            // A bound must be a number, and applies only to numbers.
            Some(Some(bound)) if bound.unsigned_abs() > JSON_NUMBER.into() => {
                may_be_large = true;
                schema.insert(keyword.into(), if bound < 0 { -limit } else { limit }.into());
            }
            Some(_) => {}
        }
    }
    if may_be_large && let Some(types) = schema.get_mut("type") {
        let mut all = types.as_array().cloned().unwrap_or_else(|| vec![types.clone()]);
        all.push("string".into());
        *types = all.into();
        schema.insert("pattern".into(), DECIMAL.into());
    }
}
