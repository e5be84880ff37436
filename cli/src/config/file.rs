//! Options in a TOML file.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::Path;

use clap::Arg;
use reprise_core::spelling;
use toml::{Table, Value};

use super::setting::{Setting, invalid, is_list, is_path, is_switch, name_of};
use crate::error::{Error, Result};
use crate::inputs::{check_path, read_text};

const FILE_BYTES: usize = 1 << 20;

/// Every setting in the file, by its key.
pub(super) fn read(path: &Path, options: &[Arg]) -> Result<HashMap<String, Setting>> {
    let file = path.display();
    let text = read_text(path, FILE_BYTES, "bytes in a configuration file")
        .map_err(|why| Error::usage(format_args!("the configuration file {file}: {why}")))?;
    let table: Table = text
        .parse()
        .map_err(|error| Error::usage(format_args!("{file}, {}", syntax_error(&text, &error))))?;
    let folder = path.parent().unwrap_or(Path::new(""));
    let mut settings = HashMap::new();
    for (key, value) in table {
        let source = format!("`{key}` in {file}");
        let Some(option) = options.iter().find(|option| name_of(option) == key) else {
            let advice = advice(&key, &value, options);
            return Err(Error::usage(format_args!("{source} is no option of `serve`; {advice}")));
        };
        settings.insert(key, setting(option, source, value, folder)?);
    }
    Ok(settings)
}

/// The parser's own report quotes the line, which could hold a password.
fn syntax_error(text: &str, error: &toml::de::Error) -> String {
    let before = text.bytes().take(error.span().map_or(0, |span| span.start));
    let index = before.filter(|&byte| byte == b'\n').count();
    let line = text.lines().nth(index).unwrap_or_default();
    let advice = if line.contains('\\') && line.contains('"') {
        "; put a Windows path in single quotes, in which a backslash is no escape"
    } else if line.contains(['“', '”', '„', '‘', '’', '–', '—', '\u{a0}', '\u{200b}', '\u{feff}'])
    {
        "; the line has a typographic quote, dash or space, so type it again in ASCII"
    } else {
        ""
    };
    format!("line {}: this is not TOML: {}{advice}", index + 1, error.message())
}

fn advice(key: &str, value: &Value, options: &[Arg]) -> String {
    let key = key.to_ascii_lowercase();
    let key = key.trim_start_matches("reprise_");
    if value.is_table() {
        return "the file has no tables, so put every key at its top level".to_owned();
    }
    if ["token", "secret", "password", "backend"].iter().any(|word| key.contains(word)) {
        return "secrets come from variables, such as REPRISE_TOKEN or REPRISE_TOKEN_FILE"
            .to_owned();
    }
    match spelling::nearest(key, options.iter().map(name_of)) {
        Some(nearest) => format!("did you mean `{nearest}`?"),
        None => "`serve --help` lists them".to_owned(),
    }
}

fn setting(option: &Arg, source: String, value: Value, folder: &Path) -> Result<Setting> {
    if is_switch(option) {
        let is_on = value.as_bool().or_else(|| value.as_str()?.parse().ok());
        let is_on = is_on.ok_or_else(|| invalid(&source, "expected true or false"))?;
        return Ok(Setting::switch(option, source, is_on));
    }
    let items = match value {
        // Such a list reads as allowing nothing, and would allow everything.
        Value::Array(items) if items.is_empty() && name_of(option).starts_with("allow") => {
            return Err(invalid(
                &source,
                "the list is empty; name what is allowed, or leave the key out to allow all",
            ));
        }
        Value::Array(items) if is_list(option) => items,
        one => vec![one],
    };
    let mut values: Vec<OsString> = Vec::new();
    for item in items {
        values.push(match item {
            Value::String(path) if is_path(option) && !path.is_empty() => {
                check_path(folder, path.as_ref()).map_err(|why| invalid(&source, why))?;
                folder.join(path).into()
            }
            Value::String(text) => text.trim().into(),
            Value::Integer(number) if !is_path(option) => number.to_string().into(),
            Value::Float(number) if !is_path(option) => number.to_string().into(),
            other => {
                let wanted =
                    if is_path(option) { "a path in quotes" } else { "a string or a number" };
                return Err(invalid(
                    &source,
                    format!("expected {wanted}, found {}", other.type_str()),
                ));
            }
        });
    }
    Setting::values(option, source, &values)
}
