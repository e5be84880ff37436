//! Games that are added as files.

use aide::axum::ApiRouter;
use aide::axum::routing::post_with;
use reprise_core::limits;
use reprise_service::requests::games::{self, AddedGame, StoredGames};

use crate::app::App;
use crate::auth::{Admin, AnyKey};
use crate::body::Upload;
use crate::extract::NoQuery;
use crate::problem::Result;
use crate::response::{Created, Reply};
use crate::work::Work;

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
    work: Work,
    _: Admin,
    _: NoQuery,
    upload: Upload<{ limits::GAME_BYTES }>,
) -> Result<Created<AddedGame>> {
    let received = upload.receive().await?;
    work.on_costly_thread(move |service, _thread| {
        Ok(Reply::new(games::add(service, received.unpack()?)?))
    })
    .await
}

async fn list(work: Work, _: AnyKey, _: NoQuery) -> Result<Reply<StoredGames>> {
    work.live(|service| games::list(service).map(Reply::new)).await
}
