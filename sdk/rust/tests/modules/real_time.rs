//! The real-time example: recorded natively a tick at a time, and verified as a module.

use reprise_game::log::Header;
use reprise_game::real_time::{self, RealTimeGame, TickRecorder};
use reprise_game::{Part, Seed};
use serde_json::{Value, json};

use crate::comets::Comets;
use crate::support::{Workspace, text_form};

/// A minute of the bot's play, with the native state hashes.
fn native_log() -> Vec<Value> {
    let ruleset = real_time::ruleset(Comets);
    let setup = ruleset.from_json(Part::Setup, &json!({"shields": 100})).unwrap();
    let header = Header::new(ruleset.identity(), Seed([7; 32]), vec!["ann".into()], setup);
    let mut recorder = TickRecorder::start(Comets, &ruleset, header).unwrap();
    while recorder.outcome().is_none() {
        recorder.tick(&[Comets.bot(recorder.state(), 0).unwrap()]).unwrap();
    }
    text_form(&recorder.finish(), &ruleset)
}

#[track_caller]
fn verdict(status: i32, records: &[Value]) -> Value {
    let workspace = Workspace::new("comets.wasm");
    workspace.write_logs("log.jsonl", records);
    workspace.exiting(status, "verify --json log.jsonl").parse().unwrap()
}

#[test]
fn a_native_run_with_floats_verifies_with_its_state_hashes() {
    let verdict = verdict(0, &native_log());
    assert_eq!(verdict["outcome"]["ticks"], 3600);
    assert!(verdict["outcome"]["score"].as_u64() > Some(0));
}

#[test]
fn an_edited_input_is_caught_at_its_stretch() {
    let mut records = native_log();
    records[5]["command"]["inputs"] = json!([{}]);
    let diverged = verdict(1, &records);
    assert_eq!((&diverged["verdict"], &diverged["at"]), (&json!("diverged"), &json!(5)));

    records[5]["command"]["ticks"] = json!(119);
    assert_eq!(verdict(1, &records)["code"], "short_stretch");
}

#[test]
fn the_bot_plays_runs_that_pass_the_check() {
    let workspace = Workspace::new("comets.wasm");
    workspace.run(r#"simulate comets-rust --setup {"seconds":5} --runs 2 --out logs"#);
    workspace.run("check comets-rust logs");
}
