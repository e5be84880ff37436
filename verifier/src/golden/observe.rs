//! Plays a fixture, to see what its golden file would be today.

use std::cell::Cell;
use std::collections::BTreeMap;

use reprise_core::log::{Claim, UnverifiedLog, text};
use reprise_core::{
    Frame, Observer, Part, Registry, ReplayError, Replayer, Ruleset, Run, catch_panic,
};
use serde_json::{Map, Value};

use super::file::{EventRecord, FORMAT, Golden, Summary};
use crate::{Report, input, verify};

pub(super) struct Observed {
    pub(super) golden: Golden,
    pub(super) report: Report,
    /// The log as it is written, if it can be read.
    pub(super) log: Option<UnverifiedLog>,
    /// How the name of its file ends.
    pub(super) ending: String,
    /// Why the play stops before the log does.
    pub(super) stop: Option<String>,
}

pub(super) fn observe(log: &[u8], registry: &Registry) -> Result<Observed, String> {
    super::fits(log)?;
    let mut entries = input::split(log, registry);
    let (Some(Ok(entry)), None) = (entries.next(), entries.next()) else {
        return Err("it holds several logs, and a fixture is one".to_owned());
    };
    let report = verify(&entry, registry).report;
    let log = catch_panic(|| entry.read(registry).ok()).ok().flatten();
    let mut events_played = Vec::new();
    let stop = log.as_ref().and_then(|log| {
        let ruleset = rules_for(log, registry)?;
        let played = catch_panic(|| play(ruleset, log, &mut events_played));
        match played {
            Ok(replayed) => replayed.err().map(|error| error.to_string()),
            Err(panic) => Some(panic.to_string()),
        }
    });
    // A report gives a void run no outcome. A golden file still pins what the rules make of it.
    let void_outcome = || {
        let log = log.as_ref().filter(|_| report.verdict.passes())?;
        let Claim::Encoded(claim) = &log.seal.as_ref()?.claim else { return None };
        rules_for(log, registry)?.to_json(Part::Outcome, claim).ok()
    };
    let summary = Summary {
        golden: FORMAT,
        ruleset: report.ruleset.clone(),
        rules_version: report.rules_version,
        run: report.run,
        head: report.head,
        verdict: report.verdict,
        at: report.at,
        code: report.code.clone(),
        outcome: report.outcome.clone().or_else(void_outcome).filter(|outcome| !outcome.is_null()),
        scores: report.scores.clone(),
    };
    let ending = entry.extension().to_owned();
    Ok(Observed { golden: Golden { summary, events_played }, report, log, ending, stop })
}

/// The ruleset of the log's version, even if its content has changed since the log was made.
pub(super) fn rules_for<'a>(log: &UnverifiedLog, registry: &'a Registry) -> Option<&'a Ruleset> {
    registry.for_encoding(&log.header).ok()
}

/// A golden file keeps only the last frame of each event. Frames are costly to build, so each event is played
/// twice: first to learn which frame is the last, and then to get that one.
fn play(
    ruleset: &Ruleset,
    log: &UnverifiedLog,
    events_played: &mut Vec<EventRecord>,
) -> Result<(), ReplayError> {
    let mut state = Map::new();
    let mut note = |run: &Run, action, summary: EffectSummary| {
        let mut now = Map::new();
        flatten(String::new(), run.inspect(), &mut now);
        let changed = now.iter().filter(|&(path, value)| state.get(path) != Some(value));
        events_played.push(
            EventRecord {
                event: run.events(),
                action,
                hash: run.state_hash(),
                set: changed.map(|(path, value)| (path.clone(), value.clone())).collect(),
                unset: state.keys().filter(|path| !now.contains_key(*path)).cloned().collect(),
                effects: summary.kinds,
                frame: summary.frame,
                is_skimmed: false,
            }
            .normal(),
        );
        state = now;
    };

    let mut first_summary = EffectSummary::default();
    let mut first_pass = Replayer::start_observed(ruleset, log, &mut first_summary)?;
    let mut summary = first_summary.for_last_frame();
    let mut replayer = Replayer::start_observed(ruleset, log, &mut summary)?;
    note(replayer.run(), Value::Null, summary);
    for event in &log.events {
        let mut first_summary = EffectSummary::default();
        first_pass.step_observed(&mut first_summary).or_else(ReplayError::ignore_divergence)?;
        let mut summary = first_summary.for_last_frame();
        replayer.step_observed(&mut summary).or_else(ReplayError::ignore_divergence)?;
        note(
            replayer.run(),
            text::action_json(&event.action, ruleset).unwrap_or_default(),
            summary,
        );
    }
    Ok(())
}

fn flatten(path: String, value: Value, out: &mut Map<String, Value>) {
    match value {
        Value::Object(fields) if !fields.is_empty() => {
            for (key, value) in fields {
                flatten(if path.is_empty() { key } else { format!("{path}.{key}") }, value, out);
            }
        }
        Value::Array(items) if !items.is_empty() => {
            for (index, item) in items.into_iter().enumerate() {
                flatten(format!("{path}[{index}]"), item, out);
            }
        }
        leaf => drop(out.insert(path, leaf)),
    }
}

/// Counts the effects of one event by kind, and keeps the frame of one of them.
#[derive(Default)]
struct EffectSummary {
    kinds: BTreeMap<String, u32>,
    effects: usize,
    /// The count of effects when a frame was last on offer.
    offered: Cell<Option<usize>>,
    wanted: Option<usize>,
    frame: Value,
}

impl EffectSummary {
    /// For a second play of the same event, which is to keep the last frame that this one was offered.
    fn for_last_frame(&self) -> Self {
        Self { wanted: self.offered.get(), ..Self::default() }
    }
}

impl Observer for EffectSummary {
    fn effect(&mut self, effect: Value) {
        self.effects += 1;
        *self.kinds.entry(effect["kind"].as_str().unwrap_or("effect").to_owned()).or_default() += 1;
    }

    fn wants_frame(&self) -> bool {
        self.offered.set(Some(self.effects));
        self.wanted == Some(self.effects)
    }

    fn frame(&mut self, frame: Frame) {
        self.frame = frame.state;
    }
}
