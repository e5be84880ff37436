//! Flags for copies, bots and names, and what a moderator does with them.

use reprise_core::Actor;
use serde_json::{Value, json};

use crate::endpoint::Endpoint;
use crate::moderation::win;
use crate::offline::{Offline, abandoned, played};
use crate::opened_run::{OpenedRun, setup};
use crate::process::Service;
use crate::{each, fields, lines, list, text, until};

fn flags(service: &Service, query: &str) -> Vec<Value> {
    list(&service.get(&format!("/v1/flags?{query}")).ok()["flags"]).to_vec()
}

fn daily(service: &Service) {
    let terms = json!({
        "id": "daily", "ruleset": "autobattler", "custody": "ticketed", "setup": setup(), "attempts": 2,
    });
    service.post("/v1/challenges", terms).ok();
}

fn enter(service: &Service, player: &str, play: impl Fn(&Value) -> String) -> OpenedRun {
    let ticket = service.open(json!({"challenge": "daily", "players": [player]}));
    assert_eq!(ticket.submit(play(ticket.header()))["verdict"], "verified");
    ticket
}

/// The bot's run, with two commands that cancel out before each battle.
fn padded(header: &Value) -> String {
    let mut run = Offline::new(header);
    let mut timing = json!("mid");
    for line in lines(&played(header)).iter().filter(|line| line.get("command").is_some()) {
        let command = &line["command"];
        if command["time_spell"]["slot"] == 0 {
            timing = command["time_spell"]["timing"].clone();
        }
        let other = if timing == "late" { json!("early") } else { json!("late") };
        for timing in [&other, &timing].into_iter().filter(|_| command == "fight") {
            run = run.give(Actor::Player(0), &json!({"time_spell": {"slot": 0, "timing": timing}}));
        }
        run = run.give(Actor::Player(0), command);
    }
    run.end()
}

/// Each entry's `identical` and `copy_of`, by player, once all have been compared.
fn marks(service: &Service) -> Value {
    let entries = until("the comparisons", || {
        let board = service.get("/v1/challenges/daily/leaderboard").ok();
        let entries = list(&board["entries"]).to_vec();
        entries.iter().all(|it| it["similarity"].is_number()).then_some(entries)
    });
    let mark = |it: &Value| (text(&it["player"]).to_owned(), fields(it, "identical copy_of"));
    entries.iter().map(mark).collect()
}

#[test]
fn only_the_later_of_two_attempts_is_a_copy_however_it_is_padded_and_across_a_restart() {
    // A short run of the bot's own moves has too few choices to show a copy.
    let (mut service, original) = loop {
        let service = Service::new();
        daily(&service);
        let original = enter(&service, "ann", played);
        if lines(&played(original.header())).len() >= 42 {
            break (service, original);
        }
    };
    enter(&service, "ann", played);
    let exact = enter(&service, "bo", played);
    marks(&service);
    service.restart();
    let disguised = enter(&service, "cy", padded);
    for player in ["dee", "eve"] {
        enter(&service, player, abandoned);
    }
    let expected = json!({
        "ann": [false, null], "bo": [true, original.id], "cy": [false, original.id],
        "dee": [false, null], "eve": [true, null],
    });
    assert_eq!(marks(&service), expected);
    let found = flags(&service, "");
    assert_eq!(
        found
            .iter()
            .map(|it| fields(it, "reason player run other_player other_run"))
            .collect::<Value>(),
        json!([
            ["copy", "bo", exact.id, "ann", original.id],
            ["copy", "cy", disguised.id, "ann", original.id],
        ])
    );
    let path = |flag: &Value| format!("/v1/flags/{}", text(&flag["id"]));
    let runs = service.get(&path(&found[1])).ok()["runs"].take();
    assert_eq!(each(list(&runs), "run"), json!([disguised.id, original.id]));
    assert_eq!(each(list(&runs), "annulled"), json!([false, false]), "a flag does nothing itself");

    service.post(&(path(&found[0]) + "/dismiss"), json!({"reason": "twins"})).ok();
    service.post(&disguised.path("/annul"), json!({"reason": "a copy"})).ok();
    service.restart();
    assert_eq!(flags(&service, ""), [] as [Value; 0]);
    assert_eq!(each(&flags(&service, "status=closed"), "status"), json!(["dismissed", "annulled"]));
    assert_eq!(marks(&service)["bo"], json!([true, null]));
    let trail = service.get("/v1/audit").ok();
    assert_eq!(
        each(list(&trail["actions"]), "action"),
        json!(["create_challenge", "dismiss_flag", "annul"])
    );
    service.delete(&disguised.path("/annul")).ok();
    assert_eq!(flags(&service, ""), found[1..]);
}

#[test]
fn a_line_that_very_many_players_take_accuses_nobody() {
    let service = Service::new();
    daily(&service);
    for number in 0..120 {
        enter(&service, &format!("player {number}"), played);
    }
    until("the flags to be withdrawn", || flags(&service, "reason=copy").is_empty().then_some(()));
    assert!(marks(&service).as_object().unwrap().values().all(|mark| mark[1].is_null()));
    assert!(flags(&service, "status=closed").iter().all(|flag| flag["status"] == "withdrawn"));
}

#[test]
fn a_player_who_follows_the_bot_has_one_flag_until_a_moderator_acts() {
    let service = Service::with("--ignore-flags timing");
    let found = until("a run that is long enough", || {
        service.referee("autobattler", &["ann"]).play_out();
        flags(&service, "").pop()
    });
    assert_eq!(fields(&found, "reason player"), json!(["bot", "ann"]));
    for _ in 0..3 {
        service.referee("autobattler", &["ann"]).play_out();
    }
    assert_eq!(flags(&service, ""), [found]);
    service.post("/v1/players/ann/ban", json!({"reason": "a bot"})).ok();
    assert_eq!(each(&flags(&service, "status=closed&player=ann"), "status"), json!(["banned"]));
}

#[test]
fn names_that_look_alike_are_flagged_once_and_stay_apart() {
    let service = Service::new();
    let endpoint = Endpoint::answering(|_| "204 No Content".into());
    service.post("/v1/webhooks", json!({"url": endpoint.url, "events": ["flag.raised"]})).ok();
    let alike = ["Ann", "ann ", "\u{430}nn"];
    for (number, player) in ["ann", "anna"].iter().chain(&alike).chain(&alike).enumerate() {
        win(&service, [player, &format!("opponent {number}")]);
    }
    let found = flags(&service, "reason=similar_name");
    assert_eq!(each(&found, "player"), json!(alike));
    assert_eq!(each(&found, "other_player"), json!(["ann", "ann", "ann"]));
    assert_eq!(service.standing("ann", "xiangqi", "refereed"), [1016, 1, 0, 0]);
    let in_feed: Vec<_> = service.feed().into_iter().filter(|it| it["kind"] == "flag").collect();
    assert_eq!(each(&in_feed, "run"), each(&found, "run"));
    let listed = service.workdir.ok("flag list").out;
    assert!(listed.contains(r#""ann ""#) && listed.contains(r#""\u{430}nn""#), "{listed}");
    let posted = endpoint.wait_for(1)[0].json();
    assert_eq!(json!([posted["type"], posted["data"]["player"]]), json!(["flag.raised", "Ann"]));

    let page = service.get("/v1/flags?order=newest&limit=2").ok();
    let rest = flags(&service, &format!("order=newest&cursor={}", text(&page["next"])));
    assert_eq!(each(&rest, "player"), json!(["Ann"]));
    assert_eq!(list(&service.get("/v1/players/Ann/export").ok()["flags"]), &found[..1]);
    let id = text(&found[0]["id"]);
    assert!(service.workdir.ok(&format!("flag show {id}")).out.contains("similar_name"));
    service.workdir.ok(&format!("flag dismiss {id} --reason two-people"));
    win(&service, ["Ann", "bo"]);
    assert_eq!(service.workdir.ok("flag list --json").lines(), &found[1..]);

    // The flags would tell what the erased name looked like.
    service.delete("/v1/players/ann").ok();
    let closed = flags(&service, "status=closed");
    assert_eq!(each(&closed, "status"), json!(["dismissed", "withdrawn", "withdrawn"]));
    assert!(closed.iter().all(|flag| flag["player"].is_null() && flag["other_run"].is_null()));
    service.workdir.ok("journal check");
}
