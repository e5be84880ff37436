//! The format of the stream of commits. Consecutive commits are published together as a span, encoded as in a
//! backup. A large span is split into parts, one a message. If some of its parts never arrive, readers ignore
//! the span, and it is published again.

use async_nats::HeaderMap;
use async_nats::jetstream::stream::{Config, RawMessageErrorKind, Stream};
use reprise_journal::Position;

use crate::connection::{Connection, header};
use crate::{Broker, Result};

const SINCE: &str = "Reprise-Since";
const UNTIL: &str = "Reprise-Until";
const PART: &str = "Reprise-Part";

/// What a message's headers say.
#[derive(Clone, Copy)]
pub(crate) struct Part {
    pub(crate) since: Position,
    pub(crate) until: Position,
    /// From 1.
    pub(crate) number: usize,
    pub(crate) of: usize,
}

impl Part {
    /// Returns `None` for a message that is not a part. Readers skip those.
    pub(crate) fn read(headers: Option<&HeaderMap>) -> Option<Self> {
        let position = |name| {
            let (commit, head) = header(headers, name)?.split_once(' ')?;
            Some(Position { commit: commit.parse().ok()?, head: head.parse().ok()? })
        };
        let (number, of) = header(headers, PART)?.split_once('/')?;
        let number = number.parse().ok()?;
        let of = of.parse().ok()?;
        Some(Self { since: position(SINCE)?, until: position(UNTIL)?, number, of })
    }

    pub(crate) fn headers(self) -> HeaderMap {
        let mut headers = HeaderMap::new();
        for (name, Position { commit, head }) in [(SINCE, self.since), (UNTIL, self.until)] {
            headers.insert(name, format!("{commit} {head}"));
        }
        headers.insert(PART, format!("{}/{}", self.number, self.of));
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

/// The stream's last sequence number, and the last commit of which it has every part.
pub(crate) async fn end(
    connection: &Connection,
    stream: &Stream,
) -> Result<(u64, Option<Position>)> {
    let state = stream.get_info().await.map_err(|error| connection.broker.failed(error))?.state;
    for number in (state.first_sequence.max(1)..=state.last_sequence).rev() {
        let part = match stream.get_raw_message(number).await {
            Ok(message) => Part::read(Some(&message.headers)),
            Err(error) if error.kind() == RawMessageErrorKind::NoMessageFound => None,
            Err(error) => {
                return Err(connection.broker.failed(format_args!("message {number}: {error}")));
            }
        };
        if let Some(part) = part {
            return Ok((
                state.last_sequence,
                Some(if part.is_last() { part.until } else { part.since }),
            ));
        }
    }
    Ok((state.last_sequence, None))
}
