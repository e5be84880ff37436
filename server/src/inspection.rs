//! Runs the checks for cheats in the background, where they give way to live play.

use std::sync::Arc;
use std::time::Duration;

use reprise_service::inspection::{Check, Inspector};

use crate::app::App;

/// How often the service looks for runs to check.
const INTERVAL: Duration = Duration::from_millis(25);
/// With more live requests than this under way, a check rests for nine times as long as it works.
const BUSY_REQUESTS: usize = 8;
const RESTING_TIMES: u32 = 9;
/// A rest is taken in naps of this length, so that it ends soon after the load does.
const NAP: Duration = Duration::from_millis(10);
/// One slow entry must not hold up the later ones for minutes.
const LONGEST_REST: Duration = Duration::from_secs(1);

/// Checks runs for cheats as they end. After a stop, the next start goes on with that.
pub(crate) async fn inspect(app: &App, check: Check) {
    let mut inspector = Inspector::new(check);
    loop {
        if check.backlog(&app.service) != Some(0) {
            let app = Arc::clone(app);
            let work = tokio::task::spawn_blocking(move || {
                let goes_on = || !*app.is_stopping.borrow();
                let mut owed = Rest::default();
                let mut rest = |taken| {
                    owed.take(taken, || app.shares.live_requests(), std::thread::sleep);
                };
                if let Err(error) = inspector.inspect(&app.service, &goes_on, &mut rest) {
                    tracing::warn!(
                        code = error.code,
                        "the checks for cheats have failed, and will go on"
                    );
                }
                inspector
            });
            inspector = work.await.unwrap_or_else(|_| Inspector::new(check));
        }
        tokio::time::sleep(INTERVAL).await;
    }
}

/// The rest that a check still owes. Most entries of the feed take far less than a nap, so it adds up over many.
#[derive(Default)]
struct Rest(Duration);

impl Rest {
    /// Rests after some work, if the service is busy.
    fn take(
        &mut self,
        worked: Duration,
        live_requests: impl Fn() -> usize,
        mut sleep: impl FnMut(Duration),
    ) {
        if live_requests() <= BUSY_REQUESTS {
            return;
        }
        self.0 = (self.0 + worked * RESTING_TIMES).min(LONGEST_REST);
        // The requests of one commit are answered together, so their number falls for a moment even under load.
        while self.0 >= NAP && live_requests() > 0 {
            sleep(NAP);
            self.0 -= NAP;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rested(entries: u32, each: Duration, live_requests: usize) -> Duration {
        let mut rest = Rest::default();
        let mut slept = Duration::ZERO;
        (0..entries).for_each(|_| rest.take(each, || live_requests, |nap| slept += nap));
        slept
    }

    #[test]
    fn a_busy_service_checks_for_a_tenth_of_the_time_however_short_each_check_is() {
        let nine_seconds = Duration::from_secs(9);
        assert_eq!(rested(100_000, Duration::from_micros(10), 64), nine_seconds);
        assert_eq!(rested(20, Duration::from_millis(50), 64), nine_seconds);
        assert_eq!(rested(1, Duration::from_secs(60), 64), LONGEST_REST);
        assert_eq!(rested(20, Duration::from_millis(50), BUSY_REQUESTS), Duration::ZERO);
    }

    #[test]
    fn a_rest_ends_when_the_load_does() {
        let naps = std::cell::Cell::new(0);
        let live_requests = || if naps.get() < 3 { 64 } else { 0 };
        Rest::default().take(LONGEST_REST, live_requests, |_| naps.update(|naps| naps + 1));
        assert_eq!(naps.get(), 3);
    }
}
