//! What each release stored still opens, whole: the samples in `fixtures/releases`.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use serde_json::{Map, Value, json};

use crate::offline::{Offline, abandoned, played};
use crate::opened_run::{request, setup};
use crate::process::{Service, Workdir};
use crate::{each, fields, joined, lines, text};

pub(crate) const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../fixtures");

/// Files that belong to one process, and name its paths.
const PASSING: [&str; 4] = ["holder", "live", "service", "service.lock"];

/// A copy of a folder, which can be put in its place later.
pub(crate) struct SavedCopy(PathBuf);

impl SavedCopy {
    pub(crate) fn of(folder: PathBuf) -> Self {
        copy(&folder, &folder.with_extension("saved"));
        Self(folder)
    }

    pub(crate) fn put_back(self) {
        fs::remove_dir_all(&self.0).unwrap();
        fs::rename(self.0.with_extension("saved"), self.0).unwrap();
    }
}

/// Git keeps no permissions, and a secret that others can read is refused.
pub(crate) fn copy(from: &Path, to: &Path) {
    if from.is_file() {
        fs::copy(from, to).unwrap();
        return fs::set_permissions(to, Permissions::from_mode(0o600)).unwrap();
    }
    fs::create_dir_all(to).unwrap();
    for name in fs::read_dir(from).unwrap().map(|it| it.unwrap().file_name()) {
        if !PASSING.iter().any(|it| name == *it) {
            copy(&from.join(&name), &to.join(&name));
        }
    }
}

/// The request for a run that stays open for more than a century.
pub(crate) fn lasting(ruleset: &str, custody: &str, players: &[&str]) -> Value {
    let mut request = request(ruleset, custody, players);
    request["deadline_seconds"] = u32::MAX.into();
    request["life_seconds"] = u32::MAX.into();
    request
}

/// Stores one record of every kind, and writes the sample into `folder`.
/// The sample is read years later, so no deadline or token in it may expire.
fn write_sample(folder: &Path) {
    let workdir = Workdir::new(None);
    workdir.ok(&format!("import {FIXTURES}/duel-bot-1.rpl"));
    assert_eq!(workdir.run(&format!("import {FIXTURES}/xiangqi-false-claim.jsonl")).exit, 1);
    let mut service = Service::on(workdir, &format!("--open-pool --max-pass-life {}", u32::MAX));

    let rated = service.ticket("ann");
    let receipt = rated.submit(Offline::new(rated.header()).fight(1).end())["receipt"].take();
    service.workdir.ok("receipt rotate");
    let resigned = service.referee("xiangqi", &["ann", "bo"]);
    resigned.step();
    resigned.give(1, json!("resign")).ok();
    let mut daily =
        json!({"id": "daily", "ruleset": "autobattler", "custody": "ticketed", "setup": setup()});
    daily["duration_seconds"] = u32::MAX.into();
    service.post("/v1/challenges", daily).ok();
    let attempt = service.open(json!({"challenge": "daily", "players": ["bo"]}));
    attempt.submit(abandoned(attempt.header()));

    let once = service.header("idempotency-key", "once");
    let ticket = service.opened_run(once.open(lasting("autobattler", "ticketed", &["cy"])).opened);
    let live = service.open(lasting("autobattler", "refereed", &["di"]));
    live.step();
    let grant = json!({"player": "di", "ruleset": "autobattler", "life_seconds": u32::MAX});
    let pass = service.post("/v1/passes", grant).ok()["pass"].take();

    let routes = ["runs", "rejections", "players/ann", "challenges/daily/leaderboard"];
    let routes = routes.into_iter().map(|it| format!("/v1/{it}"));
    let routes = routes.chain([rated.path("/receipt"), live.path(""), live.path("/state?as=0")]);
    let answers: Map<_, _> = routes.map(|it| (it.clone(), service.get(&it).ok())).collect();
    let mut expected = json!({
        "answers": answers, "feed": service.feed(), "rated": rated.id,
        "ticket": ticket.opened, "live": live.opened, "pass": pass,
    });
    service.signal("TERM");
    assert_eq!(service.exit_code(), Some(0));

    let workdir = &service.workdir;
    expected["check"] = workdir.ok("journal check --json").lines().remove(0);
    expected["verdicts"] = workdir.run("verify --all --json").lines().into();
    workdir.ok("journal backup --out journal.backup");
    copy(&workdir.path(".reprise"), &folder.join("journal"));
    copy(&workdir.path("journal.backup"), &folder.join("journal.backup"));
    fs::write(folder.join("receipt.jwt"), format!("{}\n", text(&receipt))).unwrap();
    fs::write(folder.join("keys.json"), workdir.ok("receipt keys").out).unwrap();
    fs::write(folder.join("expected.json"), joined(&[expected])).unwrap();
}

/// A later release may add fields and reword messages, and time passes. Nothing else changes.
#[track_caller]
pub(crate) fn assert_holds(now: &Value, then: &Value, path: &str) {
    match (now, then) {
        (Value::Object(now), Value::Object(then)) => {
            let may_differ = ["message", "seconds_left"];
            for (key, then) in then.iter().filter(|(key, _)| !may_differ.contains(&key.as_str())) {
                let path = format!("{path}.{key}");
                assert_holds(now.get(key).unwrap_or_else(|| panic!("no {path}")), then, &path);
            }
        }
        (Value::Array(now), Value::Array(then)) if now.len() == then.len() => {
            for (index, (now, then)) in now.iter().zip(then).enumerate() {
                assert_holds(now, then, &format!("{path}[{index}]"));
            }
        }
        _ => assert_eq!(now, then, "{path}"),
    }
}

/// A folder with a copy of a sample journal, and the output that its release gave for it.
pub(crate) fn lay_out(sample: &Path) -> (Workdir, Value) {
    let workdir = Workdir::new(None);
    copy(sample, &workdir.path(""));
    let expected = lines(&workdir.read("expected.json")).remove(0);
    (workdir, expected)
}

fn assert_is_whole(workdir: &Workdir, expected: &Value) {
    assert_holds(&workdir.ok("journal check --json").lines()[0], &expected["check"], "check");
    let verdicts = workdir.run("verify --all --json").lines();
    let [ended, open] = ["verified", "incomplete"];
    assert_eq!(each(&verdicts, "verdict"), json!([ended, ended, ended, ended, open, open]));
    assert_holds(&verdicts.into(), &expected["verdicts"], "verdicts");
    let evidence = fs::read_to_string(format!("{FIXTURES}/xiangqi-false-claim.jsonl")).unwrap();
    assert_eq!(workdir.ok("journal evidence 1").out, evidence);
    workdir.ok("receipt check receipt.jwt");
}

fn assert_serves_on(sample: &Path) {
    let (workdir, expected) = lay_out(sample);
    fs::rename(workdir.path("journal"), workdir.path(".reprise")).unwrap();
    assert_is_whole(&workdir, &expected);

    let service = Service::on(workdir, "--open-pool");
    for (route, answer) in expected["answers"].as_object().unwrap() {
        assert_holds(&service.get(route).ok(), answer, route);
    }
    assert_holds(&service.feed().into(), &expected["feed"], "feed");
    let once = service.header("idempotency-key", "once");
    let again = once.post("/v1/runs", lasting("autobattler", "ticketed", &["cy"])).ok();
    assert_holds(&again, &expected["ticket"], "ticket");
    let attempt = json!({"challenge": "daily", "players": ["bo"]});
    service.post("/v1/runs", attempt).is(409, "no_attempts_left");

    let [ticket, live] = ["ticket", "live"].map(|it| service.opened_run(expected[it].clone()));
    assert_eq!(service.bearing(text(&expected["pass"])).get("/v1/me").ok()["open"]["run"], live.id);
    live.fight();
    live.give(0, json!("abandon")).ok();
    assert_eq!(live.opponents()[0]["run"], expected["rated"]);
    let answer = ticket.submit(played(ticket.header()));
    assert_eq!(fields(&answer, "verdict assurance"), json!(["verified", "ticketed"]));
    service.workdir.write("new.jwt", text(&answer["receipt"]));
    service.workdir.ok("receipt check new.jwt --keys keys.json");
    service.workdir.ok(&format!("journal check --expect {}", text(&expected["check"]["head"])));
}

fn assert_restores(sample: &Path) {
    let (workdir, expected) = lay_out(sample);
    workdir.ok("journal restore journal.backup");
    assert_is_whole(&workdir, &expected);

    let rated = text(&expected["rated"]);
    workdir.ok(&format!("export {rated} --out rated.rpl"));
    let checked = workdir.ok("receipt check receipt.jwt --keys keys.json --log rated.rpl --json");
    let claims = fields(&checked.lines()[0]["claims"], "run players assurance");
    assert_eq!(claims, json!([rated, ["ann"], "ticketed"]));
}

pub(crate) fn releases() -> Vec<PathBuf> {
    let folders = fs::read_dir(format!("{FIXTURES}/releases")).unwrap();
    let folders: Vec<_> = folders.map(|it| it.unwrap().path()).collect();
    assert!(folders.iter().any(|it| it.ends_with("0.1")));
    folders
}

/// Where to write a part of this build's sample: in the release that `REPRISE_RELEASE` names, or else in `scratch`.
pub(crate) fn folder_to_write(scratch: &Path, part: &str) -> PathBuf {
    let named = std::env::var("REPRISE_RELEASE").map(|it| format!("{FIXTURES}/releases/{it}"));
    let folder = named.map_or(scratch.to_owned(), PathBuf::from).join(part);
    assert!(!folder.join("journal").exists(), "the sample of a release is written once");
    fs::create_dir_all(&folder).unwrap();
    folder
}

#[test]
fn the_journal_of_each_release_opens_and_its_open_runs_go_on() {
    releases().iter().for_each(|sample| assert_serves_on(sample));
}

#[test]
fn the_backup_of_each_release_restores_and_its_receipt_checks() {
    releases().iter().for_each(|sample| assert_restores(sample));
}

#[test]
fn this_build_writes_a_sample_that_passes_as_well() {
    let scratch = tempfile::tempdir().unwrap();
    let sample = folder_to_write(scratch.path(), "");
    write_sample(&sample);
    assert_serves_on(&sample);
    assert_restores(&sample);
}
