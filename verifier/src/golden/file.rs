//! A golden file: a line of JSON for the run, and one for each event.

use std::collections::{BTreeMap, BTreeSet};

use reprise_core::{Hash, json};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::fits;
use crate::{Verdict, input};

pub(super) const FORMAT: u32 = 1;

#[derive(Debug, PartialEq)]
pub(super) struct Golden {
    pub(super) summary: Summary,
    /// The start, and then each event that the rules accept.
    pub(super) events_played: Vec<EventRecord>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Summary {
    pub(super) golden: u32,
    pub(super) ruleset: Option<String>,
    pub(super) rules_version: Option<u32>,
    pub(super) run: Option<Hash>,
    pub(super) head: Option<Hash>,
    pub(super) verdict: Verdict,
    pub(super) at: Option<u32>,
    pub(super) code: Option<String>,
    pub(super) outcome: Option<Value>,
    /// The scores of a verified run. No hash covers them, so a file without this key does not pin them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) scores: Option<Vec<i64>>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct EventRecord {
    pub(super) event: u32,
    #[serde(default, skip_serializing_if = "Value::is_null")]
    pub(super) action: Value,
    pub(super) hash: Hash,
    /// The fields of the state that have a new value, by path.
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    pub(super) set: Map<String, Value>,
    /// The fields that are gone.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) unset: Vec<String>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(super) effects: BTreeMap<String, u32>,
    /// The last state inside the event.
    #[serde(default, skip_serializing_if = "Value::is_null")]
    pub(super) frame: Value,
}

/// A file's text, without the brackets if its records stand in one array.
pub(super) fn text(bytes: &[u8]) -> Result<Vec<u8>, String> {
    fits(bytes)?;
    let mut text = input::decode(bytes).into_owned();
    let end = text.trim_ascii_end().len();
    let start = end - text.trim_ascii().len();
    if let [open @ b'[', .., close @ b']'] = &mut text[start..end] {
        *open = b' ';
        *close = b' ';
    }
    Ok(text)
}

/// The records of a [`text`], each with its line.
pub(super) fn records(text: &[u8]) -> impl Iterator<Item = Result<(u64, Value), String>> {
    json::unbounded_records(text).map(|(line, read)| {
        read.map(|record| (line, record)).map_err(|error| format!("line {line}: {error}"))
    })
}

fn typed<T: DeserializeOwned>((line, record): (u64, Value)) -> Result<T, String> {
    json::from_value(&record).map_err(|error| format!("line {line}: {error}"))
}

/// Puts every hash inside a value in lower case, and makes `1.0` the `1` that it is read as.
fn respell(value: &mut Value) {
    match value {
        Value::String(text) if text.parse::<Hash>().is_ok() => text.make_ascii_lowercase(),
        Value::Number(number) if number.is_f64() => {
            if let Ok(whole) = json::to_value(number) {
                *value = whole;
            }
        }
        Value::Array(items) => items.iter_mut().for_each(respell),
        Value::Object(fields) => fields.values_mut().for_each(respell),
        _ => {}
    }
}

impl EventRecord {
    /// With one spelling for each hash and number, so that two can be compared.
    pub(super) fn normal(mut self) -> Self {
        self.set.values_mut().chain([&mut self.action, &mut self.frame]).for_each(respell);
        self
    }
}

impl Golden {
    pub(super) fn read(bytes: &[u8]) -> Result<Self, String> {
        let text = text(bytes)?;
        let mut records = records(&text);
        let (line, summary) = records.next().ok_or("it is empty")??;
        if let Some(format) = summary.get("golden").filter(|&format| *format != FORMAT) {
            return Err(format!("it is in format {format}, and this build reads {FORMAT}"));
        }
        Ok(Self {
            summary: typed((line, summary))?,
            events_played: records
                .map(|record| typed(record?).map(EventRecord::normal))
                .collect::<Result<_, _>>()?,
        })
    }

    pub(super) fn write(&self) -> Result<Vec<u8>, String> {
        let events_played = self.events_played.iter().map(|played| serde_json::json!(played));
        let lines = [serde_json::json!(self.summary)].into_iter().chain(events_played);
        let bytes: Vec<_> = lines.flat_map(|line| format!("{line}\n").into_bytes()).collect();
        Self::read(&bytes).map_err(|why| format!("its golden file would be unreadable: {why}"))?;
        Ok(bytes)
    }

    /// The state after `event`, by path.
    pub(super) fn state(&self, event: usize) -> Value {
        let mut state = Map::new();
        for played in self.events_played.iter().take(event + 1) {
            if !played.unset.is_empty() {
                let gone: BTreeSet<_> = played.unset.iter().collect();
                state.retain(|path, _| !gone.contains(path));
            }
            state.extend(played.set.clone());
        }
        state.into()
    }

    /// Whether `today` has the same hashes, verdict and scores, however it describes its states.
    pub(super) fn plays_like(&self, today: &Self) -> bool {
        let hash = |played: &EventRecord| played.hash;
        self.summary.equals_apart_from_scores(&today.summary)
            && (self.summary.scores.is_none() || self.summary.scores == today.summary.scores)
            && self.events_played.iter().map(hash).eq(today.events_played.iter().map(hash))
    }
}

impl Summary {
    /// The first record of a golden file, without parsing the rest.
    pub(super) fn read(bytes: &[u8]) -> Result<Self, String> {
        let text = text(bytes)?;
        typed(records(&text).next().ok_or("it is empty")??)
    }

    pub(super) fn equals_apart_from_scores(&self, other: &Self) -> bool {
        Self { scores: other.scores.clone(), ..self.clone() } == *other
    }

    /// Such as `illegal_command at event 3 [out_of_turn]`.
    pub(super) fn judgement(&self) -> String {
        let at = self.at.map(|event| format!(" at event {event}")).unwrap_or_default();
        let code = self.code.as_ref().map(|code| format!(" [{code}]")).unwrap_or_default();
        format!("{}{at}{code}", self.verdict)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_record_has_a_bounded_number_of_values() {
        let read =
            |count: usize| records(format!("[{}0]", "0,".repeat(count - 2)).as_bytes()).next();
        assert!(read(250_000).unwrap().is_ok());
        assert!(read(250_001).unwrap().unwrap_err().contains("limit of 250000 values"));
    }

    #[test]
    fn a_state_may_hold_numbers_that_a_log_may_not() {
        let read = text(b"\n[18446744073709551615, 0.5, 2.0]").unwrap();
        let read: Vec<_> = records(&read).map(Result::unwrap).collect();
        assert_eq!(read, [(2, u64::MAX.into()), (2, 0.5.into()), (2, 2.into())]);
    }
}
