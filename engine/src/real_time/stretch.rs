//! The command of a real-time game: every seat's inputs for a stretch of ticks, run-length encoded.

use std::collections::BTreeMap;
use std::fmt::Display;

use serde::ser::SerializeStruct;
use serde::{Deserialize, Serialize, Serializer};

use super::{Input, Inputs};
use crate::Refusal;

/// The command of one event, such as `{"inputs": [{"fire": [30, 12], "x": [400, 1, 401]}],
/// "ticks": 120}`.
///
/// A button has the lengths of its alternating runs, beginning with released. An axis has a value,
/// a length, a value and so on. The length of the last run is left out, and so is an input that
/// rests throughout. Any other spelling of the same inputs is refused.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
pub struct Stretch {
    inputs: Vec<BTreeMap<String, Vec<i64>>>,
    pub(super) ticks: u32,
    /// `Some(true)` means "this many ticks, or fewer if the game ends". Only a bot writes it.
    pub(super) to_end: Option<bool>,
}

/// JSON leaves out a missing `to_end`. The binary encoding has no way to leave out a field.
impl Serialize for Stretch {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let has_to_end = self.to_end.is_some() || !serializer.is_human_readable();
        let mut fields = serializer.serialize_struct("Stretch", 2 + usize::from(has_to_end))?;
        fields.serialize_field("inputs", &self.inputs)?;
        fields.serialize_field("ticks", &self.ticks)?;
        if has_to_end {
            fields.serialize_field("to_end", &self.to_end)?;
        }
        fields.end()
    }
}

/// An input takes a new value.
pub(super) struct InputChange {
    /// How many ticks of the stretch come before it.
    pub(super) offset: u32,
    pub(super) seat: usize,
    /// An index into the game's declared inputs.
    pub(super) input: usize,
    pub(super) value: i32,
}

impl Stretch {
    /// Encodes the inputs of each tick, by seat.
    pub(super) fn encode(ticks: &[Vec<Inputs>], declared: &[Input]) -> Self {
        let seat = |seat: usize| {
            let encoded = declared.iter().enumerate().filter_map(|(index, &input)| {
                let values = Vec::from_iter(ticks.iter().map(|tick| tick[seat].values[index]));
                let is_used = values.iter().any(|&value| value != input.rest());
                is_used.then(|| (input.name.to_owned(), encode_runs(input, &values)))
            });
            encoded.collect()
        };
        let seats = ticks.first().map_or(0, Vec::len);
        Self { inputs: (0..seats).map(seat).collect(), ticks: ticks.len() as u32, to_end: None }
    }

    /// The changes to resting inputs, in the order of their ticks. `first_tick` is for messages.
    pub(super) fn decode(
        &self,
        declared: &[Input],
        players: u8,
        first_tick: u32,
    ) -> Result<Vec<InputChange>, Refusal> {
        if self.inputs.len() != usize::from(players) {
            let seats = self.inputs.len();
            let problem = format!("there are inputs for {seats} seats, and the run has {players}");
            return Err(bad_inputs(first_tick, problem));
        }
        let mut changes = Vec::new();
        for (seat, encoded) in self.inputs.iter().enumerate() {
            for (name, numbers) in encoded {
                let refuse = |offset: u32, problem: &str| {
                    let tick = first_tick + offset;
                    bad_inputs(tick, format_args!("`{name:.64}` of seat {seat} {problem}"))
                };
                let input = declared.iter().position(|input| input.name == name);
                let input = input.ok_or_else(|| refuse(0, "is not an input of this game"))?;
                let change =
                    |offset, value| changes.push(InputChange { offset, seat, input, value });
                let decoded = if declared[input].is_button {
                    decode_button(numbers, self.ticks, change)
                } else {
                    decode_axis(declared[input], numbers, self.ticks, change)
                };
                decoded.map_err(|(offset, problem)| refuse(offset, &problem))?;
            }
        }
        changes.sort_unstable_by_key(|change| change.offset);
        Ok(changes)
    }
}

pub(super) fn bad_inputs(tick: u32, problem: impl Display) -> Refusal {
    Refusal::new("bad_inputs", format_args!("at tick {tick}, {problem}"))
}

fn encode_runs(input: Input, values: &[i32]) -> Vec<i64> {
    let mut numbers = Vec::new();
    if input.is_button && values[0] != 0 {
        numbers.push(0);
    }
    for run in values.chunk_by(|earlier, later| earlier == later) {
        if !input.is_button {
            numbers.push(i64::from(run[0]));
        }
        numbers.push(run.len() as i64);
    }
    numbers.pop();
    numbers
}

/// What is wrong with one input's numbers, and at which offset in the stretch.
type Problem = (u32, String);

fn decode_button(
    lengths: &[i64],
    ticks: u32,
    mut change: impl FnMut(u32, i32),
) -> Result<(), Problem> {
    if lengths.is_empty() {
        return Err((0, "is never pressed, so it must be left out".to_owned()));
    }
    let mut offset = 0;
    for (index, &length) in lengths.iter().enumerate() {
        // A button that is held from the start is released for no ticks.
        if index > 0 || length != 0 {
            offset = end_of_run(offset, length, ticks)?;
        }
        change(offset, i32::from(index % 2 == 0));
    }
    Ok(())
}

fn decode_axis(
    axis: Input,
    numbers: &[i64],
    ticks: u32,
    mut change: impl FnMut(u32, i32),
) -> Result<(), Problem> {
    if numbers.len().is_multiple_of(2) {
        return Err((0, "must be a value, a length and so on, and end with a value".to_owned()));
    }
    if numbers == [i64::from(axis.rest())] {
        return Err((0, "rests throughout, so it must be left out".to_owned()));
    }
    let Input { least, most, .. } = axis;
    let mut offset = 0;
    let mut previous = None;
    for run in numbers.chunks(2) {
        let value = i32::try_from(run[0]).ok().filter(|value| (least..=most).contains(value));
        let value =
            value.ok_or_else(|| (offset, format!("is {}, outside {least} to {most}", run[0])))?;
        if previous.replace(value) == Some(value) {
            return Err((offset, format!("has two runs of {value} in a row")));
        }
        change(offset, value);
        if let Some(&length) = run.get(1) {
            offset = end_of_run(offset, length, ticks)?;
        }
    }
    Ok(())
}

/// The offset after a run that is not the last, and so must leave room for another.
fn end_of_run(offset: u32, length: i64, ticks: u32) -> Result<u32, Problem> {
    if length < 1 {
        return Err((offset, format!("has a run of {length} ticks")));
    }
    let end = u32::try_from(length).ok().and_then(|length| offset.checked_add(length));
    let too_long = || (offset, format!("has lengths that add up to {ticks} ticks or more"));
    end.filter(|&end| end < ticks).ok_or_else(too_long)
}
