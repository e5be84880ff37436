//! The queue of logs and the stream of verdicts.

use std::fmt;
use std::time::Duration;

use async_nats::jetstream::consumer::{AckPolicy, PullConsumer, pull};
use async_nats::jetstream::message::PublishMessage;
use async_nats::jetstream::stream::{Config, RetentionPolicy, Stream};
use reprise_core::limits::NAME_BYTES;
use reprise_verifier::Report;

use crate::answer::{Answer, TOO_LARGE};
use crate::connection::{Connection, patiently};
use crate::{Broker, Error, Result};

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

/// The settings of the stream `logs`, `verdicts` or `tries`.
pub(crate) fn config(broker: &Broker, name: &str) -> Config {
    let config = Config {
        name: broker.stream(name),
        subjects: vec![broker.subject(format_args!("{name}.>"))],
        ..Config::default()
    };
    match name {
        "logs" => Config { retention: RetentionPolicy::WorkQueue, ..config },
        _ => Config { max_age: VERDICT_LIFE, ..config },
    }
}

/// What to do about a stream that would drop messages.
#[derive(Clone, Copy, PartialEq)]
enum IfLossy {
    Refuse,
    /// A process that runs already goes on, since logs that wait in such a stream are the ones that it drops.
    GoOn,
}

impl Queue {
    /// Connects for the first time, and waits for a cluster that is electing leaders.
    pub(crate) async fn open(broker: &Broker) -> Result<Self> {
        patiently(broker, |connection| Self::on(connection, IfLossy::Refuse)).await
    }

    /// Connects after an outage.
    pub(crate) async fn reopen(broker: &Broker) -> Result<Self> {
        Self::on(Connection::open(broker).await?, IfLossy::GoOn).await
    }

    async fn on(connection: Connection, if_lossy: IfLossy) -> Result<Self> {
        let broker = &connection.broker;
        let streams = connection.streams();
        let open = async |name| {
            let wanted = config(broker, name);
            if if_lossy == IfLossy::GoOn
                && let Some(stream) = streams.mend(&wanted.name).await?
            {
                return Ok(stream);
            }
            let stream = streams.open(wanted).await?;
            // Release 0.1 made its streams with one replica.
            streams.replicate(&stream.cached_info().config).await.ok();
            Ok::<_, Error>(stream)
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
            // Each new stream may have to wait for an election, so they do that together.
            let (logs, verdicts, tries) =
                tokio::join!(open("logs"), open("verdicts"), open("tries"));
            let logs = logs?;
            let workers = logs.get_or_create_consumer("workers", workers).await;
            Ok((logs, verdicts?, tries?, workers.map_err(|error| broker.failed(error))?))
        };
        let (logs, verdicts, tries, workers) = connection.unless_broken(make).await?;
        Ok(Self { connection, logs, verdicts, tries, workers })
    }

    /// Fails if a new verdict could push an old one out. A limit can be set at any time.
    pub(crate) async fn check_verdicts(&self) -> Result<()> {
        let broker = &self.connection.broker;
        let streams = self.connection.streams();
        let wanted = config(broker, "verdicts");
        let stream = streams.mend(&wanted.name).await?;
        let stream = stream.ok_or_else(|| broker.failed("the stream of verdicts is gone"))?;
        streams.check(&stream.cached_info().config, &wanted)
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
