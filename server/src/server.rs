//! Accepts connections, and stops gracefully.

use std::io;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::server::graceful::GracefulShutdown;
use hyper_util::service::TowerToHyperService;
use reprise_service::{Service, sweeper};
use tokio::net::TcpListener;
use tokio::sync::Semaphore;

use crate::app::{App, AppState, Limits};
use crate::discovery::DiscoveryFile;
use crate::metrics::Gauge;
use crate::routes;

/// The most open connections. Further clients wait in the system's backlog.
const CONNECTIONS: usize = 4096;
/// The most bytes in a request's line and headers.
const HEAD_BYTES: usize = 64 << 10;
/// How often the service looks for runs that have timed out.
const SWEEP_INTERVAL: Duration = Duration::from_millis(100);

/// A service with its listening socket. It answers once it [`run`](Self::run)s.
pub struct Server {
    url: String,
    listener: TcpListener,
    discovery: DiscoveryFile,
    state: AppState,
}

impl Server {
    /// Puts `service` behind `listener`, and tells commands on this machine where to find it.
    pub fn new(listener: TcpListener, service: Service, limits: Limits) -> io::Result<Self> {
        let url = url(listener.local_addr()?);
        let discovery = DiscoveryFile::write(service.journal().dir(), &url, service.local_key())?;
        Ok(Self { url, listener, discovery, state: AppState::new(service, limits) })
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

    /// Serves until `stop` completes or the journal fails. It then finishes the requests in hand.
    pub async fn run(self, stop: impl Future<Output = ()>) {
        let app = Arc::new(self.state);
        let sweeping = tokio::task::spawn_blocking({
            let app = Arc::clone(&app);
            move || sweep(&app)
        });
        let connections = GracefulShutdown::new();
        tokio::select! {
            () = accept(self.listener, &app, &connections) => {}
            () = stop => {}
            _ = sweeping => {}
        }
        tracing::info!("stopping");
        drop(self.discovery);
        app.is_stopping.send_replace(true);
        tokio::time::timeout(app.limits.request_time, connections.shutdown()).await.ok();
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

/// `axum::serve` has no limit on connections or on the time that headers take, so this uses hyper.
async fn accept(listener: TcpListener, app: &App, connections: &GracefulShutdown) {
    let router = TowerToHyperService::new(routes::router(Arc::clone(app)));
    let places = Arc::new(Semaphore::new(CONNECTIONS));
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new())
        .header_read_timeout(app.limits.request_time)
        .max_buf_size(HEAD_BYTES);
    while let Ok(place) = Arc::clone(&places).acquire_owned().await {
        match listener.accept().await {
            Ok((stream, _)) => {
                stream.set_nodelay(true).ok();
                let connection =
                    connections.watch(http.serve_connection(TokioIo::new(stream), router.clone()));
                tokio::spawn(async move { (connection.await.ok(), place) });
            }
            Err(error) => {
                tracing::warn!(cause = %error, "a connection is not accepted");
                tokio::time::sleep(Duration::from_millis(100)).await;
            }
        }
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
