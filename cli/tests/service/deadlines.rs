//! The running server ends runs by the system's clock. The rules of every deadline are tested in
//! `service/tests`, on a clock that is moved by hand.

use serde_json::{Value, json};

use crate::offline::{edited, played};
use crate::opened_run::{request, setup};
use crate::process::Service;
use crate::{fields, text};

fn hurried(ruleset: &str, custody: &str, players: &[&str]) -> Value {
    edited(&request(ruleset, custody, players), "deadline_seconds", json!(1))
}

#[test]
fn a_ticket_lapses_unasked_and_then_earns_nothing() {
    let service = Service::with("--open-tickets 1");
    let ticket = service.open(hurried("autobattler", "ticketed", &["ann"]));
    let event = service.follow("").unwrap().next().unwrap();
    assert_eq!(
        fields(&event, "run status forfeit"),
        json!([ticket.id, "forfeited", {"player": 0, "reason": "lapse"}])
    );
    assert!(text(&event["accepted_at"]) >= text(&ticket.opened["expires_at"]));
    assert_eq!(service.standing("ann", "autobattler", "ticketed"), [940, 0, 1, 0]);

    let before = service.earnings(&["ann"]);
    assert_eq!(
        fields(&ticket.submit(played(ticket.header())), "verdict code receipt"),
        json!(["unauthorized", "ticket_lapsed", null])
    );
    assert_eq!(service.earnings(&["ann"]), before);
    service.ticket("ann");
}

#[test]
fn a_ticket_whose_time_ran_out_while_the_service_was_down_can_still_be_submitted() {
    let mut service = Service::new();
    // A machine that is too slow to stop the service before one ticket lapses gets a longer one.
    let outlast = |seconds: u64| {
        service.restart();
        let ticket = request("autobattler", "ticketed", &["ann"]);
        let ticket = service.open(edited(&ticket, "deadline_seconds", json!(seconds)));
        service.kill();
        let runs = service.workdir.ok("list --json").lines();
        let is_open = runs.iter().any(|run| run["run"] == ticket.id && run["status"] == "open");
        is_open.then_some((ticket.opened, seconds))
    };
    let (opened, seconds) = [1, 4, 16].into_iter().find_map(outlast).unwrap();
    std::thread::sleep(std::time::Duration::from_secs(seconds));
    service.restart();
    let ticket = service.opened_run(opened);
    assert_eq!(ticket.submit(played(ticket.header()))["assurance"], "ticketed");
}

#[test]
fn no_command_shows_a_challenges_seed_while_the_next_start_would_let_an_attempt_go_on() {
    let mut service = Service::new();
    // As above, a slow machine gets a longer challenge.
    let outlast = |seconds: u64| {
        service.restart();
        let id = format!("brief-{seconds}");
        let mut terms = json!({"id": id, "ruleset": "autobattler", "custody": "refereed"});
        terms["setup"] = setup();
        terms["duration_seconds"] = seconds.into();
        service.post("/v1/challenges", terms).ok();
        let run = service.post("/v1/runs", json!({"challenge": id, "players": ["ann"]})).json();
        service.kill();
        let runs = service.workdir.ok("list --json").lines();
        let is_open = runs.iter().any(|it| it["run"] == run["run"] && it["status"] == "open");
        is_open.then_some((id, seconds))
    };
    let (id, seconds) = [1, 4, 16].into_iter().find_map(outlast).unwrap();
    std::thread::sleep(std::time::Duration::from_secs(seconds));
    let shown = service.workdir.ok(&format!("challenge show {id} --json")).lines().remove(0);
    assert_eq!(fields(&shown, "status seed"), json!(["closed", null]));
}

#[test]
fn the_log_of_a_void_run_verifies_with_no_result() {
    let service = Service::new();
    let run = service.open(hurried("xiangqi", "refereed", &["ann", "bo"]));
    assert_eq!(run.ending()["status"], "voided");
    let report = service.post("/v1/verify", run.log()).ok();
    assert_eq!(fields(&report, "verdict outcome scores"), json!(["verified", null, null]));
    let pgn = service.workdir.ok(&format!("export {} --format pgn", run.id)).out;
    assert!(pgn.contains("[Result \"*\"]") && !pgn.contains("0-1"), "{pgn}");
    let stats = service.workdir.ok(&format!("stats {} --json", run.id)).out;
    assert!(stats.contains(r#""outcomes":{"xiangqi":{"void":1}}"#), "{stats}");
    run.seat(0).get(&run.path("/receipt")).is(409, "no_receipt");
}
