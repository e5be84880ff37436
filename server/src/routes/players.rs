//! Passes, and what is known about a player.

use aide::axum::ApiRouter;
use aide::axum::routing::{get_with, post_with};
use axum::extract::State;
use axum::http::HeaderMap;
use reprise_service::requests::passes::{self, Grant, Issued, Me};
use reprise_service::requests::players::{self, Player};

use crate::app::App;
use crate::auth::{AnyToken, Backend};
use crate::extract::{self, Json, Name, NoQuery, Path};
use crate::problem::Result;
use crate::response::{Created, Reply};

pub(super) fn routes() -> ApiRouter<App> {
    ApiRouter::new()
        .api_route(
            "/v1/passes",
            post_with(issue_pass, |op| op.summary("Let a player open refereed runs of one game")),
        )
        .api_route("/v1/me", get_with(me, |op| op.summary("Whose the token is")))
        .api_route(
            "/v1/players/{name}",
            get_with(describe, |op| op.summary("A player's rating and league on each ladder")),
        )
}

/// The link in the answer leads to the host that this request was sent to.
async fn issue_pass(
    State(app): State<App>,
    _: Backend,
    _: NoQuery,
    headers: HeaderMap,
    Json(grant): Json<Grant>,
) -> Result<Created<Issued>> {
    let is_https = extract::header(&headers, "x-forwarded-proto")?.as_deref() == Some("https");
    let scheme = if is_https { "https" } else { "http" };
    let host = extract::header(&headers, "host")?;
    let origin = host.map(|host| format!("{scheme}://{host}")).unwrap_or_default();
    app.call(move |service| passes::issue(service, grant, &origin).map(Reply::new)).await
}

async fn me(State(app): State<App>, AnyToken(caller): AnyToken, _: NoQuery) -> Result<Reply<Me>> {
    app.call(move |service| passes::me(service, caller).map(Reply::new)).await
}

async fn describe(
    State(app): State<App>,
    AnyToken(caller): AnyToken,
    Path(Name { name }): Path<Name>,
    _: NoQuery,
) -> Result<Reply<Player>> {
    app.call(move |service| players::get(service, caller, name).map(Reply::new)).await
}
