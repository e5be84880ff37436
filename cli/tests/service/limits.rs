//! Bodies that are too large or too slow, a full queue, and a stop in the middle of a request.

use std::io::Read;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use serde_json::json;

use crate::PATIENCE;
use crate::offline::{abandoned, played};
use crate::process::Service;
use crate::raw::Raw;

#[test]
fn a_body_past_its_limit_is_413_whether_or_not_it_says_its_length() {
    let service = Service::new();
    let limits = [("/v1/verify", 8 << 20), ("/v1/submissions", 8 << 20), ("/v1/runs", 256 << 10)];
    for (path, limit) in limits {
        let length = format!("content-length: {}", limit + 1);
        Raw::post(&service, path, &length).answer().is(413, "too_large");

        let mut chunked = Raw::post(&service, path, "transfer-encoding: chunked");
        chunked.send(format!("{:x}\r\n{}", limit + 1, "x".repeat(limit + 1)));
        chunked.answer().is(413, "too_large");

        let whole = service.post(path, "x".repeat(limit));
        match path {
            "/v1/runs" => whole.is(400, "bad_json"),
            _ => assert_eq!(whole.ok()["verdict"], "malformed"),
        }
    }
}

#[test]
fn a_slow_body_is_408_and_slow_headers_lose_their_connection() {
    let service = Service::with("--request-time 1");
    let mut silent = Raw::connect(&service);
    let mut halting = Raw::connect(&service);
    halting.send("GET /healthz HTTP/1.1\r\nhost:");
    let mut slow =
        ["/v1/submissions", "/v1/runs"].map(|it| Raw::post(&service, it, "content-length: 9"));
    slow[0].send("{");
    slow.iter_mut().for_each(|raw| raw.answer().is(408, "too_slow"));
    for raw in slow.iter_mut().chain([&mut silent, &mut halting]) {
        raw.0.read_to_end(&mut Vec::new()).unwrap();
    }
    service.get("/healthz").ok();
}

#[test]
fn a_log_waits_for_a_full_queue_of_uploads_and_its_ticket_with_it() {
    let service = Service::with("--queue 4");
    let holder = Raw::admitted(&service.ticket("bo").seat(0), "/v1/submissions", 9);
    let mut request = crate::opened_run::request("autobattler", "ticketed", &["ann"]);
    request["life_seconds"] = 3.into();
    let ticket = service.open(request.clone());
    let log = abandoned(ticket.header());
    let mut waiting =
        Raw::post(&ticket.seat(0), "/v1/submissions", &format!("content-length: {}", log.len()));
    waiting.send(&log);

    assert_eq!(service.post("/v1/verify", &log).ok()["verdict"], "verified");
    service.referee("duel", &["ann", "bo"]).give(0, json!("resign")).ok();
    assert_eq!(service.open(request).ending()["status"], "forfeited");
    assert_eq!(ticket.summary()["status"], "open");
    drop(holder);
    assert_eq!(waiting.answer().ok()["assurance"], "ticketed");
}

#[test]
fn an_upload_that_breaks_off_frees_its_place_and_leaves_the_ticket_open() {
    let service = Service::with("--queue 4");
    let ticket = service.ticket("ann");
    let log = played(ticket.header());
    Raw::admitted(&ticket.seat(0), "/v1/submissions", log.len()).send(&log[..log.len() / 2]);
    assert_eq!(ticket.submit(&log)["assurance"], "ticketed");
}

#[test]
fn a_full_queue_of_work_is_503_which_does_nothing_and_spares_the_health_check() {
    let service = Service::with("--queue 1");
    let was_busy = AtomicBool::new(false);
    let start = Instant::now();
    let wish = crate::opened_run::request("duel", "refereed", &["ann", "bo"]);
    let press = || {
        let mut opened = 0;
        while !was_busy.load(Ordering::Relaxed) && start.elapsed() < PATIENCE {
            let answer = service.post("/v1/runs", &wish);
            if answer.status == 201 {
                opened += 1;
            } else {
                was_busy.store(true, Ordering::Relaxed);
                answer.is(503, "busy");
                service.get("/healthz").ok();
            }
        }
        opened
    };
    let opened: u64 = std::thread::scope(|scope| {
        [(); 8].map(|()| scope.spawn(press)).into_iter().map(|it| it.join().unwrap()).sum()
    });
    assert!(was_busy.into_inner());
    assert_eq!(service.metric("reprise_journal_runs"), opened);
}

#[test]
fn a_signal_finishes_the_requests_in_hand_and_exits_0() {
    for signal in ["TERM", "INT"] {
        let mut service = Service::new();
        let ticket = service.ticket("ann");
        let log = played(ticket.header());
        let feed = service.follow("").unwrap();
        let mut in_hand = Raw::admitted(&ticket.seat(0), "/v1/submissions", log.len());
        service.signal(signal);
        assert_eq!(feed.count(), 0);
        service.get("/readyz").is(503, "stopping");
        service.get("/v1/runs").is(503, "stopping");
        service.get("/healthz").ok();

        in_hand.send(&log);
        assert_eq!(in_hand.answer().ok()["assurance"], "ticketed");
        assert_eq!(service.exit_code(), Some(0));
        assert_eq!(service.workdir.ok("verify --all --require ticketed --json").lines().len(), 1);
    }
}

#[test]
fn a_signal_does_not_wait_for_a_request_that_never_ends() {
    let mut service = Service::with("--request-time 3600");
    let _stalled = Raw::admitted(&service.ticket("ann").seat(0), "/v1/submissions", 9);
    service.signal("TERM");
    assert_eq!(service.exit_code(), Some(0));
}
