//! The two layers that let a request in. The first finds out whose it is, and the second takes it out of that
//! client's share. The CORS layer lies between them, so that a page can read a refusal, and so that a
//! preflight, which has no token, is never refused.

use std::pin::{Pin, pin};
use std::sync::{Arc, Mutex, PoisonError};
use std::task::{Context, Poll};
use std::time::{Duration, Instant};

use axum::Extension;
use axum::body::{Body, Bytes, HttpBody};
use axum::extract::{Request, State};
use axum::http::{HeaderValue, Method, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use hyper::body::{Frame, SizeHint};
use reprise_service::{Caller, Service};
use tokio::sync::watch;

use crate::app::App;
use crate::connections::{Busy, Connection};
use crate::identity::{self, ClientId};
use crate::problem::{Problem, ProblemCode, RATE_LIMITED, Result};
use crate::shares::{Permit, Share};

/// A refusal is sent this late, so that a client which ignores it cannot keep the service busy with refusing.
const PENALTY: Duration = Duration::from_millis(100);

/// An answer to anyone but the backend must be read whole within this many times `--request-time`.
const ANSWER_TIMES: u32 = 4;
/// A body of this size costs next to nothing to read and parse. Nearly every command is smaller.
pub(crate) const SMALL_BODY_BYTES: usize = 4 << 10;
/// A preflight's answer repeats its list of headers, so a longer list than this is ignored.
const PREFLIGHT_HEADERS_BYTES: usize = 1 << 10;

/// Who has sent a request. Every request carries it as an extension.
pub(crate) struct Sender {
    /// The holder of the token, or what is wrong with it. That matters only to a route that needs one.
    pub(crate) caller: Result<Caller>,
    pub(crate) share: Arc<Share>,
    /// The token, if it was valid when the request came.
    token: Option<String>,
    /// It has changed if anything has been revoked since then.
    revocations: watch::Receiver<()>,
    _connection: Busy,
}

impl Sender {
    /// Refuses a request whose token has been revoked since it came, as while its body was on the way.
    pub(crate) fn check_token(&self, service: &Service) -> reprise_service::Result<()> {
        match &self.token {
            Some(token) if self.revocations.has_changed().unwrap_or(true) => {
                service.authenticate(token).map(drop)
            }
            _ => Ok(()),
        }
    }

    /// Completes once the request's token has been revoked.
    pub(crate) async fn revoked(&self, service: &Service) {
        let mut revocations = self.revocations.clone();
        while revocations.changed().await.is_ok() && self.check_token(service).is_ok() {}
    }
}

/// A request that counts against its client. It does so until its work has ended and its answer has been sent.
pub(crate) struct Admitted {
    pub(crate) sender: Arc<Sender>,
    permits: Mutex<Vec<Permit>>,
    _in_flight: watch::Receiver<()>,
}

impl Admitted {
    /// Keeps a permit for as long as the request counts.
    pub(crate) fn keep(&self, permit: Permit) {
        self.permits.lock().unwrap_or_else(PoisonError::into_inner).push(permit);
    }
}

fn has_small_body(request: &Request) -> bool {
    let size = request.body().size_hint().exact().unwrap_or(0);
    (1..=SMALL_BODY_BYTES as u64).contains(&size)
        && !request.headers().contains_key(header::CONTENT_ENCODING)
}

fn is_health_check(request: &Request) -> bool {
    matches!(request.uri().path(), "/healthz" | "/readyz")
}

pub(crate) async fn identify(
    State(app): State<App>,
    Extension(connection): Extension<Connection>,
    mut request: Request,
    next: Next,
) -> Response {
    let headers = request.headers();
    // This comes before the token is checked, so that no revocation can fall between the two.
    let revocations = app.revocations.subscribe();
    let token = identity::token(headers);
    let caller = token.clone().and_then(|token| Ok(app.service.authenticate(token)?));
    let token = token.ok().filter(|_| caller.is_ok()).map(str::to_owned);
    let client = match &caller {
        Ok(caller) => app.identities.of_caller(caller, &app.service).await,
        Err(_) => ClientId::of_anonymous(connection.peer, headers, &app.options.trusted_proxies),
    };
    let share = app.shares.of(client);
    let sender = Arc::new(Sender {
        caller,
        share,
        token,
        revocations,
        _connection: connection.begin_request(client),
    });
    // These are never refused. Past the rate they are answered as late as a refusal would be, and cost no more.
    let is_probe = request.method() == Method::OPTIONS || is_health_check(&request);
    if is_probe && !sender.share.count_probe() {
        tokio::time::sleep(PENALTY).await;
    }
    let listed = request.headers().get(header::ACCESS_CONTROL_REQUEST_HEADERS);
    if listed.is_some_and(|list| list.len() > PREFLIGHT_HEADERS_BYTES) {
        request.headers_mut().remove(header::ACCESS_CONTROL_REQUEST_HEADERS);
    }
    request.extensions_mut().insert(Arc::clone(&sender));
    let mut response = next.run(request).await;
    // A key may follow the feed, whose answer never ends.
    let is_stream =
        response.headers().get(header::CONTENT_TYPE).is_some_and(|it| it == "text/event-stream");
    if client != ClientId::Backend && !is_stream {
        connection.must_send_by(Instant::now() + app.options.request_time * ANSWER_TIMES);
    }
    if *app.is_stopping.borrow() || connection.is_past_share() {
        response.headers_mut().insert(header::CONNECTION, HeaderValue::from_static("close"));
    }
    response
}

pub(crate) async fn admit(
    State(app): State<App>,
    Extension(sender): Extension<Arc<Sender>>,
    request: Request,
    next: Next,
) -> Response {
    if is_health_check(&request) {
        return next.run(request).await;
    }
    let response = answer(&app, sender, request, next).await.into_response();
    if response.extensions().get() == Some(&ProblemCode(RATE_LIMITED)) {
        tokio::time::sleep(PENALTY).await;
    }
    response
}

async fn answer(
    app: &App,
    sender: Arc<Sender>,
    mut request: Request,
    next: Next,
) -> Result<Response> {
    let in_flight = app.in_flight.subscribe();
    if *app.is_stopping.borrow() {
        return Err(Problem::stopping());
    }
    if app.service.journal().has_lost_lead() {
        return Err(reprise_service::Error::no_leader().into());
    }
    let share = Arc::clone(&sender.share);
    // A command is safe from its deadline once it has been read, so the wait for CPU time comes after that.
    let is_read_first = sender.caller.is_ok() && has_small_body(&request);
    let permits = Mutex::new(vec![share.admit(is_read_first).await?]);
    let admitted = Arc::new(Admitted { sender, permits, _in_flight: in_flight });
    request.extensions_mut().insert(Arc::clone(&admitted));

    // Parsing a body happens in the handler's future, so that is charged too.
    let mut handler = pin!(next.run(request));
    let response =
        std::future::poll_fn(|context| share.live_cpu.measure(|| handler.as_mut().poll(context)))
            .await;
    Ok(response.map(|body| Body::new(Counted { body, admitted })))
}

/// An answer that keeps its request counted. Compressing it is charged to the client.
struct Counted {
    body: Body,
    admitted: Arc<Admitted>,
}

/// hyper queues a body's chunks, and drops the body before it has written them. So each chunk counts by itself.
struct CountedChunk {
    bytes: Bytes,
    _admitted: Arc<Admitted>,
}

impl AsRef<[u8]> for CountedChunk {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

impl HttpBody for Counted {
    type Data = Bytes;
    type Error = axum::Error;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
    ) -> Poll<Option<std::result::Result<Frame<Bytes>, axum::Error>>> {
        let Self { body, admitted } = &mut *self;
        let frame = admitted.sender.share.live_cpu.measure(|| Pin::new(body).poll_frame(context));
        let count =
            |bytes| Bytes::from_owner(CountedChunk { bytes, _admitted: Arc::clone(admitted) });
        frame.map_ok(|frame| frame.map_data(count))
    }

    fn is_end_stream(&self) -> bool {
        self.body.is_end_stream()
    }

    fn size_hint(&self) -> SizeHint {
        self.body.size_hint()
    }
}
