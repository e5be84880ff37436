//! Spreads a batch of logs over the workers, and puts their verdicts back in order.

use std::collections::{HashSet, VecDeque};
use std::time::{Duration, Instant};

use async_nats::jetstream::message::PublishMessage;
use async_nats::jetstream::stream::LastRawMessageErrorKind;
use async_nats::{HeaderMap, Subscriber};
use bytes::Bytes;
use futures_util::StreamExt;
use futures_util::future::join_all;
use reprise_core::{Hash, Registry};
use reprise_verifier::input::Entry;
use reprise_verifier::{Report, Verdict};
use tokio::runtime::Runtime;

use crate::answer::{Answer, ID, PLACE, TOO_LARGE, sha256};
use crate::connection::RETRY;
use crate::queue::{ACK_WAIT, Queue};
use crate::{Broker, Error, Result, games, streams};

/// The most logs, and about the most bytes, that may be waiting for a verdict at once.
const WINDOW: usize = 4096;
const WINDOW_BYTES: usize = 32 << 20;
/// After this long without a verdict, the batch checks whether the queue still has its logs, and resends any
/// that were lost.
const QUIET: Duration = Duration::from_secs(1);

/// The size of a large verdict.
const VERDICT_BYTES: u64 = 4096;

/// A client that sends logs to the workers. It has a random sender name, so it receives only its own
/// verdicts.
pub struct Batch {
    window: Window,
    runtime: Runtime,
}

struct Window {
    broker: Broker,
    sender: String,
    timeout: Duration,
    subscription: Option<Subscription>,
    registry: Registry,
    /// The games whose files have been published for the workers.
    published: HashSet<Hash>,
    /// The id of the oldest job. Ids are consecutive.
    first: usize,
    jobs: VecDeque<Job>,
    bytes: usize,
}

struct Subscription {
    queue: Queue,
    verdicts: Subscriber,
}

#[derive(Default)]
struct Job {
    /// Its headers and bytes, while it has no answer.
    log: Option<(HeaderMap, Bytes)>,
    size: usize,
    /// The run id, if the log's game came as a file.
    run: Option<Hash>,
    report: Option<Report>,
}

impl Batch {
    /// Connects. The batch fails if no verdict comes for `timeout`, and survives any shorter outage.
    ///
    /// Any game of `registry` that came as a file is published for the workers, before its first log.
    pub fn open(broker: Broker, registry: Registry, timeout: Duration) -> Result<Self> {
        let runtime = crate::runtime()?;
        let sender =
            format!("batch-{}", hex::encode(reprise_journal::system::random_bytes::<12>()?));
        let subscription = runtime
            .block_on(async { Subscription::to(Queue::open(&broker).await?, &sender).await })?;
        let jobs = VecDeque::new();
        let window = Window {
            broker,
            sender,
            timeout,
            subscription: Some(subscription),
            registry,
            published: HashSet::new(),
            first: 0,
            jobs,
            bytes: 0,
        };
        Ok(Self { window, runtime })
    }

    /// Yields each item with the verdict on its `log`, in order. There is no verdict if the item has no log,
    /// or if the log or its verdict is too large for a NATS message, or if the workers cannot get its game. The
    /// caller verifies those itself.
    pub fn verify<T>(
        mut self,
        items: impl Iterator<Item = T>,
        log: impl Fn(&T) -> Option<&Entry>,
    ) -> impl Iterator<Item = Result<(T, Option<Report>)>> {
        let mut items = items.fuse();
        let mut held = VecDeque::new();
        std::iter::from_fn(move || {
            let Self { window, runtime } = &mut self;
            while window.jobs.len() < WINDOW
                && window.bytes < WINDOW_BYTES
                && let Some(item) = items.next()
            {
                runtime.block_on(window.push(log(&item)));
                held.push_back(item);
            }
            let item = held.pop_front()?;
            Some(runtime.block_on(window.pop()).map(|report| (item, report)))
        })
    }
}

/// Removes this sender's logs and verdicts from the streams, since nobody else will read them.
impl Drop for Batch {
    fn drop(&mut self) {
        let Window { broker, sender, subscription: Some(Subscription { queue, .. }), .. } =
            &self.window
        else {
            return;
        };
        let clear = async {
            for (stream, name) in [(&queue.logs, "logs"), (&queue.verdicts, "verdicts")] {
                stream.purge().filter(broker.subject(format_args!("{name}.{sender}"))).await.ok();
            }
        };
        self.runtime.block_on(async { tokio::time::timeout(2 * QUIET, clear).await.ok() });
    }
}

impl Subscription {
    async fn to(queue: Queue, sender: &str) -> Result<Self> {
        let broker = &queue.connection.broker;
        let subject = broker.subject(format_args!("verdicts.{sender}"));
        let verdicts = queue.connection.client.subscribe(subject).await;
        Ok(Self { verdicts: verdicts.map_err(|error| broker.failed(error))?, queue })
    }
}

impl Window {
    fn subject(&self) -> String {
        self.broker.subject(format_args!("logs.{}", self.sender))
    }

    /// Sends a log without waiting for an acknowledgement. If it is lost, no verdict comes, and it is sent
    /// again.
    async fn push(&mut self, entry: Option<&Entry>) {
        let mut job = Job { size: entry.map_or(0, Entry::size), ..Job::default() };
        if let Some((entry, Subscription { queue, .. })) = entry.zip(self.subscription.as_ref())
            && queue.connection.fits(job.size)
        {
            let header = entry.header(&self.registry);
            let ruleset = header.as_ref().and_then(|header| self.registry.for_header(header).ok());
            if let Some(ruleset) = ruleset.filter(|ruleset| ruleset.file().is_some()) {
                job.run = header.map(|header| header.id());
                if self.published.insert(ruleset.identity().content) {
                    // After a failure the workers answer `unsupported`, and the caller verifies the log.
                    games::publish(&queue.connection, ruleset).await.ok();
                }
            }
            let mut headers = HeaderMap::new();
            headers.insert(ID, (self.first + self.jobs.len()).to_string());
            headers.insert(PLACE, entry.place());
            let log = Bytes::copy_from_slice(entry.bytes());
            job.log = Some((headers.clone(), log.clone()));
            let sent = queue.connection.client.publish_with_headers(self.subject(), headers, log);
            let sent = queue.connection.unless_broken(async { Ok(sent.await.is_ok()) });
            if tokio::time::timeout(ACK_WAIT, sent).await.is_err() {
                self.subscription = None;
            }
        }
        self.bytes += job.size;
        self.jobs.push_back(job);
    }

    async fn pop(&mut self) -> Result<Option<Report>> {
        let mut last_verdict = Instant::now();
        let mut sent = Instant::now();
        let mut last_error = None::<Error>;
        while self.jobs.front().is_some_and(|job| job.log.is_some()) {
            let seconds = self.timeout.as_secs();
            if last_verdict.elapsed() > self.timeout {
                let why = format!(
                    "no verdict has come in {seconds} s; is `reprise worker` running, and keeping up?"
                );
                let why = self.full_stream().await.unwrap_or(why);
                return Err(last_error.unwrap_or_else(|| self.broker.failed(why)));
            }
            match self.listen(&mut sent).await {
                Ok(true) => {
                    last_verdict = Instant::now();
                    sent = last_verdict;
                    last_error = None;
                }
                Ok(false) => {}
                Err(error) => {
                    self.subscription = None;
                    last_error = Some(error);
                    tokio::time::sleep(RETRY).await;
                }
            }
        }
        let job = self.jobs.pop_front().unwrap_or_default();
        self.first += 1;
        self.bytes -= job.size;
        Ok(job.report)
    }

    /// Says so if the workers are held up because the stream of verdicts is full.
    async fn full_stream(&self) -> Option<String> {
        let info = self.subscription.as_ref()?.queue.verdicts.get_info().await.ok()?;
        let most = u64::try_from(info.config.max_messages).ok().filter(|&most| most > 0);
        let most_bytes = u64::try_from(info.config.max_bytes).ok().filter(|&most| most > 0);
        let is_full = most.is_some_and(|most| info.state.messages >= most)
            || most_bytes.is_some_and(|most| info.state.bytes + VERDICT_BYTES >= most);
        is_full.then(|| format!("the stream {} is full, so the workers wait", info.config.name))
    }

    /// Waits briefly for a verdict, and returns whether one came.
    async fn listen(&mut self, sent: &mut Instant) -> Result<bool> {
        let mut subscription = match self.subscription.take() {
            Some(subscription) => subscription,
            None => Subscription::to(Queue::reopen(&self.broker).await?, &self.sender).await?,
        };
        let Subscription { queue, verdicts } = &mut subscription;
        let next = async {
            match tokio::time::timeout(QUIET, verdicts.next()).await {
                Ok(Some(message)) => Ok(self.take(&message.payload)),
                Ok(None) => Err(self.broker.failed("the connection is closed")),
                Err(_) => self.send_again(queue, sent).await.map(|()| false),
            }
        };
        let has_verdict = queue.connection.unless_broken(next).await?;
        self.subscription = Some(subscription);
        Ok(has_verdict)
    }

    fn take(&mut self, json: &[u8]) -> bool {
        let mut take = || {
            let answer: Answer = serde_json::from_slice(json).ok()?;
            let place = answer.id?.parse::<usize>().ok()?.checked_sub(self.first)?;
            let job = self.jobs.get_mut(place)?;
            job.log.take_if(|(_, log)| sha256(log) == answer.sha256)?;
            let report = answer.report;
            // A worker may lack the game, or take another build of it for a log that names no content hash.
            let is_by_other_rules = job.run.is_some()
                && (report.verdict == Verdict::Unsupported || report.run != job.run);
            let is_usable = !is_by_other_rules && report.code.as_deref() != Some(TOO_LARGE);
            job.report = is_usable.then_some(report);
            Some(())
        };
        take().is_some()
    }

    /// Resends every log that has no verdict yet. It does so only if the queue has none of them left, or if
    /// it delivered them all long enough ago for a second worker to have tried.
    async fn send_again(&self, queue: &Queue, sent: &mut Instant) -> Result<()> {
        let broker = &self.broker;
        let subject = self.subject();
        // The verdicts so far have been read, and the workers may be waiting for their room.
        let verdicts = broker.subject(format_args!("verdicts.{}", self.sender));
        if streams::is_limited(&queue.verdicts.cached_info().config) {
            queue.verdicts.purge().filter(verdicts).await.map_err(|error| broker.failed(error))?;
        }
        match queue.logs.get_last_raw_message_by_subject(&subject).await {
            Ok(_) if sent.elapsed() < 2 * ACK_WAIT => return Ok(()),
            Ok(last) => {
                let workers =
                    queue.workers.get_info().await.map_err(|error| broker.failed(error))?;
                if workers.delivered.stream_sequence < last.sequence {
                    return Ok(());
                }
                queue.logs.purge().filter(&subject).await.ok();
            }
            Err(error) if error.kind() == LastRawMessageErrorKind::NoMessageFound => {}
            Err(error) => return Err(broker.failed(error)),
        }
        *sent = Instant::now();
        let logs = self.jobs.iter().filter_map(|job| job.log.clone());
        let messages =
            logs.map(|(headers, log)| PublishMessage::build().headers(headers).payload(log));
        let stored = join_all(messages.map(|it| queue.connection.store(subject.clone(), it))).await;
        // A queue with a limit takes some of them, and the rest once those are done.
        match stored.iter().any(Result::is_ok) {
            true => Ok(()),
            false => stored.into_iter().try_for_each(|stored| stored.map(drop)),
        }
    }
}
