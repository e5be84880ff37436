//! Exporting and erasing a player, and pruning old logs.

use aide::axum::ApiRouter;
use aide::axum::routing::{delete_with, get_with, post_with};
use reprise_service::requests::audit::Reason;
use reprise_service::requests::erasures::{self, Erased, Erasures, Reapplied, Reapply};
use reprise_service::requests::export::{self, Export};
use reprise_service::requests::pruning::{self, Prune, Pruned};

use crate::app::App;
use crate::auth::Admin;
use crate::body::Json;
use crate::extract::{Name, NoQuery, Path, Query};
use crate::problem::Result;
use crate::response::Reply;
use crate::work::Work;

pub(super) fn routes() -> ApiRouter<App> {
    ApiRouter::new()
        .api_route(
            "/v1/players/{name}",
            delete_with(erase, |op| op.summary("Erase a player, for good")),
        )
        .api_route(
            "/v1/players/{name}/export",
            get_with(export, |op| op.summary("All that is held about a player")),
        )
        .api_route(
            "/v1/erasures",
            get_with(list, |op| op.summary("List the erasures, without names"))
                .post_with(reapply, |op| op.summary("Apply erasures again, after a restore")),
        )
        .api_route("/v1/prune", post_with(prune, |op| op.summary("Drop the logs of old runs")))
}

async fn erase(
    work: Work,
    Admin(key): Admin,
    Path(Name { name }): Path<Name>,
    Query(Reason { reason }): Query<Reason>,
) -> Result<Reply<Erased>> {
    work.live_detached(move |service| {
        erasures::erase(service, &key, &name, reason.as_deref()).map(Reply::new)
    })
    .await
}

async fn export(
    work: Work,
    Admin(key): Admin,
    Path(Name { name }): Path<Name>,
    Query(Reason { reason }): Query<Reason>,
) -> Result<Reply<Export>> {
    work.live(move |service| export::export(service, &key, name, reason.as_deref()).map(Reply::new))
        .await
}

async fn list(work: Work, _: Admin, _: NoQuery) -> Result<Reply<Erasures>> {
    work.live(|service| erasures::list(service).map(Reply::new)).await
}

async fn reapply(
    work: Work,
    Admin(key): Admin,
    _: NoQuery,
    Json(request): Json<Reapply>,
) -> Result<Reply<Reapplied>> {
    work.live_detached(move |service| erasures::reapply(service, &key, request).map(Reply::new))
        .await
}

async fn prune(
    work: Work,
    Admin(key): Admin,
    _: NoQuery,
    Json(request): Json<Prune>,
) -> Result<Reply<Pruned>> {
    work.live_detached(move |service| pruning::prune(service, &key, request).map(Reply::new)).await
}
