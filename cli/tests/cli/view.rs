//! `reprise view`. What the page shows is tested in a browser.

use serde_json::Value;

use crate::{Workdir, game};

fn replay(workdir: &Workdir, log: &str) -> Value {
    workdir.ok(&format!("view {log} --out replay.json"));
    serde_json::from_slice(&workdir.read("replay.json")).unwrap()
}

#[test]
fn a_film_has_the_hashes_that_the_log_records() {
    let workdir = Workdir::new();
    workdir.write("game.jsonl", game(&["h2e2", "h9g7"]));
    let replay = replay(&workdir, "game.jsonl");
    let records = workdir.ok("export game.jsonl").lines();
    let events = replay["events"].as_array().unwrap();
    assert_eq!(events.len(), 4);
    for (event, record) in events.iter().zip(&records).skip(1) {
        assert_eq!(event["hash"], record["state"]);
        assert_eq!(event["action"]["command"], record["command"]);
    }
    assert_eq!(replay["report"]["run"], workdir.ok("verify game.jsonl --json").each("run")[0]);
}

#[test]
fn a_film_ends_at_the_command_that_the_rules_refuse() {
    let workdir = Workdir::new();
    workdir.write("game.jsonl", game(&["h2e2", "a9a5", "h0g2"]));
    let replay = replay(&workdir, "game.jsonl");
    assert_eq!(replay["report"]["verdict"], "illegal_command");
    let refused = replay["events"].as_array().unwrap().iter().map(|it| it["refusal"].is_string());
    assert_eq!(refused.collect::<Vec<_>>(), [false, false, true]);
}

#[test]
fn a_name_never_stands_in_the_markup() {
    let workdir = Workdir::new();
    workdir.write("game.jsonl", game(&[]).replace("red", "</script><b>loud"));
    let page = workdir.ok("view game.jsonl --out -").text();
    assert!(page.ends_with("</html>\n") && !page.contains("loud"));
}

#[test]
fn a_page_does_not_replace_its_log() {
    let workdir = Workdir::new();
    workdir.write("game.jsonl", game(&[]));
    assert_eq!(workdir.run("view game.jsonl --out game.jsonl").exit, 2);
    assert_eq!(workdir.read("game.jsonl"), game(&[]).into_bytes());
}
