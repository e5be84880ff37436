//! Splits a stream into logs. Their format is detected from the bytes, never from a file's name.

mod binary;
mod decoding;
mod foreign;
mod scan;
mod scan_limit;
mod text;
mod window;

use std::io::{self, BufReader, Cursor, Read};

pub use encoding_rs::Encoding;
use memchr::memmem;
use reprise_core::json::{self, BYTE_ORDER_MARK};
use reprise_core::limits::{JSON_NUMBER, LINE_BYTES, NAME_BYTES, PLAYERS};
use reprise_core::log::binary::MAGIC;
use reprise_core::log::{self, Chunk, Malformed, ReadError, UnverifiedLog};
use reprise_core::{Registry, Ruleset};

use self::decoding::Sampled;
pub use self::decoding::{decode, decoded};
use self::scan_limit::ScanLimit;

/// The replacement character, which a decoder writes for bytes that are invalid in their encoding.
const REPLACEMENT: &[u8] = "\u{fffd}".as_bytes();
/// The prefix of the [`place`](Entry::place) of an entry that had such invalid bytes.
const LOSSY: &str = "lossy ";

/// One log of a stream, not yet parsed. Splitting is cheap, so the parsing can be spread over threads.
#[derive(Debug, Clone)]
pub struct Entry {
    form: Form,
    chunk: Chunk,
}

#[derive(Debug, Clone)]
enum Form {
    Binary,
    Text,
    Notation(Box<Ruleset>),
    /// The rest of a stream in which no log ends. It has no bytes.
    Unread,
}

impl Entry {
    /// The log's header, if the log can be read.
    pub fn header(&self, registry: &Registry) -> Option<reprise_core::log::Header> {
        Some(reprise_core::catch_panic(|| self.read(registry).ok()).ok()??.header)
    }

    /// The players that a text log's header names. They can be read even if this build lacks its rules.
    pub(crate) fn named_players(&self) -> Option<Vec<String>> {
        let Chunk { bytes, start, .. } = matches!(self.form, Form::Text).then_some(&self.chunk)?;
        let (_, header) = json::records(bytes, *start, LINE_BYTES).next()?;
        let players: Vec<String> =
            serde_json::from_value(header.ok()?.get_mut("players")?.take()).ok()?;
        (players.len() <= PLAYERS && players.iter().all(|name| name.len() <= NAME_BYTES))
            .then_some(players)
    }

    /// Bytes that are known to be one binary log.
    pub fn binary(bytes: Vec<u8>) -> Self {
        Self { form: Form::Binary, chunk: Chunk::new(bytes, 0) }
    }

    /// The one log that `bytes` hold, in any form. None if they hold several.
    pub fn only(bytes: &[u8], registry: &Registry) -> Option<Self> {
        let mut logs = split(bytes, registry);
        logs.next()?.ok().filter(|_| logs.next().is_none())
    }

    /// Its form and where it began in its stream, such as `text 41`. With that, another process
    /// reads its bytes as this one would, and cites the same lines.
    pub fn place(&self) -> String {
        let form = match &self.form {
            Form::Binary => "binary",
            Form::Text => "text",
            Form::Notation(_) => self.extension(),
            Form::Unread => "unread",
        };
        format!("{}{form} {}", if self.chunk.lossy { LOSSY } else { "" }, self.chunk.start)
    }

    /// The file extension of its format.
    pub(crate) fn extension(&self) -> &str {
        match &self.form {
            Form::Binary | Form::Unread => "rpl",
            Form::Text => "jsonl",
            Form::Notation(ruleset) => ruleset.notation().map_or("", |it| it.extension()),
        }
    }

    /// The entry that had these bytes and this [`place`](Self::place), if the form is known here.
    pub fn placed(bytes: &[u8], place: &str, registry: &Registry) -> Option<Self> {
        let lossy = place.strip_prefix(LOSSY);
        let (form, start) = lossy.unwrap_or(place).rsplit_once(' ')?;
        let start = start.parse().ok().filter(|&start| start <= JSON_NUMBER)?;
        let reads = |it: &&Ruleset| it.notation().is_some_and(|it| it.extension() == form);
        let form = match form {
            "binary" => Form::Binary,
            "text" => Form::Text,
            "unread" => Form::Unread,
            _ => {
                let newest = registry.iter().filter(reads).max_by_key(|it| it.identity().version);
                Form::Notation(Box::new(newest?.clone()))
            }
        };
        let mut chunk = Chunk::new(bytes.to_vec(), start);
        chunk.lossy = lossy.is_some();
        Some(Self { form, chunk })
    }

    /// The name of the encoding in which it is read, if that has to be guessed.
    pub fn guess_encoding(&mut self) -> Option<&'static str> {
        let Form::Notation(ruleset) = &self.form else { return None };
        self.chunk.guessed_encoding = ruleset.notation()?.guessed_encoding(&self.chunk);
        self.chunk.guessed_encoding
    }

    /// The log as it was handed in.
    pub fn bytes(&self) -> &[u8] {
        &self.chunk.bytes
    }

    /// How many bytes it holds.
    pub fn size(&self) -> usize {
        self.chunk.bytes.len()
    }

    /// The log as it was handed in.
    pub fn into_bytes(self) -> Vec<u8> {
        self.chunk.bytes
    }

    /// In a text log, the line on which an event begins. Event 0 is the header.
    pub(crate) fn line(&self, event: u32) -> Option<u64> {
        let Chunk { bytes, start, .. } = matches!(self.form, Form::Text).then_some(&self.chunk)?;
        json::records(bytes, *start, LINE_BYTES).nth(event as usize).map(|(line, _)| line)
    }

    /// Reads the log, without judging it.
    pub fn read(&self, registry: &Registry) -> Result<UnverifiedLog, ReadError> {
        let Chunk { bytes, start, .. } = &self.chunk;
        let notation = match &self.form {
            Form::Text if self.chunk.lossy => {
                let cause = "the log has bytes that are no character in its encoding";
                return Err(Malformed::at_line(*start, "bad_encoding", cause).into());
            }
            Form::Text => return log::text::read(bytes, *start, registry),
            Form::Notation(ruleset) => ruleset.notation(),
            Form::Binary => None,
            Form::Unread => return Err(scan_limit::refusal().into()),
        };
        if let Some(notation) = notation {
            return Ok(notation.read(&self.chunk)?);
        }
        if *start == 0
            && !bytes.starts_with(MAGIC)
            && let Some(advice) = foreign::advice(bytes)
        {
            return Err(Malformed::new("not_a_log", advice).into());
        }
        log::binary::read(bytes, *start)
    }
}

type Chunks<'a> = Box<dyn Iterator<Item = io::Result<Chunk>> + Send + 'a>;

/// The logs of a stream, in order and in bounded memory.
///
/// There is always at least one item. Input that is not a log becomes an entry too, so all of it gets a
/// verdict. An I/O error is the last item. If no log ends within 24 MiB, one last entry stands for all the
/// rest.
pub fn split<'a>(
    input: impl Read + Send + 'a,
    registry: &'a Registry,
) -> impl Iterator<Item = io::Result<Entry>> + Send + 'a {
    split_in(input, None, registry)
}

/// [`split`], for text in a known encoding. A byte order mark outranks it, and a binary log or a
/// text log in UTF-8 is read as it is.
pub fn split_in<'a>(
    input: impl Read + Send + 'a,
    encoding: Option<&'static Encoding>,
    registry: &'a Registry,
) -> impl Iterator<Item = io::Result<Entry>> + Send + 'a {
    let scan_limit = ScanLimit::default();
    let (form, mut chunks) = open(Box::new(input), encoding, &scan_limit, registry)
        .unwrap_or_else(|error| (Form::Binary, Box::new(std::iter::once(Err(error)))));
    let mut any = false;
    let mut ended = false;
    std::iter::from_fn(move || {
        let next = if ended { None } else { chunks.next() };
        ended = !matches!(next, Some(Ok(_)));
        let first = !std::mem::replace(&mut any, true);
        match next {
            None if first => Some(Ok(Entry::binary(Vec::new()))),
            Some(Err(_)) if scan_limit.check().is_err() => {
                Some(Ok(Entry { form: Form::Unread, ..Entry::binary(Vec::new()) }))
            }
            next => {
                scan_limit.reset();
                Some(next?.map(|chunk| Entry { form: form.clone(), chunk }))
            }
        }
    })
}

fn open<'a>(
    input: Box<dyn Read + Send + 'a>,
    encoding: Option<&'static Encoding>,
    scan_limit: &ScanLimit,
    registry: &'a Registry,
) -> io::Result<(Form, Chunks<'a>)> {
    let Sampled { start, rest, is_converted } = Sampled::new(input, encoding)?;
    let (form, chunks) = cut(start, rest, scan_limit, registry);
    let note_loss = move |mut chunk: Chunk| {
        chunk.lossy = is_converted && memmem::find(&chunk.bytes, REPLACEMENT).is_some();
        chunk
    };
    Ok((form, Box::new(chunks.map(move |chunk| chunk.map(note_loss)))))
}

/// The form of a stream that begins with `sample`, and its logs.
fn cut<'a>(
    sample: Vec<u8>,
    input: Box<dyn Read + Send + 'a>,
    scan_limit: &ScanLimit,
    registry: &'a Registry,
) -> (Form, Chunks<'a>) {
    let rest = |sample| BufReader::new(Cursor::new(sample).chain(scan_limit.apply_to(input)));
    let contains = |needle: &[u8]| memmem::find(&sample, needle).is_some();
    if !sample.starts_with(MAGIC) && !begins_as_json(&sample) {
        let notations = registry.iter().filter_map(|each| Some((each, each.notation()?)));
        let detected = notations.filter(|(_, notation)| notation.detect(&sample));
        if let Some((ruleset, notation)) = detected.max_by_key(|(each, _)| each.identity().version)
        {
            let form = Form::Notation(Box::new(ruleset.clone()));
            return (form, notation.split(Box::new(rest(sample))));
        }
    }
    // A file whose first log is damaged at its very start may still hold others.
    let is_text = begins_as_json(&sample) || (!contains(MAGIC) && contains(scan::HEADER_KEY));
    if is_text {
        (Form::Text, Box::new(text::Logs::new(rest(sample))))
    } else {
        (Form::Binary, Box::new(binary::Logs::new(rest(sample))))
    }
}

/// Whether the text begins with an object's first key, perhaps in arrays. A PGN comment also begins
/// with a brace.
fn begins_as_json(sample: &[u8]) -> bool {
    let text = sample.strip_prefix(BYTE_ORDER_MARK).unwrap_or(sample);
    let mut marks =
        text.iter().filter(|byte| !byte.is_ascii_whitespace()).skip_while(|&&byte| byte == b'[');
    matches!((marks.next(), marks.next()), (Some(b'{'), Some(b'"')))
}
