//! Shows what an annulment changes.

use serde_json::Value;

use crate::answers::{Column, table, text};
use crate::api::items;
use crate::error::Result;
use crate::output::{Out, counted};

const RATINGS: &[Column] = &[
    ("player", "/player"),
    ("ruleset", "/ruleset"),
    ("custody", "/custody"),
    ("season", "/season"),
    ("rating before", "/before"),
    ("after", "/after"),
];
const SCORES: &[Column] = &[
    ("player", "/player"),
    ("challenge", "/challenge"),
    ("score before", "/before"),
    ("after", "/after"),
];

/// `done` says what happens to the runs, such as `annulled`.
pub(super) fn show(out: &mut Out, changes: &Value, done: &str) -> Result<()> {
    runs(out, changes, "runs", done)?;
    for (list, columns) in [(&changes["ratings"], RATINGS), (&changes["scores"], SCORES)] {
        if !items(list).is_empty() {
            out.line("")?;
            table(out, list, columns)?;
        }
    }
    Ok(())
}

/// Counts and lists the runs in one field of an answer.
pub(super) fn runs(out: &mut Out, answer: &Value, field: &str, done: &str) -> Result<()> {
    let runs = items(&answer[field]);
    let would = if answer["preview"] == true { "would be " } else { "" };
    out.line(format_args!("{} {would}{done}", counted(runs.len() as u64, "run")))?;
    runs.iter().try_for_each(|run| out.line(format_args!("  {:.12}", text(run))))
}
