//! The service's source of time. Every deadline is read from it, so a test can move time by hand.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use crate::error::{Error, Result};

pub(crate) const DAY_MS: u64 = 86_400_000;

/// Tells the time.
pub trait Clock: Send + Sync {
    /// The time in Unix milliseconds. It must never step back: a challenge shows its seed once it
    /// has closed, and so must not open again.
    fn now(&self) -> u64;
}

/// The system's clock. If that is set back, this one stands still until it has caught up.
#[derive(Debug, Default)]
pub struct SystemClock {
    latest: AtomicU64,
}

impl Clock for SystemClock {
    fn now(&self) -> u64 {
        let now = reprise_journal::system::now();
        self.latest.fetch_max(now, Ordering::Relaxed).max(now)
    }
}

/// A clock for tests, which moves only when it is told to.
#[derive(Debug)]
pub struct ManualClock {
    now: AtomicU64,
}

impl ManualClock {
    /// A clock that stands at `now`, in Unix milliseconds.
    pub fn new(now: u64) -> Self {
        Self { now: now.into() }
    }

    /// Moves the clock forward.
    pub fn advance(&self, time: Duration) {
        self.now.fetch_add(time.as_millis() as u64, Ordering::Relaxed);
    }
}

impl Clock for ManualClock {
    fn now(&self) -> u64 {
        self.now.load(Ordering::Relaxed)
    }
}

/// Unix milliseconds as RFC 3339.
pub(crate) fn rfc3339(milliseconds: u64) -> String {
    let time = i64::try_from(milliseconds).ok().map(jiff::Timestamp::from_millisecond);
    format!("{:.3}", time.and_then(|time| time.ok()).unwrap_or(jiff::Timestamp::MAX))
}

/// A request's `field` in Unix milliseconds. It is RFC 3339, or a date, which stands for its start in UTC.
pub(crate) fn parse(field: &str, text: &str) -> Result<u64> {
    let text = text.trim();
    let time = text.parse::<jiff::Timestamp>().or_else(|_| format!("{text}T00:00:00Z").parse());
    let expected =
        format!("`{field}` is a time such as 2030-01-31T00:00:00Z, or a date such as 2030-01-31");
    let time = time.map_err(|_| Error::invalid("bad_request", expected))?;
    Ok(time.as_millisecond().try_into().unwrap_or(0))
}

/// `FUZZ_CASES` sets how many texts are tried.
#[test]
fn any_text_is_refused_or_is_a_time_that_reads_back_as_it_is_written() {
    const PARTS: [&[&str]; 4] = [
        &["2030", "1969", "9999", "0000", "-009999", "+010000", "30", "２０３０", ""],
        &["-01-31", "-02-29", "-12-30", "-12-31", "0131", "/01/31", "-1-1"],
        &["", "T00:00:00", " 23:59:60", "t21:59:59.9999", "T24:00", "T12", "T1:2"],
        &["", "Z", "z", "+02:00", "-25:59", "+0530", "Z[UTC]", " UTC", "\r\n"],
    ];
    let mut random = reprise_core::Seed([1; 32]).stream("times", 0);
    let mut accepted = 0;
    for _ in 0..std::env::var("FUZZ_CASES").map_or(2000, |cases| cases.parse().unwrap()) {
        let text = PARTS.map(|part| part[random.below(part.len() as u32) as usize]).concat();
        if let Ok(time) = parse("at", &text) {
            assert_eq!(parse("at", &rfc3339(time)).ok(), Some(time), "{text}");
            accepted += 1;
        }
    }
    assert!(accepted > 0);
}
