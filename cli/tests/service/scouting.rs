//! What an attempt at a refereed challenge proves about its seed.

use serde_json::{Value, json};

use crate::opened_run::{OpenedRun, setup};
use crate::process::Service;
use crate::text;

fn challenge(service: &Service, custody: &str, seeds: &str) {
    let terms = json!({
        "id": "cup", "ruleset": "autobattler", "custody": custody, "setup": setup(), "attempts": 2,
        "seeds": seeds,
    });
    service.post("/v1/challenges", terms).ok();
}

fn attempt(service: &Service, player: &str) -> OpenedRun {
    service.open(json!({"challenge": "cup", "players": [player]}))
}

fn ended(run: OpenedRun) -> OpenedRun {
    run.give(0, json!("abandon")).ok();
    run
}

/// What is unproved. The summary, the journal's verdict and the receipt must agree on it.
fn unproved(service: &Service, run: &OpenedRun) -> Value {
    let workdir = &service.workdir;
    let id = &run.id;
    let receipt = service.get(&run.path("/receipt")).ok()["receipt"].take();
    workdir.write("run.jwt", text(&receipt));
    workdir.write("keys.json", service.get("/.well-known/jwks.json").body);
    workdir
        .write("run.jsonl", workdir.ok(&format!("export {id} --include-live --format jsonl")).out);
    let summary = run.summary();
    for source in [id, "run.jsonl --receipt run.jwt --keys keys.json"] {
        let verdict = workdir.ok(&format!("verify {source} --json")).lines().remove(0);
        assert_eq!(verdict["assurance"], "refereed");
        assert_eq!(verdict["unproved"], summary["unproved"], "{source}");
    }
    summary["unproved"].clone()
}

#[test]
fn only_an_attempt_that_ended_before_any_other_began_had_a_secret_seed() {
    let service = Service::new();
    challenge(&service, "refereed", "shared");
    let first = ended(attempt(&service, "ann"));
    let later = ["ann", "bo"].map(|player| ended(attempt(&service, player)));
    assert_eq!(unproved(&service, &first), json!([]));
    for run in &later {
        assert_eq!(unproved(&service, run), json!(["seed_secrecy"]));
    }
    let receipts = || [&first, &later[0]].map(|run| service.get(&run.path("/receipt")).ok());
    let before = receipts();
    service.post("/v1/prune", json!({"before": "2999-01-01"})).ok();
    assert_eq!(receipts(), before);
}

#[test]
fn a_spare_name_can_scout_for_an_attempt_that_began_first() {
    let service = Service::new();
    challenge(&service, "refereed", "shared");
    let real = attempt(&service, "ann");
    attempt(&service, "spare").fight();
    assert_eq!(unproved(&service, &ended(real)), json!(["seed_secrecy"]));
}

#[test]
fn attempts_with_seeds_of_their_own_tell_nothing_of_each_other() {
    let service = Service::new();
    challenge(&service, "refereed", "per_attempt");
    let mut seeds = Vec::new();
    for player in ["ann", "ann", "bo"] {
        assert_eq!(unproved(&service, &ended(attempt(&service, player))), json!([]));
        let seed = crate::lines(&service.workdir.read("run.jsonl"))[0]["seed"].clone();
        assert!(seed.is_string() && !seeds.contains(&seed));
        seeds.push(seed);
    }
    let board = service.get("/v1/challenges/cup/leaderboard").ok();
    assert_eq!(board["challenge"]["seeds"], "per_attempt");
    assert_eq!(crate::fields(&board["entries"][1], "identical similarity"), json!([false, null]));
}
