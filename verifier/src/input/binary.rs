//! Cuts a stream of binary logs.
//!
//! A log ends where the next magic begins, so a cut or damaged log cannot swallow its neighbour.
//! A seed or a command may hold the magic's bytes too; those are passed over when they lie inside a
//! log whose chain is whole.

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
    /// Bytes spent on looking past a magic in vain. Nested false starts would otherwise make the
    /// work quadratic.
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

    /// The length of the next piece, given the distance to the next magic.
    fn length(&mut self, magic: usize) -> io::Result<usize> {
        let stretch = &self.window.ahead()[..magic];
        if let Ok(seal) = binary::find_seal(stretch) {
            // A record after the seal is a fault of this log. Anything else is a piece of its own.
            let overrun = binary::begins_with_record(&stretch[seal.end..]);
            return Ok(if overrun { magic } else { seal.end });
        }
        if !stretch.starts_with(MAGIC) || self.wasted > 8 * (self.window.offset + WINDOW as u64) {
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
        // The chain does not cover the claim, so a log cut there can run on into its neighbour.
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

    fn next_piece(&mut self) -> io::Result<Option<Chunk>> {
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

    /// Passes over a stretch that is longer than the window.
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
        self.next_piece().transpose()
    }
}
