//! Delivers the feed to webhooks. Each has a task of its own, so that a dead endpoint holds up no other.

pub(crate) mod endpoint;

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use reprise_service::deliveries::{self, Outcome, Step};
use tokio::task::JoinSet;
use tokio::time::sleep;

use self::endpoint::Endpoint;
use crate::app::App;
use crate::problem::Result;

/// How often the cursors that have moved are stored.
const SAVE_INTERVAL: Duration = Duration::from_secs(5);
/// How long to wait when the journal cannot be used.
const FAULT_PAUSE: Duration = Duration::from_secs(5);

/// Delivers until it is dropped, which waits for no endpoint.
pub(crate) async fn deliver(app: &App) {
    let mut changes = app.webhook_changes.subscribe();
    let mut started = HashSet::new();
    let mut tasks = JoinSet::new();
    let mut saves = tokio::time::interval(SAVE_INTERVAL);
    saves.set_missed_tick_behavior(tokio::time::MissedTickBehavior::Delay);
    loop {
        tokio::select! {
            _ = changes.changed() => {}
            _ = saves.tick() => save_cursors(app).await,
            Some(_) = tasks.join_next() => {}
        }
        for id in app.call(deliveries::webhook_ids).await.unwrap_or_default() {
            if started.insert(id.clone()) {
                tasks.spawn(deliver_to(Arc::clone(app), id));
            }
        }
    }
}

/// A failure is in the log already, and costs only repeated deliveries after a restart.
pub(crate) async fn save_cursors(app: &App) {
    app.call(deliveries::save_cursors).await.ok();
}

async fn deliver_to(app: App, id: String) {
    let mut changes = app.webhook_changes.subscribe();
    let mut commits = app.commits.clone();
    let endpoint = Endpoint::default();
    loop {
        changes.mark_unchanged();
        let step = app.call({
            let id = id.clone();
            move |service| deliveries::next(service, &id)
        });
        let outcome = match step.await {
            Ok(Step::Send(delivery)) => Some(endpoint.post(delivery).await),
            Ok(Step::WaitForEntry(length)) => tokio::select! {
                _ = commits.wait_for(|()| app.service.journal().feed_length() > length) => None,
                _ = changes.changed() => None,
            },
            Ok(Step::BackOff(pause)) => tokio::select! {
                () = sleep(pause) => None,
                _ = changes.changed() => None,
            },
            Ok(Step::Paused) => {
                changes.changed().await.ok();
                None
            }
            Ok(Step::Deleted) => return,
            Err(_) => {
                sleep(FAULT_PAUSE).await;
                let cause =
                    "the delivery cannot be built; the service's log has the cause".to_owned();
                Some(Outcome::Failed { cause, retry_after: None })
            }
        };
        if let Some(outcome) = outcome
            && record(&app, id.clone(), outcome).await.is_err()
        {
            sleep(FAULT_PAUSE).await;
        }
    }
}

async fn record(app: &App, id: String, outcome: Outcome) -> Result<()> {
    app.call(move |service| deliveries::record(service, &id, outcome)).await
}
