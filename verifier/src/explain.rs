//! Why a log fails: the event, the state before it, and what the rules would have taken.

use reprise_core::log::{Event, Log, UnverifiedLog, text};
use reprise_core::{Hash, Registry, Ruleset};
use serde::Serialize;
use serde_json::Value;

use crate::fields::{Change, changes};
use crate::{Judged, Report, State, Verdict, state, state_at, ticks};

/// A verdict, with what a person needs to understand it.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Explanation {
    /// The verdict.
    #[serde(flatten)]
    pub report: Report,
    /// The event at fault, as its `by` and `command`.
    pub action: Option<Value>,
    /// In a real-time game, the first and last tick in which the fault may lie. They are one tick if the
    /// rules fail in it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ticks: Option<[u32; 2]>,
    /// The state before that event or tick or, with none at fault, the last. Its legal commands are in
    /// order of likeness to the event.
    pub before: Option<State>,
    /// What the event does to the state, if the rules take it.
    pub changes: Vec<Change>,
    /// The shortest prefix of the log that still shows the fault, if one can be written.
    #[serde(skip)]
    pub prefix: Option<Log>,
}

/// Explains a log that has been judged.
pub fn explain(Judged { report, log }: Judged, registry: &Registry) -> Explanation {
    let mut explained = Explanation {
        report,
        action: None,
        ticks: None,
        before: None,
        changes: Vec::new(),
        prefix: None,
    };
    let Some(log) = log else { return explained };
    let at = explained.report.at;
    let last_good = at.map_or(log.events.len() as u32, |at| at - 1);
    explained.before = state_at(&log, last_good, None, registry).ok();

    if let (Some(at), Some(before), Ok(ruleset)) =
        (at, &mut explained.before, registry.for_header(&log.header))
    {
        let step = log.events.get(last_good as usize);
        let event = step.and_then(|step| {
            reprise_core::catch_panic(|| text::action_json(&step.action, ruleset)).ok()?.ok()
        });
        if let Some(event) = &event {
            before.legal.sort_by_cached_key(|legal| std::cmp::Reverse(likeness(legal, event)));
        }
        if let Ok(after) = state_at(&log, at, None, registry) {
            explained.changes = changes(&before.state, &after.state);
        }
        explained.action = event;
    }
    let unchanged = explained.before.as_ref().and_then(|before| before.hash);
    if let Ok(ruleset) = registry.for_header(&log.header) {
        reprise_core::catch_panic(|| find_ticks(&mut explained, &log, ruleset)).ok();
    }
    explained.prefix = shortest(log.into_unverified(), &explained.report, unchanged);
    explained
}

/// Narrows a fault in a real-time game down to its ticks. A log has one hash for a stretch, so only a failure of
/// the rules can be put in a single tick.
fn find_ticks(explained: &mut Explanation, log: &UnverifiedLog, ruleset: &Ruleset) {
    let Some(event) = explained.report.at else { return };
    let Some(stretch) = ticks::of_event(log, event, ruleset) else { return };
    explained.ticks = Some([*stretch.start(), *stretch.end()]);
    if explained.report.verdict == Verdict::EngineFault {
        let last_good = ticks::played(log, event, ruleset).pop();
        let failed = last_good.as_ref().map_or(*stretch.start(), |tick| tick.number + 1);
        explained.ticks = Some([failed.min(*stretch.end()); 2]);
        explained.before =
            last_good.and_then(|tick| state::of_tick(event, tick)).or(explained.before.take());
    }
}

/// The length of the common prefix of two commands' JSON. That ranks commands of the same kind first, and
/// among them those on the same piece or card.
fn likeness(one: &Value, other: &Value) -> usize {
    let one = one.to_string();
    let other = other.to_string();
    one.bytes().zip(other.bytes()).take_while(|(one, other)| one == other).count()
}

/// The shortest prefix of the log that shows the fault. A fault in the setup or in an event needs nothing
/// after it, and any other fault needs the whole log. A refused event without a hash gets `unchanged`, the
/// hash of the state before it.
fn shortest(log: UnverifiedLog, report: &Report, unchanged: Option<Hash>) -> Option<Log> {
    let events = match (report.verdict, report.at) {
        (verdict, _) if verdict.is_storable() => return None,
        (Verdict::IllegalSetup, _) => 0,
        (_, Some(at)) => at as usize,
        (_, None) => return log.into_log(),
    };
    let steps = log.events.into_iter().take(events);
    let events =
        steps.map(|step| Some(Event { state: step.state.or(unchanged)?, action: step.action }));
    Some(Log { events: events.collect::<Option<_>>()?, header: log.header, seal: None })
}
