//! A share of a core. What a request costs is known only afterwards, so it is charged then, and a client who
//! has used too much must rest before the next.

use std::num::NonZeroU16;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use cpu_time::ThreadTime;

/// A client may use its share of this much time in advance.
const BURST: Duration = Duration::from_secs(4);

pub(crate) struct CpuShare {
    /// `None` for no limit.
    percent: Option<NonZeroU16>,
    /// The time by which the share will have covered all that has been used.
    covered_at: Mutex<Instant>,
}

impl CpuShare {
    pub(crate) fn new(percent: Option<NonZeroU16>) -> Self {
        Self { percent, covered_at: Mutex::new(Instant::now()) }
    }

    /// Runs `work`, and charges the CPU time that this thread spends on it.
    pub(crate) fn measure<T>(&self, work: impl FnOnce() -> T) -> T {
        let start = self.percent.and_then(|_| ThreadTime::try_now().ok());
        let result = work();
        if let Some(Ok(cost)) = start.map(|start| start.try_elapsed()) {
            self.charge(cost, Instant::now());
        }
        result
    }

    pub(crate) fn charge(&self, cost: Duration, now: Instant) {
        let Some(percent) = self.percent else { return };
        let mut covered_at = self.covered_at();
        *covered_at = now.max(*covered_at) + cost * 100 / percent.get().into();
    }

    /// How long from `now` the client must rest, if at all.
    pub(crate) fn wait(&self, now: Instant) -> Option<Duration> {
        self.covered_at().checked_duration_since(now + BURST)
    }

    pub(crate) async fn rest(&self) {
        if let Some(wait) = self.wait(Instant::now()) {
            tokio::time::sleep(wait).await;
        }
    }

    /// Whether it is as it would be if the client had done nothing.
    pub(crate) fn is_unused(&self, now: Instant) -> bool {
        *self.covered_at() <= now
    }

    fn covered_at(&self) -> MutexGuard<'_, Instant> {
        self.covered_at.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[test]
fn half_a_core_allows_two_seconds_at_once_and_saves_up_no_more() {
    let seconds = Duration::from_secs;
    let share = CpuShare::new(NonZeroU16::new(50));
    let now = Instant::now() + seconds(3600);
    share.charge(seconds(1), now);
    assert_eq!(share.wait(now), None);
    share.charge(seconds(4), now);
    assert_eq!(share.wait(now), Some(seconds(6)));
    assert_eq!(share.wait(now + seconds(7)), None);
    assert!(!share.is_unused(now + seconds(9)) && share.is_unused(now + seconds(10)));
}
