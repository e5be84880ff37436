//! The page, and the replays that it draws.

use serde_json::{Value, json};

use crate::offline::{self, abandoned, edited, played};
use crate::opened_run::setup;
use crate::process::Service;
use crate::{each, fields, joined, lines, list, text};

/// The `state` and `overlay` of a replay, this many events after its first.
pub(crate) fn shown_at(replay: &Value, at: usize) -> Value {
    let mut shown = Value::Null;
    for shot in &list(&replay["events"])[..=at] {
        let patch: json_patch::Patch = serde_json::from_value(shot["patch"].clone()).unwrap();
        json_patch::patch(&mut shown, &patch).unwrap();
    }
    shown
}

/// The log with a claim that is not its outcome.
pub(crate) fn boastful(log: &str) -> String {
    let mut lines = lines(log);
    let mut claim = lines.pop().unwrap()["claim"].take();
    claim["wins"] = 9.into();
    lines.push(json!({"claim": claim}));
    joined(&lines)
}

#[test]
fn the_page_needs_no_token_holds_no_data_and_cannot_be_framed() {
    let service = Service::new();
    let before = service.bearing("").get("/");
    service.ticket("annabel");
    let page = service.bearing("").get("/?from=mail");
    assert_eq!((page.status, page.text()), (200, before.text()));
    assert!(
        page.text().starts_with("<!doctype html>") && page.text().contains("connect-src 'self'")
    );
    for (name, value) in [
        ("content-type", "text/html; charset=utf-8"),
        ("content-security-policy", "frame-ancestors 'none'"),
        ("x-content-type-options", "nosniff"),
        ("referrer-policy", "no-referrer"),
    ] {
        assert_eq!(page.headers[name], value);
    }
}

#[test]
fn a_seats_film_has_the_states_that_the_seat_was_shown() {
    let service = Service::new();
    let run = service.referee("autobattler", &["ann"]);
    run.fight();
    let ann = run.seat(0);
    let events = run.summary()["events"].as_u64().unwrap() as usize;
    let get = |rest: String| ann.get(&run.path(&rest));
    let replay = get("/replay".into()).ok();
    assert_eq!(fields(&replay, "player report seed"), json!([0, null, null]));
    assert_eq!(replay["catalogue"], ann.get("/v1/rules/autobattler").ok()["catalogue"]);
    assert_eq!(each(list(&replay["events"]), "at"), (0..=events).collect::<Value>());
    for at in 0..=events {
        let turn = get(format!("/state?at={at}")).ok();
        assert_eq!(shown_at(&replay, at)["state"], turn["state"]);
        assert_eq!(replay["events"][at]["head"], turn["head"]);
    }
    assert_eq!(service.get(&run.path("/replay")).ok(), replay);

    let last = get(format!("/replay?from={events}")).ok();
    assert_eq!((list(&last["events"]).len(), &last["catalogue"]), (1, &Value::Null));
    assert_eq!(shown_at(&last, 0), shown_at(&replay, events));
    assert!(!list(&last["events"][0]["effects"]).is_empty());
    assert_eq!(get(format!("/replay?from={}", events + 1)).ok()["events"], json!([]));
    get(format!("/replay?from={}", events + 2)).is(404, "no_such_event");
    let no_seat = service.get(&run.path("/state?as=1")).json();
    service.get(&run.path("/replay?as=1")).is(422, text(&no_seat["code"]));
}

#[test]
fn an_ended_runs_film_is_whole_and_has_the_assurance_that_the_journal_proves() {
    let service = Service::new();
    let duel = service.referee("duel", &["ann", "bo"]);
    let ticket = service.ticket("cy");
    duel.play_out();
    let replay = duel.seat(1).get(&duel.path("/replay")).ok();
    assert_eq!(fields(&replay["report"], "verdict assurance"), json!(["verified", "refereed"]));
    assert_eq!(fields(&replay, "player seed"), json!([null, lines(&duel.log())[0]["seed"]]));
    assert_eq!(service.get(&duel.path("/replay")).ok(), replay);
    let whole = service.get(&duel.path("/state?at=2")).ok();
    assert_eq!(shown_at(&replay, 2)["state"], whole["state"]);
    for (rest, seat) in [("/replay?from=0", 1), ("/replay?as=0", 0)] {
        let seen = duel.seat(1).get(&duel.path(rest)).ok();
        assert_eq!(fields(&seen, "player seed"), json!([seat, null]));
    }
    service.get(&duel.path("/replay?from=1")).is(400, "no_seat");

    let report = |run: &str| service.get(&format!("/v1/runs/{run}/replay")).ok()["report"].take();
    assert_eq!(report(&ticket.id)["verdict"], "incomplete");
    ticket.submit(played(ticket.header()));
    assert_eq!(report(&ticket.id)["assurance"], "ticketed");
    let free = service.submit(abandoned(&edited(ticket.header(), "custody", Value::Null)));
    assert_eq!(report(text(&free["run"]))["assurance"], "replayed");
}

#[test]
fn an_attempts_film_is_a_seats_until_the_challenge_closes() {
    let service = Service::new();
    let terms = json!({"id": "daily", "ruleset": "autobattler", "custody": "refereed",
        "setup": setup(), "closes_at": "2999-01-01T00:00:00Z"});
    service.post("/v1/challenges", terms).ok();
    let run = service.open(json!({"challenge": "daily", "players": ["ann"]}));
    run.give(0, json!("abandon")).ok();
    for client in [&run.seat(0), &*service] {
        let replay = client.get(&run.path("/replay")).ok();
        assert_eq!(fields(&replay, "player report seed claim"), json!([0, null, null, null]));
    }
}

#[test]
fn a_rejected_log_is_replayed_to_its_fault() {
    let service = Service::new();
    let ticket = service.ticket("ann");
    let illegal = joined(&[ticket.header().clone(), json!({"by": 0, "command": "fight"})]);
    assert_eq!(ticket.submit(illegal)["verdict"], "illegal_command");
    let replay = service.get("/v1/rejections/1/replay").ok();
    assert_eq!(fields(&replay["report"], "verdict at"), json!(["illegal_command", 1]));
    assert!(replay["events"][1]["refusal"].is_string());
    for number in ["0", "2", "x"] {
        service.get(&format!("/v1/rejections/{number}/replay")).is(404, "no_such_rejection");
    }
}

#[test]
fn a_rejected_log_does_not_give_away_a_live_runs_seed() {
    let service = Service::new();
    let run = service.referee("autobattler", &["ann"]);
    let log = service.workdir.ok(&format!("export {} --include-live", run.id)).out;
    service.workdir.write("live.jsonl", &log);
    assert_eq!(service.workdir.run("import live.jsonl").exit, 1);
    service.get("/v1/rejections/1/replay").is(403, "withheld");
    run.give(0, json!("abandon")).ok();
    let seed = offline::header(&lines(&log)[0]).seed.to_string();
    assert_eq!(service.get("/v1/rejections/1/replay").ok()["seed"], seed);
}
