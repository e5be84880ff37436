//! Reads the stream of commits from its start, and puts the parts of each span together.

use std::collections::VecDeque;
use std::ops::RangeInclusive;
use std::time::Duration;

use async_nats::jetstream::consumer::{AckPolicy, DeliverPolicy, PullConsumer, pull};
use async_nats::{Message, jetstream};
use futures_util::future::try_join_all;

use crate::Result;
use crate::commit_stream::CommitStream;
use crate::part::{Part, Span};

/// Up to this many messages are asked for one by one. A consumer is quicker for more, but a cluster can place it on a
/// server that has just failed, which a standby cannot wait for.
pub(crate) const FEW_MESSAGES: u64 = 2048;
/// How often a consumer is asked for. One in three goes to a server that is down, until its cluster has given that up.
const CONSUMER_TRIES: u32 = 8;
const CONSUMER_WAIT: Duration = Duration::from_secs(1);
/// How many are asked for at once.
const REQUESTS: u64 = 32;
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
    bytes: Vec<u8>,
}

pub(crate) struct Scan {
    stream: CommitStream,
    content: Content,
    consumer: Option<PullConsumer>,
    /// The sequence numbers that have yet to be fetched.
    next: u64,
    last: u64,
    /// How many messages the consumer has delivered.
    delivered: u64,
    fetched: VecDeque<Delivery>,
}

async fn make_consumer(stream: &CommitStream, config: pull::Config) -> Result<PullConsumer> {
    let make = async || {
        stream.stream.create_consumer(config.clone()).await.map_err(|it| stream.failed(it))
    };
    for _ in 1..CONSUMER_TRIES {
        if let Ok(made) = tokio::time::timeout(CONSUMER_WAIT, make()).await {
            return made;
        }
    }
    make().await
}

impl Scan {
    /// Begins to read the messages with these sequence numbers.
    pub(crate) async fn start(
        stream: &CommitStream,
        sequences: RangeInclusive<u64>,
        content: Content,
    ) -> Result<Self> {
        let (next, last) = sequences.into_inner();
        let config = pull::Config {
            deliver_policy: DeliverPolicy::ByStartSequence { start_sequence: next },
            ack_policy: AckPolicy::None,
            inactive_threshold: IDLE,
            memory_storage: true,
            headers_only: content == Content::Headers,
            ..pull::Config::default()
        };
        let consumer = match last.saturating_sub(next) < FEW_MESSAGES {
            true => None,
            false => Some(make_consumer(stream, config).await?),
        };
        let fetched = VecDeque::new();
        Ok(Self { stream: stream.clone(), content, consumer, next, last, delivered: 0, fetched })
    }

    /// The next span, whole or not.
    pub(crate) async fn next(&mut self) -> Result<Option<Stored>> {
        self.fill().await?;
        let Some(first) = self.fetched.front().map(|delivery| delivery.part) else {
            return Ok(None);
        };
        let mut messages = Vec::new();
        let mut bytes = Vec::new();
        while let Some(delivery) = self.fetched.pop_front_if(|Delivery { part, .. }| {
            let is_next = part.number.checked_sub(first.number) == Some(messages.len());
            is_next && (part.span, part.of) == (first.span, first.of) && bytes.len() <= SPAN_BYTES
        }) {
            messages.push(delivery.sequence);
            bytes.extend(delivery.bytes);
            if delivery.part.is_last() {
                break;
            }
            self.fill().await?;
        }
        let is_whole = first.number == 1 && messages.len() == first.of;
        Ok(Some(Stored { span: first.span, messages, is_whole, bytes }))
    }

    /// Fetches until there is a part, or the scan is done.
    async fn fill(&mut self) -> Result<()> {
        while self.fetched.is_empty() && self.next <= self.last {
            match self.consumer.clone() {
                Some(consumer) => self.pull(&consumer).await?,
                None => self.ask().await?,
            }
        }
        Ok(())
    }

    async fn ask(&mut self) -> Result<()> {
        let sequences = self.next..=self.last.min(self.next + REQUESTS - 1);
        let parts = try_join_all(sequences.clone().map(|it| self.stream.part(it))).await?;
        self.next = sequences.end() + 1;
        for (sequence, found) in sequences.zip(parts) {
            let Some((part, bytes)) = found else { continue };
            let bytes = if self.content == Content::Everything { bytes } else { Vec::new() };
            self.fetched.push_back(Delivery { sequence, part, bytes });
        }
        Ok(())
    }

    async fn pull(&mut self, consumer: &PullConsumer) -> Result<()> {
        let messages = self.stream.connection.pull(consumer, BATCH).await?;
        if messages.is_empty() {
            // A slow server gives an empty pull too.
            let info = consumer.get_info().await.map_err(|error| self.stream.failed(error))?;
            self.expect_delivered(info.delivered.consumer_sequence)?;
            if info.num_pending == 0 {
                // Its server may be one that is still catching up, so the stream's leader is asked for the rest.
                self.consumer = None;
            }
        }
        messages.into_iter().try_for_each(|message| self.take(message))
    }

    fn take(&mut self, message: Message) -> Result<()> {
        let context = self.stream.connection.jetstream.clone();
        let message = jetstream::Message { message, context };
        let info = message.info().map_err(|error| self.stream.failed(error))?;
        self.delivered += 1;
        self.expect_delivered(info.consumer_sequence)?;
        let sequence = info.stream_sequence;
        self.next = sequence + 1;
        let headers = message.headers.as_ref();
        let Some(part) = Part::read(headers).filter(|_| sequence <= self.last) else {
            return Ok(());
        };
        let bytes = match self.content {
            Content::Headers => Some(Vec::new()),
            Content::Everything => {
                part.open(self.stream.seal.as_ref(), headers, &message.payload)?
            }
        };
        self.fetched.extend(bytes.map(|bytes| Delivery { sequence, part, bytes }));
        Ok(())
    }

    /// Nothing is acknowledged, so a message that is lost on its way does not come again.
    fn expect_delivered(&self, sent: u64) -> Result<()> {
        match sent == self.delivered {
            true => Ok(()),
            false => Err(self.stream.failed("a message was lost while the stream was read")),
        }
    }
}
