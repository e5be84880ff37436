//! Every kind of caller against every route. The routes come from the OpenAPI document, so a new one fails these tests
//! until [`ROUTES`] says who may call it.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::client::{Answer, Client};
use crate::endpoint::Endpoint;
use crate::offline::abandoned;
use crate::opened_run::{OpenedRun, request, setup};
use crate::process::Service;
use crate::{list, text};

const ROLES: [&str; 4] = ["admin", "backend", "moderator", "viewer"];
const ANYONE: &str = "admin backend moderator viewer player pass nobody";
const ANY_TOKEN: &str = "admin backend moderator viewer player pass";
const PLAYER_OR_KEY: &str = "admin backend moderator viewer player";
const ANY_KEY: &str = "admin backend moderator viewer";

/// Each route with its callers, in an order in which all of an admin's requests succeed.
const ROUTES: &[(&str, &str)] = &[
    ("get /", ANYONE),
    ("get /.well-known/jwks.json", ANYONE),
    ("get /healthz", ANYONE),
    ("get /metrics", ANYONE),
    ("get /readyz", ANYONE),
    ("get /v1/invitations/{code}", ANYONE),
    ("get /v1/me", ANY_TOKEN),
    ("get /v1/rules", ANY_TOKEN),
    ("get /v1/rules/{name}", ANY_TOKEN),
    ("get /v1/players/{name}", ANY_TOKEN),
    ("get /v1/challenges/{id}", ANY_TOKEN),
    ("get /v1/challenges/{id}/leaderboard", ANYONE),
    ("get /v1/runs/{id}", PLAYER_OR_KEY),
    ("get /v1/runs/{id}/events", PLAYER_OR_KEY),
    ("get /v1/runs/{id}/log", PLAYER_OR_KEY),
    ("get /v1/runs/{id}/receipt", PLAYER_OR_KEY),
    ("get /v1/runs/{id}/replay", PLAYER_OR_KEY),
    ("get /v1/runs/{id}/state", PLAYER_OR_KEY),
    ("get /v1/audit", ANY_KEY),
    ("get /v1/challenges", ANY_KEY),
    ("get /v1/feed", ANY_KEY),
    ("get /v1/flags", ANY_KEY),
    ("get /v1/flags/{id}", ANY_KEY),
    ("get /v1/games", ANY_KEY),
    ("get /v1/ladders/{ruleset}", ANY_KEY),
    ("get /v1/ladders/{ruleset}/seasons", ANY_KEY),
    ("get /v1/players/{name}/passes", ANY_KEY),
    ("get /v1/rejections", ANY_KEY),
    ("get /v1/rejections/{number}/replay", ANY_KEY),
    ("get /v1/runs", ANY_KEY),
    ("post /v1/verify", ANY_KEY),
    ("get /v1/runs/{id}/bot", "admin backend"),
    ("post /v1/runs", "admin backend pass"),
    ("post /v1/runs/{id}/events", "admin backend player"),
    ("post /v1/runs/{id}/progress", "admin backend player"),
    ("post /v1/submissions", "admin backend player"),
    ("post /v1/bot-games", "pass"),
    ("post /v1/queue", "pass"),
    ("delete /v1/queue", "pass"),
    ("post /v1/invitations", "pass"),
    ("delete /v1/invitations", "pass"),
    ("post /v1/invitations/{code}/accept", "pass nobody"),
    ("post /v1/passes", "admin backend"),
    ("post /v1/runs/{id}/tokens/{seat}", "admin backend"),
    ("post /v1/challenges", "admin backend"),
    ("delete /v1/challenges/{id}/repeat", "admin backend"),
    ("delete /v1/passes/{id}", "admin backend moderator"),
    ("delete /v1/runs/{id}/tokens/{seat}", "admin backend moderator"),
    ("post /v1/flags/{id}/dismiss", "admin moderator"),
    ("post /v1/runs/{id}/annul", "admin moderator"),
    ("delete /v1/runs/{id}/annul", "admin moderator"),
    ("post /v1/players/{name}/ban", "admin moderator"),
    ("delete /v1/players/{name}/ban", "admin moderator"),
    ("get /v1/backup", "admin"),
    ("post /v1/games", "admin"),
    ("get /v1/keys", "admin"),
    ("post /v1/keys", "admin"),
    ("post /v1/keys/{id}/resume", "admin"),
    ("delete /v1/keys/{id}", "admin"),
    ("get /v1/webhooks", "admin"),
    ("post /v1/webhooks", "admin"),
    ("post /v1/webhooks/{id}/resume", "admin"),
    ("delete /v1/webhooks/{id}", "admin"),
    ("post /v1/ladders/{ruleset}/seasons", "admin"),
    ("get /v1/players/{name}/export", "admin"),
    ("get /v1/erasures", "admin"),
    ("post /v1/erasures", "admin"),
    ("post /v1/prune", "admin"),
    ("delete /v1/players/{name}", "admin"),
];

/// A service with something for every route to act on.
struct Scene {
    service: Service,
    ended: OpenedRun,
    live: OpenedRun,
    paced: OpenedRun,
    pass: Value,
    key: Value,
    flag: Value,
    invitation: Value,
    webhook: Value,
    endpoint: Endpoint,
}

impl Scene {
    fn new() -> Self {
        let service = Service::with("--address-rate 1000");
        let ended = service.ticket("ann");
        ended.submit(abandoned(ended.header()));
        service.submit("no log");
        service.ticket("Ann");
        let mut paced = request("autobattler", "ticketed", &["ann"]);
        paced["paced"] = true.into();
        let daily = json!({
            "id": "daily", "ruleset": "autobattler", "custody": "refereed", "setup": setup(), "repeat": "daily",
            "public": true,
        });
        service.post("/v1/challenges", daily).ok();
        let host = service.post("/v1/passes", json!({"player": "cy", "ruleset": "duel"})).ok();
        let invitation = service.bearing(text(&host["pass"])).post("/v1/invitations", "{}").ok();
        let endpoint = Endpoint::answering(|_| "204 No Content".into());
        Self {
            ended,
            invitation,
            flag: service.get("/v1/flags").ok()["flags"][0].take(),
            live: service.referee("autobattler", &["ann"]),
            paced: service.open(paced),
            pass: service
                .post("/v1/passes", json!({"player": "ann", "ruleset": "autobattler"}))
                .ok(),
            key: service.post("/v1/keys", json!({"name": "spare", "role": "viewer"})).ok(),
            webhook: service.post("/v1/webhooks", json!({"url": endpoint.url})).ok(),
            endpoint,
            service,
        }
    }

    fn caller(&self, name: &str) -> Client {
        match name {
            "nobody" => self.service.bearing(""),
            "pass" => self.service.bearing(text(&self.pass["pass"])),
            "player" => self.live.seat(0),
            role => self.service.with_role(role),
        }
    }

    fn path(&self, route: &str) -> String {
        let (_, path) = route.split_once(' ').unwrap();
        let segments: Vec<_> = path.split('/').skip(2).collect();
        let id = match segments[..] {
            ["runs", _, "log" | "receipt" | "annul" | "replay" | "state"] => &self.ended.id,
            ["runs", _, "events"] if route.starts_with("get") => &self.ended.id,
            ["runs", _, "progress"] => &self.paced.id,
            ["runs", ..] => &self.live.id,
            ["passes", ..] => text(&self.pass["id"]),
            ["flags", ..] => text(&self.flag["id"]),
            ["keys", ..] => text(&self.key["id"]),
            ["webhooks", ..] => text(&self.webhook["id"]),
            _ => "daily",
        };
        let name = if path.starts_with("/v1/rules") { "autobattler" } else { "ann" };
        let query = match route {
            "get /v1/feed" => "?follow=false",
            "get /v1/runs/{id}/events" => "?wait=0",
            "get /v1/ladders/{ruleset}" => "?custody=ticketed",
            _ => "",
        };
        let values = [
            ("{id}", id),
            ("{name}", name),
            ("{ruleset}", "autobattler"),
            ("{code}", text(&self.invitation["code"])),
            ("{number}", "1"),
            ("{seat}", "0"),
        ];
        values.iter().fold(path.to_owned(), |path, (blank, value)| path.replace(blank, value))
            + query
    }

    fn body(&self, route: &str) -> Option<String> {
        let body = match route.strip_prefix("post /v1/")? {
            "verify" | "submissions" | "games" => return Some(abandoned(self.paced.header())),
            "runs" => request("autobattler", "refereed", &["ann"]),
            "runs/{id}/events" => self.service.get(&self.live.path("/bot")).ok(),
            "runs/{id}/progress" => json!({"events": 1, "head": self.paced.id}),
            "passes" => json!({"player": "bo", "ruleset": "autobattler"}),
            "challenges" => {
                json!({"ruleset": "autobattler", "custody": "ticketed", "setup": setup()})
            }
            "keys" => json!({"name": "new", "role": "admin"}),
            "webhooks" => json!({"url": self.endpoint.url}),
            "ladders/{ruleset}/seasons" => json!({"season": 1}),
            "erasures" => json!({"erasures": []}),
            "prune" => json!({"before": "2100-01-01"}),
            _ => json!({"reason": "a test"}),
        };
        Some(body.to_string())
    }

    fn call(&self, caller: &Client, route: &str) -> Answer {
        let method = route.split(' ').next().unwrap().to_uppercase();
        let body = self.body(route);
        let send =
            || caller.request(&method, &self.path(route), body.as_deref().map(str::as_bytes));
        // A refusal that comes before the body is read can break the connection first.
        crate::until("an answer", || send().ok())
    }

    fn head(&self) -> Value {
        self.service.get("/healthz").ok()["head"].take()
    }
}

fn includes(callers: &str, caller: &str) -> bool {
    callers.split(' ').any(|name| name == caller)
}

fn is_turned_away(answer: &Answer) -> bool {
    answer.status == 401 || (answer.status == 403 && answer.text().contains("this route takes"))
}

#[test]
fn every_route_has_an_expectation_and_the_openapi_document_says_the_same() {
    let document = Service::new().get("/openapi.json").ok();
    let mut found = BTreeSet::new();
    for (path, methods) in document["paths"].as_object().unwrap() {
        for (method, operation) in methods.as_object().unwrap() {
            let route = format!("{method} {path}");
            let expected = ROUTES.iter().find(|(listed, _)| *listed == route);
            let (listed, callers) = expected.unwrap_or_else(|| panic!("who may call {route}?"));
            found.insert(listed);
            let Some(security) = operation["security"].as_array().filter(|it| !it.is_empty())
            else {
                assert_eq!(*callers, ANYONE, "{route}");
                continue;
            };
            let mut described: Vec<_> = list(&operation["x-roles"]).iter().map(text).collect();
            described.extend(
                ["player", "pass"].into_iter().filter(|&it| security.contains(&json!({it: []}))),
            );
            described.extend(security.contains(&json!({})).then_some("nobody"));
            assert_eq!(described.join(" "), *callers, "{route}");
        }
    }
    assert_eq!(found, ROUTES.iter().map(|(route, _)| route).collect());
}

#[test]
fn each_caller_gets_through_to_its_own_routes_and_to_no_other() {
    for name in ANYONE.split(' ') {
        let scene = Scene::new();
        let caller = scene.caller(name);
        for (route, callers) in ROUTES {
            let answer = scene.call(&caller, route);
            let told = format!("{name}, {route}: {} {:.300}", answer.status, answer.text());
            assert_eq!(is_turned_away(&answer), !includes(callers, name), "{told}");
            assert!(answer.status < 500, "{told}");
            // These requests are sound, so only the role can keep one from taking effect. A log is no game, though.
            if ROLES.contains(&name) && includes(callers, name) && *route != "post /v1/games" {
                assert!(answer.status < 300, "{told}");
            }
        }
        // The command line's own route is not in the document.
        let answer =
            crate::until("an answer", || caller.attempt("/v1/journal/head", Some(b"")).ok());
        assert_eq!(is_turned_away(&answer), name != "admin", "{name}");
    }
}

#[test]
fn a_viewer_changes_nothing() {
    let scene = Scene::new();
    let viewer = scene.caller("viewer");
    let before = scene.head();
    for (route, _) in ROUTES {
        scene.call(&viewer, route);
        assert_eq!(scene.head(), before, "{route}");
    }
    scene.call(&scene.caller("moderator"), "post /v1/runs/{id}/annul").ok();
    assert_ne!(scene.head(), before);
}
