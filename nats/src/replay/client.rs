//! The service's side: it calls the roll, and sends tasks to the workers that answer.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use futures_util::StreamExt;
use reprise_core::Ruleset;
use reprise_verifier::remote::{Done, Task, Workers};
use tokio::runtime::Handle;
use tokio::sync::oneshot;
use tokio::time::MissedTickBehavior;

use super::messages::{
    self, EVERY_WORKER, LONGEST_WAIT, ROUND, ReplayKey, Reply, Request, SILENT_ROUNDS, ToService,
    ToWorker,
};
use super::roster::{Roster, Worker};
use crate::connection::{Connection, RETRY};
use crate::{Broker, Result};

/// The room in a message for all but the file's bytes.
const OVERHEAD_BYTES: usize = 1024;
/// The most of a file that goes in one message.
const PART_BYTES: usize = 512 << 10;

/// The workers that have a service's secret. It connects in the background, and again after any outage.
pub struct ReplayWorkers {
    current: Arc<Mutex<Option<Arc<Session>>>>,
    runtime: Handle,
    /// Dropping it ends the background thread.
    _stop: oneshot::Sender<()>,
}

/// What lasts as long as one connection.
struct Session {
    connection: Connection,
    key: ReplayKey,
    id: String,
    roster: Mutex<Roster>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl ReplayWorkers {
    /// Begins to look for workers.
    pub fn start(broker: Broker, key: ReplayKey) -> Result<Self> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let (_stop, stopped) = oneshot::channel();
        let workers = Self { current: Arc::default(), runtime: runtime.handle().clone(), _stop };
        let current = Arc::clone(&workers.current);
        let work = async move {
            tokio::select! {
                _ = stopped => {}
                () = stay_connected(&broker, &key, &current) => {}
            }
        };
        std::thread::Builder::new().name("workers".into()).spawn(move || runtime.block_on(work))?;
        Ok(workers)
    }
}

impl Workers for ReplayWorkers {
    fn count(&self) -> usize {
        lock(&self.current).as_ref().map_or(0, |session| lock(&session.roster).count())
    }

    fn run(
        &self,
        task: &Task,
        log: &[u8],
        rules: &Ruleset,
        on_sent: &mut dyn FnMut(),
    ) -> Option<Done> {
        let session = lock(&self.current).clone()?;
        let worker = lock(&session.roster).choose()?;
        on_sent();
        let work = session.run(&worker, task, log, rules);
        self.runtime.block_on(async { tokio::time::timeout(LONGEST_WAIT, work).await.ok()? })
    }
}

async fn stay_connected(broker: &Broker, key: &ReplayKey, current: &Mutex<Option<Arc<Session>>>) {
    let mut last_warning = String::new();
    loop {
        let work = async {
            let session = Arc::new(Session {
                connection: Connection::open(broker).await?,
                key: key.clone(),
                id: messages::new_id()?,
                roster: Mutex::default(),
            });
            *lock(current) = Some(Arc::clone(&session));
            session.connection.unless_broken(session.listen()).await
        };
        let cause = work.await.err().map(|error| error.to_string()).unwrap_or_default();
        if let Some(session) = lock(current).take() {
            lock(&session.roster).close();
        }
        if !cause.is_empty() && cause != last_warning {
            tracing::warn!(cause, "workers are out of reach, so the service plays every log");
        }
        last_warning = cause;
        tokio::time::sleep(RETRY).await;
    }
}

impl Session {
    /// Calls the roll and takes in answers. It returns if another server may know of workers, and this one does not.
    async fn listen(&self) -> Result<()> {
        let Self { connection, key, id, .. } = self;
        let broker = &connection.broker;
        let mut answers = messages::subscribe(connection, messages::to_service(broker, id)).await?;
        let mut rounds = tokio::time::interval(ROUND);
        rounds.set_missed_tick_behavior(MissedTickBehavior::Delay);
        loop {
            tokio::select! {
                message = answers.next() => {
                    let message = message.ok_or_else(|| broker.failed("the connection is closed"))?;
                    if let Some((message, _)) = key.open(&message) {
                        self.take(message);
                    }
                }
                _ = rounds.tick() => {
                    let round = lock(&self.roster).next_round();
                    let is_alone = round > SILENT_ROUNDS.into() && lock(&self.roster).is_empty();
                    if is_alone && messages::has_other_servers(broker) {
                        return Ok(());
                    }
                    let call = ToWorker::RollCall { service: id.clone(), round };
                    key.send(connection, messages::to_worker(broker, EVERY_WORKER), &call, &[]).await?;
                }
            }
        }
    }

    fn take(&self, message: ToService) {
        match message {
            ToService::Reply { number, reply } => lock(&self.roster).answer(number, reply),
            ToService::Present(worker) if worker.settings == self.key.settings => {
                lock(&self.roster).hear(worker);
            }
            ToService::Present(worker) => {
                static WARNED_OF: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
                if lock(&WARNED_OF).insert(worker.settings.clone()) {
                    tracing::warn!(
                        worker = worker.settings,
                        service = self.key.settings,
                        "a worker is not used, because its version or limits are not the service's"
                    );
                }
            }
        }
    }

    async fn run(&self, worker: &Worker, task: &Task, log: &[u8], rules: &Ruleset) -> Option<Done> {
        let content = rules.identity().content;
        let load = async || {
            let is_yes = |reply| matches!(reply, Reply::Yes);
            let has_it = is_yes(self.ask(worker, Request::HasGame(content), &[]).await?);
            Some(has_it || is_yes(self.ask(worker, Request::LoadGame, rules.file()?).await?))
        };
        let has_game = worker.has_game(content);
        if !*has_game.get_or_try_init(async || load().await.ok_or(())).await.ok()? {
            return None;
        }
        match self.ask(worker, Request::Run { rules: content, task: task.clone() }, log).await? {
            Reply::Done { log: played, rules, done } => {
                (played == messages::hash_of_log(log) && rules == content).then_some(done)
            }
            _ => None,
        }
    }

    /// Sends a request with its file, in as many messages as that takes.
    async fn ask(&self, worker: &Worker, request: Request, mut file: &[u8]) -> Option<Reply> {
        let upload = lock(&self.roster).new_number();
        let room = self.connection.client.max_payload().saturating_sub(OVERHEAD_BYTES);
        let part_bytes = room.clamp(1, PART_BYTES);
        while file.len() > part_bytes {
            let (part, rest) = file.split_at(part_bytes);
            let Reply::Yes = self.exchange(worker, upload, Request::Append, part).await? else {
                return None;
            };
            file = rest;
        }
        self.exchange(worker, upload, request, file).await
    }

    async fn exchange(
        &self,
        worker: &Worker,
        upload: u64,
        request: Request,
        bytes: &[u8],
    ) -> Option<Reply> {
        let (number, reply) = lock(&self.roster).add_request()?;
        let message = ToWorker::Request { service: self.id.clone(), number, upload, request };
        let subject = messages::to_worker(&self.connection.broker, &worker.id);
        self.key.send(&self.connection, subject, &message, bytes).await.ok()?;
        reply.await.ok()
    }
}
