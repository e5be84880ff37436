//! Why a log fails: the event, the state before it, and what the rules would have taken.

use reprise_core::log::{Event, Log, UnverifiedLog, text};
use reprise_core::{Hash, Registry};
use serde::Serialize;
use serde_json::Value;

use crate::fields::{Change, changes};
use crate::{Judged, Report, State, Verdict, state_at};

/// A verdict, with what a person needs to understand it.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Explanation {
    /// The verdict.
    #[serde(flatten)]
    pub report: Report,
    /// The event at fault, as its `by` and `command`.
    pub action: Option<Value>,
    /// The state before that event or, with none at fault, the last. Its legal commands are in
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
    let mut explained =
        Explanation { report, action: None, before: None, changes: Vec::new(), prefix: None };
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
    explained.prefix = shortest(log, &explained.report, unchanged);
    explained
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
