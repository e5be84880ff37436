//! Describes the differences between a golden file and how its log plays today.

use serde_json::{Map, Value, json};

use super::file::Golden;
use super::observe::Observed;
use crate::fields::differences;

/// How many differences are shown of each part of an event.
const SHOWN: usize = 6;

/// One line for each difference. There are none only if the two are equal.
pub(super) fn moved(old: &Golden, today: &Observed) -> Vec<String> {
    let new = &today.golden;
    let mut lines = Vec::new();
    let pairs = || old.events_played.iter().zip(&new.events_played);
    let first = pairs().position(|(old, new)| old != new);
    if let Some(event) = first {
        lines.push(format!("event {event} is the first that moved"));
        lines.extend(event_fields(old, new, event));
    }
    let hashed = pairs().position(|(old, new)| old.hash != new.hash);
    if let Some(event) = hashed.filter(|_| hashed != first) {
        lines.push(format!("event {event} is the first whose hash moved"));
        lines.extend(event_fields(old, new, event));
    }
    if old.events_played.len() != new.events_played.len() {
        let [old, new] = [old, new].map(|golden| golden.events_played.len().saturating_sub(1));
        lines.push(today.stop.clone().unwrap_or_else(|| format!("{new} events play, not {old}")));
    }
    let expected = old.summary.judgement();
    let found = new.summary.judgement();
    if expected == found {
        lines.extend(listed("", json!(old.summary), json!(new.summary)));
    } else {
        let cause = today.report.message.as_ref().map(|it| format!(": {it}")).unwrap_or_default();
        lines.push(format!("expected {expected}, and the verdict is {found}{cause}"));
    }
    if lines.is_empty() && old != new {
        lines.push("the golden file is not what the log gives".to_owned());
    }
    lines
}

fn event_fields(old: &Golden, new: &Golden, event: usize) -> Vec<String> {
    let was = &old.events_played[event];
    let is = &new.events_played[event];
    let hashes = [was, is].map(|played| json!(format!("{:.12}", played.hash)));
    if old.events_played[..=event].iter().any(|played| played.is_skimmed) {
        let [old, new] = hashes.map(|hash| json!({"hash": hash}));
        let remark = "  the golden file differs too much from today's to list the fields";
        return [remark.to_owned()].into_iter().chain(listed("  ", old, new)).collect();
    }
    let parts = [
        ("action", [was.action.clone(), is.action.clone()]),
        ("state", [old.state(event), new.state(event)]),
        ("frame", [was.frame.clone(), is.frame.clone()]),
        ("effects", [json!(was.effects), json!(is.effects)]),
        ("hash", hashes),
    ];
    let part =
        |(name, [old, new]): (&str, [Value; 2])| listed("  ", under(name, old), under(name, new));
    parts.into_iter().flat_map(part).collect()
}

fn under(key: &str, value: Value) -> Value {
    Map::from_iter([(key.to_owned(), value)]).into()
}

fn listed(indent: &str, old: Value, new: Value) -> Vec<String> {
    let all = differences(&old, &new);
    let more = (all.len() > SHOWN).then(|| format!("{indent}and {} more", all.len() - SHOWN));
    all.iter().take(SHOWN).map(|each| format!("{indent}{each}")).chain(more).collect()
}
