//! Every refused submission is kept, under the run and player of its token, within their quota.

use serde_json::{Value, json};

use crate::offline::{Offline, abandoned, edited, played};
use crate::process::{Service, Workdir};
use crate::raw::Raw;
use crate::{each, fields, joined, lines, list};

fn rejections(service: &Service, filter: &str) -> Vec<Value> {
    list(&service.get(&format!("/v1/rejections?limit=200{filter}")).ok()["rejections"]).to_vec()
}

#[test]
fn of_a_body_past_the_limit_the_verdict_is_kept() {
    let service = Service::new();
    let ticket = service.ticket("ann");
    let head = format!("content-length: {}", (8 << 20) + 1);
    Raw::post(&ticket.seat(0), "/v1/submissions", &head).answer().is(413, "too_large");
    let listed = rejections(&service, "&player=ann");
    assert_eq!(fields(&listed[0], "verdict code run"), json!(["malformed", "limit", ticket.id]));
}

#[test]
fn each_kind_is_listed_and_fed_under_the_run_and_player_of_the_token() {
    let service = Service::new();
    let ticket = service.ticket("ann");
    let other = service.ticket("bo");
    let log = played(ticket.header());
    let changed = |change: fn(&mut Vec<Value>)| {
        let mut lines = lines(&log);
        change(&mut lines);
        joined(&lines)
    };
    let uploads = [
        (changed(|lines| lines[2]["state"] = lines[1]["state"].clone()), "tampered head_mismatch"),
        (changed(|lines| lines.truncate(5)), "incomplete unsealed"),
        ("no log at all".to_owned(), "malformed not_a_log"),
        (changed(|lines| lines[0]["rules_version"] = json!(99)), "unsupported unknown_version"),
        (log.repeat(2), "malformed several_logs"),
        (played(other.header()), "unauthorized other_run"),
    ];
    for (upload, _) in uploads.iter().chain(&uploads) {
        ticket.seat(0).post("/v1/submissions", upload);
    }
    assert_eq!(ticket.submit(&log)["verdict"], "verified");
    let second_try = abandoned(ticket.header());
    ticket.submit(&second_try);

    let expected: Vec<_> =
        uploads.into_iter().chain([(second_try, "unauthorized other_continuation")]).collect();
    let listed = rejections(&service, "&player=ann");
    let fed: Vec<_> = service.feed().into_iter().filter(|it| it["kind"] == "rejection").collect();
    assert_eq!([listed.len(), fed.len()], [expected.len(); 2]);
    for ((listed, fed), (upload, cause)) in listed.iter().zip(&fed).zip(expected) {
        let (verdict, code) = cause.split_once(' ').unwrap();
        for found in [listed, fed] {
            assert_eq!(
                fields(found, "run submitted_by verdict code"),
                json!([ticket.id, "ann", verdict, code])
            );
        }
        assert_eq!(
            service.workdir.ok(&format!("journal evidence {}", listed["number"])).out,
            upload
        );
    }
    assert_eq!(rejections(&service, "&player=bo"), [] as [Value; 0]);
    service.workdir.ok("journal check");
}

#[test]
fn junk_from_one_seat_is_not_held_against_the_other() {
    let service = Service::new();
    service.referee("duel", &["ann", "bo"]).seat(1).submit("junk");
    assert_eq!(each(&rejections(&service, "&player=bo"), "submitted_by"), json!(["bo"]));
    assert_eq!(rejections(&service, "&player=ann").len(), 0);
}

#[test]
fn a_quota_is_one_players_own_and_outlasts_a_restart() {
    let mut service = Service::new();
    let first = service.ticket("ann");
    for letter in ["a", "b", "c"] {
        first.submit(letter.repeat(3 << 20));
    }
    service.restart();
    let second = service.ticket("ann");
    second.submit("d".repeat(3 << 20));
    assert_eq!(each(&rejections(&service, ""), "kept"), json!([true, true, false, false]));

    // The count starts anew at midnight, which may fall within this test.
    for number in 0..220 {
        second.submit(format!("junk {number}"));
    }
    let recorded = rejections(&service, "&player=ann");
    let day = |rejection: &Value| rejection["rejected_at"].as_str().unwrap()[..10].to_owned();
    let days = recorded.chunk_by(|one, other| day(one) == day(other));
    assert_eq!(days.map(<[_]>::len).max(), Some(100));

    let lie = abandoned(second.header()).replace("-60", "60");
    assert_eq!(second.submit(lie)["verdict"], "false_claim");
    assert_eq!(rejections(&service, "&verdict=false_claim").len(), 1);
    service.ticket("bo").submit("b".repeat(3 << 20));
    assert_eq!(each(&rejections(&service, "&player=bo"), "kept"), json!([true]));
}

#[test]
fn an_import_that_the_journal_refuses_shows_the_verdict_that_refused_it() {
    let service = Service::new();
    let header = edited(service.ticket("ann").header(), "custody", Value::Null);
    let logs = abandoned(&header) + &Offline::new(&header).fight(1).end();
    for workdir in [&service.workdir, &Workdir::new(None)] {
        let ran = workdir.pipe("import - --json", &logs);
        assert_eq!(ran.exit, 1);
        assert_eq!(each(&ran.lines(), "verdict"), json!(["verified", "unauthorized"]));
        let kept = &workdir.ok("journal evidence --json").lines()[0];
        assert_eq!(fields(kept, "verdict code"), json!(["unauthorized", "other_continuation"]));
    }
}

#[test]
fn a_stated_record_is_stored_without_scores() {
    let service = Service::new();
    let record = "[Red \"mallory\"]\n[Result \"1-0\"]\n";
    let answers = [service.post("/v1/verify", record).ok(), service.submit(record)];
    for answer in answers.iter().chain(&service.feed()) {
        assert_eq!(fields(answer, "verdict scores unproved"), json!(["stated", null, ["outcome"]]));
    }
    assert_eq!(each(&service.feed(), "kind"), json!(["run"]));
}
