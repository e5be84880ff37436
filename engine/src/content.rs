//! Content files: a ruleset's units, spells and numbers, in TOML.

use std::collections::BTreeMap;

use serde::de::DeserializeOwned;
use toml::de::{DeTable, DeValue};
use toml::{Spanned, Table, Value};

use crate::{Hash, spelling};

/// Keys that hold display text. A string under one is left out of the hash, at any depth.
pub const DISPLAY_KEYS: [&str; 2] = ["title", "lore"];

const WHOLE: &str = "content holds no fractions or dates; use a whole number";

/// A content file's name and text.
pub type Source = (String, String);

/// Content that cannot be used.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{file}: {message}")]
#[non_exhaustive]
pub struct ContentError {
    /// The file at fault.
    pub file: String,
    /// What is wrong with it.
    pub message: String,
}

impl ContentError {
    /// A fault in `file`.
    pub fn new(file: &str, message: impl std::fmt::Display) -> Self {
        Self { file: file.to_owned(), message: message.to_string().trim_end().to_owned() }
    }
}

/// The content files that a ruleset has read, for their hash.
#[derive(Debug, Clone, Default)]
pub struct Files {
    encoded: BTreeMap<String, Vec<u8>>,
}

impl Files {
    /// Reads one file into its type, and adds it to the hash.
    ///
    /// The order of keys is not hashed, so it must not matter: read tables into a `BTreeMap`.
    pub fn read<T: DeserializeOwned>(&mut self, file: &str, text: &str) -> Result<T, ContentError> {
        let table: Table = text.parse().map_err(|error| ContentError::new(file, error))?;
        let mut encoded = Vec::new();
        if let Err(error) = encode_table(&table, &mut encoded) {
            return match without_zero_fractions(text) {
                Ok(whole) if whole != text => self.read(file, &whole),
                Ok(_) => Err(ContentError::new(file, error)),
                Err(line) => Err(ContentError::new(file, format_args!("line {line}: {WHOLE}"))),
            };
        }
        // Only a read of the text knows line numbers, so a failure is read again for its message.
        let typed = table.try_into().or_else(|_| toml::from_str(text));
        let typed = typed
            .map_err(|error| ContentError::new(file, spelling::with_nearest(&error.to_string())))?;
        self.encoded.insert(file.to_owned(), encoded);
        Ok(typed)
    }

    /// The hash of every file's name, sorted keys and values. Comments, layout, display text and
    /// the Rust types that read the files do not affect it.
    pub fn hash(&self) -> Hash {
        let mut bytes = Vec::new();
        for (file, encoded) in &self.encoded {
            encode_text(file, &mut bytes);
            bytes.extend_from_slice(encoded);
        }
        Hash::of("reprise 1 content", &bytes)
    }
}

/// Rewrites each number such as `1.0` as `1`, keeping every line and column in place. If there is a
/// real fraction or a date, the error is its line.
fn without_zero_fractions(text: &str) -> Result<String, usize> {
    let mut whole = text.to_owned();
    let table = DeTable::parse(text).ok();
    let mut left: Vec<&Spanned<DeValue<'_>>> =
        table.iter().flat_map(|table| table.get_ref().values()).collect();
    while let Some(value) = left.pop() {
        match value.get_ref() {
            DeValue::Array(items) => left.extend(items.iter()),
            DeValue::Table(table) => left.extend(table.values()),
            DeValue::Float(_) | DeValue::Datetime(_) => {
                let span = value.span();
                let digits = text[span.clone()].trim_end_matches('0').strip_suffix('.');
                let Some(digits) = digits.filter(|digits| !digits.contains(':')) else {
                    return Err(text[..span.start].matches('\n').count() + 1);
                };
                let fraction = span.start + digits.len()..span.end;
                whole.replace_range(fraction.clone(), &" ".repeat(fraction.len()));
            }
            _ => {}
        }
    }
    Ok(whole)
}

fn encode_length(tag: u8, length: usize, out: &mut Vec<u8>) {
    out.push(tag);
    out.extend_from_slice(&(length as u32).to_le_bytes());
}

fn encode_text(text: &str, out: &mut Vec<u8>) {
    encode_length(b's', text.len(), out);
    out.extend_from_slice(text.as_bytes());
}

fn encode_table(table: &Table, out: &mut Vec<u8>) -> Result<(), String> {
    let is_display =
        |key: &str, value: &Value| DISPLAY_KEYS.contains(&key) && matches!(value, Value::String(_));
    let mut entries: Vec<_> = table.iter().filter(|(key, value)| !is_display(key, value)).collect();
    entries.sort_by_key(|&(key, _)| key);
    encode_length(b't', entries.len(), out);
    for (key, value) in entries {
        encode_text(key, out);
        encode_value(value, out).map_err(|error| format!("{key}: {error}"))?;
    }
    Ok(())
}

fn encode_value(value: &Value, out: &mut Vec<u8>) -> Result<(), String> {
    match value {
        Value::String(text) => encode_text(text, out),
        Value::Integer(number) => {
            out.push(b'i');
            out.extend_from_slice(&number.to_le_bytes());
        }
        Value::Boolean(flag) => out.extend_from_slice(&[b'b', u8::from(*flag)]),
        Value::Array(items) => {
            encode_length(b'a', items.len(), out);
            items.iter().try_for_each(|item| encode_value(item, out))?;
        }
        Value::Table(table) => encode_table(table, out)?,
        Value::Float(_) | Value::Datetime(_) => {
            return Err(WHOLE.to_owned());
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn hash(text: &str) -> Hash {
        let mut files = Files::default();
        files.read::<Table>("units.toml", text).unwrap();
        files.hash()
    }

    #[test]
    fn only_keys_and_values_reach_the_hash() {
        let plain = hash("[knight]\nhp = 120\nattack = 12\n");
        let dressed = "# a comment\r\n[knight]\r\ntitle = 'Sir'\r\nattack = 12\r\nhp   = 120.00";
        assert_eq!(hash(dressed), plain);
        assert_ne!(hash("[knight]\nhp = 120\nattack = 13\n"), plain);
        assert_ne!(hash("[squire]\nhp = 120\nattack = 12\n"), plain);
    }

    /// The expected value comes from Python's `blake3`, following `docs/format.md`.
    #[test]
    fn the_hash_is_pinned() {
        let mut files = Files::default();
        files.read::<Table>("a.toml", "tags = ['x', true]\nhp = -5").unwrap();
        let expected = "79de932909bf5526c9a150aebdc5770922c9801026e10ccf3a30010678f1470b";
        assert_eq!(files.hash().to_string(), expected);
    }

    #[test]
    fn a_table_named_like_display_text_is_still_hashed() {
        assert_ne!(hash("[lore]\nhp = 1"), hash("[lore]\nhp = 2"));
    }

    #[test]
    fn faults_name_their_place() {
        let read = |text| Files::default().read::<BTreeMap<String, u8>>("a.toml", text);
        assert!(read("hp = 1.5").unwrap_err().to_string().starts_with("a.toml: line 1: content"));
        assert!(read("\nhp = 300").unwrap_err().to_string().contains("line 2"));
    }
}
