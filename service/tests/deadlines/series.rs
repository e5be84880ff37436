//! Challenges that open at a time, and those that repeat. The clock starts at 2030-03-17T17:46:40Z.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use reprise_journal::Journal;
use reprise_service::requests::{audit, challenges, leaderboard, listing, opening};
use reprise_service::{Caller, Key};
use serde_json::{Value, json};

use crate::{Fixture, MILLISECOND, parse};

const HOUR: Duration = Duration::from_secs(3600);
const DAY: Duration = Duration::from_secs(86_400);
const UNTIL_MIDNIGHT: Duration = Duration::from_secs(6 * 3600 + 13 * 60 + 20);

type Answer = Result<Value, &'static str>;

fn answer(result: reprise_service::Result<impl serde::Serialize>) -> Answer {
    result.map(|it| json!(it)).map_err(|error| error.code)
}

fn key() -> Caller {
    Caller::Key(Key::backend())
}

fn each(list: &Value, field: &str) -> Value {
    list.as_array().unwrap().iter().map(|it| it[field].clone()).collect()
}

fn create(fixture: &Fixture, mut request: Value) -> Answer {
    request["ruleset"] = json!("autobattler");
    request["custody"] = json!("refereed");
    request["setup"] = json!({"faction": "order", "leader": "high_cleric"});
    answer(challenges::create(&fixture.service, &Key::backend(), parse(request)))
}

fn daily(fixture: &Fixture) -> Value {
    create(fixture, json!({"id": "daily", "repeat": "daily", "opens_at": "2030-03-17"})).unwrap()
}

fn attempt(fixture: &Fixture, id: &str, player: &str) -> Result<String, &'static str> {
    let request = parse(json!({"challenge": id, "players": [player]}));
    let opened = answer(opening::open(&fixture.service, &key(), &request, None))?;
    Ok(opened["run"].as_str().unwrap().to_owned())
}

fn list(fixture: &Fixture, query: Value) -> Value {
    answer(challenges::list(&fixture.service, parse(query))).unwrap()
}

fn ids(fixture: &Fixture) -> Value {
    each(&list(fixture, json!({}))["challenges"], "id")
}

fn trail(fixture: &Fixture) -> Value {
    answer(audit::list(&fixture.service, parse(json!({})))).unwrap()["actions"].take()
}

#[test]
fn a_challenge_takes_no_attempt_and_gives_no_hint_until_it_opens() {
    let fixture = Fixture::new();
    let made = create(&fixture, json!({"id": "cup", "opens_at": "2030-03-18", "public": true}));
    let made = made.unwrap();
    assert_eq!(made["closes_at"], "2030-03-19T00:00:00.000Z");
    let shown = || {
        let board = leaderboard::get(&fixture.service, None, "cup".to_owned(), parse(json!({})));
        let cup = &answer(board).unwrap()["challenge"];
        json!([cup["status"], cup["setup"], cup["seed"].is_string()])
    };
    fixture.wait(UNTIL_MIDNIGHT - MILLISECOND);
    assert_eq!(shown(), json!(["scheduled", null, false]));
    assert_eq!(attempt(&fixture, "cup", "ann"), Err("challenge_not_open"));
    fixture.wait(MILLISECOND);
    assert_eq!(made["setup"]["faction"], "order");
    assert_eq!(shown(), json!(["open", made["setup"], false]));
    attempt(&fixture, "cup", "ann").unwrap();
    fixture.wait(DAY);
    assert_eq!(shown(), json!(["closed", made["setup"], true]));
}

#[test]
fn each_occurrence_opens_on_time_with_its_own_seed_attempts_and_leaderboard() {
    let fixture = Fixture::new();
    assert_eq!(daily(&fixture)["id"], "daily.2030-03-17");
    let run = attempt(&fixture, "daily", "ann").unwrap();
    assert_eq!(fixture.describe(&run)["challenge"], "daily.2030-03-17");
    fixture.give(&run, 0, json!("abandon")).unwrap();
    for id in ["daily", "daily.2030-03-17"] {
        assert_eq!(attempt(&fixture, id, "ann"), Err("no_attempts_left"));
    }
    let total = |id: &str| {
        let board = leaderboard::get(&fixture.service, Some(&key()), id.into(), parse(json!({})));
        answer(board).unwrap()["total"].take()
    };
    fixture.wait(UNTIL_MIDNIGHT - MILLISECOND);
    assert_eq!(total("daily"), 1);
    assert_eq!(attempt(&fixture, "daily.2030-03-18", "ann"), Err("no_such_challenge"));

    // A request does not have to wait for the sweeper.
    fixture.clock.advance(MILLISECOND);
    let run = attempt(&fixture, "daily", "ann").unwrap();
    assert_eq!(fixture.describe(&run)["challenge"], "daily.2030-03-18");
    assert_eq!([total("daily"), total("daily.2030-03-17")], [0, 1]);
    fixture.wait(DAY);
    assert_eq!(ids(&fixture), json!(["daily.2030-03-19", "daily.2030-03-18", "daily.2030-03-17"]));
    assert_eq!(daily(&fixture)["id"], "daily.2030-03-17");

    for _ in 0..2 {
        let stopped =
            challenges::stop_series(&fixture.service, &Key::backend(), "daily", Some("no"));
        let stopped = answer(stopped).unwrap();
        assert_eq!(json!([stopped["status"], stopped["repeat"]]), json!(["open", null]));
    }
    fixture.wait(DAY);
    let seeds = each(&list(&fixture, json!({}))["challenges"], "seed");
    let seeds: HashSet<_> =
        seeds.as_array().unwrap().iter().map(|it| it.as_str().unwrap()).collect();
    assert_eq!(seeds.len(), 3);
    assert_eq!(attempt(&fixture, "daily", "bo"), Err("challenge_closed"));
    let trail = trail(&fixture);
    let created = "create_challenge";
    assert_eq!(each(&trail, "action"), json!([created, created, created, "stop_series"]));
    assert_eq!(
        each(&each(&trail, "by"), "id"),
        json!(["default", "service", "service", "default"])
    );
}

#[test]
fn after_downtime_only_an_occurrence_that_is_still_open_is_made() {
    let fixture = Fixture::new();
    daily(&fixture);
    let weekly =
        json!({"id": "w", "repeat": "weekly", "opens_at": "2030-03-04", "duration_seconds": 7200});
    let first = create(&fixture, weekly).unwrap();
    assert_eq!(json!([first["id"], first["status"]]), json!(["w.2030-03-18", "scheduled"]));

    let fixture = fixture.restart_after(UNTIL_MIDNIGHT + 14 * DAY + 2 * HOUR);
    fixture.wait(Duration::ZERO);
    assert_eq!(ids(&fixture), json!(["daily.2030-04-01", "w.2030-03-18", "daily.2030-03-17"]));
    let fixture = fixture.restart_after(7 * DAY - HOUR);
    fixture.wait(Duration::ZERO);
    let open = list(&fixture, json!({"series": "w", "status": "open"}))["challenges"].take();
    assert_eq!(each(&open, "opens_at"), json!(["2030-04-08T00:00:00.000Z"]));
    assert_eq!(each(&open, "closes_at"), json!(["2030-04-08T02:00:00.000Z"]));
    assert_eq!(each(&open, "next_opens_at"), json!(["2030-04-15T00:00:00.000Z"]));
}

#[test]
fn a_restore_gives_no_occurrence_a_second_seed_and_spares_what_has_yet_to_open() {
    let lost = Fixture::new();
    daily(&lost);
    create(&lost, json!({"id": "soon", "opens_at": "2030-03-18"})).unwrap();
    create(&lost, json!({"id": "later", "opens_at": "2030-03-19"})).unwrap();
    let mut backup = Vec::new();
    lost.service.journal().backup(0, &mut backup).unwrap();
    lost.wait(UNTIL_MIDNIGHT + HOUR);

    let folder = tempfile::tempdir().unwrap();
    reprise_journal::restore(&folder, [("backup".to_owned(), &backup[..])]).unwrap();
    assert!(Journal::open(&folder).unwrap().restored().is_some());
    let fixture = Fixture::start(folder, Arc::clone(&lost.clock));
    for id in ["daily", "soon"] {
        assert_eq!(attempt(&fixture, id, "ann"), Err("challenge_closed"));
    }
    fixture.wait(DAY);
    for id in ["daily", "later"] {
        attempt(&fixture, id, "ann").unwrap();
    }
    assert_eq!(ids(&fixture), json!(["daily.2030-03-19", "later", "soon", "daily.2030-03-17"]));
    let actions = each(&trail(&fixture), "action");
    assert_eq!(actions.as_array().unwrap()[3..5], ["close_challenge", "skip_occurrence"]);
}

#[test]
fn terms_that_do_not_fit_are_refused() {
    let fixture = Fixture::new();
    daily(&fixture);
    create(&fixture, json!({"id": "once"})).unwrap();
    create(&fixture, json!({"id": "s".repeat(53), "repeat": "daily"})).unwrap();
    for (request, code) in [
        (json!({"id": "daily"}), "challenge_exists"),
        (json!({"id": "once", "repeat": "daily"}), "challenge_exists"),
        (json!({"id": "daily.2030-03-18"}), "bad_request"),
        (json!({"id": "s".repeat(54), "repeat": "daily"}), "bad_request"),
        (json!({"repeat": "daily", "duration_seconds": 86_401}), "bad_request"),
        (json!({"repeat": "daily", "duration_seconds": 0}), "bad_request"),
        (json!({"opens_at": "2031-01-02", "closes_at": "2031-01-01"}), "bad_request"),
        (json!({"opens_at": "soon"}), "bad_request"),
        (json!({"opens_at": "2030-03-16"}), "challenge_closed"),
    ] {
        assert_eq!(create(&fixture, request.clone()), Err(code), "{request}");
    }
    let stopped = challenges::stop_series(&fixture.service, &Key::backend(), "once", None);
    assert_eq!(answer(stopped), Err("not_a_series"));
    assert_eq!(trail(&fixture).as_array().unwrap().len(), 3);
}

/// One field of every entry of a list that is read two entries at a time.
fn in_pages(mut query: Value, name: &str, field: &str, page: impl Fn(Value) -> Value) -> Value {
    query["limit"] = json!(2);
    let mut all = Vec::new();
    loop {
        let page = page(query.clone());
        all.extend_from_slice(page[name].as_array().unwrap());
        if page["next"].is_null() {
            return each(&json!(all), field);
        }
        query["cursor"] = page["next"].clone();
    }
}

#[test]
fn challenges_and_their_runs_are_listed_in_pages() {
    let fixture = Fixture::new();
    for id in ["b", "a", "c"] {
        create(&fixture, json!({"id": id, "attempts": 2})).unwrap();
    }
    create(&fixture, json!({"id": "d", "opens_at": "2031-01-01"})).unwrap();
    let challenges = |query| in_pages(query, "challenges", "id", |query| list(&fixture, query));
    assert_eq!(challenges(json!({})), json!(["d", "c", "a", "b"]));
    assert_eq!(challenges(json!({"status": "open"})), json!(["c", "a", "b"]));
    assert_eq!(challenges(json!({"ruleset": "duel"})), json!([]));

    let mut of_a = Vec::new();
    for player in ["ann", "bo", "ann", "cy", "di"] {
        fixture.open("autobattler", "refereed", &[player]);
        attempt(&fixture, "b", player).unwrap();
        of_a.push(attempt(&fixture, "a", player).unwrap());
    }
    fixture.give(&of_a[3], 0, json!("abandon")).unwrap();
    let page = |query| answer(listing::runs(&fixture.service, parse(query)));
    let runs = |query| in_pages(query, "runs", "run", |query| page(query).unwrap());
    assert_eq!(runs(json!({"challenge": "a"})), json!(of_a));
    assert_eq!(runs(json!({"challenge": "a", "player": "ann"})), json!([of_a[0], of_a[2]]));
    assert_eq!(runs(json!({"challenge": "a", "status": "ended"})), json!([of_a[3]]));
    assert_eq!(runs(json!({"challenge": "c"})), json!([]));
    of_a.reverse();
    assert_eq!(runs(json!({"challenge": "a", "order": "newest"})), json!(of_a));
    assert_eq!(page(json!({"challenge": "e"})), Err("no_such_challenge"));
}
