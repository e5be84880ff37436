//! The stream of commits. A span is some whole commits, as a backup holds them, and goes as one
//! message or as several parts. A span whose parts do not all come is void, and is sent anew.

use async_nats::HeaderMap;
use async_nats::jetstream::stream::{Config, RawMessageErrorKind, Stream};
use reprise_journal::Position;

use crate::link::{Link, header};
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
    /// None for a stray message, which every reader passes over.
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

/// It has no limit of age or size, since a restore needs all of it.
pub(crate) fn config(broker: &Broker) -> Config {
    let subjects = vec![broker.subject("commits")];
    Config { name: broker.stream("commits"), subjects, ..Config::default() }
}

/// The last number that the stream has given to a message, and the last commit that is whole in it.
pub(crate) async fn end(link: &Link, stream: &Stream) -> Result<(u64, Option<Position>)> {
    let state = stream.get_info().await.map_err(|error| link.broker.failed(error))?.state;
    for number in (state.first_sequence.max(1)..=state.last_sequence).rev() {
        let part = match stream.get_raw_message(number).await {
            Ok(message) => Part::read(Some(&message.headers)),
            Err(error) if error.kind() == RawMessageErrorKind::NoMessageFound => None,
            Err(error) => {
                return Err(link.broker.failed(format_args!("message {number}: {error}")));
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
