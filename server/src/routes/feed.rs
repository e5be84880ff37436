//! The feed of verdicts, as server-sent events.

use std::io;

use aide::axum::ApiRouter;
use aide::axum::routing::get_with;
use aide::transform::TransformOperation;
use axum::http::HeaderMap;
use axum::response::sse::{self, KeepAlive, Sse};
use axum::response::{IntoResponse, Response};
use futures_util::{StreamExt, TryStreamExt, stream};
use reprise_service::requests::feed::{self, Entry};
use schemars::{JsonSchema, json_schema};
use serde::Deserialize;

use crate::app::App;
use crate::auth::Backend;
use crate::extract::{self, Query};
use crate::openapi;
use crate::problem::Result;
use crate::work::Work;

/// How many events are read from the journal at a time.
const PAGE: u64 = 64;
const EVENT_ID: &str = "^[0-9]{1,19}(-[0-9a-f]{8})?$";

pub(super) fn routes() -> ApiRouter<App> {
    ApiRouter::new().api_route("/v1/feed", get_with(follow, describe))
}

fn describe(operation: TransformOperation<'_>) -> TransformOperation<'_> {
    let entry = aide::generate::in_context(|context| context.schema.subschema_for::<Entry>());
    let event = json_schema!({"type": "object", "properties": {
        "id": {"type": "string"},
        "event": {"type": "string"},
        "data": {"type": "string", "contentMediaType": openapi::JSON, "contentSchema": entry},
    }});
    let operation =
        operation.summary("Verdicts and actions in journal order, as server-sent events");
    let operation =
        openapi::answers_with(operation, openapi::response([("text/event-stream", event)]));
    openapi::header(
        operation,
        "Last-Event-ID",
        &format!("^$|{EVENT_ID}"),
        "Resume after this event",
    )
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Resume {
    /// Begin after the event with this id, or this number. `Last-Event-ID` takes its place. The default is 0.
    #[schemars(regex(pattern = EVENT_ID))]
    after: Option<String>,
    /// With `false`, end at the newest verdict and do not wait for more.
    follow: Option<bool>,
}

async fn follow(
    work: Work,
    _: Backend,
    Query(query): Query<Resume>,
    headers: HeaderMap,
) -> Result<Response> {
    let id = extract::header(&headers, "last-event-id")?.or(query.after);
    let after =
        work.live(move |service| feed::position(service, id.as_deref().unwrap_or("0"))).await?;
    let waits = query.follow.unwrap_or(true);
    let pages = stream::try_unfold(after, move |after| next_page(work.app.clone(), after, waits));
    let events =
        pages.map_ok(|page| stream::iter(page.into_iter().map(io::Result::Ok))).try_flatten();
    // A comment at once shows the reader that the stream is open, and one every 15 seconds keeps it so through
    // proxies. nginx would hold all of that back in its buffer, but for the header.
    let greeting = stream::iter(waits.then(|| Ok(sse::Event::DEFAULT_KEEP_ALIVE)));
    let stream = Sse::new(greeting.chain(events)).keep_alive(KeepAlive::default());
    Ok(([("x-accel-buffering", "no")], stream).into_response())
}

/// The next events after number `after`, with the number of the last. `None` ends the stream. If
/// there is no event yet and the reader `waits`, this sleeps until the journal commits one.
async fn next_page(
    app: App,
    after: u64,
    waits: bool,
) -> io::Result<Option<(Vec<sse::Event>, u64)>> {
    let verdicts = || app.service.journal().feed_length();
    let mut commits = app.commits.clone();
    tokio::select! {
        biased;
        () = app.stopping() => return Ok(None),
        _ = commits.wait_for(|()| !waits || verdicts() > after) => {}
    }
    let last = verdicts().min(after + PAGE);
    if last == after {
        return Ok(None);
    }
    let page = app.call(move |service| {
        (after + 1..=last).map(|number| feed::event(service, number).map(encode)).collect()
    });
    let page = page.await.map_err(|_| io::Error::other("the feed cannot be read"))?;
    Ok(Some((page, last)))
}

fn encode(event: feed::Event) -> sse::Event {
    let data = crate::response::json_text(&serde_json::json!(event.entry));
    sse::Event::default().id(event.id).event(event.entry.event_name()).data(data)
}
