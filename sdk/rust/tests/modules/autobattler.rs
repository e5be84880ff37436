//! The autobattler as a module, against the one that is built into the binary.

use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};

use serde_json::Value;

use crate::support::{Workspace, json_lines, renamed};

const NAME: &str = "autobattler-module";

/// Runs of the built-in game in `native.jsonl`, and the same runs for the module in `module.jsonl`.
fn with_runs(runs: u32) -> Workspace {
    let workspace = Workspace::new("autobattler.wasm");
    workspace.run(&format!("simulate autobattler@1 --seed 1 --runs {runs} --out logs"));
    let native = json_lines(&workspace.run("export logs"));
    workspace.write_logs("native.jsonl", &native);
    workspace.write_logs("module.jsonl", &renamed(native, NAME));
    workspace
}

/// The same two files, with a refereed run of one battle.
fn with_fixture() -> Workspace {
    let fixture = json_lines(include_str!("../../../../fixtures/autobattler-refereed.jsonl"));
    let workspace = Workspace::new("autobattler.wasm");
    workspace.write_logs("native.jsonl", &fixture);
    workspace.write_logs("module.jsonl", &renamed(fixture, NAME));
    workspace
}

/// What a command prints for the built-in game and for the module. `LOG` stands for the file.
fn both(workspace: &Workspace, words: &str) -> [Vec<Value>; 2] {
    ["native.jsonl", "module.jsonl"]
        .map(|log| json_lines(&workspace.run(&words.replace("LOG", log))))
}

#[test]
fn native_runs_verify_with_their_state_hashes() {
    let [native, module] = both(&with_runs(50), "verify --json LOG");
    assert_eq!(module.len(), 50);
    for (native, module) in native.iter().zip(&module) {
        assert_eq!(module["ruleset"], NAME);
        assert_eq!(module["scores"], native["scores"]);
    }
}

#[test]
fn a_refereed_fixture_with_an_opponent_and_a_forfeit_verifies() {
    let [native, module] = both(&with_fixture(), "verify --json LOG");
    assert_eq!(module[0]["outcome"]["status"], "forfeited");
    assert_eq!(module[0]["unproved"], native[0]["unproved"]);
}

#[test]
fn draws_effects_frames_and_their_words_are_the_same() {
    let workspace = with_fixture();
    let [native, module] = both(&workspace, "trace LOG");
    assert!(
        ["draw", "changes"].iter().all(|key| native.iter().any(|line| line.get(key).is_some()))
    );
    assert_eq!(module.len(), native.len());
    // The first line names the ruleset.
    for (native, module) in native.iter().zip(&module).skip(1) {
        assert_eq!(module, native);
    }
    let [native, module] = both(&workspace, "log --json --effects LOG");
    assert!(module[1..module.len() - 1] == native[1..native.len() - 1]);
}

#[test]
fn a_state_inside_a_battle_is_drawn_alike() {
    let workspace = with_runs(1);
    let records = json_lines(&workspace.read("native.jsonl"));
    let battle = records.iter().position(|record| record["command"] == "fight").unwrap();
    for point in [format!("{battle}.12"), format!("{battle}.12 --as 0"), "2 --as 0".to_owned()] {
        let state = |log| workspace.run(&format!("state {log} --at {point}"));
        assert_eq!(state("module.jsonl"), state("native.jsonl"));
    }
}

#[test]
fn the_page_has_the_same_style_and_script() {
    let workspace = with_fixture();
    let [native, module] = ["native", "module"].map(|side| {
        workspace.run(&format!("view {side}.jsonl --out {side}.html"));
        let page = workspace.read(&format!("{side}.html")).replace(NAME, "autobattler");
        let style = page.split_once("<style>").unwrap().1.split_once("</style>").unwrap().0;
        let script = page.split_once("<script type=\"module\">").unwrap().1;
        format!("{style}{script}")
    });
    assert!(module == native, "the pages differ; was `reprise` built from this source?");
}

#[test]
fn stats_counts_the_same_effects_and_endings() {
    let [native, module] = both(&with_runs(3), "stats --json LOG");
    assert_eq!(module[0]["effects"], native[0]["effects"]);
    assert_eq!(module[0]["outcomes"][NAME], native[0]["outcomes"]["autobattler"]);
}

#[test]
fn the_check_passes_on_a_run_of_the_bot() {
    Workspace::new("autobattler.wasm").run(&format!("check {NAME} --runs 1"));
}

/// Stops the service, even if the test fails.
struct Service(Child);

impl Drop for Service {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).ok();
    }
}

#[test]
fn refereed_runs_meet_other_players_teams_and_are_rated() {
    const TOKEN: &str = "a-key-for-this-test-only";
    let workspace = Workspace::new("autobattler.wasm");
    let mut serve =
        workspace.command("serve --listen 127.0.0.1:0 --json --log-level error --open-pool");
    let mut service =
        Service(serve.env("REPRISE_TOKEN", TOKEN).stdout(Stdio::piped()).spawn().unwrap());
    let greeting = BufReader::new(service.0.stdout.as_mut().unwrap()).lines().next().unwrap();
    let greeting: Value = greeting.unwrap().parse().unwrap();
    let url = greeting["url"].as_str().unwrap();
    for player in ["ann", "bo", "ann"] {
        let words = format!("simulate {NAME} --runs 1 --player {player} --server {url}");
        let output = workspace.command(&words).env("REPRISE_TOKEN", TOKEN).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    }
    drop(service);

    // This replays the run that each opponent was taken from, and compares the teams.
    let verdicts = json_lines(&workspace.run("verify --all --json"));
    let change = verdicts[0]["outcome"]["rating_change"].as_i64().unwrap();
    assert_ne!(change, 0);
    assert_eq!(verdicts[2]["setup"]["rating"], 1000 + change);
    let records = json_lines(&workspace.run("export --all"));
    let opponents = records.iter().map(|record| &record["command"]["assign"]["opponent"]);
    assert!(opponents.into_iter().any(|opponent| opponent["run"] == verdicts[0]["run"]));
}
