//! Copies a journal's commits to a NATS stream, in order. It reads them back from the journal, so no
//! write waits for NATS. It asks the stream where to go on, so it keeps no state of its own.

use std::sync::Arc;
use std::time::{Duration, Instant};

use async_nats::jetstream::stream::Stream;
use reprise_core::Registry;
use reprise_journal::Journal;
use tokio::sync::{Mutex, watch};

use crate::connection::{Connection, RETRY};
use crate::erasure::Eraser;
use crate::part::{self, End};
use crate::writer::{PART_BYTES, Writer};
use crate::{Broker, Error, Progress, Result};

/// How long commits are gathered before they are published together, as one span.
const PAUSE: Duration = Duration::from_millis(50);
/// How often an idle mirror makes sure that the stream still has its commits.
const RECHECK: Duration = Duration::from_secs(2);
/// How long a mirror that is told to finish goes on publishing.
const FINISH_TIME: Duration = Duration::from_secs(3);

/// A background task that publishes a journal's commits, and carries its erasures out in NATS.
pub struct Mirror {
    progress: Arc<Progress>,
    finish: watch::Sender<bool>,
    task: tokio::task::JoinHandle<()>,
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

    /// Starts publishing, on the current tokio runtime. It keeps trying through any outage. With
    /// `registry` it reads the logs that wait for workers, to find those of erased runs.
    pub fn start(broker: Broker, journal: Arc<Journal>, registry: Registry) -> Self {
        let progress = Arc::new(Progress::new(journal));
        let (finish, is_finishing) = watch::channel(false);
        let task = tokio::spawn(run(broker, registry, Arc::clone(&progress), is_finishing));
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
        if let erasures @ 1.. = self.progress.erasure_lag() {
            tracing::warn!(erasures, "stopping with erasures that NATS may lack");
        }
    }
}

/// The stream's end. It is an error if the journal does not have its last commit.
async fn end(connection: &Connection, stream: &Stream, journal: Option<&Journal>) -> Result<End> {
    let end = part::end(connection, stream).await?;
    match end.at {
        Some(at) if journal.map(|it| it.position(at.commit)).transpose()?.flatten() != end.at => {
            Err(Error::OtherHistory {
                stream: connection.broker.stream("commits"),
                commit: at.commit,
            })
        }
        _ => Ok(end),
    }
}

/// Publishes until `finish` is set and the stream has caught up, or cannot.
async fn run(
    broker: Broker,
    registry: Registry,
    progress: Arc<Progress>,
    finish: watch::Receiver<bool>,
) {
    let mut last_warning = String::new();
    loop {
        let session = async {
            let connection = Connection::open(&broker).await?;
            connection.unless_broken(keep_up(&connection, &registry, &progress, &finish)).await
        };
        let Err(cause) = session.await.map_err(|error| error.to_string()) else { return };
        if progress.set_up(false) || cause != last_warning {
            tracing::warn!(cause, "commits are not being published");
        }
        if *finish.borrow() {
            return;
        }
        last_warning = cause;
        tokio::time::sleep(RETRY).await;
    }
}

async fn keep_up(
    connection: &Connection,
    registry: &Registry,
    progress: &Arc<Progress>,
    finish: &watch::Receiver<bool>,
) -> Result<()> {
    let broker = &connection.broker;
    let stream = connection.stream(part::config(broker)).await?;
    let end = end(connection, &stream, Some(&progress.journal)).await?;
    let writer = Writer::new(connection, &progress.journal, end)?;
    progress.set_commit(writer.at.commit);
    progress.set_erased(writer.erased);
    let writer = Mutex::new(writer);
    let eraser = Eraser { broker, registry, progress, writer: &writer };
    tokio::select! {
        published = publish(connection, &stream, &writer, progress, finish) => published,
        never = eraser.run() => match never {},
    }
}

async fn publish(
    connection: &Connection,
    stream: &Stream,
    writer: &Mutex<Writer<'_>>,
    progress: &Progress,
    finish: &watch::Receiver<bool>,
) -> Result<()> {
    let journal = &progress.journal;
    let mut checked = Instant::now();
    loop {
        let is_finishing = *finish.borrow();
        let mut writer = writer.lock().await;
        if checked.elapsed() >= RECHECK {
            let end = part::end(connection, stream).await?;
            let commit = end.at.map_or(0, |at| at.commit);
            if (end.sequence, commit) != (writer.sequence, writer.at.commit) {
                return Err(connection.broker.failed("the stream is not as this service left it"));
            }
            checked = Instant::now();
        }
        let bytes = if writer.at == journal.head() { 0 } else { writer.append(journal).await? };
        progress.set_commit(writer.at.commit);
        progress.set_up(true);
        if is_finishing && writer.at == journal.head() {
            return Ok(());
        }
        drop(writer);
        if bytes < PART_BYTES {
            tokio::time::sleep(PAUSE).await;
        }
    }
}
