//! `fixtures`, `impact`, and the commands that take edited content.

use std::collections::BTreeSet;

use reprise_core::Registry;
use serde_json::{Value, json};

use crate::{Workdir, game};

fn edit(workdir: &Workdir, file: &str, from: &str, to: &str) {
    let text = String::from_utf8(workdir.read(file)).unwrap();
    assert!(text.contains(from));
    workdir.write(file, text.replace(from, to));
}

#[track_caller]
fn fails(workdir: &Workdir, line: &str, exit: i32, cause: &str) {
    let ran = workdir.run(line);
    let all = ran.text() + &ran.err;
    assert!(ran.exit == exit && all.contains(cause), "{line}: {}: {all}", ran.exit);
}

#[test]
fn add_takes_a_failing_log_only_if_expected_and_overwrites_nothing() {
    let workdir = Workdir::new();
    workdir.write("good.jsonl", game(&["h2e2"]));
    workdir.write("bad.jsonl", game(&["a0a9"]));
    fails(&workdir, "fixtures check", 4, "fixtures: No such file");
    std::fs::create_dir(workdir.path("fixtures")).unwrap();
    fails(&workdir, "fixtures check", 1, "there are no fixtures");
    workdir.ok("fixtures add good.jsonl --name one");
    fails(&workdir, "fixtures add good.jsonl --name two", 1, "a fixture already");
    fails(&workdir, "fixtures add bad.jsonl", 1, "--expect illegal_command");
    fails(&workdir, "fixtures add bad.jsonl --expect illegal_command --name one", 1, "exists");
    fails(&workdir, "fixtures add bad.jsonl --expect ilegal_command", 2, "mean `illegal_command`?");
    workdir.ok("fixtures add bad.jsonl --expect illegal_command --name two");
    workdir.write("fixtures/journals/other.rpl", "left alone");

    let ran = workdir.ok("fixtures check --json");
    assert_eq!(ran.each("name"), ["xiangqi-1.content", "one.jsonl", "two.jsonl"]);
    assert!(ran.err.contains("lack of fixtures: autobattler, duel, fleet, tactics"), "{ran:?}");
    workdir.write("fixtures/notes.txt", "");
    fails(&workdir, "fixtures check --junit out/junit.xml", 1, "no part of a fixture");
    let junit = String::from_utf8(workdir.read("out/junit.xml")).unwrap();
    assert!(junit.contains(r#"tests="4" skipped="0" failures="1""#), "{junit}");
    std::fs::remove_file(workdir.path("fixtures/notes.txt")).unwrap();

    fails(&workdir, "fixtures check --junit fixtures/one.jsonl", 2, "among the fixtures");
    workdir.write("fixtures/three.jsonl", game(&["b2e2"]));
    fails(&workdir, "fixtures bless", 1, "neither hashes nor a golden file");
    workdir.write("fixtures/three.jsonl", game(&["h2e2"]));
    fails(&workdir, "fixtures bless --rewrite", 1, "duplicate of one.jsonl");
    workdir.write("fixtures/old/four.golden", "");
    fails(&workdir, "fixtures check", 1, "in a sub-folder");
}

#[test]
fn record_reports_what_the_golden_files_of_each_game_hold() {
    let workdir = Workdir::new();
    let games = ["autobattler", "duel", "fleet", "tactics", "xiangqi"];
    for game in games {
        let report =
            workdir.ok(&format!("fixtures record {game} --runs 8 --json")).lines().remove(0);
        let mut commands = BTreeSet::new();
        let mut effects = BTreeSet::new();
        for log in report["added"].as_array().unwrap() {
            let golden = workdir.read(&log.as_str().unwrap().replace(".rpl", ".golden"));
            for line in String::from_utf8(golden).unwrap().lines() {
                let line: Value = serde_json::from_str(line).unwrap();
                let keys = |value: &Value| {
                    value.as_object().cloned().unwrap_or_default().into_iter().map(|(key, _)| key)
                };
                let command = &line["action"]["command"];
                commands.extend(keys(command).chain(command.as_str().map(str::to_owned)));
                commands.extend(keys(&line["action"]).filter(|key| key == "forfeit"));
                effects.extend(keys(&line["effects"]));
            }
        }
        let names = |status: &str, group: &str| -> BTreeSet<String> {
            serde_json::from_value(report[status][group].clone()).unwrap()
        };
        assert_eq!(names("covered", "commands"), commands, "{game}");
        assert_eq!(names("covered", "effects"), effects, "{game}");
        let declared = Registry::builtin().unwrap().latest(game).unwrap().effect_kinds().to_vec();
        assert_eq!(
            &effects | &names("unreached", "effects"),
            BTreeSet::from_iter(declared),
            "{game}"
        );
    }
    workdir.ok("fixtures check");
}

#[test]
fn record_reaches_every_ending_of_a_duel_and_refuses_what_it_cannot_play() {
    let workdir = Workdir::new();
    let report = workdir.ok("fixtures record duel --runs 200 --json").lines().remove(0);
    let commands = json!(["buy", "lock", "place", "resign", "sell", "forfeit"]);
    assert_eq!(report["covered"]["commands"], commands);
    let endings = report["covered"]["endings"].as_array().unwrap();
    for reason in ["battle", "resignation", "forfeit"] {
        assert!(endings.contains(&json!(format!("reason={reason}"))), "{report}");
    }
    assert!(workdir.ok("fixtures record duel --runs 200").err.contains("kept 0 of 200 runs"));

    // Only an imported record has a stated result.
    fails(&workdir, "fixtures record xiangqi other --runs 1", 0, "reason=stated");
    fails(&workdir, "fixtures record dual none", 2, "did you mean `duel`?");
    fails(&workdir, "fixtures record duel none --rules-version 9", 2, "9");
    fails(&workdir, "fixtures record duel none --runs 100001", 2, "100000");
    fails(&workdir, r#"fixtures record duel none --setup {"nokey":1}"#, 2, "nokey");
    assert!(!workdir.path("none").exists());
}

#[test]
fn impact_reports_only_what_an_edit_changes() {
    let workdir = Workdir::new();
    workdir.ok(r#"simulate autobattler --runs 6 --out runs --setup {"faction":"order"}"#);
    workdir.ok("rules autobattler --out edit");
    assert!(workdir.ok("impact runs --content edit").text().contains("0 of 6 runs changed"));

    edit(&workdir, "edit/order.toml", "bonus = { hp = 10,", "bonus = { hp = 60,");
    fails(&workdir, "rules autobattler --out edit", 2, "order.toml exists");
    fails(&workdir, "impact runs --content edit", 1, "order.toml: faction.bonus.hp: 10 -> 60");
    let lines = workdir.run("impact runs --content edit --json").lines();
    assert!(lines.iter().any(|line| line["flips"][0]["old"] != line["flips"][0]["new"]));
    assert!(lines[0]["effect"]["old"] != lines[0]["effect"]["new"]);

    fails(&workdir, "simulate autobattler --content edit", 2, "--out");
    workdir.ok("simulate autobattler --content edit --out new");
    fails(&workdir, "stats new", 3, "unknown_content");
    assert_eq!(workdir.ok("stats new runs --content edit --json").each("runs"), [7]);
}

#[test]
fn bad_content_names_its_place() {
    let workdir = Workdir::new();
    workdir.write("a/ordr.toml", "");
    fails(&workdir, "impact x.rpl --content a", 2, "did you mean `order.toml`?");
    workdir.write("b/duel/duel.toml", "\n[faction");
    fails(&workdir, "impact x.rpl --content b", 2, "duel.toml: TOML parse error at line 2");
    workdir.write("d/duel/data/order.toml", "");
    fails(&workdir, "impact x.rpl --content d", 2, "too deep");
    workdir.write("c/deul/order.toml", "");
    fails(&workdir, "fixtures check --content c", 2, "did you mean `duel`?");
}
