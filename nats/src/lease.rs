//! How long a leader may go on after NATS has last shown that it leads.
//!
//! No write depends on this, since the stream refuses whatever an earlier leader publishes. It stops such a leader from
//! answering with old data, and one that has been paused from timing out players who could not reach it.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use tokio::sync::watch;

/// It is shorter than a standby's wait for a silent leader.
const LENGTH: Duration = Duration::from_millis(2500);

pub(crate) struct Lease {
    until: Mutex<Instant>,
    /// Why it has ended. It never begins again.
    end: watch::Sender<Option<String>>,
}

impl Lease {
    pub(crate) fn new() -> Self {
        Self { until: Mutex::new(Instant::now() + LENGTH), end: watch::Sender::new(None) }
    }

    fn until(&self) -> MutexGuard<'_, Instant> {
        self.until.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn check(&self) -> Result<(), String> {
        if Instant::now() >= *self.until() {
            self.end(format!("NATS has not confirmed the lead for {LENGTH:?}"));
        }
        self.end.borrow().clone().map_or(Ok(()), Err)
    }

    /// Takes note that a request which was sent at this time has confirmed the lead.
    pub(crate) fn renew(&self, asked_at: Instant) {
        if self.check().is_ok() {
            let mut until = self.until();
            *until = (*until).max(asked_at + LENGTH);
        }
    }

    pub(crate) fn end(&self, cause: String) {
        self.end.send_if_modified(|end| {
            let is_first = end.is_none();
            end.get_or_insert(cause);
            is_first
        });
    }

    /// Completes once it has ended, with the cause.
    pub(crate) async fn ended(&self) -> String {
        let mut end = self.end.subscribe();
        loop {
            if let Err(cause) = self.check() {
                return cause;
            }
            let until = *self.until();
            tokio::time::timeout_at(until.into(), end.changed()).await.ok();
        }
    }
}
