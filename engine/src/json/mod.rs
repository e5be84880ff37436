//! Strict JSON, in which a text has the same meaning in every language's parser.
//!
//! A repeated key is refused, because parsers disagree on which copy wins: a backend could read one
//! claim while the verifier checks another. Numbers must be at most 2^53, and a larger integer is a
//! decimal string. Only a module may be given fractions, which [`check_whole_numbers`] refuses for any
//! other game.

mod canonical;
mod exact;
mod fields;
mod records;
mod strict;

use std::fmt;

use serde::Serialize;
use serde::de::{DeserializeOwned, DeserializeSeed};
use serde_json::Value;

pub use self::canonical::{check_canonical, from_canonical, to_canonical};
pub use self::exact::{ExactInteger, ExactReader, exact_schema, to_exact_vec, write_exact};
pub use self::records::{RawRecord, RecordError, gap, raw_records, records, unbounded_records};
use self::strict::Budget;
use crate::{limits, spelling};

/// A JSON object whose values are anything that converts into a [`Value`]. It moves them in, where
/// serde_json's `json!` copies each one, and so copies a nested value once for every level above it.
///
/// ```
/// let units = vec![reprise_engine::json_object! { "hp": 7 }];
/// let state = reprise_engine::json_object! { "round": 1, "units": units };
/// assert_eq!(state.to_string(), r#"{"round":1,"units":[{"hp":7}]}"#);
/// ```
#[macro_export]
macro_rules! json_object {
    ($($key:literal: $value:expr),+ $(,)?) => {
        $crate::json::object([$(($key, $value.into())),+])
    };
}

/// A JSON object with these fields. See [`json_object!`](crate::json_object).
pub fn object<const N: usize>(fields: [(&str, Value); N]) -> Value {
    Value::from_iter(fields)
}

/// The UTF-8 byte order mark, which some editors put at the start of a file.
pub const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// Why JSON was refused.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
#[non_exhaustive]
pub struct JsonError {
    /// The cause, with the path of the field where there is one.
    pub message: String,
    /// Whether the value has a field that its type lacks.
    pub has_unknown_field: bool,
}

impl JsonError {
    /// An error with this message.
    pub fn new(message: impl fmt::Display) -> Self {
        Self { message: message.to_string(), has_unknown_field: false }
    }

    fn unknown_field(message: String) -> Self {
        Self { has_unknown_field: true, ..Self::new(message) }
    }
}

/// Parses one JSON value, within the limits of a log.
pub fn parse(text: &[u8]) -> Result<Value, JsonError> {
    parse_within(text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(text), &Budget::new(true))
}

/// Parses one JSON value that may hold any number. A repeated key is still refused.
pub fn parse_any_number(text: &[u8]) -> Result<Value, JsonError> {
    parse_within(text, &Budget::new(false))
}

fn parse_within(text: &[u8], budget: &Budget) -> Result<Value, JsonError> {
    let mut reader = serde_json::Deserializer::from_slice(text);
    let value = budget.at(0).deserialize(&mut reader);
    value.and_then(|value| reader.end().map(|()| value)).map_err(|error| {
        JsonError::new(error.to_string().replace(" at line 1 column ", " at column "))
    })
}

/// Reads a typed value, and refuses any field that the type does not have.
pub fn from_value<T: DeserializeOwned>(value: &Value) -> Result<T, JsonError> {
    let mut unknown = None;
    let read = serde_ignored::deserialize(ExactReader(value), |path| {
        unknown.get_or_insert_with(|| path.to_string());
    });
    match (read, unknown) {
        (Ok(typed), None) => Ok(typed),
        (_, Some(path)) => {
            let found = fields::unknown::<T>(value).map(|it| spelling::with_nearest(&it));
            let advice = found
                .as_ref()
                .and_then(|it| it.rfind(", expected ").or(it.rfind("; did ")).map(|at| &it[at..]));
            let advice = advice.unwrap_or_default();
            Err(JsonError::unknown_field(format!("unknown field `{path}`{advice}")))
        }
        // Tracking the path of each field is slow, so it is done only on a second read, after a
        // failure.
        (Err(error), None) => {
            let message = match serde_path_to_error::deserialize::<_, T>(ExactReader(value)) {
                Err(located) if located.path().iter().len() > 0 => located.to_string(),
                _ => error.to_string(),
            };
            // Deserializing stops at the first wrong value, which can hide an unknown field after
            // it.
            Err(match fields::unknown::<T>(value) {
                Some(found) => {
                    let message = if message.ends_with(&found) { message } else { found };
                    JsonError::unknown_field(spelling::with_nearest(&message))
                }
                None => JsonError::new(spelling::with_nearest(&message)),
            })
        }
    }
}

/// Writes a typed value within the limits of a log. An integer above 2^53 becomes a decimal string, and a
/// fraction is refused.
pub fn to_value<T: Serialize + ?Sized>(value: &T) -> Result<Value, JsonError> {
    // Nearly every value is within the limits as it stands, and then need not go through its text.
    let mut values_left = limits::JSON_VALUES;
    if let Ok(direct) = serde_json::to_value(value)
        && is_within_limits(&direct, limits::JSON_DEPTH - 1, &mut values_left)
    {
        return Ok(direct);
    }
    let text = to_exact_vec(value).map_err(JsonError::new)?;
    let mut reader = serde_json::Deserializer::from_slice(&text);
    let value = Budget::new(true).in_record().deserialize(&mut reader).map_err(JsonError::new)?;
    check_whole_numbers(&value).map(|()| value)
}

/// Whether a value has at most so many levels and values, and only integers of at most 2^53.
fn is_within_limits(value: &Value, levels: usize, values_left: &mut usize) -> bool {
    let Some(left) = values_left.checked_sub(1) else { return false };
    *values_left = left;
    let mut fits = |inner| is_within_limits(inner, levels - 1, values_left);
    match value {
        Value::Number(number) => {
            number.as_i64().is_some_and(|it| it.unsigned_abs() <= limits::JSON_NUMBER)
        }
        Value::Array(items) => levels > 0 && items.iter().all(&mut fits),
        Value::Object(fields) => levels > 0 && fields.values().all(&mut fits),
        _ => true,
    }
}

/// Refuses a fraction anywhere in a value that has been parsed here. `1.0` has become `1` by then.
pub fn check_whole_numbers(value: &Value) -> Result<(), JsonError> {
    match value {
        Value::Number(number) if number.is_f64() => {
            Err(JsonError::new(format_args!("{number} is not a whole number")))
        }
        Value::Array(items) => items.iter().try_for_each(check_whole_numbers),
        Value::Object(fields) => fields.values().try_for_each(check_whole_numbers),
        _ => Ok(()),
    }
}

/// Refuses the other shapes that serde takes for a value: an array for a struct, an object for a
/// plain variant. A backend that looks for a field in one of those finds something else.
pub fn check_shape(given: &Value, canonical: &Value) -> Result<(), JsonError> {
    match (given, canonical) {
        (Value::Object(given), Value::Object(canonical)) => (given.iter())
            .filter_map(|(key, value)| Some((value, canonical.get(key)?)))
            .try_for_each(|(given, canonical)| check_shape(given, canonical)),
        (Value::Array(given), Value::Array(canonical)) => {
            given.iter().zip(canonical).try_for_each(|(given, other)| check_shape(given, other))
        }
        (Value::Object(_) | Value::Array(_), _) => {
            Err(JsonError::new(format!("this is written as {:.80}", canonical.to_string())))
        }
        _ => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn error(text: &str) -> String {
        parse(text.as_bytes()).unwrap_err().message
    }

    #[test]
    fn ambiguous_json_is_refused() {
        assert!(error(r#"{"a":{"wins":1,"wins":9}}"#).contains("`wins` is repeated"));
        assert!(error("9007199254740993").contains("2^53"));
        assert!(error("-9007199254740993").contains("2^53"));
        assert!(error("1e300").contains("2^53"));
        assert!(to_value(&[1.5]).unwrap_err().message.contains("1.5 is not a whole number"));
        assert!(error("{} {}").contains("trailing"));
        assert!(to_value(&1e300).unwrap_err().message.contains("2^53"));
    }

    #[test]
    fn a_whole_float_is_an_integer() {
        assert_eq!(parse(b"[1.0,-2.0,1e2]").unwrap(), json!([1, -2, 100]));
    }

    #[test]
    fn nesting_stops_at_32_levels() {
        let nested = |levels: usize| "[".repeat(levels) + &"]".repeat(levels);
        assert!(parse(nested(32).as_bytes()).is_ok());
        assert!(error(&nested(33)).contains("limit of 32 levels"));
    }

    #[test]
    fn a_typed_value_is_held_to_the_limits_of_a_parsed_one() {
        let nested = |levels| (0..levels).fold(json!(0), |inner, _| json!([inner]));
        let read_back = |value: &Value| {
            let text = value.to_string();
            let mut reader = serde_json::Deserializer::from_str(&text);
            Budget::new(true).in_record().deserialize(&mut reader).ok()
        };
        let lengths = limits::JSON_VALUES - 2..=limits::JSON_VALUES + 1;
        let values = (29..=33).map(nested).chain(lengths.map(|length| vec![0; length].into()));
        let accepted = values.filter(|value| {
            assert_eq!(to_value(value).ok(), read_back(value));
            to_value(value).is_ok()
        });
        assert!((2..9).contains(&accepted.count()));
    }

    #[test]
    fn a_typed_read_names_the_field() {
        #[derive(Debug, serde::Deserialize, PartialEq)]
        struct Cell {
            x: u8,
        }
        assert_eq!(from_value(&json!({"x": 1})), Ok(Cell { x: 1 }));
        let error = |value| from_value::<Cell>(&value).unwrap_err().message;
        assert_eq!(error(json!({"x": 1, "zoom": 2})), "unknown field `zoom`, expected `x`");
        assert_eq!(error(json!({"X": 1})), "unknown field `X`; did you mean `x`?");
        assert!(error(json!({"x": 300})).starts_with("x: invalid value"));
    }
}
