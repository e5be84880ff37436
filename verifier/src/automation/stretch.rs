//! Reads the stretches of a real-time game from their JSON, so that a module's are read too.

use std::collections::BTreeMap;

use reprise_core::log::UnverifiedLog;
use reprise_core::{Part, Replayer, Ruleset};
use serde::Deserialize;

use crate::ticks;

/// Every seat's inputs for a stretch of ticks, as `docs/real-time.md` defines them.
#[derive(Deserialize)]
pub(super) struct Stretch {
    inputs: Vec<BTreeMap<String, Vec<i64>>>,
    pub(super) ticks: u32,
}

/// One of the inputs that a game declares.
pub(super) struct Input {
    name: String,
    pub(super) is_button: bool,
}

/// An input has `value` from `offset` ticks into a stretch. A held button is 1.
#[derive(Clone, Copy)]
pub(super) struct Level {
    pub(super) offset: u32,
    pub(super) value: i64,
}

/// The game's inputs. A stretch does not say which are buttons, but a tick's effect does, so this
/// plays the first event. There are none if it reports no tick.
pub(super) fn declared_inputs(log: &UnverifiedLog, ruleset: &Ruleset) -> Vec<Input> {
    let Ok(mut replayer) = Replayer::start(ruleset, log) else { return Vec::new() };
    // There is no tick 0, so no frame is built.
    let (played, _) = ticks::step(&mut replayer, Some(0));
    let inputs = played.first().and_then(|tick| tick.happened["inputs"][0].as_object());
    (inputs.into_iter().flatten())
        .map(|(name, value)| Input { name: name.clone(), is_button: value.is_boolean() })
        .collect()
}

impl Stretch {
    pub(super) fn read(command: &[u8], ruleset: &Ruleset) -> Option<Self> {
        serde_json::from_value(ruleset.to_json(Part::Command, command).ok()?).ok()
    }

    /// The values that one input of a seat takes, in order. The first is at offset 0.
    ///
    /// An axis that is left out is read as 0, though it rests elsewhere if its range lacks 0. That
    /// can only hide an agreement with the bot.
    pub(super) fn levels(&self, seat: usize, input: &Input) -> Vec<Level> {
        let numbers = self.inputs.get(seat).and_then(|inputs| inputs.get(&input.name));
        let mut numbers = numbers.into_iter().flatten().copied();
        let first = if input.is_button { 0 } else { numbers.next().unwrap_or(0) };
        let mut level = Level { offset: 0, value: first };
        let mut levels = Vec::new();
        while let Some(length) = numbers.next() {
            // A button that is held from the start is released for no ticks.
            if length > 0 {
                levels.push(level);
            }
            level = Level {
                offset: level.offset.saturating_add(length.try_into().unwrap_or(u32::MAX)),
                value: if input.is_button { 1 - level.value } else { numbers.next().unwrap_or(0) },
            };
        }
        levels.push(level);
        levels
    }
}
