//! Verdicts as server-sent events.

use serde_json::{Value, json};

use crate::process::Service;
use crate::{each, fields};

#[test]
fn the_feed_is_in_the_order_of_verdicts_and_resumes_anywhere() {
    let mut service = Service::new();
    let duels = [(); 3].map(|()| service.referee("duel", &["ann", "bo"]));
    let mut live = service.follow("").unwrap();
    let mut seen = Vec::new();
    for index in [2, 0, 1] {
        duels[index].give(0, json!("resign")).ok();
        let event = live.next().unwrap();
        assert_eq!(
            fields(&event, "place kind run verdict assurance scores"),
            json!([seen.len() + 1, "run", duels[index].id, "verified", "refereed", [0, 2]])
        );
        seen.push(event);
    }
    service.restart();
    for after in 0..=3 {
        let by_query = service.follow(&format!("?follow=false&after={after}")).unwrap();
        assert_eq!(by_query.collect::<Vec<_>>(), seen[after..]);
        // A browser that reconnects repeats its first URL, and adds the header.
        let by_header = service.after(&seen[..after]).follow("?follow=false&after=1");
        assert_eq!(by_header.unwrap().collect::<Vec<_>>(), seen[after..]);
    }
    service.get("/v1/feed?after=4").is(409, "unknown_position");
    service.header("last-event-id", "x").get("/v1/feed").is(400, "bad_cursor");
}

#[test]
fn a_reader_that_keeps_reconnecting_misses_nothing_of_concurrent_writes() {
    let service = Service::with("--ignore-flags win_trading");
    let end_one = || service.referee("duel", &["ann", "bo"]).give(0, json!("resign")).ok();
    let mut seen = Vec::new();
    let mut ended: Vec<_> = std::thread::scope(|scope| {
        let writers = [(); 8].map(|()| scope.spawn(|| [(); 10].map(|()| end_one()["run"].take())));
        while seen.len() < 80 {
            let events = service.after(&seen).follow("").unwrap();
            let before = seen.len();
            seen.extend(events.take(5));
            assert_eq!(seen.len(), before + 5);
        }
        writers.into_iter().flat_map(|it| it.join().unwrap()).collect()
    });
    assert_eq!(each(&seen, "place"), (1..=80).collect::<Value>());
    assert_eq!(seen, service.feed());
    seen.sort_by_key(|it| it["run"].to_string());
    ended.sort_by_key(Value::to_string);
    assert_eq!(each(&seen, "run"), json!(ended));
}
