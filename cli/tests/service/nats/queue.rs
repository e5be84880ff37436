//! `worker` and `verify --nats`.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::process::Stdio;

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::broker::{Broker, Process};
use crate::offline::played;
use crate::process::{Service, Workdir};
use crate::{fields, text, until};

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../fixtures");

fn fixture(name: &str) -> Vec<u8> {
    fs::read(format!("{FIXTURES}/{name}")).unwrap()
}

/// Every fixture, which are of all three forms and many verdicts, in `logs/`.
fn copy_fixtures(workdir: &Workdir) {
    fs::create_dir(workdir.path("logs")).unwrap();
    for name in fs::read_dir(FIXTURES).unwrap().map(|it| it.unwrap().file_name()) {
        let name = name.to_str().unwrap();
        if [".rpl", ".jsonl", ".pgn"].iter().any(|ending| name.ends_with(ending)) {
            workdir.write(&format!("logs/{name}"), fixture(name));
        }
    }
}

#[track_caller]
pub(super) fn assert_same_output(workdir: &Workdir, broker: &Broker, line: &str) {
    let [local, spread] =
        [line.to_owned(), format!("{line} --nats {}", broker.url())].map(|it| workdir.run(&it));
    assert!(!local.out.is_empty());
    assert_eq!((spread.exit, spread.err, spread.out), (local.exit, local.err, local.out));
}

fn without(object: &Value, keys: [&str; 2]) -> Value {
    let kept = object.as_object().unwrap().clone().into_iter();
    kept.filter(|(key, _)| !keys.contains(&key.as_str())).collect()
}

#[test]
#[ignore = "needs nats-server"]
fn each_of_5000_logs_gets_its_verdict_while_a_worker_and_the_broker_are_killed() {
    let mut broker = Broker::new();
    copy_fixtures(&broker.workdir);
    broker.workdir.ok("simulate autobattler --runs 100 --seed 1 --out logs");
    let local = broker.workdir.run("verify logs --json --allow-stated").lines();
    let logs: Vec<_> = local
        .iter()
        .map(|it| fs::read(broker.workdir.path(text(&it["source"]))).unwrap())
        .collect();
    drop(broker.worker());
    let mut wire = broker.wire();
    (0..5000).for_each(|id| wire.submit(&id.to_string(), &logs[id % logs.len()]));

    let [doomed, _survivor] = [broker.worker(), broker.worker()];
    until("some verdicts", || (wire.count("VERDICTS") > 500).then_some(()));
    drop(doomed);
    until("more verdicts", || (wire.count("VERDICTS") > 1500).then_some(()));
    broker.kill();
    broker.start();
    let mut wire = broker.wire();
    assert!(wire.count("LOGS") > 0, "the broker was killed too late to show anything");
    wire.submit("7", &logs[7]);

    let mut times = BTreeMap::<usize, u32>::new();
    for verdict in wire.verdicts() {
        let id: usize = text(&verdict["id"]).parse().unwrap();
        let log = &logs[id % logs.len()];
        let local = &local[id % logs.len()];
        assert_eq!(verdict["sha256"], hex::encode(Sha256::digest(log)));
        assert_eq!(without(&verdict, ["id", "sha256"]), without(local, ["source", "index"]));
        *times.entry(id).or_default() += 1;
    }
    assert!(times.keys().copied().eq(0..5000));
    assert!(times[&7] >= 2);
}

#[test]
#[ignore = "needs nats-server"]
fn a_bad_message_gets_a_verdict_and_leaves_the_queue() {
    let broker = Broker::new();
    let good = fixture("duel-bot-1.rpl");
    drop(broker.worker());
    let mut wire = broker.wire();
    // Both logs have been delivered many times, but only one of them has crashed its workers.
    wire.submit("fatal", &good);
    wire.submit("unlucky", &good);
    for round in 0..30 {
        let next = "$JS.API.CONSUMER.MSG.NEXT.REPRISE_LOGS.workers";
        let replies = [(); 2].map(|()| wire.ask(next, b"", b"1").unwrap().0);
        if round == 0 {
            // If the first worker's last request took the first log, that one comes second.
            let is_first_log = |reply: &&String| reply.split('.').nth(5) == Some("1");
            let time = replies.iter().find(is_first_log).unwrap().split('.').nth(7).unwrap();
            wire.store(&format!("reprise.tries.1-{time}"), b"", b"5");
        }
        replies.iter().for_each(|reply| drop(wire.ask(reply, b"", b"-NAK").unwrap()));
    }
    wire.submit("empty", b"");
    wire.store(
        "reprise.logs.shop",
        b"NATS/1.0\r\nReprise-Id: latin\r\nName: Zo\xeb\r\n\r\n",
        &good,
    );
    wire.store("reprise.logs.shop", b"NATS/1.0 404\r\nreprise-id: status\r\n\r\n", b"?");
    wire.submit("noise", &[0xff; 1000]);
    wire.submit("two", &good.repeat(2));
    wire.store("reprise.logs.shop", b"", &good);
    wire.submit("good", &good);

    let _worker = broker.worker();
    let mut found: Vec<_> =
        wire.verdicts().iter().map(|it| fields(it, "id verdict code")).collect();
    found.sort_by_key(|it| it[0].as_str().map(str::to_owned));
    let expected = json!([
        [null, "malformed", "bad_id"],
        ["empty", "malformed", "not_a_log"],
        ["fatal", "engine_fault", "undeliverable"],
        ["good", "verified", null],
        ["latin", "malformed", "bad_headers"],
        ["noise", "malformed", "not_a_log"],
        ["status", "malformed", "bad_headers"],
        ["two", "malformed", "several_logs"],
        ["unlucky", "verified", null],
    ]);
    assert_eq!(Value::from(found), expected);
}

#[test]
#[ignore = "needs nats-server"]
fn a_sender_whose_name_has_a_wide_space_is_answered_as_unknown() {
    let broker = Broker::new();
    let _worker = broker.worker();
    let mut wire = broker.wire();
    wire.store("reprise.logs.商店\u{3000}一", b"NATS/1.0\r\nReprise-Id: 1\r\n\r\n", b"");
    until("the queue to empty", || (wire.count("LOGS") == 0).then_some(()));
    let (subject, _, json) = wire.message("VERDICTS", 1);
    assert_eq!(subject, "reprise.verdicts.unknown");
    assert_eq!(
        fields(&serde_json::from_slice(&json).unwrap(), "id code"),
        json!(["1", "bad_headers"])
    );
}

#[test]
#[ignore = "needs nats-server"]
fn a_log_waits_in_the_queue_while_the_stream_of_verdicts_is_full() {
    let broker = Broker::new();
    let log = fixture("duel-bot-1.rpl");
    let mut wire = broker.wire();
    let config = |most: i64| json!({"name": "REPRISE_VERDICTS", "subjects": ["reprise.verdicts.>"], "max_msgs": most, "discard": "new"});
    wire.api("STREAM.CREATE.REPRISE_VERDICTS", config(1));
    let _worker = broker.worker();
    ["a", "b"].iter().for_each(|id| wire.submit(id, &log));
    until("one verdict", || (wire.count("VERDICTS") == 1 && wire.count("LOGS") == 1).then_some(()));
    wire.api("STREAM.UPDATE.REPRISE_VERDICTS", config(-1));
    assert_eq!(crate::each(&wire.verdicts(), "verdict"), json!(["verified", "verified"]));
}

/// A true log of 3 MB.
fn padded() -> Vec<u8> {
    let workdir = Workdir::new(None);
    let log = workdir.ok(&format!("export {FIXTURES}/duel-bot-1.rpl")).out;
    log.replacen('\n', &format!("{}\n", " ".repeat(1 << 20)), 3).into_bytes()
}

#[test]
#[ignore = "needs nats-server"]
fn a_large_log_is_verified_here_or_through_a_broker_with_room() {
    let broker = Broker::new();
    let log = padded();
    let _worker = broker.worker();
    broker.workdir.write("large.jsonl", &log);
    assert_same_output(&broker.workdir, &broker, "verify large.jsonl --json");

    let roomy = Broker::with(Workdir::new(None), "max_payload: 9MB");
    let _worker = roomy.worker();
    let mut wire = roomy.wire();
    (0..3).for_each(|id| wire.submit(&id.to_string(), &log));
    assert_eq!(crate::each(&wire.verdicts(), "verdict"), Value::from(vec!["verified"; 3]));
}

#[test]
#[ignore = "needs nats-server"]
fn a_verdict_that_the_broker_cannot_carry_is_refused_by_name() {
    let broker = Broker::with(Workdir::new(None), "max_payload: 4096");
    let _worker = broker.worker();
    let mut wire = broker.wire();
    let header = String::from_utf8(fixture("autobattler-incomplete.jsonl")).unwrap();
    let labels = json!({"labels": {"note": "\u{1}".repeat(1000)}}).to_string();
    let log =
        header.replacen(r#""setup""#, &format!(r#"{},"setup""#, &labels[1..labels.len() - 1]), 1);
    broker.workdir.write("wordy.jsonl", log.lines().next().unwrap());
    broker.workdir.ok("export wordy.jsonl --out wordy.rpl");
    wire.submit("wordy", &fs::read(broker.workdir.path("wordy.rpl")).unwrap());
    assert_eq!(
        fields(&wire.verdicts()[0], "verdict code"),
        json!(["malformed", "verdict_too_large"])
    );
    assert_same_output(&broker.workdir, &broker, "verify wordy.rpl --json");
}

#[test]
#[ignore = "needs nats-server"]
fn a_batch_over_workers_prints_what_a_local_one_does() {
    let broker = Broker::new();
    let workdir = &broker.workdir;
    let _workers = [broker.worker(), broker.worker()];
    copy_fixtures(workdir);
    let text = String::from_utf8(fixture("xiangqi-diverged.jsonl")).unwrap();
    workdir.write("logs/joined.jsonl", text.clone() + &text.replace("h9g7", "z9z9") + "noise\n");
    let binary = fixture("fleet-bot-1.rpl");
    workdir.write("logs/joined.rpl", [&binary[..], b"noise", &binary, &binary[..99]].concat());
    workdir.write(
        "logs/joined.pgn",
        [fixture("xiangqi-record.pgn"), b"\n[Game \"Chinese Chess\"]\n1. a0a9 *".to_vec()].concat(),
    );
    assert_same_output(workdir, &broker, "verify logs missing.rpl --json");
    assert_same_output(workdir, &broker, "verify logs");

    let mut wire = broker.wire();
    assert_eq!([wire.count("LOGS"), wire.count("VERDICTS")], [0, 0]);
    let taken = wire.api("STREAM.INFO.REPRISE_VERDICTS", json!({}))["state"]["last_seq"].as_u64();
    assert!(taken > Some(50), "the workers gave {taken:?} verdicts");

    // Workers cannot prove custody. The process that holds the journal adds the assurance.
    let service = Service::new();
    let ticket = service.ticket("ann");
    ticket.submit(played(ticket.header()));
    service.referee("autobattler", &["bo"]).play_out();
    service.workdir.ok("verify --all --require ticketed");
    service.referee("duel", &["ann", "bo"]);
    let mut sent =
        || wire.api("STREAM.INFO.REPRISE_LOGS", json!({}))["state"]["last_seq"].as_u64().unwrap();
    let before = sent();
    assert_same_output(&service.workdir, &broker, "verify --all --require ticketed --json");
    assert_eq!(sent() - before, 2, "the open run's seed stays here");
}

#[test]
#[ignore = "needs nats-server"]
fn a_worker_calls_a_run_in_custody_replayed() {
    let broker = Broker::new();
    let service = Service::new();
    let _worker = broker.worker();
    let mut wire = broker.wire();
    wire.submit("ticket", played(service.ticket("ann").header()).as_bytes());
    let found = fields(&wire.verdicts()[0], "verdict assurance unproved");
    assert_eq!(found, json!(["verified", "replayed", ["custody"]]));
}

#[test]
#[ignore = "needs nats-server"]
fn a_batch_outlasts_a_broker_that_loses_its_store() {
    let mut broker = Broker::new();
    copy_fixtures(&broker.workdir);
    drop(broker.worker());
    let mut command =
        broker.workdir.command(&format!("verify logs --json --nats {}", broker.url()));
    command.stdout(File::create(broker.workdir.path("out")).unwrap()).stderr(Stdio::null());
    let mut batch = Process(command.spawn().unwrap());
    let mut wire = broker.wire();
    until("logs in the queue", || (wire.count("LOGS") > 0).then_some(()));
    broker.kill();
    fs::remove_dir_all(broker.workdir.path("store")).unwrap();
    broker.start();
    let _worker = broker.worker();
    let ended = until("the batch", || batch.0.try_wait().unwrap());
    let local = broker.workdir.run("verify logs --json");
    assert_eq!((ended.code(), broker.workdir.read("out")), (Some(local.exit), local.out));
}

#[test]
#[ignore = "needs nats-server"]
fn a_batch_without_workers_or_a_broker_says_so() {
    let mut broker = Broker::new();
    let line = format!("verify {FIXTURES}/duel-bot-1.rpl --nats {} --nats-wait 1", broker.url());
    let ran = broker.workdir.run(&line);
    assert!(ran.exit == 4 && ran.out.is_empty() && ran.err.contains("`reprise worker`"), "{ran:?}");
    assert_eq!(broker.wire().count("LOGS"), 0);
    broker.kill();
    let ran = broker.workdir.run(&line);
    assert!(ran.exit == 4 && ran.err.contains(&broker.address()), "{ran:?}");
}
