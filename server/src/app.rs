//! What every handler shares: the service, and the queues that limit how much work it is given.

use std::num::NonZeroUsize;
use std::sync::Arc;
use std::time::Duration;

use reprise_service::{Error, Service};
use tokio::sync::{OwnedSemaphorePermit, Semaphore, watch};

use crate::metrics::Metrics;
use crate::problem::Result;

/// The limits on requests.
#[derive(Debug, Clone, Copy)]
pub struct Limits {
    /// How long a request may take to arrive.
    pub request_time: Duration,
    /// How many requests may be at work at once. A quarter as many more may work on whole logs.
    pub queue: NonZeroUsize,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            request_time: Duration::from_secs(30),
            queue: const { NonZeroUsize::new(256).unwrap() },
        }
    }
}

impl Limits {
    /// How many blocking threads the runtime needs, so that no admitted request waits for one.
    pub fn blocking_threads(&self) -> usize {
        self.queue.get().saturating_mul(2) + 64
    }
}

/// axum's state.
pub(crate) type App = Arc<AppState>;

pub(crate) struct AppState {
    pub(crate) service: Arc<Service>,
    pub(crate) limits: Limits,
    pub(crate) metrics: Metrics,
    /// Marked as changed after every commit to the journal.
    pub(crate) commits: watch::Receiver<()>,
    pub(crate) is_stopping: watch::Sender<bool>,
    queue: Arc<Semaphore>,
    /// Work on whole logs has a queue of its own. That bounds the memory which it takes, and keeps
    /// it from holding up live play.
    log_queue: Arc<Semaphore>,
}

/// A place in a queue, which is given back when this is dropped.
pub(crate) type Permit = OwnedSemaphorePermit;

impl AppState {
    pub(crate) fn new(service: Service, limits: Limits) -> Self {
        let (committed, commits) = watch::channel(());
        service.journal().on_commit(move || committed.send_replace(()));
        Self {
            service: Arc::new(service),
            limits,
            metrics: Metrics::default(),
            commits,
            is_stopping: watch::Sender::new(false),
            queue: Arc::new(Semaphore::new(limits.queue.get())),
            log_queue: Arc::new(Semaphore::new(limits.queue.get().div_ceil(4))),
        }
    }

    /// Calls the service, if the ordinary queue has room.
    pub(crate) async fn call<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Service) -> reprise_service::Result<T> + Send + 'static,
    ) -> Result<T> {
        self.call_with(Some(enter(&self.queue)?), work).await
    }

    /// Takes a place in the queue for work on whole logs.
    pub(crate) fn log_permit(&self) -> Result<Permit> {
        enter(&self.log_queue)
    }

    /// Calls the service on a blocking thread. If the client leaves, the work goes on, and keeps its
    /// `permit` until it is done. Health checks and metrics need none, so they work under load.
    pub(crate) async fn call_with<T: Send + 'static>(
        &self,
        permit: Option<Permit>,
        work: impl FnOnce(&Service) -> reprise_service::Result<T> + Send + 'static,
    ) -> Result<T> {
        let service = Arc::clone(&self.service);
        let done = tokio::task::spawn_blocking(move || {
            let _permit = permit;
            work(&service)
        });
        Ok(done.await.map_err(|_| Error::internal("internal_error", "a handler panicked"))??)
    }
}

fn enter(queue: &Arc<Semaphore>) -> Result<Permit> {
    let full = |_| Error::unavailable("busy", "the queue is full; repeat this shortly");
    Ok(Arc::clone(queue).try_acquire_owned().map_err(full)?)
}
