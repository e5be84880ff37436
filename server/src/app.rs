//! What every handler shares.

use std::sync::Arc;

use reprise_service::{Error, Service};
use tokio::sync::watch;

use crate::connections::Connections;
use crate::identity::Identities;
use crate::metrics::Metrics;
use crate::options::Options;
use crate::problem::Result;
use crate::shares::Shares;
use crate::watchers::Watchers;

/// axum's state.
pub(crate) type App = Arc<AppState>;

pub(crate) struct AppState {
    pub(crate) service: Arc<Service>,
    pub(crate) options: Options,
    pub(crate) metrics: Metrics,
    pub(crate) identities: Identities,
    pub(crate) shares: Shares,
    pub(crate) connections: Arc<Connections>,
    pub(crate) watchers: Watchers,
    /// Marked as changed after every commit to the journal.
    pub(crate) commits: watch::Receiver<()>,
    /// Marked as changed after a key, a pass or a token has been revoked.
    pub(crate) revocations: watch::Sender<()>,
    /// Marked as changed after a webhook has been added, resumed or deleted.
    pub(crate) webhook_changes: watch::Sender<()>,
    pub(crate) is_stopping: watch::Sender<bool>,
    /// Each admitted request holds a receiver, so this is closed whenever there is none.
    pub(crate) in_flight: watch::Sender<()>,
}

impl AppState {
    pub(crate) fn new(service: Service, options: Options) -> Self {
        let (committed, commits) = watch::channel(());
        service.journal().on_commit(move || committed.send(()).is_ok());
        let watchers = Watchers::default();
        service.on_run_changed({
            let watchers = watchers.clone();
            move |run| watchers.notify(run)
        });
        Self {
            service: Arc::new(service),
            metrics: Metrics::default(),
            identities: Identities::default(),
            shares: Shares::new(&options),
            connections: Arc::new(Connections::new(options.connections.get() as usize)),
            watchers,
            commits,
            revocations: watch::Sender::new(()),
            webhook_changes: watch::Sender::new(()),
            is_stopping: watch::Sender::new(false),
            in_flight: watch::Sender::new(()),
            options,
        }
    }

    /// Calls the service on a blocking thread, past every queue and share. Handlers use
    /// [`Work`](crate::work::Work) instead, unless something else bounds their calls.
    pub(crate) async fn call<T: Send + 'static>(
        &self,
        call: impl FnOnce(&Service) -> reprise_service::Result<T> + Send + 'static,
    ) -> Result<T> {
        let service = Arc::clone(&self.service);
        let done = tokio::task::spawn_blocking(move || call(&service));
        Ok(done.await.map_err(|_| Error::internal("internal_error", "a handler panicked"))??)
    }

    /// Completes once the server has begun to stop.
    pub(crate) async fn stopping(&self) {
        self.is_stopping.subscribe().wait_for(|&is_stopping| is_stopping).await.ok();
    }
}
