//! Passes, and what is known about a player.

use aide::axum::ApiRouter;
use aide::axum::routing::{get_with, post_with};
use axum::http::HeaderMap;
use reprise_service::requests::passes::{self, Grant, Issued, Me};
use reprise_service::requests::players::{self, Player};

use crate::app::App;
use crate::auth::{AnyToken, Backend};
use crate::body::Json;
use crate::extract::{self, Name, NoQuery, Path};
use crate::problem::Result;
use crate::response::{Created, Reply};
use crate::work::Work;

pub(super) fn routes() -> ApiRouter<App> {
    ApiRouter::new()
        .api_route(
            "/v1/passes",
            post_with(issue_pass, |op| {
                op.summary("Let a player open refereed runs of one game, or enter one challenge")
            }),
        )
        .api_route("/v1/me", get_with(me, |op| op.summary("Whose the token is")))
        .api_route(
            "/v1/players/{name}",
            get_with(describe, |op| op.summary("A player's rating and league on each ladder")),
        )
}

async fn issue_pass(
    work: Work,
    Backend(key): Backend,
    _: NoQuery,
    headers: HeaderMap,
    Json(grant): Json<Grant>,
) -> Result<Created<Issued>> {
    let address = extract::public_address(&headers)?;
    work.live(move |service| passes::issue(service, &key, grant, &address).map(Reply::new)).await
}

async fn me(
    work: Work,
    AnyToken(caller): AnyToken,
    _: NoQuery,
    headers: HeaderMap,
) -> Result<Reply<Me>> {
    let address = extract::public_address(&headers)?;
    work.live(move |service| passes::me(service, caller, &address).map(Reply::new)).await
}

async fn describe(
    work: Work,
    AnyToken(caller): AnyToken,
    Path(Name { name }): Path<Name>,
    _: NoQuery,
) -> Result<Reply<Player>> {
    work.live(move |service| players::get(service, caller, name).map(Reply::new)).await
}
