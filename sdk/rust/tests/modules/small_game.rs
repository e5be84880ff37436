//! The auction: a game of two players that leaves nearly every optional method to its default.

use reprise_game::simulate::Simulation;
use reprise_game::{Ruleset, Seed};
use serde_json::{Value, json};

use crate::auction::Auction;
use crate::support::{Workspace, json_lines, text_form};

fn header(seed: Seed, setup: Value) -> Value {
    json!({
        "reprise": 1, "ruleset": "auction", "rules_version": 1,
        "seed": seed, "players": ["ann", "bo"], "setup": setup,
    })
}

/// The verdict on a log of one event.
#[track_caller]
fn verdict(status: i32, setup: Value, event: Value) -> Value {
    let claim = json!({"claim": {"profits": [7, 0], "is_declared": true}});
    let workspace = Workspace::new("auction.wasm");
    workspace.write_logs("log.jsonl", &[header(Seed([1; 32]), setup), event, claim]);
    workspace.exiting(status, "verify --json log.jsonl").parse().unwrap()
}

#[test]
fn native_runs_verify_with_their_state_hashes() {
    let ruleset = Ruleset::new(Auction);
    let simulation = Simulation::new(&ruleset, Seed([7; 32]));
    let logs = (0..20).map(|index| simulation.play(index).unwrap());
    let mut records: Vec<Value> = logs.flat_map(|log| text_form(&log, &ruleset)).collect();
    let workspace = Workspace::new("auction.wasm");
    workspace.write_logs("native.jsonl", &records);
    assert_eq!(json_lines(&workspace.run("verify --json native.jsonl")).len(), 20);

    records[2]["state"] = records[1]["state"].clone();
    workspace.write_logs("altered.jsonl", &records);
    let altered = &json_lines(&workspace.exiting(1, "verify --json altered.jsonl"))[0];
    assert_eq!((&altered["verdict"], &altered["at"]), (&json!("diverged"), &json!(2)));
}

#[test]
fn the_default_bot_plays_runs_that_pass_the_check() {
    let workspace = Workspace::new("auction.wasm");
    workspace.run("simulate auction --runs 5 --out logs");
    workspace.run("check auction logs");
}

#[test]
fn a_declared_result_is_only_stated() {
    let verdict = verdict(1, json!({}), json!({"by": "referee", "command": {"declare": [7, 0]}}));
    assert_eq!((&verdict["verdict"], &verdict["scores"]), (&json!("stated"), &Value::Null));
}

#[test]
fn refusals_have_their_codes() {
    let bid = |bid: Value| json!({"by": 0, "command": {"bid": bid}});
    for (setup, event, code) in [
        (json!({}), bid(json!({"lot": 2, "coins": 1})), "out_of_order"),
        (json!({}), bid(json!({"lot": 0, "coins": 1, "bribe": 5})), "unreadable_command"),
        (json!({}), bid(json!({"lot": 0, "coins": 1.5})), "unreadable_command"),
        (json!({}), bid(json!([0, 1])), "unreadable_command"),
        (json!({"lots": 9}), bid(json!({"lot": 0, "coins": 1})), "unreadable_setup"),
    ] {
        assert_eq!(verdict(1, setup, event.clone())["code"], code, "{event}");
    }
}

#[test]
fn a_panic_is_an_engine_fault_with_its_file_and_line() {
    let source = include_str!("../games/auction.rs");
    let line = source.lines().position(|line| line.contains("panic!")).unwrap() + 1;
    let verdict = verdict(4, json!({}), json!({"by": 1, "command": "crash"}));
    assert_eq!((&verdict["verdict"], &verdict["at"]), (&json!("engine_fault"), &json!(1)));
    let expected = format!("the auctioneer has dropped lot 0 (at tests/games/auction.rs:{line}:");
    assert!(verdict["message"].as_str().unwrap().contains(&expected), "{verdict}");
}
