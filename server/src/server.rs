//! Runs a service behind a socket, and stops it in bounded time.

use std::io;
use std::sync::{Arc, Weak};
use std::time::Duration;

use reprise_service::inspection::Check;
use reprise_service::{Service, sweeper, upkeep};
use tokio::time::timeout;

use crate::app::{App, AppState};
use crate::discovery::DiscoveryFile;
use crate::inspection::inspect;
use crate::listener::Listener;
use crate::metrics::Gauge;
use crate::options::Options;
use crate::{routes, socket, webhooks};

/// How often the service looks for runs that have timed out.
const SWEEP_INTERVAL: Duration = Duration::from_millis(100);
/// How often it prunes, if it is to.
const UPKEEP_INTERVAL: Duration = Duration::from_secs(3600);
/// How often it forgets the clients that have left.
const CLEAN_UP_INTERVAL: Duration = Duration::from_millis(500);
/// For how long a server that is stopping goes on with the requests in flight.
const FINISH_TIME: Duration = Duration::from_secs(5);
/// For how long it then waits for the work that it has cancelled.
const CANCEL_TIME: Duration = Duration::from_millis(500);

/// A service with its listening socket. It answers once it [`run`](Self::run)s.
pub struct Server {
    listener: Listener,
    discovery: DiscoveryFile,
    state: AppState,
}

impl Server {
    /// Puts `service` behind `listener`, and tells commands on this machine where to find it.
    pub fn new(listener: Listener, service: Service, mut options: Options) -> io::Result<Self> {
        options.connections = socket::possible_connections(options.connections)?;
        let discovery =
            DiscoveryFile::write(service.journal().dir(), listener.url(), service.local_key())?;
        Ok(Self { listener, discovery, state: AppState::new(service, options) })
    }

    /// Where this machine reaches it.
    pub fn url(&self) -> &str {
        self.listener.url()
    }

    /// Adds gauges to `/metrics`.
    pub fn add_gauges(&mut self, gauges: Vec<Gauge>) {
        self.state.metrics.extra_gauges.extend(gauges);
    }

    /// Its service, which lives on for as long as any work of this server does.
    pub fn service(&self) -> Weak<Service> {
        Arc::downgrade(&self.state.service)
    }

    /// Serves until `stop` completes or the journal fails. It then refuses new requests, and returns when those
    /// in flight are done, or within six seconds. A thread that is deep in a game's rules may still run after that.
    pub async fn run(self, stop: impl Future<Output = ()>) {
        let app = Arc::new(self.state);
        let sweeping = tokio::task::spawn_blocking({
            let app = Arc::clone(&app);
            move || sweep(&app)
        });
        let stopping = async {
            tokio::select! {
                () = stop => {}
                _ = sweeping => {}
            }
            tracing::info!("stopping");
            drop(self.discovery);
            app.is_stopping.send_replace(true);
            if timeout(FINISH_TIME, app.in_flight.closed()).await.is_err() {
                tracing::warn!(
                    requests = app.in_flight.receiver_count(),
                    "stopping with requests unanswered"
                );
            }
            if let Err(error) = app.service.save_arrivals() {
                tracing::error!(cause = %error, "the submissions that were cut off are not noted");
            }
        };
        let serving = routes::serve(self.listener, &app);
        tokio::select! {
            () = serving => {}
            () = clean_up(&app) => {}
            () = keep_up(&app) => {}
            () = inspect(&app, Check::Copies) => {}
            () = inspect(&app, Check::Automation) => {}
            () = webhooks::deliver(&app) => {}
            () = stopping => {}
        }
        let last_work =
            async { tokio::join!(app.in_flight.closed(), webhooks::save_cursors(&app)) };
        timeout(CANCEL_TIME, last_work).await.ok();
    }
}

async fn clean_up(app: &App) {
    loop {
        tokio::time::sleep(CLEAN_UP_INTERVAL).await;
        app.shares.forget_unused();
        app.watchers.forget_unwatched();
    }
}

/// A stop does not wait for this work, which a later start finishes.
async fn keep_up(app: &App) {
    loop {
        let service = Arc::clone(&app.service);
        tokio::task::spawn_blocking(move || upkeep::keep_up(&service)).await.ok();
        tokio::time::sleep(UPKEEP_INTERVAL).await;
    }
}

/// Ends runs as they time out, until the server stops or the journal fails.
fn sweep(app: &App) {
    let goes_on = || !*app.is_stopping.borrow();
    while goes_on() && app.service.journal().failure().is_none() {
        sweeper::sweep(&app.service, goes_on);
        std::thread::sleep(SWEEP_INTERVAL);
    }
}
