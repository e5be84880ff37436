//! What browsers and proxies need: CORS, gzip, an unbuffered feed, and links under a prefix.

use std::io::{Read, Write};

use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use serde_json::json;

use crate::client::Answer;
use crate::offline::played;
use crate::process::Service;
use crate::raw::Raw;
use crate::text;

fn preflight(service: &Service, origin: &str) -> Answer {
    let origin = format!("origin: {origin}");
    let headers = [
        &origin,
        "access-control-request-method: POST",
        "access-control-request-headers: authorization,idempotency-key",
    ];
    Raw::request(&service.bearing(""), "OPTIONS /v1/runs", &headers).answer()
}

fn gzip(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes.as_ref()).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn any_origin_may_call_and_read_errors_but_never_with_cookies() {
    let service = Service::new();
    let answer = preflight(&service, "https://game.example");
    assert_eq!(answer.status, 200);
    assert_eq!(answer.headers["access-control-allow-origin"], "*");
    assert_eq!(answer.headers["access-control-allow-headers"], "authorization,idempotency-key");
    assert!(!answer.headers.contains_key("access-control-allow-credentials"));
    for path in ["/v1/runs", "/no/such/route"] {
        let refusal = service.bearing("").header("origin", "https://game.example").get(path);
        assert_eq!(refusal.headers["access-control-allow-origin"], "*");
        assert_eq!(refusal.headers["access-control-expose-headers"], "retry-after");
    }
}

#[test]
fn a_preflight_cannot_make_the_service_repeat_a_long_list() {
    let service = Service::new();
    let list = format!("access-control-request-headers: {}", "x,".repeat(1000));
    let answer = Raw::request(&service, "OPTIONS /v1/runs", &[&list]).answer();
    assert_eq!(answer.headers.get("access-control-allow-headers"), None);
    let long = format!("cookie: {}", "x".repeat(17 << 10));
    assert_eq!(Raw::request(&service, "GET /healthz", &[&long]).answer().status, 431);
}

#[test]
fn allow_origin_keeps_other_origins_out() {
    let service = Service::with("--allow-origin https://Game.example/,http://localhost:5173");
    for (origin, is_allowed) in [
        ("https://game.example", true),
        ("http://localhost:5173", true),
        ("http://game.example", false),
        ("null", false),
    ] {
        for answer in [preflight(&service, origin), service.header("origin", origin).get("/v1/me")]
        {
            let allowed = answer.headers.get("access-control-allow-origin");
            assert_eq!(allowed.map(|value| value.to_str().unwrap()), is_allowed.then_some(origin));
        }
    }
}

#[test]
fn a_body_may_be_gzipped_and_its_limit_holds_when_it_is_unpacked() {
    let service = Service::new();
    let ticket = service.ticket("ann");
    let post = |path: &str, encoding: &str, body: &[u8]| {
        service.header("content-encoding", encoding).attempt(path, Some(body)).unwrap()
    };
    let log = gzip(played(ticket.header()));
    post("/v1/submissions", "gzip", &log[..log.len() - 4]).is(400, "bad_body");
    assert_eq!(post("/v1/submissions", "GZIP", &log).ok()["assurance"], "ticketed");
    post("/v1/passes", "gzip", &gzip(r#"{"player":"ann","ruleset":"autobattler"}"#)).ok();
    Raw::post(&service, "/v1/verify", "content-encoding: br").answer().is(415, "bad_encoding");

    assert_eq!(post("/v1/verify", "gzip", &gzip(vec![b'x'; 8 << 20])).ok()["verdict"], "malformed");
    for (path, limit) in
        [("/v1/verify", 8 << 20), ("/v1/submissions", 8 << 20), ("/v1/runs", 256 << 10)]
    {
        post(path, "gzip", &gzip(vec![b'x'; limit + 1])).is(413, "too_large");
    }
}

#[test]
fn large_answers_are_compressed_for_clients_that_ask() {
    let service = Service::new();
    let plain = service.header("accept-encoding", "identity").get("/openapi.json");
    assert!(!plain.headers.contains_key("content-encoding"));

    // HTTP/1.0 has no chunks, so the body is all that follows the headers.
    let mut raw = Raw::connect(&service);
    raw.send("GET /openapi.json HTTP/1.0\r\naccept-encoding: gzip\r\n\r\n");
    assert_eq!(raw.answer().headers["content-encoding"], "gzip");
    let mut unpacked = Vec::new();
    GzDecoder::new(raw.0).read_to_end(&mut unpacked).unwrap();
    assert_eq!(unpacked, plain.body);

    let small = Raw::request(&service, "GET /v1/me", &["accept-encoding: gzip"]).answer();
    assert_eq!(small.ok()["kind"], "backend");
}

#[test]
fn the_feed_speaks_at_once_and_asks_proxies_not_to_buffer() {
    let service = Service::new();
    let mut raw = Raw::request(&service, "GET /v1/feed", &["accept-encoding: gzip"]);
    assert_eq!(raw.answer().headers["x-accel-buffering"], "no");
    let mut chunk = [0; 6];
    raw.0.read_exact(&mut chunk).unwrap();
    assert_eq!(&chunk, b"3\r\n:\n\n");
}

#[test]
fn a_passs_link_has_the_proxys_prefix() {
    let service = Service::new();
    let grant = json!({"player": "ann", "ruleset": "autobattler"});
    for prefix in ["/replays", "/replays/"] {
        let issued = service.header("x-forwarded-prefix", prefix).post("/v1/passes", &grant).ok();
        assert_eq!(
            issued["link"],
            format!("{}/replays/#token={}", service.url, text(&issued["pass"]))
        );
    }
}
