//! Routes for operators: the page, health, metrics, public keys, backups, and the calls of the
//! command line. Those that take no token accept any query, since probes and caches add their own.

use std::io::{self, BufWriter, Write};
use std::sync::Arc;

use aide::axum::ApiRouter;
use aide::axum::routing::get_with;
use axum::body::{Body, Bytes};
use axum::extract::State;
use axum::http::header;
use axum::response::{Html, IntoResponse, Response};
use reprise_core::{Hash, limits};
use reprise_service::access::{self, JournalAccess};
use reprise_service::{Error, Service};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tokio::sync::{Mutex, mpsc};

use crate::app::App;
use crate::auth::Backend;
use crate::extract::{Name, NoQuery, Path, Query, Upload};
use crate::openapi;
use crate::problem::Result;
use crate::response::Reply;

const HTML: &str = "text/html; charset=utf-8";
const OPEN_METRICS: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

pub(super) fn routes() -> ApiRouter<App> {
    let page_cache = Arc::new(PageCache::default());
    let page = move |app| page(app, page_cache);
    ApiRouter::new()
        .api_route(
            "/v1/backup",
            get_with(backup, |op| {
                openapi::answers(
                    op.summary("A backup of the journal. It holds the seeds of open runs"),
                    &[openapi::BINARY],
                )
            }),
        )
        .api_route(
            "/",
            get_with(page, |op| {
                openapi::answers(
                    op.summary("The page that lists, replays and plays runs. It holds no data"),
                    &[HTML],
                )
            }),
        )
        .api_route(
            "/healthz",
            get_with(health, |op| op.summary("Whether the service takes writes")),
        )
        .api_route(
            "/metrics",
            get_with(metrics, |op| {
                openapi::answers(op.summary("Prometheus metrics"), &[OPEN_METRICS])
            }),
        )
        .api_route(
            "/.well-known/jwks.json",
            get_with(jwks, |op| op.summary("The public keys of receipts")),
        )
        // This one is private to the command line, so it is left out of the OpenAPI document.
        .route("/v1/journal/{name}", axum::routing::post(journal_call))
}

/// The page depends only on the service's games, and none is ever removed. So it is kept with their number,
/// and is built again when that has grown.
type PageCache = Mutex<Option<(usize, Bytes)>>;

/// The page has its own Content Security Policy inside it. These headers add what that cannot say.
async fn page(State(app): State<App>, cache: Arc<PageCache>) -> Result<Response> {
    // Anyone may ask for the page, so requests wait here in turn, and take up one thread between them.
    let mut cached = cache.lock_owned().await;
    let build = move |service: &Service| {
        let games = service.games()?.len();
        if let Some((_, html)) = cached.as_ref().filter(|(built_for, _)| *built_for == games) {
            return Ok(html.clone());
        }
        let html = reprise_viewer::page::served(service.registry());
        let html = Bytes::from(html.map_err(|error| Error::internal("internal_error", error))?);
        *cached = Some((games, html.clone()));
        Ok(html)
    };
    let html = app.call_with(None, build).await?;
    let headers = [
        ("content-security-policy", "frame-ancestors 'none'"),
        ("cross-origin-opener-policy", "same-origin"),
        ("referrer-policy", "no-referrer"),
        ("x-content-type-options", "nosniff"),
    ];
    Ok((headers, Html(html)).into_response())
}

/// A service that takes writes.
#[derive(Serialize, JsonSchema)]
struct Health {
    /// Always `ok`.
    status: &'static str,
    /// The journal's newest commit.
    commit: u64,
    /// Its hash, which `journal check --expect` takes.
    head: Hash,
}

async fn health(State(app): State<App>) -> Result<Reply<Health>> {
    app.call_with(None, |service| {
        service.journal().failure().map_or(Ok(()), Err)?;
        let position = service.journal().head();
        Ok(Reply::new(Health { status: "ok", commit: position.commit, head: position.head }))
    })
    .await
}

async fn metrics(State(app): State<App>) -> Result<Response> {
    let state = Arc::clone(&app);
    let text = app.call_with(None, move |service| Ok(state.metrics.text(service))).await?;
    Ok(([(header::CONTENT_TYPE, OPEN_METRICS)], text).into_response())
}

async fn jwks(State(app): State<App>) -> Result<Reply<Value>> {
    app.call_with(None, |service| {
        let keys = service.access().public_keys()?;
        let current = keys.last().map_or("", |key| &key.kid);
        Ok(Reply::new(access::key_set(&keys)?.to_jwks(current)))
    })
    .await
}

async fn journal_call(
    State(app): State<App>,
    _: Backend,
    Path(Name { name }): Path<Name>,
    _: NoQuery,
    upload: Upload<{ limits::GAME_BYTES + limits::RECORD_BYTES }>,
) -> Result<Vec<u8>> {
    let Upload { bytes, permit } = upload;
    app.call_with(Some(permit), move |service| access::answer(service.access(), &name, &bytes))
        .await
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Since {
    /// Only the commits after this one.
    since: Option<u64>,
}

/// A backup that fails on the way breaks the connection, so that it cannot be taken for a whole one.
async fn backup(
    State(app): State<App>,
    _: Backend,
    Query(query): Query<Since>,
) -> Result<Response> {
    let since = query.since.unwrap_or(0);
    let last = app.call(|service| Ok(service.journal().head().commit)).await?;
    if since > last {
        let detail = format!("the journal ends at commit {last}");
        return Err(Error::not_found("no_such_commit", detail).into());
    }
    let (sender, mut chunks) = mpsc::channel(4);
    tokio::task::spawn_blocking(move || {
        let out = BufWriter::with_capacity(1 << 16, Pipe(sender.clone()));
        if let Err(error) = app.service.journal().backup(since, out) {
            tracing::error!(cause = %error, "a backup failed");
            sender.blocking_send(Err(io::Error::other("the backup failed"))).ok();
        }
    });
    let body =
        Body::from_stream(futures_util::stream::poll_fn(move |context| chunks.poll_recv(context)));
    Ok(([(header::CONTENT_TYPE, openapi::BINARY)], body).into_response())
}

/// Hands what a blocking thread writes to a response's body.
struct Pipe(mpsc::Sender<io::Result<Vec<u8>>>);

impl Write for Pipe {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let sent = self.0.blocking_send(Ok(bytes.to_vec()));
        sent.map(|()| bytes.len()).map_err(|_| io::ErrorKind::BrokenPipe.into())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
