//! Reads the stream of commits from its start, and puts the parts of each span together.

use std::collections::VecDeque;
use std::time::Duration;

use async_nats::jetstream::consumer::{AckPolicy, PullConsumer, pull};
use async_nats::jetstream::stream::Stream;
use async_nats::{Message, jetstream};
use bytes::Bytes;

use crate::Result;
use crate::connection::Connection;
use crate::part::{Part, Span};

/// Messages in one pull.
const BATCH: usize = 1024;
/// The server forgets a reader that has stopped for this long.
const IDLE: Duration = Duration::from_secs(300);
/// An upper bound on a span. It is twice the largest commit.
const SPAN_BYTES: usize = 64 << 20;

/// How much of each message to read.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Content {
    Headers,
    Everything,
}

/// A span as the stream holds it.
pub(crate) struct Stored {
    pub(crate) span: Span,
    /// The sequence numbers of its parts.
    pub(crate) messages: Vec<u64>,
    /// Whether those are all of its parts.
    pub(crate) is_whole: bool,
    /// Empty if only headers are read.
    pub(crate) bytes: Vec<u8>,
}

struct Delivery {
    sequence: u64,
    part: Part,
    bytes: Bytes,
}

pub(crate) struct Scan {
    reader: PullConsumer,
    last_sequence: u64,
    /// How many messages the reader has delivered.
    delivered: u64,
    is_done: bool,
    pulled: VecDeque<Delivery>,
}

impl Scan {
    /// Begins to read the messages up to `last_sequence`.
    pub(crate) async fn start(
        connection: &Connection,
        stream: &Stream,
        last_sequence: u64,
        content: Content,
    ) -> Result<Self> {
        let reader = stream.create_consumer(pull::Config {
            ack_policy: AckPolicy::None,
            inactive_threshold: IDLE,
            memory_storage: true,
            headers_only: content == Content::Headers,
            ..pull::Config::default()
        });
        let reader = reader.await.map_err(|error| connection.broker.failed(error))?;
        Ok(Self { reader, last_sequence, delivered: 0, is_done: false, pulled: VecDeque::new() })
    }

    /// The next span, whole or not.
    pub(crate) async fn next(&mut self, connection: &Connection) -> Result<Option<Stored>> {
        self.fill(connection).await?;
        let Some(first) = self.pulled.front().map(|delivery| delivery.part) else {
            return Ok(None);
        };
        let mut messages = Vec::new();
        let mut bytes = Vec::new();
        while let Some(delivery) = self.pulled.pop_front_if(|Delivery { part, .. }| {
            let is_next = part.number.checked_sub(first.number) == Some(messages.len());
            is_next && (part.span, part.of) == (first.span, first.of) && bytes.len() <= SPAN_BYTES
        }) {
            messages.push(delivery.sequence);
            bytes.extend(delivery.bytes);
            if delivery.part.is_last() {
                break;
            }
            self.fill(connection).await?;
        }
        let is_whole = first.number == 1 && messages.len() == first.of;
        Ok(Some(Stored { span: first.span, messages, is_whole, bytes }))
    }

    /// Pulls until there is a part, or the scan is done.
    async fn fill(&mut self, connection: &Connection) -> Result<()> {
        let broker = &connection.broker;
        while self.pulled.is_empty() && !self.is_done {
            let messages = connection.pull(&self.reader, BATCH).await?;
            if messages.is_empty() {
                // A slow server gives an empty pull too.
                let info = self.reader.get_info().await.map_err(|error| broker.failed(error))?;
                self.expect_delivered(info.delivered.consumer_sequence, connection)?;
                self.is_done = info.num_pending == 0;
            }
            messages.into_iter().try_for_each(|message| self.take(message, connection))?;
        }
        Ok(())
    }

    fn take(&mut self, message: Message, connection: &Connection) -> Result<()> {
        let message = jetstream::Message { message, context: connection.jetstream.clone() };
        let info = message.info().map_err(|error| connection.broker.failed(error))?;
        self.delivered += 1;
        self.expect_delivered(info.consumer_sequence, connection)?;
        let sequence = info.stream_sequence;
        self.is_done = sequence >= self.last_sequence;
        let part = Part::read(message.headers.as_ref()).filter(|_| sequence <= self.last_sequence);
        let bytes = message.payload.clone();
        self.pulled.extend(part.map(|part| Delivery { sequence, part, bytes }));
        Ok(())
    }

    /// Nothing is acknowledged, so a message that is lost on its way does not come again.
    fn expect_delivered(&self, sent: u64, connection: &Connection) -> Result<()> {
        match sent == self.delivered {
            true => Ok(()),
            false => Err(connection.broker.failed("a message was lost while the stream was read")),
        }
    }
}
