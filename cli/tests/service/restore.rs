//! A journal that is set back to an older backup.

use std::fs;

use serde_json::json;

use crate::offline::{abandoned, played};
use crate::opened_run::setup;
use crate::process::Service;
use crate::released::{SavedCopy, copy};
use crate::{each, fields};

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
