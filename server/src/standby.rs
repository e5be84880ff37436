//! The HTTP interface of a standby. It answers health checks and `/metrics` itself, and passes every other request on to
//! the leader, which checks its token and its limits.

use std::io;
use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use axum::body::Body;
use axum::extract::{Request, State};
use axum::http::{HeaderValue, header};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Extension, Router};
use futures_util::future::BoxFuture;
use hyper::client::conn::http1;
use hyper::service::Service as _;
use hyper_util::rt::TokioIo;
use hyper_util::service::TowerToHyperService;
use reprise_core::Hash;
use reprise_journal::{Journal, system};
use reprise_service::Error;
use tokio::io::DuplexStream;
use tokio::sync::watch;

use crate::connections::{Connection, Connections};
use crate::discovery::DiscoveryFile;
use crate::health::Health;
use crate::identity::{self, ClientId};
use crate::listener::Listener;
use crate::metrics::{self, Gauge};
use crate::options::Options;
use crate::problem::{Problem, Result};
use crate::response::Reply;
use crate::{cors, socket};

/// For how long a standby that is stopping goes on with the requests in flight.
const FINISH_TIME: Duration = Duration::from_secs(5);

/// A standby's way to its leader.
pub trait Leader: Send + Sync {
    /// Whether there is a leader that takes requests.
    fn is_ready(&self) -> bool;

    /// A connection to it for the client at `peer`, and the leader's key for commands on its own machine.
    fn connect(&self, peer: IpAddr) -> BoxFuture<'_, Option<(DuplexStream, String)>>;
}

/// A standby with its listening socket. It answers once it [`run`](Self::run)s.
pub struct Standby {
    listener: Listener,
    discovery: DiscoveryFile,
    state: Arc<StandbyState>,
}

struct StandbyState {
    journal: Arc<Journal>,
    leader: Arc<dyn Leader>,
    gauges: Vec<Gauge>,
    options: Options,
    /// The hash of the key that commands on this machine find in the discovery file.
    local_key: Hash,
    is_stopping: watch::Sender<bool>,
    /// Each request holds a receiver until its answer begins.
    in_flight: watch::Sender<()>,
}

impl Standby {
    /// Puts a standby behind `listener`, and tells commands on this machine where to find it.
    pub fn new(
        listener: Listener,
        journal: Arc<Journal>,
        leader: Arc<dyn Leader>,
        gauges: Vec<Gauge>,
        mut options: Options,
    ) -> io::Result<Self> {
        options.connections = socket::possible_connections(options.connections)?;
        let key = Hash(system::random_bytes()?).to_string();
        let discovery = DiscoveryFile::write(journal.dir(), listener.url(), &key)?;
        let state = StandbyState {
            journal,
            leader,
            gauges,
            options,
            local_key: digest(&key),
            is_stopping: watch::Sender::new(false),
            in_flight: watch::Sender::new(()),
        };
        Ok(Self { listener, discovery, state: Arc::new(state) })
    }

    /// Serves until `stop` completes. It then refuses new requests, and gives those in flight five seconds. Dropping the
    /// future closes every connection at once.
    pub async fn run(self, stop: impl Future<Output = ()>) {
        let Self { listener, discovery, state } = self;
        let options = state.options.clone();
        let router = Router::new()
            .route("/healthz", get(health))
            .route("/readyz", get(readiness))
            .route("/metrics", get(gauges))
            .fallback(pass_on)
            .with_state(Arc::clone(&state));
        let connections = Arc::new(Connections::new(options.connections.get() as usize));
        let stopping = async {
            stop.await;
            tracing::info!("stopping");
            drop(discovery);
            state.is_stopping.send_replace(true);
            tokio::time::timeout(FINISH_TIME, state.in_flight.closed()).await.ok();
        };
        tokio::select! {
            () = socket::serve_all(listener, router, connections, options) => {}
            () = stopping => {}
        }
    }
}

/// Keys are compared by their hashes, so the time that it takes tells nothing about them.
fn digest(key: &str) -> Hash {
    Hash::of("reprise server 2 local key", key.as_bytes())
}

async fn health(State(state): State<Arc<StandbyState>>) -> Result<Reply<Health>> {
    Health::of(&state.journal)
}

async fn readiness(State(state): State<Arc<StandbyState>>) -> Result<Reply<Health>> {
    state.check_not_stopping()?;
    if state.leader.is_ready() { Health::of(&state.journal) } else { Err(no_leader()) }
}

async fn gauges(State(state): State<Arc<StandbyState>>) -> Response {
    ([(header::CONTENT_TYPE, metrics::MEDIA_TYPE)], metrics::text_of(&state.gauges)).into_response()
}

fn no_leader() -> Problem {
    Error::no_leader().into()
}

async fn pass_on(
    State(state): State<Arc<StandbyState>>,
    Extension(connection): Extension<Connection>,
    request: Request,
) -> Response {
    let _in_flight = state.in_flight.subscribe();
    let client =
        ClientId::of_anonymous(connection.peer, request.headers(), &state.options.trusted_proxies);
    let busy = connection.begin_request(client);
    let mut without_body = Request::new(Body::empty());
    *without_body.method_mut() = request.method().clone();
    *without_body.headers_mut() = request.headers().clone();
    match state.ask_leader(connection.peer, request, busy).await {
        Ok(response) => response,
        Err(problem) => state.refuse(without_body, problem).await,
    }
}

impl StandbyState {
    fn check_not_stopping(&self) -> Result<()> {
        if *self.is_stopping.borrow() { Err(Problem::stopping()) } else { Ok(()) }
    }

    /// `held` is dropped once the whole answer has come.
    async fn ask_leader(
        &self,
        peer: IpAddr,
        mut request: Request,
        held: impl Send + 'static,
    ) -> Result<Response> {
        self.check_not_stopping()?;
        let (stream, leaders_key) = self.leader.connect(peer).await.ok_or_else(no_leader)?;
        if identity::token(request.headers()).is_ok_and(|token| digest(token) == self.local_key) {
            let bearer = HeaderValue::try_from(format!("Bearer {leaders_key}"));
            request.headers_mut().insert(header::AUTHORIZATION, bearer.map_err(|_| no_leader())?);
        }
        // This server has already told the client to go on.
        request.headers_mut().remove(header::EXPECT);
        let (mut sender, transfer) =
            http1::handshake(TokioIo::new(stream)).await.map_err(|_| no_leader())?;
        tokio::spawn(async move {
            transfer.await.ok();
            drop(held);
        });
        let response = sender.send_request(request).await.map_err(|_| no_leader())?;
        Ok(response.map(Body::new))
    }

    /// A page of another origin can read a refusal only if it has the headers of CORS. The request's body may be unread,
    /// so the connection closes.
    async fn refuse(&self, request: Request, problem: Problem) -> Response {
        let headers = [(header::CONNECTION, "close"), (header::CACHE_CONTROL, "no-store")];
        let refusal = Router::new().fallback(async move || (headers, problem));
        let refusal = refusal.layer(cors::layer(&self.options.origins));
        let Ok(response) = TowerToHyperService::new(refusal).call(request).await;
        response
    }
}
