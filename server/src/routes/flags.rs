//! The queue of flags.

use aide::axum::ApiRouter;
use aide::axum::routing::{get_with, post_with};
use reprise_service::requests::audit::Reason;
use reprise_service::requests::flags::{self, Flag, FlagQuery, FlagWithRuns, Flags};

use crate::app::App;
use crate::auth::{AnyKey, Moderator};
use crate::body::Json;
use crate::extract::{Id, NoQuery, Path, Query};
use crate::problem::Result;
use crate::response::Reply;
use crate::work::Work;

pub(super) fn routes() -> ApiRouter<App> {
    ApiRouter::new()
        .api_route("/v1/flags", get_with(list, |op| op.summary("What a moderator should look at")))
        .api_route("/v1/flags/{id}", get_with(get, |op| op.summary("A flag, with its runs")))
        .api_route(
            "/v1/flags/{id}/dismiss",
            post_with(dismiss, |op| op.summary("Close a flag, and do nothing to its player")),
        )
}

async fn list(work: Work, _: AnyKey, Query(query): Query<FlagQuery>) -> Result<Reply<Flags>> {
    work.live(move |service| flags::list(service, query).map(Reply::new)).await
}

async fn get(
    work: Work,
    _: AnyKey,
    Path(Id { id }): Path<Id>,
    _: NoQuery,
) -> Result<Reply<FlagWithRuns>> {
    work.live(move |service| flags::get(service, &id).map(Reply::new)).await
}

async fn dismiss(
    work: Work,
    Moderator(key): Moderator,
    Path(Id { id }): Path<Id>,
    _: NoQuery,
    Json(Reason { reason }): Json<Reason>,
) -> Result<Reply<Flag>> {
    work.live_detached(move |service| {
        flags::dismiss(service, &key, &id, reason.as_deref()).map(Reply::new)
    })
    .await
}
