//! The command line, through a service that holds the journal or that `--server` names.

use serde_json::json;

use crate::offline::played;
use crate::process::{Service, Workdir};
use crate::{each, fields, lines, list, text};

/// Uses each command on a journal. `at` says where that is.
fn use_every_command(service: &Service, workdir: &Workdir, at: &str) {
    let ok = |line: &str| workdir.ok(&format!("{line} {at}"));
    let ticket = service.ticket("ann");
    let id = &ticket.id;
    let log = played(ticket.header());
    let receipt = ticket.submit(&log)["receipt"].take();

    workdir.ok("simulate duel --runs 2 --seed 1 --out logs");
    assert_eq!(each(&ok("import logs --json").lines(), "import"), json!(["new", "new"]));
    assert_eq!(each(&ok("import logs --json").lines(), "import"), json!(["already", "already"]));
    let runs = each(list(&service.get("/v1/runs").ok()["runs"]), "run");
    assert_eq!(each(&service.feed(), "run"), runs);
    assert_eq!(each(&ok("list --json").lines(), "run"), runs);
    assert_eq!(each(&ok("list --player ann --json").lines(), "run"), json!([id]));
    assert_eq!(ok(&format!("export {id:.10} --format jsonl")).out, log);
    assert_eq!(ok("stats --all --json").lines()[0]["runs"], 3);
    let state = ok(&format!("state {id} --at 1 --json")).lines();
    assert_eq!(state[0]["hash"], lines(&log)[1]["state"]);

    let verdicts = ok("verify --all --json").lines();
    assert_eq!(each(&verdicts, "assurance"), json!(["ticketed", "replayed", "replayed"]));
    for (least, passing) in [("ticketed", 1), ("refereed", 0)] {
        let ran = workdir.run(&format!("verify --all --require {least} --json {at}"));
        let codes = each(&ran.lines()[passing..], "code");
        assert_eq!((ran.exit, codes), (1, json!(vec!["low_assurance"; 3 - passing])));
    }

    assert_eq!(ok(&format!("receipt issue {id}")).out.trim(), receipt);
    let keys = ok("receipt rotate").out;
    let published = service.get("/.well-known/jwks.json").ok();
    assert_eq!(serde_json::from_str::<serde_json::Value>(&keys).unwrap(), published);
    assert_eq!(list(&published["keys"]).len(), 2);
    let renewed = service.get(&ticket.path("/receipt")).ok()["receipt"].take();
    assert_ne!(renewed, receipt);
    for receipt in [receipt, renewed] {
        ok(&format!("receipt check {}", text(&receipt)));
    }

    let first = service.get("/healthz").ok();
    assert_eq!(ok("journal check --json").lines()[0]["head"], first["head"]);
    ok("journal backup --out whole.backup");
    service.referee("duel", &["ann", "bo"]).step();
    ok(&format!("journal backup --out rest.backup --since {}", first["commit"]));
    let restored =
        workdir.ok("journal restore whole.backup rest.backup --journal copy --json").lines();
    assert_eq!(fields(&restored[0], "head runs"), json!([service.get("/healthz").ok()["head"], 4]));
}

#[test]
fn commands_on_a_served_journal_go_through_the_service() {
    let service = Service::new();
    use_every_command(&service, &service.workdir, "");
    let before = service.feed().len();
    service.workdir.ok("simulate autobattler --runs 2 --seed 1");
    assert_eq!(each(&service.feed()[before..], "assurance"), json!(["replayed", "replayed"]));
}

#[test]
fn commands_reach_a_remote_service_and_make_no_journal() {
    let service = Service::new();
    let workdir = Workdir::new(Some(&service.token));
    let at = format!("--server {}", service.url);
    use_every_command(&service, &workdir, &at);
    assert!(!workdir.path(".reprise").exists());
    for (token, hint) in
        [(None, "REPRISE_TOKEN"), (Some("a-guess-that-is-long-enough"), "bad_token")]
    {
        let ran = Workdir::new(token).run(&format!("list {at}"));
        assert!(ran.exit == 2 && ran.err.contains(hint), "{ran:?}");
    }
}

#[test]
fn simulate_plays_refereed_runs_on_a_server() {
    let service = Service::new();
    let workdir = Workdir::new(Some(&service.token));
    for (ruleset, runs) in [("autobattler", 2), ("duel", 3)] {
        let line =
            format!("simulate {ruleset} --runs {runs} --seed 1 --json --server {}", service.url);
        let played = workdir.ok(&line).lines();
        assert_eq!(played.len(), runs);
        for run in played {
            let stored = service.get(&format!("/v1/runs/{}", text(&run["run"]))).ok();
            assert_eq!(stored["assurance"], "refereed");
            assert_eq!(fields(&stored, "events head outcome"), fields(&run, "events head outcome"));
        }
        assert_eq!(service.standing("bot1", ruleset, "refereed")[1..], [runs as i64, 0, 0]);
    }
}

#[test]
fn import_does_not_end_a_run_in_custody() {
    let service = Service::new();
    let ticket = service.ticket("ann");
    let log = played(ticket.header());
    let before = service.get("/v1/players/ann").ok();
    service.workdir.write("run.jsonl", &log);
    let ran = service.workdir.run("import run.jsonl --json");
    assert_eq!((ran.exit, each(&ran.lines(), "import")), (1, json!(["refused"])));
    assert_eq!(service.get("/v1/players/ann").ok(), before);
    assert_eq!(ticket.submit(&log)["assurance"], "ticketed");
}

#[test]
fn a_journal_has_one_service_and_is_used_directly_once_that_is_killed() {
    let mut service = Service::new();
    let ticket = service.ticket("ann");
    let second = service.workdir.run("serve --listen 127.0.0.1:0");
    assert!(second.exit == 4 && second.err.contains(&service.url), "{second:?}");
    service.kill();
    assert_eq!(each(&service.workdir.ok("list --json").lines(), "run"), json!([ticket.id]));
}
