//! Commands that are given only files.

use serde_json::json;

use crate::{Workdir, game};

#[test]
fn a_batch_judges_every_input_in_order_and_exits_with_its_highest_code() {
    let workdir = Workdir::new();
    workdir.write("logs/a.jsonl", game(&["h2e2"]) + &game(&["h2e2", "a9a4"]));
    workdir.write("logs/b.RPL", game(&["h2e2"]));
    workdir.write("logs/notes.txt", "no log");
    let ran = workdir.run("verify logs --json");
    assert_eq!(ran.each("verdict"), ["verified", "illegal_command", "verified"]);
    assert_eq!(ran.each("index"), [0, 1, 0]);
    assert_eq!((ran.exit, &ran.lines()[1]["at"]), (1, &json!(2)));
    assert_eq!(ran.err, "3 logs: 2 verified, 1 illegal_command; 1 other file skipped\n");

    workdir.write("logs/deeper/c.rpl", "");
    assert_eq!(workdir.run("verify logs").exit, 3);
    let ran = workdir.run("verify missing.rpl logs/b.RPL --json");
    assert_eq!((ran.exit, ran.each("verdict")), (4, vec![json!("verified")]));
    assert!(ran.err.ends_with("1 log: 1 verified; 1 input could not be read\n"), "{ran:?}");
    assert!(!workdir.path(".reprise").exists());
}

#[test]
fn a_missing_file_is_an_error_in_every_command_and_gets_no_verdict() {
    let workdir = Workdir::new();
    workdir.ok("rules autobattler --out patch");
    for command in [
        "verify",
        "import",
        "export",
        "stats",
        "log",
        "state",
        "explain",
        "trace",
        "view --out page.html",
        "check xiangqi",
        "fixtures add",
        "impact --content patch",
    ] {
        let ran = workdir.run(&format!("{command} missing.rpl"));
        assert_eq!(ran.exit, 4, "{command}: {ran:?}");
        assert!(ran.err.starts_with("error: cannot read missing.rpl: "), "{command}: {ran:?}");
        assert!(!(ran.text() + &ran.err).contains("malformed"), "{command}: {ran:?}");
    }
}

#[test]
fn verdicts_read_well() {
    let workdir = Workdir::new();
    let lie = game(&["h2e2"]).replace("1-0", "0-1");
    let input = game(&["h2e2"]) + &game(&["b0b2"]) + &lie;
    insta::assert_snapshot!(workdir.pipe("verify -", input.as_bytes()).text());
    insta::assert_snapshot!(workdir.pipe("verify - --json", lie.as_bytes()).text());
}

#[test]
fn wrong_use_exits_2_and_says_why() {
    let workdir = Workdir::new();
    workdir.write("empty/notes.txt", "");
    workdir.write("a.jsonl", game(&["h2e2"]));
    for (line, cause) in [
        ("verify", "required"),
        ("verify empty", "no logs found"),
        ("verify a.jsonl --jobs 0", "--jobs"),
        ("simulate xianqi", "did you mean `xiangqi`?"),
        ("rules chess", "no ruleset `chess`"),
        (r#"simulate autobattler --setup {"faction":"ordre"}"#, "did you mean `order`?"),
        (r#"simulate autobattler --setup {"factoin":"order"}"#, "unknown field `factoin`"),
        ("simulate xiangqi --player solo", "takes 2 players"),
        ("state a.jsonl --at 3", "there is no event 3: the log has 2"),
        ("state a.jsonl --index 1", "holds 1 log"),
        ("state a.jsonl --as rde", "did you mean `red`?"),
        ("export a.jsonl --out ./a.jsonl", "is an input"),
    ] {
        let ran = workdir.run(line);
        assert!(ran.exit == 2 && ran.out.is_empty() && ran.err.contains(cause), "{line}: {ran:?}");
    }
    assert!(!workdir.path(".reprise").exists());
}

#[test]
fn the_same_seed_gives_the_same_files_whatever_the_jobs() {
    let workdir = Workdir::new();
    for ruleset in workdir.ok("rules --json").each("ruleset") {
        let files = |options: &str, folder: &str| {
            let ruleset = ruleset.as_str().unwrap();
            let ran =
                workdir.ok(&format!("simulate {ruleset} --runs 8 {options} --out {folder} --json"));
            let named =
                |path: &str| (path.strip_prefix(folder).unwrap().to_owned(), workdir.read(path));
            ran.each("file").iter().map(|path| named(path.as_str().unwrap())).collect::<Vec<_>>()
        };
        let first = files("--seed 7 --jobs 1", "a");
        assert_eq!(first.len(), 8);
        assert_eq!(files("--seed 7 --jobs 3", "b"), first);
        assert_ne!(files("--seed 8", "c"), first);
    }
}

#[test]
fn binary_to_text_to_binary_gives_the_same_bytes() {
    let workdir = Workdir::new();
    for ruleset in workdir.ok("rules --json").each("ruleset") {
        let ran = workdir.ok(&format!("simulate {} --out runs --json", ruleset.as_str().unwrap()));
        let file = ran.each("file")[0].as_str().unwrap().to_owned();
        workdir.ok(&format!("export {file} --format jsonl --out text"));
        assert!(workdir.read("text").starts_with(br#"{"reprise":1,"#));
        assert_eq!(workdir.ok("export text --format rpl").out, workdir.read(&file));
    }
}

#[test]
fn export_fills_in_hashes_and_launders_nothing() {
    let workdir = Workdir::new();
    workdir.write("bare.jsonl", game(&["h2e2"]));
    let full = workdir.ok("export bare.jsonl").text();
    assert_eq!(full.matches(r#""state":"#).count(), 2);

    for (forged, verdict) in
        [(full.replace("red", "eve"), "tampered"), (full.replace("1-0", "0-1"), "false_claim")]
    {
        workdir.write("forged.jsonl", forged);
        assert!(workdir.ok("export forged.jsonl --out forged.rpl").err.contains(verdict));
        assert_eq!(workdir.run("verify forged.rpl --json").each("verdict"), [verdict]);
    }

    workdir.write("illegal.jsonl", game(&["b0b2"]));
    workdir.write("kept.rpl", "precious");
    assert_eq!(workdir.run("export illegal.jsonl --out kept.rpl").exit, 1);
    assert_eq!(workdir.read("kept.rpl"), b"precious");
}

#[test]
fn state_and_log_show_the_good_part_of_a_bad_log() {
    let workdir = Workdir::new();
    workdir.write("bad.jsonl", game(&["h2e2", "a9a4"]));
    let start = &workdir.ok("state bad.jsonl --at 0 --json").lines()[0];
    assert_eq!(
        start["legal"].as_array().unwrap().len(),
        44 + 2,
        "the moves, a resignation and an offer"
    );
    assert!(
        start["legal"].as_array().unwrap().contains(&json!({"by": 0, "command": {"move": "h2e2"}}))
    );
    assert_eq!(workdir.ok("state bad.jsonl --at 0 --as black --json").each("legal"), [json!([])]);
    insta::assert_snapshot!(workdir.ok("state bad.jsonl --at 1").text());

    let ran = workdir.run("state bad.jsonl --at 2");
    assert!(ran.exit == 1 && ran.err.contains("the rules refuse event 2"), "{ran:?}");
    assert_eq!(workdir.ok("log bad.jsonl --json").each("event"), [1, 2, 3]);
}

#[test]
fn names_cannot_drive_the_terminal() {
    let ran = Workdir::new().pipe("log -", game(&["h2e2"]).replace("red", r"\u001b[2J").as_bytes());
    assert!(ran.text().contains(r"\u{1b}[2J") && !ran.out.contains(&0x1b));
}

#[test]
fn rules_shows_content_and_schemas() {
    let rules = &Workdir::new().ok("rules autobattler --json").lines()[0];
    assert_eq!(rules["catalogue"]["board"]["width"], 8);
    assert_eq!(rules["schemas"]["setup"]["required"], json!(["faction", "leader"]));
}
