//! Challenges and their leaderboards.

use aide::axum::ApiRouter;
use aide::axum::routing::{get_with, post_with};
use reprise_service::requests::challenges::{self, ChallengeInfo, NewChallenge};
use reprise_service::requests::leaderboard::{self, Leaderboard, Paging};

use crate::app::App;
use crate::auth::{Backend, PlayerOrBackend};
use crate::body::Json;
use crate::extract::{Id, NoQuery, Path, Query};
use crate::problem::Result;
use crate::response::{Created, Reply};
use crate::work::Work;

pub(super) fn routes() -> ApiRouter<App> {
    ApiRouter::new()
        .api_route(
            "/v1/challenges",
            post_with(create, |op| op.summary("Make a challenge: one seed and setup for all")),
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
    _: Backend,
    _: NoQuery,
    Json(request): Json<NewChallenge>,
) -> Result<Created<ChallengeInfo>> {
    work.live(move |service| challenges::create(service, request).map(Reply::new)).await
}

async fn describe(
    work: Work,
    PlayerOrBackend(caller): PlayerOrBackend,
    Path(Id { id }): Path<Id>,
    _: NoQuery,
) -> Result<Reply<ChallengeInfo>> {
    work.live(move |service| challenges::get(service, &caller, id).map(Reply::new)).await
}

async fn leaderboard(
    work: Work,
    PlayerOrBackend(caller): PlayerOrBackend,
    Path(Id { id }): Path<Id>,
    Query(query): Query<Paging>,
) -> Result<Reply<Leaderboard>> {
    work.live(move |service| leaderboard::get(service, &caller, id, query).map(Reply::new)).await
}
