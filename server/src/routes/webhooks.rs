//! Webhooks. Only an admin sets or sees their addresses.

use aide::axum::ApiRouter;
use aide::axum::routing::{delete_with, post_with};
use reprise_service::Service;
use reprise_service::requests::audit::Reason;
use reprise_service::requests::webhooks::{self, NewWebhook, Webhook, Webhooks};
use schemars::JsonSchema;
use serde::Serialize;

use crate::app::App;
use crate::auth::Admin;
use crate::body::Json;
use crate::extract::{Id, NoQuery, Path, Query};
use crate::problem::Result;
use crate::response::{Created, Reply};
use crate::webhooks::endpoint;
use crate::work::Work;

pub(super) fn routes() -> ApiRouter<App> {
    ApiRouter::new()
        .api_route(
            "/v1/webhooks",
            post_with(create, |op| op.summary("Post the feed's new entries to an address"))
                .get_with(list, |op| op.summary("List the webhooks, and how far each has come")),
        )
        .api_route("/v1/webhooks/{id}", delete_with(delete, |op| op.summary("Delete a webhook")))
        .api_route(
            "/v1/webhooks/{id}/resume",
            post_with(resume, |op| op.summary("Let a paused or failing webhook try again now")),
        )
}

/// A webhook that has just been added.
#[derive(Serialize, JsonSchema)]
struct CreatedWebhook {
    #[serde(flatten)]
    webhook: Webhook,
    /// What its signatures are checked with. It is shown only this once.
    secret: String,
}

/// Makes a change, and wakes the tasks that deliver.
async fn change<T: Send + 'static>(
    work: Work,
    call: impl FnOnce(&Service) -> reprise_service::Result<T> + Send + 'static,
) -> Result<T> {
    let changes = work.app.webhook_changes.clone();
    work.live(move |service| call(service).inspect(|_| changes.send_replace(()))).await
}

async fn create(
    work: Work,
    Admin(key): Admin,
    _: NoQuery,
    Json(request): Json<NewWebhook>,
) -> Result<Created<CreatedWebhook>> {
    endpoint::check_url(&request.url)?;
    let (webhook, secret) =
        change(work, move |service| webhooks::create(service, &key, request)).await?;
    Ok(Reply::new(CreatedWebhook { webhook, secret: endpoint::secret_text(&secret) }))
}

async fn list(work: Work, _: Admin, _: NoQuery) -> Result<Reply<Webhooks>> {
    work.live(|service| webhooks::list(service).map(Reply::new)).await
}

async fn resume(
    work: Work,
    Admin(key): Admin,
    Path(Id { id }): Path<Id>,
    _: NoQuery,
    Json(Reason { reason }): Json<Reason>,
) -> Result<Reply<Webhook>> {
    change(work, move |service| {
        webhooks::resume(service, &key, &id, reason.as_deref()).map(Reply::new)
    })
    .await
}

async fn delete(
    work: Work,
    Admin(key): Admin,
    Path(Id { id }): Path<Id>,
    Query(Reason { reason }): Query<Reason>,
) -> Result<Reply<Webhook>> {
    change(work, move |service| {
        webhooks::delete(service, &key, &id, reason.as_deref()).map(Reply::new)
    })
    .await
}
