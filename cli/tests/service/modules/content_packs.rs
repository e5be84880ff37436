//! Edited content, as a game with a name of its own.

use serde_json::{Value, json};

use crate::opened_run::setup;
use crate::process::{Service, Workdir};
use crate::{fields, lines};

/// A folder with `mine.json`, a pack of the autobattler in which most units of one faction strike three times.
fn workdir() -> Workdir {
    let workdir = Workdir::new(None);
    workdir.ok("rules autobattler --out patch");
    workdir.write(
        "patch/order.toml",
        workdir.read("patch/order.toml").replace("hits = 1,", "hits = 3,"),
    );
    workdir.ok("game pack autobattler --content patch --name mine --out mine.json");
    workdir
}

#[test]
fn a_pack_plays_its_edits_and_is_served_like_any_game() {
    let service = Service::on(workdir(), "");
    let workdir = &service.workdir;
    let outcomes = |line: &str| {
        let runs =
            workdir.ok(&format!("simulate {line} --runs 3 --json --setup {}", setup())).lines();
        runs.iter().map(|run| fields(run, "events outcome")).collect::<Vec<_>>()
    };
    let packed = outcomes("mine --game mine.json --out packed");
    assert_eq!(packed, outcomes("autobattler --content patch --out edited"));
    assert_ne!(packed, outcomes("autobattler --out plain"));

    let page_before = service.get("/").text();
    service.post("/v1/games", workdir.read("mine.json")).ok();
    // The page lists the rulesets that share the autobattler's picture.
    let listed = r#""duel","mine"]"#;
    assert!(service.get("/").text().contains(listed) && !page_before.contains(listed));
    let run = service.open(
        json!({"ruleset": "mine", "custody": "refereed", "players": ["ann"], "setup": setup()}),
    );
    run.play_out();
    assert_eq!(lines(&run.log())[0]["ruleset"], "mine");
    workdir.ok("verify --all packed");
}

#[test]
fn a_pack_keeps_its_hash_in_any_layout_and_pins_its_rules() {
    let workdir = workdir();
    assert_eq!(
        workdir.run("game pack autobattler --content patch --name other --out mine.json").exit,
        2
    );
    let pack: Value = serde_json::from_str(&workdir.read("mine.json")).unwrap();
    workdir.write("saved.json", format!("\u{feff}{pack:#}\n").replace('\n', "\r\n"));
    let added = workdir.ok("game add mine.json saved.json --json").lines();
    assert_eq!((&added[0]["content"], &added[1]["new"]), (&added[1]["content"], &json!(false)));

    for (key, value, cause) in [
        ("rules_version", json!(9), "`autobattler` 9, which this build lacks"),
        ("reprise_content", json!(2), "in format 2"),
        ("files", json!({}), "lacks the content file"),
        ("name", json!("autobattler"), "is reserved"),
    ] {
        let mut edited = pack.clone();
        edited[key] = value;
        workdir.write("edited.json", edited.to_string());
        let ran = workdir.run("game add edited.json");
        assert!(ran.exit == 2 && ran.err.contains(cause), "{ran:?}");
    }
}
