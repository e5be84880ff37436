//! Copies a journal's commits to a NATS stream, in order. It reads them back from the journal, so no
//! write waits for NATS. It asks the stream where to go on, so it keeps no state of its own.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::{Duration, Instant};

use async_nats::jetstream::message::PublishMessage;
use async_nats::jetstream::stream::Stream;
use reprise_journal::{Journal, Position};
use tokio::sync::watch;

use crate::connection::{Connection, RETRY};
use crate::part::{self, Part};
use crate::{Broker, Error, Result};

/// How long commits are gathered before they are published together, as one span.
const PAUSE: Duration = Duration::from_millis(50);
/// How often an idle mirror makes sure that the stream still has its commits.
const RECHECK: Duration = Duration::from_secs(2);
/// A span takes no further commit once it is this large. It is sent in parts of at most this size.
const PART_BYTES: usize = 512 << 10;
/// How long a mirror that is told to finish goes on publishing.
const FINISH_TIME: Duration = Duration::from_secs(3);

/// A background task that publishes a journal's commits.
pub struct Mirror {
    progress: Arc<Progress>,
    finish: watch::Sender<bool>,
    task: tokio::task::JoinHandle<()>,
}

/// How far the copy has come.
pub struct Progress {
    journal: Arc<Journal>,
    /// The last commit that the stream is known to have.
    commit: AtomicU64,
    is_up: AtomicBool,
}

impl Progress {
    /// How many commits the stream is not known to have.
    pub fn lag(&self) -> u64 {
        self.journal.head().commit.saturating_sub(self.commit.load(Ordering::Relaxed))
    }

    /// Whether commits can be published now.
    pub fn is_up(&self) -> bool {
        self.is_up.load(Ordering::Relaxed)
    }
}

impl Mirror {
    /// Refuses wrong settings, and a stream with commits that `journal` lacks. With no journal, any
    /// commit is refused: making a new journal would then stand in the way of a restore.
    ///
    /// A server that is out of reach is no error, so that a service can start during an outage.
    pub async fn check(broker: &Broker, journal: Option<&Journal>) -> Result<()> {
        let look = async {
            let connection = Connection::open(broker).await?;
            connection
                .unless_broken(async {
                    end(&connection, &connection.stream(part::config(broker)).await?, journal).await
                })
                .await
        };
        match look.await {
            Ok(_) | Err(Error::Server { .. }) => Ok(()),
            Err(error) => Err(error),
        }
    }

    /// Starts publishing, on the current tokio runtime. It keeps trying through any outage.
    pub fn start(broker: Broker, journal: Arc<Journal>) -> Self {
        let progress = Arc::new(Progress { journal, commit: 0.into(), is_up: false.into() });
        let (finish, is_finishing) = watch::channel(false);
        let task = tokio::spawn(run(broker, Arc::clone(&progress), is_finishing));
        Self { progress, finish, task }
    }

    /// Its progress, for metrics.
    pub fn progress(&self) -> Arc<Progress> {
        Arc::clone(&self.progress)
    }

    /// Publishes the last commits, and logs a warning if that fails or takes too long.
    pub async fn finish(self) {
        self.finish.send_replace(true);
        tokio::time::timeout(FINISH_TIME, self.task).await.ok();
        if let lag @ 1.. = self.progress.lag() {
            tracing::warn!(lag, "stopping with commits that NATS may lack");
        }
    }
}

/// The stream's last sequence number and last commit. It is an error if the journal does not have that
/// commit.
async fn end(
    connection: &Connection,
    stream: &Stream,
    journal: Option<&Journal>,
) -> Result<(u64, Option<Position>)> {
    let (number, end) = part::end(connection, stream).await?;
    match end {
        Some(at) if journal.map(|it| it.position(at.commit)).transpose()?.flatten() != end => {
            Err(Error::OtherHistory {
                stream: connection.broker.stream("commits"),
                commit: at.commit,
            })
        }
        _ => Ok((number, end)),
    }
}

/// Publishes until `finish` is set and the stream has caught up, or cannot.
async fn run(broker: Broker, progress: Arc<Progress>, finish: watch::Receiver<bool>) {
    let mut last_warning = String::new();
    loop {
        let session = async {
            let connection = Connection::open(&broker).await?;
            connection.unless_broken(publish(&connection, &progress, &finish)).await
        };
        let Err(cause) = session.await.map_err(|error| error.to_string()) else { return };
        if progress.is_up.swap(false, Ordering::Relaxed) || cause != last_warning {
            tracing::warn!(cause, "commits are not being published");
        }
        if *finish.borrow() {
            return;
        }
        last_warning = cause;
        tokio::time::sleep(RETRY).await;
    }
}

async fn publish(
    connection: &Connection,
    progress: &Progress,
    finish: &watch::Receiver<bool>,
) -> Result<()> {
    let broker = &connection.broker;
    let journal = &*progress.journal;
    let stream = connection.stream(part::config(broker)).await?;
    let start = journal.position(0)?.ok_or_else(|| broker.failed("the journal has no start"))?;
    let part_bytes = PART_BYTES.min(connection.client.max_payload() / 2).max(1);
    let note = |at: Position| {
        progress.commit.store(at.commit, Ordering::Relaxed);
        progress.is_up.store(true, Ordering::Relaxed);
    };
    loop {
        let (mut last, at) = end(connection, &stream, Some(journal)).await?;
        let mut at = at.unwrap_or(start);
        let checked = Instant::now();
        progress.commit.store(at.commit, Ordering::Relaxed);
        while checked.elapsed() < RECHECK {
            let is_finishing = *finish.borrow();
            if at != journal.head() {
                let journal = Arc::clone(&progress.journal);
                let read = tokio::task::spawn_blocking(move || span(&journal, at)).await;
                let (bytes, until) = read.map_err(|error| broker.failed(error))??;
                let of = bytes.len().div_ceil(part_bytes);
                for (number, bytes) in (1..).zip(bytes.chunks(part_bytes)) {
                    let headers = Part { since: at, until, number, of }.headers();
                    let message =
                        PublishMessage::build().headers(headers).payload(bytes.to_vec().into());
                    // NATS refuses the message if another writer has added to the stream, so two writers can
                    // never interleave. NATS 2.9 ignores an expected sequence of 0 unless it is given for a
                    // subject.
                    let message = match last {
                        0 => message.expected_last_subject_sequence(0),
                        _ => message.expected_last_sequence(last),
                    };
                    last = connection.store(broker.subject("commits"), message).await?;
                }
                at = until;
                note(at);
                if bytes.len() >= PART_BYTES {
                    continue;
                }
            }
            note(at);
            if is_finishing && at == journal.head() {
                return Ok(());
            }
            tokio::time::sleep(PAUSE).await;
        }
    }
}

fn span(journal: &Journal, mut at: Position) -> Result<(Vec<u8>, Position)> {
    let mut span = Vec::new();
    let last = journal.head().commit;
    while at.commit < last && span.len() < PART_BYTES {
        let (bytes, next) = journal.commit_after(at)?;
        span.extend(bytes);
        at = next;
    }
    Ok((span, at))
}
