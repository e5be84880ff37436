//! Options in the environment.
//!
//! Other variables that begin with `REPRISE_` are no error. Kubernetes sets several, such as `REPRISE_PORT`, when
//! a Service is named `reprise`.

use std::ffi::{OsStr, OsString};
use std::path::Path;

use clap::{Arg, Command};

use super::setting::{Setting, invalid, is_list, is_path, is_switch, name_of};
use crate::error::Result;
use crate::inputs::check_path;

/// Looks up a variable.
pub(super) type Variables<'a> = &'a dyn Fn(&str) -> Option<OsString>;

/// `REPRISE_TICKET_LIFE` for `--ticket-life`.
pub(super) fn variable_of(option: &Arg) -> String {
    format!("REPRISE_{}", name_of(option).to_uppercase().replace('-', "_"))
}

/// A blank variable counts as unset, because templates such as Compose files leave unset ones empty. So does a list of
/// no items, which would otherwise replace the file's `allow` and so allow everything.
pub(super) fn read(option: &Arg, variables: Variables) -> Result<Option<Setting>> {
    let name = variable_of(option);
    let Some(value) = variables(&name).filter(|value| !is_blank(value)) else { return Ok(None) };
    if is_switch(option) {
        let is_on = match value.to_string_lossy().trim().to_ascii_lowercase().as_str() {
            "true" | "1" => true,
            "false" | "0" => false,
            _ => return Err(invalid(&name, "expected true or false")),
        };
        return Ok(Some(Setting::switch(option, name, is_on)));
    }
    let values: Vec<OsString> = match value.to_str() {
        Some(list) if is_list(option) => {
            list.split(',').map(str::trim).filter(|item| !item.is_empty()).map(Into::into).collect()
        }
        // A file of variables may have Windows line ends. A path is not trimmed, since other commands read some too.
        Some(text) if !is_path(option) => vec![text.trim().into()],
        _ => vec![value],
    };
    if values.is_empty() {
        return Ok(None);
    }
    for path in values.iter().filter(|_| is_path(option)) {
        check_path(Path::new(""), path.as_ref()).map_err(|why| invalid(&name, why))?;
    }
    Setting::values(option, name, &values).map(Some)
}

fn is_blank(value: &OsStr) -> bool {
    value.to_string_lossy().trim().is_empty()
}

/// Applies the same rule to the variables that clap reads itself, such as `REPRISE_JOURNAL`.
pub(super) fn without_empty_variables(command: Command, variables: Variables) -> Command {
    let command = command.mut_args(|option| {
        let value = option.get_env().and_then(|name| variables(name.to_str()?));
        if value.is_some_and(|value| is_blank(&value)) { option.env(None) } else { option }
    });
    command.mut_subcommands(|below| without_empty_variables(below, variables))
}
