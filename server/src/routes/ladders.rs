//! Ladders and their seasons.

use aide::axum::ApiRouter;
use aide::axum::routing::get_with;
use reprise_service::requests::ladders::{self, LadderPage, LadderQuery};
use reprise_service::requests::seasons::{self, EndSeason, SeasonList};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::app::App;
use crate::auth::{Admin, AnyKey};
use crate::body::Json;
use crate::extract::{NoQuery, Path, Query};
use crate::problem::Result;
use crate::response::Reply;
use crate::work::Work;

pub(super) fn routes() -> ApiRouter<App> {
    ApiRouter::new()
        .api_route(
            "/v1/ladders/{ruleset}",
            get_with(ladder, |op| {
                op.summary("A page of a game's ratings, or those around one player")
            }),
        )
        .api_route(
            "/v1/ladders/{ruleset}/seasons",
            get_with(list_seasons, |op| op.summary("List a game's seasons"))
                .post_with(end_season, |op| op.summary("End a season, and start the next")),
        )
}

/// The path parameter `{ruleset}`.
#[derive(Deserialize, JsonSchema)]
struct Ruleset {
    ruleset: String,
}

async fn ladder(
    work: Work,
    _: AnyKey,
    Path(Ruleset { ruleset }): Path<Ruleset>,
    Query(query): Query<LadderQuery>,
) -> Result<Reply<LadderPage>> {
    work.live(move |service| ladders::get(service, ruleset, query).map(Reply::new)).await
}

async fn list_seasons(
    work: Work,
    _: AnyKey,
    Path(Ruleset { ruleset }): Path<Ruleset>,
    _: NoQuery,
) -> Result<Reply<SeasonList>> {
    work.live(move |service| seasons::list(service, &ruleset).map(Reply::new)).await
}

async fn end_season(
    work: Work,
    Admin(key): Admin,
    Path(Ruleset { ruleset }): Path<Ruleset>,
    _: NoQuery,
    Json(request): Json<EndSeason>,
) -> Result<Reply<SeasonList>> {
    work.live_detached(move |service| {
        seasons::end(service, &key, &ruleset, request).map(Reply::new)
    })
    .await
}
