//! Challenges and their leaderboards.

use aide::axum::ApiRouter;
use aide::axum::routing::{delete_with, get_with, post_with};
use reprise_service::requests::audit::Reason;
use reprise_service::requests::challenges::{
    self, ChallengeInfo, ChallengeQuery, Challenges, NewChallenge,
};
use reprise_service::requests::leaderboard::{self, Leaderboard, LeaderboardQuery};

use crate::app::App;
use crate::auth::{AnyKey, AnyToken, Backend, OptionalToken};
use crate::body::Json;
use crate::extract::{Id, NoQuery, Path, Query};
use crate::problem::Result;
use crate::response::{Created, Reply};
use crate::work::Work;

pub(super) fn routes() -> ApiRouter<App> {
    ApiRouter::new()
        .api_route(
            "/v1/challenges",
            post_with(create, |op| op.summary("Make a challenge: one seed and setup for all"))
                .get_with(list, |op| op.summary("List challenges, the newest first")),
        )
        .api_route(
            "/v1/challenges/{id}/repeat",
            delete_with(stop_series, |op| op.summary("Stop a series from making more challenges")),
        )
        .api_route(
            "/v1/challenges/{id}",
            get_with(describe, |op| op.summary("Describe a challenge")),
        )
        .api_route(
            "/v1/challenges/{id}/leaderboard",
            get_with(leaderboard, |op| op.summary("Each player's best re-simulated score")),
        )
}

async fn create(
    work: Work,
    Backend(key): Backend,
    _: NoQuery,
    Json(request): Json<NewChallenge>,
) -> Result<Created<ChallengeInfo>> {
    work.live(move |service| challenges::create(service, &key, request).map(Reply::new)).await
}

async fn list(
    work: Work,
    _: AnyKey,
    Query(query): Query<ChallengeQuery>,
) -> Result<Reply<Challenges>> {
    work.live(move |service| challenges::list(service, query).map(Reply::new)).await
}

async fn stop_series(
    work: Work,
    Backend(key): Backend,
    Path(Id { id }): Path<Id>,
    Query(Reason { reason }): Query<Reason>,
) -> Result<Reply<ChallengeInfo>> {
    work.live(move |service| {
        challenges::stop_series(service, &key, &id, reason.as_deref()).map(Reply::new)
    })
    .await
}

async fn describe(
    work: Work,
    AnyToken(caller): AnyToken,
    Path(Id { id }): Path<Id>,
    _: NoQuery,
) -> Result<Reply<ChallengeInfo>> {
    work.live(move |service| challenges::get(service, &caller, id).map(Reply::new)).await
}

async fn leaderboard(
    work: Work,
    OptionalToken(caller): OptionalToken,
    Path(Id { id }): Path<Id>,
    Query(query): Query<LeaderboardQuery>,
) -> Result<Reply<Leaderboard>> {
    work.live(move |service| leaderboard::get(service, caller.as_ref(), id, query).map(Reply::new))
        .await
}
