//! A record that only states its result proves nothing, and so pays nobody.

use serde_json::json;

use crate::{Desk, game};

const BARE_WIN: &str = "[Red \"mallory\"]\n[Black \"bo\"]\n[Result \"1-0\"]\n\n1-0\n";

fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("win.pgn", BARE_WIN);
    desk
}

#[test]
fn verify_fails_it_unless_told_otherwise_and_never_scores_it() {
    let desk = desk();
    for (options, exit) in [("", 1), (" --allow-stated", 0)] {
        let ran = desk.run(&format!("verify win.pgn --json{options}"));
        let report = &ran.lines()[0];
        assert_eq!(
            json!([ran.exit, report["verdict"], report["scores"], report["unproved"]]),
            json!([exit, "stated", null, ["outcome"]])
        );
        assert_eq!(ran.text().contains("--allow-stated"), exit == 1);
    }
    assert!(desk.run("verify win.pgn").text().contains("--allow-stated"));

    desk.write("false.jsonl", game(&["h2e2"]).replace("1-0", "0-1"));
    assert_eq!(desk.run("verify win.pgn false.jsonl --allow-stated").exit, 1);
}

#[test]
fn it_meets_no_requirement() {
    let desk = desk();
    desk.ok("import win.pgn");
    for least in ["replayed", "ticketed", "refereed"] {
        let ran = desk.run(&format!("verify --all --allow-stated --require {least} --json"));
        assert_eq!((ran.exit, ran.each("code")), (1, vec![json!("low_assurance")]));
    }
}

#[test]
fn it_is_stored_converted_and_counted_but_its_receipt_is_no_pass() {
    let desk = desk();
    desk.ok("export win.pgn");
    desk.ok("stats win.pgn");
    let run = desk.ok("import win.pgn --json").each("run").remove(0);
    assert_eq!(desk.ok("list --json").each("scores"), [json!(null)]);

    desk.ok(&format!("receipt issue {} --out receipt", run.as_str().unwrap()));
    let claims = desk.ok("receipt check receipt --allow-stated --json").each("claims").remove(0);
    assert_eq!(json!([claims["verdict"], claims["scores"]]), json!(["stated", null]));
    assert_eq!(desk.run("receipt check receipt").exit, 1);
    assert_eq!(desk.run("verify win.pgn --receipt receipt").exit, 1);
}
