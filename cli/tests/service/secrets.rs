//! Weak keys are refused, and live seeds stay out of files.

use std::os::unix::fs::PermissionsExt;

use serde_json::json;

use crate::launch::refusal;
use crate::opened_run::setup;
use crate::process::{Service, Workdir};

#[test]
fn a_key_under_16_characters_is_refused_before_anything_is_made() {
    let workdir = Workdir::new(Some("fifteen-letters"));
    let ran = refusal(&mut workdir.command("serve --listen 127.0.0.1:0"));
    assert!(ran.exit == 2 && ran.err.contains("openssl rand -hex 32"), "{ran:?}");
    assert!(!ran.err.contains("fifteen-letters") && !workdir.path(".reprise").exists());
    Service::on(Workdir::new(Some("sixteen-letters!")), "").get("/v1/runs").ok();

    let mut service = Service::new();
    service.kill();
    service.workdir.write(".reprise/backend-key", "a\n");
    let ran = refusal(&mut service.workdir.command("serve --listen 127.0.0.1:0"));
    assert!(ran.exit == 4 && ran.err.contains("fewer than 16"), "{ran:?}");
}

#[test]
fn a_live_seed_is_written_only_on_request_and_then_for_its_owner_alone() {
    let mut service = Service::new();
    let live = service.referee("duel", &["ann", "bo"]);
    let challenge =
        json!({"id": "daily", "ruleset": "autobattler", "custody": "refereed", "setup": setup()});
    assert_eq!(service.post("/v1/challenges", challenge).status, 201);
    let attempt = service.open(json!({"challenge": "daily", "players": ["ann"]}));
    attempt.give(0, json!("abandon")).ok();
    let ended = service.referee("xiangqi", &["ann", "bo"]);
    ended.give(0, json!("resign")).ok();

    // First through the service, and then from the journal's folder.
    for is_served in [true, false] {
        if !is_served {
            service.kill();
        }
        let workdir = &service.workdir;
        for command in ["export", "view", "trace"] {
            for run in [&live.id, &attempt.id] {
                let ran = workdir.run(&format!("{command} {run} --out file"));
                assert!(ran.exit == 2 && ran.err.contains("--include-live"), "{ran:?}");
                assert!(!workdir.path("file").exists());
                workdir.ok(&format!("{command} {run} --include-live --out file"));
                assert_eq!(workdir.path("file").metadata().unwrap().permissions().mode() & 0o77, 0);
                std::fs::remove_file(workdir.path("file")).unwrap();
            }
            workdir.ok(&format!("{command} {} --out ended", ended.id));
        }
        assert_eq!(workdir.run(&format!("explain {} --out file", live.id)).exit, 2);
        assert_eq!(workdir.run(&format!("fixtures add {}", attempt.id)).exit, 2);

        let all = workdir.ok("export --all");
        assert_eq!(all.out.matches("\"seed\"").count(), 1);
        assert!(all.err.contains("left out 2 runs"), "{all:?}");
        assert_eq!(workdir.ok("export --all --include-live").out.matches("\"seed\"").count(), 3);
    }
}
