//! Live runs: commands, retries, and the log that comes out at the end.

use reprise_core::log::binary;
use reprise_core::{Actor, Seed};
use serde_json::{Map, Value, json};

use crate::offline::{self, Offline, REGISTRY, claim};
use crate::opened_run::OpenedRun;
use crate::process::Service;
use crate::{each, fields, lines, list, text};

/// A run of each ruleset, for each number of players that it takes.
fn one_of_each(service: &Service) -> Vec<OpenedRun> {
    let mut tables = Vec::new();
    for rules in REGISTRY.newest() {
        let name = &rules.identity().name;
        let mut setup = Map::new();
        rules.bot_setup(&mut setup, &mut Seed::from_phrase(name).stream("setup", 0));
        for seats in rules.players() {
            let players: Value = (0..seats).map(|seat| format!("p{seat}")).collect();
            let wish =
                json!({"ruleset": name, "custody": "refereed", "players": players, "setup": setup});
            tables.push(service.open(wish));
        }
    }
    tables
}

#[test]
fn every_ruleset_is_refereed_to_a_log_that_hashes_to_its_id() {
    let service = Service::new();
    let tables = one_of_each(&service);
    assert!(tables.len() >= 3);
    for opened_run in &tables {
        assert!(opened_run.header().is_null());
        opened_run.seat(0).get(&opened_run.path("/log")).is(403, "withheld");
        service.get(&opened_run.path("/log?format=rpl")).is(403, "withheld");
        let turns = list(&opened_run.opened["turns"]);
        for (seat, turn) in turns.iter().enumerate() {
            assert_eq!(opened_run.seat(seat).get(&opened_run.path("/state")).ok(), *turn);
            // A player may resign from Xiangqi while they wait.
            assert_eq!(
                list(&turn["legal"]).iter().all(|legal| legal["command"] == "resign"),
                !list(&turn["waiting_for"]).contains(&json!(seat))
            );
        }

        let last = opened_run.play_out();
        let summary = opened_run.summary();
        let log = offline::read(&opened_run.log());
        assert_eq!(log.header.id().to_string(), opened_run.id);
        assert_eq!(
            fields(&last, "at head outcome legal"),
            json!([log.events.len(), log.head(), claim(&opened_run.log()), []])
        );
        assert_eq!(service.get(&opened_run.path("/log?format=rpl")).body, binary::write(&log));
        assert_eq!(fields(&summary, "verdict assurance"), json!(["verified", "refereed"]));
        assert_eq!(summary["scores"], last["scores"]);
        for player in &log.header.players {
            let [_, finished, abandoned, _] =
                service.standing(player, &log.header.ruleset, "refereed");
            assert!(finished + abandoned > 0);
        }
    }
    let verdicts = service.workdir.ok("verify --all --require refereed --json").lines();
    assert_eq!(each(&verdicts, "run"), tables.iter().map(|it| &*it.id).collect::<Value>());
}

#[test]
fn a_refused_command_changes_nothing() {
    let service = Service::new();
    let game = service.referee("xiangqi", &["ann", "bo"]);
    let head = game.give(0, json!({"move": "h2e2"})).ok()["head"].take();
    let before = (service.earnings(&["ann", "bo"]), service.get("/healthz").ok());

    game.give(0, json!({"move": "b2b4"})).is(422, "out_of_turn");
    game.give(1, json!("castle")).is(422, "bad_command");
    assert_eq!(game.give(1, json!({"move": "a9a1"})).status, 422);
    for stale in [json!(game.id), json!("00".repeat(32))] {
        let answer = game.post(1, &stale, &json!({"move": "h9g7"}));
        answer.is(409, "stale_head");
        assert_eq!(answer.json()["head"], head);
    }
    service
        .post(&game.path("/events"), json!({"head": head, "command": "resign"}))
        .is(400, "no_seat");
    assert_eq!((service.earnings(&["ann", "bo"]), service.get("/healthz").ok()), before);
    assert_eq!(game.post(1, &head, &json!({"move": "h9g7"})).ok()["at"], 2);

    let solo = service.referee("autobattler", &["cy"]);
    let ticket = service.ticket("cy");
    assert_eq!(solo.give(0, json!({"assign": {"opponent": null}})).status, 422);
    ticket.give(0, json!("abandon")).is(409, "not_refereed");
    assert_eq!(each(&[solo.summary(), ticket.summary()], "events"), json!([0, 0]));
}

#[test]
fn commands_after_the_end_earn_nothing() {
    let service = Service::new();
    let duel = service.referee("duel", &["ann", "bo"]);
    let start = json!(duel.id);
    let resign = json!("resign");
    let last = duel.post(0, &start, &resign).ok();
    let before = service.earnings(&["ann", "bo"]);
    for (seat, head) in [(0, &last["head"]), (1, &last["head"]), (1, &start)] {
        duel.post(seat, head, &resign).is(409, "run_ended");
    }
    assert_eq!(duel.post(0, &start, &resign).ok(), last);
    assert_eq!(duel.submit(duel.log())["assurance"], "refereed");
    assert_eq!(service.earnings(&["ann", "bo"]), before);
    assert_eq!(service.standing("bo", "duel", "refereed"), [1016, 1, 0, 0]);
}

#[test]
fn a_retry_gets_the_first_answer_after_later_events_and_a_restart() {
    let mut service = Service::new();
    let run = service.referee("autobattler", &["ann"]);
    // The answer to `fight` covers two events, the player's and the referee's, so the test must include one.
    let mut steps = vec![run.step(), run.step()];
    while steps[steps.len() - 2].0["command"] != "fight" {
        steps.push(run.step());
    }
    for ends in [false, false, true] {
        let run = service.opened_run(run.opened.clone());
        if ends {
            run.give(0, json!("abandon")).ok();
        }
        let before = service.get("/healthz").ok();
        for (sent, first) in &steps {
            assert_eq!(run.post(0, &sent["head"], &sent["command"]).ok(), *first);
            let changed = run.post(0, &sent["head"], &json!("abandon"));
            changed.is(409, if ends { "run_ended" } else { "stale_head" });
        }
        assert_eq!(service.get("/healthz").ok(), before);
        service.restart();
    }
}

#[test]
fn of_commands_that_race_for_one_head_one_is_taken() {
    let service = Service::new();
    let duel = &service.referee("duel", &["ann", "bo"]);
    let answers = std::thread::scope(|scope| {
        let racers = [0, 1, 2, 3, 4, 5].map(|index| {
            let command = &duel.opened["turns"][index % 2]["legal"][index]["command"];
            scope.spawn(move || duel.post(index % 2, &json!(duel.id), command))
        });
        racers.map(|it| it.join().unwrap())
    });
    let (taken, refused): (Vec<_>, Vec<_>) = answers.iter().partition(|it| it.status == 200);
    refused.iter().for_each(|it| it.is(409, "stale_head"));
    assert_eq!(taken.len(), 1);
    assert_eq!(fields(&duel.summary(), "events head"), json!([1, taken[0].json()["head"]]));
}

#[test]
fn a_better_continuation_written_once_the_seed_is_out_earns_nothing() {
    let service = Service::new();
    let run = service.referee("autobattler", &["ann"]);
    run.give(0, json!("abandon")).ok();
    let log = run.log();
    let before = service.earnings(&["ann"]);
    let bot = json!({"assign": {"opponent": null}});
    let better = Offline::new(&lines(&log)[0]).fight(1).give(Actor::Referee, &bot).end();
    for client in [&run.seat(0), &service] {
        assert_eq!(
            fields(&client.submit(&better), "verdict code receipt"),
            json!(["unauthorized", "other_continuation", null])
        );
    }
    assert_eq!((service.earnings(&["ann"]), run.log()), (before, log.clone()));

    let workdir = &service.workdir;
    let receipt = service.get(&run.path("/receipt")).ok();
    workdir.write("true.jsonl", log);
    workdir.write("better.jsonl", better);
    let alone = workdir.ok("verify better.jsonl --json").lines();
    assert_eq!(
        fields(&alone[0], "assurance unproved"),
        json!(["replayed", ["custody", "opponents"]])
    );
    for proof in ["--journal .reprise".into(), format!("--receipt {}", text(&receipt["receipt"]))] {
        let ran = workdir
            .run(&format!("verify true.jsonl better.jsonl {proof} --require refereed --json"));
        assert_eq!(
            (ran.exit, each(&ran.lines(), "verdict")),
            (1, json!(["verified", "unauthorized"]))
        );
    }
}

#[test]
fn few_runs_stay_in_memory_and_no_append_plays_its_run_again() {
    let mut service = Service::with("--live-runs 2");
    let tables: Vec<_> = (0..4).flat_map(|_| one_of_each(&service)).collect();
    for _ in 0..8 {
        tables.iter().for_each(|opened_run| drop(opened_run.step()));
        assert_eq!(service.metric("reprise_live_runs"), 2);
    }
    assert_eq!(service.metric("reprise_replays_total"), 0);

    // After a restart each run is replayed from its log, and must reach the same head as it did from its
    // cached states.
    service.restart();
    for _ in 0..2 {
        tables
            .iter()
            .for_each(|opened_run| drop(service.opened_run(opened_run.opened.clone()).step()));
    }
    assert_eq!(service.metric("reprise_replays_total"), tables.len() as u64);
}
