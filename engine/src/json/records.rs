//! A text of JSON values, one after another: one a line, indented, or with commas between them.

use serde::de::{DeserializeSeed, IgnoredAny};
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use super::{BYTE_ORDER_MARK, Budget};
use crate::limits::Exceeded;

/// Why a record was refused.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RecordError {
    /// The text ends in the middle of it.
    #[error("{0}")]
    Cut(String),
    /// It is not JSON, or parsers would disagree on its meaning.
    #[error("{0}")]
    Bad(String),
    /// It is too long, too deep, or has too many values.
    #[error(transparent)]
    Limit(Exceeded),
}

/// The length of what `text` begins with that may stand between records: white space, commas and
/// byte order marks.
pub fn gap(text: &[u8]) -> usize {
    let mut rest = text;
    while let [b' ' | b'\t' | b'\r' | b'\n' | b'\x0c' | b',', after @ ..]
    | [0xef, 0xbb, 0xbf, after @ ..] = rest
    {
        rest = after;
    }
    text.len() - rest.len()
}

/// Each record of a text that begins on line `line`, with the line on which it begins. A record
/// has at most `most` bytes. An error is the last item.
pub fn records(
    text: &[u8],
    line: u64,
    most: usize,
) -> impl Iterator<Item = (u64, Result<Value, RecordError>)> {
    read::<true>(text, line, most)
}

/// [`records`] of a whole text that may be of any length and hold any number, as a game's state may.
/// Only the values in each are counted.
pub fn unbounded_records(text: &[u8]) -> impl Iterator<Item = (u64, Result<Value, RecordError>)> {
    read::<false>(text, 1, usize::MAX)
}

/// One of the [`raw_records`]. It is well formed, but nothing has been built from it.
#[derive(Debug, Clone, Copy)]
pub struct RawRecord<'a> {
    /// Its text.
    pub text: &'a [u8],
    /// The line on which it begins.
    pub line: u64,
    before: &'a [u8],
}

impl RawRecord<'_> {
    /// Its value, as [`unbounded_records`] would give it.
    pub fn parse(&self) -> Result<Value, RecordError> {
        let read =
            Record::<false>::deserialize(&mut serde_json::Deserializer::from_slice(self.text));
        let read = read.map_err(|error| RecordError::Bad(placed(&error, self.before, self.line)));
        read.and_then(|Record(it)| it.map_err(RecordError::Limit))
    }
}

/// [`unbounded_records`] for a reader that builds only some of them. The first has at most `most` bytes.
pub fn raw_records(
    text: &[u8],
    most: usize,
) -> impl Iterator<Item = (u64, Result<RawRecord<'_>, RecordError>)> {
    let mut cursor = Cursor::new(text, 1);
    let mut most = Some(most);
    std::iter::from_fn(move || {
        let read = cursor.next::<IgnoredAny>(most.take().unwrap_or(usize::MAX))?;
        Some((cursor.line, read.map(|(_, record)| record)))
    })
}

fn read<const BOUNDED: bool>(
    text: &[u8],
    line: u64,
    most: usize,
) -> impl Iterator<Item = (u64, Result<Value, RecordError>)> {
    let mut cursor = Cursor::new(text, line);
    std::iter::from_fn(move || {
        let read = cursor.next::<Record<BOUNDED>>(most)?;
        let read = read.and_then(|(Record(it), _)| it.map_err(RecordError::Limit));
        if read.is_err() {
            cursor.end = cursor.text.len();
        }
        Some((cursor.line, read))
    })
}

/// The place of the latest record in a text.
struct Cursor<'a> {
    text: &'a [u8],
    line: u64,
    start: usize,
    end: usize,
}

impl<'a> Cursor<'a> {
    fn new(text: &'a [u8], line: u64) -> Self {
        let text = text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(text).trim_ascii_end();
        Self { text, line, start: 0, end: 0 }
    }

    /// Reads the next record, of at most `most` bytes. After an error there is no other.
    fn next<T: Deserialize<'a>>(
        &mut self,
        most: usize,
    ) -> Option<Result<(T, RawRecord<'a>), RecordError>> {
        let next = self.end + gap(&self.text[self.end..]);
        self.line += self.text[self.start..next].iter().filter(|&&it| it == b'\n').count() as u64;
        self.start = next;
        let line = self.line;
        let (before, rest) = self.text.split_at(next);
        let held = &rest[..rest.len().min(most)];
        let mut values = serde_json::Deserializer::from_slice(held).into_iter::<T>();
        // A value takes far more memory than its text, so one that is too long is not built.
        let skimmed = (held.len() < rest.len())
            .then(|| IgnoredAny::deserialize(&mut serde_json::Deserializer::from_slice(held)));
        let read = match skimmed {
            Some(Err(error)) if error.is_eof() => Err(error),
            _ => values.next()?,
        };
        self.end = if read.is_ok() { next + values.byte_offset() } else { self.text.len() };
        let record = RawRecord { text: &self.text[next..self.end], line, before };
        let refusal = |error: serde_json::Error| match error.is_eof() {
            true if held.len() < rest.len() => {
                RecordError::Limit(Exceeded { what: "bytes in a record", limit: most })
            }
            true => RecordError::Cut(placed(&error, before, line)),
            false => RecordError::Bad(placed(&error, before, line)),
        };
        Some(read.map(|value| (value, record)).map_err(refusal))
    }
}

/// The parser counts from the start of the record, which is on `line` and follows `before`.
fn placed(error: &serde_json::Error, before: &[u8], line: u64) -> String {
    let message = error.to_string();
    let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
    match error.line() as u64 {
        0 | 1 => {
            let indent = before.iter().rev().take_while(|&&byte| byte != b'\n').count();
            format!("{cause} at column {}", indent + error.column())
        }
        nth => format!("{cause} at line {} column {}", line + nth - 1, error.column()),
    }
}

struct Record<const BOUNDED: bool>(Result<Value, Exceeded>);

impl<'de, const BOUNDED: bool> Deserialize<'de> for Record<BOUNDED> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let budget = Budget::new(BOUNDED);
        let read = budget.at(0).deserialize(deserializer);
        budget.exceeded.take().map_or_else(|| read.map(Ok), |limit| Ok(Err(limit))).map(Self)
    }
}
