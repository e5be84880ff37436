//! Counts over many logs, of those that pass.

use std::collections::BTreeMap;

use reprise_core::stats::{Counts, Record};
use reprise_core::{Registry, catch_panic};
use serde::Serialize;

use crate::judge::Judged;
use crate::report::{FailedVerdict, Report, Verdict};

/// The counts of one log that has passed.
#[derive(Debug, Clone)]
pub struct Counted {
    ruleset: String,
    events: u64,
    counts: Counts,
}

/// Replays a log that has passed, this time counting its effects. If the rules now fail, they are not
/// deterministic, and the verdict becomes `engine_fault`.
pub fn count(judged: Judged, registry: &Registry) -> (Report, Option<Counted>) {
    let Judged { mut report, log } = judged;
    let Some(log) = log.filter(|_| report.verdict.is_storable()) else { return (report, None) };
    let fault = |code, cause: String| FailedVerdict::new(Verdict::EngineFault, code, cause);
    let counted = catch_panic(|| {
        let ruleset = registry.for_header(&log.header)?;
        let counts = ruleset.count(&log.header, log.events.iter().map(|step| &step.action));
        let counts = counts.map_err(|why| {
            fault("unstable_rules", format!("the rules refuse what they first accepted: {why}"))
        })?;
        let ruleset = ruleset.identity().name.clone();
        let events = log.events.len() as u64;
        Ok(Counted { ruleset, events, counts })
    });
    let counted = counted.unwrap_or_else(|panic| Err(fault(panic.code(), panic.to_string())));
    let counted = counted.map_err(|failure| report.fail(failure)).ok();
    (report, counted)
}

/// The sums over a batch. They do not depend on its order.
#[derive(Debug, Clone, Default)]
pub struct Totals {
    runs: u64,
    rejected: u64,
    events: u64,
    by_ruleset: BTreeMap<String, Counts>,
}

impl Totals {
    /// Adds what [`count`] gives for a log.
    pub fn add(&mut self, counted: Option<Counted>) {
        let Some(Counted { ruleset, events, counts }) = counted else {
            self.rejected += 1;
            return;
        };
        self.runs += 1;
        self.events += events;
        self.by_ruleset.entry(ruleset).or_default().add(counts);
    }

    /// The sums, with the names of each ruleset kept apart.
    pub fn finish(self) -> Stats {
        let Self { runs, rejected, events, by_ruleset } = self;
        let mut stats = Stats { runs, rejected, events, ..Stats::default() };
        for (ruleset, counts) in by_ruleset {
            stats.battles += counts.battles;
            stats.round_limit += counts.round_limit;
            stats.unit_turns += counts.unit_turns;
            for (kind, count) in counts.effects {
                *stats.effects.entry(kind).or_default() += count;
            }
            if !counts.outcomes.is_empty() {
                stats.outcomes.insert(ruleset.clone(), counts.outcomes);
            }
            if !counts.win_rates.is_empty() {
                stats.win_rates.insert(ruleset, counts.win_rates);
            }
        }
        stats
    }
}

/// What happened in a batch of logs.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Stats {
    /// Logs that passed. Every count but `rejected` is of these.
    pub runs: u64,
    /// Logs that did not.
    pub rejected: u64,
    /// Events played.
    pub events: u64,
    /// Battles fought.
    pub battles: u64,
    /// Battles that reached the limit on rounds.
    pub round_limit: u64,
    /// Turns that units took.
    pub unit_turns: u64,
    /// Effects, by kind.
    pub effects: BTreeMap<String, u64>,
    /// Runs, by ruleset and then by how they ended.
    pub outcomes: BTreeMap<String, BTreeMap<String, u64>>,
    /// Records by ruleset, group and name.
    pub win_rates: BTreeMap<String, BTreeMap<&'static str, BTreeMap<String, Record>>>,
}
