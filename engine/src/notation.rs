//! A game's own file format, which `verify`, `import` and `state` read as they read a log.

use std::fmt::Display;
use std::io::{self, BufRead};

use crate::log::{Chunk, Log, Malformed, UnverifiedLog};

/// The reader, and perhaps the writer, of a format such as PGN.
pub trait Notation: Send + Sync {
    /// The usual file ending, without the dot. A search of a folder takes files that have it.
    fn extension(&self) -> &'static str;

    /// More endings that a search of a folder takes.
    fn other_extensions(&self) -> &'static [&'static str] {
        &[]
    }

    /// Whether a file that begins with these bytes is in this format.
    fn detect(&self, start: &[u8]) -> bool;

    /// Cuts a stream into one chunk for each game. Of a longer game it keeps only
    /// [`RUN_BYTES`](crate::limits::RUN_BYTES) plus one byte, which is enough to see that it is too
    /// long.
    fn split<'a>(
        &self,
        input: Box<dyn BufRead + Send + 'a>,
    ) -> Box<dyn Iterator<Item = io::Result<Chunk>> + Send + 'a>;

    /// Turns one game into a log that has no hashes yet. An illegal move is not an error here,
    /// because the verifier finds it.
    fn read(&self, chunk: &Chunk) -> Result<UnverifiedLog, Malformed>;

    /// The name of the encoding in which [`read`](Self::read) takes this game, if it has to guess.
    fn guessed_encoding(&self, _chunk: &Chunk) -> Option<&'static str> {
        None
    }

    /// Writes a log that has passed the verifier, so that several can be joined end to end.
    fn write(&self, _log: &Log) -> Result<Vec<u8>, Unwritable> {
        Err(Unwritable::new("its ruleset only reads that format"))
    }
}

/// Why a format cannot hold a log.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Unwritable(String);

impl Unwritable {
    /// From the cause, in words.
    pub fn new(cause: impl Display) -> Self {
        Self(cause.to_string())
    }
}
