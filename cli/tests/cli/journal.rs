//! Commands that use the journal.

use crate::{Workdir, game};

#[test]
fn the_demo_leaves_a_folder_with_other_files_alone() {
    let workdir = Workdir::new();
    workdir.write("run.html", "mine");
    let ran = workdir.run("demo --out .");
    assert!(ran.exit == 2 && ran.err.contains("new or empty folder"), "{ran:?}");
    assert_eq!(
        (workdir.read("run.html"), workdir.path("journal").exists()),
        (b"mine".to_vec(), false)
    );
}

#[test]
fn the_demo_catches_its_forgeries_and_can_be_run_twice() {
    let workdir = Workdir::new();
    assert!(workdir.ok("demo").text().contains("illegal purchase"));
    let reports: Vec<_> =
        workdir.ok("demo --json").each("report").into_iter().filter(|it| !it.is_null()).collect();
    let each = |key: &str| reports.iter().map(|report| report[key].clone()).collect::<Vec<_>>();
    assert_eq!(each("verdict"), ["tampered", "illegal_command", "false_claim"]);
    assert_eq!(each("code")[1], "not_enough_gold");
    assert!(each("at")[..2].iter().all(|at| at.is_u64()));
    assert!(workdir.read("reprise-demo/run.html").starts_with(b"<!doctype html>"));
    assert!(!workdir.path(".reprise").exists());
}

#[test]
fn a_run_is_stored_once_and_has_one_continuation() {
    let workdir = Workdir::new();
    workdir.write("first.jsonl", game(&["h2e2"]));
    assert_eq!(
        workdir.ok("import first.jsonl first.jsonl --json").each("import"),
        ["new", "already"]
    );
    assert_eq!(workdir.ok("import first.jsonl --json").each("import"), ["already"]);

    workdir.write("other.jsonl", game(&["b2e2"]));
    let ran = workdir.run("import other.jsonl --json");
    assert_eq!((ran.exit, ran.each("code")), (1, vec!["other_continuation".into()]));
    assert!(ran.text().contains("nonce"));
    assert_eq!(workdir.ok("export --all").out, workdir.ok("export first.jsonl").out);

    workdir.write("other.jsonl", game(&["b2e2"]).replace(r#""setup""#, r#""nonce":"2","setup""#));
    assert_eq!(workdir.ok("import other.jsonl --json").each("import"), ["new"]);
}

#[test]
fn a_log_that_fails_is_not_stored() {
    let workdir = Workdir::new();
    workdir.write("mixed.jsonl", game(&["h2e2"]).replace("1-0", "0-1") + &game(&["b2e2"]));
    let ran = workdir.run("import mixed.jsonl --json");
    assert_eq!(ran.exit, 1);
    assert_eq!(ran.each("import"), ["refused", "new"]);
    assert_eq!(workdir.ok("list --json").each("head"), ran.each("head")[1..]);
}

#[test]
fn runs_are_listed_found_by_prefix_and_verified() {
    let workdir = Workdir::new();
    let games =
        workdir.ok("simulate xiangqi --runs 600 --player ann --player bob --json").each("run");
    let runs = workdir.ok("simulate autobattler --runs 2 --player ann --json").each("run");
    assert_eq!(workdir.ok("list --json --ruleset autobattler").each("run"), runs);
    assert_eq!(workdir.ok("list --json --player bob").each("run"), games);
    assert_eq!(
        workdir.ok("list --json --player ann --after 599 --limit 2").each("number"),
        [600, 601]
    );

    let all = workdir.ok("verify --all --json");
    assert_eq!(all.each("run"), [games, runs.clone()].concat());
    assert!(all.each("accepted_at").iter().all(|time| time.as_str().unwrap().ends_with('Z')));

    let prefix = &runs[1].as_str().unwrap()[..10];
    let events = workdir.ok(&format!("log {prefix} --json")).each("state");
    assert_eq!(workdir.ok(&format!("state {prefix} --at 4 --json")).each("hash"), events[3..4]);
    assert_eq!(workdir.run("verify a").exit, 2, "the prefix is ambiguous");
    assert_eq!(workdir.run("verify 0123456789abcdef").exit, 2);
}

#[test]
fn reading_makes_no_journal() {
    let workdir = Workdir::new();
    for line in ["list", "verify --all", "log abc123"] {
        let ran = workdir.run(line);
        assert!(ran.exit == 4 && ran.err.contains(".reprise"), "{ran:?}");
    }
    assert!(!workdir.path(".reprise").exists());
}

#[test]
fn a_refused_log_is_kept_as_evidence_as_it_came() {
    let workdir = Workdir::new();
    let lie = game(&["h2e2"]).replace("1-0", "0-1");
    let other = game(&["b2e2"]);
    workdir.write("logs.jsonl", game(&["h2e2"]) + &lie + &other + &lie);
    assert_eq!(workdir.run("import logs.jsonl missing.rpl").exit, 4);
    assert_eq!(workdir.ok("list --json").each("verdict"), ["verified"]);
    assert_eq!(
        workdir.ok("journal evidence --json").each("code"),
        ["claim_mismatch", "other_continuation"]
    );
    assert_eq!([1, 2].map(|it| workdir.ok(&format!("journal evidence {it}")).text()), [lie, other]);
    assert_eq!(workdir.run("journal evidence 3").exit, 2);
}

#[test]
fn a_journal_is_checked_backed_up_restored_and_salvaged_to_one_head() {
    let workdir = Workdir::new();
    let head = |line: &str| {
        workdir.ok(&format!("{line} --json")).each("head")[0].as_str().unwrap().to_owned()
    };
    workdir.ok("simulate xiangqi --runs 3");
    let first = head("journal backup --out whole.rpb");
    workdir.ok("simulate duel --runs 3");
    let second = head(&format!("journal backup --since {first} --out later.rpb"));
    assert_eq!(head(&format!("journal check --expect {first}")), second);

    assert_eq!(head("--journal copy journal restore whole.rpb"), first);
    let behind = workdir.run(&format!("--journal copy journal check --expect {second}"));
    assert!(behind.exit == 4 && behind.err.contains("has no commit with the head"));
    assert_eq!(head("--journal copy journal restore later.rpb"), second);
    assert_eq!(head("journal salvage --out salvaged"), second);
    let piped = workdir
        .pipe("--journal piped journal restore -", &workdir.ok("journal backup --out -").out);
    assert!(piped.text().contains(&second));
    assert_eq!(
        workdir.ok("--journal copy verify --all --json").out,
        workdir.ok("verify --all --json").out
    );

    for line in [
        "journal backup --out whole.rpb",
        "journal restore whole.rpb",
        "journal salvage --out copy",
    ] {
        let ran = workdir.run(line);
        assert!(ran.exit == 2 && ran.err.contains("nothing is overwritten"), "{ran:?}");
    }
}

#[test]
fn the_journals_own_files_and_stray_files_are_left_alone() {
    let workdir = Workdir::new();
    let run = workdir.ok("simulate duel --json").each("run")[0].as_str().unwrap().to_owned();
    workdir.write("secret", "hunter2");
    workdir.ok(&format!("receipt issue {run} --out receipt"));
    workdir.ok(&format!("receipt issue {run} --out receipt"));
    for line in [
        "import .reprise/receipt-key".to_owned(),
        "export --all --out .reprise/store/db".to_owned(),
        format!("receipt issue {run} --out .reprise/head"),
        format!("receipt issue {run} --out secret"),
    ] {
        assert_eq!(workdir.run(&line).exit, 2, "{line}");
    }
    assert_eq!(
        (workdir.run("import secret").exit, workdir.read("secret")),
        (3, b"hunter2".to_vec())
    );
    assert_eq!(workdir.ok("journal check --json").each("rejections"), [0]);
}
