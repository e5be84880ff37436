//! The logs that were turned down.

use aide::axum::ApiRouter;
use aide::axum::routing::get_with;
use reprise_service::requests::listing::Listing;
use reprise_service::requests::rejections::{self, Rejections};
use reprise_viewer::Replay;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::app::App;
use crate::auth::AnyKey;
use crate::extract::{NoQuery, Path, Query};
use crate::problem::Result;
use crate::response::Reply;
use crate::work::Work;

pub(super) fn routes() -> ApiRouter<App> {
    ApiRouter::new()
        .api_route(
            "/v1/rejections",
            get_with(list, |op| op.summary("List the logs that were turned down")),
        )
        .api_route(
            "/v1/rejections/{number}/replay",
            get_with(replay, |op| op.summary("Every frame of a log that was turned down")),
        )
}

async fn list(work: Work, _: AnyKey, Query(query): Query<Listing>) -> Result<Reply<Rejections>> {
    work.costly(move |service| Ok(Reply::new(rejections::list(service, query)?))).await
}

/// The path parameter `{number}`.
#[derive(Deserialize, JsonSchema)]
struct Number {
    number: String,
}

async fn replay(
    work: Work,
    AnyKey(key): AnyKey,
    Path(Number { number }): Path<Number>,
    _: NoQuery,
) -> Result<Reply<Replay>> {
    work.costly(move |service| {
        let judged = rejections::judge(service, &key, &number)?;
        Ok(Reply::new(Replay::of(judged, service.registry())))
    })
    .await
}
