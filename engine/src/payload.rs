//! The parts of a log that belong to its game, and their decoding into the game's own types.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Refusal, codec};

/// The parts of a log that only the ruleset can read.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Part {
    /// The header's setup.
    Setup,
    /// An event's command.
    Command,
    /// The seal's claim.
    Outcome,
}

pub(crate) fn read_setup<T: Serialize + DeserializeOwned>(setup: &[u8]) -> Result<T, Refusal> {
    codec::decode(setup).map_err(|error| {
        Refusal::new("unreadable_setup", format_args!("not a setup of this game: {error}"))
    })
}

pub(crate) fn read_command<T: Serialize + DeserializeOwned>(command: &[u8]) -> Result<T, Refusal> {
    codec::decode(command).map_err(|error| {
        Refusal::new("unreadable_command", format_args!("not a command of this game: {error}"))
    })
}
