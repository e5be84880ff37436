//! The queue on a cluster that has lost one node of three.

use std::collections::BTreeSet;
use std::fs::File;
use std::process::Stdio;
use std::thread;
use std::time::Duration;

use serde_json::{Value, json};

use super::broker::{Process, worker};
use super::cluster::Cluster;
use super::limits;
use super::wire::Message;
use crate::modules::{header, honest_log, workdir};
use crate::process::Service;
use crate::{each, text, until};

type Fault = fn(&mut Cluster, usize);

fn pinned_log(cluster: &Cluster) -> String {
    let mut header = header();
    let rules = cluster.workdir.ok("rules tally --json --game tally.wasm");
    header["content"] = rules.lines()[0]["content"].take();
    honest_log(&header)
}

fn count(cluster: &Cluster, stream: &str) -> u64 {
    let info = cluster.api(&format!("STREAM.INFO.REPRISE_{stream}"), &json!({}));
    info["state"]["messages"].as_u64().unwrap()
}

fn everything_begins_with_a_node_down(fault: Fault, mend: Fault) {
    let mut cluster = Cluster::with(workdir(&[]), "");
    let nats = format!("--nats {}", cluster.urls());
    cluster.workdir.ok("simulate xiangqi --runs 3 --out logs");
    let local = cluster.workdir.ok("verify logs --json").out;
    fault(&mut cluster, 0);

    let workdir = &cluster.workdir;
    let _worker = thread::scope(|scope| {
        scope.spawn(|| workdir.ok(&format!("game publish tally.wasm {nats}")));
        worker(workdir, &nats)
    });
    for _ in 0..6 {
        assert_eq!(workdir.ok(&format!("verify logs --json {nats}")).out, local);
        workdir.ok(&format!("game publish tally.wasm {nats}"));
    }
    let mut wire = cluster.wire();
    wire.submit("1", pinned_log(&cluster).as_bytes());
    until("the verdict", || (wire.count("LOGS") == 0).then_some(()));
    let verdicts = wire.all("VERDICTS").into_iter().filter(|it| it.subject.ends_with("shop"));
    let verdicts: Vec<Value> =
        verdicts.map(|it| serde_json::from_slice(&it.body).unwrap()).collect();
    assert_eq!(each(&verdicts, "verdict"), json!(["verified"]));
    workdir.ok("import logs");
    workdir.ok(&format!("player erase ann --yes {nats}"));
    assert!(wire.all("VERDICTS").iter().all(|it| !it.subject.ends_with("shop")));

    let _service = Service::with(&nats);

    mend(&mut cluster, 0);
    for stream in ["LOGS", "VERDICTS", "TRIES", "COMMITS"] {
        cluster.settle(stream);
    }
}

fn a_batch_outlasts_the_leader_of(stream: &str, fault: Fault) {
    let mut cluster = Cluster::new();
    let nats = format!("--nats {}", cluster.urls());
    cluster.workdir.ok("simulate duel --runs 20 --out logs");
    let line = format!("verify --json {}", "logs ".repeat(50));
    let local = cluster.workdir.ok(&line).out;
    let _worker = worker(&cluster.workdir, &nats);
    let leader = cluster.leader(stream);

    let mut command = cluster.workdir.command(&format!("{line} {nats}"));
    command.stdout(File::create(cluster.workdir.path("out")).unwrap()).stderr(Stdio::null());
    let mut batch = Process(command.spawn().unwrap());
    until("some verdicts", || (count(&cluster, "VERDICTS") > 0).then_some(()));
    fault(&mut cluster, leader);
    assert!(cluster.workdir.read("out").len() < local.len(), "the fault came too late");
    assert!(until("the batch", || batch.0.try_wait().unwrap()).success());
    assert!(cluster.workdir.read("out") == local);
}

/// The cases mostly wait for elections, so they do that together.
fn together(cases: &[fn()]) {
    thread::scope(|scope| cases.iter().for_each(|case| drop(scope.spawn(case))));
}

#[test]
#[ignore = "needs nats-server"]
fn the_queue_works_while_a_node_is_down() {
    together(&[
        || everything_begins_with_a_node_down(Cluster::kill, Cluster::start),
        || everything_begins_with_a_node_down(Cluster::pause, Cluster::resume),
        || a_batch_outlasts_the_leader_of("LOGS", Cluster::kill),
        || a_batch_outlasts_the_leader_of("VERDICTS", Cluster::pause),
        a_game_that_cannot_be_fetched_is_waited_for,
        a_queue_with_one_replica_gets_three,
        || commands_outlast_the_leader(Cluster::pause),
        a_full_stream_drops_nothing_when_its_leader_dies,
        an_erasure_does_not_believe_a_leader_that_has_been_replaced,
    ]);
}

fn a_game_that_cannot_be_fetched_is_waited_for() {
    let mut cluster = Cluster::with(workdir(&[]), "");
    let nats = format!("--nats {}", cluster.urls());
    cluster.workdir.ok(&format!("game publish tally.wasm {nats}"));
    let _worker = worker(&cluster.workdir, &nats);
    let mut config = cluster.api("STREAM.INFO.OBJ_REPRISE_GAMES", &json!({}))["config"].take();
    config["num_replicas"] = 1.into();
    cluster.api("STREAM.UPDATE.OBJ_REPRISE_GAMES", &config);
    let holder = until("the bucket to be on one node", || {
        let info = cluster.api("STREAM.INFO.OBJ_REPRISE_GAMES", &json!({}));
        let name =
            info["cluster"]["leader"].as_str().filter(|_| info["cluster"]["replicas"].is_null());
        name?.strip_prefix("node")?.parse().ok()
    });
    cluster.wire().submit("1", b"");
    until("the first verdict", || (count(&cluster, "LOGS") == 0).then_some(()));

    cluster.kill(holder);
    cluster.leader("LOGS");
    cluster.wire().submit("2", pinned_log(&cluster).as_bytes());
    until("a worker to take the log", || {
        let consumer = cluster.api("CONSUMER.INFO.REPRISE_LOGS.workers", &json!({}));
        (consumer["delivered"]["stream_seq"] == 2).then_some(())
    });
    thread::sleep(Duration::from_secs(2));
    assert_eq!(count(&cluster, "VERDICTS"), 1);
    cluster.start(holder);
    until("the second verdict", || (count(&cluster, "LOGS") == 0).then_some(()));
    assert_eq!(each(&cluster.wire().verdicts()[1..2], "verdict"), json!(["verified"]));
}

fn a_queue_with_one_replica_gets_three() {
    let mut cluster = Cluster::new();
    for name in ["logs", "verdicts", "tries"] {
        let config = limits::as_in_0_1(name);
        cluster.api(&format!("STREAM.CREATE.{}", text(&config["name"])), &config);
    }
    let consumer = json!({"durable_name": "workers", "ack_policy": "explicit", "ack_wait": 10_000_000_000_u64});
    let consumer = json!({"stream_name": "REPRISE_LOGS", "config": consumer});
    cluster.api("CONSUMER.DURABLE.CREATE.REPRISE_LOGS.workers", &consumer);
    let only_holder = cluster.leader("LOGS");
    cluster.wire().submit("1", b"");
    let _worker = worker(&cluster.workdir, &format!("--nats {}", cluster.urls()));
    for stream in ["LOGS", "VERDICTS", "TRIES"] {
        cluster.settle(stream);
    }
    until("the first verdict", || (count(&cluster, "LOGS") == 0).then_some(()));
    cluster.kill(only_holder);
    cluster.leader("LOGS");
    cluster.wire().submit("2", b"");
    until("the second verdict", || (count(&cluster, "LOGS") == 0).then_some(()));
    cluster.leader("VERDICTS");
    assert_eq!(each(&cluster.wire().verdicts(), "id"), json!(["1", "2"]));
}

/// The node goes down while the commands are at work.
fn commands_outlast_the_leader(fault: Fault) {
    let mut cluster = Cluster::with(workdir(&[]), "");
    let nats = format!("--nats {}", cluster.urls());
    cluster.workdir.ok("simulate xiangqi");
    let _worker = worker(&cluster.workdir, &nats);
    let log = honest_log(&header());
    let mut wire = cluster.wire();
    (0..200).for_each(|id| wire.submit(&format!("ann-{id}"), log.as_bytes()));
    until("the verdicts", || (count(&cluster, "LOGS") == 0).then_some(()));
    let leader = cluster.leader("VERDICTS");
    let start = |line: &str| {
        let mut command = cluster.workdir.command(&format!("{line} {nats}"));
        Process(command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap())
    };
    let erase = start("player erase ann --yes");
    until("the first deletion", || (count(&cluster, "VERDICTS") < 200).then_some(()));
    let publish = start("game publish tally.wasm");
    fault(&mut cluster, leader);
    for mut command in [erase, publish] {
        assert!(until("the command", || command.0.try_wait().unwrap()).success());
    }
    assert_eq!(count(&cluster, "VERDICTS"), 0);

    cluster.leader("LOGS");
    cluster.wire().submit("1", pinned_log(&cluster).as_bytes());
    until("the verdict", || (count(&cluster, "LOGS") == 0).then_some(()));
    let verdict: Value = serde_json::from_slice(&cluster.wire().all("VERDICTS")[0].body).unwrap();
    assert_eq!(verdict["verdict"], "verified");
}

fn an_erasure_does_not_believe_a_leader_that_has_been_replaced() {
    let cluster = Cluster::new();
    cluster.workdir.ok("simulate xiangqi");
    drop(worker(&cluster.workdir, &format!("--nats {}", cluster.urls())));
    let old = cluster.leader("LOGS");
    while cluster.leader("VERDICTS") != old {
        cluster.try_api("STREAM.LEADER.STEPDOWN.REPRISE_VERDICTS", &json!({}));
    }
    cluster.cut(old);
    cluster.leader("LOGS");
    cluster.wire().submit("1", honest_log(&header()).as_bytes());
    let line = format!("player erase ann --yes --nats nats://{}", cluster.address(old));
    thread::scope(|scope| {
        scope.spawn(|| cluster.workdir.ok(&line));
        thread::sleep(Duration::from_secs(2));
        cluster.heal(old);
    });
    assert_eq!(count(&cluster, "LOGS"), 0);
}

fn a_full_stream_drops_nothing_when_its_leader_dies() {
    let mut cluster = Cluster::new();
    let _worker = worker(&cluster.workdir, &format!("--nats {}", cluster.urls()));
    let mut wire = cluster.wire();
    limits::edit(&mut wire, "VERDICTS", json!({"max_msgs": 5}));
    let taken = limits::offer(&mut wire);
    assert_eq!(taken.len(), 30);
    until("a full stream", || (count(&cluster, "VERDICTS") == 5).then_some(()));
    cluster.kill(cluster.leader("VERDICTS"));
    for stream in ["LOGS", "VERDICTS"] {
        cluster.leader(stream);
    }
    let mut config = cluster.api("STREAM.INFO.REPRISE_VERDICTS", &json!({}))["config"].take();
    config["max_msgs"] = (-1).into();
    cluster.api("STREAM.UPDATE.REPRISE_VERDICTS", &config);
    until("the verdicts", || (count(&cluster, "LOGS") == 0).then_some(()));
    let id =
        |it: &Message| text(&serde_json::from_slice::<Value>(&it.body).unwrap()["id"]).to_owned();
    assert_eq!(cluster.wire().all("VERDICTS").iter().map(id).collect::<BTreeSet<_>>(), taken);
}

#[test]
#[ignore = "needs nats-server"]
fn a_limited_queue_gets_no_replicas_on_a_server_where_they_would_differ() {
    let cluster = Cluster::new();
    let mut config = limits::as_in_0_1("logs");
    config["discard"] = "new".into();
    config["max_msgs"] = 10.into();
    cluster.api("STREAM.CREATE.REPRISE_LOGS", &config);
    let nats = format!("--nats {}", cluster.urls());
    drop(worker(&cluster.workdir, &nats));
    let replicas =
        cluster.api("STREAM.INFO.REPRISE_LOGS", &json!({}))["config"]["num_replicas"].take();
    if cluster.version() >= [2, 10, 14] {
        return assert_eq!(replicas, 3);
    }
    assert_eq!(replicas, 1);
    limits::edit(&mut cluster.wire(), "LOGS", json!({"num_replicas": 3}));
    let ran = cluster.workdir.run(&format!("worker {nats}"));
    assert!(ran.exit == 2 && ran.err.contains("REPRISE_LOGS --max-msgs=-1"), "{ran:?}");
}
