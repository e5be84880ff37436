//! Runs a service behind a socket, and stops it in bounded time.

use std::io;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::num::NonZeroU32;
use std::sync::Arc;
use std::time::{Duration, Instant};

use reprise_service::inspection::{Check, Inspector};
use reprise_service::{Service, sweeper, upkeep};
use tokio::net::TcpListener;
use tokio::time::timeout;

use crate::app::{App, AppState};
use crate::discovery::DiscoveryFile;
use crate::metrics::Gauge;
use crate::options::Options;
use crate::{routes, socket, system, webhooks};

/// How often the service looks for runs that have timed out.
const SWEEP_INTERVAL: Duration = Duration::from_millis(100);
/// How often it looks for runs to check for cheats.
const INSPECT_INTERVAL: Duration = Duration::from_millis(25);
/// How often it prunes, if it is to.
const UPKEEP_INTERVAL: Duration = Duration::from_secs(3600);
/// How often it drops excess connections, and forgets the clients that have left.
const CLEAN_UP_INTERVAL: Duration = Duration::from_millis(500);
/// For how long a server that is stopping goes on with the requests in flight.
const FINISH_TIME: Duration = Duration::from_secs(5);
/// For how long it then waits for the work that it has cancelled.
const CANCEL_TIME: Duration = Duration::from_millis(500);
/// The open files that are kept from connections, so that a flood of those cannot make the journal fail.
const OTHER_FILES: u64 = 128 + socket::CLOSING as u64;

/// A service with its listening socket. It answers once it [`run`](Self::run)s.
pub struct Server {
    url: String,
    listener: TcpListener,
    discovery: DiscoveryFile,
    state: AppState,
}

impl Server {
    /// Puts `service` behind `listener`, and tells commands on this machine where to find it.
    pub fn new(listener: TcpListener, service: Service, mut options: Options) -> io::Result<Self> {
        options.connections = possible_connections(options.connections)?;
        let url = url(listener.local_addr()?);
        let discovery = DiscoveryFile::write(service.journal().dir(), &url, service.local_key())?;
        Ok(Self { url, listener, discovery, state: AppState::new(service, options) })
    }

    /// Where this machine reaches it.
    pub fn url(&self) -> &str {
        &self.url
    }

    /// Adds a gauge to `/metrics`, as `reprise_` and this name.
    pub fn add_gauge(
        &mut self,
        name: &'static str,
        help: &'static str,
        read: impl Fn() -> u64 + Send + Sync + 'static,
    ) {
        self.state.metrics.extra_gauges.push(Gauge { name, help, read: Box::new(read) });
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
        tokio::select! {
            () = socket::accept(self.listener, routes::router(Arc::clone(&app)), Arc::clone(&app)) => {}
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

/// As many of the `wanted` connections as the system lets the process have.
fn possible_connections(wanted: NonZeroU32) -> io::Result<NonZeroU32> {
    let files = system::allow_open_files(u64::from(wanted.get()) + OTHER_FILES);
    let too_few =
        || io::Error::other(format!("the process may open only {files} files; raise `ulimit -n`"));
    let possible = NonZeroU32::new(files.saturating_sub(OTHER_FILES) as u32).ok_or_else(too_few)?;
    if possible < wanted {
        tracing::warn!(
            connections = possible,
            "the limit on open files allows fewer connections than are set"
        );
    }
    Ok(possible)
}

async fn clean_up(app: &App) {
    loop {
        tokio::time::sleep(CLEAN_UP_INTERVAL).await;
        app.connections.drop_excess(Instant::now());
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

/// Checks runs for cheats as they end. After a stop, the next start goes on with that.
async fn inspect(app: &App, check: Check) {
    let mut inspector = Inspector::new(check);
    loop {
        if check.backlog(&app.service) != Some(0) {
            let app = Arc::clone(app);
            let work = tokio::task::spawn_blocking(move || {
                if let Err(error) = inspector.inspect(&app.service, &|| !*app.is_stopping.borrow())
                {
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

/// The URL of a listening address. An address that stands for every interface becomes loopback.
fn url(mut address: SocketAddr) -> String {
    match address {
        _ if !address.ip().is_unspecified() => {}
        SocketAddr::V4(_) => address.set_ip(Ipv4Addr::LOCALHOST.into()),
        SocketAddr::V6(_) => address.set_ip(Ipv6Addr::LOCALHOST.into()),
    }
    format!("http://{address}")
}
