//! Runs a service behind a socket, and stops it in bounded time.

use std::io;
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use reprise_service::inspection::{Check, Inspector};
use reprise_service::{Service, sweeper, upkeep};
use tokio::time::timeout;

use crate::app::{App, AppState};
use crate::discovery::DiscoveryFile;
use crate::listener::Listener;
use crate::metrics::Gauge;
use crate::options::Options;
use crate::{routes, socket, webhooks};

/// With more live requests than this under way, the checks for cheats take only a tenth of the time.
const BUSY_REQUESTS: usize = 8;
const RESTING_TIMES: u32 = 9;
/// How often the service looks for runs that have timed out.
const SWEEP_INTERVAL: Duration = Duration::from_millis(100);
/// How often it looks for runs to check for cheats.
const INSPECT_INTERVAL: Duration = Duration::from_millis(25);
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

/// While many players wait for an answer, a check that has just `taken` some time rests for longer than that. It catches
/// up when they are fewer.
fn give_way_to_players(app: &App, taken: Duration) {
    if app.shares.live_requests() <= BUSY_REQUESTS {
        return;
    }
    // The requests of one commit are answered together, so their number falls for a moment even under load.
    let end = Instant::now() + taken * RESTING_TIMES;
    while app.shares.live_requests() > 0 && Instant::now() < end {
        std::thread::sleep(Duration::from_millis(10));
    }
}

/// Checks runs for cheats as they end. After a stop, the next start goes on with that.
async fn inspect(app: &App, check: Check) {
    let mut inspector = Inspector::new(check);
    loop {
        if check.backlog(&app.service) != Some(0) {
            let app = Arc::clone(app);
            let work = tokio::task::spawn_blocking(move || {
                let goes_on = || !*app.is_stopping.borrow();
                let rest = |taken| give_way_to_players(&app, taken);
                if let Err(error) = inspector.inspect(&app.service, &goes_on, &rest) {
                    tracing::warn!(
                        code = error.code,
                        "the checks for cheats have failed, and will go on"
                    );
                }
                inspector
            });
            inspector = work.await.unwrap_or_else(|_| Inspector::new(check));
        }
        tokio::time::sleep(INSPECT_INTERVAL).await;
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
