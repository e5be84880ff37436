//! Finding runs and rejected logs by player, ruleset and verdict.

use serde_json::{Value, json};

use crate::offline::{abandoned, edited};
use crate::process::Service;
use crate::replays::boastful;
use crate::{fields, list, text};

/// The numbers on every page of a list.
fn numbers(service: &Service, kind: &str, query: &str) -> Vec<u64> {
    let mut all = Vec::new();
    let mut cursor = String::new();
    loop {
        let page = service.get(&format!("/v1/{kind}?{query}{cursor}")).ok();
        all.extend(list(&page[kind]).iter().map(|it| it["number"].as_u64().unwrap()));
        let Some(next) = page["next"].as_str() else { return all };
        cursor = format!("&cursor={next}");
    }
}

/// Both orders give these numbers, on pages of any size.
#[track_caller]
fn check(service: &Service, kind: &str, query: &str, wanted: &[u64]) {
    let reversed: Vec<_> = wanted.iter().rev().copied().collect();
    for limit in [1, 2, 50] {
        let query = format!("{query}&limit={limit}");
        assert_eq!(numbers(service, kind, &query), wanted, "{query}");
        assert_eq!(numbers(service, kind, &format!("{query}&order=newest")), reversed, "{query}");
    }
}

#[test]
fn runs_are_found_by_each_filter_in_either_order() {
    let service = Service::new();
    for (players, ends) in [(["ann", "bo"], true), (["bo", "cy"], false), (["cy", "ann"], true)] {
        let duel = service.referee("duel", &players);
        let ticket = service.ticket(players[0]);
        if ends {
            duel.give(0, json!("resign")).ok();
        } else {
            ticket.submit(abandoned(ticket.header()));
        }
    }
    for (query, wanted) in [
        ("", &[1, 2, 3, 4, 5, 6][..]),
        ("verdict=verified", &[1, 4, 5]),
        ("verdict=stated", &[]),
        ("player=bo", &[1, 3, 4]),
        ("ruleset=duel", &[1, 3, 5]),
        ("player=bo&ruleset=duel", &[1, 3]),
        ("player=bo&verdict=verified", &[1, 4]),
        ("player=bo&ruleset=autobattler&verdict=verified", &[4]),
    ] {
        check(&service, "runs", query, wanted);
    }
    for path in ["runs?verdict=good", "runs?order=up", "rejections?verdict=bad"] {
        service.get(&format!("/v1/{path}")).is(400, "bad_query");
    }
    service.get("/v1/rejections?cursor=x").is(400, "bad_cursor");
}

#[test]
fn a_filter_that_finds_little_stops_and_gives_a_cursor() {
    let service = Service::new();
    let ticket = service.ticket("ann");
    let free = edited(ticket.header(), "custody", Value::Null);
    let log = |n: u32| abandoned(&edited(&free, "nonce", json!(n.to_string())));
    service.workdir.write("many.jsonl", (0..2001).map(log).collect::<String>());
    service.workdir.ok("import many.jsonl");
    service.referee("duel", &["ann", "bo"]);
    let query = "player=ann&ruleset=duel";
    let page = service.get(&format!("/v1/runs?{query}")).ok();
    assert_eq!(page, json!({"runs": [], "next": "2000"}));
    assert_eq!(numbers(&service, "runs", query), [2003]);
}

#[test]
fn rejected_logs_are_found_by_the_same_filters() {
    let service = Service::new();
    let ticket = service.ticket("ann");
    let free = edited(ticket.header(), "custody", Value::Null);
    let by_bo = edited(&free, "players", json!(["bo"]));
    ticket.submit(boastful(&abandoned(ticket.header())));
    service.submit(format!("{by_bo}\n{}\n", json!({"by": 0, "command": "fight"})));
    service.submit(boastful(&abandoned(&by_bo)));
    service.workdir.write("broken.jsonl", format!("{by_bo}\n{{\"by\": []}}\n{{}}\n"));
    service.workdir.run("import broken.jsonl");
    for (query, wanted) in [
        ("", &[1, 2, 3, 4][..]),
        ("verdict=false_claim", &[1, 3]),
        ("verdict=malformed", &[4]),
        ("player=ann", &[1]),
        ("player=bo&ruleset=autobattler", &[2, 3, 4]),
        ("player=bo&verdict=false_claim", &[3]),
        ("ruleset=duel", &[]),
    ] {
        check(&service, "rejections", query, wanted);
    }
    let first = service.get("/v1/rejections").ok()["rejections"][0].take();
    assert_eq!(text(&first["run"]), ticket.id);
    assert_eq!(fields(&first, "ruleset players kept"), json!(["autobattler", ["ann"], true]));
}
