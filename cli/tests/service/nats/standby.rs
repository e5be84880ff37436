//! Two services on one stream: a leader and its standby.

use std::fs;
use std::path::Path;
use std::time::Duration;

use serde_json::{Value, json};

use super::broker::{Broker, Process};
use super::cluster::Cluster;
use super::copy::{head, serve, serve_alone};
use super::erasure::any_file_has;
use crate::endpoint::Endpoint;
use crate::offline::{abandoned, played};
use crate::opened_run::{request, setup};
use crate::process::{Service, Workdir};
use crate::released::{FIXTURES, SavedCopy, copy, lay_out};
use crate::{fields, text, until};

const WAITS: &str = "waits for the last leader";

/// Whether it leads. A service that is changing its role may close the connection.
pub(super) fn leads(service: &Service) -> bool {
    let metrics = service.attempt("/metrics", None);
    metrics.is_ok_and(|answer| answer.text().contains("\nreprise_leader 1"))
}

pub(super) fn is_ready(service: &Service) -> bool {
    service.attempt("/readyz", None).is_ok_and(|answer| answer.status == 200)
}

#[track_caller]
pub(super) fn wait_for_lead(service: &Service) {
    until("a new leader", || (leads(service) && is_ready(service)).then_some(()));
}

#[track_caller]
pub(super) fn wait_for_same_head(one: &Service, other: &Service) {
    let health = |service: &Service| Some(service.attempt("/healthz", None).ok()?.json());
    until("the same head", || (health(one)? == health(other)?).then_some(()));
}

/// Starts a service that must neither lead nor end.
fn wait_for_another(workdir: &Workdir, broker: &Broker) -> Process {
    let mut command = workdir.command(&serve_line(broker));
    command.stderr(fs::File::create(workdir.path("waiting.log")).unwrap());
    let waiting = Process(command.spawn().unwrap());
    until("the advice", || workdir.read("waiting.log").contains(WAITS).then_some(()));
    waiting
}

fn serve_line(broker: &Broker) -> String {
    format!("serve --listen 127.0.0.1:0 --nats {}", broker.url())
}

#[test]
#[ignore = "needs nats-server"]
fn everything_goes_on_at_the_standby_when_the_leader_and_its_disk_are_lost() {
    let broker = Broker::new();
    let mut leader = serve(&broker);
    let standby = serve(&broker);
    assert!(leads(&leader) && !leads(&standby));
    let endpoint = Endpoint::answering(|_| "200 OK".to_owned());
    standby.post("/v1/webhooks", json!({"url": endpoint.url})).ok();
    let daily =
        json!({"id": "daily", "ruleset": "autobattler", "custody": "ticketed", "setup": setup()});
    standby.post("/v1/challenges", daily).ok();
    let attempt = standby.open(json!({"challenge": "daily", "players": ["di"]}));
    let game = standby.referee("xiangqi", &["bo", "cy"]);
    let (command, turn) = game.step();
    standby.workdir.ok("receipt rotate");
    let spent = standby.ticket("ann");
    let log = played(spent.header());
    let verdict = spent.submit(&log);

    leader.kill();
    fs::remove_dir_all(leader.workdir.path(".reprise")).unwrap();
    wait_for_lead(&standby);
    assert_eq!(spent.submit(&log), verdict);
    assert_eq!(spent.submit(abandoned(spent.header()))["code"], "other_continuation");
    assert_eq!(game.seat(0).post(&game.path("/events"), command).ok()["head"], turn["head"]);
    game.give(1, json!("resign")).ok();
    assert_eq!(standby.standing("bo", "xiangqi", "refereed")[0], 1016);
    assert_eq!(attempt.submit(abandoned(attempt.header()))["assurance"], "ticketed");
    assert_eq!(standby.get("/v1/challenges/daily").ok()["status"], "open");
    let has_run = |id: &str| endpoint.received().iter().any(|it| it.json()["data"]["run"] == id);
    until("the webhook", || {
        [&spent, &game, &attempt].iter().all(|it| has_run(&it.id)).then_some(())
    });

    // The lost machine comes back with an empty disk, and takes over from a leader that stops.
    leader.restart();
    assert_eq!(leader.token, standby.token);
    standby.signal("TERM");
    wait_for_lead(&leader);
    leader.workdir.ok(&format!("receipt check {}", text(&verdict["receipt"])));
    assert_eq!(leader.standing("cy", "xiangqi", "refereed")[0], 984);
}

#[test]
#[ignore = "needs nats-server"]
fn a_standby_passes_on_large_bodies_streams_refusals_and_local_commands() {
    let broker = Broker::new();
    let mut leader = serve(&broker);
    let standby = serve(&broker);
    let mut feed = standby.follow("").unwrap();
    standby.workdir.ok("simulate tactics --runs 100 --seed 1");
    assert_eq!(feed.nth(99).unwrap()["place"], 100);
    assert_eq!(standby.get("/").body, leader.get("/").body);
    standby.bearing("not a token").get("/v1/runs").is(401, "bad_token");
    assert_eq!(standby.submit(vec![b'x'; 1 << 20])["verdict"], "malformed");

    leader.signal("STOP");
    let page = standby.header("origin", "https://game.example");
    let refusal =
        until("a refusal", || page.attempt("/v1/runs", None).ok().filter(|it| it.status != 200));
    refusal.is(503, "no_leader");
    assert_eq!(refusal.headers["access-control-allow-origin"], "*");
    leader.kill();
}

#[test]
#[ignore = "needs nats-server"]
fn a_leader_that_was_paused_acknowledges_nothing_and_forfeits_nobody() {
    let broker = Broker::new();
    let leader = serve(&broker);
    let standby = serve(&broker);
    let contested = leader.ticket("ann");
    let mut brief = request("autobattler", "ticketed", &["bo"]);
    brief["life_seconds"] = 2.into();
    let brief = leader.open(brief);

    leader.signal("STOP");
    let late = std::thread::scope(|scope| {
        let late = scope.spawn(|| {
            let log = abandoned(contested.header());
            contested.seat(0).attempt("/v1/submissions", Some(log.as_bytes()))
        });
        wait_for_lead(&standby);
        let there = standby.opened_run(contested.opened.clone());
        assert_eq!(there.submit(played(there.header()))["verdict"], "verified");
        leader.signal("CONT");
        late.join().unwrap()
    });
    if let Ok(answer) = late {
        assert!(
            answer.status == 503 || answer.json()["code"] == "other_continuation",
            "{answer:?}"
        );
    }
    until("a standby", || (!leads(&leader) && is_ready(&leader)).then_some(()));
    assert_eq!(brief.submit(played(brief.header()))["verdict"], "verified");
    wait_for_same_head(&leader, &standby);
}

#[test]
#[ignore = "needs nats-server"]
fn nats_refuses_a_commit_that_arrives_after_the_next_claim() {
    let cluster = Cluster::new();
    let link = cluster.link();
    let leader = Service::with(&format!("--nats {}", link.urls()));
    let standby = Service::with(&format!("--nats {}", cluster.urls()));
    link.cut();
    let body = request("autobattler", "ticketed", &["ann"]).to_string();
    let late = leader.attempt("/v1/runs", Some(body.as_bytes()));
    assert!(!late.is_ok_and(|answer| answer.status != 503));
    wait_for_lead(&standby);
    let messages = || cluster.wire().count("COMMITS");
    let before = messages();

    link.heal();
    until("a standby", || (!leads(&leader) && is_ready(&leader)).then_some(()));
    assert_eq!(messages(), before);
    assert_eq!(standby.get("/v1/runs").ok()["runs"], json!([]));
}

#[test]
#[ignore = "needs nats-server"]
fn nothing_is_acknowledged_without_nats_and_the_leader_fills_a_broker_that_lost_its_disk() {
    let mut broker = Broker::new();
    let leader = serve(&broker);
    let standby = serve(&broker);
    // The standby misses the last write, which only the leader then has.
    standby.signal("STOP");
    let ticket = leader.ticket("ann");
    broker.kill();
    standby.signal("CONT");
    let body = request("autobattler", "ticketed", &["bo"]).to_string();
    for service in [&leader, &standby] {
        let answer = until("an answer", || service.attempt("/v1/runs", Some(body.as_bytes())).ok());
        assert_eq!(answer.status, 503);
        until("no readiness", || (!is_ready(service)).then_some(()));
    }

    fs::remove_dir_all(broker.workdir.path("store")).unwrap();
    leader.signal("STOP");
    broker.start();
    until("a warning", || standby.workdir.read("service.log").contains(WAITS).then_some(()));
    leader.signal("CONT");
    wait_for_lead(&leader);
    wait_for_same_head(&leader, &standby);
    assert_eq!(ticket.submit(abandoned(ticket.header()))["verdict"], "verified");
    assert_eq!(leader.metric("reprise_journal_runs"), 1);
}

#[test]
#[ignore = "needs nats-server"]
fn an_earlier_leader_does_not_fill_an_empty_stream() {
    let broker = Broker::new();
    let mut first = serve(&broker);
    let mut second = serve(&broker);
    let ticket = second.ticket("ann");
    first.kill();
    wait_for_lead(&second);
    ticket.submit(abandoned(ticket.header()));
    second.kill();
    broker.wire().api("STREAM.DELETE.REPRISE_COMMITS", json!({}));

    let waiting = wait_for_another(&first.workdir, &broker);
    second.workdir.ok("journal join");
    second.restart();
    drop(waiting);
    first.restart();
    second.kill();
    wait_for_lead(&first);
    let ticket = first.opened_run(ticket.opened);
    assert_eq!(ticket.submit(played(ticket.header()))["code"], "other_continuation");
}

#[test]
#[ignore = "needs nats-server"]
fn a_leader_that_slept_through_a_term_does_not_fill_an_empty_stream() {
    let broker = Broker::new();
    let first = serve(&broker);
    let second = serve(&broker);
    let ticket = second.ticket("ann");
    first.signal("STOP");
    wait_for_lead(&second);
    let there = second.opened_run(ticket.opened.clone());
    there.submit(abandoned(ticket.header()));
    second.signal("STOP");
    broker.wire().api("STREAM.DELETE.REPRISE_COMMITS", json!({}));
    first.signal("CONT");
    until("a warning", || first.workdir.read("service.log").contains(WAITS).then_some(()));
    second.signal("CONT");
    until("a standby", || (!leads(&first) && is_ready(&first)).then_some(()));
    assert_eq!(there.submit(played(ticket.header()))["code"], "other_continuation");
}

#[test]
#[ignore = "needs nats-server"]
fn a_standby_leaves_a_stream_that_lost_its_end_to_the_leader_that_has_it() {
    let mut broker = Broker::new();
    let leader = serve(&broker);
    let standby = serve(&broker);
    let ticket = leader.ticket("ann");
    wait_for_same_head(&leader, &standby);
    standby.signal("STOP");
    broker.kill();
    let saved = SavedCopy::of(broker.workdir.path("store"));
    until("no readiness", || (!is_ready(&leader)).then_some(()));
    broker.start();
    wait_for_lead(&leader);
    ticket.submit(abandoned(ticket.header()));

    broker.kill();
    saved.put_back();
    broker.start();
    std::thread::sleep(Duration::from_millis(500));
    standby.signal("CONT");
    wait_for_lead(&leader);
    wait_for_same_head(&leader, &standby);
    assert_eq!(ticket.submit(played(ticket.header()))["code"], "other_continuation");
}

#[test]
#[ignore = "needs nats-server"]
fn with_the_leader_and_the_stream_lost_only_a_joined_standby_leads() {
    let broker = Broker::new();
    let mut leader = serve(&broker);
    let mut standby = serve(&broker);
    let ticket = standby.ticket("ann");
    wait_for_same_head(&leader, &standby);
    standby.signal("STOP");
    leader.kill();
    broker.wire().api("STREAM.DELETE.REPRISE_COMMITS", json!({}));
    standby.signal("CONT");
    let new_machine = Workdir::new(None);
    let waiting = wait_for_another(&new_machine, &broker);

    standby.kill();
    drop(waiting);
    standby.workdir.ok("journal join");
    standby.restart();
    assert_eq!(standby.opened_run(ticket.opened).summary()["status"], "voided");
}

#[test]
#[ignore = "needs nats-server"]
fn a_restored_copy_never_takes_the_stream_and_a_joined_one_voids_nothing() {
    let broker = Broker::new();
    let mut live = serve(&broker);
    let ticket = live.ticket("ann");
    let drill = Workdir::new(None);
    drill.ok(&format!("journal restore --nats {}", broker.url()));
    let assert_refused = || {
        for options in ["", "--nats-alone"] {
            let before = broker.wire().count("COMMITS");
            let ran = drill.run(&format!("{} {options}", serve_line(&broker)));
            assert!(ran.exit == 4 && ran.err.contains("journal join"), "{ran:?}");
            assert_eq!(broker.wire().count("COMMITS"), before);
        }
    };
    assert_refused();
    live.kill();
    assert_refused();

    // Nor can a copy of the live folder that is marked as restored, or a salvage that has been written to.
    let [marked, salvaged] = [(); 2].map(|()| Workdir::new(None));
    copy(&live.workdir.path(".reprise"), &marked.path(".reprise"));
    marked.write(".reprise/restored", "");
    live.workdir.ok(&format!("journal salvage --out {}", salvaged.path(".reprise").display()));
    salvaged.ok("simulate duel --runs 1 --seed 1");
    for workdir in [marked, salvaged] {
        let ran = workdir.run(&serve_line(&broker));
        assert!(ran.exit == 4 && ran.err.contains("journal join"), "{ran:?}");
    }

    // Nor can it take a stream that has lost everything.
    let ran = drill.run(&format!("{} --nats-prefix emptied", serve_line(&broker)));
    assert!(ran.exit == 4 && ran.err.contains("journal join"), "{ran:?}");

    // A drill on a stream of its own has gone further than the live service, and still cannot take that one.
    let other = Workdir::new(None);
    copy(&drill.path(".reprise"), &other.path(".reprise"));
    other.ok("journal join");
    let mut other = Service::on(other, &format!("--nats {} --nats-prefix drill", broker.url()));
    assert_eq!(other.opened_run(ticket.opened.clone()).summary()["status"], "voided");
    other.kill();
    assert_eq!(other.workdir.run(&serve_line(&broker)).exit, 4);

    drill.ok("journal join");
    let joined = Service::on(drill, &format!("--nats {}", broker.url()));
    let ticket = joined.opened_run(ticket.opened);
    assert_eq!(ticket.submit(abandoned(ticket.header()))["verdict"], "verified");
}

#[test]
#[ignore = "needs nats-server"]
fn a_folder_that_is_put_back_catches_up_or_is_refused() {
    for is_alone in [false, true] {
        let broker = Broker::new();
        let mut service = if is_alone { serve_alone(&broker) } else { serve(&broker) };
        let ticket = service.ticket("ann");
        service.kill();
        let saved = SavedCopy::of(service.workdir.path(".reprise"));
        service.restart();
        let ticket = service.opened_run(ticket.opened);
        ticket.submit(abandoned(ticket.header()));
        let open = service.ticket("bo");
        service.signal("TERM");
        assert_eq!(service.exit_code(), Some(0));
        saved.put_back();

        if is_alone {
            let ran = service.workdir.run(&format!("{} --nats-alone", serve_line(&broker)));
            assert!(ran.exit == 4 && ran.err.contains("this journal lacks"), "{ran:?}");
            continue;
        }
        service.restart();
        let [ticket, open] = [ticket, open].map(|run| service.opened_run(run.opened));
        assert_eq!(ticket.submit(played(ticket.header()))["code"], "other_continuation");
        assert_eq!(open.summary()["status"], "open");
    }
}

#[test]
#[ignore = "needs nats-server"]
fn a_shared_folder_takes_no_write_by_itself_until_it_leaves() {
    let broker = Broker::new();
    let mut leader = serve(&broker);
    let import = format!("import {FIXTURES}/duel-bot-1.rpl");
    leader.kill();
    leader.workdir.ok("simulate duel --runs 1 --seed 1");
    leader.restart();
    let mut standby = serve(&broker);
    let ticket = leader.ticket("ann");
    wait_for_same_head(&leader, &standby);
    standby.kill();
    leader.kill();

    assert_eq!(standby.workdir.run("journal leave --last-leader").exit, 2);
    for (service, option, status) in [(leader, "--last-leader", "open"), (standby, "", "voided")] {
        let workdir = &service.workdir;
        let state = || (head(workdir), fs::read(workdir.path(".reprise/receipt-key")).unwrap());
        let before = state();
        for line in [
            &import,
            "player ban bo --reason test",
            "receipt rotate",
            "serve --listen 127.0.0.1:0",
            &format!("{} --nats-alone", serve_line(&broker)),
        ] {
            let ran = workdir.run(line);
            assert!(ran.exit == 4 && ran.err.contains("journal leave"), "{ran:?}");
        }
        assert_eq!(state(), before);
        workdir.ok(&format!("journal leave {option}"));
        let alone = Workdir::new(None);
        copy(&workdir.path(".reprise"), &alone.path(".reprise"));
        let alone = Service::on(alone, "");
        assert_eq!(alone.opened_run(ticket.opened.clone()).summary()["status"], status);
    }
}

/// The name of the first release's sample is too short to look for in files, so its check tells instead.
#[test]
#[ignore = "needs nats-server"]
fn an_erasure_reaches_the_files_of_every_standby() {
    const NAME: &str = "zoe.quixley";
    let broker = Broker::new();
    let (workdir, _) = lay_out(&Path::new(FIXTURES).join("releases/0.1"));
    fs::rename(workdir.path("journal"), workdir.path(".reprise")).unwrap();
    let leader = Service::on(workdir, &format!("--nats {}", broker.url()));
    let [present, mut absent] = [(); 2].map(|()| serve(&broker));
    leader.ticket(NAME);
    wait_for_same_head(&leader, &absent);
    absent.kill();
    let ticket = leader.ticket(NAME);
    ticket.submit(abandoned(ticket.header()));
    assert!(any_file_has(&absent.workdir.path(".reprise"), NAME.as_bytes()));
    for player in [NAME, "ann"] {
        present.delete(&format!("/v1/players/{player}")).ok();
    }
    until("the erasures", || (leader.metric("reprise_nats_lag_erasures") == 0).then_some(()));
    absent.restart();

    let check = |workdir: &Workdir| -> Value {
        fields(
            &workdir.ok("journal check --json").lines()[0],
            "head unfinished_removals rewritten_commits",
        )
    };
    let expected = check(&leader.workdir);
    for mut standby in [present, absent, serve(&broker)] {
        wait_for_same_head(&leader, &standby);
        let folder = standby.workdir.path(".reprise");
        until("the name to go", || (!any_file_has(&folder, NAME.as_bytes())).then_some(()));
        standby.kill();
        assert_eq!(check(&standby.workdir), expected);
    }
}
