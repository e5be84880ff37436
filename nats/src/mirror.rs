//! The copy of a journal whose service goes on alone while NATS is away. It reads the commits back from the journal, so
//! no write waits for NATS, and the stream can lack the newest.

use std::sync::Arc;
use std::time::Duration;

use reprise_core::Registry;
use reprise_journal::Journal;
use tokio::sync::{Mutex, watch};

use crate::connection::RETRY;
use crate::election::Election;
use crate::node::{Lead, Node};
use crate::writer::{PART_BYTES, Writer};
use crate::{Broker, Error, Progress, Result, term};

/// How long commits are gathered before they are published together, as one span.
const PAUSE: Duration = Duration::from_millis(50);
/// How long a mirror that is told to finish goes on publishing.
const FINISH_TIME: Duration = Duration::from_secs(3);

/// A background task that publishes a journal's commits, and carries its erasures out in NATS.
pub struct Mirror {
    progress: Arc<Progress>,
    finish: watch::Sender<bool>,
    task: tokio::task::JoinHandle<()>,
}

impl Mirror {
    /// Starts publishing, on the current tokio runtime, and keeps trying through any outage. It refuses wrong settings
    /// and another journal's stream. A server that is out of reach is no error, so that a service can start during an
    /// outage. The arguments are those of [`Member::new`](crate::Member::new).
    pub async fn start(
        broker: Broker,
        secret: &str,
        journal: Arc<Journal>,
        registry: Registry,
    ) -> Result<Self> {
        journal.check_writable()?;
        let node = Node::new(broker, secret, journal, true)?;
        let mut election = Election::new(Arc::clone(&node), watch::Sender::new(None));
        let writer = match election.run().await {
            Err(Error::Server { .. }) => None,
            claimed => Some(claimed?),
        };
        election.may_follow = false;
        let progress = Arc::clone(&node.progress);
        let (finish, is_finishing) = watch::channel(false);
        let task = tokio::spawn(run(node, registry, election, writer, is_finishing));
        Ok(Self { progress, finish, task })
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

/// Publishes until `finish` is set and the stream has caught up, or cannot.
async fn run(
    node: Arc<Node>,
    registry: Registry,
    mut election: Election,
    mut claimed: Option<Writer>,
    finish: watch::Receiver<bool>,
) {
    node.set_lead(Some(Lead { lease: None, service: None }));
    let mut last_warning = String::new();
    loop {
        let session = async {
            let writer = Mutex::new(match claimed.take() {
                Some(writer) => writer,
                None => election.run().await?,
            });
            tokio::select! {
                published = publish(&writer, &node.progress, &finish) => published,
                Err(error) = term::keep(&node, &registry, &writer) => Err(error),
            }
        };
        let Err(cause) = session.await.map_err(|error| error.to_string()) else { return };
        if node.progress.set_up(false) || cause != last_warning {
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
    writer: &Mutex<Writer>,
    progress: &Progress,
    finish: &watch::Receiver<bool>,
) -> Result<()> {
    let journal = &progress.journal;
    loop {
        let is_finishing = *finish.borrow();
        let mut writer = writer.lock().await;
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
