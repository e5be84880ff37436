//! One option's value from the environment or the file, checked and written as flags.

use std::any::TypeId;
use std::error::Error as _;
use std::ffi::{OsStr, OsString};
use std::fmt::Display;
use std::path::PathBuf;

use clap::{Arg, ArgAction, Command};
use reprise_core::spelling;

use crate::error::{Error, Result};

pub(super) struct Setting {
    /// The variable, or the key and its file, as messages name them.
    pub(super) source: String,
    /// Such as `--deadline=60`. A switch that is off has none, and neither has an empty list.
    pub(super) flags: Vec<OsString>,
}

impl Setting {
    pub(super) fn switch(option: &Arg, source: String, is_on: bool) -> Self {
        let flag = is_on.then(|| format!("--{}", name_of(option)).into());
        Self { source, flags: flag.into_iter().collect() }
    }

    pub(super) fn values(option: &Arg, source: String, values: &[OsString]) -> Result<Self> {
        let mut flags = Vec::new();
        for value in values {
            check(option, value).map_err(|why| invalid(&source, why))?;
            let mut flag = OsString::from(format!("--{}=", name_of(option)));
            flag.push(value);
            flags.push(flag);
        }
        Ok(Self { source, flags })
    }
}

/// The message does not quote the value, which could be a URL with a password.
pub(super) fn invalid(source: &str, why: impl Display) -> Error {
    Error::usage(format_args!("{source} has an invalid value: {why}"))
}

/// Runs the option's own parser on one value.
fn check(option: &Arg, value: &OsStr) -> std::result::Result<(), String> {
    if value.is_empty() {
        return Err("it is empty".to_owned());
    }
    let alone = Arg::new("value")
        .value_parser(option.get_value_parser().clone())
        .value_delimiter(option.get_value_delimiter())
        .ignore_case(option.is_ignore_case_set());
    let parser = Command::new("check").no_binary_name(true).arg(alone);
    let Err(error) = parser.try_get_matches_from([OsStr::new("--"), value]) else { return Ok(()) };
    let choices = option.get_possible_values();
    Err(match error.source() {
        Some(cause) => cause.to_string(),
        None if choices.is_empty() => error.kind().to_string(),
        None => spelling::hint(&value.to_string_lossy(), choices.iter().map(|it| it.get_name())),
    })
}

/// The option's flag without its dashes, which is also its key in the file.
pub(super) fn name_of(option: &Arg) -> &str {
    option.get_long().unwrap_or(option.get_id().as_str())
}

pub(super) fn is_switch(option: &Arg) -> bool {
    !option.get_action().takes_values()
}

pub(super) fn is_list(option: &Arg) -> bool {
    matches!(option.get_action(), ArgAction::Append)
}

pub(super) fn is_path(option: &Arg) -> bool {
    option.get_value_parser().type_id() == TypeId::of::<PathBuf>()
}
