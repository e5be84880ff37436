//! What a leader and its standby stored in each release since 0.2: the samples in `fixtures/releases/*/standby`.

use std::fs;
use std::path::{Path, PathBuf};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Map, Value, json};

use super::broker::Broker;
use super::copy::{catch_up, head, serve};
use super::erasure::{any_file_has, settle};
use super::standby::{wait_for_lead, wait_for_same_head};
use crate::modules::tally::TALLY;
use crate::modules::{honest_log, total};
use crate::opened_run::OpenedRun;
use crate::process::{Service, Workdir};
use crate::released::{assert_holds, copy, folder_to_write, lasting, lay_out, releases};
use crate::{each, joined, lines, list, text};

const ERASED: &str = "zoe.quixley";
const STREAM: &str = "REPRISE_COMMITS";

fn play_ticket(service: &Service, player: &str) -> OpenedRun {
    let ticket = service.open(lasting("tally", "ticketed", &[player]));
    assert_eq!(ticket.submit(honest_log(ticket.header()))["verdict"], "verified");
    ticket
}

/// Stores a module and what operators do, across a change of leader. Nothing in the sample may expire.
fn write_sample(folder: &Path) {
    let broker = Broker::new();
    let mut first = serve(&broker);
    let mut second = serve(&broker);
    first.workdir.write("tally.wasm", TALLY.file());
    first.workdir.ok("game add tally.wasm");
    let erased = play_ticket(&first, ERASED);
    let annulled = play_ticket(&first, "eve");
    first.post(&annulled.path("/annul"), json!({"reason": "used a bot"})).ok();
    first.post("/v1/players/eve/ban", json!({"reason": "used a bot"})).ok();
    first.referee("xiangqi", &["ann", "bo"]).give(0, json!("resign")).ok();
    first.post("/v1/ladders/xiangqi/seasons", json!({"season": 1})).ok();
    let [key, revoked] = ["dana", "lee"]
        .map(|name| first.post("/v1/keys", json!({"name": name, "role": "moderator"})).ok());
    first.delete(&format!("/v1/keys/{}", text(&revoked["id"]))).ok();
    let live = first.open(lasting("tally", "refereed", &["di"]));
    live.give(0, json!("add")).ok();
    first.delete(&format!("/v1/players/{ERASED}")).ok();
    settle(&first);
    wait_for_same_head(&first, &second);

    first.kill();
    wait_for_lead(&second);
    let kept = play_ticket(&second, "ann");
    let receipt = second.get(&kept.path("/receipt")).ok()["receipt"].take();
    let routes = ["games", "erasures", "players/eve", "ladders/xiangqi?season=1"];
    let routes = routes.into_iter().map(|it| format!("/v1/{it}"));
    let routes = routes.chain([&erased, &annulled, &kept].map(|run| run.path("")));
    let answers: Map<_, _> = routes.map(|it| (it.clone(), second.get(&it).ok())).collect();
    catch_up(&second);
    second.signal("TERM");
    assert_eq!(second.exit_code(), Some(0));

    let workdir = &second.workdir;
    let mut wire = broker.wire();
    let expected = json!({
        "answers": answers, "live": live.opened, "receipt": receipt, "head": head(workdir),
        "key": key["key"], "revoked_key": revoked["key"],
        "stream": wire.api(&format!("STREAM.INFO.{STREAM}"), json!({}))["config"],
    });
    let messages = wire.all("COMMITS").into_iter().map(|message| {
        json!({
            "sequence": message.sequence,
            "subject": message.subject,
            "headers": String::from_utf8(message.headers).unwrap(),
            "body": STANDARD.encode(message.body),
        })
    });
    workdir.ok("journal backup --out journal.backup");
    copy(&workdir.path(".reprise"), &folder.join("journal"));
    copy(&workdir.path("journal.backup"), &folder.join("journal.backup"));
    fs::write(folder.join("stream.jsonl"), joined(&messages.collect::<Vec<_>>())).unwrap();
    fs::write(folder.join("expected.json"), joined(&[expected])).unwrap();
}

/// A broker with the sample's stream. Claims name sequence numbers, so the gaps that the erasure left are made again.
fn broker_with_stream(workdir: &Workdir, expected: &Value) -> Broker {
    let broker = Broker::new();
    let mut wire = broker.wire();
    wire.api(&format!("STREAM.CREATE.{STREAM}"), expected["stream"].clone());
    let mut next = 1;
    for message in lines(&workdir.read("stream.jsonl")) {
        let subject = text(&message["subject"]);
        let sequence = message["sequence"].as_u64().unwrap();
        for gap in next..sequence {
            wire.store(subject, b"NATS/1.0\r\n\r\n", b"");
            wire.api(&format!("STREAM.MSG.DELETE.{STREAM}"), json!({"seq": gap}));
        }
        let body = STANDARD.decode(text(&message["body"])).unwrap();
        wire.store_again(subject, text(&message["headers"]), &body);
        next = sequence + 1;
    }
    broker
}

/// The module's runs verify with no other file, and the erased player has not come back.
fn assert_is_whole(workdir: &Workdir, expected: &Value) {
    workdir.ok(&format!("journal check --expect {}", text(&expected["head"])));
    let verdicts = workdir.run("verify --all --json").lines();
    let of_module: Vec<_> = verdicts.into_iter().filter(|it| it["ruleset"] == "tally").collect();
    assert_eq!(each(&of_module, "players"), json!([["eve"], ["di"], ["ann"]]));
    assert_eq!(each(&of_module, "verdict"), json!(["verified", "incomplete", "verified"]));
    workdir.ok(&format!("receipt check {}", text(&expected["receipt"])));
    assert_eq!(list(&expected["answers"]["/v1/erasures"]["erasures"]).len(), 1);
    assert!(!any_file_has(&workdir.path(".reprise"), ERASED.as_bytes()));
}

fn assert_opens_and_restores(sample: &Path) {
    let (workdir, expected) = lay_out(sample);
    fs::rename(workdir.path("journal"), workdir.path(".reprise")).unwrap();
    assert_is_whole(&workdir, &expected);

    let (workdir, expected) = lay_out(sample);
    workdir.ok("journal restore journal.backup");
    assert_is_whole(&workdir, &expected);
}

/// A new machine with an empty folder takes over from the stream alone.
fn assert_takes_over(sample: &Path) {
    let (workdir, expected) = lay_out(sample);
    let broker = broker_with_stream(&workdir, &expected);
    let service = serve(&broker);
    wait_for_lead(&service);
    assert_is_whole(&service.workdir, &expected);
    for (route, answer) in expected["answers"].as_object().unwrap() {
        assert_holds(&service.get(route).ok(), answer, route);
    }
    service.bearing(text(&expected["key"])).get("/v1/flags").ok();
    service.bearing(text(&expected["revoked_key"])).get("/v1/flags").is(401, "key_revoked");
    service.post("/v1/runs", lasting("tally", "ticketed", &["eve"])).is(403, "banned");

    let live = service.opened_run(expected["live"].clone());
    let outcome = live.play_out()["outcome"].take();
    assert_eq!(outcome, json!({"total": total(&lines(&live.log())[0])}));
}

fn samples() -> Vec<PathBuf> {
    let releases = releases().into_iter().filter(|release| !release.ends_with("0.1"));
    let samples: Vec<_> = releases.map(|release| release.join("standby")).collect();
    assert!(!samples.is_empty());
    samples
}

#[test]
fn the_module_and_the_erasure_of_each_release_are_in_its_journal_and_its_backup() {
    samples().iter().for_each(|sample| assert_opens_and_restores(sample));
}

#[test]
#[ignore = "needs nats-server"]
fn a_new_machine_takes_over_from_the_stream_of_each_release() {
    samples().iter().for_each(|sample| assert_takes_over(sample));
}

#[test]
#[ignore = "needs nats-server"]
fn this_build_writes_a_standbys_sample_that_passes_as_well() {
    let scratch = tempfile::tempdir().unwrap();
    let sample = folder_to_write(scratch.path(), "standby");
    write_sample(&sample);
    assert_opens_and_restores(&sample);
    assert_takes_over(&sample);
}
