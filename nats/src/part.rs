//! The format of the stream of commits. Consecutive commits are published together as a span, encoded as in a
//! backup. A large span is split into parts, one a message. If some of its parts never arrive, readers ignore
//! the span, and it is published again.
//!
//! After an erasure a span is published again, at the end of the stream, as a replacement. Readers take the newest
//! whole replacement in place of the span.

use async_nats::HeaderMap;
use async_nats::jetstream::stream::{Config, RawMessageErrorKind, Stream};
use reprise_journal::Position;

use crate::connection::{Connection, header};
use crate::{Broker, Result};

const SINCE: &str = "Reprise-Since";
const UNTIL: &str = "Reprise-Until";
const PART: &str = "Reprise-Part";
const WITHOUT: &str = "Reprise-Without";
const NEEDS: &str = "Reprise-Needs";
const END: &str = "Reprise-End";
const ERASED: &str = "Reprise-Erased";

/// What every part of a span says of it.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Span {
    pub(crate) since: Position,
    pub(crate) until: Position,
    /// It holds nothing that the removals up to this number list.
    pub(crate) without: u64,
    /// The commit that a restore must reach to account for the payloads that it lacks, or 0.
    pub(crate) needs: u64,
    /// For a replacement, the stream's last commit when it was published.
    pub(crate) end: Option<Position>,
}

impl Span {
    pub(crate) fn is_replacement(&self) -> bool {
        self.end.is_some()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.since == self.until
    }
}

/// What a message's headers say.
#[derive(Clone, Copy)]
pub(crate) struct Part {
    pub(crate) span: Span,
    /// From 1.
    pub(crate) number: usize,
    pub(crate) of: usize,
    /// The erasures up to this number of a removal are carried out in the whole stream.
    pub(crate) erased: u64,
}

impl Part {
    /// Returns `None` for a message that is not a part. Readers skip those.
    pub(crate) fn read(headers: Option<&HeaderMap>) -> Option<Self> {
        let position = |name| {
            let (commit, head) = header(headers, name)?.split_once(' ')?;
            Some(Position { commit: commit.parse().ok()?, head: head.parse().ok()? })
        };
        let count = |name| header(headers, name).map_or(Some(0), |text| text.parse().ok());
        let span = Span {
            since: position(SINCE)?,
            until: position(UNTIL)?,
            without: count(WITHOUT)?,
            needs: count(NEEDS)?,
            end: position(END),
        };
        let (number, of) = header(headers, PART)?.split_once('/')?;
        let number = number.parse().ok()?;
        let of = of.parse().ok()?;
        Some(Self { span, number, of, erased: count(ERASED)? })
    }

    pub(crate) fn headers(self) -> HeaderMap {
        let Span { since, until, without, needs, end } = self.span;
        let mut headers = HeaderMap::new();
        for (name, position) in [(SINCE, Some(since)), (UNTIL, Some(until)), (END, end)] {
            if let Some(Position { commit, head }) = position {
                headers.insert(name, format!("{commit} {head}"));
            }
        }
        headers.insert(PART, format!("{}/{}", self.number, self.of));
        for (name, count) in [(WITHOUT, without), (NEEDS, needs), (ERASED, self.erased)] {
            if count > 0 {
                headers.insert(name, count.to_string());
            }
        }
        headers
    }

    pub(crate) fn is_last(self) -> bool {
        self.number == self.of
    }
}

/// The stream's settings. It has no limit on age or size, since a restore needs all of it.
pub(crate) fn config(broker: &Broker) -> Config {
    let subjects = vec![broker.subject("commits")];
    Config { name: broker.stream("commits"), subjects, ..Config::default() }
}

/// What the stream's newest part says of the whole stream.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct End {
    /// The stream's last sequence number.
    pub(crate) sequence: u64,
    /// The last commit of which it has every part.
    pub(crate) at: Option<Position>,
    /// As in [`Part`].
    pub(crate) erased: u64,
}

pub(crate) async fn end(connection: &Connection, stream: &Stream) -> Result<End> {
    let state = stream.get_info().await.map_err(|error| connection.broker.failed(error))?.state;
    let sequence = state.last_sequence;
    for number in (state.first_sequence.max(1)..=sequence).rev() {
        let part = match stream.get_raw_message(number).await {
            Ok(message) => Part::read(Some(&message.headers)),
            Err(error) if error.kind() == RawMessageErrorKind::NoMessageFound => None,
            Err(error) => {
                return Err(connection.broker.failed(format_args!("message {number}: {error}")));
            }
        };
        if let Some(part) = part {
            let Span { since, until, end, .. } = part.span;
            let at = end.unwrap_or(if part.is_last() { until } else { since });
            return Ok(End { sequence, at: Some(at), erased: part.erased });
        }
    }
    Ok(End { sequence, at: None, erased: 0 })
}
