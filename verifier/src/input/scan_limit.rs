//! Stops reading a stream in which no log ever ends, such as an endless pipe of junk.

use std::io::{self, Read};
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use reprise_core::limits::{self, Exceeded, RUN_BYTES};
use reprise_core::log::Malformed;

/// How many bytes may be read in search of the next log's end. It is enough to get past a log of twice the
/// size limit, and reading it takes about a second at worst.
const REACH: usize = 3 * RUN_BYTES;
const WHAT: &str = "bytes between the ends of two logs";

/// Counts what is read of a stream since the last log was handed out.
#[derive(Clone, Default)]
pub(super) struct ScanLimit(Arc<AtomicUsize>);

impl ScanLimit {
    /// `input`, which fails once too much of it is read without a [`reset`](Self::renew).
    pub(super) fn apply_to<R: Read>(&self, input: R) -> impl Read + use<R> {
        Limited { input, scan_limit: self.clone() }
    }

    pub(super) fn reset(&self) {
        self.0.store(0, Relaxed);
    }

    pub(super) fn check(&self) -> Result<(), Exceeded> {
        limits::check(self.0.load(Relaxed), REACH, WHAT)
    }
}

/// The error that stands for all the unread rest of the stream.
pub(super) fn refusal() -> Malformed {
    let limit = Exceeded::new(REACH, WHAT);
    Malformed::new("limit", format_args!("{limit}, so the rest of the input is not read"))
}

struct Limited<R> {
    input: R,
    scan_limit: ScanLimit,
}

impl<R: Read> Read for Limited<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.scan_limit.check().map_err(io::Error::other)?;
        let count = self.input.read(buffer)?;
        self.scan_limit.0.fetch_add(count, Relaxed);
        Ok(count)
    }
}
