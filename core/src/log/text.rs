//! The text form (`.jsonl`): a JSON object for each record, written one a line. It converts to and
//! from the binary form with the same hashes, and needs the ruleset to do so.

use std::collections::BTreeMap;
use std::fmt::Display;

use reprise_engine::json::{self, JsonError, RecordError};
use reprise_engine::{Actor, Hash, Part, Ruleset, Seed, Unsupported, limits, spelling};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{
    Action, Claim, Custody, FORMAT, Forfeit, Header, Log, Malformed, ReadError, UnverifiedEvent,
    UnverifiedLog, UnverifiedSeal,
};
use crate::Registry;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct HeaderLine {
    reprise: u32,
    ruleset: String,
    rules_version: u32,
    content: Option<Hash>,
    seed: Seed,
    players: Vec<String>,
    #[serde(default = "no_setup")]
    setup: Value,
    #[serde(skip_serializing_if = "Option::is_none")]
    custody: Option<Custody>,
    #[serde(skip_serializing_if = "Option::is_none")]
    challenge: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    nonce: Option<String>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    labels: BTreeMap<String, String>,
}

fn no_setup() -> Value {
    json!({})
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct EventLine {
    by: Value,
    #[serde(default, deserialize_with = "present")]
    command: Option<Value>,
    forfeit: Option<Forfeit>,
    state: Option<Hash>,
}

/// Reads `"command": null` as a command that is null, and not as a missing command.
fn present<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Option<Value>, D::Error> {
    Value::deserialize(deserializer).map(Some)
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SealLine {
    claim: Value,
    events: Option<u32>,
    head: Option<Hash>,
}

/// The three kinds of line.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kind {
    /// It has the key `reprise`.
    Header,
    /// It has the key `by`.
    Event,
    /// It has the key `claim`.
    Seal,
}

impl Kind {
    /// The kind of a line, by its keys alone.
    pub fn of(line: &Value) -> Option<Self> {
        [("reprise", Self::Header), ("by", Self::Event), ("claim", Self::Seal)]
            .into_iter()
            .find_map(|(key, kind)| line.get(key).map(|_| kind))
    }
}

/// A header as its line.
pub fn header_json(header: &Header, ruleset: &Ruleset) -> Result<Value, JsonError> {
    let line = HeaderLine {
        reprise: FORMAT,
        ruleset: header.ruleset.clone(),
        rules_version: header.rules_version,
        content: Some(header.content),
        seed: header.seed,
        players: header.players.clone(),
        setup: ruleset.to_json(Part::Setup, &header.setup)?,
        custody: header.custody,
        challenge: header.challenge.clone(),
        nonce: header.nonce.clone(),
        labels: header.labels.clone(),
    };
    serde_json::to_value(line).map_err(JsonError::new)
}

/// An action as the `by` and the `command` or `forfeit` of its line.
pub fn action_json(action: &Action, ruleset: &Ruleset) -> Result<Value, JsonError> {
    Ok(match action {
        Action::Command { by, command } => {
            json!({"by": by, "command": ruleset.to_json(Part::Command, command)?})
        }
        Action::Forfeit(forfeit) => json!({"by": Actor::Referee, "forfeit": forfeit}),
    })
}

/// A whole log as text. It fails if a setup, command or claim is not one of the ruleset's.
pub fn write(log: &Log, ruleset: &Ruleset) -> Result<String, JsonError> {
    let at = |place: &dyn Display, error: JsonError| JsonError::new(format!("{place}: {error}"));
    let header = header_json(&log.header, ruleset).map_err(|error| at(&"the setup", error))?;
    let mut out = format!("{header}\n");
    for (number, event) in (1..).zip(&log.events) {
        let mut line = action_json(&event.action, ruleset)
            .map_err(|error| at(&format_args!("event {number}"), error))?;
        line["state"] = event.state.to_string().into();
        out += &format!("{line}\n");
    }
    if let Some(seal) = &log.seal {
        let claim =
            ruleset.to_json(Part::Outcome, &seal.claim).map_err(|error| at(&"the claim", error))?;
        let line = SealLine { claim, events: Some(seal.events), head: Some(seal.head) };
        out += &format!("{}\n", json!(line));
    }
    Ok(out)
}

/// Reads one log, which begins on line `start` of its file.
pub fn read(bytes: &[u8], start: u64, registry: &Registry) -> Result<UnverifiedLog, ReadError> {
    limits::check(bytes.len(), limits::RUN_BYTES, "bytes in a run")
        .map_err(|limit| Malformed::at_line(start, "limit", limit))?;
    let mut records = json::records(bytes, start, limits::LINE_BYTES)
        .map(|(number, read)| (Line { number }, read));

    let empty = || Malformed::at_line(start, "not_a_log", "the input is empty");
    let (line, read) = records.next().ok_or_else(empty)?;
    let value = read.map_err(|error| match error {
        RecordError::Cut(_) if bytes.trim_ascii() == b"[" => {
            line.fault("bad_json", "the array that begins here has no `]`")
        }
        RecordError::Cut(cause) => line.fault("cut_header", cause),
        error => line.unread(error),
    })?;
    let (header, ruleset) = line.header(&value, registry)?;
    let mut unverified = UnverifiedLog::new(header);
    for (line, read) in records {
        let value = match read {
            Err(RecordError::Cut(_)) if unverified.seal.is_none() => {
                unverified.cut = true;
                break;
            }
            read => read.map_err(|error| line.unread(error))?,
        };
        line.check_numbers(&value, ruleset)?;
        match Kind::of(&value) {
            Some(Kind::Event | Kind::Seal) if unverified.seal.is_some() => {
                unverified.overrun = true;
                break;
            }
            Some(Kind::Event) => {
                line.within(unverified.events.len() + 1, limits::EVENTS, "events in a run")?;
                unverified.events.push(line.event(&value, ruleset)?);
            }
            Some(Kind::Seal) => {
                unverified.seal = Some(line.seal(&value, ruleset, &unverified.events)?)
            }
            Some(Kind::Header) | None => {
                let cause = "expected an event (with `by`) or a seal (with `claim`)";
                let hint = misspelt(&value, &["by", "claim"]);
                return Err(line.fault("bad_record", format_args!("{cause}{hint}")).into());
            }
        }
    }
    Ok(unverified)
}

/// If a record lacks these keys but has one that looks like a misspelling of them, a hint to add to
/// the error message.
fn misspelt(record: &Value, keys: &[&str]) -> String {
    let mut given = record.as_object().into_iter().flat_map(|fields| fields.keys());
    let hint = given.find_map(|word| {
        let key = spelling::nearest(word, keys.iter().copied())?;
        Some(format!("; by `{word}`, did you mean `{key}`?"))
    });
    hint.unwrap_or_default()
}

/// Where a record begins.
struct Line {
    number: u64,
}

impl Line {
    fn fault(&self, code: &'static str, cause: impl Display) -> Malformed {
        Malformed::at_line(self.number, code, cause)
    }

    fn within(&self, count: usize, limit: usize, what: &'static str) -> Result<(), Malformed> {
        limits::check(count, limit, what).map_err(|limit| self.fault("limit", limit))
    }

    fn unread(&self, error: RecordError) -> Malformed {
        self.fault(if matches!(error, RecordError::Limit(_)) { "limit" } else { "bad_json" }, error)
    }

    fn check_numbers(&self, record: &Value, ruleset: &Ruleset) -> Result<(), Malformed> {
        if ruleset.is_module() {
            return Ok(());
        }
        json::check_whole_numbers(record).map_err(|error| self.fault("bad_json", error))
    }

    fn header<'r>(
        &self,
        value: &Value,
        registry: &'r Registry,
    ) -> Result<(Header, &'r Ruleset), ReadError> {
        let Some(format) = value.get("reprise") else {
            let cause = "a log begins with a header, which has the key `reprise`";
            let hint = misspelt(value, &["reprise"]);
            return Err(self.fault("not_a_log", format_args!("{cause}{hint}")).into());
        };
        // A later format may have fields that this build does not know, so its number comes first.
        if let Some(other) = format.as_u64().filter(|&format| format != u64::from(FORMAT)) {
            return Err(Unsupported::Format(other).into());
        }
        let line: HeaderLine =
            json::from_value(value).map_err(|error| self.fault("bad_record", error))?;
        let ruleset = registry.nearest(&line.ruleset, line.rules_version, line.content)?;
        self.check_numbers(value, ruleset)?;
        let setup = ruleset
            .from_json(Part::Setup, &line.setup)
            .map_err(|error| self.fault("bad_setup", format_args!("setup: {error}")))?;
        let mut header = Header::new(ruleset.identity(), line.seed, line.players, setup);
        header.content = line.content.unwrap_or(header.content);
        header.custody = line.custody;
        header.challenge = line.challenge;
        header.nonce = line.nonce;
        header.labels = line.labels;
        header.check().map_err(|error| self.fault(error.code(), error))?;
        Ok((header, ruleset))
    }

    fn event(&self, value: &Value, ruleset: &Ruleset) -> Result<UnverifiedEvent, Malformed> {
        let line: EventLine =
            json::from_value(value).map_err(|error| self.fault("bad_record", error))?;
        let by = Actor::from_json(&line.by).map_err(|error| self.fault("bad_record", error))?;
        let action = match (line.command, line.forfeit) {
            (Some(command), None) => {
                let command = ruleset
                    .from_json(Part::Command, &command)
                    .map_err(|error| self.fault("bad_command", format_args!("command: {error}")))?;
                self.within(command.len(), limits::PAYLOAD_BYTES, "bytes in a command")?;
                Action::command(by, &command)
            }
            (None, Some(forfeit)) if by == Actor::Referee => Action::Forfeit(forfeit),
            _ => {
                let cause = "an event has a `command`, or else is the referee's `forfeit`";
                return Err(self.fault("bad_record", cause));
            }
        };
        Ok(UnverifiedEvent { action, state: line.state })
    }

    fn seal(
        &self,
        value: &Value,
        ruleset: &Ruleset,
        events: &[UnverifiedEvent],
    ) -> Result<UnverifiedSeal, Malformed> {
        let mut line: SealLine =
            json::from_value(value).map_err(|error| self.fault("bad_record", error))?;
        if line.head.is_some()
            && let Some(index) = events.iter().position(|event| event.state.is_none())
        {
            let cause = format!("`head` needs every `state`, and event {} has none", index + 1);
            return Err(self.fault("head_without_states", cause));
        }
        // Sorting the keys makes the error the same in whatever order they were written.
        line.claim.sort_all_objects();
        let claim = match ruleset.from_json(Part::Outcome, &line.claim) {
            Ok(bytes) => {
                self.within(bytes.len(), limits::PAYLOAD_BYTES, "bytes in a claim")?;
                Claim::Encoded(bytes)
            }
            // A misspelt field makes the log malformed and not a false claim, so that an honest
            // mistake does not cost a player their ticket.
            Err(error) if error.has_unknown_field => {
                return Err(self.fault("bad_claim", format_args!("claim: {error}")));
            }
            Err(_) => Claim::Impossible(line.claim),
        };
        Ok(UnverifiedSeal { events: line.events, head: line.head, claim })
    }
}
