//! One connection to NATS. It never reconnects: when it breaks, its user opens a new one and reads the
//! streams' state again.

use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use async_nats::jetstream::consumer::PullConsumer;
use async_nats::jetstream::consumer::pull::BatchConfig;
use async_nats::jetstream::message::PublishMessage;
use async_nats::jetstream::stream::{Config, RawMessageErrorKind, Stream};
use async_nats::jetstream::{self, Context};
use async_nats::{Client, ConnectErrorKind as Kind, Event, Message, ServerAddr, StatusCode};
use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use tokio::sync::watch;

use crate::streams::Streams;
use crate::{Broker, Error, Result};

/// The pause between attempts to reach a server.
pub(crate) const RETRY: Duration = Duration::from_millis(250);
/// How long one server has to answer before the next is tried as well.
const NEXT_SERVER: Duration = Duration::from_millis(100);
/// For how long [`patiently`] goes on. A cluster that has lost a server takes up to nine seconds to elect new leaders.
const PATIENCE: Duration = Duration::from_secs(30);
/// How long a pull waits for its first message.
const PULL_WAIT: Duration = Duration::from_secs(1);
/// How long an answer may take.
const ANSWER_WAIT: Duration = Duration::from_secs(10);
const PROMPT_WAIT: Duration = Duration::from_secs(2);
/// A pull fetches this many bytes, plus at most one more message. It is limited because a server disconnects
/// a client that has 64 MiB waiting.
const PULL_BYTES: usize = 2 << 20;
/// Room for the headers of a log or a verdict.
const HEADER_BYTES: usize = 256;

pub(crate) struct Connection {
    pub(crate) broker: Broker,
    pub(crate) client: Client,
    pub(crate) jetstream: Context,
    broken: watch::Receiver<Option<String>>,
}

impl Connection {
    /// Connects to the first of the broker's servers that answers. Each call begins with another one, because a server
    /// that takes connections may still be cut off from its cluster.
    pub(crate) async fn open(broker: &Broker) -> Result<Self> {
        static TURN: LazyLock<AtomicUsize> =
            LazyLock::new(|| AtomicUsize::new(std::process::id() as usize));
        let mut servers = broker.servers()?;
        let first = TURN.fetch_add(1, Ordering::Relaxed) % servers.len();
        servers.rotate_left(first);
        let attempt = async |(place, server)| {
            tokio::time::sleep(NEXT_SERVER * place).await;
            Self::open_at(broker, server).await
        };
        let mut attempts: FuturesUnordered<_> = (0..).zip(servers).map(attempt).collect();
        let mut failure = broker.failed("no server is given");
        while let Some(attempt) = attempts.next().await {
            match attempt {
                Err(error @ Error::Server { .. }) => failure = error,
                other => return other,
            }
        }
        Err(failure)
    }

    async fn open_at(broker: &Broker, server: ServerAddr) -> Result<Self> {
        let (breaks, broken) = watch::channel(None);
        let options = broker.options().await?.max_reconnects(1).ping_interval(ANSWER_WAIT);
        let options = options.request_timeout(Some(ANSWER_WAIT)).event_callback(move |event| {
            let cause = match event {
                Event::Disconnected | Event::Closed => Some("the connection is lost".to_owned()),
                Event::ServerError(error) => Some(error.to_string()),
                _ => None,
            };
            if cause.is_some() && breaks.borrow().is_none() {
                breaks.send_replace(cause);
            }
            async {}
        });
        let client = options.connect(server).await;
        let client = client.map_err(|error| match (error.kind(), broker.failed(error)) {
            (
                Kind::Authentication | Kind::AuthorizationViolation | Kind::Tls,
                Error::Server { server, cause },
            ) => Error::Denied { server, cause },
            (_, other) => other,
        })?;
        let jetstream = jetstream::new(client.clone());
        Ok(Self { broker: broker.clone(), client, jetstream, broken })
    }

    /// Gives up on `work` if the connection breaks, or the server denies something.
    pub(crate) async fn unless_broken<T>(
        &self,
        work: impl Future<Output = Result<T>>,
    ) -> Result<T> {
        let mut broken = self.broken.clone();
        let cause = async move { broken.wait_for(Option::is_some).await.ok()?.clone() };
        tokio::select! {
            biased;
            cause = cause => Err(self.broker.failed(cause.unwrap_or("the connection is closed".into()))),
            done = work => done,
        }
    }

    /// The same, but it also gives up after two seconds. A leader or a standby then does better to try another server.
    pub(crate) async fn promptly<T>(&self, work: impl Future<Output = Result<T>>) -> Result<T> {
        let done = tokio::time::timeout(PROMPT_WAIT, self.unless_broken(work)).await;
        done.map_err(|_| self.broker.failed(format_args!("no answer within {PROMPT_WAIT:?}")))?
    }

    /// Whether the server takes a message with a body of this size.
    pub(crate) fn fits(&self, bytes: usize) -> bool {
        bytes + HEADER_BYTES <= self.client.max_payload()
    }

    pub(crate) fn streams(&self) -> Streams<'_> {
        let is_cluster = self.client.server_info().cluster.is_some();
        Streams { broker: &self.broker, jetstream: &self.jetstream, is_cluster }
    }

    /// See [`Streams::open`].
    pub(crate) async fn stream(&self, config: Config) -> Result<Stream> {
        self.streams().open(config).await
    }

    /// Publishes to a stream, and gives the message's number there once the stream has it.
    pub(crate) async fn store(&self, subject: String, message: PublishMessage) -> Result<u64> {
        let stored = async { self.jetstream.send_publish(subject, message).await?.await };
        stored.await.map(|ack| ack.sequence).map_err(|error| self.broker.failed(error))
    }

    /// Deletes a message, unless it is gone already. The server overwrites its bytes with random ones.
    pub(crate) async fn delete(&self, stream: &Stream, sequence: u64) -> Result<()> {
        let Err(error) = stream.delete_message(sequence).await else { return Ok(()) };
        match stream.get_raw_message(sequence).await {
            Err(absent) if absent.kind() == RawMessageErrorKind::NoMessageFound => Ok(()),
            _ => Err(self.broker.failed(format_args!("cannot delete message {sequence}: {error}"))),
        }
    }

    /// Does work that blocks, such as reading the journal, on another thread.
    pub(crate) async fn blocking<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> Result<T> + Send + 'static,
    ) -> Result<T> {
        tokio::task::spawn_blocking(work).await.map_err(|error| self.broker.failed(error))?
    }

    /// Up to `most` messages: those that are waiting, or else the first to come within a second.
    ///
    /// The server's status messages are recognised by having no reply subject. A status header cannot be
    /// trusted, since a submitter can write one.
    pub(crate) async fn pull(&self, from: &PullConsumer, most: usize) -> Result<Vec<Message>> {
        let inbox = self.client.new_inbox();
        let broker = &self.broker;
        let mut answers =
            self.client.subscribe(inbox.clone()).await.map_err(|it| broker.failed(it))?;
        let request = BatchConfig {
            batch: most,
            expires: Some(PULL_WAIT),
            no_wait: true,
            max_bytes: PULL_BYTES + self.client.max_payload(),
            ..BatchConfig::default()
        };
        from.request_batch(request, inbox.into()).await.map_err(|it| broker.failed(it))?;
        let mut messages = Vec::new();
        while messages.len() < most {
            let next = tokio::time::timeout(ANSWER_WAIT, answers.next()).await.ok().flatten();
            match next {
                Some(message) if message.reply.is_some() => messages.push(message),
                _ if !messages.is_empty() => break,
                Some(Message {
                    status: Some(StatusCode::TIMEOUT | StatusCode::NOT_FOUND), ..
                }) => break,
                other => {
                    let why = other.and_then(|it| it.description).unwrap_or("no answer".into());
                    return Err(broker.failed(format_args!("a pull has failed: {why}")));
                }
            }
        }
        Ok(messages)
    }
}

/// Does `work` on a new connection, and again on another while the cluster cannot do it. It fails at once if no
/// server can be reached, or if a single server refuses.
pub(crate) async fn patiently<T, Work: Future<Output = Result<T>>>(
    broker: &Broker,
    work: impl Fn(Connection) -> Work,
) -> Result<T> {
    let deadline = Instant::now() + PATIENCE;
    loop {
        let connection = Connection::open(broker).await?;
        let is_cluster = connection.streams().is_cluster;
        match work(connection).await {
            Err(Error::Server { .. }) if is_cluster && Instant::now() < deadline => {
                tokio::time::sleep(RETRY).await;
            }
            done => return done,
        }
    }
}

/// A header's value.
pub(crate) fn header<'a>(
    headers: Option<&'a async_nats::HeaderMap>,
    name: &str,
) -> Option<&'a str> {
    let named = headers?.iter().find(|(key, _)| name.eq_ignore_ascii_case(key.as_ref()));
    let (_, values) = named?;
    values.first().map(|value| value.as_str())
}

/// A header's value, from headers that need not be valid.
pub(crate) fn raw_header(headers: &[u8], name: &str) -> Option<String> {
    let headers = String::from_utf8_lossy(headers);
    let mut fields = headers.lines().filter_map(|line| line.split_once(':'));
    let (_, value) = fields.find(|(key, _)| key.eq_ignore_ascii_case(name))?;
    Some(value.trim().to_owned())
}
