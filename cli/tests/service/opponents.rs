//! Async PvP: whom the referee assigns, and the proof that a snapshot is real.

use reprise_core::Actor;
use serde_json::{Value, json};

use crate::offline::{Offline, abandoned, edited};
use crate::opened_run::{OpenedRun, setup};
use crate::process::Service;
use crate::{each, fields, joined, lines, list, text};

/// Lowers a new player's rating to `rating` by abandoning runs, and then puts one team of theirs in the pool.
/// Returns the id of that team's run.
fn leave_team(service: &Service, rating: i64) -> Value {
    loop {
        let ticket = service.ticket(&format!("at{rating}"));
        if ticket.header()["setup"]["rating"] == rating {
            ticket.submit(Offline::new(ticket.header()).fight(1).end());
            return json!(ticket.id);
        }
        ticket.submit(abandoned(ticket.header()));
    }
}

/// A run that has had its first battle. It stays open, and so leaves its player's rating alone.
fn seek(service: &Service, player: &str) -> OpenedRun {
    let run = service.referee("autobattler", &[player]);
    run.fight();
    run
}

/// Ends a run, and gives the run that its first opponent came from, or null for a bot.
fn met(run: &OpenedRun) -> Value {
    run.give(0, json!("abandon")).ok();
    run.opponents()[0]["run"].clone()
}

#[test]
fn the_opponent_is_the_nearest_within_200_and_never_ones_own() {
    let service = Service::with("--open-pool");
    let mut cases =
        vec![(seek(&service, "ann"), Value::Null), (seek(&service, "ann"), Value::Null)];
    leave_team(&service, 760);
    cases.push((seek(&service, "ann"), Value::Null));
    let far = leave_team(&service, 820);
    cases.push((seek(&service, "ann"), far));
    let near = leave_team(&service, 940);
    leave_team(&service, 880);
    cases.push((seek(&service, "ann"), near));

    // The teams of those refereed runs are the nearest to a newcomer's rating, and can be met while their
    // runs are still open.
    let newcomer = met(&seek(&service, "bo"));
    assert!(cases.iter().any(|(run, _)| newcomer == run.id));
    for (index, (run, expected)) in cases.iter().enumerate() {
        assert_eq!(met(run), *expected, "run {index}");
    }
    service.workdir.ok("verify --all --require ticketed");
}

#[test]
fn a_stronger_opponent_is_within_200_too() {
    let service = Service::with("--open-pool");
    let strong = leave_team(&service, 1000);
    let sink = || service.referee("autobattler", &["ann"]).give(0, json!("abandon")).ok();
    (0..3).for_each(|_| drop(sink()));
    let at_820 = seek(&service, "ann");
    sink();
    assert_eq!(met(&seek(&service, "ann")), Value::Null);
    assert_eq!(met(&at_820), strong);
}

#[test]
fn challenges_and_logs_without_custody_supply_no_opponents_and_challenges_meet_none() {
    let service = Service::with("--open-pool");
    let spare = service.ticket("cy");
    service.submit(Offline::new(&edited(spare.header(), "custody", Value::Null)).fight(1).end());
    let mut false_log = lines(&Offline::new(spare.header()).fight(1).end());
    false_log.last_mut().unwrap()["claim"]["wins"] = json!(9);
    assert_eq!(spare.submit(joined(&false_log))["verdict"], "false_claim");
    let attempt = |custody: &str| {
        let terms = json!({"ruleset": "autobattler", "custody": custody, "setup": setup()});
        let id = service.post("/v1/challenges", terms).ok()["id"].take();
        service.open(json!({"challenge": id, "players": ["bo"]}))
    };
    let ticket = attempt("ticketed");
    ticket.submit(Offline::new(ticket.header()).fight(1).end());
    attempt("refereed").fight();
    assert_eq!(met(&seek(&service, "ann")), Value::Null);

    // Now there is a team to meet. The log is withheld from the routes, but not from the operator.
    let run = attempt("refereed");
    run.fight();
    run.give(0, json!("abandon")).ok();
    let log =
        service.workdir.ok(&format!("export {} --include-live --format jsonl", run.id)).lines();
    let assigned: Vec<_> = log.iter().filter(|line| line["by"] == "referee").cloned().collect();
    assert_eq!(each(&assigned, "command"), json!([{"assign": {"opponent": null}}]));
    assert!(met(&seek(&service, "di")).is_string());
}

#[test]
fn a_snapshot_is_proved_against_its_source_and_a_forged_one_is_unauthorized() {
    let service = Service::with("--open-pool");
    let source = leave_team(&service, 1000);
    let run = seek(&service, "ann");
    assert_eq!(met(&run), source);
    let workdir = &service.workdir;
    let real = run.opponents().remove(0);
    let verdicts = workdir.ok("verify --all --json").lines();
    assert_eq!(fields(&verdicts[1], "assurance unproved"), json!(["refereed", []]));
    workdir.write("real.jsonl", run.log());
    let alone = workdir.ok("verify real.jsonl --json").lines();
    assert_eq!(alone[0]["unproved"], json!(["custody", "opponents"]));

    let event = real["event"].as_u64().unwrap();
    let mut moved = real["units"].clone();
    let is_free = |x: &u8| list(&moved).iter().all(|unit| unit["x"] != *x);
    moved[0]["x"] = json!((0..8).find(is_free).unwrap());
    let snapshots = [
        real.clone(),
        edited(&real, "units", moved),
        edited(&real, "rating", json!(1200)),
        edited(&real, "event", json!(event - 1)),
        edited(&real, "head", source),
    ];
    // A journal cannot check an opponent whose source run it lacks. Once that run is imported, it can.
    for (index, snapshot) in snapshots.iter().enumerate() {
        let header = edited(&lines(&run.log())[0], "nonce", json!(index.to_string()));
        let assign = json!({"assign": {"opponent": snapshot}});
        let copy = Offline::new(&header).fight(1).give(Actor::Referee, &assign).end();
        workdir.write(&format!("copy{index}.jsonl"), copy);
    }
    let copies = "copy0.jsonl copy1.jsonl copy2.jsonl copy3.jsonl copy4.jsonl";
    workdir.ok(&format!("import {copies} --journal other"));
    workdir.ok(&format!("export {} --format rpl --out source.rpl", text(&real["run"])));
    workdir.ok("import source.rpl --journal other");

    let mut expected = vec![json!(["unauthorized", "forged_snapshot"]); 5];
    expected[0] = json!(["verified", null]);
    for line in ["verify --all --journal other", &format!("import {copies}")] {
        let ran = workdir.run(&format!("{line} --json"));
        let verdicts: Vec<_> = ran.lines().iter().map(|it| fields(it, "verdict code")).collect();
        assert_eq!((ran.exit, &verdicts[..5]), (1, &expected[..]), "{line}");
        assert_eq!(ran.lines()[0]["assurance"], "replayed");
    }
    assert_eq!(workdir.ok("verify --all --json").lines().len(), 3);
}
