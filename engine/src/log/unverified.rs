//! A log as it was handed in. It may be cut short, may lack its hashes, and has not been verified.

use std::fmt::Display;

use serde_json::Value;

use super::chain::Chain;
use super::{Action, Event, Forfeit, Header, Log, Seal};
use crate::{Hash, Unsupported};

/// What a reader makes of one log, in any form.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct UnverifiedLog {
    /// The header.
    pub header: Header,
    /// Every whole event before the seal.
    pub events: Vec<UnverifiedEvent>,
    /// The seal, if there is one.
    pub seal: Option<UnverifiedSeal>,
    /// Whether the input ends in the middle of a record.
    pub cut: bool,
    /// Whether an event or a second seal follows the seal.
    pub overrun: bool,
    /// For a log that was converted from another format such as PGN: the number of the first event
    /// that looks illegal, and where and how the file wrote it. It only improves the verdict's
    /// message, and never affects the verdict.
    pub source: Option<(u32, String)>,
}

/// An event whose state hash may be left out.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct UnverifiedEvent {
    /// What was done, and by whom.
    pub action: Action,
    /// The hash of the state afterwards, if given.
    pub state: Option<Hash>,
}

/// A seal whose count and head may be left out.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct UnverifiedSeal {
    /// The number of events, if given.
    pub events: Option<u32>,
    /// The head, if given.
    pub head: Option<Hash>,
    /// The outcome that the writer claims.
    pub claim: Claim,
}

/// A claimed outcome.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Claim {
    /// In the game's binary encoding.
    Encoded(Vec<u8>),
    /// A claim in JSON that is not an outcome of this game at all, and so is false however the run
    /// was played.
    Impossible(Value),
}

impl UnverifiedLog {
    /// A log with no events yet.
    pub fn new(header: Header) -> Self {
        Self { header, events: Vec::new(), seal: None, cut: false, overrun: false, source: None }
    }

    /// Puts the event's place in the original file in front of a message about it, if
    /// [`source`](Self::source) has that place.
    pub fn cite(&self, event: Option<u32>, message: String) -> String {
        match &self.source {
            Some((at, place)) if event == Some(*at) => format!("{place}: {message}"),
            _ => message,
        }
    }

    /// The forfeit that is its last event, if one is.
    pub fn forfeit(&self) -> Option<Forfeit> {
        match self.events.last()?.action {
            Action::Forfeit(forfeit) => Some(forfeit),
            Action::Command { .. } => None,
        }
    }

    /// The head of the events as given, if every one has its state hash.
    pub fn head(&self) -> Option<Hash> {
        self.head_from(self.header.id())
    }

    /// [`head`](Self::head), for a caller that has the run id already.
    pub fn head_from(&self, run: Hash) -> Option<Hash> {
        let mut chain = Chain::new(run);
        for event in &self.events {
            chain.link(&event.action, event.state.as_ref()?);
        }
        Some(chain.head())
    }

    /// The head after each event in turn, beginning with the run id as the head after none. It ends
    /// early at an event that has no state hash.
    pub fn heads(&self) -> impl Iterator<Item = Hash> {
        let mut chain = Chain::new(self.header.id());
        std::iter::once(chain.head()).chain(self.events.iter().map_while(move |event| {
            chain.link(&event.action, event.state.as_ref()?);
            Some(chain.head())
        }))
    }

    /// The same records as a [`Log`], if every hash is given and nothing follows the seal. The
    /// hashes are not checked.
    pub fn into_log(self) -> Option<Log> {
        let complete =
            |event: UnverifiedEvent| Some(Event { state: event.state?, action: event.action });
        let seal = match self.seal {
            None => None,
            Some(UnverifiedSeal { events, head, claim: Claim::Encoded(claim) })
                if !self.overrun =>
            {
                Some(Seal { events: events?, head: head?, claim })
            }
            Some(_) => return None,
        };
        let events = self.events.into_iter().map(complete).collect::<Option<_>>()?;
        Some(Log { header: self.header, events, seal })
    }
}

impl From<Event> for UnverifiedEvent {
    fn from(event: Event) -> Self {
        Self { action: event.action, state: Some(event.state) }
    }
}

impl From<Log> for UnverifiedLog {
    fn from(log: Log) -> Self {
        Self {
            events: log.events.into_iter().map(UnverifiedEvent::from).collect(),
            seal: log.seal.map(UnverifiedSeal::from),
            ..Self::new(log.header)
        }
    }
}

impl From<Seal> for UnverifiedSeal {
    fn from(seal: Seal) -> Self {
        Self { events: Some(seal.events), head: Some(seal.head), claim: Claim::Encoded(seal.claim) }
    }
}

/// The bytes of one log, cut from a stream that may hold many.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Chunk {
    /// The log. One that is too long is kept only up to a byte past the limit.
    pub bytes: Vec<u8>,
    /// Where it begins in the stream: a byte offset from 0 in a binary stream, and otherwise a
    /// line number from 1.
    pub start: u64,
    /// Whether some bytes were not valid in the stream's encoding, and were replaced by U+FFFD when
    /// it was converted to UTF-8.
    pub lossy: bool,
    /// The encoding that
    /// [`Notation::guessed_encoding`](crate::notation::Notation::guessed_encoding) has already
    /// found for these bytes, so that reading them need not guess again.
    pub guessed_encoding: Option<&'static str>,
}

impl Chunk {
    /// The log that begins at `start` in its stream.
    pub fn new(bytes: Vec<u8>, start: u64) -> Self {
        Self { bytes, start, lossy: false, guessed_encoding: None }
    }
}

/// Input that is not a log, or is past a limit.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
#[non_exhaustive]
pub struct Malformed {
    /// A stable word for the cause, such as `limit`.
    pub code: &'static str,
    /// The place and the cause.
    pub message: String,
}

impl Malformed {
    /// An error that is not at a particular line or byte.
    pub fn new(code: &'static str, cause: impl Display) -> Self {
        // A cause may quote a word of the input, which can be megabytes long.
        const SHOWN: usize = 2000;
        let mut message = cause.to_string();
        if let Some((end, _)) = message.char_indices().nth(SHOWN) {
            message.replace_range(end.., "…");
        }
        Self { code, message }
    }

    /// A fault on a line of a text file.
    pub fn at_line(line: u64, code: &'static str, cause: impl Display) -> Self {
        Self::new(code, format_args!("line {line}: {cause}"))
    }

    /// A fault at a byte of a binary file.
    pub fn at_byte(offset: u64, code: &'static str, cause: impl Display) -> Self {
        Self::new(code, format_args!("byte {offset}: {cause}"))
    }
}

/// Why a chunk of input gives no log.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ReadError {
    /// It is not a log.
    #[error(transparent)]
    Malformed(#[from] Malformed),
    /// Reading it takes a format or a ruleset that this build lacks.
    #[error(transparent)]
    Unsupported(#[from] Unsupported),
}
