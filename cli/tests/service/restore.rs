//! A journal that is set back to an older backup.

use std::fs;

use serde_json::json;

use crate::offline::{abandoned, played};
use crate::opened_run::setup;
use crate::process::Service;
use crate::receipts::published;
use crate::released::{SavedCopy, copy};
use crate::{each, fields, list, text};

/// Stops the service, and puts a journal that is restored with these arguments in the place of its own. The token secret
/// stays, as it does when it is given to the service.
fn restore(service: &mut Service, arguments: &str) {
    service.kill();
    let secret = service.workdir.path(".reprise/token-secret");
    let saved = service.workdir.path("token-secret");
    copy(&secret, &saved);
    fs::remove_dir_all(service.workdir.path(".reprise")).unwrap();
    service.workdir.ok(&format!("journal restore {arguments}"));
    copy(&saved, &secret);
}

#[test]
fn runs_that_were_open_in_the_backup_are_void_and_no_spent_ticket_opens_again() {
    let mut service = Service::new();
    let done = service.ticket("ann");
    let spent = service.ticket("ann");
    done.submit(abandoned(done.header()));
    let duel = service.referee("duel", &["ann", "bo"]);
    duel.step();
    let daily =
        json!({"id": "daily", "ruleset": "autobattler", "custody": "ticketed", "setup": setup()});
    service.post("/v1/challenges", daily).ok();
    service.workdir.write("old.backup", service.get("/v1/backup").body);
    spent.submit(abandoned(spent.header()));
    let later = service.ticket("ann");
    let seen = service.feed();

    service.kill();
    fs::remove_dir_all(service.workdir.path(".reprise")).unwrap();
    service.workdir.ok("journal restore old.backup");
    service.restart();

    let [spent, duel] = [spent, duel].map(|opened_run| service.opened_run(opened_run.opened));
    assert_eq!(each(&service.feed(), "status"), json!(["ended", "voided", "voided"]));
    let listed = service.workdir.ok("list --json").lines();
    assert_eq!(each(&listed, "status"), json!(["ended", "voided", "voided"]));
    assert!(listed[0]["scores"].is_array() && listed[1..].iter().all(|it| it["scores"].is_null()));
    assert_eq!(service.standing("ann", "autobattler", "ticketed"), [940, 0, 1, 0]);
    assert_eq!(service.standing("bo", "duel", "refereed"), [1000, 0, 0, 0]);
    assert_eq!(service.after(&seen[..1]).feed().len(), 2);
    service.after(&seen).get("/v1/feed?follow=false").is(409, "unknown_position");
    let attempt = json!({"challenge": "daily", "players": ["ann"]});
    service.post("/v1/runs", attempt).is(409, "challenge_closed");
    let before = service.earnings(&["ann", "bo"]);
    for (ticket, code) in [(&spent, "ticket_void"), (&later, "unknown_custody")] {
        let answer = service.submit(played(ticket.header()));
        assert_eq!(fields(&answer, "verdict code receipt"), json!(["unauthorized", code, null]));
    }
    let resign = json!({"head": duel.summary()["head"], "command": "resign", "by": 1});
    service.post(&duel.path("/events"), resign).is(409, "run_ended");
    service.get(&duel.path("/receipt")).is(409, "no_receipt");
    duel.seat(0).get(&duel.path("")).is(401, "bad_token");
    assert_eq!(service.earnings(&["ann", "bo"]), before);
    let ran = service.workdir.run("verify --all --require ticketed --json");
    assert_eq!(each(&ran.lines(), "verdict"), json!(["verified", "unauthorized", "unauthorized"]));

    // Only the runs of the backup are void, however often the service starts.
    let fresh = service.ticket("ann");
    service.restart();
    assert_eq!(service.submit(played(fresh.header()))["assurance"], "ticketed");
    assert_eq!(service.ended_runs().len(), 4);
}

#[test]
fn a_copy_of_the_folder_that_is_marked_as_restored_is_treated_alike() {
    let mut service = Service::new();
    let ticket = service.ticket("ann");
    service.kill();
    service.workdir.write(".reprise/restored", "");
    service.restart();
    let ticket = service.opened_run(ticket.opened);
    assert_eq!(ticket.submit(played(ticket.header()))["code"], "ticket_void");
    assert_eq!(service.standing("ann", "autobattler", "ticketed"), [1000, 0, 0, 0]);
}

#[test]
fn a_folder_that_is_put_back_counts_as_restored() {
    let mut service = Service::new();
    let ticket = service.ticket("ann");
    service.kill();
    let saved = SavedCopy::of(service.workdir.path(".reprise"));
    service.restart();
    let ticket = service.opened_run(ticket.opened);
    assert_eq!(ticket.submit(abandoned(ticket.header()))["verdict"], "verified");
    service.kill();

    saved.put_back();
    // Other commits may take the place of those that are lost.
    service.workdir.ok("simulate duel --runs 1 --seed 1");
    service.restart();
    let ticket = service.opened_run(ticket.opened);
    assert_eq!(ticket.submit(played(ticket.header()))["code"], "ticket_void");

    let later = service.ticket("bo");
    service.restart();
    assert_eq!(service.opened_run(later.opened).summary()["status"], "open");
}

#[test]
fn a_head_file_is_never_another_journals_or_another_file() {
    let mut live = Service::with("--head-file head");
    live.kill();
    let workdir = &live.workdir;
    copy(&workdir.path(".reprise"), &workdir.path("drill"));
    workdir.write("notes", "mine");
    let contents = || ["head", "notes"].map(|name| workdir.read(name));
    let before = contents();
    for (file, cause) in [
        ("head", "give this one another"),
        ("notes", "not a head file"),
        ("drill/head", "in the journal's folder"),
        ("notes/head", "--head-file notes/head"),
    ] {
        let ran =
            workdir.run(&format!("--journal drill serve --listen 127.0.0.1:0 --head-file {file}"));
        assert!(ran.exit == 2 && ran.err.contains(cause), "{ran:?}");
    }
    assert_eq!(contents(), before);
}

#[test]
fn the_keys_of_a_backup_are_suspended_and_its_passes_end() {
    let mut service = Service::new();
    let [leaked, honest, early] = ["admin", "backend", "viewer"].map(|it| service.with_role(it));
    let [leaked_path, honest_path, early_path] = [&leaked, &honest, &early].map(|it| it.key_path());
    let (pass, pass_id) = service.with_pass("ann");
    service.workdir.write("old.backup", service.get("/v1/backup").body);
    service.delete(&leaked_path).ok();
    service.delete(&format!("/v1/passes/{pass_id}")).ok();

    restore(&mut service, "old.backup");
    // What a command makes or resumes before the first start is not of the backup.
    service.workdir.ok(&format!("key resume {}", early_path.rsplit('/').next().unwrap()));
    let made = service.workdir.ok("key create new --role viewer").out;
    service.restart();
    for key in [&leaked, &honest] {
        service.bearing(&key.token).get("/v1/me").is(401, "key_suspended");
    }
    service.bearing(&pass.token).get("/v1/me").is(401, "pass_revoked");
    let suspended = each(list(&service.get("/v1/keys").ok()["keys"]), "suspended");
    assert_eq!(suspended, json!([false, true, true, false, false]));
    assert_eq!(service.actions("suspend_key").len(), 2);

    for _ in 0..2 {
        assert_eq!(service.post(&format!("{honest_path}/resume"), "{}").ok()["suspended"], false);
    }
    assert_eq!(service.actions("resume_key").len(), 2);
    service.delete(&leaked_path).ok();
    service.post(&format!("{leaked_path}/resume"), "{}").is(409, "key_ended");
    let (new_pass, _) = service.bearing(&honest.token).with_pass("ann");
    service.restart();
    for token in [&honest.token, &early.token, made.trim(), &new_pass.token] {
        service.bearing(token).get("/v1/me").ok();
    }
    service.bearing(&pass.token).get("/v1/me").is(401, "pass_revoked");

    // The operator can vouch for a backup, which revives nothing that had ended in it.
    service.workdir.write("new.backup", service.get("/v1/backup").body);
    restore(&mut service, "new.backup --keep-keys");
    service.restart();
    for token in [&honest.token, &new_pass.token] {
        service.bearing(token).get("/v1/me").ok();
    }
    service.bearing(&pass.token).get("/v1/me").is(401, "pass_revoked");

    restore(&mut service, "new.backup");
    service.restart();
    service.bearing(&honest.token).get("/v1/me").is(401, "key_suspended");
    service.bearing(&new_pass.token).get("/v1/me").is(401, "pass_revoked");
}

#[test]
fn a_restore_undoes_no_erasure_and_no_revocation_of_a_receipt_key() {
    let mut service = Service::with("--head-file head");
    service.workdir.write("empty.backup", service.get("/v1/backup").body);
    let receipt_of = |player: &str| {
        let ticket = service.ticket(player);
        text(&ticket.submit(abandoned(ticket.header()))["receipt"]).to_owned()
    };
    let by_leaked_key = receipt_of("annabel");
    let leaked = published(&service)[0].take();
    service.workdir.ok("receipt rotate");
    let honest = receipt_of("bo");
    service.workdir.write("old.backup", service.get("/v1/backup").body);
    service.delete("/v1/players/annabel").ok();
    service.workdir.ok(&format!("receipt revoke {}", text(&leaked)));
    assert!(!service.workdir.read("head.removals").contains("annabel"));

    // A journal that has nothing to erase leaves the list as it is.
    restore(&mut service, "empty.backup");
    service.restart();
    restore(&mut service, "old.backup");
    service.restart();
    let players = each(&service.workdir.ok("list --json").lines(), "players");
    assert_eq!(players, json!([["(erased)"], ["bo"]]));
    service.workdir.write("keys.json", service.get("/.well-known/jwks.json").body);
    let check = |receipt: &str| {
        let line = format!("receipt check {receipt} --keys keys.json --json");
        fields(&service.workdir.run(&line).lines()[0], "valid code")
    };
    assert_eq!(check(&honest), json!([true, null]));
    assert_eq!(check(&by_leaked_key), json!([false, "unknown_key"]));

    restore(&mut service, "old.backup");
    service.workdir.write("head.removals", "{");
    let ran = service.workdir.run("serve --listen 127.0.0.1:0 --head-file head");
    assert!(ran.exit == 4 && ran.err.contains("head.removals"), "{ran:?}");
}

#[test]
fn an_erasure_is_listed_while_the_service_is_stopped_and_after_damage_to_the_list() {
    let mut service = Service::new();
    for player in ["annabel", "bo"] {
        let ticket = service.ticket(player);
        ticket.submit(abandoned(ticket.header()));
    }
    service.workdir.write("old.backup", service.get("/v1/backup").body);
    service.delete("/v1/players/bo").ok();
    service.kill();
    let files = service.workdir.path("state/reprise/heads").read_dir().unwrap();
    let mut paths = files.map(|file| file.unwrap().path());
    let list = paths.find(|path| path.extension().is_some_and(|it| it == "removals")).unwrap();
    fs::write(list, "{").unwrap();
    service.workdir.ok("player erase annabel --yes");

    restore(&mut service, "old.backup");
    service.restart();
    let players = each(&service.workdir.ok("list --json").lines(), "players");
    assert_eq!(players, json!([["(erased)"], ["(erased)"]]));
}

#[test]
fn after_a_salvage_that_loses_nothing_a_player_finishes_their_run() {
    let mut service = Service::new();
    let ticket = service.ticket("ann");
    let viewer = service.with_role("viewer");
    let signing_keys = published(&service);
    let backend_key = service.token.clone();
    service.kill();
    service.workdir.ok("journal salvage --out salvaged");
    fs::rename(service.workdir.path(".reprise"), service.workdir.path("damaged")).unwrap();
    fs::rename(service.workdir.path("salvaged"), service.workdir.path(".reprise")).unwrap();
    service.restart();

    let ticket = service.opened_run(ticket.opened);
    let answer = ticket.seat(0).post("/v1/submissions", played(ticket.header())).ok();
    assert_eq!(answer["assurance"], "ticketed");
    service.bearing(&viewer.token).get("/v1/me").ok();
    assert_eq!((published(&service), &service.token), (signing_keys, &backend_key));

    // A damaged key is left behind. Without the token secret nobody could play on, so the open runs are voided.
    let open = service.ticket("bo");
    service.kill();
    service.workdir.write(".reprise/receipt-key", "damaged");
    fs::remove_file(service.workdir.path(".reprise/token-secret")).unwrap();
    fs::create_dir(service.workdir.path(".reprise/token-secret")).unwrap();
    service.workdir.ok("journal salvage --out salvaged");
    fs::remove_dir_all(service.workdir.path(".reprise")).unwrap();
    fs::rename(service.workdir.path("salvaged"), service.workdir.path(".reprise")).unwrap();
    service.restart();
    assert_eq!(service.opened_run(open.opened).summary()["status"], "voided");
}
