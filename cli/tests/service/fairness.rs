//! One client who takes all that they can, beside others. `bench/compare fairness` measures what that costs.

use std::io::Read;

use serde_json::json;

use crate::client::{Answer, Client};
use crate::offline::abandoned;
use crate::process::Service;
use crate::raw::Raw;
use crate::{text, until};

#[track_caller]
fn is_rate_limited(answer: &Answer) {
    answer.is(429, "rate_limited");
    assert!(answer.headers["retry-after"].to_str().unwrap().parse::<u32>().unwrap() >= 1);
}

/// Asks until the client's burst is used up.
#[track_caller]
fn first_refusal(client: &Client, path: &str) -> Answer {
    until("a refusal", || Some(client.get(path)).filter(|answer| answer.status == 429))
}

#[test]
fn an_address_is_refused_past_its_rate_but_not_its_tokens_or_health_checks() {
    let service = Service::with("--address-rate 1");
    let ticket = service.ticket("ann");
    let refusal =
        first_refusal(&service.bearing("guess").header("origin", "https://game.example"), "/v1/me");
    is_rate_limited(&refusal);
    assert_eq!(refusal.headers["access-control-allow-origin"], "*");
    let anyone = service.bearing("");
    for _ in 0..6 {
        anyone.get("/healthz").ok();
        anyone.get("/readyz").ok();
        assert_eq!(Raw::request(&anyone, "OPTIONS /v1/me", &[]).answer().status, 200);
        ticket.seat(0).get("/v1/me").ok();
        service.get("/v1/me").ok();
    }
}

#[test]
fn only_a_trusted_proxy_can_name_another_address() {
    for (options, is_believed) in [("", false), ("--trusted-proxy 127.0.0.0/8", true)] {
        let service = Service::with(&format!("--address-rate 1 {options}"));
        let from =
            |host: u8| service.bearing("").header("x-forwarded-for", format!("192.0.2.{host}"));
        is_rate_limited(&first_refusal(&from(0), "/no/such/route"));
        let all_pass = (1..=20).all(|host| from(host).get("/.well-known/jwks.json").status == 200);
        assert_eq!(all_pass, is_believed);
    }
}

#[test]
fn a_player_who_waits_for_each_answer_is_never_refused_and_one_who_does_not_is() {
    let service = Service::with("--player-rate 2");
    let ann = service.ticket("ann").seat(0);
    for _ in 0..10 {
        ann.get("/v1/me").ok();
    }
    let mut flood: Vec<_> = (0..20).map(|_| Raw::request(&ann, "GET /v1/me", &[])).collect();
    let mut answers = flood.iter_mut().map(Raw::answer);
    is_rate_limited(&answers.find(|answer| answer.status != 200).unwrap());
}

#[test]
fn stalled_uploads_use_up_only_their_players_share_whichever_token_sends_them() {
    let service = Service::new();
    let tickets = [(); 3].map(|()| service.ticket("mallory"));
    let stall = |ticket: usize| Raw::admitted(&tickets[ticket].seat(0), "/v1/submissions", 9);
    let _stalled = [0, 0, 1, 1].map(stall);
    is_rate_limited(
        &Raw::post(&tickets[2].seat(0), "/v1/submissions", "content-length: 9").answer(),
    );

    let ticket = service.ticket("ann");
    assert_eq!(ticket.submit(abandoned(ticket.header()))["assurance"], "ticketed");
    ticket.seat(0).get(&ticket.path("/replay")).ok();
    service.workdir.ok("list");
}

#[test]
fn a_players_requests_in_flight_are_counted_over_tokens_and_passes() {
    let service = Service::new();
    let run = service.referee("autobattler", &["mallory"]);
    let pass =
        service.post("/v1/passes", json!({"player": "mallory", "ruleset": "autobattler"})).ok();
    let pass = service.bearing(text(&pass["pass"]));
    let stalled: Vec<_> = (0..32).map(|_| Raw::admitted(&pass, "/v1/runs", 9)).collect();
    is_rate_limited(&run.seat(0).get("/v1/me"));
    service.referee("autobattler", &["ann"]).step();
    drop(stalled);
    until("a free place", || (run.seat(0).get("/v1/me").status == 200).then_some(()));
}

#[test]
fn idle_connections_make_way_for_new_ones_from_the_same_address() {
    let service = Service::with("--connections 16 --request-time 3600");
    let duel = service.referee("duel", &["ann", "bo"]);
    let mut kept = Raw::request(&duel.seat(0), "GET /v1/me", &[]);
    kept.answer().ok();
    let mut idle: Vec<_> = (0..100).map(|_| Raw::connect(&service)).collect();
    is_rate_limited(&idle[0].answer());

    Raw::request(&service.bearing(""), "GET /healthz", &[]).answer().ok();
    Raw::request(&duel.seat(1), "GET /v1/me", &[]).answer().ok();
    kept.send(Raw::head(&duel.seat(0), "GET /v1/me", &[]));
    kept.answer().ok();
    assert!(service.metric("reprise_connections") <= 16);
    assert!(service.metric("reprise_connections_dropped_total") >= 84);
}

#[test]
fn idle_connections_past_a_share_are_dropped_even_if_there_is_room() {
    let service = Service::with("--request-time 3600");
    let mut idle: Vec<_> = (0..129).map(|_| Raw::connect(&service)).collect();
    is_rate_limited(&idle[0].answer());
    idle[1].send(Raw::head(&service, "GET /v1/me", &[]));
    idle[1].answer().ok();
}

/// Asks for far more than the sockets can hold, and reads nothing.
fn never_reads(client: &Client, path: &str) -> Raw {
    let mut raw = Raw::connect(client);
    raw.send(Raw::head(client, &format!("GET {path}"), &[]).repeat(200));
    raw
}

#[test]
fn an_answer_that_is_not_read_loses_its_connection() {
    let service = Service::with("--request-time 1");
    let mut raw = never_reads(&service, "/");
    let size = service.get("/").body.len();
    until("the connection to close", || {
        let metrics =
            Raw::request(&service, "GET /metrics", &["connection: close"]).answer().text();
        metrics.contains("reprise_connections 1\n").then_some(())
    });
    let mut bytes = Vec::new();
    raw.0.read_to_end(&mut bytes).ok();
    assert!(bytes.len() < 200 * size);
}
