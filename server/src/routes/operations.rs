//! Routes for operators: the page, health, metrics, public keys, and the calls of the command line. Those that
//! take no token accept any query, since probes and caches add their own.

use std::sync::Arc;

use aide::axum::ApiRouter;
use aide::axum::routing::get_with;
use axum::body::Bytes;
use axum::extract::State;
use axum::http::header;
use axum::response::{Html, IntoResponse, Response};
use reprise_core::limits;
use reprise_service::access::{self, JournalAccess};
use reprise_service::{Error, Service};
use serde_json::Value;
use tokio::sync::Mutex;

use crate::app::App;
use crate::auth::Admin;
use crate::body::Upload;
use crate::extract::{Name, NoQuery, Path};
use crate::health::Health;
use crate::problem::{Problem, Result};
use crate::response::Reply;
use crate::work::Work;
use crate::{metrics, openapi};

const HTML: &str = "text/html; charset=utf-8";

pub(super) fn routes() -> ApiRouter<App> {
    let page_cache = Arc::new(PageCache::default());
    let page = move |app| page(app, page_cache);
    ApiRouter::new()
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
            "/readyz",
            get_with(readiness, |op| {
                op.summary("Whether the service takes writes, and is not stopping")
            }),
        )
        .api_route(
            "/metrics",
            get_with(metrics, |op| {
                openapi::answers(op.summary("Prometheus metrics"), &[metrics::MEDIA_TYPE])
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
    let html = app.call(build).await?;
    let headers = [
        ("content-security-policy", "frame-ancestors 'none'"),
        ("cross-origin-opener-policy", "same-origin"),
        ("referrer-policy", "no-referrer"),
        ("x-content-type-options", "nosniff"),
    ];
    Ok((headers, Html(html)).into_response())
}

/// It reads only memory, so it waits for no thread.
async fn health(State(app): State<App>) -> Result<Reply<Health>> {
    Health::of(app.service.journal())
}

async fn readiness(app: State<App>) -> Result<Reply<Health>> {
    if *app.is_stopping.borrow() {
        return Err(Problem::stopping());
    }
    if app.service.journal().has_lost_lead() {
        return Err(Error::no_leader().into());
    }
    health(app).await
}

/// It waits in no queue, so that it can tell of a full one.
async fn metrics(State(app): State<App>) -> Response {
    let text = app.metrics.text(&app.service, &app.connections);
    ([(header::CONTENT_TYPE, metrics::MEDIA_TYPE)], text).into_response()
}

async fn jwks(work: Work) -> Result<Reply<Value>> {
    work.live(|service| {
        let keys = service.access().public_keys()?;
        let current = keys.last().map_or("", |key| &key.kid);
        Ok(Reply::new(access::key_set(&keys)?.to_jwks(current)))
    })
    .await
}

/// The queue of uploads bounds these calls.
async fn journal_call(
    work: Work,
    _: Admin,
    Path(Name { name }): Path<Name>,
    _: NoQuery,
    upload: Upload<{ limits::GAME_BYTES + limits::RECORD_BYTES }>,
) -> Result<Vec<u8>> {
    let bytes = upload.receive().await?.unpack()?;
    let app = Arc::clone(&work.app);
    app.call(move |service| {
        work.check_token()?;
        let answer = access::answer(service.access(), &name, &bytes);
        // The answer may hold a refusal to write, and only a 503 makes the command try again.
        if service.journal().has_lost_lead() { Err(Error::no_leader()) } else { answer }
    })
    .await
}
