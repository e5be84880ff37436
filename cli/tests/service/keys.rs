//! Named keys, what is withheld from their roles, and the revoking of keys, passes and tokens.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::client::Client;
use crate::offline::{abandoned, edited};
use crate::opened_run::{OpenedRun, request, setup};
use crate::process::Service;
use crate::raw::Raw;
use crate::{each, fields, list, released, text, until};

impl Client {
    /// A client with a new key, which is named after its role.
    pub(crate) fn with_role(&self, role: &str) -> Self {
        self.bearing(text(&self.post("/v1/keys", json!({"name": role, "role": role})).ok()["key"]))
    }

    /// The path by which this client's key is revoked.
    pub(crate) fn key_path(&self) -> String {
        format!("/v1/keys/{}", text(&self.get("/v1/me").ok()["key"]["id"]))
    }

    /// A client with a new pass, and the pass's id.
    pub(crate) fn with_pass(&self, player: &str) -> (Self, String) {
        let issued =
            self.post("/v1/passes", json!({"player": player, "ruleset": "autobattler"})).ok();
        (self.bearing(text(&issued["pass"])), text(&issued["id"]).to_owned())
    }

    pub(crate) fn actions(&self, action: &str) -> Vec<Value> {
        list(&self.get(&format!("/v1/audit?action={action}")).ok()["actions"]).to_vec()
    }
}

fn holds(bytes: &[u8], text: &str) -> bool {
    bytes.windows(text.len()).any(|window| window == text.as_bytes())
}

fn own(player: &str) -> Value {
    request("autobattler", "refereed", &[player])
}

#[test]
fn a_key_is_shown_once_lasts_through_a_restart_and_ends_with_its_passes() {
    let mut service = Service::new();
    let made = service
        .post("/v1/keys", json!({"name": " Zoë ", "role": "backend", "reason": "launch"}))
        .ok();
    let key = text(&made["key"]);
    let path = format!("/v1/keys/{}", text(&made["id"]));
    let (pass, _) = service.bearing(key).with_pass("ann");
    let (other_pass, _) = service.with_pass("ann");
    let secret = key.rsplit('.').next().unwrap();
    for route in ["/v1/backup", "/v1/keys", "/v1/audit"] {
        assert!(!holds(&service.get(route).body, secret), "{route}");
    }
    service.bearing(&key.replace(secret, &"0".repeat(64))).get("/v1/me").is(401, "bad_token");

    service.restart();
    let me = service.bearing(key).get("/v1/me").ok();
    assert_eq!(
        json!([me["kind"], me["role"], me["key"]["name"]]),
        json!(["backend", "backend", "Zoë"])
    );
    service.bearing(&pass.token).get("/v1/me").ok();
    let revoked = service.delete(&format!("{path}?reason=leaked")).ok();
    assert!(revoked["revoked_at"].is_string());
    assert_eq!(service.delete(&path).ok(), revoked);

    service.restart();
    service.bearing(key).get("/v1/me").is(401, "key_revoked");
    service.bearing(&pass.token).get("/v1/me").is(401, "pass_revoked");
    service.bearing(&other_pass.token).get("/v1/me").ok();
    let passes = service.get("/v1/players/ann/passes").ok();
    assert_eq!(each(list(&passes["passes"]), "revoked"), json!([true, false]));
    assert_eq!(
        each(list(&service.get("/v1/keys").ok()["keys"]), "role"),
        json!(["admin", "backend"])
    );
    assert_eq!(each(&service.actions("create_key"), "reason"), json!(["launch"]));
    assert_eq!(each(&service.actions("revoke_key"), "reason"), json!(["leaked"]));

    service.delete(&service.key_path()).is(409, "key_is_fixed");
    service.delete("/v1/keys/local").is(404, "no_such_key");
    for name in [" ", "a\nb", &"n".repeat(65)] {
        service.post("/v1/keys", json!({"name": name, "role": "viewer"})).is(400, "bad_request");
    }
}

/// A long poll that the service has begun to read.
fn long_poll(client: &Client, path: &str) -> Raw {
    let raw = Raw::request(client, &format!("GET {path}?wait=50"), &[]);
    client.get(&format!("{path}?wait=0")).ok();
    raw
}

#[test]
fn revoking_ends_the_requests_that_are_already_open() {
    let service = Service::new();
    let run = service.referee("autobattler", &["ann"]);
    let admin = service.with_role("admin");
    let mut feed = admin.follow("").unwrap();
    let mut poll = long_poll(&admin, &run.path("/events"));
    let mut players_poll = long_poll(&run.seat(0), &run.path("/events"));
    let body = json!({"name": "back door", "role": "admin"}).to_string();
    let mut slow = Raw::admitted(&admin, "/v1/keys", body.len());

    service.delete(&admin.key_path()).ok();
    poll.answer().is(401, "key_revoked");
    slow.send(body);
    slow.answer().is(401, "key_revoked");
    service.submit("no log");
    assert_eq!(feed.next(), None);
    service.post(&run.path("/tokens/0"), "{}").ok();
    players_poll.answer().is(401, "token_revoked");
}

#[test]
fn a_viewer_has_a_share_of_its_own_and_may_follow_the_feed_for_long() {
    let service = Service::new();
    let viewer = service.with_role("viewer");
    let streams: Vec<_> = (0..32).map(|_| viewer.follow("").unwrap()).collect();
    viewer.get("/v1/runs").is(429, "rate_limited");
    for client in [&service.with_role("moderator"), &service.with_role("backend"), &service] {
        client.get("/v1/runs").ok();
    }
    drop(streams);

    // Any other answer must have been sent within four times `--request-time`.
    let service = Service::with("--request-time 1 --deadline 5");
    let mut feed = service.with_role("viewer").follow("").unwrap();
    let idle = service.referee("autobattler", &["ann"]);
    assert_eq!(feed.next().unwrap()["run"], idle.id);
}

#[test]
fn only_an_admin_and_its_player_read_the_seed_of_an_open_ticket_or_challenge() {
    let service = Service::new();
    let others = ["backend", "moderator", "viewer"].map(|role| service.with_role(role));
    let backend = &others[0];
    let daily =
        json!({"id": "daily", "ruleset": "autobattler", "custody": "ticketed", "setup": setup()});
    backend.post("/v1/challenges", daily).ok();
    let attempt = backend.open(json!({"challenge": "daily", "players": ["bo"]}));
    attempt.submit(abandoned(attempt.header()));
    let ticket = backend.ticket("ann");

    let mut runs = vec![ticket.id.clone(), attempt.id.clone()];
    ticket.submit(format!("{}\n", ticket.header()));
    for header in [ticket.header(), attempt.header()] {
        // With another header the log is of another run, and still has the seed.
        backend.submit(abandoned(&edited(header, "players", json!(["cy"]))));
        let stored = backend.submit(abandoned(&edited(
            &edited(&edited(header, "custody", Value::Null), "challenge", Value::Null),
            "nonce",
            Value::Null,
        )));
        assert_eq!(stored["verdict"], "verified");
        runs.push(text(&stored["run"]).to_owned());
    }
    let parts =
        ["log", "log?format=rpl", "replay", "replay?as=0", "state", "state?at=0", "events?wait=0"];
    let of_runs = runs.iter().flat_map(|run| parts.map(|part| format!("/v1/runs/{run}/{part}")));
    let withheld: Vec<_> =
        of_runs.chain((1..=3).map(|it| format!("/v1/rejections/{it}/replay"))).collect();
    let open = [
        "runs",
        "rejections",
        "feed?follow=false",
        "audit",
        "challenges/daily",
        "challenges/daily/leaderboard",
    ];
    let open = open
        .map(|it| format!("/v1/{it}"))
        .into_iter()
        .chain([attempt.path("/receipt"), ticket.path("")]);
    let open: Vec<_> = open.collect();
    let seeds = [&ticket, &attempt].map(|run| text(&run.header()["seed"]));
    for path in &withheld {
        assert_eq!(service.get(path).status, 200, "{path}");
        others.iter().for_each(|client| client.get(path).is(403, "withheld"));
    }
    for (client, path) in
        others.iter().flat_map(|client| open.iter().map(move |path| (client, path)))
    {
        let answer = client.get(path);
        assert!(
            answer.status == 200 && !seeds.iter().any(|seed| holds(&answer.body, seed)),
            "{path}"
        );
    }

    assert!(ticket.log().contains(seeds[0]));
    let again = service.bearing(text(&backend.post(&ticket.path("/tokens/0"), "{}").ok()["token"]));
    again.get(&ticket.path("/log")).is(403, "withheld");
    assert_eq!(again.submit(abandoned(ticket.header()))["assurance"], "ticketed");
    for path in [&ticket.path("/log"), "/v1/rejections/1/replay", "/v1/rejections/2/replay"] {
        assert_eq!(others[2].get(path).status, 200, "{path}");
    }
}

#[test]
fn a_live_view_is_withheld_from_the_roles_that_cannot_play_it() {
    let service = Service::new();
    let [backend, moderator, viewer] =
        ["backend", "moderator", "viewer"].map(|role| service.with_role(role));
    let daily =
        json!({"id": "daily", "ruleset": "autobattler", "custody": "refereed", "setup": setup()});
    service.post("/v1/challenges", daily).ok();
    let attempt = service.open(json!({"challenge": "daily", "players": ["cy"]}));
    let duel = service.referee("duel", &["ann", "bo"]);
    let check = |run: &OpenedRun, statuses: [u16; 3]| {
        for part in ["/state?as=0", "/replay?as=0", "/events?as=0&wait=0"] {
            let answers = [&backend, &moderator, &viewer].map(|it| it.get(&run.path(part)));
            assert_eq!(answers.each_ref().map(|it| it.status), statuses, "{part}");
            answers.iter().filter(|it| it.status != 200).for_each(|it| it.is(403, "withheld"));
        }
        viewer.get(&run.path("")).ok();
    };
    check(&duel, [200, 403, 403]);
    check(&attempt, [200, 403, 403]);
    duel.give(0, json!("resign")).ok();
    attempt.give(0, json!("abandon")).ok();
    check(&duel, [200, 200, 200]);
    check(&attempt, [200, 200, 403]);
}

#[test]
fn a_pass_is_revoked_by_itself_and_has_a_longest_life() {
    let service = Service::new();
    let [(first, id), (second, _)] = [(); 2].map(|()| service.with_pass("ann"));
    let run = first.open(own("ann"));
    let moderator = service.with_role("moderator");
    for _ in 0..2 {
        assert_eq!(
            moderator.delete(&format!("/v1/passes/{id}")).ok(),
            json!({"id": id, "revoked": true})
        );
    }
    first.get("/v1/me").is(401, "pass_revoked");
    second.get("/v1/me").ok();
    run.seat(0).get(&run.path("/state")).ok();
    let actions = service.actions("revoke_pass");
    assert_eq!(
        json!([actions.len(), actions[0]["player"], actions[0]["by"]["name"]]),
        json!([1, "ann", "moderator"])
    );
    let passes = service.get("/v1/players/ann/passes").ok()["passes"].take();
    assert_eq!(list(&passes).len(), 2);
    assert_eq!(service.get("/v1/players/ann/export").ok()["passes"], passes);
    service.delete("/v1/passes/none").is(404, "no_such_pass");
    service.post("/v1/passes", json!({"player": "ann"})).is(400, "bad_request");
    service
        .post("/v1/passes", json!({"player": "ann", "challenge": "none"}))
        .is(404, "no_such_challenge");

    let service = Service::with("--max-pass-life 1");
    let grant = json!({"player": "ann", "ruleset": "autobattler", "life_seconds": u32::MAX});
    let pass = service.bearing(text(&service.post("/v1/passes", grant).ok()["pass"]));
    until("the pass to expire", || Some(pass.get("/v1/me")).filter(|it| it.status != 200))
        .is(401, "pass_expired");
    assert_eq!(service.get("/v1/players/ann/passes").ok()["passes"], json!([]));
}

#[test]
fn a_pass_stays_ended_after_a_ban_and_never_brings_an_erased_name_back() {
    let service = Service::new();
    let (before, _) = service.with_pass("annabel");
    service.post("/v1/players/annabel/ban", json!({"reason": "a test"})).ok();
    before.get("/v1/me").is(403, "banned");
    service.delete("/v1/players/annabel/ban").ok();
    before.get("/v1/me").is(401, "pass_revoked");
    let (after, _) = service.with_pass("annabel");
    after.get("/v1/me").ok();

    service.delete("/v1/players/annabel").ok();
    after.post("/v1/runs", own("annabel")).is(401, "pass_revoked");
    assert!(!holds(&service.get("/v1/backup").body, "annabel"));
    service.with_pass("annabel").0.get("/v1/me").ok();
    after.get("/v1/me").is(401, "pass_revoked");
}

#[test]
fn a_pass_of_the_first_release_is_ended_by_a_ban_or_an_erasure() {
    for is_erased in [false, true] {
        let sample = Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../fixtures/releases/0.1"));
        let (workdir, expected) = released::lay_out(sample);
        fs::rename(workdir.path("journal"), workdir.path(".reprise")).unwrap();
        let service = Service::on(workdir, "");
        let pass = service.bearing(text(&expected["pass"]));
        service.delete("/v1/players/bo").ok();
        pass.get("/v1/me").ok();
        if is_erased {
            service.delete("/v1/players/di").ok();
        } else {
            service.post("/v1/players/di/ban", json!({"reason": "a test"})).ok();
            service.delete("/v1/players/di/ban").ok();
        }
        pass.post("/v1/runs", own("di")).is(401, "pass_revoked");
    }
}

#[test]
fn a_revoked_seat_gets_a_working_token_only_by_having_it_issued_again() {
    let mut service = Service::new();
    let (pass, _) = service.with_pass("ann");
    let opening = pass.header("idempotency-key", "once");
    let run = opening.open(own("ann"));
    let [tokens, state] = [run.path("/tokens/0"), run.path("/state")];
    assert_eq!(service.delete(&tokens).ok(), json!({"revoked": true}));
    run.seat(0).get(&state).is(401, "token_revoked");
    opening.open(own("ann")).seat(0).get(&state).is(401, "token_revoked");
    assert_eq!(pass.get("/v1/me").ok()["open"], Value::Null);

    let [second, third] =
        [(); 2].map(|()| service.post(&tokens, json!({"reason": "lost"})).ok()["token"].take());
    opening.open(own("ann")).seat(0).get(&state).is(401, "token_revoked");
    assert_eq!(pass.get("/v1/me").ok()["open"], Value::Null);
    service.restart();
    service.bearing(text(&second)).get(&state).is(401, "token_revoked");
    service.bearing(&text(&second).replace(".1-", ".2-")).get(&state).is(401, "bad_token");
    let command = service.get(&run.path("/bot")).ok();
    service.bearing(text(&third)).post(&run.path("/events"), command).ok();
    assert_eq!(
        fields(&service.actions("reissue_token")[0], "run player reason"),
        json!([run.id, "ann", "lost"])
    );

    let duel = service.referee("duel", &["bo", "cy"]);
    service.delete(&duel.path("/tokens/1")).ok();
    duel.seat(0).get(&duel.path("/state")).ok();
    service.delete(&duel.path("/tokens/2")).is(404, "no_such_seat");
    service.post("/v1/players/bo/ban", json!({"reason": "a test"})).ok();
    service.post(&duel.path("/tokens/0"), "{}").is(403, "banned");
    service.delete("/v1/players/bo/ban").ok();
    service.post(&duel.path("/tokens/0"), "{}").is(409, "token_ended");
}
