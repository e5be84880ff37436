//! `serve --nats` and `journal restore --nats`.

use std::fs;

use serde_json::{Value, json};

use super::broker::Broker;
use super::limits::edit;
use super::wire::has;
use crate::offline::played;
use crate::process::{SECRET, Service, Workdir};
use crate::receipts::published;
use crate::{list, text, until};

const LAG: &str = "reprise_nats_lag_commits";

pub(super) fn serve(broker: &Broker) -> Service {
    Service::with(&format!("--nats {}", broker.url()))
}

pub(super) fn serve_alone(broker: &Broker) -> Service {
    Service::with(&format!("--nats {} --nats-alone", broker.url()))
}

pub(super) fn catch_up(service: &Service) {
    until("the stream to catch up", || (service.metric(LAG) == 0).then_some(()));
}

/// The head, the runs and the ratings.
fn holdings(service: &Service) -> Value {
    let ladders = [("ann", "ticketed"), ("bo", "refereed")];
    let ladders = ladders.map(|(player, custody)| service.ladder(player, "autobattler", custody));
    json!([service.workdir.ok("list --json").out, service.workdir.ok("export --all").out, ladders])
}

pub(super) fn head(workdir: &Workdir) -> Value {
    workdir.ok("journal check --json").lines()[0]["head"].clone()
}

/// Deletes the journal's folder, and restores it from the stream.
fn restore(service: &mut Service, broker: &Broker) -> Value {
    service.kill();
    fs::remove_dir_all(service.workdir.path(".reprise")).unwrap();
    service.workdir.ok(&format!("journal restore --nats {}", broker.url()));
    service.workdir.ok("journal join");
    head(&service.workdir)
}

#[test]
#[ignore = "needs nats-server"]
fn the_stream_catches_up_after_an_outage_and_restores_the_same_journal() {
    let mut broker = Broker::new();
    let mut service = serve_alone(&broker);
    let ticket = service.ticket("ann");
    ticket.submit(played(ticket.header()));
    catch_up(&service);

    broker.kill();
    service.referee("autobattler", &["bo"]).play_out();
    service.restart();
    service.workdir.ok("simulate tactics --runs 400 --seed 1");
    assert!(service.metric(LAG) > 0);
    assert_eq!(service.metric("reprise_nats_up"), 0);
    broker.start();
    catch_up(&service);
    assert_eq!(service.metric("reprise_nats_up"), 1);

    let before = head(&service.workdir);
    let held = holdings(&service);
    assert_ne!(service.standing("bo", "autobattler", "refereed"), [1000, 0, 0, 0]);
    assert_eq!(restore(&mut service, &broker), before);
    service.restart();
    assert_eq!(holdings(&service), held);

    // The restored service goes on in the same stream, and sends its last commits as it stops.
    service.ticket("cy");
    service.signal("TERM");
    assert_eq!(service.exit_code(), Some(0));
    let before = head(&service.workdir);
    assert_eq!(restore(&mut service, &broker), before);
}

#[test]
#[ignore = "needs nats-server"]
fn a_key_stays_revoked_in_a_journal_restored_from_the_stream() {
    let broker = Broker::new();
    let mut service = serve_alone(&broker);
    let ticket = service.ticket("ann");
    let receipt = ticket.submit(played(ticket.header()))["receipt"].take();
    let leaked = published(&service)[0].take();
    service.workdir.ok(&format!("receipt revoke {}", text(&leaked)));
    catch_up(&service);

    restore(&mut service, &broker);
    service.restart();
    assert!(!list(&published(&service)).contains(&leaked));
    let checked = service.workdir.run(&format!("receipt check {} --json", text(&receipt)));
    assert_eq!(checked.lines()[0]["code"], "revoked_key");
}

#[test]
#[ignore = "needs nats-server"]
fn keys_and_passes_outlast_a_restore_only_from_the_stream_on_request() {
    for (option, status) in [("--keep-keys", 200), ("", 401)] {
        let broker = Broker::new();
        let mut service = serve(&broker);
        let holders = [service.with_role("viewer"), service.with_pass("ann").0];
        catch_up(&service);
        service.kill();

        let mut elsewhere = Workdir::new(None);
        elsewhere.variables.push(("REPRISE_TOKEN_SECRET", SECRET));
        elsewhere.ok(&format!("journal restore {option} --nats {}", broker.url()));
        let restored = Service::on(elsewhere, "");
        for holder in holders {
            assert_eq!(restored.bearing(&holder.token).get("/v1/me").status, status);
        }
    }
}

#[test]
#[ignore = "needs nats-server"]
fn a_commit_goes_in_parts_and_a_cut_one_is_sent_again() {
    let broker = Broker::with(Workdir::new(None), "max_payload: 4096");
    let mut service = serve(&broker);
    catch_up(&service);
    let early = head(&service.workdir);
    let mut wire = broker.wire();
    let workdir = Workdir::new(None);
    let whole = wire.count("COMMITS");
    service.workdir.ok("simulate fleet --runs 20 --seed 1");
    catch_up(&service);
    let late = head(&service.workdir);
    service.kill();

    assert!(wire.count("COMMITS") > whole + 2);
    let kept: Vec<_> = (1..=whole + 1).map(|number| wire.message("COMMITS", number)).collect();
    wire.api("STREAM.DELETE.REPRISE_COMMITS", json!({}));
    let config = json!({"name": "REPRISE_COMMITS", "subjects": ["reprise.commits"]});
    wire.api("STREAM.CREATE.REPRISE_COMMITS", config);
    kept.iter().for_each(|(subject, headers, body)| wire.store(subject, headers, body));
    workdir.ok(&format!("journal restore --nats {}", broker.url()));
    assert_eq!(head(&workdir), early);

    service.restart();
    catch_up(&service);
    assert_eq!(restore(&mut service, &broker), late);
}

#[test]
#[ignore = "needs nats-server"]
fn a_stream_that_has_lost_its_start_goes_with_a_backup_and_one_with_a_gap_is_refused() {
    let broker = Broker::new();
    let service = serve(&broker);
    let mut wire = broker.wire();
    let workdir = Workdir::new(None);
    catch_up(&service);
    workdir.write("old.backup", service.get("/v1/backup").body);
    let old = wire.count("COMMITS");
    for player in ["ann", "bo", "cy"] {
        service.ticket(player);
        catch_up(&service);
    }
    let kept = wire.count("COMMITS") - old;
    wire.api("STREAM.PURGE.REPRISE_COMMITS", json!({"seq": old + 1}));
    until("a new claim", || (wire.count("COMMITS") == kept + 1).then_some(()));
    let ran = workdir.run(&format!("serve --listen 127.0.0.1:0 --nats {}", broker.url()));
    assert!(ran.exit == 4 && ran.err.contains("restore a backup"), "{ran:?}");
    let line = format!("journal restore --nats {}", broker.url());
    let ran = workdir.run(&line);
    assert!(ran.exit == 4 && ran.err.contains("give the whole backup"), "{ran:?}");
    workdir.ok(&format!("{line} old.backup"));
    assert_eq!(head(&workdir), head(&service.workdir));

    let seeded = Workdir::new(None);
    seeded.ok(&format!("journal restore {}", workdir.path("old.backup").display()));
    seeded.ok("journal join");
    let standby = Service::on(seeded, &format!("--nats {}", broker.url()));
    assert_eq!(standby.get("/healthz").ok(), service.get("/healthz").ok());
    drop(standby);

    wire.api("STREAM.MSG.DELETE.REPRISE_COMMITS", json!({"seq": old + 2}));
    let ran = workdir.run(&format!("{line} old.backup --journal other"));
    assert!(ran.exit == 4 && ran.err.contains("lacks the commit after"), "{ran:?}");
    assert_eq!(workdir.run("list --journal other").exit, 4);
}

#[test]
#[ignore = "needs nats-server"]
fn a_stream_that_is_deleted_is_filled_again() {
    let broker = Broker::new();
    let mut service = serve(&broker);
    let mut wire = broker.wire();
    service.ticket("ann");
    catch_up(&service);
    assert_eq!(wire.api("STREAM.DELETE.REPRISE_COMMITS", json!({}))["success"], true);
    let mut messages =
        || wire.api("STREAM.INFO.REPRISE_COMMITS", json!({}))["state"]["messages"].as_u64();
    until("a new stream", || (messages() > Some(1)).then_some(()));
    service.kill();
    let before = head(&service.workdir);
    assert_eq!(restore(&mut service, &broker), before);
}

#[test]
#[ignore = "needs nats-server"]
fn the_stream_shows_no_seed_or_name_and_restores_only_with_the_secret() {
    let broker = Broker::new();
    let service = serve(&broker);
    let seed = hex::decode(text(&service.ticket("ann.example").header()["seed"])).unwrap();
    let messages = broker.wire().all("COMMITS");
    let key = service.workdir.read(".reprise/backend-key");
    for secret in [&seed[..], b"ann.example", key.trim().as_bytes()] {
        assert!(messages.iter().any(|it| has(&it.opened(), secret)));
        assert!(!messages.iter().any(|it| has(&it.body, secret) || has(&it.headers, secret)));
    }

    let workdir = Workdir::new(None);
    for command in ["journal restore", "serve --listen 127.0.0.1:0"] {
        let mut command = workdir.command(&format!("{command} --nats {}", broker.url()));
        let ran = Workdir::finish(command.env_remove("REPRISE_TOKEN_SECRET"));
        assert!(ran.exit == 2 && ran.err.contains("REPRISE_TOKEN_SECRET"), "{ran:?}");
        let ran = Workdir::finish(command.env("REPRISE_TOKEN_SECRET", "some other secret"));
        assert!(ran.exit == 4 && ran.err.contains("another secret"), "{ran:?}");
        assert!(!workdir.path(".reprise").exists());
    }
}

#[test]
#[ignore = "needs nats-server"]
fn a_stream_of_commits_that_would_drop_them_is_refused() {
    let broker = Broker::new();
    let line = format!("serve --listen 127.0.0.1:0 --nats {}", broker.url());
    for (setting, value, cause) in [
        ("max_msgs", json!(10), "--discard new"),
        ("max_age", json!(600_000_000_000_u64), "expire"),
        ("storage", json!("memory"), "only in memory"),
    ] {
        let config =
            json!({"name": "REPRISE_COMMITS", "subjects": ["reprise.commits"], setting: value});
        broker.wire().api("STREAM.CREATE.REPRISE_COMMITS", config);
        let ran = Workdir::new(None).run(&line);
        assert!(ran.exit == 2 && ran.err.contains(cause), "{ran:?}");
        broker.wire().api("STREAM.DELETE.REPRISE_COMMITS", json!({}));
    }
}

#[test]
#[ignore = "needs nats-server"]
fn a_leader_notices_settings_that_are_changed_under_it() {
    let broker = Broker::new();
    let service = serve(&broker);
    let mut wire = broker.wire();
    let has_said = |words| service.workdir.read("service.log").contains(words).then_some(());
    edit(&mut wire, "COMMITS", json!({"max_msgs": 1000, "discard": "old"}));
    until("the mending", || has_said("it now refuses new ones"));
    edit(&mut wire, "COMMITS", json!({"max_age": 600_000_000_000_u64}));
    until("the error", || has_said("--max-age 0"));
}

#[test]
#[ignore = "needs nats-server"]
fn a_stray_or_deleted_message_stops_neither_the_copy_nor_a_restore() {
    let broker = Broker::new();
    let mut service = serve(&broker);
    let mut wire = broker.wire();
    catch_up(&service);
    service.kill();
    (0..2).for_each(|_| wire.store("reprise.commits", b"", b"test"));
    let last = wire.count("COMMITS");
    assert_eq!(
        wire.api("STREAM.MSG.DELETE.REPRISE_COMMITS", json!({"seq": last}))["success"],
        true
    );
    let before = head(&service.workdir);
    assert_eq!(restore(&mut service, &broker), before);
    service.restart();
    service.ticket("ann");
    catch_up(&service);
    let before = head(&service.workdir);
    assert_eq!(restore(&mut service, &broker), before);
}

#[test]
#[ignore = "needs nats-server"]
fn another_journal_never_writes_to_the_stream() {
    let mut broker = Broker::new();
    let mut service = serve_alone(&broker);
    catch_up(&service);
    let before = head(&service.workdir);
    let workdir = Workdir::new(None);
    service.kill();
    let line = format!("serve --listen 127.0.0.1:0 --nats {}", broker.url());
    let ran = workdir.run(&line);
    assert!(ran.exit == 4 && ran.err.contains("journal restore --nats"), "{ran:?}");
    assert!(!workdir.path(".reprise").exists());
    workdir.ok("simulate duel --runs 1 --seed 1");
    assert_eq!(workdir.run(&line).exit, 4);

    // While NATS is down a service cannot compare its journal with the stream. It makes no new one, but may go on alone.
    broker.kill();
    let empty = Workdir::new(None);
    assert_eq!(empty.run(&line).exit, 4);
    assert!(!empty.path(".reprise").exists());
    let other = Service::on(workdir, &format!("--nats {} --nats-alone", broker.url()));
    broker.start();
    until("a warning", || {
        other.workdir.read("service.log").contains("have different commits").then_some(())
    });
    assert!(other.metric(LAG) > 0 && other.metric("reprise_nats_up") == 0);
    assert_eq!(restore(&mut service, &broker), before);

    catch_up(&Service::with(&format!("--nats {} --nats-prefix other", broker.url())));
}
