//! The worker's side: it answers roll calls, and does the tasks of any service that has its secret.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use futures_util::StreamExt;
use futures_util::stream::{FuturesUnordered, select};
use reprise_core::{Hash, Registry, Ruleset};
use tokio::sync::Semaphore;
use tokio::time::Instant;

use super::messages::{
    self, EVERY_WORKER, LONGEST_WAIT, Presence, ROUND, ReplayKey, Reply, Request, SILENT_ROUNDS,
    ToService, ToWorker,
};
use crate::connection::{Connection, RETRY};
use crate::{Broker, Result};

/// How far the requests of one service may overtake each other.
const REMEMBERED_REQUESTS: usize = 4096;

pub(crate) struct Replays {
    key: ReplayKey,
    jobs: usize,
    /// These are not shared with the queue, so that no backend's logs hold a service up.
    cores: Arc<Semaphore>,
    games: Arc<Games>,
}

/// The games that services have sent. They are kept apart from the published ones, which anybody can supply or use.
struct Games {
    loader: Registry,
    loaded: Mutex<HashMap<Hash, Ruleset>>,
}

/// What a worker knows of one service's connection.
#[derive(Default)]
struct Service {
    seen: BTreeSet<u64>,
    unanswered: HashSet<u64>,
    /// The files that have come in part, each with the time of its first part.
    uploads: HashMap<u64, (Instant, Vec<u8>)>,
}

impl Service {
    /// Anyone on the broker can publish a sealed request again, which must not cost the worker another replay.
    fn is_new(&mut self, number: u64) -> bool {
        let is_new = self.seen.insert(number);
        is_new && (self.seen.len() <= REMEMBERED_REQUESTS || self.seen.pop_first() != Some(number))
    }
}

impl Replays {
    pub(crate) fn new(key: ReplayKey, loader: Registry, jobs: usize) -> Self {
        let games = Arc::new(Games { loader, loaded: Mutex::default() });
        Self { key, jobs, cores: Arc::new(Semaphore::new(jobs)), games }
    }

    /// Works until it is stopping and has answered every request, and reconnects after any outage.
    pub(crate) async fn work(&self, broker: &Broker, is_stopping: &AtomicBool) {
        let mut last_warning = String::new();
        while !is_stopping.load(Ordering::Relaxed) {
            let work = async {
                let connection = Connection::open(broker).await?;
                connection.unless_broken(self.session(&connection, is_stopping)).await
            };
            let cause = work.await.err().map(|error| error.to_string()).unwrap_or_default();
            if !cause.is_empty() && cause != last_warning {
                tracing::warn!(cause, "services are out of reach");
            }
            last_warning = cause;
            tokio::time::sleep(RETRY).await;
        }
    }

    async fn session(&self, connection: &Connection, is_stopping: &AtomicBool) -> Result<()> {
        let broker = &connection.broker;
        let id = messages::new_id()?;
        let subscribe = |id| messages::subscribe(connection, messages::to_worker(broker, id));
        let mut incoming = select(subscribe(&id).await?, subscribe(EVERY_WORKER).await?);
        let send = async |service: &str, message: ToService| {
            self.key.send(connection, messages::to_service(broker, service), &message, &[]).await
        };
        let mut services = HashMap::<String, Service>::new();
        let mut tasks = FuturesUnordered::new();
        let mut last_call = Instant::now();
        let mut checks = tokio::time::interval(ROUND);
        loop {
            let is_stopping = is_stopping.load(Ordering::Relaxed);
            let message = tokio::select! {
                message = incoming.next() => message,
                Some((service, number, reply)) = tasks.next() => {
                    let (service, number): (String, u64) = (service, number);
                    services.entry(service.clone()).or_default().unanswered.remove(&number);
                    if send(&service, ToService::Reply { number, reply }).await.is_err() {
                        // It may only have been too large.
                        send(&service, ToService::Reply { number, reply: Reply::No }).await?;
                    }
                    continue;
                }
                _ = checks.tick() => {
                    for service in services.values_mut() {
                        service.uploads.retain(|_, (began, _)| began.elapsed() < LONGEST_WAIT);
                    }
                    let is_silent = last_call.elapsed() > ROUND * SILENT_ROUNDS;
                    if (is_stopping && tasks.is_empty()) || (is_silent && messages::has_other_servers(broker)) {
                        tokio::time::timeout(ROUND, connection.client.flush()).await.ok();
                        return Ok(());
                    }
                    continue;
                }
            };
            let message = message.ok_or_else(|| broker.failed("the connection is closed"))?;
            match self.key.open(&message) {
                None => {}
                Some((ToWorker::RollCall { service, round }, _)) => {
                    last_call = Instant::now();
                    let unanswered =
                        services.get(&service).into_iter().flat_map(|it| &it.unanswered);
                    let presence = Presence {
                        worker: id.clone(),
                        round,
                        settings: self.key.settings.clone(),
                        jobs: if is_stopping { 0 } else { self.jobs },
                        unanswered: unanswered.copied().collect(),
                    };
                    send(&service, ToService::Present(presence)).await?;
                }
                Some((ToWorker::Request { service, number, upload, request }, bytes)) => {
                    let known = services.entry(service.clone()).or_default();
                    if !known.is_new(number) {
                        continue;
                    }
                    let new = || (Instant::now(), Vec::new());
                    let (began, mut file) = known.uploads.remove(&upload).unwrap_or_else(new);
                    file.extend(bytes);
                    if matches!(request, Request::Append) {
                        known.uploads.insert(upload, (began, std::mem::take(&mut file)));
                    }
                    known.unanswered.insert(number);
                    tasks.push(async move { (service, number, self.answer(request, file).await) });
                }
            }
        }
    }

    async fn answer(&self, request: Request, file: Vec<u8>) -> Reply {
        let games = Arc::clone(&self.games);
        let reply = match request {
            Request::Append => Some(Reply::Yes),
            Request::HasGame(content) => games.get(content).map(|_| Reply::Yes),
            Request::LoadGame => self.on_core(move || games.load(file).map(|()| Reply::Yes)).await,
            Request::Run { rules, task } => {
                let run = move || {
                    let rules = games.get(rules)?;
                    let done = task.run(&file, &rules)?;
                    let log = messages::hash_of_log(&file);
                    Some(Reply::Done { log, rules: rules.identity().content, done })
                };
                self.on_core(run).await
            }
        };
        reply.unwrap_or(Reply::No)
    }

    async fn on_core(
        &self,
        work: impl FnOnce() -> Option<Reply> + Send + 'static,
    ) -> Option<Reply> {
        let core = Arc::clone(&self.cores).acquire_owned().await.ok()?;
        let work = move || {
            let _core = core;
            work()
        };
        tokio::task::spawn_blocking(work).await.ok()?
    }
}

impl Games {
    fn get(&self, content: Hash) -> Option<Ruleset> {
        self.loaded.lock().unwrap_or_else(PoisonError::into_inner).get(&content).cloned()
    }

    fn load(&self, file: Vec<u8>) -> Option<()> {
        let warn = |cause: &_| tracing::warn!(%cause, "a service's game cannot be loaded");
        let game = self.loader.read_game(file).inspect_err(warn).ok()?;
        let mut loaded = self.loaded.lock().unwrap_or_else(PoisonError::into_inner);
        loaded.insert(game.identity().content, game);
        Some(())
    }
}

#[test]
fn a_request_is_new_only_once() {
    let mut service = Service::default();
    assert_eq!([2, 1, 2, 1].map(|number| service.is_new(number)), [true, true, false, false]);
    let last = 2 * REMEMBERED_REQUESTS as u64;
    assert!((3..=last).all(|number| service.is_new(number)));
    assert!((1..=last).all(|number| !service.is_new(number)));
}
