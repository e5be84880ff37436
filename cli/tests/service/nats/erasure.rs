//! An erasure takes a name out of every stream, and the stream of commits can be restored all the while.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use super::broker::Broker;
use super::copy::{catch_up, head, serve, serve_alone};
use super::wire::{Message, Wire, has};
use crate::offline::{Offline, abandoned};
use crate::opened_run::request;
use crate::process::{Service, Workdir};
use crate::released::{FIXTURES, lay_out};
use crate::{text, until};

const NAME: &str = "zoe.quixley";
const LABEL: &str = "4 Privet Close";
const PENDING: &str = "reprise_nats_lag_erasures";

fn count_with(messages: &[Message], wanted: impl AsRef<[u8]>) -> usize {
    let is_in = |it: &&Message| {
        [it.subject.as_bytes(), &it.headers, &it.opened()].iter().any(|it| has(it, &wanted))
    };
    messages.iter().filter(is_in).count()
}

pub(super) fn any_file_has(path: &Path, wanted: &[u8]) -> bool {
    match fs::read_dir(path) {
        Ok(mut entries) => entries.any(|entry| any_file_has(&entry.unwrap().path(), wanted)),
        Err(_) => fs::read(path).is_ok_and(|bytes| has(&bytes, wanted)),
    }
}

/// Plays a labelled ticket, in messages of its own, and returns its log.
fn play(service: &Service, player: &str) -> String {
    let mut request = request("autobattler", "ticketed", &[player]);
    request["labels"] = json!({"address": if player == NAME { LABEL } else { "elsewhere" }});
    let ticket = service.open(request);
    catch_up(service);
    let log = Offline::new(ticket.header()).fight(1).end();
    ticket.submit(&log);
    catch_up(service);
    log
}

fn erase(service: &Service, player: &str) {
    service.delete(&format!("/v1/players/{player}")).ok();
}

pub(super) fn settle(service: &Service) {
    until("NATS to have the erasure", || (service.metric(PENDING) == 0).then_some(()));
    catch_up(service);
}

/// What `journal restore` says of a journal that is restored from the stream into a new folder.
#[track_caller]
fn restored(broker: &Broker) -> Value {
    Workdir::new(None)
        .ok(&format!("journal restore --json --nats {}", broker.url()))
        .lines()
        .remove(0)
}

/// Makes the stream anew, with these messages.
fn refill<'a>(wire: &mut Wire, messages: impl IntoIterator<Item = &'a Message>) {
    wire.api("STREAM.DELETE.REPRISE_COMMITS", json!({}));
    let config = json!({"name": "REPRISE_COMMITS", "subjects": ["reprise.commits"]});
    wire.api("STREAM.CREATE.REPRISE_COMMITS", config);
    for message in messages {
        let headers = String::from_utf8_lossy(&message.headers);
        wire.store_again(&message.subject, &headers, &message.body);
    }
}

#[test]
#[ignore = "needs nats-server"]
fn an_erasure_made_in_an_outage_replaces_only_the_messages_that_it_changes() {
    let mut broker = Broker::new();
    let mut service = serve_alone(&broker);
    play(&service, "bystander");
    play(&service, NAME);
    service.submit(format!("junk from {NAME}"));
    // A pruning leaves the log in the stream, so the erasure has to find it there.
    service.workdir.ok("journal prune --older-than-days 0 --yes");
    play(&service, NAME);
    let before = broker.wire().all("COMMITS");
    assert!(count_with(&before, NAME) >= 2 && count_with(&before, LABEL) == 2);
    let store = broker.workdir.path("store");
    let sealed: Vec<_> = before.iter().filter(|it| has(&it.opened(), LABEL)).collect();
    assert!(sealed.iter().all(|it| any_file_has(&store, &it.body)));

    broker.kill();
    erase(&service, NAME);
    service.restart();
    assert_eq!(service.metric(PENDING), 1);
    broker.start();
    settle(&service);
    let after = broker.wire().all("COMMITS");
    for trace in [NAME, LABEL] {
        assert_eq!(count_with(&after, trace), 0, "{trace}");
    }
    assert!(!sealed.iter().any(|it| any_file_has(&store, &it.body)));
    let untouched: Vec<_> = before.iter().filter(|it| has(&it.opened(), "bystander")).collect();
    assert!(!untouched.is_empty() && untouched.iter().all(|it| after.contains(it)));
    assert_eq!(restored(&broker)["head"], head(&service.workdir));

    // The stream itself says that the erasure is done, so a restart adds only its claim.
    service.restart();
    settle(&service);
    assert!(broker.wire().all("COMMITS").split_last().unwrap().1 == after);
    erase(&service, "bystander");
    settle(&service);
    assert_eq!(count_with(&broker.wire().all("COMMITS"), "bystander"), 0);
    assert_eq!(restored(&broker)["head"], head(&service.workdir));
}

/// Builds each state that a kill can leave between the two streams, and expects it to restore to the final head,
/// and a service to finish the work from there.
fn cut_at_every_step(broker: &Broker, service: &mut Service, before: &[Message], traces: &[&[u8]]) {
    let mut wire = broker.wire();
    let after = wire.all("COMMITS");
    let expected = head(&service.workdir);
    service.kill();
    let is_replacement = |message: &Message| has(&message.headers, "Reprise-End");
    let since = |message: &Message| {
        let headers = String::from_utf8_lossy(&message.headers);
        headers.lines().find(|line| line.starts_with("Reprise-Since")).unwrap().to_owned()
    };
    let added = after.iter().filter(|message| !before.contains(message));
    let (replacements, appended): (Vec<_>, Vec<_>) = added.partition(|it| is_replacement(it));
    let appended = appended.into_iter().filter(|it| !has(&it.headers, "Reprise-Erased"));
    let mut stream: Vec<_> = before.iter().chain(appended).collect();
    let mut states = Vec::new();
    for parts in replacements.chunk_by(|one, other| since(one) == since(other)) {
        for part in parts {
            stream.push(part);
            states.push(stream.clone());
        }
        while let Some(old) =
            stream.iter().position(|it| !is_replacement(it) && since(it) == since(parts[0]))
        {
            stream.remove(old);
            states.push(stream.clone());
        }
    }
    assert!(states.len() >= 4, "{}", states.len());
    for (step, state) in states.into_iter().enumerate() {
        refill(&mut wire, state);
        assert_eq!(restored(broker)["head"], expected, "step {step}");
        service.restart();
        settle(service);
        service.kill();
        let messages = wire.all("COMMITS");
        assert!(traces.iter().all(|trace| count_with(&messages, trace) == 0), "step {step}");
        assert_eq!(restored(broker)["head"], expected, "step {step}");
    }
}

#[test]
#[ignore = "needs nats-server"]
fn a_kill_at_any_step_leaves_a_stream_that_restores_and_is_finished_later() {
    let broker = Broker::with(Workdir::new(None), "max_payload: 1200");
    let mut service = serve(&broker);
    play(&service, "bystander");
    play(&service, NAME);
    let before = broker.wire().all("COMMITS");
    erase(&service, NAME);
    settle(&service);
    cut_at_every_step(&broker, &mut service, &before, &[NAME.as_bytes(), LABEL.as_bytes()]);
}

#[test]
#[ignore = "needs nats-server"]
fn a_replacement_that_the_broker_has_lost_is_published_again() {
    let broker = Broker::new();
    let mut service = serve(&broker);
    play(&service, "bystander");
    play(&service, NAME);
    erase(&service, NAME);
    settle(&service);
    service.kill();
    let mut wire = broker.wire();
    let messages = wire.all("COMMITS");
    refill(&mut wire, messages.iter().take_while(|it| !has(&it.headers, "Reprise-End")));
    let ran = Workdir::new(None).run(&format!("journal restore --nats {}", broker.url()));
    assert!(ran.err.contains("lacks the commit after"), "{ran:?}");
    service.restart();
    settle(&service);
    assert_eq!(restored(&broker)["head"], head(&service.workdir));
}

#[test]
#[ignore = "needs nats-server"]
fn a_stream_of_the_first_release_is_erased_from() {
    let (workdir, expected) = lay_out(&Path::new(FIXTURES).join("releases/0.1"));
    fs::rename(workdir.path("journal"), workdir.path(".reprise")).unwrap();
    // That release published the commits of its backup with three headers. A backup has 92 bytes before them, and a
    // commit begins with its length, number, time, previous hash and hash.
    let backup = fs::read(workdir.path("journal.backup")).unwrap();
    let mut rest = &backup[92..];
    let mut old = Vec::new();
    while let Some(length) = rest.first_chunk().map(|length| u32::from_be_bytes(*length)) {
        let commit = rest.split_off(..length as usize).unwrap();
        let [since, until] = [&commit[20..52], &commit[52..84]].map(hex::encode);
        let count = old.len();
        let headers = format!(
            "NATS/1.0\r\nReprise-Since: {count} {since}\r\nReprise-Until: {} {until}\r\nReprise-Part: 1/1\r\n\r\n",
            count + 1
        );
        let subject = "reprise.commits".to_owned();
        old.push(Message { sequence: 0, subject, headers: headers.into(), body: commit.to_vec() });
    }
    let broker = Broker::new();
    refill(&mut broker.wire(), &old);
    let mut restore =
        workdir.command(&format!("journal restore --journal old --json --nats {}", broker.url()));
    let ran = Workdir::finish(restore.env_remove("REPRISE_TOKEN_SECRET"));
    assert_eq!(ran.lines()[0]["head"], expected["check"]["head"]);
    let mut service = Service::on(workdir, &format!("--nats {}", broker.url()));
    catch_up(&service);
    let before = broker.wire().all("COMMITS");
    let hash = blake3::derive_key("reprise service 1 name", b"ann");
    let traces = [&b"\x03ann"[..], &hash[..16]];
    assert!(traces.iter().all(|trace| count_with(&before, trace) > 0));
    erase(&service, "ann");
    settle(&service);
    cut_at_every_step(&broker, &mut service, &before, &traces);
}

#[test]
#[ignore = "needs nats-server"]
fn a_restore_stops_before_commits_whose_removal_the_stream_has_yet_to_get() {
    let mut broker = Broker::new();
    let mut service = serve_alone(&broker);
    play(&service, "bystander");
    let early = head(&service.workdir);
    broker.kill();
    let ticket = service.ticket(NAME);
    ticket.submit(abandoned(ticket.header()));
    service.workdir.ok("simulate tactics --runs 800 --seed 1");
    erase(&service, NAME);
    broker.start();
    settle(&service);
    service.kill();
    assert_eq!(restored(&broker)["head"], head(&service.workdir));

    let mut wire = broker.wire();
    let messages = wire.all("COMMITS");
    let lacking = messages.iter().position(|it| has(&it.headers, "Reprise-Needs")).unwrap();
    // The first span after the outage ends before the erasure. Its size depends on how the writes were grouped.
    let parts = (1..9).find(|parts| has(&messages[lacking].headers, format!("Part: 1/{parts}\r")));
    refill(&mut wire, &messages[..lacking + parts.unwrap()]);
    let ran = Workdir::new(None).ok(&format!("journal restore --json --nats {}", broker.url()));
    assert_eq!(ran.lines()[0]["head"], early);
    assert!(ran.err.contains("left out the stream's last"), "{ran:?}");
}

#[test]
#[ignore = "needs nats-server"]
fn the_streams_of_the_workers_lose_the_players_messages_and_no_others() {
    let broker = Broker::new();
    let service = serve(&broker);
    let mut wire = broker.wire();
    let unknown = Service::new();
    let ticket = unknown.ticket(NAME);
    let logs = [
        ("1", play(&service, NAME)),
        ("2", play(&service, "bystander")),
        ("3", abandoned(ticket.header())),
        ("4", format!("junk from {NAME}")),
        ("zoe.quixley-5", "junk".to_owned()),
    ];
    let worker = broker.worker();
    logs.iter().for_each(|(id, log)| wire.submit(id, log.as_bytes()));
    assert_eq!(wire.verdicts().len(), 5);
    drop(worker);
    logs.iter().for_each(|(id, log)| wire.submit(id, log.as_bytes()));

    // The service finds the runs that its journal knows, and the command finds the rest by name.
    erase(&service, NAME);
    settle(&service);
    assert_eq!([wire.count("LOGS"), wire.count("VERDICTS")], [4, 4]);
    let line = format!("player erase {NAME} --yes --json --nats {}", broker.url());
    assert!(service.workdir.ok(&line).lines()[0]["nats_messages"].as_u64() >= Some(5));
    for stream in ["LOGS", "VERDICTS"] {
        let messages = wire.all(stream);
        assert_eq!(
            [NAME, LABEL, "bystander"].map(|it| count_with(&messages, it)),
            [0, 0, 1],
            "{stream}"
        );
    }
    assert_eq!(text(&restored(&broker)["removals"][0]["cause"]), "erasure");
}
