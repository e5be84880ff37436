//! Prints what a route has answered: as it is with `--json`, and otherwise as tables and sentences.

use serde_json::Value;

use crate::api::items;
use crate::context::Context;
use crate::error::Result;
use crate::escape::printable;
use crate::output::{self, Out};

/// A heading, and the JSON pointer of what stands under it.
pub(crate) type Column = (&'static str, &'static str);

/// Prints one answer.
pub(crate) fn show(
    context: &Context,
    answer: &Value,
    for_people: impl FnOnce(&mut Out) -> Result<()>,
) -> Result<u8> {
    let mut out = Out::new();
    if context.json { out.json(answer) } else { for_people(&mut out) }?;
    out.flush().map(|()| 0)
}

/// Prints a list, with one line for each item. `things` names them if there are none.
pub(crate) fn show_list(
    context: &Context,
    list: &Value,
    columns: &[Column],
    things: &str,
) -> Result<u8> {
    let mut out = Out::new();
    match items(list) {
        [] => output::aside(format_args!("there are no {things}")),
        rows if context.json => rows.iter().try_for_each(|row| out.json(row))?,
        _ => table(&mut out, list, columns)?,
    }
    out.flush().map(|()| 0)
}

/// A table with a row for each item, or nothing if there are none.
pub(crate) fn table(out: &mut Out, list: &Value, columns: &[Column]) -> Result<()> {
    if items(list).is_empty() {
        return Ok(());
    }
    let headings = columns.iter().map(|(heading, _)| heading.to_uppercase()).collect();
    let row = |item| columns.iter().map(|(_, pointer)| cell(item, pointer)).collect();
    aligned(out, &[headings].into_iter().chain(items(list).iter().map(row)).collect::<Vec<_>>())
}

/// One thing, with a line for each column.
pub(crate) fn fields(out: &mut Out, item: &Value, columns: &[Column]) -> Result<()> {
    let line = |&(heading, pointer): &Column| vec![heading.to_owned(), cell(item, pointer)];
    aligned(out, &columns.iter().map(line).collect::<Vec<_>>())
}

fn aligned(out: &mut Out, rows: &[Vec<String>]) -> Result<()> {
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max();
    let widths: Vec<_> = (0..rows.first().map_or(0, Vec::len)).filter_map(width).collect();
    rows.iter().try_for_each(|row| {
        let cells = row.iter().zip(&widths).map(|(cell, width)| format!("{cell:width$}  "));
        out.line(cells.collect::<String>().trim_end())
    })
}

/// It is escaped before it is measured. A run id is cut to the prefix that `list` shows.
fn cell(item: &Value, pointer: &str) -> String {
    let text = printable(&text(item.pointer(pointer).unwrap_or_default())).into_owned();
    if ["/run", "/copy_of"].contains(&pointer) { format!("{text:.12}") } else { text }
}

/// A value for people.
pub(crate) fn text(value: &Value) -> String {
    let parts: Vec<_> = match value {
        Value::Null => Vec::new(),
        Value::Bool(is_so) => vec![if *is_so { "yes" } else { "no" }.to_owned()],
        Value::Number(number) => vec![number.to_string()],
        Value::String(text) => vec![text.clone()],
        Value::Array(all) => all.iter().map(text).collect(),
        Value::Object(fields) => {
            let given = fields.iter().filter(|(_, value)| !value.is_null());
            given.map(|(name, value)| format!("{name}={}", text(value))).collect()
        }
    };
    if parts.is_empty() { "-".to_owned() } else { parts.join(", ") }
}
