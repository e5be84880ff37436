//! Opening, playing and reading runs.

use std::time::Duration;

use aide::axum::ApiRouter;
use aide::axum::routing::{get_with, post_with};
use aide::transform::TransformOperation;
use axum::http::{HeaderMap, header};
use axum::response::{IntoResponse, Response};
use reprise_service::Service;
use reprise_service::requests::events::{self, Append};
use reprise_service::requests::listing::{self, Listing, Runs};
use reprise_service::requests::opening::{self, Open, Opened};
use reprise_service::requests::progress::{self, Progress, StoredProgress};
use reprise_service::requests::replays::{self, Viewpoint, Watchable};
use reprise_service::requests::runs::{self, Described, Form, LogFile, Signed};
use reprise_service::requests::states::{self, BotQuery, Found, StateQuery, Suggestion};
use reprise_service::requests::turn::Turn;
use reprise_service::requests::updates::{self, Update, UpdateQuery};
use reprise_viewer::Replay;
use serde::Serialize;

use crate::app::App;
use crate::auth::{AnyKey, Backend, PassOrBackend, PlayerOrBackend, PlayerOrKey};
use crate::body::Json;
use crate::extract::{self, Id, NoQuery, Path, Query};
use crate::openapi;
use crate::problem::Result;
use crate::response::{Created, Reply};
use crate::work::Work;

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
            post_with(append, |op| op.summary("Append a command at an expected head"))
                .get_with(update, |op| {
                    op.summary("Wait for the events after one that the caller has")
                }),
        )
        .api_route(
            "/v1/runs/{id}/progress",
            post_with(post_progress, |op| {
                op.summary("Post the head that a paced ticket has reached")
            }),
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
    work: Work,
    PassOrBackend(caller): PassOrBackend,
    _: NoQuery,
    headers: HeaderMap,
    Json(request): Json<Open>,
) -> Result<Created<Opened>> {
    let key = extract::header(&headers, "idempotency-key")?;
    work.live(move |service| {
        opening::open(service, &caller, &request, key.as_deref()).map(Reply::new)
    })
    .await
}

async fn list(work: Work, _: AnyKey, Query(query): Query<Listing>) -> Result<Reply<Runs>> {
    work.live(move |service| listing::runs(service, query).map(Reply::new)).await
}

async fn describe(
    work: Work,
    PlayerOrKey(caller): PlayerOrKey,
    Path(Id { id }): Path<Id>,
    _: NoQuery,
) -> Result<Reply<Described>> {
    work.live(move |service| runs::get(service, &caller, &id).map(Reply::new)).await
}

async fn append(
    work: Work,
    PlayerOrBackend(caller): PlayerOrBackend,
    Path(Id { id }): Path<Id>,
    _: NoQuery,
    Json(request): Json<Append>,
) -> Result<Reply<Turn>> {
    let arrival = work.app.service.command_arrives(&caller, &id);
    let play = move |service: &Service| events::append(service, &caller, &id, &request, &arrival);
    let found = work.live_detached(play).await?;
    complete(&work, found, |turn| turn).await
}

async fn post_progress(
    work: Work,
    PlayerOrBackend(caller): PlayerOrBackend,
    Path(Id { id }): Path<Id>,
    _: NoQuery,
    Json(request): Json<Progress>,
) -> Result<Reply<StoredProgress>> {
    let arrival = work.app.service.command_arrives(&caller, &id);
    let post = move |service: &Service| progress::post(service, &caller, &id, &request, &arrival);
    work.live_detached(post).await.map(Reply::new)
}

async fn state(
    work: Work,
    PlayerOrKey(caller): PlayerOrKey,
    Path(Id { id }): Path<Id>,
    Query(query): Query<StateQuery>,
) -> Result<Reply<Turn>> {
    let found = work.live(move |service| states::get(service, &caller, &id, query)).await?;
    complete(&work, found, |turn| turn).await
}

/// A long poll.
async fn update(
    work: Work,
    PlayerOrKey(caller): PlayerOrKey,
    Path(Id { id }): Path<Id>,
    Query(query): Query<UpdateQuery>,
) -> Result<Reply<Update>> {
    let watchers = work.app.watchers.clone();
    let look = move |service: &Service| {
        let run = service.run_id(&caller, &id)?;
        // The watch begins before the run is looked at, so no event can fall between the two.
        let change = watchers.watch(run);
        let seconds = updates::seconds_to_wait(service, &caller, run, query)?;
        Ok((caller, run, change, seconds))
    };
    let (caller, run, mut change, seconds) = work.live(look).await?;
    if seconds > 0 {
        tokio::select! {
            _ = change.changed() => {}
            () = tokio::time::sleep(Duration::from_secs(seconds.into())) => {}
            () = work.revoked() => {}
            () = work.app.stopping() => {}
        }
    }
    let (events, found) =
        work.live(move |service| updates::get(service, &caller, run, query)).await?;
    complete(&work, found, |turn| events.with(turn)).await
}

/// Makes an answer from a turn. One that takes a replay is costly work.
async fn complete<T: Serialize>(
    work: &Work,
    found: Found,
    answer: impl FnOnce(Turn) -> T,
) -> Result<Reply<T>> {
    let turn = match found {
        Found::Present(turn) => *turn,
        Found::Past(past) => work.costly(move |service| Ok(past.replay(service)?)).await?,
    };
    Ok(Reply::new(answer(turn)))
}

async fn bot(
    work: Work,
    _: Backend,
    Path(Id { id }): Path<Id>,
    Query(query): Query<BotQuery>,
) -> Result<Reply<Suggestion>> {
    work.live(move |service| states::bot(service, &id, query).map(Reply::new)).await
}

async fn log(
    work: Work,
    PlayerOrKey(caller): PlayerOrKey,
    Path(Id { id }): Path<Id>,
    Query(query): Query<Form>,
) -> Result<Response> {
    Ok(match work.costly(move |service| Ok(runs::log(service, &caller, &id, query)?)).await? {
        LogFile::Binary(bytes) => {
            ([(header::CONTENT_TYPE, openapi::BINARY)], bytes).into_response()
        }
        LogFile::Text(text) => ([(header::CONTENT_TYPE, JSON_LINES)], text).into_response(),
    })
}

async fn receipt(
    work: Work,
    PlayerOrKey(caller): PlayerOrKey,
    Path(Id { id }): Path<Id>,
    _: NoQuery,
) -> Result<Reply<Signed>> {
    work.costly(move |service| Ok(Reply::new(runs::receipt(service, &caller, &id)?))).await
}

async fn replay(
    work: Work,
    PlayerOrKey(caller): PlayerOrKey,
    Path(Id { id }): Path<Id>,
    Query(query): Query<Viewpoint>,
) -> Result<Reply<Replay>> {
    work.costly(move |service| {
        Ok(Reply::new(match replays::get(service, &caller, &id, query)? {
            Watchable::Whole(judged) => Replay::of(*judged, service.registry()),
            Watchable::Seat { log, ruleset, seat, from } => {
                Replay::seen_by(&log, ruleset, seat, from)
            }
        }))
    })
    .await
}
