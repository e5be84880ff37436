//! Reads a setup or a command from JSON. It takes what
//! [`Ruleset::from_json`](reprise_engine::Ruleset::from_json) takes, and no more.

use std::io;

use reprise_engine::Refusal;
use reprise_engine::json::{self, JsonError};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::ser::Formatter;

pub(crate) fn setup<T: Serialize + DeserializeOwned>(text: &str) -> Result<T, Refusal> {
    // A game without a setup declares it as `()`, which JSON writes as null.
    let read = match read(text) {
        Err(error) if text == "{}" => read("null").map_err(|_| error),
        read => read,
    };
    read.map_err(|error| {
        Refusal::new("unreadable_setup", format_args!("not a setup of this game: {error}"))
    })
}

pub(crate) fn command<T: Serialize + DeserializeOwned>(text: &str) -> Result<T, Refusal> {
    read(text).map_err(|error| {
        Refusal::new("unreadable_command", format_args!("not a command of this game: {error}"))
    })
}

/// A text that the value writes back letter for letter can have no unknown field and no other
/// shape. Most commands are such texts, and are read without building a tree of JSON values.
fn read<T: Serialize + DeserializeOwned>(text: &str) -> Result<T, JsonError> {
    match serde_json::from_str(text) {
        Ok(typed) if is_written_as(&typed, text) => Ok(typed),
        _ => read_through_tree(text),
    }
}

fn read_through_tree<T: Serialize + DeserializeOwned>(text: &str) -> Result<T, JsonError> {
    let given = json::parse(text.as_bytes())?;
    json::check_whole_numbers(&given)?;
    let typed = json::from_value(&given)?;
    json::check_shape(&given, &json::to_value(&typed)?)?;
    Ok(typed)
}

fn is_written_as(value: &impl Serialize, text: &str) -> bool {
    let mut rest = Expected(text.as_bytes());
    let mut writer = serde_json::Serializer::with_formatter(&mut rest, WholeNumbers);
    value.serialize(&mut writer).is_ok() && rest.0.is_empty()
}

/// A writer that takes only these bytes.
struct Expected<'a>(&'a [u8]);

impl io::Write for Expected<'_> {
    #[inline]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.write_all(bytes).map(|()| bytes.len())
    }

    #[inline]
    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.0 = self.0.strip_prefix(bytes).ok_or(io::ErrorKind::InvalidData)?;
        Ok(())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Compact JSON without floats. A `Game` takes no fractions, and the slower reader says so.
struct WholeNumbers;

impl Formatter for WholeNumbers {
    fn write_f32<W: io::Write + ?Sized>(&mut self, _: &mut W, _: f32) -> io::Result<()> {
        Err(io::ErrorKind::InvalidData.into())
    }

    fn write_f64<W: io::Write + ?Sized>(&mut self, _: &mut W, _: f64) -> io::Result<()> {
        Err(io::ErrorKind::InvalidData.into())
    }
}

#[cfg(test)]
mod tests {
    use serde::Deserialize;

    use super::*;

    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    #[serde(rename_all = "snake_case")]
    enum Command {
        Pass,
        Aim(f64),
        Go(Step),
    }

    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct Step {
        to: u8,
        from: Option<u8>,
    }

    #[test]
    fn keys_may_be_in_any_order_and_optional_ones_left_out() {
        let go = |from| Ok(Command::Go(Step { to: 2, from }));
        assert_eq!(command(r#"{"go":{"to":2,"from":1}}"#), go(Some(1)));
        assert_eq!(command(r#"{"go":{"from":1,"to":2}}"#), go(Some(1)));
        assert_eq!(command(r#"{"go":{"to":2}}"#), go(None));
        assert_eq!(command(r#"{"aim":2}"#), Ok(Command::Aim(2.0)));
    }

    #[test]
    fn what_serde_alone_would_take_is_refused() {
        for (text, cause) in [
            (r#"{"go":{"to":2,"form":1}}"#, "form`"),
            (r#"{"go":{"to":2,"from":1,"z":0}}"#, "z`"),
            (r#"{"go":[2,1]}"#, "this is written as"),
            (r#"{"pass":null}"#, "this is written as"),
            (r#"{"aim":1.5}"#, "not a whole number"),
        ] {
            assert!(serde_json::from_str::<Command>(text).is_ok(), "{text}");
            let refusal = command::<Command>(text).unwrap_err();
            assert_eq!(refusal.code, "unreadable_command");
            assert!(refusal.message.contains(cause), "{text}: {refusal}");
        }
    }

    #[test]
    fn an_empty_object_is_the_setup_of_a_game_that_has_none() {
        assert_eq!(setup("{}"), Ok(()));
        assert_eq!(setup::<()>(r#"{"a":1}"#).unwrap_err().code, "unreadable_setup");
        assert!(setup::<Step>("{}").unwrap_err().message.contains("missing field `to`"));
    }
}
