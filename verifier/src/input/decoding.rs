//! Converts text to UTF-8, where a byte order mark or the user names its encoding.

use std::borrow::Cow;
use std::io::{self, Cursor, Read};

use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;
use memchr::memmem;
use reprise_core::log::binary::MAGIC;

use super::{begins_as_json, foreign};

/// How much of a stream decides its form.
const SAMPLE: usize = 16 << 10;

/// A text as UTF-8 without a byte order mark. One that has no mark, or is not what its mark says,
/// is left as it is.
pub fn decode(text: &[u8]) -> Cow<'_, [u8]> {
    match UTF_8.decode(text) {
        (Cow::Borrowed(decoded), _, false) => decoded.as_bytes().into(),
        (Cow::Owned(decoded), _, false) => decoded.into_bytes().into(),
        (_, _, true) => text.into(),
    }
}

/// A stream as UTF-8, if its byte order mark or `encoding` says what it is. Any other is left as
/// it is.
pub fn decoded<'a>(
    text: impl Read + Send + 'a,
    encoding: Option<&'static Encoding>,
) -> io::Result<impl Read + Send + 'a> {
    Sampled::new(Box::new(text), encoding)
        .map(|stream| Cursor::new(stream.start).chain(stream.rest))
}

/// A stream whose start has been read, to tell its form.
pub(super) struct Sampled<'a> {
    pub(super) start: Vec<u8>,
    pub(super) rest: Box<dyn Read + Send + 'a>,
    /// Whether it has been converted to UTF-8.
    pub(super) is_converted: bool,
}

impl<'a> Sampled<'a> {
    pub(super) fn new(
        mut input: Box<dyn Read + Send + 'a>,
        named: Option<&'static Encoding>,
    ) -> io::Result<Self> {
        let read_start = |input: &mut dyn Read| {
            let mut start = Vec::with_capacity(SAMPLE);
            input.take(SAMPLE as u64).read_to_end(&mut start).map(|_| start)
        };
        let start = read_start(&mut input)?;
        let encoding = match Encoding::for_bom(&start) {
            Some((marked, _)) if marked != UTF_8 || named.is_some() => Some(marked),
            _ => named,
        };
        // Binary logs may follow a damaged start.
        let is_as_written = || {
            memmem::find(&start, MAGIC).is_some()
                || begins_as_json(&start)
                || named.is_some_and(Encoding::is_ascii_compatible)
                    && foreign::advice(&start).is_some()
        };
        if encoding.is_none() || is_as_written() {
            return Ok(Self { start, rest: input, is_converted: false });
        }
        let whole = Cursor::new(start).chain(input);
        let mut decoder = DecodeReaderBytesBuilder::new().encoding(encoding).build(whole);
        Ok(Self { start: read_start(&mut decoder)?, rest: Box::new(decoder), is_converted: true })
    }
}
