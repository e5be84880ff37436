//! A planned move of a journal to another folder.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use serde_json::{Value, json};

use crate::launch::refusal;
use crate::offline::{abandoned, played};
use crate::opened_run::setup;
use crate::process::{Ran, Service, Workdir};
use crate::{each, fields, list, text};

const DUEL: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../fixtures/duel-bot-1.rpl");

#[track_caller]
fn assert_refused(ran: Ran, exit: i32, words: &str) {
    assert!(ran.exit == exit && ran.err.contains(words), "{ran:?}");
}

/// Stops the service, and gives another machine that has the backup of its move.
fn move_out(service: &mut Service) -> Workdir {
    service.signal("TERM");
    assert_eq!(service.exit_code(), Some(0));
    service.workdir.ok("journal backup --move --out move.backup --reason larger-disk");
    let elsewhere = Workdir::new(None);
    fs::copy(service.workdir.path("move.backup"), elsewhere.path("move.backup")).unwrap();
    elsewhere
}

fn trail(service: &Service) -> Value {
    let actions = service.get("/v1/audit").ok();
    let moves =
        list(&actions["actions"]).iter().filter(|it| text(&it["action"]).ends_with("_move"));
    moves.map(|it| fields(it, "action reason")).collect()
}

#[test]
fn after_a_move_all_that_was_open_goes_on() {
    let mut old = Service::new();
    let done = old.ticket("ann");
    let receipt = done.submit(abandoned(done.header()))["receipt"].take();
    let ticket = old.ticket("bo");
    let duel = old.referee("duel", &["ann", "bo"]);
    duel.step();
    let daily = json!({
        "id": "daily", "ruleset": "autobattler", "custody": "refereed", "setup": setup(), "repeat": "daily",
    });
    let daily = old.post("/v1/challenges", daily).ok();
    let attempt = old.open(json!({"challenge": "daily", "players": ["cy"]}));
    let pass = old.post("/v1/passes", json!({"player": "di", "ruleset": "autobattler"})).ok();
    let keys = old.get("/.well-known/jwks.json").ok();
    let seen = old.feed();
    let before = old.earnings(&["ann", "bo", "cy"]);

    let elsewhere = move_out(&mut old);
    elsewhere.ok("journal restore move.backup --move");
    for file in [old.workdir.path("move.backup"), elsewhere.path(".reprise/token-secret")] {
        assert_eq!(file.metadata().unwrap().permissions().mode() & 0o077, 0);
    }
    let new = Service::on(elsewhere, "");
    assert_eq!(new.token, old.token);
    assert_eq!(new.earnings(&["ann", "bo", "cy"]), before);
    assert!(new.after(&seen).feed().is_empty());
    assert_eq!(new.get("/.well-known/jwks.json").ok(), keys);
    assert_eq!(new.get(&done.path("/receipt")).ok()["receipt"], receipt);
    assert_eq!(trail(&new), json!([["begin_move", "larger-disk"], ["finish_move", null]]));

    let [ticket, duel, attempt] = [ticket, duel, attempt].map(|it| new.opened_run(it.opened));
    assert_eq!(ticket.submit(played(ticket.header()))["assurance"], "ticketed");
    duel.step();
    attempt.give(0, json!("abandon")).ok();
    attempt.seat(0).get(&attempt.path("/log")).is(403, "withheld");
    let board = new.get("/v1/challenges/daily/leaderboard").ok();
    assert_eq!(fields(&board["challenge"], "status seed"), json!(["open", null]));
    assert_eq!(fields(&board, "challenge total"), json!([daily, 1]));
    assert_eq!(new.bearing(text(&pass["pass"])).get("/v1/me").ok()["player"], "di");
}

#[test]
fn the_folder_that_is_left_behind_takes_no_writes_until_the_move_is_cancelled() {
    let mut old = Service::new();
    let ticket = old.ticket("ann");
    assert_refused(old.workdir.run("journal backup --move --out move.backup"), 2, "to be stopped");
    old.kill();
    // A move that cannot begin leaves no fence.
    assert_ne!(old.workdir.run("journal backup --move --out missing/move.backup").exit, 0);
    assert_refused(old.workdir.run("journal cancel-move"), 2, "has not moved");
    old.restart();

    move_out(&mut old);
    let workdir = &old.workdir;
    let head = workdir.ok("journal check --json").out;
    assert_refused(refusal(&mut workdir.command("serve --listen 127.0.0.1:0")), 2, "cancel-move");
    assert_refused(workdir.run(&format!("import {DUEL}")), 2, "has moved");
    assert!(workdir.ok("audit").out.contains("begin_move"));
    workdir.ok("journal backup --since 1 --out part.backup");
    assert_refused(workdir.run("journal restore part.backup"), 2, "has moved");
    workdir.ok("journal backup --move --out again.backup");
    assert_eq!(workdir.ok("journal check --json").out, head);

    workdir.ok("journal cancel-move --reason no-disk");
    old.restart();
    let ticket = old.opened_run(ticket.opened);
    assert_eq!(ticket.submit(played(ticket.header()))["assurance"], "ticketed");
    assert_eq!(trail(&old), json!([["begin_move", "larger-disk"], ["cancel_move", "no-disk"]]));
}

#[test]
fn a_restore_goes_on_only_from_a_whole_move_backup_and_only_when_told_to() {
    let mut old = Service::new();
    old.ticket("ann");
    let plain = old.get("/v1/backup").body;
    let elsewhere = move_out(&mut old);
    elsewhere.write("plain.backup", plain);
    let whole = fs::read(elsewhere.path("move.backup")).unwrap();
    elsewhere.write("short.backup", &whole[..whole.len() - 1]);
    let mut altered = whole.clone();
    altered[whole.windows(old.token.len()).position(|it| it == old.token.as_bytes()).unwrap()] ^= 1;
    elsewhere.write("altered.backup", altered);
    for (arguments, exit, words) in [
        ("move.backup", 2, "give --move"),
        ("plain.backup --move", 2, "was not made by"),
        ("plain.backup move.backup --move", 2, "the only one"),
        ("move.backup --move --void", 2, "cannot be used with"),
        ("short.backup --move", 4, "cut short"),
        ("altered.backup --move", 4, "are damaged"),
    ] {
        assert_refused(elsewhere.run(&format!("journal restore {arguments}")), exit, words);
    }

    elsewhere.ok("journal restore move.backup --void");
    let new = Service::on(elsewhere, "");
    assert_ne!(new.token, old.token);
    assert_eq!(each(&new.feed(), "status"), json!(["voided"]));
}

#[test]
fn a_move_does_not_revive_the_runs_of_a_restored_backup() {
    let old = Service::new();
    old.ticket("ann");
    let between = Workdir::new(None);
    between.write("old.backup", old.get("/v1/backup").body);
    between.ok("journal restore old.backup --journal first");
    between.ok("journal backup --move --out move.backup --journal first");
    between.ok("journal restore move.backup --move");
    assert_eq!(each(&Service::on(between, "").feed(), "status"), json!(["voided"]));
}
