//! The stream of commits, read as a backup.

use std::collections::VecDeque;
use std::io::{self, Cursor, Read};
use std::time::Duration;

use async_nats::Message;
use async_nats::jetstream::consumer::{AckPolicy, PullConsumer, pull};
use reprise_journal::{Backup, Position};
use tokio::runtime::Runtime;

use crate::connection::Connection;
use crate::part::{self, Part};
use crate::{Broker, Result};

/// Messages in one pull.
const BATCH: usize = 1024;
/// The server forgets a reader that has stopped for this long.
const IDLE: Duration = Duration::from_secs(300);
/// An upper bound on a span, which is the run of commits that is published at once. It is twice the largest
/// commit.
const SPAN_BYTES: usize = 64 << 20;

/// The commits that a service has published, as the bytes of a backup for
/// [`restore`](reprise_journal::restore), which checks every hash. It ends at the last commit that was
/// complete when it was opened. If the stream has lost its oldest messages, it reads as an incremental
/// backup.
pub struct Commits {
    name: String,
    ready: Cursor<Vec<u8>>,
    at: Position,
    until: Position,
    spans: Spans,
    runtime: Runtime,
}

struct Spans {
    connection: Connection,
    reader: PullConsumer,
    pulled: VecDeque<Message>,
}

impl Commits {
    /// Connects, and finds the stream's first and last commit.
    pub fn open(broker: &Broker) -> Result<Self> {
        let runtime = crate::runtime()?;
        let name = broker.stream("commits");
        let open = async {
            let connection = Connection::open(broker).await?;
            let missing = |error| broker.failed(format_args!("no stream {name}: {error}"));
            let stream = connection.jetstream.get_stream(&name).await.map_err(missing)?;
            let empty = || broker.failed(format_args!("{name} has no commits"));
            let (_, end) = part::end(&connection, &stream).await?;
            let until = end.filter(|until| until.commit > 0).ok_or_else(empty)?;
            let reader = stream.create_consumer(pull::Config {
                ack_policy: AckPolicy::None,
                inactive_threshold: IDLE,
                memory_storage: true,
                ..pull::Config::default()
            });
            let reader = reader.await.map_err(|error| broker.failed(error))?;
            let mut spans = Spans { connection, reader, pulled: VecDeque::new() };
            Result::Ok((spans.next().await?, until, spans))
        };
        let ((first, bytes), until, spans) = runtime.block_on(open)?;
        let ready = Cursor::new([Backup::new(first.since, until).start(), bytes].concat());
        Ok(Self {
            name: format!("the NATS stream {name}"),
            ready,
            at: first.until,
            until,
            spans,
            runtime,
        })
    }

    /// What to call it in a message.
    pub fn name(&self) -> &str {
        &self.name
    }
}

impl Read for Commits {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.ready.position() == self.ready.get_ref().len() as u64
            && self.at.commit < self.until.commit
        {
            let (part, bytes) =
                self.runtime.block_on(self.spans.next()).map_err(io::Error::other)?;
            if part.since != self.at {
                let gap = format!("it lacks the commit after {}", self.at.commit);
                return Err(io::Error::other(gap));
            }
            self.ready = Cursor::new(bytes);
            self.at = part.until;
        }
        self.ready.read(buffer)
    }
}

impl Spans {
    /// The next span that has all its parts.
    async fn next(&mut self) -> Result<(Part, Vec<u8>)> {
        let connection = &self.connection;
        let mut span = Vec::new();
        let mut parts = 0;
        loop {
            if self.pulled.is_empty() {
                self.pulled =
                    connection.unless_broken(connection.pull(&self.reader, BATCH)).await?.into();
            }
            let cut = || connection.broker.failed("the stream ends before its last commit");
            let message = self.pulled.pop_front().ok_or_else(cut)?;
            let Some(part) = Part::read(message.headers.as_ref()) else { continue };
            if part.number != parts + 1 || span.len() > SPAN_BYTES {
                span = Vec::new();
                parts = 0;
            }
            if part.number == parts + 1 {
                span.extend(message.payload);
                parts += 1;
                if part.is_last() {
                    return Ok((part, span));
                }
            }
        }
    }
}
