//! The queue of logs and the stream of verdicts.

use std::fmt;
use std::time::Duration;

use async_nats::jetstream::consumer::{AckPolicy, PullConsumer, pull};
use async_nats::jetstream::message::PublishMessage;
use async_nats::jetstream::stream::{Config, RetentionPolicy, Stream};
use reprise_core::limits::NAME_BYTES;
use reprise_verifier::Report;

use crate::answer::{Answer, TOO_LARGE};
use crate::link::Link;
use crate::{Broker, Result};

/// A log whose worker has said nothing for this long goes to another.
pub(crate) const ACK_WAIT: Duration = Duration::from_secs(10);
const VERDICT_LIFE: Duration = Duration::from_secs(7 * 24 * 3600);
/// How many logs all workers together may have in hand.
const IN_HAND: i64 = 65_536;

/// A message of the queue. Its number alone comes again in a new stream.
#[derive(Clone, Copy)]
pub(crate) struct Taken {
    pub(crate) number: u64,
    pub(crate) nanoseconds: i128,
}

impl fmt::Display for Taken {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-{}", self.number, self.nanoseconds)
    }
}

/// The server takes these in a subject. The client cannot parse them, or the server cannot give them back.
pub(crate) fn is_unreadable(letter: char) -> bool {
    letter.is_whitespace() || letter == char::REPLACEMENT_CHARACTER
}

pub(crate) struct Queue {
    pub(crate) link: Link,
    pub(crate) logs: Stream,
    pub(crate) verdicts: Stream,
    pub(crate) tries: Stream,
    pub(crate) workers: PullConsumer,
}

impl Queue {
    pub(crate) async fn open(broker: &Broker) -> Result<Self> {
        let link = Link::open(broker).await?;
        let config = |name: &str| Config {
            name: broker.stream(name),
            subjects: vec![broker.subject(format_args!("{name}.>"))],
            ..Config::default()
        };
        let workers = pull::Config {
            durable_name: Some("workers".to_owned()),
            ack_policy: AckPolicy::Explicit,
            ack_wait: ACK_WAIT,
            max_ack_pending: IN_HAND,
            max_waiting: IN_HAND,
            ..pull::Config::default()
        };
        let make = async {
            let verdicts = Config { max_age: VERDICT_LIFE, ..config("verdicts") };
            let logs = Config { retention: RetentionPolicy::WorkQueue, ..config("logs") };
            let verdicts = link.stream(verdicts).await?;
            let logs = link.stream(logs).await?;
            let tries = link.stream(Config { max_age: VERDICT_LIFE, ..config("tries") }).await?;
            let workers = logs.get_or_create_consumer("workers", workers).await;
            Ok((logs, verdicts, tries, workers.map_err(|error| broker.failed(error))?))
        };
        let (logs, verdicts, tries, workers) = link.during(make).await?;
        Ok(Self { link, logs, verdicts, tries, workers })
    }

    /// Stores the verdict on the message of `subject` that the queue has `taken`.
    /// The stream drops a second verdict on the same message, if that comes within two minutes.
    pub(crate) async fn answer(&self, subject: &str, taken: Taken, answer: &Answer) -> Result<()> {
        let broker = &self.link.broker;
        let is_usable = |it: &&str| {
            it.len() <= NAME_BYTES && !it.contains(['*', '>']) && !it.contains(is_unreadable)
        };
        let sender = subject.strip_prefix(&broker.subject("logs.")).filter(is_usable);
        let subject = broker.subject(format_args!("verdicts.{}", sender.unwrap_or("unknown")));
        let mut json = serde_json::to_vec(answer).map_err(|error| broker.failed(error))?;
        if !self.link.carries(json.len()) {
            let why =
                format!("its verdict takes {} bytes, past the broker's max_payload", json.len());
            let answer = Answer { report: Report::unreadable(TOO_LARGE, why), ..answer.clone() };
            json = serde_json::to_vec(&answer).map_err(|error| broker.failed(error))?;
        }
        let message = PublishMessage::build().message_id(taken.to_string());
        self.link.store(subject, message.payload(json.into())).await.map(drop)
    }
}
