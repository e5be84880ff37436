//! Writes JSON in which an integer above 2^53 is a string.

use std::fmt::Display;
use std::io::{self, Write};

use serde::Serialize;
use serde_json::ser::{CompactFormatter, Formatter};

use super::is_large_integer;
use crate::limits::JSON_NUMBER;

/// Compact JSON that JavaScript parses without rounding: an integer whose magnitude is above 2^53 is a
/// decimal string.
///
/// # Errors
///
/// If the value has no JSON form, such as a map whose keys are structs.
pub fn to_exact_vec<T: Serialize + ?Sized>(value: &T) -> serde_json::Result<Vec<u8>> {
    let mut text = Vec::with_capacity(128);
    write_exact(value, &mut text).map(|()| text)
}

/// Appends what [`to_exact_vec`] gives to `text`.
///
/// # Errors
///
/// As there.
pub fn write_exact<T: Serialize + ?Sized>(value: &T, text: &mut Vec<u8>) -> serde_json::Result<()> {
    let formatter = ExactFormatter { is_in_string: false };
    value.serialize(&mut serde_json::Serializer::with_formatter(text, formatter))
}

struct ExactFormatter {
    /// serde_json puts quotes around an integer that is a map's key, which then needs no more.
    is_in_string: bool,
}

impl ExactFormatter {
    fn needs_quotes(&self, magnitude: u128) -> bool {
        magnitude > JSON_NUMBER.into() && !self.is_in_string
    }
}

#[cold]
fn write_quoted<W: Write + ?Sized>(out: &mut W, integer: impl Display) -> io::Result<()> {
    write!(out, "\"{integer}\"")
}

impl Formatter for ExactFormatter {
    fn begin_string<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.is_in_string = true;
        CompactFormatter.begin_string(out)
    }

    fn end_string<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.is_in_string = false;
        CompactFormatter.end_string(out)
    }

    fn write_u64<W: Write + ?Sized>(&mut self, out: &mut W, value: u64) -> io::Result<()> {
        match self.needs_quotes(value.into()) {
            true => write_quoted(out, value),
            false => CompactFormatter.write_u64(out, value),
        }
    }

    fn write_i64<W: Write + ?Sized>(&mut self, out: &mut W, value: i64) -> io::Result<()> {
        match self.needs_quotes(value.unsigned_abs().into()) {
            true => write_quoted(out, value),
            false => CompactFormatter.write_i64(out, value),
        }
    }

    fn write_u128<W: Write + ?Sized>(&mut self, out: &mut W, value: u128) -> io::Result<()> {
        match self.needs_quotes(value) {
            true => write_quoted(out, value),
            false => CompactFormatter.write_u128(out, value),
        }
    }

    fn write_i128<W: Write + ?Sized>(&mut self, out: &mut W, value: i128) -> io::Result<()> {
        match self.needs_quotes(value.unsigned_abs()) {
            true => write_quoted(out, value),
            false => CompactFormatter.write_i128(out, value),
        }
    }

    /// The shortest text of an `f32` can be another number to a reader that has only `f64`.
    fn write_f32<W: Write + ?Sized>(&mut self, out: &mut W, value: f32) -> io::Result<()> {
        CompactFormatter.write_f64(out, value.into())
    }

    /// A `RawValue` is valid JSON that has been written already, so its integers are found in its text.
    fn write_raw_fragment<W: Write + ?Sized>(&mut self, out: &mut W, json: &str) -> io::Result<()> {
        let bytes = json.as_bytes();
        if !may_have_large_integer(bytes) {
            return out.write_all(bytes);
        }
        let mut written = 0;
        let mut start = 0;
        while start < bytes.len() {
            let end = start + token_length(&bytes[start..]);
            if json.get(start..end).is_some_and(is_large_integer) {
                out.write_all(&bytes[written..start])?;
                write_quoted(out, &json[start..end])?;
                written = end;
            }
            start = end;
        }
        out.write_all(&bytes[written..])
    }
}

/// Such an integer has at least 16 digits, so it covers nine bytes that begin at a multiple of eight.
fn may_have_large_integer(json: &[u8]) -> bool {
    json.windows(9).step_by(8).any(|bytes| bytes.iter().all(u8::is_ascii_digit))
}

/// The length of the string or number that `json` begins with, or else 1.
fn token_length(json: &[u8]) -> usize {
    match json {
        [b'"', ..] => {
            let mut at = 1;
            while let Some(&byte) = json.get(at).filter(|&&byte| byte != b'"') {
                at += if byte == b'\\' { 2 } else { 1 };
            }
            at + 1
        }
        [b'-' | b'0'..=b'9', ..] => {
            let is_in_number =
                |byte: &&u8| matches!(byte, b'0'..=b'9' | b'-' | b'+' | b'.' | b'e' | b'E');
            json.iter().take_while(is_in_number).count()
        }
        _ => 1,
    }
}
