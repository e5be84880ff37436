//! Waiting for a run's next events.

use serde_json::{Value, json};

use crate::opened_run::{OpenedRun, request};
use crate::process::Service;
use crate::raw::Raw;
use crate::{each, fields, lines, list};

/// A long poll whose answer has not been read.
fn poll(run: &OpenedRun, seat: usize, query: &str) -> Raw {
    Raw::request(&run.seat(seat), &format!("GET {}", run.path(&format!("/events?{query}"))), &[])
}

#[test]
fn a_player_is_woken_by_the_opponents_command() {
    let service = Service::new();
    let game = service.referee("xiangqi", &["ann", "bo"]);
    let nothing = poll(&game, 1, "after=0&wait=1").answer().ok();
    assert_eq!(fields(&nothing, "events status"), json!([[], "open"]));

    // The wait is as long as can be, and the second poll gives the first time to begin.
    let mut waiting = poll(&game, 1, "after=0&wait=50");
    poll(&game, 0, "wait=1").answer().ok();
    waiting.0.set_read_timeout(Some(std::time::Duration::from_secs(40))).unwrap();
    let played = game.give(0, json!({"move": "h2e2"})).ok();
    let update = waiting.answer().ok();
    assert_eq!(update["events"], json!([{"at": 1, "by": 0, "head": played["head"]}]));
    assert_eq!(update["turn"], game.seat(1).get(&game.path("/state")).ok());
}

#[test]
fn a_player_is_woken_when_the_opponents_time_runs_out() {
    let service = Service::new();
    let mut wish = request("xiangqi", "refereed", &["ann", "bo"]);
    wish["deadline_seconds"] = 3.into();
    let game = service.open(wish);
    game.give(0, json!({"move": "h2e2"})).ok();
    let update = poll(&game, 0, "after=1&wait=50").answer().ok();
    assert_eq!(update["status"], "forfeited");
    assert_eq!(update["events"][0]["forfeit"], json!({"player": 1, "reason": "deadline"}));
    assert_eq!(update["turn"]["scores"], json!([2, 0]));
    assert_eq!(poll(&game, 0, "after=2&wait=50").answer().ok()["events"], json!([]));
}

#[test]
fn a_reader_misses_no_event_across_pages_and_a_restart() {
    let mut service = Service::new();
    let duel = service.referee("duel", &["ann", "bo"]);
    let mut head = json!(duel.id);
    let commands = [json!({"buy": {"unit": "knight"}}), json!({"sell": {"unit": "knight"}})];
    for command in commands.iter().cycle().take(210) {
        head = duel.post(0, &head, command).ok()["head"].take();
    }
    let first = duel.seat(1).get(&duel.path("/events")).ok();
    assert_eq!(fields(&first["turn"], "at head"), fields(&first["events"][199], "at head"));

    service.restart();
    let duel = service.opened_run(duel.opened);
    duel.give(1, json!("resign")).ok();
    let again = duel.seat(1).get(&duel.path("/events")).ok();
    assert_eq!(again["status"], "open");
    let second = duel.seat(1).get(&duel.path("/events?after=200")).ok();
    assert_eq!(second["status"], "ended");
    let seen = [list(&first["events"]), list(&second["events"])].concat();
    assert_eq!(each(&seen, "at"), (1..=211).collect::<Value>());
    assert_eq!(each(&seen, "by"), each(&lines(&duel.log())[1..=211], "by"));
    assert_eq!(seen[209]["head"], head);
}

#[test]
fn an_update_shows_nothing_that_is_hidden() {
    let service = Service::new();
    let duel = service.referee("duel", &["ann", "bo"]);
    let secret = json!({"buy": {"unit": "knight"}});
    duel.give(0, secret.clone()).ok();
    let path = duel.path("/events");
    assert_eq!(duel.seat(0).get(&path).ok()["events"][0]["command"], secret);
    assert_eq!(duel.seat(1).get(&path).ok()["events"][0].get("command"), None);
    duel.seat(1).get(&format!("{path}?as=0")).is(403, "forbidden");
    service.get(&path).is(403, "withheld");
    service.ticket("cy").seat(0).get(&path).is(403, "forbidden");
    duel.seat(0).get(&format!("{path}?after=2")).is(404, "no_such_event");
    duel.seat(0).get(&format!("{path}?wait=51")).is(400, "bad_query");
}

#[test]
fn a_stop_answers_those_who_wait() {
    let mut service = Service::new();
    let game = service.referee("xiangqi", &["ann", "bo"]);
    let mut waiting = poll(&game, 1, "wait=50");
    poll(&game, 0, "wait=1").answer().ok();
    service.signal("TERM");
    assert_eq!(waiting.answer().ok()["events"], json!([]));
    assert_eq!(service.exit_code(), Some(0));
}
