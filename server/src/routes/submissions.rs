//! Logs that are handed in whole.

use aide::axum::ApiRouter;
use aide::axum::routing::post_with;
use axum::extract::State;
use reprise_service::requests::submissions::{self, Submitted};
use reprise_verifier::Report;

use crate::app::App;
use crate::auth::{Backend, PlayerOrBackend};
use crate::extract::{NoQuery, TOO_LARGE, Upload};
use crate::problem::Result;
use crate::response::Reply;

pub(super) fn routes() -> ApiRouter<App> {
    ApiRouter::new()
        .api_route(
            "/v1/verify",
            post_with(verify, |op| op.summary("Judge one log, and store nothing")),
        )
        .api_route(
            "/v1/submissions",
            post_with(submit, |op| {
                op.summary("Verify a log, check its custody, store it, and sign a receipt")
            }),
        )
}

async fn verify(
    State(app): State<App>,
    _: Backend,
    _: NoQuery,
    upload: Upload,
) -> Result<Reply<Report>> {
    let Upload { bytes, permit } = upload;
    let report =
        app.call_with(Some(permit), move |service| submissions::verify(service, &bytes)).await?;
    app.metrics.count_verdict(report.verdict);
    Ok(Reply::new(report))
}

async fn submit(
    State(app): State<App>,
    PlayerOrBackend(caller): PlayerOrBackend,
    _: NoQuery,
    upload: Result<Upload>,
) -> Result<Reply<Submitted>> {
    let Upload { bytes, permit } = match upload {
        Err(problem) if problem.code == TOO_LARGE => {
            app.call(move |service| submissions::record_too_large(service, &caller)).await?;
            return Err(problem);
        }
        upload => upload?,
    };
    let submitted = app
        .call_with(Some(permit), move |service| submissions::submit(service, &caller, &bytes))
        .await?;
    app.metrics.count_verdict(submitted.report.verdict);
    Ok(Reply::new(submitted))
}
