//! The queue of logs and the stream of verdicts.

use std::fmt;
use std::time::Duration;

use async_nats::jetstream::consumer::{AckPolicy, PullConsumer, pull};
use async_nats::jetstream::message::PublishMessage;
use async_nats::jetstream::stream::{Config, RetentionPolicy, Stream};
use reprise_core::limits::NAME_BYTES;
use reprise_verifier::Report;

use crate::answer::{Answer, TOO_LARGE};
use crate::connection::Connection;
use crate::{Broker, Result};

/// A log is delivered to another worker if its worker is silent for this long.
pub(crate) const ACK_WAIT: Duration = Duration::from_secs(10);
const VERDICT_LIFE: Duration = Duration::from_secs(7 * 24 * 3600);
/// How many logs may be delivered and not yet acknowledged, over all workers.
const MAX_PENDING: i64 = 65_536;

/// Identifies a message of the queue. The time is included because sequence numbers start again if the stream
/// is recreated.
#[derive(Clone, Copy)]
pub(crate) struct MessageId {
    pub(crate) number: u64,
    pub(crate) nanoseconds: i128,
}

impl fmt::Display for MessageId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-{}", self.number, self.nanoseconds)
    }
}

/// Whether this character breaks a subject. The server accepts such subjects, but then the client cannot
/// parse them, or the server cannot return them.
pub(crate) fn is_unreadable(letter: char) -> bool {
    letter.is_whitespace() || letter == char::REPLACEMENT_CHARACTER
}

pub(crate) struct Queue {
    pub(crate) connection: Connection,
    pub(crate) logs: Stream,
    pub(crate) verdicts: Stream,
    pub(crate) tries: Stream,
    pub(crate) workers: PullConsumer,
}

impl Queue {
    pub(crate) async fn open(broker: &Broker) -> Result<Self> {
        let connection = Connection::open(broker).await?;
        let config = |name: &str| Config {
            name: broker.stream(name),
            subjects: vec![broker.subject(format_args!("{name}.>"))],
            ..Config::default()
        };
        let workers = pull::Config {
            durable_name: Some("workers".to_owned()),
            ack_policy: AckPolicy::Explicit,
            ack_wait: ACK_WAIT,
            max_ack_pending: MAX_PENDING,
            max_waiting: MAX_PENDING,
            ..pull::Config::default()
        };
        let make = async {
            let verdicts = Config { max_age: VERDICT_LIFE, ..config("verdicts") };
            let logs = Config { retention: RetentionPolicy::WorkQueue, ..config("logs") };
            let verdicts = connection.stream(verdicts).await?;
            let logs = connection.stream(logs).await?;
            let tries =
                connection.stream(Config { max_age: VERDICT_LIFE, ..config("tries") }).await?;
            let workers = logs.get_or_create_consumer("workers", workers).await;
            Ok((logs, verdicts, tries, workers.map_err(|error| broker.failed(error))?))
        };
        let (logs, verdicts, tries, workers) = connection.unless_broken(make).await?;
        Ok(Self { connection, logs, verdicts, tries, workers })
    }

    /// Publishes the verdict on a message that came on `subject`. NATS drops a second verdict on the same
    /// message, if it comes within two minutes.
    pub(crate) async fn answer(
        &self,
        subject: &str,
        message_id: MessageId,
        answer: &Answer,
    ) -> Result<()> {
        let broker = &self.connection.broker;
        let is_usable = |it: &&str| {
            it.len() <= NAME_BYTES && !it.contains(['*', '>']) && !it.contains(is_unreadable)
        };
        let sender = subject.strip_prefix(&broker.subject("logs.")).filter(is_usable);
        let subject = broker.subject(format_args!("verdicts.{}", sender.unwrap_or("unknown")));
        let mut json = serde_json::to_vec(answer).map_err(|error| broker.failed(error))?;
        if !self.connection.fits(json.len()) {
            let why =
                format!("its verdict takes {} bytes, past the broker's max_payload", json.len());
            let answer = Answer { report: Report::unreadable(TOO_LARGE, why), ..answer.clone() };
            json = serde_json::to_vec(&answer).map_err(|error| broker.failed(error))?;
        }
        let message = PublishMessage::build().message_id(message_id.to_string());
        self.connection.store(subject, message.payload(json.into())).await.map(drop)
    }
}
