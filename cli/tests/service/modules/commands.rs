//! `--game`, on the commands that read logs.

use std::fs::File;

use serde_json::json;

use super::tally::{Flaw, TALLY, Tally};
use super::{header, honest_log, log, total, workdir};
use crate::{each, fields, text};

#[test]
fn a_batch_gets_its_verdicts_whatever_the_module_does() {
    let workdir = workdir(&[]);
    let header = header();
    let with = |word: &str| log(&header, json!(["add", word, "add"]), total(&header));
    let forged = log(&header, json!(["add", "add", "add"]), 99);
    let logs =
        [with("loop"), with("bomb"), with("throw"), with("dirty"), forged, honest_log(&header)];
    let ran =
        workdir.pipe("verify - --json --game tally.wasm --event-fuel 9000000", &logs.concat());
    let verdicts: Vec<_> = ran.lines().iter().map(|line| fields(line, "verdict code at")).collect();
    let expected = json!([
        ["engine_fault", "out_of_fuel", 2],
        ["engine_fault", "out_of_memory", 2],
        ["engine_fault", "trap", 2],
        ["illegal_command", "unknown_command", 2],
        ["false_claim", "claim_mismatch", null],
        ["verified", null, null],
    ]);
    assert_eq!((ran.exit, json!(verdicts)), (4, expected));
    assert_eq!(ran.lines()[5]["scores"], json!([total(&header)]));

    let explained = workdir.pipe("explain - --game tally.wasm", &with("throw"));
    assert!(explained.out.contains("no dice at tally.wat:1"), "{}", explained.out);
}

#[test]
fn a_log_is_judged_only_by_the_build_that_it_pins() {
    let workdir = workdir(&[("rebuilt.wasm", Tally { summary: "Built again", ..TALLY })]);
    workdir.ok("simulate tally --game tally.wasm --out runs");
    for (options, code) in [("", "unknown_ruleset"), ("--game rebuilt.wasm", "unknown_content")] {
        let ran = workdir.run(&format!("verify runs --json {options}"));
        assert_eq!(
            (ran.exit, fields(&ran.lines()[0], "verdict code")),
            (3, json!(["unsupported", code]))
        );
    }
    assert!(workdir.run("verify runs").err.contains("--game FILE"));
    workdir.ok("verify runs --game tally.wasm --game rebuilt.wasm");
    workdir.ok("--game tally.wasm verify runs --game rebuilt.wasm");
    assert!(!workdir.path(".reprise").exists());
}

#[test]
fn fractions_have_one_head_however_they_are_written() {
    let workdir = workdir(&[]);
    let plain = log(&header(), json!([0.1, 2, 1.5e-7]), 0);
    let dressed = plain.replace(":0.1}", ":0.10000000000000001}").replace(":2}", ":2.0}");
    let verdicts =
        workdir.pipe("verify - --json --game tally.wasm", &(plain.clone() + &dressed)).lines();
    assert_eq!(each(&verdicts, "verdict"), json!(["verified", "verified"]));
    assert_eq!(verdicts[0]["head"], verdicts[1]["head"]);

    workdir.write("plain.jsonl", plain);
    workdir.ok("export plain.jsonl --out plain.rpl --game tally.wasm");
    let again = workdir.ok("export plain.rpl --game tally.wasm").lines();
    assert_eq!(each(&again[1..4], "command"), json!([0.1, 2, 1.5e-7]));
    assert_eq!(again[4]["head"], verdicts[0]["head"]);
}

#[test]
fn every_tool_shows_a_modules_run() {
    let workdir = workdir(&[]);
    workdir.write("run.jsonl", honest_log(&header()));
    let ok = |line: &str| workdir.ok(&format!("{line} --game tally.wasm"));
    let state = ok("state run.jsonl --json").lines().remove(0);
    assert_eq!(state["state"], json!({"moves": 3, "total": total(&header())}));
    assert_eq!(
        ok("state run.jsonl --at 1 --as 0 --json").lines()[0]["legal"],
        json!([{"by": 0, "command": "add"}])
    );
    assert_eq!(ok("log run.jsonl --effects").out.matches("added").count(), 3);
    assert!(
        workdir.run("diff run.jsonl --at 1 --at 2 --game tally.wasm").out.contains("moves: 1 -> 2")
    );
    assert_eq!(ok("trace run.jsonl").out.matches(r#""name":"random","bound":3"#).count(), 3);
    assert_eq!(ok("stats run.jsonl --json").lines()[0]["effects"], json!({"added": 3}));
    assert_eq!(workdir.run("view run.jsonl --game tally.wasm --out ./tally.wasm").exit, 2);
    ok("view run.jsonl --out run.html");
    assert!(workdir.read("run.html").contains("id=\"replay\""));
}

#[test]
fn a_game_is_played_in_the_terminal_and_resumed_from_the_journal_alone() {
    let workdir = workdir(&[("blind.wasm", Tally { name: "blind", flaw: Flaw::NoView, ..TALLY })]);
    assert_eq!(workdir.pipe("play tally --game tally.wasm", "pass\nadd\nquit\n").exit, 0);
    assert_eq!(workdir.pipe("play --resume", "add\nadd\n").exit, 0);
    assert_eq!(workdir.ok("verify --all --json").lines()[0]["events"], 3);

    let blind = workdir.pipe("play blind --game blind.wasm", "");
    assert!(blind.exit == 2 && blind.err.contains("no `view`"), "{blind:?}");
    let failed = workdir.pipe("play tally", "\"throw\"\n");
    assert!(failed.exit == 4 && failed.err.contains("no dice"), "{failed:?}");
}

#[test]
fn a_file_that_is_no_game_is_refused_by_name() {
    let workdir = workdir(&[
        ("duel.wasm", Tally { name: "duel", ..TALLY }),
        ("path.wasm", Tally { name: "../up", ..TALLY }),
        ("zero.wasm", Tally { version: 0, ..TALLY }),
    ]);
    workdir.write("rules.ts", "export default {};");
    workdir.write("package.json", r#"{"name": "tally"}"#);
    workdir.write("core.wasm", b"\0asm\x01\0\0\0");
    File::create(workdir.path("huge.wasm")).unwrap().set_len((64 << 20) + 1).unwrap();
    for (file, cause) in [
        ("duel.wasm", "`duel` is reserved"),
        ("path.wasm", "its name is `../up`"),
        ("zero.wasm", "versions begin at 1"),
        ("rules.ts", "not a WebAssembly component"),
        ("package.json", "not a content pack"),
        ("core.wasm", "not a component"),
        ("huge.wasm", "limit of 64 MiB"),
        ("absent.wasm", "No such file"),
    ] {
        for line in [format!("rules --game {file}"), format!("game add tally.wasm {file}")] {
            let ran = workdir.run(&line);
            assert!(
                ran.exit == 2 && ran.err.contains(file) && ran.err.contains(cause),
                "{line}: {ran:?}"
            );
        }
    }
    assert!(!workdir.path(".reprise").exists());
    assert_eq!(
        text(&workdir.ok("rules --json --game tally.wasm").lines().last().unwrap()["summary"]),
        "Three moves"
    );
}
