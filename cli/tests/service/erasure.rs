//! Erasure and pruning: what goes, by a search of the bytes, and what stays.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};
use sha2::Digest;

use crate::moderation::win;
use crate::offline::{Offline, abandoned};
use crate::opened_run::{OpenedRun, request, setup};
use crate::process::{Service, Workdir};
use crate::released::{FIXTURES, lay_out};
use crate::{each, fields, list, text};

const NAME: &str = "zoe.quixley";
const LABEL: &str = "4 Privet Close";

fn any_file_has(path: &Path, wanted: &[u8]) -> bool {
    match fs::read_dir(path) {
        Ok(mut entries) => entries.any(|entry| any_file_has(&entry.unwrap().path(), wanted)),
        Err(_) => {
            fs::read(path).is_ok_and(|bytes| bytes.windows(wanted.len()).any(|it| it == wanted))
        }
    }
}

/// The hashes of a name that anyone could make.
fn hashes(name: &str) -> [Vec<u8>; 3] {
    let of_release = blake3::derive_key("reprise service 1 name", name.as_bytes());
    [&of_release, blake3::hash(name.as_bytes()).as_bytes(), &sha2::Sha256::digest(name).into()]
        .map(|it| it[..16].to_vec())
}

/// Looks in the journal's folder, in a new backup, and in the service's log.
#[track_caller]
fn assert_gone(workdir: &Workdir, traces: impl IntoIterator<Item = Vec<u8>>) {
    fs::remove_file(workdir.path("later.backup")).ok();
    workdir.ok("journal backup --out later.backup");
    for trace in traces {
        for place in [".reprise", "later.backup", "service.log"] {
            assert!(
                !any_file_has(&workdir.path(place), &trace),
                "{place} has {}",
                trace.escape_ascii()
            );
        }
    }
}

fn her_traces() -> impl Iterator<Item = Vec<u8>> {
    [NAME.into(), LABEL.into()].into_iter().chain(hashes(NAME))
}

fn labelled(mut request: Value) -> Value {
    request["labels"] = json!({"address": LABEL});
    request
}

/// She leaves every kind of trace. It gives her game against bo, and a run of cy that met her team.
fn play(service: &Service) -> [OpenedRun; 2] {
    let once = service.header("idempotency-key", format!("{NAME}-1"));
    let ticket = once.open(labelled(request("autobattler", "ticketed", &[NAME])));
    ticket.submit(format!("{}\nnot an event", ticket.header()));
    ticket.submit(Offline::new(ticket.header()).fight(1).end());
    service.submit(format!("junk from {NAME}"));
    service.submit("somebody else's junk");
    let leaning = service.referee("autobattler", &["cy"]);
    leaning.fight();
    leaning.give(0, json!("abandon")).ok();
    assert_eq!(leaning.opponents()[0]["run"], ticket.id);

    let daily =
        json!({"id": "daily", "ruleset": "autobattler", "custody": "ticketed", "setup": setup()});
    service.post("/v1/challenges", daily).ok();
    for player in [NAME, "bo"] {
        let attempt = service.open(json!({"challenge": "daily", "players": [player]}));
        attempt.submit(abandoned(attempt.header()));
    }
    service
        .post(&format!("/v1/players/{NAME}/ban"), json!({"reason": format!("lives at {LABEL}")}))
        .ok();
    service.delete(&format!("/v1/players/{NAME}/ban")).ok();
    service.post("/v1/players/dee/ban", json!({"reason": format!("insulted {NAME} twice")})).ok();
    // The second pushes the first out of memory, into a file.
    for _ in 0..2 {
        service.open(labelled(request("xiangqi", "refereed", &[NAME, "bo"]))).step();
    }
    [win(service, ["bo", NAME]), leaning]
}

#[test]
fn an_erasure_takes_every_trace_and_leaves_the_others_as_they_were() {
    let mut service = Service::with("--live-runs 1 --open-pool");
    let [shared, leaning] = play(&service);
    let pass = service.post("/v1/passes", json!({"player": NAME, "ruleset": "autobattler"})).ok();
    let receipt = |service: &Service, run: &OpenedRun| {
        service.get(&run.path("/receipt")).ok()["receipt"].take()
    };
    let receipts = [&shared, &leaning].map(|run| receipt(&service, run));
    service.workdir.write("both.jwt", receipts.each_ref().map(text).join("\n"));
    let head = service.get("/healthz").ok()["head"].take();

    let export = service.get(&format!("/v1/players/{NAME}/export")).ok();
    assert_eq!([list(&export["runs"]).len(), list(&export["rejections"]).len()], [5, 1]);
    assert!(text(&export["runs"][0]["log"]).contains(LABEL) && export["runs"][2]["log"].is_null());
    assert!(any_file_has(&service.workdir.path(".reprise/live"), NAME.as_bytes()));

    let erased = service.delete(&format!("/v1/players/{NAME}?reason={NAME}%20asked")).ok();
    assert_eq!(fields(&erased, "runs rejections"), json!([5, 2]));
    assert_gone(&service.workdir, her_traces());
    service.delete(&format!("/v1/players/{NAME}")).is(404, "no_such_player");
    let her_pass = service.bearing(text(&pass["pass"]));
    assert_eq!(her_pass.post("/v1/runs", request("autobattler", "refereed", &[NAME])).status, 401);
    shared.seat(1).get(&shared.path("")).is(401, "token_revoked");
    shared.seat(0).get(&shared.path("/log")).is(410, "log_removed");

    service.restart();
    assert_gone(&service.workdir, her_traces());
    assert_eq!(service.standing("bo", "xiangqi", "refereed"), [1016, 1, 0, 0]);
    let summary = service.get(&shared.path("")).ok();
    assert_eq!(
        fields(&summary, "players verdict scores"),
        json!([["bo", "(erased)"], "verified", [2, 0]])
    );
    let board = service.get("/v1/challenges/daily/leaderboard").ok();
    assert_eq!(fields(&board["entries"][0], "rank player"), json!([1, "bo"]));
    assert_eq!(receipt(&service, &leaning), receipts[1]);
    service.workdir.ok("receipt check both.jwt");
    let verdict = service.workdir.ok(&format!("verify {} --json", leaning.id)).lines().remove(0);
    assert_eq!(
        fields(&verdict, "verdict assurance unproved"),
        json!(["verified", "refereed", ["opponents"]])
    );
    assert_eq!(service.get(&leaning.path("")).ok()["unproved"], json!(["opponents"]));
    assert_eq!(
        each(list(&service.get("/v1/rejections").ok()["rejections"]), "kept"),
        json!([false, false, true])
    );
    let reasons = each(list(&service.get("/v1/audit?action=ban").ok()["actions"]), "reason");
    assert_eq!(reasons, json!([null, "insulted (erased) twice"]));
    assert_eq!(
        fields(&service.feed().pop().unwrap(), "action reason"),
        json!(["erase", "(erased) asked"])
    );
    service.workdir.ok(&format!("journal check --expect {}", text(&head)));
}

#[test]
fn erasures_apply_again_to_an_older_backup() {
    let service = Service::with("--open-pool");
    play(&service);
    let restored = Workdir::new(None);
    restored.write("older.backup", service.get("/v1/backup").body);
    service.delete(&format!("/v1/players/{NAME}")).ok();
    win(&service, ["late", "bo"]);
    service.delete("/v1/players/late").ok();
    let erasures = service.get("/v1/erasures").ok();
    assert!(!erasures.to_string().contains(NAME));

    restored.ok("journal restore older.backup");
    let restored = Service::on(restored, "");
    assert!(any_file_has(&restored.workdir.path(".reprise"), NAME.as_bytes()));
    assert_eq!(restored.post("/v1/erasures", &erasures).ok(), json!({"applied": 1, "skipped": 1}));
    assert_gone(&restored.workdir, her_traces());
    assert_eq!(restored.post("/v1/erasures", &erasures).ok()["applied"], 0);
}

#[test]
fn a_journal_of_the_first_release_gets_its_tables_and_can_be_erased_from() {
    let (workdir, expected) = lay_out(&Path::new(FIXTURES).join("releases/0.1"));
    fs::rename(workdir.path("journal"), workdir.path(".reprise")).unwrap();
    let service = Service::on(workdir, "");
    let ladder = |service: &Service| {
        each(list(&service.get("/v1/ladders/xiangqi").ok()["entries"]), "rating")
    };
    assert_eq!(ladder(&service), json!([1016, 984]));
    let game = service.get("/v1/runs?ruleset=xiangqi").ok()["runs"][0]["run"].take();
    service.delete("/v1/players/ann").ok();
    assert_gone(&service.workdir, hashes("ann").into_iter().chain([b"\x03ann".to_vec()]));
    assert_eq!(ladder(&service), json!([984]));
    service.workdir.ok("receipt check receipt.jwt");
    service.workdir.ok(&format!("journal check --expect {}", text(&expected["check"]["head"])));

    service.post(&format!("/v1/runs/{}/annul", text(&game)), json!({"reason": "test"})).ok();
    assert_eq!(service.standing("bo", "xiangqi", "refereed"), [1000, 0, 0, 0]);
    let erasures = service.get("/v1/erasures").ok();
    let (restored, _) = lay_out(&Path::new(FIXTURES).join("releases/0.1"));
    restored.ok("journal restore journal.backup");
    let restored = Service::on(restored, "");
    assert_eq!(restored.post("/v1/erasures", erasures).ok()["applied"], 1);
    assert_gone(&restored.workdir, hashes("ann"));
}

#[test]
fn a_pruning_drops_only_the_old_logs_and_keeps_their_results() {
    let service = Service::new();
    let old = win(&service, ["ann", "bo"]);
    let open = service.referee("xiangqi", &["ann", "cy"]);
    let before = [
        old.summary(),
        service.get(&old.path("/receipt")).ok(),
        service.get("/v1/ladders/xiangqi").ok(),
    ];
    assert_eq!(service.post("/v1/prune", json!({"older_than_days": 1})).ok()["runs"], 0);
    service.post("/v1/prune", json!({})).is(400, "bad_request");
    assert_eq!(
        service.post("/v1/prune", json!({"before": "2999-01-01", "preview": true})).ok()["runs"],
        1
    );
    old.log();

    assert_eq!(service.post("/v1/prune", json!({"before": "2999-01-01"})).ok()["runs"], 1);
    service.get(&old.path("/replay")).is(410, "log_removed");
    let kept = "players status verdict assurance outcome scores head";
    assert_eq!(fields(&old.summary(), kept), fields(&before[0], kept));
    assert_eq!(old.summary()["removed"]["cause"], "pruning");
    assert_eq!(
        [service.get(&old.path("/receipt")).ok(), service.get("/v1/ladders/xiangqi").ok()],
        before[1..]
    );
    open.give(0, json!("resign")).ok();
    assert_eq!(service.post("/v1/prune", json!({"before": "2999-01-01"})).ok()["runs"], 1);
    service.workdir.ok("journal check");
}

#[test]
fn an_erasure_leaves_the_evidence_of_others() {
    let service = Service::new();
    let mut request = request("autobattler", "ticketed", &["joanna"]);
    request["labels"] = json!({"level": "7"});
    let ticket = service.open(request);
    let header = ticket.header().to_string();
    service.submit(header.replace(r#""rules_version":1"#, r#""rules_version":99"#) + "\n");
    ticket.submit(format!("{header}\n{}\n", json!({"by": 0, "command": "fight"})));
    service.submit("7 pieces of junk");
    for player in ["ann", "7"] {
        win(&service, [player, "bo"]);
        assert_eq!(service.delete(&format!("/v1/players/{player}")).ok()["rejections"], 0);
    }
    service.delete("/v1/players/e").is(404, "no_such_player");
    let kept = each(list(&service.get("/v1/rejections").ok()["rejections"]), "kept");
    assert_eq!(kept, json!([true, true, true]));
}

#[test]
fn neither_a_shared_game_nor_an_import_keeps_what_was_erased() {
    let service = Service::new();
    win(&service, [NAME, "bo"]);
    let ticket = service.open(request("autobattler", "ticketed", &[NAME]));
    let illegal = json!({"by": 0, "command": "fight"});
    service.workdir.write("false.jsonl", format!("{}\n{illegal}\n", ticket.header()));
    let ban = json!({"reason": format!("lives at {LABEL}"), "annul_since": "2020-01-01"});
    service.post(&format!("/v1/players/{NAME}/ban"), ban).ok();
    service.delete(&format!("/v1/players/{NAME}")).ok();
    let imported = Workdir::finish(&mut service.workdir.command("import false.jsonl"));
    assert!(imported.out.contains("illegal_command"), "{}", imported.out);
    assert_gone(&service.workdir, her_traces());
    let impostor = request("xiangqi", "refereed", &["(erased)", "bo"]);
    service.post("/v1/runs", impostor).is(422, "reserved_name");
}
