//! Limits on the workers' streams.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::broker::{Broker, Process};
use super::queue::assert_same_output;
use super::wire::Wire;
use crate::{text, until};

/// The settings with which release 0.1 made the stream `logs`, `verdicts` or `tries`.
pub(super) fn as_in_0_1(name: &str) -> Value {
    const WEEK: u64 = 7 * 24 * 3600 * 1_000_000_000;
    let (retention, max_age) = if name == "logs" { ("workqueue", 0) } else { ("limits", WEEK) };
    json!({
        "name": format!("REPRISE_{}", name.to_uppercase()),
        "subjects": [format!("reprise.{name}.>")],
        "retention": retention,
        "max_age": max_age,
        "discard": "old",
    })
}

fn settings(wire: &mut Wire, stream: &str) -> Value {
    wire.api(&format!("STREAM.INFO.REPRISE_{stream}"), json!({}))["config"].take()
}

pub(super) fn edit(wire: &mut Wire, stream: &str, changes: Value) {
    let mut config = settings(wire, stream);
    config.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    let answer = wire.api(&format!("STREAM.UPDATE.REPRISE_{stream}"), config);
    assert!(answer["error"].is_null(), "{answer}");
}

/// Publishes 30 logs, and returns the ids of those that the broker has acknowledged.
pub(super) fn offer(wire: &mut Wire) -> BTreeSet<String> {
    let is_taken = |id: &String| {
        let headers = format!("NATS/1.0\r\nReprise-Id: {id}\r\n\r\n");
        let (_, ack) = wire.ask("reprise.logs.shop", headers.as_bytes(), b"a log").unwrap();
        serde_json::from_slice::<Value>(&ack).unwrap()["error"].is_null()
    };
    (0..30).map(|id| id.to_string()).filter(is_taken).collect()
}

fn answered(wire: &mut Wire) -> BTreeSet<String> {
    wire.verdicts().iter().map(|verdict| text(&verdict["id"]).to_owned()).collect()
}

fn logging_worker(broker: &Broker) -> Process {
    let mut command = broker.workdir.command(&format!("worker --nats {}", broker.url()));
    let log = std::fs::File::create(broker.workdir.path("worker.log")).unwrap();
    let worker = Process(command.stdout(log.try_clone().unwrap()).stderr(log).spawn().unwrap());
    await_warning(broker, "verifying");
    worker
}

#[track_caller]
fn await_warning(broker: &Broker, words: &str) {
    until(words, || broker.workdir.read("worker.log").contains(words).then_some(()));
}

#[test]
#[ignore = "needs nats-server"]
fn a_full_queue_refuses_logs_and_keeps_those_that_it_took() {
    for is_from_0_1 in [false, true] {
        let broker = Broker::new();
        let mut wire = broker.wire();
        if is_from_0_1 {
            wire.api("STREAM.CREATE.REPRISE_LOGS", as_in_0_1("logs"));
        }
        drop(broker.worker());
        edit(&mut wire, "LOGS", json!({"max_msgs": 10}));
        let taken = offer(&mut wire);
        assert_eq!(taken.len(), 10);
        let _worker = broker.worker();
        assert_eq!(answered(&mut wire), taken);
    }
}

#[test]
#[ignore = "needs nats-server"]
fn a_stream_that_would_drop_messages_is_refused_at_the_start() {
    for (name, setting, advice) in [
        ("logs", "max_msgs", "REPRISE_LOGS --discard new"),
        ("verdicts", "max_msgs", "REPRISE_VERDICTS --discard new"),
        ("logs", "max_bytes", "nats stream edit REPRISE_LOGS"),
        ("verdicts", "max_msgs_per_subject", "--max-msgs-per-subject=-1"),
        ("logs", "max_age", "REPRISE_LOGS --max-age 0"),
    ] {
        let broker = Broker::new();
        let mut config = as_in_0_1(name);
        config[setting] = if setting == "max_age" { 3_600_000_000_000_u64 } else { 5000 }.into();
        broker.wire().api(&format!("STREAM.CREATE.{}", text(&config["name"])), config);
        broker.workdir.write("a.rpl", "");
        for command in ["worker", "verify a.rpl"] {
            let ran = broker.workdir.run(&format!("{command} --nats {}", broker.url()));
            assert!(ran.exit == 2 && ran.err.contains(advice), "{ran:?}");
        }
    }
}

#[test]
#[ignore = "needs nats-server"]
fn a_limit_that_is_set_while_workers_run_drops_nothing() {
    let broker = Broker::new();
    let mut wire = broker.wire();
    let _worker = logging_worker(&broker);
    edit(&mut wire, "VERDICTS", json!({"max_msgs": 10, "discard": "old"}));
    let taken = offer(&mut wire);
    await_warning(&broker, "maximum messages exceeded");
    await_warning(&broker, "it now refuses new ones");
    until("the rest to wait", || (wire.count("LOGS") == 20).then_some(()));
    edit(&mut wire, "VERDICTS", json!({"max_msgs": -1}));
    assert_eq!((taken.len(), answered(&mut wire)), (30, taken));

    edit(&mut wire, "LOGS", json!({"max_msgs": 10, "discard": "old"}));
    until("the queue to be mended", || {
        (settings(&mut wire, "LOGS")["discard"] == "new").then_some(())
    });
}

/// The worker stores nothing on an old server, and a new server refuses the verdict itself.
#[test]
#[ignore = "needs nats-server"]
fn a_limit_of_bytes_drops_no_verdict() {
    let broker = Broker::new();
    let mut wire = broker.wire();
    let _worker = logging_worker(&broker);
    wire.submit("aa", b"a log");
    assert_eq!(answered(&mut wire).len(), 1);
    let size = wire.api("STREAM.INFO.REPRISE_VERDICTS", json!({}))["state"]["bytes"].as_u64();
    // The next verdict's headers and body fit, but its subject and the server's overhead do not.
    edit(&mut wire, "VERDICTS", json!({"max_bytes": 2 * size.unwrap() - 10}));
    wire.submit("bb", b"a log");
    await_warning(&broker, "a verdict cannot be stored yet");
    edit(&mut wire, "VERDICTS", json!({"max_bytes": -1}));
    assert_eq!(answered(&mut wire), ["aa", "bb"].map(str::to_owned).into());
}

#[test]
#[ignore = "needs nats-server"]
fn a_batch_passes_through_small_streams_or_names_the_full_one() {
    let broker = Broker::new();
    let mut wire = broker.wire();
    let _worker = broker.worker();
    edit(&mut wire, "LOGS", json!({"max_msgs": 12}));
    edit(&mut wire, "VERDICTS", json!({"max_msgs": 10}));
    broker.workdir.ok("simulate xiangqi --runs 20 --out logs");
    assert_same_output(&broker.workdir, &broker, "verify logs --json");

    offer(&mut wire);
    until("a full stream", || (wire.count("VERDICTS") == 10).then_some(()));
    let ran = broker.workdir.run(&format!("verify logs --nats {} --nats-wait 2", broker.url()));
    assert!(ran.exit == 4 && ran.err.contains("REPRISE_VERDICTS is full"), "{ran:?}");
}
