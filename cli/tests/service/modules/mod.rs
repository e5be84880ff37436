//! Games that come as files. The module is the sandbox's hand-written one, so these tests need no SDK.

mod commands;
mod content_packs;
mod delegation;
mod developing;
mod journal;
mod serving;
#[path = "../../../../sandbox/tests/sandbox/tally.rs"]
pub(crate) mod tally;

use reprise_core::Seed;
use serde_json::{Value, json};

use self::tally::{TALLY, Tally};
use crate::process::Workdir;
use crate::{joined, text};

/// A folder with `tally.wasm`, and with each of these other builds.
pub(crate) fn workdir(others: &[(&str, Tally)]) -> Workdir {
    let workdir = Workdir::new(None);
    for (file, game) in [("tally.wasm", TALLY)].iter().chain(others) {
        workdir.write(file, game.file());
    }
    workdir
}

/// A header as a client would write it, without a content hash.
pub(crate) fn header() -> Value {
    json!({"reprise": 1, "ruleset": "tally", "rules_version": 1, "seed": "ab".repeat(32), "players": ["ann"]})
}

/// The total of three "add" commands, by the rule for random numbers in `docs/wit.md`.
pub(crate) fn total(header: &Value) -> u32 {
    let seed: Seed = text(&header["seed"]).parse().unwrap();
    (1..=3).map(|event| 1 + seed.stream("module", event).below(3)).sum()
}

/// A text log of one player's commands, with a claim of this total.
pub(crate) fn log(header: &Value, commands: Value, total: u32) -> String {
    let events = crate::list(&commands).iter().map(|command| json!({"by": 0, "command": command}));
    let lines =
        [header.clone()].into_iter().chain(events).chain([json!({"claim": {"total": total}})]);
    joined(&lines.collect::<Vec<_>>())
}

pub(crate) fn honest_log(header: &Value) -> String {
    log(header, json!(["add", "add", "add"]), total(header))
}
