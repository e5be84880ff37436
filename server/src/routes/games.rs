//! Games that are added as files.

use aide::axum::ApiRouter;
use aide::axum::routing::post_with;
use axum::extract::State;
use reprise_core::limits;
use reprise_service::requests::games::{self, AddedGame, StoredGames};

use crate::app::App;
use crate::auth::Backend;
use crate::extract::{NoQuery, Upload};
use crate::problem::Result;
use crate::response::{Created, Reply};

pub(super) fn routes() -> ApiRouter<App> {
    ApiRouter::new().api_route(
        "/v1/games",
        post_with(add, |op| {
            op.summary("Store a module or a content pack, and play it from now on")
        })
        .get_with(list, |op| op.summary("The games that the journal stores")),
    )
}

async fn add(
    State(app): State<App>,
    _: Backend,
    _: NoQuery,
    upload: Upload<{ limits::GAME_BYTES }>,
) -> Result<Created<AddedGame>> {
    let Upload { bytes, permit } = upload;
    app.call_with(Some(permit), move |service| games::add(service, bytes.into()).map(Reply::new))
        .await
}

async fn list(State(app): State<App>, _: Backend, _: NoQuery) -> Result<Reply<StoredGames>> {
    app.call(|service| games::list(service).map(Reply::new)).await
}
