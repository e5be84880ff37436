//! Integers that JavaScript would round. One whose magnitude is above 2^53 is written as a decimal string, and
//! any other as a number, so each integer has one spelling.

mod reader;
mod schema;
mod writer;

pub use self::reader::ExactReader;
pub use self::schema::{ExactInteger, exact_schema};
pub use self::writer::{to_exact_vec, write_exact};
use crate::limits::JSON_NUMBER;

/// Whether `text` is an integer in its shortest decimal form, with a magnitude above 2^53.
fn is_large_integer(text: &str) -> bool {
    let digits = text.strip_prefix('-').unwrap_or(text);
    digits.len() >= 16
        && digits.bytes().all(|byte| byte.is_ascii_digit())
        && !digits.starts_with('0')
        && !digits.parse().is_ok_and(|magnitude: u64| magnitude <= JSON_NUMBER)
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use serde::{Deserialize, Serialize};
    use serde_json::value::RawValue;
    use serde_json::{Value, json};

    use super::*;
    use crate::json::{from_value, to_value};

    fn written(value: &(impl Serialize + ?Sized)) -> String {
        String::from_utf8(to_exact_vec(value).unwrap()).unwrap()
    }

    #[test]
    fn only_integers_above_2_to_the_53_are_strings() {
        let edge = 1_i64 << 53;
        assert_eq!(
            written(&[edge, edge + 1, -edge, -edge - 1]),
            r#"[9007199254740992,"9007199254740993",-9007199254740992,"-9007199254740993"]"#
        );
        assert_eq!(
            written(&(u64::MAX, 1_u128 << 100, -7_i128, 1e300)),
            r#"["18446744073709551615","1267650600228229401496703205376",-7,1e+300]"#
        );
    }

    #[test]
    fn an_integer_key_has_one_pair_of_quotes() {
        assert_eq!(
            written(&BTreeMap::from([(7, 8), (u64::MAX, u64::MAX)])),
            r#"{"7":8,"18446744073709551615":"18446744073709551615"}"#
        );
    }

    #[test]
    fn raw_json_is_rewritten_outside_its_strings_and_fractions() {
        let kept =
            r#""9007199254740993\" 9007199254740993\\", 0.9007199254740993, 9007199254740993e-2"#;
        let raw = format!("[-9007199254740993, {kept}, 9007199254740992, 9007199254740993]");
        assert_eq!(
            written(&RawValue::from_string(raw).unwrap()),
            format!(r#"["-9007199254740993", {kept}, 9007199254740992, "9007199254740993"]"#)
        );
    }

    #[test]
    fn a_large_integer_in_raw_json_is_found_at_any_offset() {
        for spaces in 0..20 {
            let before = " ".repeat(spaces);
            let raw = RawValue::from_string(format!("[{before}9007199254740993]")).unwrap();
            assert_eq!(written(&raw), format!(r#"[{before}"9007199254740993"]"#));
        }
    }

    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    enum Command {
        Pass,
        Bid(Option<u64>),
        Pair(i64, String),
        Board { cells: Vec<u128>, debts: BTreeMap<u64, Debt> },
    }

    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct Debt(i128);

    #[test]
    fn a_large_integer_is_read_back_wherever_it_stands() {
        let commands = vec![
            Command::Pass,
            Command::Bid(None),
            Command::Bid(Some(u64::MAX)),
            Command::Pair(i64::MIN, u64::MAX.to_string()),
            Command::Board {
                cells: vec![1, u128::MAX],
                debts: [(1, Debt(-1)), (u64::MAX, Debt(i128::MIN))].into(),
            },
        ];
        let value = to_value(&commands).unwrap();
        assert_eq!(value[2], json!({"Bid": "18446744073709551615"}));
        assert_eq!(from_value(&value), Ok(commands));
    }

    #[test]
    fn an_integer_has_one_spelling() {
        let refused = [
            "5",
            "9007199254740992",
            "09007199254740993",
            "+9007199254740993",
            "9007199254740993.0",
            "-9007199254740993",
            "18446744073709551616",
            "9999999999999999999999999999999999999999",
        ];
        for text in refused {
            let message = from_value::<u64>(&text.into()).unwrap_err().message;
            assert!(message.contains("expected u64"), "{text}: {message}");
        }
    }

    #[test]
    fn an_unknown_field_is_named_beside_a_large_integer() {
        let given = json!({"Board": {"cells": ["9007199254740993"], "debts": {}, "cels": 1}});
        assert!(from_value::<Command>(&given).unwrap_err().has_unknown_field);
    }

    #[test]
    fn a_schema_allows_the_string_where_its_range_needs_one() {
        #[derive(schemars::JsonSchema)]
        #[expect(dead_code, reason = "only its schema is used")]
        struct Bid {
            #[schemars(range(max = u64::MAX))]
            coins: Option<u64>,
            #[schemars(range(max = 9))]
            lot: u64,
            seat: u8,
        }
        let fields: Value = exact_schema::<Bid>()["properties"].take();
        assert_eq!(fields["coins"]["type"], json!(["integer", "null", "string"]));
        assert_eq!(fields["coins"]["maximum"], JSON_NUMBER);
        assert_eq!([&fields["lot"]["type"], &fields["seat"]["type"]], ["integer", "integer"]);
    }
}
