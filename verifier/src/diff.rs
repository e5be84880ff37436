//! Finds the first difference between two logs.

use reprise_core::log::{Claim, UnverifiedEvent, UnverifiedLog, text};
use reprise_core::{Part, Registry, ReplayError, Replayer, Ruleset, catch_panic};
use serde::Serialize;
use serde_json::{Value, json};

use crate::StateError;
use crate::fields::{Change, changes};
use crate::ticks::{self, Tick};

/// How two logs differ. It is empty if they are the same.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct LogDiff {
    /// The fields in which the headers differ.
    pub header: Vec<Change>,
    /// The first event that differs in its command, its recorded hash or the state that the rules
    /// reach. 0 is the start.
    pub event: Option<u32>,
    /// In a real-time game, the first tick of that event whose inputs or states differ. `record` and `fields` are
    /// then those of the tick.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tick: Option<u32>,
    /// The fields in which the two records of that event differ.
    pub record: Vec<Change>,
    /// The fields in which the states after it differ, as the rules reach them.
    pub fields: Vec<Change>,
    /// The fields in which the seals differ.
    pub seal: Vec<Change>,
    /// What else a reader should know, such as a command that the rules refuse.
    pub notes: Vec<String>,
}

impl LogDiff {
    /// Whether the logs are the same, but for hashes that one leaves out.
    pub fn is_same(&self) -> bool {
        self.header.is_empty() && self.event.is_none() && self.seal.is_empty()
    }
}

/// One of the two logs, as far as it has been played.
struct Side<'a> {
    name: &'static str,
    log: &'a UnverifiedLog,
    ruleset: &'a Ruleset,
    /// `None` once the rules cannot go on.
    replayer: Option<Replayer<'a>>,
}

impl<'a> Side<'a> {
    fn start(
        name: &'static str,
        log: &'a UnverifiedLog,
        registry: &'a Registry,
        notes: &mut Vec<String>,
    ) -> Result<Self, StateError> {
        let header = &log.header;
        let ruleset = registry.for_encoding(header)?;
        let replayer = match registry.for_header(header).map(|rules| Replayer::start(rules, log)) {
            Ok(Err(ReplayError::Panicked { panic, .. })) => return Err(panic.into()),
            Ok(started) => started.map_err(StateError::from),
            Err(unsupported) => Err(unsupported.into()),
        };
        let replayer = replayer.inspect_err(|why| notes.push(format!("{name}: {why}"))).ok();
        Ok(Self { name, log, ruleset, replayer })
    }

    fn header(&self) -> Value {
        let header = &self.log.header;
        text::header_json(header, self.ruleset).unwrap_or_else(|_| json!(header))
    }

    fn record(&self, step: Option<&UnverifiedEvent>) -> Value {
        let Some(UnverifiedEvent { action, .. }) = step else { return Value::Null };
        text::action_json(action, self.ruleset).unwrap_or_else(|_| format!("{action:?}").into())
    }

    /// Plays the next event, if there is one, and returns whether the rules reach another state
    /// than the log records.
    fn diverges(&mut self, notes: &mut Vec<String>) -> Result<bool, StateError> {
        match self.replayer.as_mut().map(Replayer::step) {
            None | Some(Ok(_)) => Ok(false),
            Some(Err(ReplayError::Diverged { .. })) => Ok(true),
            Some(Err(ReplayError::Panicked { panic, .. })) => Err(panic.into()),
            Some(Err(refused)) => {
                notes.push(format!("{}: {refused}", self.name));
                self.replayer = None;
                Ok(false)
            }
        }
    }

    fn seal(&self, other: &UnverifiedLog) -> Value {
        let Some(seal) = &self.log.seal else { return Value::Null };
        let claim = match &seal.claim {
            Claim::Encoded(bytes) => {
                self.ruleset.to_json(Part::Outcome, bytes).unwrap_or(json!(bytes))
            }
            Claim::Impossible(claim) => claim.clone(),
            _ => Value::Null,
        };
        // A field that either log leaves out is not compared.
        let other = other.seal.as_ref();
        json!({
            "claim": claim,
            "events": other.and_then(|it| it.events).and(seal.events),
            "head": other.and_then(|it| it.head).and(seal.head),
            "records_after": self.log.overrun,
        })
    }
}

/// Compares two logs: their headers, their events up to the first that differs, and their seals.
pub fn logs(
    left: &UnverifiedLog,
    right: &UnverifiedLog,
    registry: &Registry,
) -> Result<LogDiff, StateError> {
    catch_panic(|| {
        let mut diff = LogDiff::default();
        let mut left = Side::start("left", left, registry, &mut diff.notes)?;
        let mut right = Side::start("right", right, registry, &mut diff.notes)?;
        diff.header = changes(&left.header(), &right.header());
        diff.seal = changes(&left.seal(right.log), &right.seal(left.log));
        // State hashes are keyed from the seed, so under two seeds they always differ.
        let hashes_compare = left.log.header.seed == right.log.header.seed;

        for number in 0..=left.log.events.len().max(right.log.events.len()) as u32 {
            let steps =
                [left.log, right.log].map(|it| it.events.get((number as usize).wrapping_sub(1)));
            let mut records = [left.record(steps[0]), right.record(steps[1])];
            if let [Some(one), Some(other)] = steps.map(|step| step?.state)
                && hashes_compare
            {
                for (record, hash) in
                    records.iter_mut().zip([one, other]).filter(|(record, _)| record.is_object())
                {
                    record["state"] = json!(hash);
                }
            }
            for side in [&mut left, &mut right] {
                if number > 0 && side.diverges(&mut diff.notes)? && records[0] != records[1] {
                    diff.notes.push(format!(
                        "{}: the recorded state is not the one that these rules reach; a trace from \
                         the build that wrote it names the field",
                        side.name
                    ));
                }
            }
            diff.record = changes(&records[0], &records[1]);
            if let (Some(left), Some(right)) = (&left.replayer, &right.replayer) {
                diff.fields = changes(&left.run().inspect(), &right.run().inspect());
            }
            if !diff.record.is_empty() || !diff.fields.is_empty() {
                diff.event = Some(number);
                narrow_to_tick(&mut diff, number, [&left, &right], registry);
                break;
            }
        }
        Ok(diff)
    })?
}

/// Plays a real-time game's event again on both sides, to find its first tick that differs.
fn narrow_to_tick(diff: &mut LogDiff, event: u32, sides: [&Side<'_>; 2], registry: &Registry) {
    let [left, right] = sides.map(|side| match registry.for_header(&side.log.header) {
        Ok(ruleset) if event > 0 && ruleset.tick_rate().is_some() => {
            ticks::played(side.log, event, ruleset)
        }
        _ => Vec::new(),
    });
    let state = |tick: Tick| tick.frame.map(|frame| frame.state).unwrap_or_default();
    for (left, right) in left.into_iter().zip(right) {
        let number = left.number;
        let record = changes(&left.happened, &right.happened);
        let fields = changes(&state(left), &state(right));
        if !record.is_empty() || !fields.is_empty() {
            diff.tick = Some(number);
            diff.record = record;
            diff.fields = fields;
            return;
        }
    }
}
