//! Challenges and their leaderboards.

use std::cmp::Reverse;
use std::time::Duration;

use serde_json::{Value, json};

use crate::offline::{Offline, abandoned, claim, edited, played};
use crate::opened_run::setup;
use crate::process::{Service, Workdir};
use crate::{each, fields, joined, lines, list, text, until};

fn terms(id: &str, custody: &str) -> Value {
    json!({"id": id, "ruleset": "autobattler", "custody": custody, "setup": setup(), "attempts": 2})
}

fn attempt(id: &str, player: &str) -> Value {
    json!({"challenge": id, "players": [player]})
}

/// The whole leaderboard, read two entries at a time.
fn board(service: &Service, id: &str) -> Vec<Value> {
    let mut entries = Vec::new();
    let mut cursor = String::new();
    loop {
        let page = service.get(&format!("/v1/challenges/{id}/leaderboard?limit=2{cursor}")).ok();
        assert!(list(&page["entries"]).len() <= 2);
        entries.extend_from_slice(list(&page["entries"]));
        let Some(next) = page["next"].as_str() else { return entries };
        cursor = format!("&cursor={next}");
    }
}

/// Plays a ticketed attempt, and gives its run and its score by the rules of the game.
fn enter(service: &Service, player: &str, battles: u32) -> (String, i64) {
    let ticket = service.open(attempt("daily", player));
    let log = Offline::new(ticket.header()).fight(battles).end();
    // Ties go to the earlier millisecond.
    std::thread::sleep(Duration::from_millis(2));
    assert_eq!(ticket.submit(&log)["assurance"], "ticketed");
    let [wins, reward] = ["wins", "reward"].map(|key| claim(&log)[key].as_i64().unwrap());
    (ticket.id, 100 * wins + reward)
}

#[test]
fn a_leaderboard_has_each_players_best_score_and_the_earliest_among_equals() {
    let mut service = Service::new();
    service.post("/v1/challenges", terms("daily", "ticketed")).ok();
    let entries = [("a", 0), ("b", 12), ("c", 2), ("a", 7), ("d", 0), ("b", 1), ("e", 4), ("f", 0)];
    let mut results = entries.map(|(player, battles)| (player, enter(&service, player, battles)));
    results.sort_by_key(|(_, (_, score))| Reverse(*score));
    let mut expected = Vec::new();
    for (player, (run, score)) in results {
        if !expected.iter().any(|it: &Value| it[1] == player) {
            expected.push(json!([expected.len() + 1, player, score, run]));
        }
    }
    for _ in 0..2 {
        let board = board(&service, "daily");
        let board: Vec<_> = board.iter().map(|it| fields(it, "rank player score run")).collect();
        assert_eq!(board, expected);
        service.post("/v1/runs", attempt("daily", "a")).is(409, "no_attempts_left");
        service.restart();
    }
    assert_eq!(service.standing("b", "autobattler", "ticketed"), [1000, 0, 0, 0]);
    service.get("/v1/challenges/daily/leaderboard?cursor=x").is(400, "bad_cursor");
}

#[test]
fn only_a_true_attempt_is_ranked() {
    let service = Service::new();
    service.post("/v1/challenges", terms("daily", "ticketed")).ok();
    let [ann, bo] = ["ann", "bo"].map(|player| service.open(attempt("daily", player)));
    assert_eq!(fields(ann.header(), "seed setup"), fields(bo.header(), "seed setup"));
    ann.submit(abandoned(ann.header()));
    let before = board(&service, "daily");
    assert_eq!(each(&before, "score"), json!([0]));

    assert_eq!(ann.submit(played(ann.header()))["code"], "other_continuation");
    bo.seat(0).post("/v1/submissions", played(ann.header())).is(403, "forbidden");
    let uninvited = edited(ann.header(), "players", json!(["cy"]));
    assert_eq!(service.submit(played(&uninvited))["code"], "unknown_custody");
    let free = service.submit(played(&edited(&uninvited, "custody", Value::Null)));
    assert_eq!(fields(&free, "assurance challenge"), json!(["replayed", "daily"]));
    let mut boast = lines(&abandoned(bo.header()));
    boast[2]["claim"]["wins"] = json!(9);
    assert_eq!(bo.submit(joined(&boast))["verdict"], "false_claim");
    assert_eq!(board(&service, "daily"), before);
}

#[test]
fn a_challenge_is_made_once_and_fixes_its_terms() {
    let service = Service::new();
    let daily = terms("daily", "refereed");
    let first = service.post("/v1/challenges", &daily).ok();
    assert_eq!(service.post("/v1/challenges", &daily).ok(), first);
    let other = terms("other", "refereed");
    for (terms, status, code) in [
        (edited(&daily, "attempts", json!(3)), 409, "challenge_exists"),
        (edited(&other, "closes_at", json!("2020-01-01T00:00:00Z")), 422, "challenge_closed"),
        (edited(&other, "ruleset", json!("duel")), 422, "player_count"),
        (edited(&other, "seed", json!("77".repeat(32))), 400, "bad_request"),
    ] {
        service.post("/v1/challenges", terms).is(status, code);
    }
    for (key, value) in [("setup", setup()), ("custody", json!("ticketed"))] {
        let wish = edited(&attempt("daily", "ann"), key, value);
        service.post("/v1/runs", wish).is(422, "challenge_is_fixed");
    }
    service.post("/v1/runs", attempt("other", "ann")).is(404, "no_such_challenge");
    assert_eq!(
        service.open(attempt("daily", "ann")).seat(0).get("/v1/challenges/daily").ok(),
        first
    );
    service.ticket("ann").seat(0).get("/v1/challenges/daily/leaderboard").is(403, "forbidden");
}

#[test]
fn a_refereed_challenge_withholds_even_ended_runs_while_it_is_open() {
    let service = Service::new();
    service.post("/v1/challenges", terms("daily", "refereed")).ok();
    let [ann, bo] = ["ann", "bo"].map(|player| service.open(attempt("daily", player)));
    let offer = &ann.opened["turns"][0]["state"]["offer"];
    assert_eq!((list(offer).len(), offer), (5, &bo.opened["turns"][0]["state"]["offer"]));
    let last = ann.play_out();
    assert_eq!(each(&board(&service, "daily"), "score"), last["scores"]);

    for client in [&ann.seat(0), &service] {
        client.get(&ann.path("/log")).is(403, "withheld");
        let turn = client.get(&ann.path("/state?at=0")).ok();
        assert_eq!(turn, ann.opened["turns"][0]);
        let page = client.get("/v1/challenges/daily/leaderboard").ok();
        assert_eq!(fields(&page["challenge"], "closed seed"), json!([false, null]));
    }
    assert!(!service.feed()[0].to_string().contains("\"seed\""));
    assert_eq!(service.standing("ann", "autobattler", "refereed"), [1000, 0, 0, 0]);
}

#[test]
fn at_its_close_a_challenge_reveals_its_seed_and_forfeits_what_is_open() {
    let service = Service::new();
    // A machine that is too slow for one challenge gets a longer one.
    let in_time = |seconds: u32| {
        let id = format!("for-{seconds}");
        let terms = edited(&terms(&id, "refereed"), "duration_seconds", json!(seconds));
        service.post("/v1/challenges", terms).ok();
        let open = |player| {
            let answer = service.post("/v1/runs", attempt(&id, player));
            (answer.status != 409).then(|| service.opened_run(answer.ok()))
        };
        let ann = open("ann")?;
        let bo = open("bo")?;
        let first = service.get(&bo.path("/bot"));
        let has_begun =
            first.status == 200 && bo.seat(0).post(&bo.path("/events"), first.json()).status == 200;
        (has_begun && ann.give(0, json!("abandon")).status == 200).then_some((id, ann, bo))
    };
    let (id, ann, bo) = [1, 4, 16].into_iter().find_map(in_time).unwrap();
    let closed = until("the close", || {
        Some(ann.seat(0).get(&format!("/v1/challenges/{id}")).ok())
            .filter(|it| it["closed"] == true)
    });
    bo.give(0, json!("abandon")).is(409, "run_ended");
    assert_eq!(bo.summary()["status"], "forfeited");
    for run in [&ann, &bo] {
        assert_eq!(lines(&run.log())[0]["seed"], text(&closed["seed"]));
    }
    service.post("/v1/runs", attempt(&id, "cy")).is(409, "challenge_closed");
    assert_eq!(each(&board(&service, &id), "player"), json!(["ann"]));
}

#[test]
fn a_player_gets_their_own_rank_and_another_players_only_from_a_public_leaderboard() {
    for is_public in [false, true] {
        let service = Service::new();
        let daily = edited(&terms("daily", "ticketed"), "public", json!(is_public));
        service.post("/v1/challenges", daily).ok();
        // Equal scores rank in the order played.
        for player in ["a", "b", "c", "d", "e"] {
            enter(&service, player, 0);
        }
        let path = |query: &str| format!("/v1/challenges/daily/leaderboard?{query}");
        let shown = |page: Value| {
            json!([page["total"], each(list(&page["entries"]), "player"), page["player"]["rank"]])
        };
        let dee = service.open(attempt("daily", "d")).seat(0);
        assert_eq!(shown(dee.get(&path("limit=1")).ok()), json!([5, ["a"], 4]));
        for query in ["around=1", "player=d&around=1"] {
            assert_eq!(shown(dee.get(&path(query)).ok()), json!([5, ["c", "d", "e"], 4]));
        }
        assert_eq!(shown(service.get(&path("player=nobody")).ok()), json!([5, [], null]));
        service.get(&path("around=1")).is(400, "bad_query");

        let of_b = path("player=b&around=0");
        assert_eq!(shown(service.get(&of_b).ok()), json!([5, ["b"], 2]));
        let anyone = service.bearing("");
        if is_public {
            assert_eq!(anyone.get(&of_b).ok(), service.get(&of_b).ok());
            assert_eq!(dee.get(&of_b).ok()["challenge"]["seed"], Value::Null);
        } else {
            anyone.get(&of_b).is(401, "no_token");
            dee.get(&of_b).is(403, "forbidden");
        }
        anyone.get("/v1/challenges/other/leaderboard").is(401, "no_token");
        anyone.get("/v1/challenges").is(401, "no_token");
        service.bearing("forged").get(&of_b).is(401, "bad_token");
    }
}

#[test]
fn a_pass_for_a_series_enters_its_open_occurrence_and_nothing_else() {
    let service = Service::new();
    let daily = edited(&terms("daily", "refereed"), "repeat", json!("daily"));
    let today = service.post("/v1/challenges", daily).ok();
    service.post("/v1/challenges", terms("dailyish", "refereed")).ok();
    let pass =
        |grant: Value| service.bearing(text(&service.post("/v1/passes", grant).ok()["pass"]));
    let ann = pass(json!({"player": "ann", "challenge": "daily"}));
    let plain = pass(json!({"player": "ann", "ruleset": "autobattler"}));

    let own = attempt("daily", "ann");
    plain.post("/v1/runs", &own).is(403, "forbidden");
    plain.get("/v1/challenges/daily").is(403, "forbidden");
    ann.get("/v1/challenges/dailyish").is(403, "forbidden");
    for request in [
        attempt("daily", "bo"),
        attempt("dailyish", "ann"),
        edited(&own, "deadline_seconds", json!(99_999)),
        edited(&own, "labels", json!({"a": "b"})),
        json!({"ruleset": "autobattler", "custody": "refereed", "players": ["ann"], "setup": setup()}),
    ] {
        ann.post("/v1/runs", request).is(403, "forbidden");
    }
    ann.post("/v1/runs", edited(&own, "setup", setup())).is(422, "challenge_is_fixed");
    assert_eq!(ann.get("/v1/challenges/daily").ok(), today);

    let first = ann.open(own.clone());
    assert_eq!(ann.get("/v1/me").ok()["open"]["run"], first.id);
    first.post(0, &json!(first.id), &json!("abandon")).ok();
    let board = ann.get("/v1/challenges/daily/leaderboard").ok();
    assert_eq!(fields(&board["player"], "rank run"), json!([1, first.id]));
    ann.open(attempt(text(&today["id"]), "ann"));
    ann.post("/v1/runs", own).is(409, "no_attempts_left");
}

#[test]
fn a_challenge_of_release_0_1_is_listed_with_its_runs_and_its_request_can_be_repeated() {
    let workdir = Workdir::new(None);
    let backup = concat!(env!("CARGO_MANIFEST_DIR"), "/../fixtures/releases/0.1/journal.backup");
    workdir.write("old.backup", std::fs::read(backup).unwrap());
    workdir.ok("journal restore old.backup");
    let mut service = Service::on(workdir, "");
    let daily = json!({
        "id": "daily", "ruleset": "autobattler", "custody": "ticketed", "setup": setup(),
        "duration_seconds": u32::MAX,
    });
    let old = service.post("/v1/challenges", daily).ok();
    assert_eq!(fields(&old, "opens_at public series"), json!([null, false, null]));
    assert_eq!(old["setup"]["faction"], setup()["faction"]);
    let new = service.post("/v1/challenges", terms("new", "ticketed")).ok();
    service.restart();
    assert_eq!(service.get("/v1/challenges").ok()["challenges"], json!([new, old]));
    let runs = service.get("/v1/runs?challenge=daily").ok();
    assert_eq!(each(list(&runs["runs"]), "players"), json!([["bo"]]));
}

#[test]
fn a_challenge_that_a_command_makes_after_a_restore_stays_open() {
    let lost = Service::new();
    lost.post("/v1/challenges", terms("before", "refereed")).ok();
    let workdir = Workdir::new(None);
    workdir.write("old.backup", lost.get("/v1/backup").body);
    workdir.ok("journal restore old.backup");
    workdir.ok(&format!(
        "challenge create autobattler --id after --custody refereed --setup {}",
        setup()
    ));
    let listed = Service::on(workdir, "").get("/v1/challenges").ok();
    assert_eq!(each(list(&listed["challenges"]), "status"), json!(["open", "closed"]));
}
