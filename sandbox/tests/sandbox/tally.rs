//! Builds the game of `tally.wat`, with or without a flaw. The command line's tests use it too.

#![allow(dead_code, reason = "each crate's tests use a part of it")]

use serde_json::json;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Flaw {
    None,
    /// It counts every "add" in a global variable.
    Counter,
    /// The same, but `start` resets the variable.
    ResetCounter,
    /// Its view adds to the total.
    ImpureView,
    NoView,
}

#[derive(Clone, Copy)]
pub(crate) struct Tally {
    pub(crate) name: &'static str,
    pub(crate) version: u32,
    /// Another summary gives other bytes and the same play, as a rebuild does.
    pub(crate) summary: &'static str,
    /// The most that "add" can add.
    pub(crate) most: u32,
    pub(crate) flaw: Flaw,
}

pub(crate) const TALLY: Tally =
    Tally { name: "tally", version: 1, summary: "Three moves", most: 3, flaw: Flaw::None };

impl Tally {
    pub(crate) fn file(self) -> Vec<u8> {
        let Self { name, version, summary, most, flaw } = self;
        let view = if flaw == Flaw::NoView { "unknown_feature" } else { "view" };
        let description = json!({
            "name": name,
            "version": version,
            "players": [1, 2],
            "summary": summary,
            "features": ["legal", "scores", view],
        });
        let flag = |is_set: bool| if is_set { "1" } else { "0" };
        let text = include_str!("tally.wat")
            .replace("MOST", &most.to_string())
            .replace("COUNTS_HIDDEN", flag(matches!(flaw, Flaw::Counter | Flaw::ResetCounter)))
            .replace("RESETS_HIDDEN", flag(flaw == Flaw::ResetCounter))
            .replace("VIEW_ADDS", flag(flaw == Flaw::ImpureView))
            .replace("DESCRIPTION", &description.to_string().replace('"', "\\\""));
        wat::parse_str(text).unwrap()
    }
}
