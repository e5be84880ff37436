//! Finds where a record of a text log ends, and its kind, without building it.

use std::fmt;
use std::sync::LazyLock;

use memchr::memmem::Finder;
use memchr::{memchr, memchr_iter};
use reprise_core::log::text::Kind;
use serde::de::{Deserialize, Deserializer, IgnoredAny, MapAccess, Visitor};

pub(super) const HEADER_KEY: &[u8] = b"\"reprise\"";
const SEAL_KEY: &[u8] = b"\"claim\"";
/// How far [`plain_event`] and [`begins_header`] look.
pub(super) const LOOKAHEAD: usize = 1024;

/// The length of a short line that is laid out as an event, and can hold no header or seal. Most
/// lines are such, and need no parsing here.
pub(super) fn plain_event(text: &[u8]) -> Option<usize> {
    static KEYS: LazyLock<[Finder<'_>; 2]> =
        LazyLock::new(|| [HEADER_KEY, SEAL_KEY].map(Finder::new));
    if !text.starts_with(b"{\"by\":") {
        return None;
    }
    let line = text[..memchr(b'\n', &text[..text.len().min(LOOKAHEAD)])?].trim_ascii_end();
    (line.ends_with(b"}") && KEYS.iter().all(|key| key.find(line).is_none())).then_some(line.len())
}

/// Whether `text` begins as a header does. A label may be named `reprise` too, and its value is text.
pub(super) fn begins_header(text: &[u8]) -> bool {
    let mut rest = &text[..text.len().min(LOOKAHEAD)];
    for mark in [b"{", HEADER_KEY] {
        let Some(after) = rest.strip_prefix(mark) else { return false };
        rest = after.trim_ascii_start();
    }
    !rest.strip_prefix(b":").is_some_and(|value| value.trim_ascii_start().starts_with(b"\""))
}

/// The length and the keys of the object that `text` begins with, or else how far it is JSON.
pub(super) fn object(text: &[u8]) -> Result<(usize, Keys), usize> {
    let mut values = serde_json::Deserializer::from_slice(text).into_iter();
    let keys = values.next().ok_or(0_usize)?.map_err(|error: serde_json::Error| {
        let line = error.line().checked_sub(2).and_then(|nth| memchr_iter(b'\n', text).nth(nth));
        line.map_or(0, |end| end + 1) + error.column()
    })?;
    Ok((values.byte_offset(), keys))
}

/// Which of the keys that tell a record's kind an object has.
#[derive(Default)]
pub(super) struct Keys {
    /// Whether `reprise` is there, and a number.
    pub(super) has_format: bool,
    reprise: bool,
    by: bool,
    claim: bool,
}

impl Keys {
    /// The record's kind, by the same rule as [`Kind::of`].
    pub(super) fn kind(&self) -> Option<Kind> {
        [(self.reprise, Kind::Header), (self.by, Kind::Event), (self.claim, Kind::Seal)]
            .into_iter()
            .find_map(|(has, kind)| has.then_some(kind))
    }
}

#[derive(serde::Deserialize)]
#[serde(field_identifier, rename_all = "lowercase")]
enum Key {
    Reprise,
    By,
    Claim,
    #[serde(other)]
    Other,
}

impl<'de> Deserialize<'de> for Keys {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self::default())
    }
}

impl<'de> Visitor<'de> for Keys {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a record")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(key) = map.next_key()? {
            match key {
                Key::Reprise => {
                    let format = map.next_value::<&serde_json::value::RawValue>()?.get();
                    self.has_format = format.starts_with(|it: char| it.is_ascii_digit());
                    self.reprise = true;
                    continue;
                }
                Key::By => self.by = true,
                Key::Claim => self.claim = true,
                Key::Other => {}
            }
            map.next_value::<IgnoredAny>()?;
        }
        Ok(self)
    }
}
