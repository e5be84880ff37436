//! Modules in the journal.

use std::fs;

use serde_json::json;

use super::tally::{TALLY, Tally};
use super::{header, honest_log, workdir};
use crate::{each, fields};

#[test]
fn a_name_and_version_keep_their_first_file() {
    let rebuilt = ("rebuilt.wasm", Tally { summary: "Built again", ..TALLY });
    let workdir = workdir(&[rebuilt, ("second.wasm", Tally { version: 2, ..TALLY })]);
    let added = workdir.ok("game add second.wasm tally.wasm tally.wasm --json").lines();
    assert_eq!(each(&added, "new"), json!([true, true, false]));
    let content = blake3::Hash::from(blake3::derive_key("reprise 1 module", &TALLY.file()));
    assert_eq!(added[1]["content"], content.to_string());

    workdir.ok("simulate tally --game rebuilt.wasm --out runs");
    for line in [
        "game add rebuilt.wasm",
        "import runs --game rebuilt.wasm",
        "simulate tally --game rebuilt.wasm",
    ] {
        let ran = workdir.run(line);
        assert!(ran.exit == 2 && ran.err.contains("with other bytes"), "{line}: {ran:?}");
    }
    assert_eq!(workdir.ok("list --json").out, "");
    let listed = workdir.ok("game list --json").lines();
    assert_eq!(each(&listed, "rules_version"), json!([1, 2]));
    assert_eq!(listed[0]["content"], content.to_string());
}

#[test]
fn a_restored_journal_verifies_its_runs_with_no_other_file() {
    let workdir = workdir(&[]);
    // A custom section makes the file larger than several of the journal's records.
    let padding = [&[0, 0x80, 0x80, 0x60, 1, b'x'][..], &[7; (3 << 19) - 2]].concat();
    workdir.write("large.wasm", [Tally { version: 2, ..TALLY }.file(), padding].concat());
    workdir.write("run.jsonl", honest_log(&header()));
    workdir.ok("import run.jsonl --game tally.wasm");
    workdir.ok("simulate tally --runs 2 --game large.wasm");
    workdir.ok("journal backup --out whole.backup");
    for file in ["tally.wasm", "large.wasm"] {
        fs::remove_file(workdir.path(file)).unwrap();
    }
    workdir.ok("journal restore whole.backup --journal restored");
    workdir.ok("journal salvage --out salvaged");

    for journal in ["restored", "salvaged"] {
        let ok = |line: &str| workdir.ok(&format!("{line} --journal {journal} --json"));
        let verdicts = ok("verify --all run.jsonl").lines();
        let verdicts: Vec<_> =
            verdicts.iter().map(|line| fields(line, "rules_version verdict")).collect();
        assert_eq!(
            json!(verdicts),
            json!([[1, "verified"], [1, "verified"], [2, "verified"], [2, "verified"]])
        );
        let run = ok("simulate tally --seed more").lines().remove(0)["run"].take();
        ok(&format!("receipt issue {}", crate::text(&run)));
        ok("journal check");
    }
}
