//! The routes. Each module has a `routes` function that lists its paths, and then its handlers.

mod challenges;
mod feed;
mod games;
mod operations;
mod players;
mod rejections;
mod rules;
mod runs;
mod submissions;

use std::time::Instant;

use aide::axum::ApiRouter;
use axum::Router;
use axum::body::{Bytes, HttpBody};
use axum::extract::{MatchedPath, Request, State};
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::Response;
use axum::routing::get;
use tower_http::set_header::SetResponseHeaderLayer;

use crate::app::App;
use crate::openapi;
use crate::problem::{Problem, ProblemCode};

fn all() -> ApiRouter<App> {
    ApiRouter::new()
        .merge(submissions::routes())
        .merge(runs::routes())
        .merge(rejections::routes())
        .merge(rules::routes())
        .merge(games::routes())
        .merge(players::routes())
        .merge(challenges::routes())
        .merge(feed::routes())
        .merge(operations::routes())
}

pub(crate) fn router(app: App) -> Router {
    let (router, document) = openapi::build(all);
    let document = Bytes::from(format!("{:#}\n", serde_json::json!(document)));
    let no_store = HeaderValue::from_static("no-store");
    router
        .route("/openapi.json", get(([(header::CONTENT_TYPE, openapi::JSON)], document)))
        .route_layer(middleware::from_fn_with_state(app.clone(), record_request))
        .fallback(no_such_route)
        .method_not_allowed_fallback(wrong_method)
        .layer(middleware::from_fn(close_if_body_is_unread))
        .layer(SetResponseHeaderLayer::overriding(header::CACHE_CONTROL, no_store))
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
    path: MatchedPath,
    request: Request,
    next: Next,
) -> Response {
    let route = format!("{} {}", request.method(), path.as_str());
    let start = Instant::now();
    let response = next.run(request).await;
    let time = start.elapsed();
    // A client can make up any number of methods, and each would become a label in the metrics.
    if response.status() != StatusCode::METHOD_NOT_ALLOWED {
        let status = response.status().as_u16();
        let code = response.extensions().get().map(|ProblemCode(code)| *code);
        app.metrics.count_request(&route, status, time);
        tracing::info!(route, status, code, micros = time.as_micros() as u64, "request");
    }
    response
}

/// Some refusals are sent before the request's body has been read. The connection then cannot serve
/// another request, so the client is told that it closes.
async fn close_if_body_is_unread(request: Request, next: Next) -> Response {
    let has_body = !request.body().is_end_stream();
    let mut response = next.run(request).await;
    let code = response.extensions().get().map(|ProblemCode(code)| *code);
    let is_early = matches!(response.status().as_u16(), 401 | 403 | 408 | 413 | 503)
        || matches!(code, Some("bad_path" | "bad_query"));
    if has_body && is_early {
        response.headers_mut().insert(header::CONNECTION, HeaderValue::from_static("close"));
    }
    response
}
