//! A pass lets one player open refereed runs of one game, and nothing more.

use serde_json::{Value, json};

use crate::client::Client;
use crate::offline::{abandoned, edited};
use crate::opened_run::request;
use crate::process::Service;
use crate::{fields, text, until};

fn pass(service: &Service, player: &str) -> Client {
    let issued =
        service.post("/v1/passes", json!({"player": player, "ruleset": "autobattler"})).ok();
    assert_eq!(text(&issued["link"]), format!("{}/#token={}", service.url, text(&issued["pass"])));
    service.bearing(text(&issued["pass"]))
}

fn own(player: &str) -> Value {
    request("autobattler", "refereed", &[player])
}

#[test]
fn a_pass_opens_a_run_that_its_player_plays_and_is_rated_for() {
    let service = Service::new();
    let ann = pass(&service, "ann");
    let rules = ann.get("/v1/rules/autobattler").ok();
    assert!(rules["catalogue"].is_object() && rules["schemas"]["setup"].is_object());
    let mut boast = own("ann");
    boast["setup"]["rating"] = 3000.into();
    let run = ann.open(boast);
    assert_eq!(fields(&run.opened, "header ratings"), json!([null, [1000]]));
    let me = |client: &Client| fields(&client.get("/v1/me").ok(), "kind player ruleset run seat");
    assert_eq!(me(&service), json!(["backend", null, null, null, null]));
    assert_eq!(me(&ann), json!(["pass", "ann", "autobattler", null, null]));
    assert_eq!(me(&run.seat(0)), json!(["player", "ann", "autobattler", run.id, 0]));

    service.ticket("ann");
    service.referee("autobattler", &["bo"]);
    assert_eq!(
        ann.get("/v1/me").ok()["open"],
        json!({"run": run.id, "seat": 0, "token": run.seat(0).token})
    );
    run.post(0, &run.opened["turns"][0]["head"], &json!("abandon")).ok();
    assert_eq!(ann.get("/v1/me").ok()["open"], json!(null));
    assert_eq!(ann.standing("ann", "autobattler", "refereed"), [940, 0, 1, 0]);
    let header = crate::lines(&run.log()).remove(0);
    assert_eq!(fields(&header, "content rules_version"), fields(&rules, "content rules_version"));
    let games = json!(["autobattler", "duel", "fleet", "tactics", "xiangqi"]);
    assert_eq!(ann.get("/v1/rules").ok()["rulesets"], games);
    ann.get("/v1/rules/chess").is(404, "unknown_ruleset");
}

#[test]
fn a_pass_is_good_for_nothing_else() {
    let service = Service::new();
    let ann = pass(&service, "ann");
    let ticket = service.ticket("ann");
    let before = service.earnings(&["ann", "bo"]);
    for (key, value) in [
        ("players", json!(["bo"])),
        ("players", json!(["ann", "bo"])),
        ("ruleset", json!("duel")),
        ("ruleset", Value::Null),
        ("custody", json!("ticketed")),
        ("custody", Value::Null),
        ("rules_version", json!(1)),
        ("challenge", json!("daily")),
        ("deadline_seconds", json!(9999)),
        ("life_seconds", json!(9999)),
        ("labels", json!({"prize": "yes"})),
    ] {
        ann.post("/v1/runs", edited(&own("ann"), key, value)).is(403, "forbidden");
    }
    for rest in ["", "/state", "/log", "/receipt", "/replay", "/bot"] {
        ann.get(&ticket.path(rest)).is(403, "forbidden");
    }
    for path in ["runs", "rejections", "feed", "backup", "players/bo", "challenges/daily"] {
        ann.get(&format!("/v1/{path}")).is(403, "forbidden");
    }
    for path in ["/v1/passes", "/v1/verify", "/v1/challenges", &ticket.path("/events")] {
        ann.post(path, "").is(403, "forbidden");
    }
    let log = abandoned(ticket.header());
    until("an answer", || ann.attempt("/v1/submissions", Some(log.as_ref())).ok())
        .is(403, "forbidden");
    assert_eq!(service.earnings(&["ann", "bo"]), before);

    let bo = pass(&service, "bo").token;
    let [(terms, _), (_, mark)] = [&bo, &ann.token].map(|it| it.rsplit_once('.').unwrap());
    for token in [&format!("{terms}.{mark}"), &pass(&Service::new(), "ann").token, "pass."] {
        service.bearing(token).get("/v1/me").is(401, "bad_token");
    }
}

#[test]
fn a_pass_has_few_runs_open_and_its_own_idempotency_keys() {
    let service = Service::with("--open-tickets 2");
    let keyed = |client: &Client| client.header("idempotency-key", "first");
    let ann = pass(&service, "ann");
    let bo = pass(&service, "bo");
    let backends = keyed(&service).open(own("ann"));
    let anns = keyed(&ann).open(own("ann"));
    assert_ne!(anns.id, backends.id);
    keyed(&bo).open(own("bo"));
    ann.post("/v1/runs", own("ann")).is(429, "too_many_runs");
    assert_eq!(keyed(&ann).open(own("ann")).opened, anns.opened);
    backends.give(0, json!("abandon")).ok();
    ann.open(own("ann"));
}

#[test]
fn a_pass_expires_and_is_issued_only_where_it_can_open_a_run() {
    let service = Service::new();
    let grant = json!({"player": "ann", "ruleset": "autobattler", "life_seconds": 1});
    let ann = service.bearing(text(&service.post("/v1/passes", &grant).ok()["pass"]));
    until("the pass to expire", || Some(ann.get("/v1/me")).filter(|it| it.status != 200))
        .is(401, "pass_expired");
    for (key, value, status) in [
        ("ruleset", json!("chess"), 422),
        ("player", json!(""), 422),
        ("player", json!("n".repeat(257)), 422),
        ("life_seconds", json!(0), 400),
    ] {
        assert_eq!(service.post("/v1/passes", edited(&grant, key, value)).status, status, "{key}");
    }
}
