//! Ends a stream in which no log ends, as it may never end by itself.

use std::io::{self, Read};
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use reprise_core::limits::{self, Exceeded, RUN_BYTES};
use reprise_core::log::Malformed;

/// How far the next log is looked for. A log of twice the limit so keeps its neighbours, and
/// passing over this much takes about a second at worst.
const REACH: usize = 3 * RUN_BYTES;
const WHAT: &str = "bytes between the ends of two logs";

/// Counts what is read of a stream since the last log was handed out.
#[derive(Clone, Default)]
pub(super) struct Leash(Arc<AtomicUsize>);

impl Leash {
    /// `input`, which fails once too much of it is read without a [`renew`](Self::renew).
    pub(super) fn hold<R: Read>(&self, input: R) -> impl Read + use<R> {
        Held { input, leash: self.clone() }
    }

    pub(super) fn renew(&self) {
        self.0.store(0, Relaxed);
    }

    pub(super) fn check(&self) -> Result<(), Exceeded> {
        limits::check(self.0.load(Relaxed), REACH, WHAT)
    }
}

/// Why the rest of a stream has one verdict.
pub(super) fn refusal() -> Malformed {
    let limit = Exceeded::new(REACH, WHAT);
    Malformed::new("limit", format_args!("{limit}, so the rest of the input is not read"))
}

struct Held<R> {
    input: R,
    leash: Leash,
}

impl<R: Read> Read for Held<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.leash.check().map_err(io::Error::other)?;
        let count = self.input.read(buffer)?;
        self.leash.0.fetch_add(count, Relaxed);
        Ok(count)
    }
}
