//! Named keys, and the revoking of keys, passes and tokens.

use aide::axum::ApiRouter;
use aide::axum::routing::{delete_with, get_with, post_with};
use reprise_service::Service;
use reprise_service::requests::audit::Reason;
use reprise_service::requests::keys::{self, CreatedKey, KeyInfo, KeyList, NewKey};
use reprise_service::requests::passes::{self, Passes, RevokedPass};
use reprise_service::requests::tokens::{self, NewToken, RevokedToken};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::app::App;
use crate::auth::{Admin, AnyKey, Backend, BackendOrModerator};
use crate::body::Json;
use crate::extract::{Id, Name, NoQuery, Path, Query};
use crate::problem::Result;
use crate::response::{Created, Reply};
use crate::work::Work;

pub(super) fn routes() -> ApiRouter<App> {
    ApiRouter::new()
        .api_route(
            "/v1/keys",
            post_with(create, |op| op.summary("Make a named key with a role"))
                .get_with(list, |op| op.summary("List the keys, without their secrets")),
        )
        .api_route(
            "/v1/keys/{id}",
            delete_with(revoke_key, |op| op.summary("Revoke a key, and the passes that it issued")),
        )
        .api_route(
            "/v1/keys/{id}/resume",
            post_with(resume_key, |op| op.summary("Resume a key that a restore has suspended")),
        )
        .api_route(
            "/v1/players/{name}/passes",
            get_with(list_passes, |op| op.summary("A player's passes that have not expired")),
        )
        .api_route("/v1/passes/{id}", delete_with(revoke_pass, |op| op.summary("Revoke a pass")))
        .api_route(
            "/v1/runs/{id}/tokens/{seat}",
            post_with(reissue_token, |op| {
                op.summary("Issue a seat's token again, and end the earlier one")
            })
            .delete_with(revoke_token, |op| op.summary("Revoke a seat's token")),
        )
}

/// The path parameters `{id}` and `{seat}`.
#[derive(Deserialize, JsonSchema)]
struct Seat {
    id: String,
    seat: u8,
}

/// Ends a key, a pass or a token, and has the requests in flight check theirs again.
async fn revoke<T: Serialize + 'static>(
    work: Work,
    call: impl FnOnce(&Service) -> reprise_service::Result<T> + Send + 'static,
) -> Result<Reply<T>> {
    let revocations = work.app.revocations.clone();
    work.live(move |service| {
        call(service).map(Reply::new).inspect(|_| revocations.send_replace(()))
    })
    .await
}

async fn create(
    work: Work,
    Admin(key): Admin,
    _: NoQuery,
    Json(request): Json<NewKey>,
) -> Result<Created<CreatedKey>> {
    work.live(move |service| keys::create(service, &key, request).map(Reply::new)).await
}

async fn list(work: Work, _: Admin, _: NoQuery) -> Result<Reply<KeyList>> {
    work.live(|service| keys::list(service).map(Reply::new)).await
}

async fn revoke_key(
    work: Work,
    Admin(key): Admin,
    Path(Id { id }): Path<Id>,
    Query(Reason { reason }): Query<Reason>,
) -> Result<Reply<KeyInfo>> {
    revoke(work, move |service| keys::revoke(service, &key, &id, reason.as_deref())).await
}

async fn resume_key(
    work: Work,
    Admin(key): Admin,
    Path(Id { id }): Path<Id>,
    _: NoQuery,
    Json(Reason { reason }): Json<Reason>,
) -> Result<Reply<KeyInfo>> {
    work.live(move |service| keys::resume(service, &key, &id, reason.as_deref()).map(Reply::new))
        .await
}

async fn list_passes(
    work: Work,
    _: AnyKey,
    Path(Name { name }): Path<Name>,
    _: NoQuery,
) -> Result<Reply<Passes>> {
    work.live(move |service| passes::list(service, &name).map(Reply::new)).await
}

async fn revoke_pass(
    work: Work,
    BackendOrModerator(key): BackendOrModerator,
    Path(Id { id }): Path<Id>,
    Query(Reason { reason }): Query<Reason>,
) -> Result<Reply<RevokedPass>> {
    revoke(work, move |service| passes::revoke(service, &key, id, reason.as_deref())).await
}

async fn reissue_token(
    work: Work,
    Backend(key): Backend,
    Path(Seat { id, seat }): Path<Seat>,
    _: NoQuery,
    Json(Reason { reason }): Json<Reason>,
) -> Result<Reply<NewToken>> {
    revoke(work, move |service| tokens::reissue(service, &key, &id, seat, reason.as_deref())).await
}

async fn revoke_token(
    work: Work,
    BackendOrModerator(key): BackendOrModerator,
    Path(Seat { id, seat }): Path<Seat>,
    Query(Reason { reason }): Query<Reason>,
) -> Result<Reply<RevokedToken>> {
    revoke(work, move |service| tokens::revoke(service, &key, &id, seat, reason.as_deref())).await
}
