//! Canonical JSON (RFC 8785), in which a module's setups, commands and outcomes are stored. Each value has
//! exactly one such text, so a run has one head however its client writes JSON.

use serde::de::DeserializeSeed;
use serde_json::Value;

use super::{Budget, JsonError};
use crate::limits;

/// The canonical text of a value that is within the limits of a log.
pub fn to_canonical(value: &Value) -> Result<String, JsonError> {
    let value = Budget::new(true).in_record().deserialize(value).map_err(JsonError::new)?;
    serde_json_canonicalizer::to_string(&value).map_err(JsonError::new)
}

/// Parses a text, and refuses it unless it is the canonical one of its value.
pub fn from_canonical(text: &[u8]) -> Result<Value, JsonError> {
    let mut reader = serde_json::Deserializer::from_slice(text);
    let value = Budget::new(true).in_record().deserialize(&mut reader).map_err(JsonError::new)?;
    // The canonicaliser is slow.
    let written = if is_plain(&value) {
        serde_json::to_vec(&value)
    } else {
        serde_json_canonicalizer::to_vec(&value)
    };
    if written.map_err(JsonError::new)? != text {
        return Err(JsonError::new("the JSON is not in canonical form"));
    }
    Ok(value)
}

/// Refuses what [`from_canonical`] refuses. A typical command is checked without building its value.
pub fn check_canonical(text: &[u8]) -> Result<(), JsonError> {
    let is_short = text.len() < limits::JSON_VALUES;
    if is_short && after_simple_value(text, limits::JSON_DEPTH - 1).is_some_and(<[u8]>::is_empty) {
        return Ok(());
    }
    from_canonical(text).map(drop)
}

/// The text after its first value, if that is canonical, and has only short integers and ASCII without escapes.
fn after_simple_value(text: &[u8], levels: usize) -> Option<&[u8]> {
    match text {
        [b'"', ..] => simple_string(text).map(|(_, rest)| rest),
        [b'[', b']', rest @ ..] | [b'{', b'}', rest @ ..] => (levels > 0).then_some(rest),
        [opening @ (b'[' | b'{'), inside @ ..] => {
            let mut rest = inside;
            let mut last_key = None;
            loop {
                if *opening == b'{' {
                    let (key, after) = simple_string(rest).filter(|it| Some(it.0) > last_key)?;
                    last_key = Some(key);
                    rest = after.strip_prefix(b":")?;
                }
                match (opening, after_simple_value(rest, levels.checked_sub(1)?)?) {
                    (_, [b',', after @ ..]) => rest = after,
                    (b'[', [b']', after @ ..]) | (b'{', [b'}', after @ ..]) => return Some(after),
                    _ => return None,
                }
            }
        }
        [b'0', rest @ ..] => Some(rest),
        [b'-', b'1'..=b'9', rest @ ..] | [b'1'..=b'9', rest @ ..] => {
            // Any 15 digits are less than 2^53.
            Some(&rest[rest.iter().take(14).take_while(|it| it.is_ascii_digit()).count()..])
        }
        _ => ["true", "false", "null"].iter().find_map(|word| text.strip_prefix(word.as_bytes())),
    }
}

/// The characters of the string that a text begins with, and the text after it.
fn simple_string(text: &[u8]) -> Option<(&[u8], &[u8])> {
    let text = text.strip_prefix(b"\"")?;
    let is_simple = |byte: &u8| matches!(byte, b' '..=b'~') && !matches!(byte, b'"' | b'\\');
    let (characters, rest) = text.split_at(text.iter().position(|byte| !is_simple(byte))?);
    Some((characters, rest.strip_prefix(b"\"")?))
}

/// Whether serde_json writes the value canonically: it has no fractions, and its keys are ASCII and in order.
fn is_plain(value: &Value) -> bool {
    match value {
        Value::Number(number) => !number.is_f64(),
        Value::Array(items) => items.iter().all(is_plain),
        Value::Object(fields) => {
            fields.keys().is_sorted()
                && fields.iter().all(|(key, value)| key.is_ascii() && is_plain(value))
        }
        _ => true,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::json::parse;

    fn canonical(text: &str) -> String {
        to_canonical(&parse(text.as_bytes()).unwrap()).unwrap()
    }

    /// The expected texts are what `JSON.stringify` writes in Node, which is how RFC 8785 defines them.
    #[test]
    fn numbers_are_written_as_javascript_writes_them() {
        let given = "[4.50, 2e-3, 1e-7, -0.0, 1E2, 333333333.33333329, 9007199254740992, 5e-324]";
        let expected = "[4.5,0.002,1e-7,0,100,333333333.3333333,9007199254740992,5e-324]";
        assert_eq!(canonical(given), expected);
    }

    #[test]
    fn a_fraction_keeps_its_last_bit() {
        let mut random = crate::Seed([3; 32]).stream("fractions", 0);
        for _ in 0..2000 {
            let fraction = f64::from(random.below(u32::MAX)) / f64::from(random.below(9999) + 1);
            let text = to_canonical(&fraction.into()).unwrap();
            assert_eq!(from_canonical(text.as_bytes()).unwrap().as_f64(), Some(fraction));
        }
    }

    /// U+1F600 sorts before U+FB33 in UTF-16, and after it in UTF-8.
    #[test]
    fn keys_are_sorted_by_their_utf16_units() {
        let sorted = canonical(r#"{"\ufb33": 1, "\ud83d\ude00": 2, "b": 3, "\n": 4, "A": 5}"#);
        assert_eq!(sorted, "{\"\\n\":4,\"A\":5,\"b\":3,\"\u{1f600}\":2,\"\u{fb33}\":1}");
    }

    #[test]
    fn every_character_is_read_as_it_is_written() {
        for character in ('\0'..='\u{a0}').chain(['\u{2028}', '\u{ffff}', '\u{1f600}']) {
            let text = character.to_string();
            let value = serde_json::json!([{&text: -7, "A": text, "\u{fb33}": 1}, {&text: 1_u64 << 53, "B": []}]);
            assert_eq!(
                from_canonical(to_canonical(&value).unwrap().as_bytes()).as_ref(),
                Ok(&value)
            );
            assert!(from_canonical(to_canonical(&value[1]).unwrap().as_bytes()).is_ok());
        }
    }

    #[test]
    fn the_quick_check_agrees_with_the_parser_on_every_small_edit() {
        let agrees = |text: &[u8]| {
            assert_eq!(
                check_canonical(text),
                from_canonical(text).map(drop),
                "{}",
                text.escape_ascii()
            );
        };
        let simple =
            br#"{"":[],"a":[0,-10,true,false,null,{}],"ab":{"b":"x y"},"b":900719925474099}"#;
        assert_eq!(after_simple_value(simple, 3), Some(&[][..]));
        for at in 0..simple.len() {
            let (before, after) = simple.split_at(at);
            agrees(before);
            agrees(&[before, &after[1..]].concat());
            for byte in 0..=u8::MAX {
                agrees(&[before, &[byte], after].concat());
                agrees(&[before, &[byte], &after[1..]].concat());
            }
        }
        for levels in 29..34 {
            for core in ["", "0"] {
                agrees(("[".repeat(levels) + core + &"]".repeat(levels)).as_bytes());
            }
        }
    }

    #[test]
    fn a_value_has_one_text() {
        assert!(from_canonical(br#"{"a":1,"b":0.5}"#).is_ok());
        for other in [r#"{"b":0.5,"a":1}"#, r#"{"a":1.0}"#, "[1, 2]", "1 ", "1 2", r#""\u0061""#] {
            assert!(from_canonical(other.as_bytes()).is_err(), "{other}");
        }
    }
}
