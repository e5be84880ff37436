//! Annulments, bans, and the audit trail.

use aide::axum::ApiRouter;
use aide::axum::routing::{get_with, post_with};
use reprise_service::requests::annulments::{self, Annul, Changes};
use reprise_service::requests::audit::{self, Actions, AuditQuery, Reason};
use reprise_service::requests::bans::{self, Banned, Lifted, NewBan};

use crate::app::App;
use crate::auth::{AnyKey, Moderator};
use crate::body::Json;
use crate::extract::{Id, Name, NoQuery, Path, Query};
use crate::problem::Result;
use crate::response::Reply;
use crate::work::Work;

pub(super) fn routes() -> ApiRouter<App> {
    ApiRouter::new()
        .api_route(
            "/v1/runs/{id}/annul",
            post_with(annul, |op| op.summary("Take a run's rating changes, rank and teams away"))
                .delete_with(undo_annul, |op| op.summary("Undo an annulment")),
        )
        .api_route(
            "/v1/players/{name}/ban",
            post_with(ban, |op| op.summary("Ban a player, and perhaps annul their runs"))
                .delete_with(lift_ban, |op| op.summary("Lift a ban")),
        )
        .api_route("/v1/audit", get_with(list, |op| op.summary("Who has done what, when and why")))
}

async fn annul(
    work: Work,
    Moderator(key): Moderator,
    Path(Id { id }): Path<Id>,
    _: NoQuery,
    Json(request): Json<Annul>,
) -> Result<Reply<Changes>> {
    work.live_detached(move |service| {
        annulments::annul(service, &key, &id, request).map(Reply::new)
    })
    .await
}

async fn undo_annul(
    work: Work,
    Moderator(key): Moderator,
    Path(Id { id }): Path<Id>,
    Query(Reason { reason }): Query<Reason>,
) -> Result<Reply<Changes>> {
    work.live_detached(move |service| {
        annulments::undo(service, &key, &id, reason.as_deref()).map(Reply::new)
    })
    .await
}

async fn ban(
    work: Work,
    Moderator(key): Moderator,
    Path(Name { name }): Path<Name>,
    _: NoQuery,
    Json(request): Json<NewBan>,
) -> Result<Reply<Banned>> {
    work.live_detached(move |service| bans::ban(service, &key, name, request).map(Reply::new)).await
}

async fn lift_ban(
    work: Work,
    Moderator(key): Moderator,
    Path(Name { name }): Path<Name>,
    Query(Reason { reason }): Query<Reason>,
) -> Result<Reply<Lifted>> {
    work.live_detached(move |service| {
        bans::lift(service, &key, name, reason.as_deref()).map(Reply::new)
    })
    .await
}

async fn list(work: Work, _: AnyKey, Query(query): Query<AuditQuery>) -> Result<Reply<Actions>> {
    work.live(move |service| audit::list(service, query).map(Reply::new)).await
}
