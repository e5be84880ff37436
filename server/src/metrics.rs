//! Prometheus metrics. No label holds a name or an id.

use std::sync::atomic::Ordering;
use std::time::Duration;

use prometheus_client::metrics::counter::{ConstCounter, Counter};
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::ConstGauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;
use reprise_service::Service;
use reprise_service::inspection::Check;

use crate::connections::Connections;

pub(crate) const MEDIA_TYPE: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

type Labels<const N: usize> = [(&'static str, String); N];

pub(crate) struct Metrics {
    requests: Family<Labels<2>, Counter>,
    seconds: Family<Labels<1>, Histogram>,
    verdicts: Family<Labels<1>, Counter>,
    pub(crate) extra_gauges: Vec<Gauge>,
}

/// A gauge whose value comes from outside the service.
pub struct Gauge {
    name: &'static str,
    help: &'static str,
    read: Box<dyn Fn() -> u64 + Send + Sync>,
}

impl Gauge {
    /// The gauge `reprise_` and this name.
    pub fn new(
        name: &'static str,
        help: &'static str,
        read: impl Fn() -> u64 + Send + Sync + 'static,
    ) -> Self {
        Self { name, help, read: Box::new(read) }
    }
}

impl Default for Metrics {
    fn default() -> Self {
        Self {
            requests: Family::default(),
            seconds: Family::new_with_constructor(|| {
                Histogram::new(exponential_buckets(0.00025, 2.0, 16))
            }),
            verdicts: Family::default(),
            extra_gauges: Vec::new(),
        }
    }
}

impl Metrics {
    pub(crate) fn count_request(&self, route: &str, status: u16, time: Duration) {
        let labels = [("route", route.to_owned()), ("status", status.to_string())];
        self.requests.get_or_create(&labels).inc();
        self.seconds.get_or_create(&[("route", route.to_owned())]).observe(time.as_secs_f64());
    }

    pub(crate) fn count_verdict(&self, verdict: impl ToString) {
        self.verdicts.get_or_create(&[("verdict", verdict.to_string())]).inc();
    }

    /// Every metric, in the OpenMetrics text format.
    pub(crate) fn text(&self, service: &Service, connections: &Connections) -> String {
        let mut all = Registry::with_prefix("reprise");
        all.register("requests", "Requests answered", self.requests.clone());
        all.register("request_seconds", "The time to answer a request", self.seconds.clone());
        all.register("verdicts", "Verdicts on logs that were handed in", self.verdicts.clone());
        let counters = service.counters();
        for (name, help, counter) in [
            ("runs_opened", "Runs opened", &counters.runs_opened),
            ("events", "Events of runs in custody made durable", &counters.events),
            ("replays", "Open runs played again to rebuild their state", &counters.replays),
            ("worker_replays", "Logs that a worker has played", &counters.worker_replays),
            ("worker_fallbacks", "Logs that no worker has answered", &counters.worker_fallbacks),
        ] {
            all.register(name, help, ConstCounter::new(counter.load(Ordering::Relaxed)));
        }
        let help = "Connections dropped to make room, or for being past a share or a deadline";
        all.register("connections_dropped", help, ConstCounter::new(connections.dropped()));
        let journal = service.journal();
        let gauges = [
            ("connections", "Open connections", connections.count()),
            ("live_runs", "Open runs in memory", service.cached_runs() as u64),
            ("workers", "Workers that are ready to play logs", service.workers() as u64),
            (
                "inspection_backlog",
                "Entries of the feed that the slowest check for cheats has yet to look at",
                Check::ALL.iter().filter_map(|it| it.backlog(service)).max().unwrap_or(0),
            ),
            ("journal_commits", "Commits in the journal", journal.head().commit),
            ("journal_runs", "Runs in the journal", journal.count()),
            (
                "journal_verdicts",
                "Verdicts and actions in the feed: the number of its last event",
                journal.feed_length(),
            ),
        ];
        for (name, help, value) in gauges {
            all.register(name, help, ConstGauge::new(value as i64));
        }
        text(all, &self.extra_gauges)
    }
}

/// The metrics of a standby, which are only these gauges.
pub(crate) fn text_of(gauges: &[Gauge]) -> String {
    text(Registry::with_prefix("reprise"), gauges)
}

fn text(mut all: Registry, gauges: &[Gauge]) -> String {
    for Gauge { name, help, read } in gauges {
        all.register(*name, *help, ConstGauge::new(read() as i64));
    }
    let mut text = String::new();
    prometheus_client::encoding::text::encode(&mut text, &all).ok();
    text
}
