//! Modules in a running service.

use serde_json::{Value, json};

use super::tally::{Flaw, TALLY, Tally};
use super::{honest_log, log, total, workdir};
use crate::client::{Answer, Client};
use crate::opened_run::request;
use crate::process::Service;
use crate::{each, fields, lines, list, text};

fn add(client: &Client, game: Tally) -> Answer {
    client.attempt("/v1/games", Some(&game.file())).unwrap()
}

fn with_tally(options: &str) -> Service {
    Service::on(workdir(&[]), &format!("--game tally.wasm {options}"))
}

#[test]
fn a_new_version_is_taken_while_runs_of_the_old_one_go_on() {
    let mut service = with_tally("--live-module-runs 1");
    let old = service.referee("tally", &["ann"]);
    old.give(0, json!("add")).ok();

    let added = add(&service, Tally { version: 2, most: 1, ..TALLY });
    assert_eq!(
        (added.status, fields(&added.json(), "ruleset rules_version new")),
        (201, json!(["tally", 2, true]))
    );
    assert_eq!(service.get("/v1/rules/tally").ok()["rules_version"], 2);
    let new = service.referee("tally", &["bo"]);
    new.give(0, json!("add")).ok();
    old.give(0, json!("add")).ok();

    service.restart();
    let [old, new] = [old, new].map(|run| service.opened_run(run.opened));
    assert_eq!(new.play_out()["outcome"], json!({"total": 3}));
    let outcome = old.play_out()["outcome"].take();
    let header = lines(&old.log()).remove(0);
    assert_eq!((&header["rules_version"], outcome), (&json!(1), json!({"total": total(&header)})));
    service.workdir.ok("verify --all --require refereed");
    assert_eq!(each(list(&service.get("/v1/games").ok()["games"]), "rules_version"), json!([1, 2]));
}

#[test]
fn only_the_backend_adds_a_game_and_a_bad_one_is_refused_with_its_cause() {
    let service = Service::on(workdir(&[]), "");
    add(&service.ticket("ann").seat(0), TALLY).is(403, "forbidden");
    add(&service.bearing(""), TALLY).is(401, "no_token");
    service.post("/v1/games", "export default {}").is(422, "bad_game");
    add(&service, Tally { name: "xiangqi", ..TALLY }).is(422, "reserved_name");
    assert_eq!(service.get("/v1/games").ok(), json!({"games": []}));

    // The command goes through the service, which holds the journal.
    service.workdir.ok("game add tally.wasm");
    assert_eq!(add(&service, TALLY).ok()["new"], false);
    add(&service, Tally { summary: "Built again", ..TALLY }).is(409, "version_exists");
    assert!(list(&service.get("/v1/rules").ok()["rulesets"]).contains(&json!("tally")));
    service.workdir.ok("simulate tally --out runs");
}

#[test]
fn tickets_challenges_and_receipts_work_for_a_module() {
    let service = with_tally("");
    service
        .post("/v1/challenges", json!({"id": "daily", "ruleset": "tally", "custody": "ticketed"}))
        .ok();
    let [honest, cheat] =
        ["ann", "bo"].map(|name| service.open(json!({"challenge": "daily", "players": [name]})));
    let score = total(honest.header());

    let faulty = honest.submit(log(honest.header(), json!(["throw"]), score));
    assert_eq!(fields(&faulty, "verdict code"), json!(["engine_fault", "trap"]));
    assert_eq!(honest.summary()["status"], "open");
    let accepted = honest.submit(honest_log(honest.header()));
    assert_eq!(
        fields(&accepted, "verdict assurance scores"),
        json!(["verified", "ticketed", [score]])
    );
    service.workdir.write("receipt.txt", text(&accepted["receipt"]));
    service.workdir.ok("receipt check receipt.txt");

    assert_eq!(
        cheat.submit(log(cheat.header(), json!(["add", "add", "add"]), 10))["verdict"],
        "false_claim"
    );
    assert_eq!(fields(&cheat.summary(), "status outcome"), json!(["forfeited", {"forfeit": 0}]));
    let board = service.get("/v1/challenges/daily/leaderboard").ok();
    let board: Vec<Value> =
        list(&board["entries"]).iter().map(|entry| fields(entry, "player score")).collect();
    assert_eq!(board, [json!(["ann", score])]);
}

#[test]
fn a_refereed_run_is_rated_and_survives_whatever_a_command_does() {
    let service = with_tally("--event-fuel 9000000");
    let run = service.referee("tally", &["ann", "bo"]);
    for word in ["dirty", "sneaky", "pass"] {
        run.give(0, json!(word)).is(422, "unknown_command");
    }
    for word in ["loop", "throw", "bomb"] {
        let failed = run.give(0, json!(word));
        failed.is(500, "engine_fault");
        assert!(!failed.text().contains("dice"));
    }
    run.give(0, json!("sneaky")).is(422, "unknown_command");
    let outcome = run.play_out()["outcome"].take();
    assert_eq!(outcome, json!({"total": total(&lines(&run.log())[0])}));
    let ratings = ["ann", "bo"].map(|player| service.standing(player, "tally", "refereed")[0]);
    assert_eq!(ratings, [1016, 984]);
}

#[test]
fn a_game_without_a_view_is_never_refereed() {
    let service = Service::new();
    add(&service, Tally { flaw: Flaw::NoView, ..TALLY }).ok();
    service.post("/v1/runs", request("tally", "refereed", &["ann"])).is(422, "no_view");
    service.post("/v1/passes", json!({"player": "ann", "ruleset": "tally"})).is(422, "no_view");
    service
        .post("/v1/challenges", json!({"ruleset": "tally", "custody": "refereed"}))
        .is(422, "no_view");

    let ticket = service.open(request("tally", "ticketed", &["ann"]));
    ticket.seat(0).get(&ticket.path("/state")).is(422, "no_view");
    assert_eq!(ticket.submit(honest_log(ticket.header()))["verdict"], "verified");
}
