//! The games that the service has.

use aide::axum::ApiRouter;
use aide::axum::routing::get_with;
use reprise_service::requests::rules::{self, Games, Rules};

use crate::app::App;
use crate::auth::AnyToken;
use crate::extract::{Name, NoQuery, Path};
use crate::problem::Result;
use crate::response::Reply;
use crate::work::Work;

pub(super) fn routes() -> ApiRouter<App> {
    ApiRouter::new()
        .api_route("/v1/rules", get_with(list, |op| op.summary("The names of the games")))
        .api_route(
            "/v1/rules/{name}",
            get_with(describe, |op| {
                op.summary("The content and schemas of the rules that new runs take")
            }),
        )
}

async fn list(work: Work, _: AnyToken, _: NoQuery) -> Result<Reply<Games>> {
    work.live(move |service| rules::list(service).map(Reply::new)).await
}

async fn describe(
    work: Work,
    _: AnyToken,
    Path(Name { name }): Path<Name>,
    _: NoQuery,
) -> Result<Reply<Rules>> {
    work.live(move |service| rules::get(service, &name).map(Reply::new)).await
}
