//! How much of the service each client may take. `docs/limits.md` has these numbers as a table.

use std::collections::HashMap;
use std::num::{NonZeroU16, NonZeroU32, NonZeroUsize};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use governor::clock::Clock;
use governor::{DefaultDirectRateLimiter, Quota, RateLimiter};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use crate::cpu_share::CpuShare;
use crate::identity::ClientId;
use crate::options::Options;
use crate::problem::{Problem, Result};

/// A client may send this many seconds' worth of requests at once.
const BURST_SECONDS: NonZeroU32 = NonZeroU32::new(4).unwrap();
/// The requests that a client may have in flight, from their headers until their answers are sent.
const REQUESTS: usize = 32;
/// How many of a player's requests may be held back instead of refused: one, and a long poll beside it.
const HELD_BACK: usize = 2;
/// The threads that a player's live play may take at once.
const LIVE_THREADS: usize = 2;
/// A player's uploads at once. That is one more than the tickets that they may hold by default.
const UPLOADS: usize = 4;
/// A player's requests for replays and other costly answers, counting those that wait.
const COSTLY_REQUESTS: usize = 8;
/// The costly answers that the backend may have unsent. Each can take over 30 MB.
const BACKEND_COSTLY_ANSWERS: usize = 8;
/// The backups that may be written at once. Each takes a thread.
const BACKUPS: usize = 8;
const UNLIMITED: usize = Semaphore::MAX_PERMITS;

/// A place under a [`Limit`], which is given back when this is dropped.
pub(crate) type Permit = OwnedSemaphorePermit;

/// A limit on how many may do something at once.
pub(crate) struct Limit {
    places: Arc<Semaphore>,
    size: usize,
}

impl Limit {
    pub(crate) fn new(size: usize) -> Self {
        Self { places: Arc::new(Semaphore::new(size)), size }
    }

    pub(crate) fn try_take(&self) -> Option<Permit> {
        Arc::clone(&self.places).try_acquire_owned().ok()
    }

    /// Waits for a place. They are given in the order asked for.
    pub(crate) async fn take(&self) -> Permit {
        match Arc::clone(&self.places).acquire_owned().await {
            Ok(permit) => permit,
            Err(_) => unreachable!("nothing closes the semaphore"),
        }
    }

    pub(crate) fn taken(&self) -> usize {
        self.size - self.places.available_permits()
    }
}

/// What a group of clients may take together. The backend has its own, which is its reserve.
pub(crate) struct Queues {
    /// Threads for live play.
    pub(crate) live: Limit,
    pub(crate) uploads: Limit,
    /// Costly answers that are being made or sent.
    pub(crate) costly_answers: Limit,
    /// Threads for costly work.
    pub(crate) costly_threads: Limit,
}

impl Queues {
    fn new(options: &Options) -> Self {
        let queue = usize::from(options.queue.get());
        let cores = std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
        Self {
            live: Limit::new(queue),
            uploads: Limit::new(queue.div_ceil(4)),
            costly_answers: Limit::new(queue.div_ceil(4)),
            // One player can hold one thread, so there must be another.
            costly_threads: Limit::new(cores.max(2)),
        }
    }
}

/// What one client may take.
pub(crate) struct Share {
    pub(crate) queues: Arc<Queues>,
    requests: Limit,
    held_back: Limit,
    rate: Option<DefaultDirectRateLimiter>,
    /// A second allowance at that rate, for health checks and preflights.
    probe_rate: Option<DefaultDirectRateLimiter>,
    pub(crate) live_threads: Limit,
    pub(crate) live_cpu: CpuShare,
    pub(crate) uploads: Limit,
    pub(crate) costly_requests: Limit,
    pub(crate) costly_answers: Limit,
    pub(crate) costly_threads: Limit,
    pub(crate) costly_cpu: CpuShare,
}

impl Share {
    fn limited(queues: Arc<Queues>, rate: NonZeroU32, cpu: NonZeroU16, held_back: usize) -> Self {
        let quota = Quota::per_second(rate).allow_burst(rate.saturating_mul(BURST_SECONDS));
        Self {
            queues,
            requests: Limit::new(REQUESTS),
            held_back: Limit::new(held_back),
            rate: Some(RateLimiter::direct(quota)),
            probe_rate: Some(RateLimiter::direct(quota)),
            live_threads: Limit::new(LIVE_THREADS),
            live_cpu: CpuShare::new(Some(cpu)),
            uploads: Limit::new(UPLOADS),
            costly_requests: Limit::new(COSTLY_REQUESTS),
            costly_answers: Limit::new(1),
            costly_threads: Limit::new(1),
            costly_cpu: CpuShare::new(Some(cpu)),
        }
    }

    /// The backend acts for every player, so only its queues bound it.
    fn of_backend(queues: Arc<Queues>) -> Self {
        Self {
            queues,
            requests: Limit::new(UNLIMITED),
            held_back: Limit::new(0),
            rate: None,
            probe_rate: None,
            live_threads: Limit::new(UNLIMITED),
            live_cpu: CpuShare::new(None),
            uploads: Limit::new(UNLIMITED),
            costly_requests: Limit::new(UNLIMITED),
            costly_answers: Limit::new(BACKEND_COSTLY_ANSWERS),
            costly_threads: Limit::new(UNLIMITED),
            costly_cpu: CpuShare::new(None),
        }
    }

    /// Takes a place for a request. Past the client's rate or CPU share, the request is held back if there is
    /// room for that, and is refused if not. So a player who waits for each answer is slowed, and never refused.
    pub(crate) async fn admit(&self, waits_for_cpu_later: bool) -> Result<Permit> {
        let too_many = || Problem::rate_limited("too many requests at once", Duration::ZERO);
        let place = self.requests.try_take().ok_or_else(too_many)?;
        let mut held_back = None;
        while let Some((cause, wait)) = self.count_request(waits_for_cpu_later) {
            held_back = held_back.or_else(|| self.held_back.try_take());
            if held_back.is_none() {
                return Err(Problem::rate_limited(cause, wait));
            }
            tokio::time::sleep(wait).await;
        }
        Ok(place)
    }

    /// Counts a request, or says why that must wait, and for how long.
    fn count_request(&self, waits_for_cpu_later: bool) -> Option<(&'static str, Duration)> {
        if !waits_for_cpu_later && let Some(wait) = self.live_cpu.wait(Instant::now()) {
            return Some(("too much CPU time", wait));
        }
        let rate = self.rate.as_ref()?;
        let wait = rate.check().err()?.wait_time_from(rate.clock().now());
        Some(("too many requests in a second", wait))
    }

    /// Counts a health check or a preflight, and says whether it is within the client's rate.
    pub(crate) fn count_probe(&self) -> bool {
        self.probe_rate.as_ref().is_none_or(|rate| rate.check().is_ok())
    }
}

struct Entry {
    share: Arc<Share>,
    last_used: Instant,
}

/// The share of every client that has been seen lately.
pub(crate) struct Shares {
    backend: Arc<Share>,
    others: Mutex<HashMap<ClientId, Entry>>,
    /// The queues of everyone but the backend.
    queues: Arc<Queues>,
    pub(crate) backups: Limit,
    options: Options,
}

impl Shares {
    pub(crate) fn new(options: &Options) -> Self {
        Self {
            backend: Arc::new(Share::of_backend(Arc::new(Queues::new(options)))),
            others: Mutex::default(),
            queues: Arc::new(Queues::new(options)),
            backups: Limit::new(BACKUPS),
            options: options.clone(),
        }
    }

    /// How many requests of live play are being worked on.
    pub(crate) fn live_requests(&self) -> usize {
        self.queues.live.taken() + self.backend.queues.live.taken()
    }

    pub(crate) fn of(&self, client: ClientId) -> Arc<Share> {
        let (rate, held_back) = match client {
            ClientId::Backend => return Arc::clone(&self.backend),
            ClientId::Player(_) | ClientId::Operator(_) => (self.options.player_rate, HELD_BACK),
            ClientId::Address(_) | ClientId::Proxy => (self.options.address_rate, 0),
        };
        let now = Instant::now();
        let mut others = self.others();
        let entry = others.entry(client).or_insert_with(|| {
            let share =
                Share::limited(Arc::clone(&self.queues), rate, self.options.player_cpu, held_back);
            Entry { share: Arc::new(share), last_used: now }
        });
        entry.last_used = now;
        Arc::clone(&entry.share)
    }

    /// Forgets the clients whose shares are whole again, and so are the same as new ones.
    pub(crate) fn forget_unused(&self) {
        let now = Instant::now();
        self.others().retain(|_, Entry { share, last_used }| {
            let is_unused = Arc::strong_count(share) == 1
                && now.duration_since(*last_used).as_secs() >= BURST_SECONDS.get().into()
                && share.live_cpu.is_unused(now)
                && share.costly_cpu.is_unused(now);
            !is_unused
        });
    }

    fn others(&self) -> MutexGuard<'_, HashMap<ClientId, Entry>> {
        self.others.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
