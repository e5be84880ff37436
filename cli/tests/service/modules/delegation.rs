//! What a service learns from a worker, with no NATS between them.

use std::sync::Arc;

use reprise_core::log::binary;
use reprise_core::simulate::Simulation;
use reprise_core::{Registry, Ruleset, Seed, codec};
use reprise_journal::Journal;
use reprise_sandbox::{Limits, Sandbox};
use reprise_service::requests::submissions::{self, Delegated};
use reprise_service::requests::{opening, players};
use reprise_service::{Caller, Key, Service, Settings, SystemClock};
use reprise_verifier::ending::TicketResult;
use reprise_verifier::input::Entry;
use reprise_verifier::remote::{Done, Task, Ticket, Workers};
use serde_json::json;

use super::honest_log;
use super::tally::{TALLY, Tally};
use crate::opened_run::request;
use crate::{fields, joined, lines};

/// A worker whose answers pass through their binary form.
struct Nearby(Ruleset);

impl Workers for Nearby {
    fn count(&self) -> usize {
        1
    }

    fn run(&self, task: &Task, log: &[u8], _: &Ruleset, _: &mut dyn FnMut()) -> Option<Done> {
        Some(codec::decode(&codec::encode(&task.run(log, &self.0)?).unwrap()).unwrap())
    }
}

#[test]
fn the_service_plays_no_event_of_a_log_that_a_worker_has_judged() {
    let sandbox = Sandbox { limits: Limits::default(), cache: None };
    // Only a real-time game has tickets for two, and Tally rates only two players.
    let load = |game: Tally| sandbox.load(game.file()).map(|rules| rules.with_tick_rate(1));
    let real = load(TALLY).unwrap();
    // Under the service's own copy of the rules, the first event of any log would fail.
    let broken =
        load(Tally { most: 0, ..TALLY }).unwrap().with_file(real.identity().clone(), TALLY.file());
    let folder = tempfile::tempdir().unwrap();
    let journal = Arc::new(Journal::open_or_create(&folder).unwrap());
    let settings = Settings { workers: Some(Arc::new(Nearby(real))), ..Settings::default() };
    let clock = Arc::new(SystemClock::default());
    let service = Service::start(journal, Registry::new().with(broken), settings, clock).unwrap();
    let backend = Caller::Key(Key::backend());
    let request = serde_json::from_value(request("tally", "ticketed", &["ann", "bo"])).unwrap();
    let ticket = json!(opening::open(&service, &backend, &request, None).unwrap());
    let mut log = lines(&honest_log(&ticket["header"]));
    log[2]["by"] = 1.into();
    let log = joined(&log).into_bytes();
    assert!(!submissions::verify(&service, &log).unwrap().verdict.passes());

    let Delegated::Checked(checked) = submissions::check_on_worker(&service, &log, || {}).unwrap()
    else {
        panic!("the worker has not judged the log");
    };
    let arrival = service.log_arrives(&backend);
    let stored = json!(submissions::submit(&service, &backend, &log, *checked, &arrival).unwrap());
    assert_eq!(fields(&stored, "verdict assurance"), json!(["verified", "ticketed"]));
    assert!(stored["receipt"].is_string());
    let rating = |name: &str| {
        let player = players::get(&service, backend.clone(), name.to_owned()).unwrap();
        json!(player)["ladders"][0]["rating"].clone()
    };
    assert_eq!([rating("ann"), rating("bo")], [1016, 984]);
}

#[test]
fn a_worker_finds_the_verdict_teams_and_rating_changes_of_a_local_replay() {
    let registry = Registry::builtin().unwrap();
    let mut teams = 0;
    let mut changes = 0;
    for rules in registry.newest() {
        let whole = binary::write(&Simulation::new(rules, Seed([7; 32])).play(0).unwrap());
        for bytes in [&whole[..], &whole[..whole.len() - 50]] {
            let local = reprise_verifier::verify(&Entry::binary(bytes.to_vec()), &registry);
            let log = binary::read(bytes, 0).unwrap();
            let ratings = vec![1000; log.header.players.len()];
            let result = TicketResult::of(&log, rules, Some(&ratings))
                .filter(|_| local.report.verdict.passes());
            let task = Task::Judge(Some(Ticket { ratings: Some(ratings) }));
            let Some(Done::Judge(judgement, found)) =
                Nearby(rules.clone()).run(&task, bytes, rules, &mut || {})
            else {
                panic!("there is no judgement");
            };
            let judged = judgement.of(log).unwrap();
            assert_eq!((judged.report, judged.log, &found), (local.report, local.log, &result));
            teams += result.iter().flat_map(|it| &it.teams).count();
            changes += result.iter().flat_map(|it| &it.ending.rating_changes).count();
        }
    }
    assert!(teams > 0 && changes > 0);
}
