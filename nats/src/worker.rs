//! Pulls logs, publishes their verdicts, and only then acknowledges them.

use std::num::NonZeroUsize;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use async_nats::jetstream::{AckKind, Message};
use futures_util::future::try_join_all;
use reprise_core::Registry;
use tokio::sync::Semaphore;

use crate::answer::Answer;
use crate::connection::RETRY;
use crate::queue::{ACK_WAIT, MessageId, Queue};
use crate::{Broker, Result, sweep, tries};

/// Logs in one pull.
const BATCH: usize = 64;
/// A log that has been delivered this often may be crashing its workers, or be too slow for a batch. It is
/// then verified by itself.
const SUSPECT_DELIVERIES: i64 = 3;

/// A stateless verifier. Any number of them can share one queue.
pub struct Worker {
    queue: Queue,
    verifiers: Verifiers,
}

struct Verifiers {
    registry: Arc<Registry>,
    jobs: usize,
    cores: Semaphore,
    is_stopping: AtomicBool,
}

impl Worker {
    /// Connects, and makes the streams if they are missing. `jobs` is by default one for each core.
    pub async fn connect(
        broker: Broker,
        registry: Registry,
        jobs: Option<NonZeroUsize>,
    ) -> Result<Self> {
        let jobs =
            jobs.or_else(|| std::thread::available_parallelism().ok()).map_or(1, usize::from);
        let queue = Queue::open(&broker).await?;
        let registry = Arc::new(registry);
        let cores = Semaphore::new(jobs);
        let verifiers = Verifiers { registry, jobs, cores, is_stopping: AtomicBool::new(false) };
        Ok(Self { queue, verifiers })
    }

    /// The subjects of its logs, and of its verdicts.
    pub fn subjects(&self) -> [String; 2] {
        ["logs.>", "verdicts.>"].map(|rest| self.queue.connection.broker.subject(rest))
    }

    /// Works until `stop` completes, reconnecting after any outage, and then finishes the logs that it has
    /// pulled.
    pub async fn run(self, stop: impl Future<Output = ()>) {
        let Self { queue, verifiers } = self;
        let stopping = async {
            stop.await;
            verifiers.is_stopping.store(true, Ordering::Relaxed);
            tokio::time::sleep(ACK_WAIT).await;
        };
        tokio::select! {
            () = stopping => {}
            () = verifiers.work(queue) => {}
        }
    }
}

impl Verifiers {
    fn goes_on(&self) -> bool {
        !self.is_stopping.load(Ordering::Relaxed)
    }

    async fn work(&self, first: Queue) {
        let broker = first.connection.broker.clone();
        let mut queue = Ok(first);
        let mut last_warning = String::new();
        while self.goes_on() {
            let ended = match queue {
                Ok(queue) => {
                    tracing::info!("working");
                    queue.connection.unless_broken(self.session(&queue)).await
                }
                Err(error) => Err(error),
            };
            let Err(cause) = ended.map_err(|error| error.to_string()) else { return };
            if cause != last_warning {
                tracing::warn!(cause, "work is held up");
            }
            last_warning = cause;
            tokio::time::sleep(RETRY).await;
            queue = Queue::open(&broker).await;
        }
    }

    /// Runs one more pull loop than there are cores, so that one can wait for the network while the others
    /// verify.
    async fn session(&self, queue: &Queue) -> Result<()> {
        sweep::unreadable(queue).await?;
        tokio::select! {
            loops = try_join_all((0..=self.jobs).map(|_| self.pull_loop(queue))) => drop(loops?),
            watch = sweep::stranded(queue) => watch?,
        }
        queue.connection.client.flush().await.map_err(|error| queue.connection.broker.failed(error))
    }

    async fn pull_loop(&self, queue: &Queue) -> Result<()> {
        while self.goes_on() {
            let pulled = queue.connection.pull(&queue.workers, BATCH).await?.into_iter();
            let context = &queue.connection.jetstream;
            let batch: Vec<_> =
                pulled.map(|message| Message { message, context: context.clone() }).collect();
            if batch
                .iter()
                .all(|it| it.info().is_ok_and(|info| info.delivered < SUSPECT_DELIVERIES))
            {
                let judged = self.judge(queue, batch, false).await?;
                try_join_all(judged.iter().map(|it| send(queue, it))).await?;
                continue;
            }
            for message in batch {
                let message_id = message_id(queue, &message)?;
                let is_out_of_tries = !tries::begin(queue, message_id).await?;
                let judged = self.judge(queue, vec![message], is_out_of_tries).await?;
                tries::clear(queue, message_id).await?;
                try_join_all(judged.iter().map(|it| send(queue, it))).await?;
            }
        }
        Ok(())
    }

    async fn judge(
        &self,
        queue: &Queue,
        batch: Vec<Message>,
        is_out_of_tries: bool,
    ) -> Result<Vec<(Answer, Message)>> {
        let registry = Arc::clone(&self.registry);
        let _core = self.cores.acquire().await;
        let judged = tokio::task::spawn_blocking(move || {
            batch.into_iter().map(|it| (Answer::of(&it, is_out_of_tries, &registry), it)).collect()
        });
        judged.await.map_err(|error| queue.connection.broker.failed(error))
    }
}

/// While the verdict cannot be stored, as in a full stream, the worker keeps the log and tries again.
async fn send(queue: &Queue, (answer, message): &(Answer, Message)) -> Result<()> {
    let broker = &queue.connection.broker;
    let message_id = message_id(queue, message)?;
    let mut has_warned = false;
    while let Err(cause) = queue.answer(&message.subject, message_id, answer).await {
        if !std::mem::replace(&mut has_warned, true) {
            tracing::warn!(%cause, "a verdict cannot be stored yet");
        }
        message.ack_with(AckKind::Progress).await.map_err(|error| broker.failed(error))?;
        tokio::time::sleep(4 * RETRY).await;
    }
    message.ack().await.map_err(|error| broker.failed(error))
}

fn message_id(queue: &Queue, message: &Message) -> Result<MessageId> {
    let info = message.info().map_err(|error| queue.connection.broker.failed(error))?;
    Ok(MessageId {
        number: info.stream_sequence,
        nanoseconds: info.published.unix_timestamp_nanos(),
    })
}
