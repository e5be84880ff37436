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

/// The link in the answer leads to the address that this request was sent to, as a proxy tells it.
async fn issue_pass(
    work: Work,
    Backend(key): Backend,
    _: NoQuery,
    headers: HeaderMap,
    Json(grant): Json<Grant>,
) -> Result<Created<Issued>> {
    let is_https = extract::header(&headers, "x-forwarded-proto")?.as_deref() == Some("https");
    let scheme = if is_https { "https" } else { "http" };
    let host = extract::header(&headers, "host")?;
    let prefix = extract::header(&headers, "x-forwarded-prefix")?.unwrap_or_default();
    let origin = host.map(|host| format!("{scheme}://{host}/{}", prefix.trim_matches('/')));
    let address = origin.unwrap_or_default().trim_end_matches('/').to_owned();
    work.live(move |service| passes::issue(service, &key, grant, &address).map(Reply::new)).await
}

async fn me(work: Work, AnyToken(caller): AnyToken, _: NoQuery) -> Result<Reply<Me>> {
    work.live(move |service| passes::me(service, caller).map(Reply::new)).await
}

async fn describe(
    work: Work,
    AnyToken(caller): AnyToken,
    Path(Name { name }): Path<Name>,
    _: NoQuery,
) -> Result<Reply<Player>> {
    work.live(move |service| players::get(service, caller, name).map(Reply::new)).await
}
