//! Describes an event to the player, from the effects that they may see.

use std::collections::BTreeMap;

use reprise_core::visibility::{VisibleEffect, VisibleEvent};
use serde_json::Value;

use super::choices::word;

/// An event with more effects than this is shown as a summary.
const MOST_LISTED: usize = 12;
/// How many kinds of effect a summary counts.
const KINDS: usize = 5;

pub(super) struct EventReport {
    /// Whether the player may see the command, whoever gave it.
    pub(super) is_public: bool,
    /// Every effect that the player may see.
    pub(super) effects: Vec<String>,
    /// What is printed at once.
    pub(super) digest: Vec<String>,
}

impl EventReport {
    /// `last_drawing` is that of the event's last visible frame. `before` and `after` are the
    /// player's views.
    pub(super) fn new(
        event: VisibleEvent<()>,
        last_drawing: Option<String>,
        before: &Value,
        after: &Value,
    ) -> Self {
        let effects: Vec<_> = event.effects.iter().map(|visible| visible.text.clone()).collect();
        let mut digest = effects.clone();
        if effects.len() > MOST_LISTED {
            digest = vec![summary(&event.effects)];
            digest.extend(last_drawing.iter().flat_map(|it| it.lines()).map(str::to_owned));
            digest.extend(effects.last().cloned());
        }
        if !event.is_public {
            digest.extend(changes(before, after));
        }
        Self { is_public: event.is_public, effects, digest }
    }
}

/// Such as `412 effects (hit 80, step 71, …)`.
fn summary(effects: &[VisibleEffect<()>]) -> String {
    let mut kinds = BTreeMap::<_, usize>::new();
    for kind in effects.iter().filter_map(|visible| visible.effect["kind"].as_str()) {
        *kinds.entry(kind).or_default() += 1;
    }
    let mut kinds: Vec<_> = kinds.into_iter().collect();
    kinds.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    let mut counts: Vec<_> =
        kinds.iter().take(KINDS).map(|(kind, count)| format!("{kind} {count}")).collect();
    counts.extend((kinds.len() > KINDS).then(|| "…".to_owned()));
    format!("{} effects ({}); `more` tells them all", effects.len(), counts.join(", "))
}

/// The plain fields of the view that have changed, such as `gold 10 → 7`.
fn changes(before: &Value, after: &Value) -> Option<String> {
    let is_plain = |value: &Value| value.is_number() || value.is_string() || value.is_boolean();
    let changed = after.as_object()?.iter().filter_map(|(key, new)| {
        let old = before.get(key).filter(|&old| old != new && is_plain(old) && is_plain(new))?;
        Some(format!("{key} {} → {}", word(old), word(new)))
    });
    Some(changed.collect::<Vec<_>>().join(", ")).filter(|line| !line.is_empty())
}
