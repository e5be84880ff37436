//! Modules over NATS.

use std::fs;

use serde_json::json;

use super::broker::Broker;
use super::copy::{catch_up, serve};
use super::queue::assert_same_output;
use crate::modules::tally::{TALLY, Tally};
use crate::modules::{header, honest_log, workdir};
use crate::{each, until};

#[test]
#[ignore = "needs nats-server"]
fn a_running_worker_gets_the_games_that_are_published() {
    let broker = Broker::with(workdir(&[("other.wasm", Tally { most: 1, ..TALLY })]), "");
    let workdir = &broker.workdir;
    let _worker = broker.worker();
    let mut wire = broker.wire();
    let mut pinned = header();
    pinned["content"] =
        workdir.ok("rules tally --json --game tally.wasm").lines()[0]["content"].take();
    let mut submit = |count: u64, header| {
        wire.submit(&count.to_string(), honest_log(header).as_bytes());
        until("the verdict", || (wire.count("VERDICTS") == count).then_some(()));
    };
    let unpinned = header();
    submit(1, &pinned);
    workdir.ok(&format!("game publish tally.wasm --nats {}", broker.url()));
    submit(2, &pinned);
    submit(3, &unpinned);
    assert_eq!(
        each(&wire.verdicts(), "verdict"),
        json!(["unsupported", "verified", "unsupported"])
    );

    // The log without a content hash is false under this other build, though the worker knows one that passes it.
    workdir.ok("simulate tally --runs 5 --game other.wasm --out runs");
    workdir.write("runs/unpinned.jsonl", honest_log(&header()));
    assert_same_output(workdir, &broker, "verify runs --json --game other.wasm");

    // That command has published its game.
    let run = workdir.ok("simulate tally --game other.wasm --out more --json").lines().remove(0);
    wire.submit("4", &fs::read(workdir.path(crate::text(&run["file"]))).unwrap());
    until("the verdict", || (wire.count("VERDICTS") == 4).then_some(()));
    let last =
        wire.api("STREAM.INFO.REPRISE_VERDICTS", json!({}))["state"]["last_seq"].as_u64().unwrap();
    let (_, _, verdict) = wire.message("VERDICTS", last);
    assert_eq!(
        serde_json::from_slice::<serde_json::Value>(&verdict).unwrap()["verdict"],
        "verified"
    );
}

#[test]
#[ignore = "needs nats-server"]
fn a_worker_takes_a_game_as_a_file() {
    let broker = Broker::with(workdir(&[("other.wasm", Tally { most: 1, ..TALLY })]), "");
    let _worker = broker.worker_with(&format!("--nats {} --game tally.wasm", broker.url()));
    let mut wire = broker.wire();
    wire.submit("1", honest_log(&header()).as_bytes());
    assert_eq!(each(&wire.verdicts(), "verdict"), json!(["verified"]));

    // The command does not take the worker's word for a log that it would judge by another build.
    broker.workdir.write("unpinned.jsonl", honest_log(&header()));
    assert_same_output(&broker.workdir, &broker, "verify unpinned.jsonl --json --game other.wasm");
}

#[test]
#[ignore = "needs nats-server"]
fn the_copy_of_a_journal_carries_its_games() {
    let broker = Broker::new();
    let service = serve(&broker);
    service.attempt("/v1/games", Some(&TALLY.file())).unwrap().ok();
    service.referee("tally", &["ann"]).play_out();
    catch_up(&service);
    broker.workdir.ok(&format!("journal restore --nats {}", broker.url()));
    assert_eq!(
        each(&broker.workdir.ok("verify --all --json").lines(), "verdict"),
        json!(["verified"])
    );
}
