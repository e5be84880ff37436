//! Checks that nothing secret reaches a player of a live run, by comparing their answers with the log once it
//! is released.

use std::collections::BTreeSet;

use reprise_core::Run;
use reprise_core::log::{Log, chain};
use serde_json::{Value, json};

use crate::client::Answer;
use crate::opened_run::OpenedRun;
use crate::process::Service;
use crate::replays::shown_at;
use crate::{list, offline, text};

/// The answers to all that a player can ask without changing the run, errors included.
fn pry(opened_run: &OpenedRun, seat: usize, bad_commands: &[Value]) -> Vec<Answer> {
    let player = opened_run.seat(seat);
    let reads = ["", "/state", "/state?at=0", "/state?at=9999", "/state?as=0", "/state?as=1"];
    let reads = reads.into_iter().chain(["/log", "/log?format=rpl", "/receipt", "/bot"]);
    let reads = reads.chain(["/replay", "/replay?as=0", "/replay?as=1", "/replay?from=1"]);
    let mut answers: Vec<_> = reads.map(|rest| player.get(&opened_run.path(rest))).collect();
    let head = answers[0].ok()["head"].take();
    for command in bad_commands {
        answers.push(opened_run.post(seat, &head, command));
        assert_eq!(answers.last().unwrap().status, 422, "{command}");
    }
    answers.push(opened_run.post(seat, &json!("00".repeat(32)), &json!("resign")));
    answers
}

fn with_headers(answer: &Answer) -> String {
    format!("{:?} {}", answer.headers, answer.text())
}

/// Asserts that the answer holds no seed or state hash. Anything that looks like a hash must be a head of the
/// chain, or be listed in `public`.
#[track_caller]
fn assert_only_heads(told: &str, log: &Log, public: &str) {
    let head = |at| chain::extend(log.header.id(), &log.events[..at]).to_string();
    let heads: BTreeSet<_> = (0..=log.events.len()).map(head).collect();
    let words = told.split(|it: char| !it.is_ascii_hexdigit()).filter(|it| it.len() >= 16);
    let words: BTreeSet<_> = words.collect();
    assert!(words.len() > 1);
    for word in words {
        assert!(heads.contains(word) || public.contains(word), "{word} was given away");
    }
    let bytes = json!(log.header.seed.0).to_string();
    assert!(!told.contains(&bytes[1..20]));
    // A player's replay has this field, but it is empty.
    assert!(!told.replace("\"seed\":null", "").contains("\"seed\""));
}

/// Every value under this key, at any depth.
fn under<'a>(value: &'a Value, key: &str) -> Vec<&'a Value> {
    match value {
        Value::Array(items) => items.iter().flat_map(|it| under(it, key)).collect(),
        Value::Object(map) => {
            map.get(key).into_iter().chain(map.values().flat_map(|it| under(it, key))).collect()
        }
        _ => Vec::new(),
    }
}

#[test]
fn an_autobattlers_player_learns_no_seed_hash_or_undrawn_card() {
    let service = Service::new();
    let run = service.referee("autobattler", &["ann"]);
    let place = |card| json!({"place": {"card": card, "x": 9, "y": 0}});
    let bad = [json!("win"), json!({"pick": {"card": 12}}), place(0), place(11)];
    let mut answers = pry(&run, 0, &bad);
    let mut battles = 0;
    while battles < 3 {
        let (sent, _) = run.step();
        battles += u32::from(sent["command"] == "fight");
        answers.push(run.post(0, &sent["head"], &sent["command"]));
        answers.extend(pry(&run, 0, &bad));
    }
    // A backend may forward answers to its players, so these must keep the secret too.
    answers.extend(["/state", "/log", "/replay"].map(|rest| service.get(&run.path(rest))));
    answers.push(service.get("/v1/runs"));
    let replay = run.seat(0).get(&run.path("/replay")).ok();
    run.give(0, json!("abandon")).ok();

    let log = offline::read(&run.log());
    let told = answers.iter().map(with_headers).collect::<String>() + &run.opened.to_string();
    assert_only_heads(&told, &log, &format!("{} {}", run.seat(0).token, log.header.content));

    let mut replayed = Run::start(offline::rules(&log.header), &log.header).unwrap();
    let mut decks = vec![replayed.inspect()["deck"].take()];
    for event in &log.events {
        replayed.apply(&event.action).unwrap();
        decks.push(replayed.inspect()["deck"].take());
    }
    for (at, deck) in decks.iter().enumerate().take(list(&replay["events"]).len()) {
        let shown = shown_at(&replay, at);
        let shown = under(&shown, "card");
        let undrawn = under(deck, "card");
        assert!(
            !shown.is_empty() && undrawn.iter().all(|card| !shown.contains(card)),
            "event {at}"
        );
    }
    let turns = answers.iter().map(Answer::json).chain([run.opened["turns"][0].clone()]);
    let turns: Vec<_> = turns.filter(|it| it["state"].is_object()).collect();
    assert!(turns.len() > 40);
    for turn in turns {
        let deck = &decks[turn["at"].as_u64().unwrap() as usize];
        let shown = under(&turn, "card");
        let undrawn = under(deck, "card");
        assert!(!shown.is_empty() && !undrawn.is_empty());
        assert!(undrawn.iter().all(|card| !shown.contains(card)), "{turn} shows one of {deck}");
        assert_eq!(under(&turn["state"], "unit").len() + undrawn.len(), 12, "{turn}");
    }
}

#[test]
fn a_duellist_is_told_the_same_whatever_the_other_has_chosen() {
    let service = Service::new();
    let told = [("knight", "mage", 4), ("rogue", "archer", 1)].map(|(first, second, x)| {
        let duel = service.referee("duel", &["ann", "bo"]);
        let buy = |unit| json!({"buy": {"unit": unit}});
        let place = |unit, x| json!({"place": {"unit": unit, "x": x, "y": 1}});
        let bad = [json!({"sell": {"unit": "mage"}}), place("rogue", 4), buy("dragon")];
        let mut answers = Vec::new();
        for secret in [buy(first), buy(second), place(first, x), json!("lock")] {
            let head = duel.summary()["head"].take();
            duel.post(1, &head, &secret).ok();
            // Sending the same command as the opponent must not be treated as a retry, since that would
            // confirm a guess at their secret move.
            answers.push(duel.post(0, &head, &buy("knight")));
            answers.extend(pry(&duel, 0, &bad));
        }
        answers.extend([buy("knight"), place("knight", 4)].map(|own| duel.give(0, own)));
        answers.extend((0..=6).map(|at| duel.seat(0).get(&duel.path(&format!("/state?at={at}")))));
        duel.seat(0).get(&duel.path("/state?as=1")).is(403, "forbidden");
        duel.seat(0).get(&duel.path("/replay?as=1")).is(403, "forbidden");
        for rest in ["/state", "/replay", "/replay?from=1"] {
            service.get(&duel.path(rest)).is(403, "withheld");
        }
        answers.push(duel.seat(0).get(&duel.path("/replay")));

        let last = duel.give(0, json!("lock")).ok();
        assert!(last["state"].to_string().contains(first));
        let whole = service.get(&duel.path("/state?at=4")).ok();
        let log = offline::read(&duel.log());
        assert_eq!(text(&whole["hash"]), log.events[3].state.to_string());
        assert_eq!(list(&whole["state"]["sides"][1]["units"]).len(), 2);
        let told: String = answers.iter().map(with_headers).collect();
        assert_only_heads(&told, &log, &log.header.content.to_string());

        let differs = |key: &str| ["run", "head", "number", "opened_at", "due_at"].contains(&key);
        let mut answers: Vec<_> = answers.iter().map(Answer::json).collect();
        for answer in &mut answers {
            answer.as_object_mut().unwrap().retain(|key, _| !differs(key));
            let shots = answer.get_mut("events").and_then(Value::as_array_mut);
            shots.into_iter().flatten().for_each(|shot| shot["head"] = Value::Null);
        }
        answers
    });
    assert_eq!(told[0], told[1]);
}
