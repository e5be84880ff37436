//! Health, metrics, the log and the OpenAPI document.

use serde_json::{Value, json};

use crate::offline::played;
use crate::process::Service;
use crate::raw::Raw;
use crate::{fields, lines, text};

#[test]
fn metrics_count_what_happened() {
    let service = Service::new();
    let ticket = service.ticket("ann");
    let duel = service.referee("duel", &["ann", "bo"]);
    let events = ticket.submit(played(ticket.header()))["events"].as_u64().unwrap();
    duel.step();
    service.post("/v1/verify", "x").ok();
    service.bearing("").get("/v1/runs").is(401, "no_token");
    let health = service.bearing("").get("/healthz").ok();
    assert_eq!(health["status"], "ok");
    for (series, value) in [
        ("runs_opened_total", 2),
        ("events_total", events + 1),
        ("live_runs", 1),
        ("journal_runs", 2),
        ("journal_verdicts", 1),
        ("journal_commits", health["commit"].as_u64().unwrap()),
        (r#"verdicts_total{verdict="verified"}"#, 1),
        (r#"verdicts_total{verdict="malformed"}"#, 1),
        (r#"requests_total{route="POST /v1/runs",status="201"}"#, 2),
        (r#"requests_total{route="GET /v1/runs",status="401"}"#, 1),
        (r#"request_seconds_count{route="POST /v1/runs/{id}/events"}"#, 1),
    ] {
        assert_eq!(service.metric(&format!("reprise_{series}")), value, "{series}");
    }
}

#[test]
fn the_log_is_json_and_neither_it_nor_an_open_route_holds_a_secret() {
    let service = Service::new();
    let ticket = service.ticket("annabel");
    let run = service.referee("autobattler", &["annabel"]);
    let token = run.seat(0).token;
    run.fight();
    run.give(0, json!(token)).is(422, "bad_command");
    service.bearing("mistyped-key").get("/v1/runs").is(401, "bad_token");
    service.get(&format!("/v1/runs?token={}", service.token)).is(400, "bad_query");
    service.get(&format!("/v1/runs/{token}")).is(404, "no_such_run");
    service.get(&format!("/{token}")).is(404, "no_such_route");
    run.give(0, json!("abandon")).ok();
    ticket.submit(played(ticket.header()));
    service.workdir.ok("list");

    let log = service.workdir.read("service.log");
    let refusal = json!(["POST /v1/runs/{id}/events", 422, "bad_command"]);
    assert!(lines(&log).iter().any(|line| fields(line, "route status code") == refusal));
    let open = ["/healthz", "/metrics", "/openapi.json", "/.well-known/jwks.json"];
    let public = log + &open.map(|path| service.bearing("").get(path).text()).concat();
    let revealed = lines(&run.log());
    let discovery_file = service.workdir.read(".reprise/service");
    for secret in [
        &service.token,
        service.workdir.read(".reprise/token-secret").trim(),
        discovery_file.split_whitespace().last().unwrap(),
        token.rsplit('.').next().unwrap(),
        ticket.seat(0).token.rsplit('.').next().unwrap(),
        text(&ticket.header()["seed"]),
        text(&revealed[0]["seed"]),
        text(&revealed[1]["state"]),
        "mistyped-key",
        "annabel",
        "\"d\":",
    ] {
        assert!(!public.contains(secret), "{secret}");
    }
}

#[test]
fn asking_for_the_head_of_a_backup_is_no_error() {
    let service = Service::new();
    service.ticket("ann");
    let mut raw = Raw::request(&service, "HEAD /v1/backup", &[]);
    let answer = raw.answer();
    assert_eq!((answer.status, answer.headers.get("content-length")), (200, None));
    raw.send(Raw::head(&service, "GET /healthz", &[]));
    raw.answer().ok();
    let log = lines(&service.workdir.read("service.log"));
    assert!(log.iter().all(|line| line["level"] == "INFO"), "{log:?}");
}

/// What a `$ref` names, or else the schema itself.
fn resolved<'a>(document: &'a Value, schema: &'a Value) -> &'a Value {
    let Some(name) = schema["$ref"].as_str() else { return schema };
    document.pointer(&name[1..]).unwrap_or_else(|| panic!("{name} is not defined"))
}

fn check_references(document: &Value, value: &Value) {
    resolved(document, value);
    let fields = value.as_object().into_iter().flat_map(|it| it.values());
    fields
        .chain(value.as_array().into_iter().flatten())
        .for_each(|it| check_references(document, it));
}

#[test]
fn the_openapi_document_is_whole_and_has_a_body_for_each_post() {
    let service = Service::new();
    let anyone = service.bearing("");
    let document = anyone.get("/openapi.json").ok();
    assert!(text(&document["openapi"]).starts_with("3.1"));
    check_references(&document, &document);
    for (path, methods) in document["paths"].as_object().unwrap() {
        for (method, operation) in methods.as_object().unwrap() {
            let has_no_fields =
                ["/v1/queue", "/v1/invitations/{code}/accept"].contains(&path.as_str());
            assert_eq!(
                operation["requestBody"].is_object(),
                method == "post" && !has_no_fields,
                "{path}"
            );
        }
    }
    service.get("/v1/verify").is(405, "wrong_method");
}

#[test]
fn the_openapi_document_has_the_fields_of_real_answers() {
    let service = Service::new();
    let document = service.get("/openapi.json").ok();
    let ticket = service.ticket("ann");
    let duel = service.referee("duel", &["ann", "bo"]);
    for (method, path, status, answer) in [
        ("post", "/v1/runs", "201", duel.opened.clone()),
        ("post", "/v1/runs/{id}/events", "200", duel.step().1),
        ("post", "/v1/submissions", "200", ticket.submit(played(ticket.header()))),
        ("get", "/v1/runs/{id}", "200", ticket.summary()),
        ("get", "/v1/runs/{id}/state", "200", service.get(&ticket.path("/state")).ok()),
        ("get", "/v1/players/{name}", "200", service.get("/v1/players/ann").ok()),
    ] {
        let content = &document["paths"][path][method]["responses"][status]["content"];
        let schema = resolved(&document, &content["application/json"]["schema"]);
        for key in answer.as_object().unwrap().keys() {
            assert!(schema["properties"].get(key).is_some(), "{path} lacks {key}");
        }
        for key in crate::list(&schema["required"]) {
            assert!(answer.get(text(key)).is_some(), "{path} does not give {key}");
        }
    }
}
