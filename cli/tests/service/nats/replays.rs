//! `serve --workers`.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::process::Command;
use std::thread;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use serde_json::{Value, json};

use super::broker::{Broker, Process, worker};
use super::cluster::Cluster;
use crate::modules::tally::{TALLY, Tally};
use crate::modules::{honest_log, log, total, workdir};
use crate::opened_run::{OpenedRun, request};
use crate::process::{Service, Workdir};
use crate::{fields, text, until};

const SECRET: (&str, &str) = ("REPRISE_WORKER_SECRET", "what only the workers know");
const TOKEN_SECRET: (&str, &str) = ("REPRISE_TOKEN_SECRET", "what only the service knows");

fn folder(variables: &[(&'static str, &'static str)]) -> Workdir {
    let mut workdir = workdir(&[]);
    workdir.variables = variables.to_vec();
    workdir
}

fn serve(urls: &str) -> Service {
    let options = format!("--game tally.wasm --nats {urls} --workers");
    Service::on(folder(&[SECRET, TOKEN_SECRET]), &options)
}

/// A worker in a folder of its own.
fn start(
    urls: &str,
    options: &str,
    variables: &[(&'static str, &'static str)],
) -> (Process, Workdir) {
    let workdir = folder(variables);
    (worker(&workdir, &format!("--nats {urls} {options}")), workdir)
}

#[track_caller]
fn await_workers(service: &Service, count: u64) {
    until("the workers", || (service.metric("reprise_workers") == count).then_some(()));
}

/// How many logs the workers have played, and how many the service has played for want of them.
fn replays(service: &Service) -> [u64; 2] {
    ["replays", "fallbacks"].map(|name| service.metric(&format!("reprise_worker_{name}_total")))
}

fn ticket(service: &Service, players: &[&str]) -> OpenedRun {
    service.open(request("tally", "ticketed", players))
}

#[track_caller]
fn assert_honest_play_counts(service: &Service) {
    let ticket = ticket(service, &["annabel"]);
    let verdict = ticket.submit(honest_log(ticket.header()));
    assert_eq!(fields(&verdict, "verdict assurance"), json!(["verified", "ticketed"]));
}

/// A value without the times and the journal's heads, which differ between any two journals.
fn timeless(mut value: Value) -> Value {
    if let Some(receipt) = value["receipt"].as_str() {
        let claims = URL_SAFE_NO_PAD.decode(receipt.split('.').nth(1).unwrap()).unwrap();
        value["receipt"] = timeless(serde_json::from_slice(&claims).unwrap());
    }
    if let Some(object) = value.as_object_mut() {
        object.retain(|key, _| {
            !key.ends_with("_at") && !["iat", "journal", "pace"].contains(&&**key)
        });
    }
    value
}

#[test]
#[ignore = "needs nats-server"]
fn a_journal_gets_the_same_results_with_workers_as_without() {
    // The module and the padded log take several messages each.
    let broker = Broker::with(Workdir::new(None), "max_payload: 4096");
    let mut local = Service::on(folder(&[TOKEN_SECRET]), "--game tally.wasm");
    local
        .post("/v1/challenges", json!({"id": "daily", "ruleset": "tally", "custody": "ticketed"}))
        .ok();
    let mut paced = request("tally", "ticketed", &["flo"]);
    paced["paced"] = true.into();
    let [rated, cheating, illegal, faulty, attempt, paced] = [
        ticket(&local, &["ann"]),
        ticket(&local, &["cy"]),
        ticket(&local, &["di"]),
        ticket(&local, &["ed"]),
        local.open(json!({"challenge": "daily", "players": ["ann"]})),
        local.open(paced),
    ]
    .map(|run| run.header().clone());
    let logs = [
        honest_log(&rated).replacen('\n', &format!("{}\n", " ".repeat(10_000)), 1),
        honest_log(&rated),
        log(&cheating, json!(["add", "add", "add"]), total(&cheating) + 1),
        log(&illegal, json!(["add", "dirty"]), 0),
        log(&faulty, json!(["throw"]), 0),
        honest_log(&attempt),
        honest_log(&paced),
        honest_log(&crate::modules::header()),
    ];
    local.kill();
    let copy = folder(&[SECRET, TOKEN_SECRET]);
    let mut cp = Command::new("cp");
    assert!(
        cp.arg("-r")
            .arg(local.workdir.path(".reprise"))
            .arg(copy.path(""))
            .status()
            .unwrap()
            .success()
    );
    local.restart();
    let spread = Service::on(copy, &format!("--nats {} --workers", broker.url()));
    let _worker = start(&broker.url(), "", &[SECRET]);
    await_workers(&spread, 1);

    let [expected, found] = [&local, &spread].map(|service| {
        let verdicts: Vec<_> = logs.iter().map(|log| timeless(service.submit(log))).collect();
        let standings =
            ["ann", "cy", "di", "ed"].map(|it| service.standing(it, "tally", "ticketed"));
        let board =
            timeless(service.get("/v1/challenges/daily/leaderboard").ok()["entries"][0].take());
        let feed: Vec<_> =
            service.feed().iter().map(|it| fields(it, "kind run verdict code")).collect();
        service.workdir.ok("journal check");
        (verdicts, standings, board, feed, service.workdir.ok("export --all").out)
    });
    assert_eq!(found, expected);
    let verdicts = [
        "verified",
        "verified",
        "false_claim",
        "illegal_command",
        "engine_fault",
        "verified",
        "verified",
        "verified",
    ];
    assert_eq!(crate::each(&found.0, "verdict"), json!(verdicts));
    assert!(found.0[0]["receipt"].is_object());
    // The faulty log is played again here. The attempt and the paced ticket are checked for cheats by the worker.
    until("the checks for cheats", || (replays(&spread) == [9, 1]).then_some(()));
    spread.ticket("ann").submit("");
    let built_in = spread.ticket("bo");
    built_in.submit(crate::offline::abandoned(built_in.header()));
    assert_eq!(replays(&spread), [9, 1]);
}

/// Another user of the broker, who joins a queue group and publishes every message again: as it was, changed, and
/// to every subject that has been seen. Returns all that it has read, once `stream` is shut down.
fn meddle(stream: &TcpStream) -> Vec<Vec<u8>> {
    let mut out = stream;
    out.write_all(
        b"CONNECT {\"verbose\":false,\"echo\":false}\r\nSUB reprise.replay.> workers 1\r\n",
    )
    .unwrap();
    let mut input = BufReader::new(stream);
    let mut subjects = std::collections::BTreeSet::new();
    let mut read: Vec<Vec<u8>> = Vec::new();
    let mut line = String::new();
    while input.read_line(&mut line).is_ok_and(|size| size > 0) {
        if let ["MSG", subject, _, size] = line.split_whitespace().collect::<Vec<_>>()[..] {
            let mut body = vec![0; size.parse().unwrap()];
            if input.read_exact(&mut body).is_err() {
                break;
            }
            let mut changed = body.clone();
            changed[30] ^= 1;
            let earlier = read.get(read.len() / 2).unwrap_or(&body);
            subjects.insert(subject.to_owned());
            for subject in &subjects {
                for body in [&body[..], &changed, earlier, br#"{"verdict":"verified"}"#] {
                    let start = format!("PUB {subject} {}\r\n", body.len());
                    out.write_all(&[start.as_bytes(), body, b"\r\n"].concat()).ok();
                }
            }
            read.push(body);
        } else if line.starts_with("PING") {
            out.write_all(b"PONG\r\n").ok();
        }
        line.clear();
    }
    read
}

#[test]
#[ignore = "needs nats-server"]
fn other_users_of_the_broker_read_nothing_and_change_nothing() {
    let broker = Broker::new();
    let url = broker.url();
    let stream = TcpStream::connect(broker.address()).unwrap();
    let meddler = stream.try_clone().unwrap();
    let meddler = thread::spawn(move || meddle(&meddler));
    let service = serve(&url);
    let _strangers = [
        start(&url, "", &[]),
        start(&url, "", &[(SECRET.0, "another secret of another team")]),
        start(&url, "--run-fuel 999999999999", &[SECRET]),
    ];
    // Another build under the same name and version is no stand-in for the service's.
    broker.workdir.write("other.wasm", Tally { most: 1, ..TALLY }.file());
    broker.workdir.ok(&format!("game publish other.wasm --nats {url}"));
    let _own =
        start(&url, &format!("--game {}", broker.workdir.path("other.wasm").display()), &[SECRET]);
    await_workers(&service, 1);
    until("a warning", || {
        service.workdir.read("service.log").contains("--run-fuel=999").then_some(())
    });

    let mut secrets = vec!["annabel".to_owned(), "verified".to_owned(), "Three moves".to_owned()];
    for _ in 0..5 {
        assert_honest_play_counts(&service);
        let cheat = ticket(&service, &["annabel"]);
        let verdict = cheat.submit(log(cheat.header(), json!(["add", "add", "add"]), 0));
        assert_eq!(verdict["verdict"], "false_claim");
        secrets.push(text(&cheat.header()["seed"]).to_owned());
    }
    assert_eq!((replays(&service), service.metric("reprise_workers")), ([10, 0], 1));

    stream.shutdown(Shutdown::Both).unwrap();
    let read = meddler.join().unwrap();
    assert!(read.len() > 20);
    let read = String::from_utf8_lossy(&read.concat()).into_owned();
    assert!(secrets.iter().all(|secret| !read.contains(secret)));
    let mut wire = broker.wire();
    for stream in ["LOGS", "VERDICTS"] {
        assert_eq!(
            wire.api(&format!("STREAM.INFO.REPRISE_{stream}"), json!({}))["state"]["last_seq"],
            0
        );
    }
}

#[test]
#[ignore = "needs nats-server"]
fn the_service_plays_the_logs_that_no_worker_answers() {
    let cluster = Cluster::new();
    let service = serve(&cluster.urls());
    assert_honest_play_counts(&service);
    assert_eq!(replays(&service), [0, 1]);

    let link = cluster.link();
    let _worker = start(&link.urls(), "", &[SECRET]);
    await_workers(&service, 1);
    assert_honest_play_counts(&service);
    link.cut();
    assert_honest_play_counts(&service);
    assert_eq!(replays(&service), [1, 2]);
    await_workers(&service, 0);
    link.heal();
    until("the worker to be back", || {
        await_workers(&service, 1);
        assert_honest_play_counts(&service);
        (replays(&service)[0] == 2).then_some(())
    });
}

#[test]
#[ignore = "needs nats-server"]
fn workers_in_an_account_of_their_own_are_reached_as_the_manual_says() {
    let manual = include_str!("../../../../docs/nats.md");
    let example = manual.split("```").find(|block| block.contains("exports:")).unwrap();
    let config = ["SERVICE", "WORKER", "SHOP"].iter().fold(example.to_owned(), |config, user| {
        config.replace(&format!("${user}_PASSWORD"), "word")
    });
    let broker = Broker::with(Workdir::new(None), &config);
    let service = serve(&format!("nats://service:word@{}", broker.address()));
    let _worker = start(&format!("nats://worker:word@{}", broker.address()), "", &[SECRET]);
    await_workers(&service, 1);
    assert_honest_play_counts(&service);
    assert_eq!(replays(&service), [1, 0]);
}

#[test]
#[ignore = "needs nats-server"]
fn the_option_needs_a_good_secret_of_its_own() {
    let broker = Broker::new();
    for (variables, advice) in [
        (&[TOKEN_SECRET][..], "--workers needs REPRISE_WORKER_SECRET"),
        (&[TOKEN_SECRET, (SECRET.0, "short")], "at least 16 characters"),
        (&[TOKEN_SECRET, (SECRET.0, TOKEN_SECRET.1)], "must differ"),
    ] {
        let ran = folder(variables)
            .run(&format!("serve --listen 127.0.0.1:0 --nats {} --workers", broker.url()));
        assert!(ran.exit == 2 && ran.err.contains(advice), "{ran:?}");
    }
}
