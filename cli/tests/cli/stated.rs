//! A record that only states its result proves nothing, and so pays nobody.

use serde_json::json;

use crate::{Workdir, game};

const BARE_WIN: &str = "[Red \"mallory\"]\n[Black \"bo\"]\n[Result \"1-0\"]\n\n1-0\n";

fn workdir() -> Workdir {
    let workdir = Workdir::new();
    workdir.write("win.pgn", BARE_WIN);
    workdir
}

#[test]
fn verify_fails_it_unless_told_otherwise_and_never_scores_it() {
    let workdir = workdir();
    for (options, exit) in [("", 1), (" --allow-stated", 0)] {
        let ran = workdir.run(&format!("verify win.pgn --json{options}"));
        let report = &ran.lines()[0];
        assert_eq!(
            json!([ran.exit, report["verdict"], report["scores"], report["unproved"]]),
            json!([exit, "stated", null, ["outcome"]])
        );
        assert_eq!(ran.text().contains("--allow-stated"), exit == 1);
    }
    assert!(workdir.run("verify win.pgn").text().contains("--allow-stated"));

    workdir.write("false.jsonl", game(&["h2e2"]).replace("1-0", "0-1"));
    assert_eq!(workdir.run("verify win.pgn false.jsonl --allow-stated").exit, 1);
}

#[test]
fn it_meets_no_requirement() {
    let workdir = workdir();
    workdir.ok("import win.pgn");
    for least in ["replayed", "ticketed", "refereed"] {
        let ran = workdir.run(&format!("verify --all --allow-stated --require {least} --json"));
        assert_eq!((ran.exit, ran.each("code")), (1, vec![json!("low_assurance")]));
    }
}

#[test]
fn it_is_stored_converted_and_counted_but_its_receipt_is_no_pass() {
    let workdir = workdir();
    workdir.ok("export win.pgn");
    workdir.ok("stats win.pgn");
    let run = workdir.ok("import win.pgn --json").each("run").remove(0);
    assert_eq!(workdir.ok("list --json").each("scores"), [json!(null)]);

    workdir.ok(&format!("receipt issue {} --out receipt", run.as_str().unwrap()));
    let claims = workdir.ok("receipt check receipt --allow-stated --json").each("claims").remove(0);
    assert_eq!(json!([claims["verdict"], claims["scores"]]), json!(["stated", null]));
    assert_eq!(workdir.run("receipt check receipt").exit, 1);
    assert_eq!(workdir.run("verify win.pgn --receipt receipt").exit, 1);
}
