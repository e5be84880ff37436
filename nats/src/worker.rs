//! Pulls logs, publishes their verdicts, and only then acknowledges them.

use std::collections::VecDeque;
use std::num::NonZeroUsize;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use async_nats::jetstream::{AckKind, Message};
use futures_util::future::{join_all, try_join_all};
use reprise_core::Registry;
use tokio::runtime::Handle;
use tokio::sync::Semaphore;

use crate::answer::Answer;
use crate::connection::RETRY;
use crate::games::PublishedGames;
use crate::queue::{ACK_WAIT, MessageId, Queue};
use crate::replay::{ReplayKey, Replays};
use crate::{Broker, Error, Result, sweep, tries};

/// Logs in one pull.
const BATCH: usize = 64;
/// A log that has been delivered this often may be crashing its workers, or be too slow for a batch. It is
/// then verified by itself.
const SUSPECT_DELIVERIES: i64 = 3;
/// After this long, the verdicts so far are sent, and the other pull loops get their turn at the core.
const TURN: Duration = Duration::from_millis(500);
/// How often the broker is told that a batch is still being worked on. A module's logs can take seconds each.
const HEARTBEAT: Duration = Duration::from_secs(3);
/// With no verdict for this long, the rules may hang. The heartbeat then stops, so that the logs go to
/// another worker.
const PATIENCE: Duration = Duration::from_secs(300);

/// A stateless verifier. Any number of them can share one queue.
pub struct Worker {
    queue: Queue,
    verifiers: Verifiers,
    replays: Option<Replays>,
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
        let published = PublishedGames { broker, runtime: Handle::current() };
        let registry = Arc::new(registry.with_store(Arc::new(published)));
        let cores = Semaphore::new(jobs);
        let verifiers = Verifiers { registry, jobs, cores, is_stopping: AtomicBool::new(false) };
        Ok(Self { queue, verifiers, replays: None })
    }

    /// Makes it also replay logs for the services that have this key.
    pub fn replay_for_services(&mut self, key: ReplayKey) {
        let Verifiers { registry, jobs, .. } = &self.verifiers;
        self.replays = Some(Replays::new(key, Registry::clone(registry), *jobs));
    }

    /// The subjects of its logs, and of its verdicts.
    pub fn subjects(&self) -> [String; 2] {
        ["logs.>", "verdicts.>"].map(|rest| self.queue.connection.broker.subject(rest))
    }

    /// Works until `stop` completes, reconnecting after any outage, and then finishes the logs that it has
    /// pulled.
    pub async fn run(self, stop: impl Future<Output = ()>) {
        let Self { queue, verifiers, replays } = self;
        let broker = queue.connection.broker.clone();
        let for_services = async {
            if let Some(replays) = &replays {
                replays.work(&broker, &verifiers.is_stopping).await;
            }
        };
        let stopping = async {
            stop.await;
            verifiers.is_stopping.store(true, Ordering::Relaxed);
            tokio::time::sleep(ACK_WAIT).await;
        };
        tokio::select! {
            () = stopping => {}
            _ = async { tokio::join!(verifiers.work(queue), for_services) } => {}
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
            queue = Queue::reopen(&broker).await;
        }
    }

    /// Runs one more pull loop than there are cores, so that one can wait for the network while the others
    /// verify.
    async fn session(&self, queue: &Queue) -> Result<()> {
        sweep::unreadable(queue).await?;
        tokio::select! {
            loops = try_join_all((0..=self.jobs).map(|_| self.pull_loop(queue))) => drop(loops?),
            watch = sweep::stranded(queue) => watch?,
            watch = sweep::settings(queue) => watch?,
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
                let mut left = VecDeque::from(batch);
                while !left.is_empty() {
                    let judged = self.judge(queue, &mut left, false).await?;
                    send(queue, judged, &left).await?;
                    keep(queue, &left).await?;
                }
                continue;
            }
            for message in batch {
                let message_id = message_id(queue, &message)?;
                let is_out_of_tries = !tries::begin(queue, message_id).await?;
                let judged = self.judge(queue, &mut [message].into(), is_out_of_tries).await?;
                tries::clear(queue, message_id).await?;
                send(queue, judged, &VecDeque::new()).await?;
            }
        }
        Ok(())
    }

    /// Judges the first of the logs that are `left`, for one [`TURN`], and takes them out.
    async fn judge(
        &self,
        queue: &Queue,
        left: &mut VecDeque<Message>,
        is_out_of_tries: bool,
    ) -> Result<Vec<(Answer, Message)>> {
        let registry = Arc::clone(&self.registry);
        let logs: Vec<_> = left.iter().map(|log| log.message.clone()).collect();
        let work = async {
            let _core = self.cores.acquire().await;
            let answers = tokio::task::spawn_blocking(move || {
                let start = Instant::now();
                let mut answers = Vec::new();
                for log in &logs {
                    answers.push(Answer::of(log, is_out_of_tries, &registry));
                    if start.elapsed() > TURN {
                        break;
                    }
                }
                answers
            });
            answers.await.map_err(|error| queue.connection.broker.failed(error))
        };
        let answers = tokio::select! {
            answers = work => answers?,
            Err(error) = heartbeat(queue, left) => return Err(error),
        };
        let judged = left.drain(..answers.len());
        Ok(answers.into_iter().zip(judged).collect())
    }
}

async fn heartbeat(queue: &Queue, logs: &VecDeque<Message>) -> Result<()> {
    let start = Instant::now();
    while start.elapsed() < PATIENCE {
        tokio::time::sleep(HEARTBEAT).await;
        keep(queue, logs).await?;
    }
    Ok(())
}

/// Tells the broker not to give these logs to another worker yet.
async fn keep<'a>(queue: &Queue, logs: impl IntoIterator<Item = &'a Message>) -> Result<()> {
    let kept = try_join_all(logs.into_iter().map(|log| log.ack_with(AckKind::Progress))).await;
    kept.map(drop).map_err(|error| queue.connection.broker.failed(error))
}

/// While a verdict cannot be stored, as in a full stream, the worker tries again, and keeps its log and those `left`.
async fn send(
    queue: &Queue,
    mut judged: Vec<(Answer, Message)>,
    left: &VecDeque<Message>,
) -> Result<()> {
    let broker = &queue.connection.broker;
    let mut has_warned = false;
    loop {
        let cause = match queue.check_verdicts().await {
            Err(cause @ Error::Setting(_)) => Some(cause),
            Err(error) => return Err(error),
            Ok(()) => {
                let store = async |(answer, message): &(Answer, Message)| {
                    queue.answer(&message.subject, message_id(queue, message)?, answer).await?;
                    message.ack().await.map_err(|error| broker.failed(error))
                };
                let results = join_all(judged.iter().map(store)).await;
                let mut failures = results.iter().map(Result::is_err);
                judged.retain(|_| failures.next() == Some(true));
                results.into_iter().find_map(Result::err)
            }
        };
        let Some(cause) = cause else { return Ok(()) };
        if !std::mem::replace(&mut has_warned, true) {
            tracing::warn!(%cause, "a verdict cannot be stored yet");
        }
        keep(queue, judged.iter().map(|(_, message)| message).chain(left)).await?;
        tokio::time::sleep(4 * RETRY).await;
    }
}

fn message_id(queue: &Queue, message: &Message) -> Result<MessageId> {
    let info = message.info().map_err(|error| queue.connection.broker.failed(error))?;
    Ok(MessageId {
        number: info.stream_sequence,
        nanoseconds: info.published.unix_timestamp_nanos(),
    })
}
