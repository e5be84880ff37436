//! Splits a stream into binary logs.
//!
//! Each binary log begins with the same magic bytes, and ends where they next occur, so a truncated log
//! cannot swallow its neighbour. A seed or a command may contain those bytes by chance, so they are ignored
//! inside a log whose hash chain is intact.

use std::io::{self, Read};

use memchr::memmem;
use reprise_core::limits::RUN_BYTES;
use reprise_core::log::Chunk;
use reprise_core::log::binary::{self, MAGIC};

use super::window::Window;

/// Enough to hold the longest log and see what follows it.
const WINDOW: usize = RUN_BYTES + MAGIC.len() + 1;

pub(super) struct Logs<R> {
    window: Window<R>,
    /// How many bytes have been parsed past a magic without finding an intact log. This is capped, because
    /// nested false starts would make the work quadratic.
    wasted: u64,
}

impl<R: Read> Logs<R> {
    pub(super) fn new(input: R) -> Self {
        Self { window: Window::new(input), wasted: 0 }
    }

    /// How far it is to the next magic after `from`, or to the end. `None` if beyond the window.
    fn next_magic(&mut self, from: usize) -> io::Result<Option<usize>> {
        loop {
            let ahead = self.window.ahead();
            if let Some(found) = memmem::find(ahead.get(from..).unwrap_or_default(), MAGIC) {
                return Ok(Some(from + found));
            } else if self.window.ended {
                return Ok(Some(ahead.len()));
            } else if ahead.len() >= WINDOW {
                return Ok(None);
            }
            self.window.fill((ahead.len() * 2).clamp(64 << 10, WINDOW))?;
        }
    }

    /// The length of the next chunk, given the distance to the next magic.
    fn length(&mut self, magic: usize) -> io::Result<usize> {
        let candidate = &self.window.ahead()[..magic];
        if let Ok(seal) = binary::find_seal(candidate) {
            // A record after the seal belongs to this log, which is then `tampered`. Any other bytes there
            // are a chunk of their own.
            let overrun = binary::begins_with_record(&candidate[seal.end..]);
            return Ok(if overrun { magic } else { seal.end });
        }
        if !candidate.starts_with(MAGIC) || self.wasted > 8 * (self.window.offset + WINDOW as u64) {
            return Ok(magic);
        }
        self.window.fill(WINDOW)?;
        let ahead = self.window.ahead();
        let seal = match binary::find_seal(ahead) {
            Ok(seal) => seal,
            Err(records) => {
                self.wasted += records as u64;
                return Ok(magic);
            }
        };
        // The chain does not cover the claim. A log that is truncated inside its claim can therefore look
        // intact, with the next log's first bytes as the claim's end.
        let (whole, after) = ahead.split_at(seal.end);
        let last = &ahead[seal.start..ahead.len().min(seal.end + MAGIC.len() - 1)];
        let ends_well =
            after.is_empty() || after.starts_with(MAGIC) || memmem::find(last, MAGIC).is_none();
        let is_whole = binary::read(whole, 0)
            .is_ok_and(|log| log.seal.as_ref().is_some_and(|seal| seal.head == log.head()));
        if ends_well && is_whole {
            let overrun = binary::begins_with_record(after);
            let end = if overrun { self.next_magic(seal.end)? } else { Some(seal.end) };
            return Ok(end.unwrap_or(WINDOW));
        }
        self.wasted += seal.end as u64;
        Ok(magic)
    }

    fn next_chunk(&mut self) -> io::Result<Option<Chunk>> {
        let magic = self.next_magic(1)?;
        if self.window.ahead().is_empty() {
            return Ok(None);
        }
        let length = self.length(magic.unwrap_or(WINDOW))?;
        let bytes = self.window.ahead()[..length.min(RUN_BYTES + 1)].to_vec();
        let chunk = Chunk::new(bytes, self.window.offset);
        if magic.is_none() && length == WINDOW {
            self.skip_to_magic()?;
        } else {
            self.window.take(length);
        }
        Ok(Some(chunk))
    }

    /// Skips input that is longer than the window and holds no magic.
    fn skip_to_magic(&mut self) -> io::Result<()> {
        loop {
            self.window.take(self.window.ahead().len() - MAGIC.len());
            if let Some(magic) = self.next_magic(0)? {
                self.window.take(magic);
                return Ok(());
            }
        }
    }
}

impl<R: Read> Iterator for Logs<R> {
    type Item = io::Result<Chunk>;

    fn next(&mut self) -> Option<Self::Item> {
        self.next_chunk().transpose()
    }
}
