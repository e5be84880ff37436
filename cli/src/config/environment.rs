//! Options in the environment.
//!
//! Other variables that begin with `REPRISE_` are no error. Kubernetes sets several, such as `REPRISE_PORT`, when
//! a Service is named `reprise`.

use std::ffi::OsString;

use clap::{Arg, Command};

use super::setting::{Setting, invalid, is_list, is_switch, name_of};
use crate::error::Result;

/// Looks up a variable.
pub(super) type Variables<'a> = &'a dyn Fn(&str) -> Option<OsString>;

/// `REPRISE_TICKET_LIFE` for `--ticket-life`.
pub(super) fn variable_of(option: &Arg) -> String {
    format!("REPRISE_{}", name_of(option).to_uppercase().replace('-', "_"))
}

/// An empty variable counts as unset, because templates such as Compose files leave unset ones empty.
pub(super) fn read(option: &Arg, variables: Variables) -> Result<Option<Setting>> {
    let name = variable_of(option);
    let Some(value) = variables(&name).filter(|value| !value.is_empty()) else { return Ok(None) };
    if is_switch(option) {
        let is_on = match value.to_ascii_lowercase().to_str() {
            Some("true" | "1") => true,
            Some("false" | "0") => false,
            _ => return Err(invalid(&name, "expected true or false")),
        };
        return Ok(Some(Setting::switch(option, name, is_on)));
    }
    let values = match value.to_str() {
        Some(list) if is_list(option) => {
            list.split(',').map(str::trim).filter(|item| !item.is_empty()).map(Into::into).collect()
        }
        _ => vec![value],
    };
    Setting::values(option, name, &values).map(Some)
}

/// Applies the same rule to the variables that clap reads itself, such as `REPRISE_JOURNAL`.
pub(super) fn without_empty_variables(command: Command, variables: Variables) -> Command {
    let command = command.mut_args(|option| {
        let value = option.get_env().and_then(|name| variables(name.to_str()?));
        if value.is_some_and(|value| value.is_empty()) { option.env(None) } else { option }
    });
    command.mut_subcommands(|below| without_empty_variables(below, variables))
}
