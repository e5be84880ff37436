//! `check`, `fixtures` and `impact`, which compare how logs play under the build that they are given.

use serde_json::json;

use super::tally::{Flaw, TALLY, Tally};
use super::workdir;
use crate::fields;

const REBUILT: (&str, Tally) = ("rebuilt.wasm", Tally { summary: "Built again", ..TALLY });
const CHANGED: (&str, Tally) = ("changed.wasm", Tally { most: 2, ..TALLY });

#[test]
fn check_finds_hidden_state_and_a_view_that_changes_the_state() {
    for (flaw, pass, cause) in [
        (Flaw::Counter, "twice", "hidden_state"),
        (Flaw::ResetCounter, "interleaved", "hidden_state"),
        (Flaw::ImpureView, "views", "impure_view"),
    ] {
        let workdir = workdir(&[("flawed.wasm", Tally { flaw, ..TALLY })]);
        let ran = workdir.run("check tally --game flawed.wasm --json");
        let finding = &ran.lines()[0];
        assert_eq!((ran.exit, fields(finding, "pass cause")), (1, json!([pass, cause])));
        assert_eq!(finding["fields"][0]["path"], "state.total");
        assert!(crate::text(&finding["repeat"]).ends_with("--game flawed.wasm"));
    }
}

#[test]
fn check_passes_a_sound_module_and_takes_a_rebuild_for_its_logs() {
    let workdir = workdir(&[REBUILT, CHANGED]);
    workdir.ok("simulate tally --runs 4 --game tally.wasm --out runs");
    workdir.ok("check tally runs --game rebuilt.wasm");
    let changed = workdir.run("check tally runs --game changed.wasm --json");
    assert_eq!(fields(&changed.lines()[0], "pass cause"), json!(["record", "other_rules"]));
    workdir.ok("game add tally.wasm");
    workdir.ok("check tally --runs 1");
}

#[test]
fn fixtures_fail_for_a_change_of_play_and_not_for_a_change_of_hash() {
    let workdir = workdir(&[REBUILT, CHANGED]);
    workdir.ok("fixtures record tally --runs 20 --game tally.wasm");
    workdir.ok("fixtures check --game rebuilt.wasm");
    assert!(workdir.ok("fixtures bless --game rebuilt.wasm").err.contains("wrote 0 files"));
    assert_eq!(workdir.run("fixtures check").exit, 1);

    // The journal's build must not stand in for the one that is being checked.
    workdir.ok("game add tally.wasm");
    workdir.ok("fixtures check");
    let changed = workdir.run("fixtures check --game changed.wasm");
    assert!(changed.exit == 1 && changed.out.contains("state.total"), "{changed:?}");
}

#[test]
fn impact_compares_a_new_build_with_the_old_one_or_else_with_the_recorded_hashes() {
    let workdir = workdir(&[REBUILT, CHANGED, ("second.wasm", Tally { version: 2, ..CHANGED.1 })]);
    workdir.ok("simulate tally --runs 10 --game tally.wasm --out runs");
    let impact = |options: &str| workdir.run(&format!("impact {options} --json"));
    let same = impact("runs --game rebuilt.wasm");
    assert_eq!(
        (same.exit, fields(&same.lines()[0]["summary"], "compared changed")),
        (0, json!([10, 0]))
    );

    let on_record = impact("runs --game changed.wasm");
    let beside_old = impact("runs --game tally.wasm --game changed.wasm");
    assert!(on_record.err.contains("recorded hashes only") && beside_old.err.is_empty());
    let changes = |lines: Vec<_>| -> Vec<_> {
        lines.iter().map(|line| fields(line, "run event new_outcome summary")).collect()
    };
    assert_eq!((on_record.exit, changes(on_record.lines())), (1, changes(beside_old.lines())));
    assert_eq!(beside_old.lines()[0]["fields"][0]["path"], "total");

    workdir.ok("import runs --game tally.wasm");
    assert_eq!(changes(impact("--all --game second.wasm").lines()), changes(beside_old.lines()));
}
