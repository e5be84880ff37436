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

fn read<const BOUNDED: bool>(
    text: &[u8],
    mut line: u64,
    most: usize,
) -> impl Iterator<Item = (u64, Result<Value, RecordError>)> {
    let text = text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(text).trim_ascii_end();
    let mut start = 0;
    let mut end = 0;
    std::iter::from_fn(move || {
        let next = end + gap(&text[end..]);
        line += text[start..next].iter().filter(|&&byte| byte == b'\n').count() as u64;
        start = next;
        let (before, rest) = text.split_at(start);
        let held = &rest[..rest.len().min(most)];
        let mut values = serde_json::Deserializer::from_slice(held).into_iter::<Record<BOUNDED>>();
        // A value takes far more memory than its text, so one that is too long is not built.
        let skimmed = (held.len() < rest.len())
            .then(|| IgnoredAny::deserialize(&mut serde_json::Deserializer::from_slice(held)));
        let read = match skimmed {
            Some(Err(error)) if error.is_eof() => Err(error),
            _ => values.next()?,
        };
        let is_whole = matches!(read, Ok(Record(Ok(_))));
        end = if is_whole { start + values.byte_offset() } else { text.len() };
        let refusal = |error: serde_json::Error| match error.is_eof() {
            true if held.len() < rest.len() => {
                RecordError::Limit(Exceeded { what: "bytes in a record", limit: most })
            }
            true => RecordError::Cut(placed(&error, before, line)),
            false => RecordError::Bad(placed(&error, before, line)),
        };
        Some((line, read.map_err(refusal).and_then(|Record(it)| it.map_err(RecordError::Limit))))
    })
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
