//! Runs a request's work on another thread, within its client's share.
//!
//! *Live* work is short, such as playing one command. *Costly* work plays or writes a whole log. It has a few
//! threads of its own, at a lower priority, and each player can hold only one of them.

use std::sync::Arc;
use std::time::{Duration, Instant};

use aide::OperationInput;
use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use reprise_core::Cancellation;
use reprise_service::{Error, Service};
use tokio::sync::oneshot;

use crate::admission::Admitted;
use crate::app::App;
use crate::problem::{Problem, Result};
use crate::shares::{Permit, Share};
use crate::system;

/// The extractor through which a handler calls the service.
#[derive(Clone)]
pub(crate) struct Work {
    pub(crate) app: App,
    admitted: Arc<Admitted>,
}

impl FromRequestParts<App> for Work {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self> {
        let missing =
            || Error::internal("internal_error", "a route lies outside the admission layer");
        let admitted = parts.extensions.get().cloned().ok_or_else(missing)?;
        Ok(Self { app: Arc::clone(app), admitted })
    }
}

impl OperationInput for Work {}

/// Cancels when it is dropped. hyper drops a handler's future when its client has gone.
#[derive(Default)]
pub(crate) struct CancelOnDrop(pub(crate) Cancellation);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

/// Runs `work` to its end, even if the client leaves.
pub(crate) async fn detached<T: Send + 'static>(
    work: impl Future<Output = Result<T>> + Send + 'static,
) -> Result<T> {
    tokio::spawn(work).await.map_err(|_| Error::cancelled())?
}

/// The right to keep one core busy with costly work.
pub(crate) struct CostlyThread {
    _of_client: Permit,
    of_queue: Option<Permit>,
}

impl CostlyThread {
    /// Leaves the core to other clients while a worker does the work. The client's own next work still waits.
    pub(crate) fn leave_core(&mut self) {
        self.of_queue = None;
    }
}

impl Work {
    fn share(&self) -> &Share {
        &self.admitted.sender.share
    }

    /// Refuses a request whose token has been revoked since it came. All work begins with this.
    pub(crate) fn check_token(&self) -> reprise_service::Result<()> {
        self.admitted.sender.check_token(&self.app.service)
    }

    /// Completes once the request's token has been revoked.
    pub(crate) async fn revoked(&self) {
        self.admitted.sender.revoked(&self.app.service).await;
    }

    /// Does the next piece of a stream's work, within the client's share. It is never refused for a full queue.
    pub(crate) async fn streamed<T: Send + 'static>(
        &self,
        call: impl FnOnce(&Service) -> reprise_service::Result<T> + Send + 'static,
    ) -> Result<T> {
        let _of_client = self.share().live_threads.take().await;
        self.rest().await;
        let work = self.clone();
        self.app
            .call(move |service| {
                work.check_token()?;
                work.share().live_cpu.measure(|| call(service))
            })
            .await
    }

    /// Waits until the client is within their CPU share for live play.
    pub(crate) async fn rest(&self) {
        self.share().live_cpu.rest().await;
    }

    /// Does live work. Once it has begun it goes on, even if the client leaves.
    pub(crate) async fn live<T: Send + 'static>(
        &self,
        call: impl FnOnce(&Service) -> reprise_service::Result<T> + Send + 'static,
    ) -> Result<T> {
        let share = self.share();
        let of_client = share.live_threads.take().await;
        self.rest().await;
        let full = || Error::unavailable("busy", "the queue is full; repeat this shortly");
        let of_queue = share.queues.live.try_take().ok_or_else(full)?;
        let work = self.clone();
        self.app
            .call(move |service| {
                let _permits = (of_client, of_queue);
                work.check_token()?;
                work.share().live_cpu.measure(|| call(service))
            })
            .await
    }

    /// [`live`](Self::live) work that is done even if the client leaves while it waits. A request that counts as
    /// of its arrival needs this, or its player could take it back.
    pub(crate) async fn live_detached<T: Send + 'static>(
        &self,
        call: impl FnOnce(&Service) -> reprise_service::Result<T> + Send + 'static,
    ) -> Result<T> {
        let work = self.clone();
        detached(async move { work.live(call).await }).await
    }

    /// Does costly work whose answer may be large. A player's next such answer is not made until this one has
    /// been sent. `call` is cancelled if the client leaves, so it must store nothing.
    pub(crate) async fn costly<T: Send + 'static>(
        &self,
        call: impl FnOnce(&Service) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let share = self.share();
        let wait = share.costly_cpu.wait(Instant::now());
        let cause = "too many replays or old states";
        let refusal = || Problem::rate_limited(cause, wait.unwrap_or_default());
        if wait.is_some() && share.costly_requests.taken() > 0 {
            return Err(refusal());
        }
        self.admitted.keep(share.costly_requests.try_take().ok_or_else(refusal)?);
        self.admitted.keep(share.costly_answers.take().await);
        share.costly_cpu.rest().await;
        self.admitted.keep(share.queues.costly_answers.take().await);
        self.cancellable(call).await
    }

    /// Does costly work that is cancelled if the client leaves, so `call` must store nothing.
    pub(crate) async fn cancellable<T: Send + 'static>(
        &self,
        call: impl FnOnce(&Service) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let client_leaves = CancelOnDrop::default();
        let cancellation = client_leaves.0.clone();
        self.on_costly_thread(move |service, _thread| {
            cancellation.run(|| call(service)).ok_or_else(Error::cancelled)?
        })
        .await
    }

    /// Waits until the client's share and the queue allow costly work, and does it. `call` may drop its right
    /// to the core early, if all that it has left to do is wait for the disk.
    pub(crate) async fn on_costly_thread<T: Send + 'static>(
        &self,
        call: impl FnOnce(&Service, CostlyThread) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let share = self.share();
        let _of_client = share.costly_threads.take().await;
        share.costly_cpu.rest().await;
        let thread =
            CostlyThread { _of_client, of_queue: Some(share.queues.costly_threads.take().await) };

        self.check_token()?;

        // A thread cannot raise its priority again, so none of the runtime's is used.
        let (done, result) = oneshot::channel();
        let work = self.clone();
        let run = move || {
            system::lower_thread_priority();
            done.send(work.share().costly_cpu.measure(|| call(&work.app.service, thread))).ok();
        };
        let spawned = std::thread::Builder::new().name("costly".to_owned()).spawn(run);
        spawned.map_err(|error| {
            Error::unavailable("busy", format_args!("no thread can be started: {error}"))
        })?;
        result.await.map_err(|_| Error::internal("internal_error", "a handler panicked"))?
    }

    /// Counts the time that a worker has taken as the client's own costly work.
    pub(crate) fn charge_costly(&self, time: Duration) {
        self.share().costly_cpu.charge(time, Instant::now());
    }

    /// Waits for room to upload a log or a game. That bounds the memory of all uploads together.
    pub(crate) async fn wait_to_upload(&self) -> Result<()> {
        let share = self.share();
        let too_many = || Problem::rate_limited("too many uploads at once", Duration::ZERO);
        self.admitted.keep(share.uploads.try_take().ok_or_else(too_many)?);
        self.admitted.keep(share.queues.uploads.take().await);
        Ok(())
    }
}
