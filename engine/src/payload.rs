//! Decodes the setup and the commands of a log into a game's own types.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Refusal, codec};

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
