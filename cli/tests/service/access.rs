//! Who may use which route.

use std::os::unix::fs::PermissionsExt;

use serde_json::json;

use crate::offline::played;
use crate::opened_run::{request, setup};
use crate::process::{Service, Workdir};
use crate::text;

#[test]
fn without_a_true_token_nothing_is_read_or_earned() {
    let service = Service::new();
    let other = Service::new();
    let ticket = service.ticket("ann");
    let duel = service.referee("duel", &["ann", "bo"]);
    let before = service.earnings(&["ann", "bo"]);
    let token = duel.seat(0).token;
    let challenge = json!({"ruleset": "autobattler", "custody": "ticketed", "setup": setup()});
    for (token, code) in [
        ("", "no_token"),
        ("guess", "bad_token"),
        (&other.token, "bad_token"),
        (&other.ticket("ann").seat(0).token, "bad_token"),
        (&token.replace(".0.", ".1."), "bad_token"),
        (&token.replace(&duel.id, &ticket.id), "bad_token"),
    ] {
        let client = service.bearing(token);
        for (path, body) in [
            ("/v1/submissions", played(ticket.header())),
            ("/v1/verify", played(ticket.header())),
            ("/v1/runs", request("autobattler", "ticketed", &["ann"]).to_string()),
            ("/v1/challenges", challenge.to_string()),
            ("/v1/journal/check", String::new()),
            (&duel.path("/events"), json!({"head": duel.id, "command": "resign"}).to_string()),
        ] {
            // A refusal does not wait for the body, so the connection may close under it.
            let answer =
                crate::until("an answer", || client.attempt(path, Some(body.as_ref())).ok());
            answer.is(401, code);
            assert!(body.is_empty() || answer.headers["connection"] == "close");
        }
        for rest in ["", "/state", "/log", "/receipt", "/bot", "/replay"] {
            client.get(&ticket.path(rest)).is(401, code);
        }
        for path in
            ["runs", "feed", "backup", "players/ann", "challenges/a", "challenges/a/leaderboard"]
        {
            let answer = client.get(&format!("/v1/{path}"));
            answer.is(401, code);
            assert_eq!(answer.headers["www-authenticate"], "Bearer");
        }
    }
    assert_eq!(service.earnings(&["ann", "bo"]), before);
}

#[test]
fn a_players_token_is_for_one_seat_of_one_run() {
    let service = Service::new();
    let [own, other] = [(); 2].map(|()| service.referee("duel", &["ann", "bo"]));
    let ann = own.seat(0);
    let before = service.earnings(&["ann", "bo"]);
    let resign = |head: &str, by: u8| json!({"head": head, "command": "resign", "by": by});
    ann.post(&own.path("/events"), resign(&own.id, 1)).is(403, "forbidden");
    ann.post(&other.path("/events"), resign(&other.id, 0)).is(403, "forbidden");
    for rest in ["", "/state", "/log", "/receipt", "/replay"] {
        ann.get(&other.path(rest)).is(403, "forbidden");
    }
    for path in [
        &own.path("/bot"),
        "/v1/runs",
        "/v1/feed",
        "/v1/backup",
        "/v1/players/bo",
        "/v1/rejections",
        "/v1/rejections/1/replay",
    ] {
        ann.get(path).is(403, "forbidden");
    }
    for path in ["/v1/runs", "/v1/passes", "/v1/verify", "/v1/challenges", "/v1/journal/check"] {
        ann.post(path, "").is(403, "forbidden");
    }
    assert_eq!(service.earnings(&["ann", "bo"]), before);
    assert_eq!(ann.get("/v1/players/ann").ok()["player"], "ann");
    assert_eq!(ann.post(&own.path("/events"), resign(&own.id, 0)).ok()["scores"], json!([0, 2]));
}

#[test]
fn the_backends_key_is_private_and_can_change_under_open_runs() {
    let mut service = Service::on(Workdir::new(None), "");
    let key = service.token.clone();
    let duel = service.referee("duel", &["ann", "bo"]);
    for file in [".reprise/backend-key", ".reprise/token-secret"] {
        assert_eq!(service.workdir.path(file).metadata().unwrap().permissions().mode() & 0o077, 0);
    }
    service.restart();
    assert_eq!(service.token, key);

    service.workdir.token = Some("from-the-environment".to_owned());
    service.restart();
    service.bearing(&key).get("/v1/runs").is(401, "bad_token");
    service.bearing("from-the-environment").get("/v1/runs").ok();
    service.bearing(text(&duel.opened["tokens"][0])).get(&duel.path("/state")).ok();
}
