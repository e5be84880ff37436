//! Splits a stream into text logs. Each begins at a header, and ends at its seal.
//!
//! Records may be indented, and may be inside JSON arrays. A chunk is a slice of the input without the
//! brackets around it, so its parser reports the right line numbers. After damage, every `{` is tried as a
//! new start, so a damaged log does not swallow the next.

use std::io::{self, Read};

use memchr::{memchr, memchr_iter, memchr2, memmem};
use reprise_core::json;
use reprise_core::limits::{JSON_DEPTH, LINE_BYTES, RUN_BYTES};
use reprise_core::log::Chunk;
use reprise_core::log::text::Kind;

use super::scan::{self, LOOKAHEAD};
use super::window::Window;

/// How much is read at a time.
const CHUNK: usize = 32 << 10;
/// A parse that fails costs about as much as reading this many bytes, however soon it fails.
const FALSE_START: usize = 64;

/// What comes next in the stream.
#[derive(Clone, Copy, PartialEq)]
enum Item {
    Gap,
    Open,
    Close,
    Record(Kind),
    /// It begins as a header does, and is not JSON.
    BrokenHeader,
    Junk,
}

/// What the next item follows.
#[derive(Clone, Copy, PartialEq)]
enum After {
    /// A record or a bracket.
    Record,
    /// Junk that ends a line, or an item of an array.
    Junk,
    /// Other junk: an object here is a part of a damaged record, unless it is a header.
    Key,
}

/// The progress of the log that is being collected.
#[derive(Default)]
struct Progress {
    begun: bool,
    sealed: bool,
    /// Whether a line end or a comma has followed its last record.
    separated: bool,
    /// Whether it has been handed out as too long, so that the rest is passed over.
    refused: bool,
}

pub(super) struct Logs<R> {
    window: Window<R>,
    line: u64,
    log: Progress,
    after: After,
    /// The line of each `[` that is still open.
    arrays: Vec<u64>,
    /// Whether an earlier chunk is damaged. It may have swallowed brackets, so they no longer have to
    /// balance.
    damaged: bool,
    /// Bytes parsed in vain. Nested false starts would otherwise make the work quadratic.
    wasted: u64,
}

impl<R: Read> Logs<R> {
    pub(super) fn new(input: R) -> Self {
        Self {
            window: Window::new(input),
            line: 1,
            log: Progress::default(),
            after: After::Record,
            arrays: Vec::new(),
            damaged: false,
            wasted: 0,
        }
    }

    /// The next item and its length.
    fn look(&mut self) -> io::Result<Option<(Item, usize)>> {
        if self.window.ahead().len() < LOOKAHEAD {
            self.window.fill(CHUNK)?;
        }
        let ahead = self.window.ahead();
        let Some((first, rest)) = ahead.split_first() else { return Ok(None) };
        if let length @ 1.. = json::gap(ahead) {
            return Ok(Some((Item::Gap, length)));
        }
        let next = rest[..rest.len().min(LOOKAHEAD)].trim_ascii_start().first();
        let may_open = (!self.log.begun || self.log.sealed) && self.arrays.len() < JSON_DEPTH;
        let may_close = self.after == After::Record && (self.damaged || !self.arrays.is_empty());
        Ok(Some(match (first, next) {
            (b'[', Some(b'[' | b'{')) if may_open => (Item::Open, 1),
            (b']', _) if may_close => (Item::Close, 1),
            (b'{', Some(b'"') | None) => self.object()?,
            _ => (Item::Junk, self.junk(1)),
        }))
    }

    /// How far it is to the first line end or `{` after `from`.
    fn junk(&self, from: usize) -> usize {
        let ahead = self.window.ahead();
        let rest = ahead.get(from..).unwrap_or_default();
        memchr2(b'\n', b'{', rest).map_or(ahead.len(), |found| from + found)
    }

    fn object(&mut self) -> io::Result<(Item, usize)> {
        if self.after == After::Record
            && let Some(length) = scan::plain_event(self.window.ahead())
        {
            return Ok((Item::Record(Kind::Event), length));
        }
        let reach = loop {
            let ahead = self.window.ahead();
            let held = &ahead[..ahead.len().min(LINE_BYTES)];
            match scan::object(held) {
                Ok((length, keys)) => {
                    let kind = keys.kind().filter(|_| self.after != After::Key || keys.has_format);
                    return Ok((kind.map_or(Item::Junk, Item::Record), length));
                }
                Err(reach) if reach < held.len() => break reach,
                Err(reach) if self.window.ended || held.len() == LINE_BYTES => break reach,
                Err(_) => self.window.fill(2 * held.len())?,
            }
        };
        self.wasted += (reach + FALSE_START) as u64;
        let is_spent = self.wasted > 4 * (self.window.offset + LINE_BYTES as u64);
        let length = self.junk(if is_spent { reach.saturating_sub(1).max(FALSE_START) } else { 1 });
        let is_header = scan::begins_header(self.window.ahead());
        Ok((if is_header { Item::BrokenHeader } else { Item::Junk }, length))
    }

    /// Whether the current log ends before the next item.
    fn ends_before(&self, item: Item) -> bool {
        match item {
            Item::Open | Item::Close | Item::Record(Kind::Header) | Item::BrokenHeader => true,
            // A record after the seal, or junk directly after it, stays in this log, so that this log fails.
            Item::Gap | Item::Record(_) => false,
            Item::Junk => {
                self.log.sealed && (self.log.separated || self.window.ahead().starts_with(b"{"))
            }
        }
    }

    /// Consumes an item, and adds to `chunk` whatever belongs to the current log.
    fn take(&mut self, item: Item, length: usize, chunk: &mut Chunk) {
        let text = &self.window.ahead()[..length];
        let mut kept = text;
        let log = &mut self.log;
        match item {
            Item::Gap => {
                let line_end = memchr(b'\n', text);
                log.separated |= line_end.is_some() || text.contains(&b',');
                if self.after == After::Key && log.separated {
                    self.after = After::Junk;
                }
                if !log.begun || log.sealed && chunk.bytes.ends_with(b"\n") {
                    kept = &[];
                } else if log.sealed {
                    kept = line_end.map_or(&[], |end| &text[..=end]);
                }
            }
            Item::Open | Item::Close => {
                match item {
                    Item::Open => self.arrays.push(self.line),
                    _ => drop(self.arrays.pop()),
                }
                kept = &[];
                self.after = After::Record;
            }
            Item::Record(_) | Item::BrokenHeader | Item::Junk => {
                if !log.begun {
                    chunk.start = self.line;
                }
                log.begun = true;
                log.separated = false;
                log.sealed |= item == Item::Record(Kind::Seal);
                self.after = match (item, text.trim_ascii_end().last()) {
                    (Item::Record(_), _) => After::Record,
                    (_, Some(b',' | b'[')) => After::Junk,
                    _ => After::Key,
                };
                self.damaged |= self.after != After::Record;
            }
        }
        if !log.refused {
            let room = RUN_BYTES + 1 - chunk.bytes.len();
            chunk.bytes.extend_from_slice(&kept[..kept.len().min(room)]);
        }
        self.line += memchr_iter(b'\n', text).count() as u64;
        self.window.take(length);
    }

    /// Skips the rest of an oversized log without parsing it. It stops one line's limit before the next
    /// header's key, since that header may begin there.
    fn skip_oversized(&mut self, chunk: &mut Chunk) -> io::Result<()> {
        loop {
            self.window.fill(2 * LINE_BYTES)?;
            let ahead = self.window.ahead();
            let key = memmem::find(ahead, scan::HEADER_KEY).unwrap_or(ahead.len());
            match key.saturating_sub(LINE_BYTES) {
                0 => return Ok(()),
                length => self.take(Item::Junk, length, chunk),
            }
        }
    }

    fn next_chunk(&mut self) -> io::Result<Option<Chunk>> {
        let mut chunk = Chunk::new(Vec::new(), 0);
        if self.log.refused {
            self.skip_oversized(&mut chunk)?;
        }
        loop {
            let next = self.look()?;
            if self.log.begun && next.is_none_or(|(item, _)| self.ends_before(item)) {
                let log = std::mem::take(&mut self.log);
                self.damaged |= !log.sealed;
                if !log.refused {
                    return Ok(Some(chunk));
                }
            }
            let Some((item, length)) = next else { break };
            self.take(item, length, &mut chunk);
            // An oversized log is handed out at once, because its end may never come.
            if chunk.bytes.len() > RUN_BYTES {
                self.log.refused = true;
                return Ok(Some(chunk));
            }
        }
        // An array that never closes may have lost logs at its end, so it yields one more entry, which fails.
        let open = std::mem::take(&mut self.arrays).pop().filter(|_| !self.damaged);
        Ok(open.map(|start| Chunk::new(b"[".to_vec(), start)))
    }
}

impl<R: Read> Iterator for Logs<R> {
    type Item = io::Result<Chunk>;

    fn next(&mut self) -> Option<Self::Item> {
        self.next_chunk().transpose()
    }
}
