//! `reprise play`, while the service holds the journal.

use serde_json::json;

use crate::process::Service;
use crate::{each, fields, text};

#[test]
fn a_run_played_in_the_terminal_is_stored_and_counts_for_nobody() {
    let mut service = Service::new();
    let unplayed = service.get("/v1/players/ann").ok();
    let ran = service.workdir.pipe("play xiangqi --player ann", "h2e2\n");
    assert_eq!(ran.exit, 0, "{}", ran.err);
    let listed = service.workdir.ok("list --json").lines().remove(0);
    let path = format!("/v1/runs/{}", text(&listed["run"]));
    assert_eq!(fields(&service.get(&path).ok(), "status custody events"), json!(["open", null, 2]));
    let resign = json!({"head": listed["head"], "command": "resign", "by": 0});
    service.post(&format!("{path}/events"), resign).is(409, "not_in_custody");

    service.restart();
    let ran = service.workdir.pipe("play --resume", "resign\n");
    assert!(ran.out.contains("Verdict: verified, 3 events"), "{}{}", ran.out, ran.err);
    let verdict = service.workdir.ok("verify --all --json").lines().remove(0);
    assert_eq!(fields(&verdict, "verdict assurance"), json!(["verified", "replayed"]));
    assert_eq!(each(&service.feed(), "run"), json!([listed["run"]]));
    assert_eq!(service.get("/v1/players/ann").ok(), unplayed);
}

#[test]
fn a_run_in_custody_is_not_played_in_the_terminal() {
    let service = Service::new();
    let duel = service.referee("duel", &["ann", "bo"]);
    let before = duel.summary();
    let ran = service.workdir.pipe(&format!("play --resume {}", text(&before["run"])), "resign\n");
    assert!(ran.exit == 2 && ran.err.contains("custody"), "{ran:?}");
    assert_eq!(service.workdir.pipe("play --resume", "resign\n").exit, 2);
    assert_eq!(duel.summary()["head"], before["head"]);
}

#[test]
fn a_restore_leaves_it_open() {
    let mut service = Service::new();
    service.workdir.pipe("play xiangqi", "h2e2\n");
    service.workdir.write("old.backup", service.get("/v1/backup").body);
    service.kill();
    std::fs::remove_dir_all(service.workdir.path(".reprise")).unwrap();
    service.workdir.ok("journal restore old.backup");
    service.restart();
    let ran = service.workdir.pipe("play --resume", "resign\n");
    assert!(ran.out.contains("Verdict: verified, 3 events"), "{}{}", ran.out, ran.err);
}
