//! The routes. Each module has a `routes` function that lists its paths, and then its handlers.

mod backup;
mod challenges;
mod feed;
mod flags;
mod games;
mod keys;
mod ladders;
mod lobby;
mod moderation;
mod operations;
mod players;
mod rejections;
mod retention;
mod rules;
mod runs;
mod submissions;
mod webhooks;

use std::sync::Arc;
use std::time::Instant;

use aide::axum::ApiRouter;
use axum::Router;
use axum::body::{Bytes, HttpBody};
use axum::extract::{MatchedPath, Request, State};
use axum::http::{HeaderValue, Method, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::Response;
use axum::routing::get;
use tower_http::compression::predicate::{DefaultPredicate, NotForContentType, SizeAbove};
use tower_http::compression::{CompressionLayer, CompressionLevel, Predicate};
use tower_http::set_header::SetResponseHeaderLayer;

use crate::app::App;
use crate::listener::Listener;
use crate::problem::{Problem, ProblemCode};
use crate::{admission, cors, openapi, socket};

/// Smaller answers, such as most turns, are quicker to send as they are.
const COMPRESS_ABOVE: u16 = 8 << 10;

fn all() -> ApiRouter<App> {
    ApiRouter::new()
        .merge(submissions::routes())
        .merge(runs::routes())
        .merge(rejections::routes())
        .merge(rules::routes())
        .merge(games::routes())
        .merge(players::routes())
        .merge(lobby::routes())
        .merge(challenges::routes())
        .merge(ladders::routes())
        .merge(moderation::routes())
        .merge(flags::routes())
        .merge(retention::routes())
        .merge(keys::routes())
        .merge(webhooks::routes())
        .merge(feed::routes())
        .merge(backup::routes())
        .merge(operations::routes())
}

/// Answers the listener's connections for ever.
pub(crate) fn serve(listener: Listener, app: &App) -> impl Future<Output = ()> + use<> {
    let connections = Arc::clone(&app.connections);
    socket::serve_all(listener, router(Arc::clone(app)), connections, app.options.clone())
}

fn router(app: App) -> Router {
    let (router, document) = openapi::build(all);
    let document = Bytes::from(format!("{:#}\n", serde_json::json!(document)));
    let no_store = HeaderValue::from_static("no-store");
    // Backups and binary logs are mostly hashes, which do not compress.
    let is_worth_compressing = DefaultPredicate::new()
        .and(SizeAbove::new(COMPRESS_ABOVE.into()))
        .and(NotForContentType::const_new(openapi::BINARY));
    // A request meets these layers from the last to the first.
    router
        .route("/openapi.json", get(([(header::CONTENT_TYPE, openapi::JSON)], document)))
        .fallback(no_such_route)
        .method_not_allowed_fallback(wrong_method)
        .layer(
            CompressionLayer::new()
                .quality(CompressionLevel::Fastest)
                .compress_when(is_worth_compressing),
        )
        .layer(middleware::from_fn_with_state(app.clone(), admission::admit))
        .layer(middleware::from_fn_with_state(app.clone(), record_request))
        .layer(middleware::from_fn(close_if_body_is_unread))
        .layer(SetResponseHeaderLayer::overriding(header::CACHE_CONTROL, no_store))
        .layer(cors::layer(&app.options.origins))
        .layer(middleware::from_fn_with_state(app.clone(), admission::identify))
        .with_state(app)
}

async fn no_such_route() -> Problem {
    Problem::new(StatusCode::NOT_FOUND, "no_such_route", "/openapi.json lists the routes")
}

async fn wrong_method() -> Problem {
    Problem::new(StatusCode::METHOD_NOT_ALLOWED, "wrong_method", "the route takes another method")
}

/// Logs and counts a request. It records the route's pattern, such as `/v1/runs/{id}`, and never
/// the real path, a header or the body, so the log holds no secret.
async fn record_request(
    State(app): State<App>,
    path: Option<MatchedPath>,
    request: Request,
    next: Next,
) -> Response {
    // A client can make up any number of paths and methods, and each would become a label in the metrics.
    let is_known_method =
        [Method::GET, Method::HEAD, Method::POST, Method::DELETE].contains(request.method());
    let Some(path) = path.filter(|_| is_known_method) else { return next.run(request).await };
    let route = format!("{} {}", request.method(), path.as_str());
    let start = Instant::now();
    let response = next.run(request).await;
    let time = start.elapsed();
    let status = response.status().as_u16();
    let code = response.extensions().get().map(|ProblemCode(code)| *code);
    app.metrics.count_request(&route, status, time);
    tracing::info!(route, status, code, micros = time.as_micros() as u64, "request");
    response
}

/// Some refusals are sent before the request's body has been read. The connection then cannot serve
/// another request, so the client is told that it closes.
async fn close_if_body_is_unread(request: Request, next: Next) -> Response {
    let has_body = !request.body().is_end_stream();
    let mut response = next.run(request).await;
    let code = response.extensions().get().map(|ProblemCode(code)| *code);
    let is_early = matches!(response.status().as_u16(), 401 | 403 | 408 | 413 | 415 | 503)
        || matches!(code, Some("bad_path" | "bad_query" | "rate_limited"));
    if has_body && is_early {
        response.headers_mut().insert(header::CONNECTION, HeaderValue::from_static("close"));
    }
    response
}
