//! No command passes a stranger's escapes on to the terminal.

use serde_json::json;

use crate::{Workdir, game};

/// Clears the screen in two ways, sets the title, rings, returns, and turns the text around.
const NASTY: &str = "EVIL\u{1b}[2J\u{9b}2J\u{1b}]0;x\u{7}\r\u{7f}\u{202e}\u{2066}</script>";

/// Runs each line, for people and with `--json`. One of them must quote the text, as text.
#[track_caller]
fn check(workdir: &Workdir, lines: &[&str]) {
    for line in lines {
        let [plain, json] = ["", "--json "].map(|form| {
            let ran = workdir.run(&format!("{form}{line}"));
            ran.text() + &ran.err
        });
        assert!(plain.contains("EVIL") || json.contains("EVIL"), "{line:?}: {plain}{json}");
        let is_raw = |it: char| NASTY.contains(it) && !it.is_ascii_graphic();
        assert!(!plain.contains(is_raw) && !json.contains(is_raw), "{line:?}: {plain:?} {json:?}");
    }
}

fn named() -> String {
    let labels = json!({NASTY: NASTY});
    let players = format!(r#"{}, "black"],"labels":{labels}"#, json!(NASTY));
    game(&["h2e2"]).replace(r#""red","black"]"#, &players)
}

#[test]
fn names_and_labels_stay_text() {
    let workdir = Workdir::new();
    workdir.write("a.jsonl", named());
    workdir.write("b.jsonl", game(&["h2e2"]));
    let report = workdir.ok("import a.jsonl --json").lines().remove(0);
    assert_eq!((&report["players"][0], &report["labels"][NASTY]), (&json!(NASTY), &json!(NASTY)));
    workdir.ok(&format!("receipt issue {} --out r.jwt", report["run"].as_str().unwrap()));
    let play = format!("play xiangqi --player {NASTY}");
    check(&workdir, &["verify a.jsonl", "import a.jsonl", "list", "verify --all", "log a.jsonl"]);
    check(&workdir, &["diff a.jsonl b.jsonl", "receipt check r.jwt"]);

    let shown = workdir.pipe(&play, format!("h2e2\n{NASTY}\nmore\n").as_bytes()).text();
    assert!(
        shown.contains(r"EVIL\u{1b}[2J") && !shown.contains(['\u{1b}', '\u{202e}']),
        "{shown:?}"
    );
}

#[test]
fn what_a_rejected_log_holds_stays_text() {
    let workdir = Workdir::new();
    let good = game(&["h2e2"]);
    let nasty = json!(NASTY).to_string();
    workdir.write("ruleset.jsonl", good.replace(r#""xiangqi""#, &nasty));
    workdir.write("key.jsonl", good.replace("{}", &format!("{{{nasty}:1}}")));
    workdir.write("command.jsonl", good.replace(r#""resign""#, &nasty));
    for file in ["ruleset", "key", "command"] {
        for command in ["verify", "import", "explain", "log", "state", "stats", "trace", "export"] {
            check(&workdir, &[&format!("{command} {file}.jsonl")]);
        }
    }
    workdir.write("claim.jsonl", good.replace(r#""resignation""#, &nasty));
    check(&workdir, &["verify claim.jsonl", "explain claim.jsonl", "journal evidence"]);
}

#[test]
fn the_tags_and_moves_of_a_record_stay_text() {
    let workdir = Workdir::new();
    let tag = NASTY.replace(['\r', ']'], "");
    workdir.write("tags.pgn", format!("[Red \"{tag}\"]\n[Event \"{tag}\"]\n\n1. h2e2 1-0\n"));
    workdir.write("moves.pgn", format!("[Event \"x\"]\n\n1. {tag} 1-0\n"));
    check(&workdir, &["verify tags.pgn", "import tags.pgn", "list"]);
    check(&workdir, &["verify moves.pgn", "explain moves.pgn"]);
}

#[cfg(unix)]
#[test]
fn file_names_and_arguments_stay_text() {
    let workdir = Workdir::new();
    let name = NASTY.replace('/', "");
    workdir.write(&format!("logs/{name}.jsonl"), game(&["a0a9"]));
    workdir.ok("rules autobattler --out content");
    check(&workdir, &["verify logs", "import logs", "stats logs"]);
    check(&workdir, &["check xiangqi logs", "impact logs --content content"]);
    for command in
        ["verify", "verify --", "rules", "list", "log", "fixtures check", "play --resume"]
    {
        let gap = if command.ends_with("--") { "" } else { " " };
        check(&workdir, &[&format!("{command}{gap}{name}")]);
    }
}
