//! Opening runs: seeds, the limit on tickets, and `Idempotency-Key`.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::offline::{self, abandoned, edited};
use crate::opened_run::request;
use crate::process::Service;
use crate::{each, fields, list, text};

#[test]
fn the_service_chooses_the_seed_and_the_rating() {
    let mut service = Service::with("--open-tickets 4");
    let mut seeds = BTreeSet::new();
    let mut wish = request("autobattler", "ticketed", &["ann"]);
    wish["setup"]["rating"] = json!(2400);
    for round in 0..4 {
        let ticket = service.open(wish.clone());
        let header = ticket.header();
        assert_eq!(offline::header(header).id().to_string(), ticket.id);
        assert_eq!(fields(header, "players custody"), json!([["ann"], "ticketed"]));
        assert_eq!(header["setup"]["rating"], 1000);
        assert!(ticket.opened["expires_at"].is_string());
        assert!(seeds.insert(text(&header["seed"]).to_owned()));
        if round == 1 {
            service.restart();
        }
    }
    let chosen =
        edited(&request("autobattler", "ticketed", &["bo"]), "seed", json!("77".repeat(32)));
    service.post("/v1/runs", chosen).is(400, "bad_request");
}

#[test]
fn a_player_has_few_tickets_open_however_they_race() {
    let mut service = Service::with("--open-tickets 2");
    let wish = request("autobattler", "ticketed", &["ann"]);
    let answers = std::thread::scope(|scope| {
        [(); 8].map(|()| scope.spawn(|| service.post("/v1/runs", &wish))).map(|it| it.join())
    });
    let (given, refused): (Vec<_>, Vec<_>) =
        answers.into_iter().map(Result::unwrap).partition(|it| it.status == 201);
    assert_eq!(given.len(), 2);
    refused.iter().for_each(|it| it.is(429, "too_many_tickets"));
    service.ticket("bo");

    service.restart();
    service.post("/v1/runs", &wish).is(429, "too_many_tickets");
    let ticket = service.opened_run(given[0].json());
    ticket.submit(abandoned(ticket.header()));
    assert_eq!(service.ticket("ann").header()["setup"]["rating"], 940);
    service.post("/v1/runs", &wish).is(429, "too_many_tickets");
}

#[test]
fn one_key_opens_one_run_also_after_a_restart() {
    let mut service = Service::new();
    let wishes =
        [request("autobattler", "ticketed", &["ann"]), request("duel", "refereed", &["a", "b"])];
    let open = |service: &Service, key: usize, wish: &Value| {
        service.header("idempotency-key", key).post("/v1/runs", wish)
    };
    let firsts = [0, 1].map(|key| {
        let answers = std::thread::scope(|scope| {
            let racers = [(); 4].map(|()| {
                let service = &service;
                let wish = &wishes[key];
                scope.spawn(move || open(service, key, wish).ok())
            });
            racers.map(|it| it.join().unwrap())
        });
        assert!(answers.iter().all(|it| *it == answers[0]));
        answers[0].clone()
    });
    service.opened_run(firsts[1].clone()).step();
    for _ in 0..2 {
        for key in [0, 1] {
            assert_eq!(open(&service, key, &wishes[key]).ok(), firsts[key]);
            open(&service, key, &wishes[1 - key]).is(409, "idempotency_conflict");
        }
        service.restart();
    }
    assert_eq!(each(list(&service.get("/v1/runs").ok()["runs"]), "run"), each(&firsts, "run"));
    assert_eq!(service.standing("ann", "autobattler", "ticketed"), [1000, 0, 0, 1]);
}

#[test]
fn a_request_that_cannot_be_met_opens_nothing() {
    let service = Service::with("--allow autobattler,duel@1");
    let solo = request("autobattler", "ticketed", &["ann"]);
    for (wish, status, code) in [
        (json!([]), 400, "bad_request"),
        (edited(&solo, "custody", Value::Null), 400, "bad_request"),
        (edited(&solo, "deadline_seconds", json!(0)), 400, "bad_request"),
        (edited(&solo, "ruleset", json!("go")), 422, "unknown_ruleset"),
        (edited(&solo, "rules_version", json!(99)), 422, "unknown_version"),
        (edited(&solo, "setup", json!({})), 422, "bad_setup"),
        (request("xiangqi", "refereed", &["ann", "bo"]), 422, "version_not_allowed"),
        (request("duel", "ticketed", &["ann", "bo"]), 422, "player_count"),
        (request("duel", "refereed", &["ann"]), 422, "player_count"),
        (request("duel", "refereed", &["ann", "ann"]), 422, "repeated_player"),
    ] {
        service.post("/v1/runs", wish).is(status, code);
    }
    service.post("/v1/runs", "{").is(400, "bad_json");
    assert_eq!(service.get("/v1/runs").ok()["runs"], json!([]));
    service.open(solo);
}

#[test]
fn runs_are_listed_by_page_and_found_by_prefix() {
    let service = Service::new();
    let tables = ["ann", "bo", "ann", "cy", "ann"].map(|it| service.referee("duel", &[it, "di"]));
    let ticket = service.ticket("ann");
    let listed = |filter: &str| {
        let mut runs = Vec::new();
        let mut cursor = String::new();
        loop {
            let page = service.get(&format!("/v1/runs?limit=2{filter}{cursor}")).ok();
            assert!((1..=2).contains(&list(&page["runs"]).len()));
            runs.extend(list(&page["runs"]).iter().map(|it| text(&it["run"]).to_owned()));
            let Some(next) = page["next"].as_str() else { return runs };
            cursor = format!("&cursor={next}");
        }
    };
    let ids = tables.each_ref().map(|it| &*it.id);
    assert_eq!(listed(""), [&ids[..], &[&ticket.id]].concat());
    assert_eq!(listed("&player=ann"), [ids[0], ids[2], ids[4], &ticket.id]);
    assert_eq!(listed("&player=ann&ruleset=duel"), [ids[0], ids[2], ids[4]]);
    assert_eq!(service.get(&format!("/v1/runs/{:.12}", ticket.id)).ok()["run"], ticket.id);
    service.get(&format!("/v1/runs/{}", "0".repeat(64))).is(404, "no_such_run");
    service.get("/v1/runs?cursor=x").is(400, "bad_cursor");
    service.get("/v1/runs?limit=0").is(400, "bad_query");
}
