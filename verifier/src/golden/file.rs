//! A golden file: a line of JSON for the run, and one for each event.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;

use reprise_core::json::{self, RawRecord};
use reprise_core::{Hash, limits};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::fits;
use crate::{Verdict, input};

pub(super) const FORMAT: u32 = 1;

/// The [`weight`] that a file may have beyond what the rules give today, and still be read in full. A value takes up to a
/// hundred times the memory of its text, so this is what bounds the memory for a hostile file.
pub(super) const SPARE_WEIGHT: usize = 50_000;
/// The most bytes in the first record. An outcome has far fewer, however it is indented.
const SUMMARY_BYTES: usize = 4 << 20;
/// An outcome has no more values than its encoding has bytes. The rest is for its names.
const SUMMARY_WEIGHT: usize = limits::PAYLOAD_BYTES / 4 * 5;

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
    /// Whether only its hash was read, since the file had by then differed too much from today's.
    #[serde(skip)]
    pub(super) is_skimmed: bool,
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

/// The records of a [`text`], of which the first has at most `most` bytes.
pub(super) fn records(
    text: &[u8],
    most: usize,
) -> impl Iterator<Item = Result<RawRecord<'_>, String>> {
    json::raw_records(text, most).map(|(line, read)| read.map_err(|error| at_line(line, error)))
}

/// An error may quote the file at any length.
fn at_line(line: u64, error: impl Display) -> String {
    format!("line {line}: {:.400}", error.to_string())
}

/// A measure of the memory that a JSON text takes once it is parsed. It is at least the number of its values but one,
/// and does not depend on its layout.
pub(super) fn weight(text: &[u8]) -> usize {
    let mut values = 0;
    let mut bytes = 0;
    let mut is_in_string = false;
    let mut is_escaped = false;
    for &byte in text {
        is_in_string ^= byte == b'"' && !is_escaped;
        is_escaped = byte == b'\\' && !is_escaped;
        values += usize::from(!is_in_string && matches!(byte, b'[' | b'{' | b','));
        bytes += usize::from(is_in_string || byte > b' ');
    }
    values + bytes / 64
}

pub(super) fn parsed(record: RawRecord) -> Result<Value, String> {
    record.parse().map_err(|error| at_line(record.line, error))
}

fn typed<T: DeserializeOwned>(record: RawRecord, value: &Value) -> Result<T, String> {
    json::from_value(value).map_err(|error| at_line(record.line, error))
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

    fn skim(record: RawRecord) -> Result<Self, String> {
        #[derive(Deserialize)]
        struct Skimmed {
            event: u32,
            hash: Hash,
        }
        let no_event = |_| at_line(record.line, "it is no event with a hash");
        let Skimmed { event, hash } = serde_json::from_slice(record.text).map_err(no_event)?;
        Ok(Self {
            event,
            action: Value::Null,
            hash,
            set: Map::new(),
            unset: Vec::new(),
            effects: BTreeMap::new(),
            frame: Value::Null,
            is_skimmed: true,
        })
    }
}

impl Golden {
    /// Reads a file that is to be compared with `today`.
    pub(super) fn read(bytes: &[u8], today: &Self) -> Result<Self, String> {
        let text = text(bytes)?;
        let mut records = records(&text, SUMMARY_BYTES);
        let summary = Summary::first_of(&mut records)?;
        let mut events_played = Vec::new();
        let mut spare = Some(SPARE_WEIGHT);
        for (event, record) in records.enumerate() {
            let record = record?;
            limits::check(event, limits::EVENTS, "events in a run")
                .map_err(|limit| at_line(record.line, limit))?;
            let expected = today.events_played.get(event);
            let expected_weight =
                || expected.map_or(0, |it| weight(serde_json::json!(it).to_string().as_bytes()));
            let weighed = spare.map(|spare| (weight(record.text), spare));
            events_played.push(match weighed {
                Some((own, left)) if own <= left || own <= left + expected_weight() => {
                    let played = typed::<EventRecord>(record, &parsed(record)?)?.normal();
                    if expected != Some(&played) {
                        spare = left.checked_sub(own);
                    }
                    played
                }
                _ => {
                    spare = None;
                    EventRecord::skim(record)?
                }
            });
        }
        Ok(Self { summary, events_played })
    }

    pub(super) fn write(&self) -> Result<Vec<u8>, String> {
        let events_played = self.events_played.iter().map(|played| serde_json::json!(played));
        let lines = [serde_json::json!(self.summary)].into_iter().chain(events_played);
        let bytes: Vec<_> = lines.flat_map(|line| format!("{line}\n").into_bytes()).collect();
        Self::read(&bytes, self)
            .map_err(|why| format!("its golden file would be unreadable: {why}"))?;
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
        Self::first_of(&mut records(&text(bytes)?, SUMMARY_BYTES))
    }

    fn first_of<'a>(
        records: &mut impl Iterator<Item = Result<RawRecord<'a>, String>>,
    ) -> Result<Self, String> {
        let record = records.next().ok_or("it is empty")??;
        if weight(record.text) > SUMMARY_WEIGHT {
            return Err(at_line(record.line, "it is too large to be the summary of a run"));
        }
        let summary = parsed(record)?;
        match summary.get("golden").filter(|&format| *format != FORMAT) {
            Some(format) => Err(format!(
                "it is in format {:.40}, and this build reads {FORMAT}",
                format.to_string()
            )),
            None => typed(record, &summary),
        }
    }

    /// Whether both are of the same run, as far as the same head, and judged alike. The outcome and the scores follow
    /// from that. A log that is too malformed to have a run id duplicates nothing.
    pub(super) fn is_duplicate_of(&self, other: &Self) -> bool {
        self.run.is_some()
            && (self.run, self.head) == (other.run, other.head)
            && (self.verdict, self.at, &self.code) == (other.verdict, other.at, &other.code)
    }

    fn equals_apart_from_scores(&self, other: &Self) -> bool {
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

    fn values(text: &[u8]) -> Result<Vec<(u64, Value)>, String> {
        let parse = |record: RawRecord| Ok((record.line, parsed(record)?));
        records(text, usize::MAX).map(|record| parse(record?)).collect()
    }

    #[test]
    fn a_record_has_a_bounded_number_of_values() {
        let read = |count: usize| values(format!("[{}0]", "0,".repeat(count - 2)).as_bytes());
        assert!(read(250_000).is_ok());
        assert!(read(250_001).unwrap_err().contains("limit of 250000 values"));
    }

    #[test]
    fn spaces_weigh_inside_a_string_and_not_outside() {
        let spaces = " ".repeat(6400);
        assert_eq!(weight(format!(r#"["\\",{spaces}0]"#).as_bytes()), 2);
        assert_eq!(weight(format!(r#"["\",{spaces}"]"#).as_bytes()), 101);
    }

    #[test]
    fn a_state_may_hold_numbers_that_a_log_may_not() {
        let read = text(b"\n[18446744073709551615, 0.5, 2.0]").unwrap();
        assert_eq!(values(&read).unwrap(), [(2, u64::MAX.into()), (2, 0.5.into()), (2, 2.into())]);
    }
}
