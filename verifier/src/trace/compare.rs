//! The first line in which two traces differ.

use std::io::{self, BufRead, Read};

use reprise_core::json::{self, RecordError};
use serde::Serialize;
use serde_json::{Map, Value};

use super::{FORMAT, KEY};
use crate::fields::{Change, changes};
use crate::{Moment, ticks};

/// Room for the largest state that anyone would want to read.
const LINE_BYTES: u64 = 4 << 20;

/// Why two traces cannot be compared. The first field is 0 for the left one, and 1 for the right.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum TraceError {
    /// It cannot be fetched.
    #[error("{1}")]
    Io(usize, io::Error),
    /// A line is not one of a trace, or the trace is cut short.
    #[error("line {1}: {2}")]
    Malformed(usize, u64, String),
    /// It is of another version.
    #[error("the trace is in format {1}, and this build reads format {FORMAT}")]
    Unsupported(usize, Value),
}

/// How two traces differ.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct TraceDiff {
    /// The fields in which their first lines differ: run, content or build. These alone are no
    /// difference in play.
    pub header: Vec<Change>,
    /// The first difference in play, if there is one.
    pub first: Option<FirstDifference>,
}

/// The first difference in play.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct FirstDifference {
    /// The event that it is in.
    pub event: u32,
    /// The effect that differs or, for a draw, the last that both have.
    pub effect: Option<u32>,
    /// In a real-time game, the tick that it is in.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tick: Option<u32>,
    /// `action`, `draw`, `effect`, `state` or `end`: what the lines are, or the one that the other trace
    /// lacks.
    pub what: &'static str,
    /// The line of the left trace.
    pub left: Value,
    /// The line of the right trace.
    pub right: Value,
    /// The fields in which they differ, if they are of one kind.
    pub fields: Vec<Change>,
    /// The fields in which the states differ at the end of that tick, or with no tick at the end of that event. After
    /// a tick, a side that has not changed a field gives no value for it.
    pub state: Vec<Change>,
}

impl FirstDifference {
    /// The moment to give `state --at`.
    pub fn moment(&self) -> Moment {
        Moment { event: self.event, effect: self.effect }
    }
}

struct Reader<R> {
    side: usize,
    input: R,
    number: u64,
}

impl<R: BufRead> Reader<R> {
    fn line(&mut self) -> Result<Value, TraceError> {
        let mut line = Vec::new();
        while line.trim_ascii().is_empty() {
            line.clear();
            self.number += 1;
            let read = self.input.by_ref().take(LINE_BYTES).read_until(b'\n', &mut line);
            if read.map_err(|error| TraceError::Io(self.side, error))? == 0 {
                return Err(self.malformed("the trace is cut short"));
            }
        }
        let mut records = json::unbounded_records(&line).map(|(_, read)| read);
        match (records.next(), records.next()) {
            (Some(Ok(value)), None) if value.is_object() => Ok(value),
            (Some(Err(RecordError::Cut(_))), _) => {
                Err(self.malformed("the line is cut short, or over 4 MiB"))
            }
            (Some(Err(error)), _) => Err(self.malformed(error)),
            _ => Err(self.malformed("expected one JSON object")),
        }
    }

    fn malformed(&self, cause: impl ToString) -> TraceError {
        TraceError::Malformed(self.side, self.number, cause.to_string())
    }

    fn header(&mut self) -> Result<Value, TraceError> {
        let header = self.line()?;
        match header.get(KEY) {
            Some(format) if *format == FORMAT => Ok(header),
            Some(format) => Err(TraceError::Unsupported(self.side, format.clone())),
            None => Err(self.malformed("this is no trace")),
        }
    }

    /// The state that ends the event of `line`, unless the trace ends first.
    fn state_from(&mut self, mut line: Value) -> Option<Value> {
        while !matches!(kind(&line), "state" | "end") {
            line = self.line().ok()?;
        }
        line.get_mut("state").map(Value::take)
    }

    /// What the tick of `line` changes in the state, by path, unless its event ends first.
    fn changes_from(&mut self, mut line: Value) -> Option<Value> {
        while ticks::number(&line["happened"]).is_none() {
            line = Some(line)
                .filter(|line| matches!(kind(line), "draw" | "effect"))
                .and_then(|_| self.line().ok())?;
        }
        Some(line.get_mut("changes").map_or_else(|| Value::Object(Map::new()), Value::take))
    }
}

fn kind(line: &Value) -> &'static str {
    let kinds = ["action", "draw", "effect", "state", "end"];
    kinds.into_iter().find(|key| line.get(key).is_some()).unwrap_or("line")
}

/// Reads two traces in step, in bounded memory, up to their first difference.
pub fn compare(left: impl BufRead, right: impl BufRead) -> Result<TraceDiff, TraceError> {
    let mut one = Reader { side: 0, input: left, number: 0 };
    let mut other = Reader { side: 1, input: right, number: 0 };
    let first_line = one.header()?;
    let header = changes(&first_line, &other.header()?);
    let is_real_time = first_line.get("tick_rate").is_some();
    let mut effect = None;
    let mut ticks_alike = 0_u32;
    loop {
        let left = one.line()?;
        let right = other.line()?;
        let odd = if kind(&left) == "state" || kind(&right) == "end" { &right } else { &left };
        let what = kind(odd);
        let number = |key: &str| odd[key].as_u64().map(|it| it as u32);
        effect = if what == "draw" { effect } else { number("effect") };
        if left != right {
            let event = number("event").unwrap_or(0);
            let is_alike = kind(&left) == kind(&right);
            let fields = if is_alike { changes(&left, &right) } else { Vec::new() };
            let is_in_tick = is_real_time && event > 0 && matches!(what, "draw" | "effect" | "end");
            let tick = is_in_tick.then_some(ticks_alike.saturating_add(1));
            let states = match tick {
                Some(_) => one.changes_from(left.clone()).zip(other.changes_from(right.clone())),
                None => one.state_from(left.clone()).zip(other.state_from(right.clone())),
            };
            let state = states.map(|(left, right)| changes(&left, &right)).unwrap_or_default();
            let first =
                Some(FirstDifference { event, effect, tick, what, left, right, fields, state });
            return Ok(TraceDiff { header, first });
        }
        ticks_alike = ticks::number(&left["happened"]).unwrap_or(ticks_alike);
        if what == "end" {
            return Ok(TraceDiff { header, first: None });
        }
    }
}
