//! Opening, playing and reading runs.

use aide::axum::ApiRouter;
use aide::axum::routing::{get_with, post_with};
use aide::transform::TransformOperation;
use axum::extract::State;
use axum::http::{HeaderMap, header};
use axum::response::{IntoResponse, Response};
use reprise_service::requests::events::{self, Append};
use reprise_service::requests::listing::{self, Listing, Runs};
use reprise_service::requests::opening::{self, Open, Opened};
use reprise_service::requests::replays::{self, Viewpoint, Watchable};
use reprise_service::requests::runs::{self, Described, Form, LogFile, Signed};
use reprise_service::requests::states::{self, BotQuery, StateQuery, Suggestion};
use reprise_service::requests::turn::Turn;
use reprise_viewer::Replay;

use crate::app::App;
use crate::auth::{Backend, PassOrBackend, PlayerOrBackend};
use crate::extract::{self, Id, Json, NoQuery, Path, Query};
use crate::openapi;
use crate::problem::Result;
use crate::response::{Created, Reply};

const JSON_LINES: &str = "application/x-ndjson";

pub(super) fn routes() -> ApiRouter<App> {
    ApiRouter::new()
        .api_route(
            "/v1/runs",
            post_with(open, |op| {
                op.summary("Open a ticketed or refereed run").with(idempotency_key)
            }),
        )
        .api_route("/v1/runs", get_with(list, |op| op.summary("List runs")))
        .api_route("/v1/runs/{id}", get_with(describe, |op| op.summary("Describe a run")))
        .api_route(
            "/v1/runs/{id}/events",
            post_with(append, |op| op.summary("Append a command at an expected head")),
        )
        .api_route(
            "/v1/runs/{id}/state",
            get_with(state, |op| {
                op.summary("A player's view and legal commands, or a whole state")
            }),
        )
        .api_route(
            "/v1/runs/{id}/bot",
            get_with(bot, |op| op.summary("The command that the game's bot would give")),
        )
        .api_route(
            "/v1/runs/{id}/log",
            get_with(log, |op| {
                openapi::answers(
                    op.summary("The log, unless it is withheld"),
                    &[JSON_LINES, openapi::BINARY],
                )
            }),
        )
        .api_route("/v1/runs/{id}/receipt", get_with(receipt, |op| op.summary("The signed result")))
        .api_route(
            "/v1/runs/{id}/replay",
            get_with(replay, |op| op.summary("Every frame of a run: whole, or as one seat saw it")),
        )
}

fn idempotency_key(operation: TransformOperation<'_>) -> TransformOperation<'_> {
    let description = "The same key and request get the first answer again";
    openapi::header(operation, "Idempotency-Key", "^[ -~]*$", description)
}

async fn open(
    State(app): State<App>,
    PassOrBackend(caller): PassOrBackend,
    _: NoQuery,
    headers: HeaderMap,
    Json(request): Json<Open>,
) -> Result<Created<Opened>> {
    let key = extract::header(&headers, "idempotency-key")?;
    app.call(move |service| {
        opening::open(service, &caller, &request, key.as_deref()).map(Reply::new)
    })
    .await
}

async fn list(
    State(app): State<App>,
    _: Backend,
    Query(query): Query<Listing>,
) -> Result<Reply<Runs>> {
    app.call(move |service| listing::runs(service, query).map(Reply::new)).await
}

async fn describe(
    State(app): State<App>,
    PlayerOrBackend(caller): PlayerOrBackend,
    Path(Id { id }): Path<Id>,
    _: NoQuery,
) -> Result<Reply<Described>> {
    app.call(move |service| runs::get(service, &caller, &id).map(Reply::new)).await
}

async fn append(
    State(app): State<App>,
    PlayerOrBackend(caller): PlayerOrBackend,
    Path(Id { id }): Path<Id>,
    _: NoQuery,
    Json(request): Json<Append>,
) -> Result<Reply<Turn>> {
    app.call(move |service| events::append(service, &caller, &id, &request).map(Reply::new)).await
}

async fn state(
    State(app): State<App>,
    PlayerOrBackend(caller): PlayerOrBackend,
    Path(Id { id }): Path<Id>,
    Query(query): Query<StateQuery>,
) -> Result<Reply<Turn>> {
    app.call(move |service| states::get(service, &caller, &id, query).map(Reply::new)).await
}

async fn bot(
    State(app): State<App>,
    _: Backend,
    Path(Id { id }): Path<Id>,
    Query(query): Query<BotQuery>,
) -> Result<Reply<Suggestion>> {
    app.call(move |service| states::bot(service, &id, query).map(Reply::new)).await
}

async fn log(
    State(app): State<App>,
    PlayerOrBackend(caller): PlayerOrBackend,
    Path(Id { id }): Path<Id>,
    Query(query): Query<Form>,
) -> Result<Response> {
    Ok(match app.call(move |service| runs::log(service, &caller, &id, query)).await? {
        LogFile::Binary(bytes) => {
            ([(header::CONTENT_TYPE, openapi::BINARY)], bytes).into_response()
        }
        LogFile::Text(text) => ([(header::CONTENT_TYPE, JSON_LINES)], text).into_response(),
    })
}

async fn receipt(
    State(app): State<App>,
    PlayerOrBackend(caller): PlayerOrBackend,
    Path(Id { id }): Path<Id>,
    _: NoQuery,
) -> Result<Reply<Signed>> {
    app.call(move |service| runs::receipt(service, &caller, &id).map(Reply::new)).await
}

async fn replay(
    State(app): State<App>,
    PlayerOrBackend(caller): PlayerOrBackend,
    Path(Id { id }): Path<Id>,
    Query(query): Query<Viewpoint>,
) -> Result<Reply<Replay>> {
    app.call_with(Some(app.log_permit()?), move |service| {
        Ok(Reply::new(match replays::get(service, &caller, &id, query)? {
            Watchable::Whole(judged) => Replay::of(*judged, service.registry()),
            Watchable::Seat { log, ruleset, seat, from } => {
                Replay::seen_by(&log, ruleset, seat, from)
            }
        }))
    })
    .await
}
