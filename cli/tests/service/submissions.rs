//! Stateless verification, and each row of the table of submissions.

use reprise_core::log::{Action, Forfeit, ForfeitReason, binary};
use serde_json::{Value, json};

use crate::offline::{self, Offline, abandoned, claim, edited, played};
use crate::process::Service;
use crate::{each, fields, joined, lines, text};

/// A log with its lines changed.
fn with_lines(log: &str, change: impl FnOnce(&mut Vec<Value>)) -> String {
    let mut lines = lines(log);
    change(&mut lines);
    joined(&lines)
}

fn falsely_claimed(header: &Value) -> String {
    with_lines(&abandoned(header), |lines| lines[2]["claim"]["rating_change"] = json!(500))
}

fn illegal(header: &Value) -> String {
    let fight = json!({"by": 0, "command": "fight"});
    joined(&[header.clone(), fight, json!({"claim": claim(&abandoned(header))})])
}

/// This log has an intact chain, but records a wrong state.
fn diverged(header: &Value) -> String {
    let mut log = offline::read(&played(header));
    log.events[2].state = log.events[1].state;
    log.seal.as_mut().unwrap().head = log.head();
    offline::write(&log)
}

#[test]
fn verify_judges_either_form_and_stores_nothing() {
    let service = Service::new();
    let ticket = service.ticket("ann");
    let log = played(ticket.header());
    let before = service.get("/healthz").ok();
    let report = service.post("/v1/verify", &log).ok();
    assert_eq!(
        fields(&report, "run verdict assurance unproved outcome"),
        json!([ticket.id, "verified", "replayed", ["custody"], claim(&log)])
    );
    let bytes = binary::write(&offline::read(&log));
    assert_eq!(service.attempt("/v1/verify", Some(&bytes)).unwrap().ok(), report);
    for (bad, verdict) in [(illegal(ticket.header()), "illegal_command"), ("x".into(), "malformed")]
    {
        assert_eq!(service.post("/v1/verify", bad).ok()["verdict"], verdict);
    }
    service.post("/v1/verify", log.repeat(2)).is(400, "several_logs");
    assert_eq!(service.get("/healthz").ok(), before);
}

#[test]
fn a_true_log_spends_its_ticket_and_gets_a_receipt() {
    let service = Service::new();
    let ticket = service.ticket("ann");
    assert_eq!(service.standing("ann", "autobattler", "ticketed"), [1000, 0, 0, 1]);
    ticket.seat(0).get(&ticket.path("/receipt")).is(409, "run_open");

    let log = played(ticket.header());
    let answer = ticket.submit(&log);
    assert_eq!(
        fields(&answer, "run verdict assurance unproved outcome"),
        json!([ticket.id, "verified", "ticketed", [], claim(&log)])
    );
    let rating = 1000 + claim(&log)["rating_change"].as_i64().unwrap();
    assert_eq!(service.standing("ann", "autobattler", "ticketed"), [rating, 1, 0, 0]);
    assert_eq!(service.standing("ann", "autobattler", "refereed"), [1000, 0, 0, 0]);
    assert_eq!(fields(&ticket.summary(), "status custody"), json!(["ended", "ticketed"]));
    assert_eq!(ticket.log(), log);
    assert_eq!(ticket.seat(0).get(&ticket.path("/receipt")).ok()["receipt"], answer["receipt"]);

    service.workdir.write("run.jsonl", &log);
    service.workdir.write("keys.json", service.bearing("").get("/.well-known/jwks.json").body);
    let receipt = text(&answer["receipt"]);
    let line = format!("verify run.jsonl --receipt {receipt} --keys keys.json --require ticketed");
    service.workdir.ok(&line);
}

#[test]
fn the_same_log_gets_the_first_answer_in_any_form_and_after_a_restart() {
    let mut service = Service::new();
    let ticket = service.ticket("ann");
    let log = played(ticket.header());
    let first = ticket.submit(&log);
    let before = service.earnings(&["ann"]);
    let bare = with_lines(&log, |lines| {
        let is_hash = |key: &str| ["state", "head"].contains(&key);
        lines.iter_mut().for_each(|it| it.as_object_mut().unwrap().retain(|key, _| !is_hash(key)));
    });
    assert_eq!(ticket.submit(&log), first);
    assert_eq!(ticket.submit(bare), first);
    assert_eq!(service.submit(binary::write(&offline::read(&log))), first);
    service.restart();
    assert_eq!(service.opened_run(ticket.opened).submit(&log), first);
    assert_eq!(service.earnings(&["ann"]), before);
    assert_eq!(service.feed().len(), 1);
}

#[test]
fn a_false_log_is_kept_as_evidence_and_forfeits_its_ticket() {
    let service = Service::new();
    let forgeries = [illegal, diverged, falsely_claimed];
    let verdicts = ["illegal_command", "diverged", "false_claim"];
    for (forge, verdict) in forgeries.into_iter().zip(verdicts) {
        let ticket = service.ticket(verdict);
        let log = forge(ticket.header());
        assert_eq!(fields(&ticket.submit(&log), "verdict receipt"), json!([verdict, null]));
        assert_eq!(
            fields(&ticket.summary(), "status forfeit"),
            json!(["forfeited", {"player": 0, "reason": "rejected"}])
        );
        assert_eq!(service.standing(verdict, "autobattler", "ticketed"), [940, 0, 1, 0]);

        let feed = service.feed();
        let [.., rejection, run] = &feed[..] else { panic!("{feed:?}") };
        assert_eq!(fields(rejection, "kind run verdict"), json!(["rejection", ticket.id, verdict]));
        assert_eq!(fields(run, "kind run status"), json!(["run", ticket.id, "forfeited"]));
        let evidence = service.workdir.ok(&format!("journal evidence {}", rejection["number"]));
        assert_eq!(evidence.out, log);
        let listed = service.workdir.ok(&format!("list --player {verdict}")).out;
        assert!(listed.contains(" forfeited "), "{listed}");

        let before = service.earnings(&[verdict]);
        assert_eq!(ticket.submit(&log)["verdict"], verdict);
        let second_try = ticket.submit(played(ticket.header()));
        assert_eq!(
            fields(&second_try, "verdict code"),
            json!(["unauthorized", "other_continuation"])
        );
        assert_eq!(service.earnings(&[verdict]), before);
    }
}

#[test]
fn a_bad_upload_leaves_the_ticket_open() {
    let service = Service::new();
    let ticket = service.ticket("ann");
    let log = played(ticket.header());
    let before = service.earnings(&["ann"]);
    let bytes = binary::write(&offline::read(&log));
    for (upload, verdict) in [
        (with_lines(&log, |it| it[2]["state"] = it[1]["state"].clone()).into(), "tampered"),
        (with_lines(&log, |it| it.truncate(5)).into(), "incomplete"),
        (bytes[..bytes.len() / 2].to_vec(), "incomplete"),
        (with_lines(&log, |it| it[3] = json!({"by": "nobody"})).into(), "malformed"),
        (Vec::new(), "malformed"),
        (with_lines(&log, |it| it[0]["rules_version"] = json!(99)).into(), "unsupported"),
    ] {
        assert_eq!(fields(&ticket.submit(upload), "verdict receipt"), json!([verdict, null]));
        assert_eq!(service.earnings(&["ann"]), before, "{verdict}");
    }
    assert_eq!(ticket.submit(&log)["assurance"], "ticketed");
}

#[test]
fn a_second_continuation_earns_nothing() {
    let service = Service::new();
    let ticket = service.ticket("ann");
    let first = Offline::new(ticket.header()).fight(1).end();
    assert_eq!(ticket.submit(&first)["verdict"], "verified");
    let before = service.earnings(&["ann"]);
    for client in [&ticket.seat(0), &service] {
        assert_eq!(
            fields(&client.submit(played(ticket.header())), "verdict code receipt"),
            json!(["unauthorized", "other_continuation", null])
        );
    }
    assert_eq!((service.earnings(&["ann"]), ticket.log()), (before, first));
}

#[test]
fn of_continuations_that_race_one_is_taken() {
    let service = Service::new();
    let ticket = &service.ticket("ann");
    let logs = [0, 1, 2, 3].map(|battles| Offline::new(ticket.header()).fight(battles).end());
    let answers = std::thread::scope(|scope| {
        logs.each_ref().map(|log| scope.spawn(move || ticket.submit(log))).map(|it| it.join())
    });
    let answers = answers.map(Result::unwrap);
    let taken: Vec<_> = (0..4).filter(|&it| answers[it]["verdict"] != "unauthorized").collect();
    let [taken] = taken[..] else { panic!("{answers:?}") };
    assert_eq!(ticket.log(), logs[taken]);
    let rating = 1000 + claim(&logs[taken])["rating_change"].as_i64().unwrap();
    assert_eq!(service.standing("ann", "autobattler", "ticketed"), [rating, 0, 1, 0]);
    assert_eq!(service.ended_runs().len(), 1);
}

#[test]
fn custody_that_was_never_given_earns_nothing() {
    let service = Service::new();
    let ticket = service.ticket("ann");
    let before = service.earnings(&["ann", "bo"]);
    let mut richer = ticket.header()["setup"].clone();
    richer["rating"] = json!(2400);
    for (key, value) in [
        ("seed", json!("77".repeat(32))),
        ("players", json!(["bo"])),
        ("setup", richer),
        ("custody", json!("refereed")),
    ] {
        let log = abandoned(&edited(ticket.header(), key, value));
        assert_eq!(
            fields(&service.submit(&log), "verdict code receipt"),
            json!(["unauthorized", "unknown_custody", null])
        );
        ticket.seat(0).post("/v1/submissions", &log).is(403, "forbidden");
    }
    assert_eq!(service.earnings(&["ann", "bo"]), before);
}

#[test]
fn a_ticket_takes_no_event_of_the_referee() {
    let service = Service::new();
    let ticket = service.ticket("ann");
    let before = service.earnings(&["ann"]);
    let void = Action::Forfeit(Forfeit { player: 0, reason: ForfeitReason::Void });
    let answer = ticket.submit(Offline::new(ticket.header()).act(void).end());
    assert_eq!(fields(&answer, "verdict code at"), json!(["unauthorized", "referee_event", 1]));
    assert_eq!(service.earnings(&["ann"]), before);
    assert_eq!(ticket.submit(played(ticket.header()))["assurance"], "ticketed");
}

#[test]
fn a_log_in_no_custody_is_stored_and_moves_nothing() {
    let service = Service::new();
    let ticket = service.ticket("ann");
    let header = edited(ticket.header(), "custody", Value::Null);
    let log = played(&header);
    let before = service.get("/v1/players/ann").ok();
    ticket.seat(0).post("/v1/submissions", &log).is(403, "forbidden");

    let answer = service.submit(&log);
    assert_eq!(fields(&answer, "verdict assurance"), json!(["verified", "replayed"]));
    assert!(answer["receipt"].is_string());
    assert_eq!(service.submit(&log), answer);
    assert_eq!(service.get(&format!("/v1/runs/{}/log", text(&answer["run"]))).text(), log);
    assert_eq!(each(&service.ended_runs(), "assurance"), json!(["replayed"]));

    assert_eq!(service.submit(falsely_claimed(&header))["verdict"], "false_claim");
    assert_eq!(each(&service.feed(), "kind"), json!(["rejection", "run", "rejection"]));
    assert_eq!(service.get("/v1/players/ann").ok(), before);
}

#[test]
fn a_player_can_neither_use_nor_spoil_the_ticket_of_another() {
    let service = Service::new();
    let ann = service.ticket("ann");
    let bo = service.ticket("bo");
    let before = service.earnings(&["ann", "bo"]);
    for forge in [played, illegal, diverged, falsely_claimed] {
        bo.seat(0).post("/v1/submissions", forge(ann.header())).is(403, "forbidden");
    }
    assert_eq!(service.earnings(&["ann", "bo"]), before);
    assert_eq!(ann.submit(played(ann.header()))["assurance"], "ticketed");
}
