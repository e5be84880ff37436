//! Logs that are handed in whole.

use std::sync::Arc;
use std::time::Instant;

use aide::axum::ApiRouter;
use aide::axum::routing::post_with;
use reprise_core::Cancellation;
use reprise_service::requests::submissions::{self, Delegated, Submitted};
use reprise_service::{Arrival, Caller, Service};
use reprise_verifier::Report;

use crate::app::App;
use crate::auth::{AnyKey, PlayerOrBackend};
use crate::body::{Received, TOO_LARGE, Upload};
use crate::extract::NoQuery;
use crate::problem::Result;
use crate::response::Reply;
use crate::work::{CancelOnDrop, CostlyThread, Work, detached};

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

async fn verify(work: Work, _: AnyKey, _: NoQuery, upload: Upload) -> Result<Reply<Report>> {
    let received = upload.receive().await?;
    let report = work
        .cancellable(move |service| Ok(submissions::verify(service, &received.unpack()?)?))
        .await?;
    work.app.metrics.count_verdict(report.verdict);
    Ok(Reply::new(report))
}

async fn submit(
    work: Work,
    PlayerOrBackend(caller): PlayerOrBackend,
    _: NoQuery,
    upload: Upload,
) -> Result<Reply<Submitted>> {
    let arrival = work.app.service.log_arrives(&caller);
    let client_leaves = CancelOnDrop::default();
    let submitted = async {
        let received = upload.receive().await?;
        arrival.complete(&received.bytes, received.time);
        // A log that has come whole keeps its place in the queue, even if its client leaves.
        detached(judge(work.clone(), caller.clone(), received, arrival, client_leaves.0.clone()))
            .await
    };
    match submitted.await {
        Err(problem) if problem.code == TOO_LARGE => {
            work.live(move |service| submissions::record_too_large(service, &caller)).await?;
            Err(problem)
        }
        submitted => submitted.map(Reply::new),
    }
}

async fn judge(
    work: Work,
    caller: Caller,
    received: Received,
    arrival: Arrival,
    cancellation: Cancellation,
) -> Result<Submitted> {
    let waiting = Waiting { work: work.clone(), caller, received, arrival, cancellation };
    let waiting = Arc::new(waiting);
    let mut may_delegate = true;
    let submitted = loop {
        let waiting = Arc::clone(&waiting);
        let judge = move |service: &Service, thread| waiting.judge(service, thread, may_delegate);
        match work.on_costly_thread(judge).await? {
            Some(submitted) => break submitted,
            None => may_delegate = false,
        }
    };
    work.app.metrics.count_verdict(submitted.report.verdict);
    Ok(submitted)
}

/// A log that has come whole.
struct Waiting {
    work: Work,
    caller: Caller,
    received: Received,
    arrival: Arrival,
    cancellation: Cancellation,
}

impl Waiting {
    /// It gives `None` if the thread has left its core to wait for a worker, and no answer came.
    fn judge(
        &self,
        service: &Service,
        mut thread: CostlyThread,
        may_delegate: bool,
    ) -> Result<Option<Submitted>> {
        let bytes = self.received.unpacked()?;
        let start = Instant::now();
        let delegated = match may_delegate {
            true => submissions::check_on_worker(service, &bytes, || thread.leave_core())?,
            false => Delegated::NotSent,
        };
        let checked = match delegated {
            Delegated::Checked(checked) => {
                self.work.charge_costly(start.elapsed());
                *checked
            }
            Delegated::NotSent => submissions::check(service, &bytes, &self.cancellation)?,
            Delegated::Unanswered => return Ok(None),
        };
        // Otherwise the rest is a wait for the disk, and many submissions can share one fsync.
        let _thread = checked.is_costly().then_some(thread);
        Ok(Some(submissions::submit(service, &self.caller, &bytes, checked, &self.arrival)?))
    }
}
