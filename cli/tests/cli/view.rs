//! `reprise view`. What the page shows is tested in a browser.

use serde_json::Value;

use crate::{Desk, game};

fn film(desk: &Desk, log: &str) -> Value {
    desk.ok(&format!("view {log} --out film.json"));
    serde_json::from_slice(&desk.read("film.json")).unwrap()
}

#[test]
fn a_film_has_the_hashes_that_the_log_records() {
    let desk = Desk::new();
    desk.write("game.jsonl", game(&["h2e2", "h9g7"]));
    let film = film(&desk, "game.jsonl");
    let records = desk.ok("export game.jsonl").lines();
    let events = film["events"].as_array().unwrap();
    assert_eq!(events.len(), 4);
    for (event, record) in events.iter().zip(&records).skip(1) {
        assert_eq!(event["hash"], record["state"]);
        assert_eq!(event["action"]["command"], record["command"]);
    }
    assert_eq!(film["report"]["run"], desk.ok("verify game.jsonl --json").each("run")[0]);
}

#[test]
fn a_film_ends_at_the_command_that_the_rules_refuse() {
    let desk = Desk::new();
    desk.write("game.jsonl", game(&["h2e2", "a9a5", "h0g2"]));
    let film = film(&desk, "game.jsonl");
    assert_eq!(film["report"]["verdict"], "illegal_command");
    let refused = film["events"].as_array().unwrap().iter().map(|it| it["refusal"].is_string());
    assert_eq!(refused.collect::<Vec<_>>(), [false, false, true]);
}

#[test]
fn a_name_never_stands_in_the_markup() {
    let desk = Desk::new();
    desk.write("game.jsonl", game(&[]).replace("red", "</script><b>loud"));
    let page = desk.ok("view game.jsonl --out -").text();
    assert!(page.ends_with("</html>\n") && !page.contains("loud"));
}

#[test]
fn a_page_does_not_replace_its_log() {
    let desk = Desk::new();
    desk.write("game.jsonl", game(&[]));
    assert_eq!(desk.run("view game.jsonl --out game.jsonl").exit, 2);
    assert_eq!(desk.read("game.jsonl"), game(&[]).into_bytes());
}
