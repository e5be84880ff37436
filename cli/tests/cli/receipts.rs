//! Receipts: issuing, checking, and keys.

use reprise_core::simulate::Simulation;
use reprise_core::{Registry, Seed};
use reprise_journal::Journal;
use reprise_service::access::{JournalAccess, LocalJournal};
use reprise_verifier::input::Entry;
use reprise_verifier::receipt::{self, SigningKey};
use serde_json::{Value, json};

use crate::{Workdir, game};

/// A journal with `game.jsonl` in it, its receipt in `r.jwt` and its keys in `keys.json`; and the run.
fn issued() -> (Workdir, String) {
    let workdir = Workdir::new();
    workdir.write("game.jsonl", game(&["h2e2", "h9g7"]));
    let run = workdir.ok("import game.jsonl --json").each("run")[0].as_str().unwrap().to_owned();
    workdir.ok(&format!("receipt issue {run} --out r.jwt"));
    workdir.write("keys.json", workdir.ok("receipt keys").out);
    (workdir, run)
}

/// The exit code and the `code` of a command with one line of output.
#[track_caller]
fn refusal(workdir: &Workdir, line: &str) -> (i32, String) {
    let ran = workdir.run(&format!("{line} --json"));
    (ran.exit, ran.each("code")[0].as_str().unwrap().to_owned())
}

#[test]
fn a_receipt_says_what_the_verifier_found_and_is_the_same_each_time() {
    let (workdir, run) = issued();
    let report = &workdir.ok(&format!("verify {run} --receipt r.jwt --json")).lines()[0];
    let claims = &workdir.ok("receipt check r.jwt --log game.jsonl --json").each("claims")[0];
    for name in ["run", "players", "events", "head", "outcome", "scores", "verdict", "accepted_at"]
    {
        assert!(!claims[name].is_null() && claims[name] == report[name], "{name}");
    }
    workdir.ok("simulate autobattler --runs 1");
    assert_eq!(workdir.ok(&format!("receipt issue {}", &run[..12])).out, workdir.read("r.jwt"));
    assert_eq!(workdir.run("receipt issue 0123456789abcdef").exit, 2);
}

#[test]
fn checking_offline_makes_no_journal() {
    let (issuer, _) = issued();
    let workdir = Workdir::new();
    for name in ["game.jsonl", "r.jwt", "keys.json"] {
        workdir.write(name, issuer.read(name));
    }
    let token = String::from_utf8(workdir.read("r.jwt")).unwrap();
    workdir.ok("receipt check r.jwt --keys keys.json --log game.jsonl");
    workdir.ok(&format!("receipt check {} --keys keys.json", token.trim()));
    assert_eq!(workdir.pipe("receipt check - --keys keys.json", token.as_bytes()).exit, 0);
    workdir.ok("verify game.jsonl --receipt r.jwt --keys keys.json");
    assert!(workdir.run("receipt check r.jwt").err.contains("--keys"));
    assert!(!workdir.path(".reprise").exists());
}

#[test]
fn a_receipt_fails_for_any_other_log() {
    let (workdir, _) = issued();
    let log = game(&["h2e2", "h9g7"]);
    let prefix: String = log.split_inclusive('\n').take(3).collect();
    for (other, verdict, code) in [
        (log.replace("black", "white"), "unauthorized", "receipt_mismatch"),
        (game(&["b2e2", "h9g7"]), "unauthorized", "receipt_mismatch"),
        (game(&["h2e2"]), "unauthorized", "receipt_mismatch"),
        (log.replace("0-1", "1-0"), "false_claim", "log_fails"),
        (prefix, "incomplete", "log_fails"),
    ] {
        workdir.write("other.jsonl", &other);
        assert_eq!(refusal(&workdir, "receipt check r.jwt --log other.jsonl"), (1, code.into()));
        let ran = workdir.run("verify other.jsonl --receipt r.jwt --keys keys.json --json");
        assert_eq!((ran.exit, ran.each("verdict")), (1, vec![verdict.into()]), "{other}");
    }
    workdir.write("two.jsonl", log + &game(&["h2e2"]));
    assert_eq!(workdir.run("receipt check r.jwt --log two.jsonl").exit, 2);
}

#[test]
fn a_batch_is_matched_to_its_receipts_by_run() {
    let workdir = Workdir::new();
    let runs = workdir.ok("simulate autobattler --runs 3 --json").each("run");
    let [first, _, last] = [0, 1, 2].map(|at| runs[at].as_str().unwrap());
    workdir.ok(&format!("receipt issue {last} {first} --out r.jwt"));
    assert_eq!(workdir.ok("receipt check r.jwt --json").each("valid"), [true, true]);
    let verdicts = workdir.run("verify --all --receipt r.jwt --json").each("verdict");
    assert_eq!(verdicts, ["verified", "unauthorized", "verified"]);
}

#[test]
fn a_strangers_receipt_is_false_and_junk_is_unreadable() {
    let (workdir, _) = issued();
    let (stranger, _) = issued();
    workdir.write("theirs.jwt", stranger.read("r.jwt"));
    for line in ["receipt check theirs.jwt", "verify game.jsonl --receipt theirs.jwt"] {
        assert_eq!(refusal(&workdir, line), (1, "unknown_key".into()));
    }
    for junk in [&b""[..], b"a.b.c", b"\xff\0", &vec![b' '; 2 << 20]] {
        workdir.write("junk", junk);
        assert_eq!(workdir.run("receipt check junk").exit, 3);
        assert_eq!(workdir.run("receipt check r.jwt --keys junk").exit, 3);
        assert_eq!(workdir.run("verify game.jsonl --receipt junk").exit, 3);
    }
}

#[test]
fn old_receipts_check_after_a_rotation() {
    let (workdir, run) = issued();
    workdir.write("both.json", workdir.ok("receipt rotate").out);
    let keys = &workdir.ok("receipt keys --json").each("keys")[0];
    assert_eq!([&keys[0]["current"], &keys[1]["current"]], [false, true]);
    workdir.ok(&format!("receipt issue {run} --out new.jwt"));
    for (at, file) in ["r.jwt", "new.jwt"].iter().enumerate() {
        assert_eq!(
            workdir.ok(&format!("receipt check {file} --json")).each("kid")[0],
            keys[at]["kid"]
        );
        workdir.ok(&format!("receipt check {file} --keys both.json"));
    }
    assert_eq!(
        refusal(&workdir, "receipt check new.jwt --keys keys.json"),
        (1, "unknown_key".into())
    );
}

#[test]
fn a_restored_journal_checks_the_receipts_of_its_own_history() {
    let (workdir, _) = issued();
    workdir.ok("journal backup --out backup");
    let later = workdir.ok("simulate xiangqi --runs 1 --json").each("run");
    workdir.ok(&format!("receipt issue {} --out later.jwt", later[0].as_str().unwrap()));
    workdir.ok("--journal new journal restore backup");
    workdir.ok("--journal new receipt check r.jwt --log game.jsonl");

    let lost = "--journal new receipt check later.jwt";
    assert_eq!(refusal(&workdir, lost), (1, "not_in_journal".into()));
    workdir.ok("--journal new simulate autobattler --runs 1");
    assert_eq!(
        refusal(&workdir, lost),
        (1, "not_in_journal".into()),
        "another commit has its number"
    );
}

#[cfg(unix)]
#[test]
fn the_private_key_is_its_owners_alone_and_in_no_backup() {
    use std::os::unix::fs::PermissionsExt;

    const KEY: &str = ".reprise/receipt-key";
    let (workdir, _) = issued();
    assert_eq!(workdir.path(KEY).metadata().unwrap().permissions().mode() & 0o777, 0o600);
    let secret = *workdir.read(KEY).first_chunk().unwrap();
    workdir.ok("journal backup --out backup");
    let holds = |bytes: [u8; 32]| workdir.read("backup").windows(32).any(|it| it == bytes);
    assert!(holds(SigningKey::from_seed(&secret).public().to_bytes()));
    assert!(!holds(secret));
}

/// Signs the claims of `r.jwt` with the journal's own key, after replacing some of them.
fn sign_with_changes(workdir: &Workdir, changes: &Value) -> String {
    let mut claims =
        workdir.run("receipt check r.jwt --keys keys.json --json").each("claims").remove(0);
    for (name, value) in changes.as_object().unwrap() {
        claims[name] = value.clone();
    }
    let key = SigningKey::from_seed(workdir.read(".reprise/receipt-key").first_chunk().unwrap());
    receipt::sign(&serde_json::from_value(claims).unwrap(), &key).unwrap()
}

#[test]
fn every_claim_is_compared_with_the_journals_run() {
    let (workdir, _) = issued();
    let other_run = workdir.ok("simulate duel --json").each("run").remove(0);
    let later = workdir.ok("journal check --json").lines().remove(0);
    let hash = "12".repeat(32);
    let changes = json!({
        "players": ["red", "mallory"], "ruleset": "duel", "rules_version": 2, "content": hash,
        "events": 9, "head": hash, "outcome": {"result": "1/2-1/2", "reason": "agreement"},
        "scores": [7, 7], "challenge": "daily", "iat": 1, "accepted_at": "2001-01-01T00:00:00.000Z",
        "verdict": "stated", "assurance": "refereed",
        "journal": {"commit": later["commits"], "head": later["head"]},
    });
    let changes = changes.as_object().unwrap();
    let true_claims = workdir.ok("receipt check r.jwt --json").each("claims").remove(0);
    let names = true_claims.as_object().unwrap().keys();
    let untested: Vec<_> = names.filter(|name| !changes.contains_key(*name)).collect();
    assert_eq!(untested, ["receipt", "run"]);

    let message_for = |changes: Value| {
        workdir.write("false.jwt", sign_with_changes(&workdir, &changes));
        let ran = workdir.run("receipt check false.jwt --json");
        assert_eq!((ran.exit, ran.each("code")), (1, vec![json!("receipt_mismatch")]), "{changes}");
        assert_eq!(workdir.run("verify game.jsonl --receipt false.jwt").exit, 1, "{changes}");
        ran.each("message")[0].as_str().unwrap().to_owned()
    };
    for (name, value) in changes {
        let message = message_for(json!({name: value}));
        let difference = format!("`{name}` is {value} in the receipt and {}", true_claims[name]);
        assert!(message.contains(&difference) && !message.contains(';'), "{message}");
    }
    let message = message_for(json!({"run": other_run}));
    assert!(message.contains("`players`") && message.contains("`ruleset`"), "{message}");

    workdir.write("false.jwt", sign_with_changes(&workdir, &json!({"run": hash})));
    assert_eq!(refusal(&workdir, "receipt check false.jwt"), (1, "not_in_journal".into()));
}

#[test]
fn the_scores_in_an_old_receipt_of_a_stated_run_are_compared_with_the_stored_ones() {
    let workdir = Workdir::new();
    let record = include_bytes!("../../../fixtures/xiangqi-record.pgn");
    let registry = Registry::builtin().unwrap();
    workdir.write("record.pgn", record);
    workdir.ok("export record.pgn --format rpl --out record.rpl");
    let log =
        Entry::binary(workdir.read("record.rpl")).read(&registry).unwrap().into_log().unwrap();

    // This is the verdict that release 0.1 stored for the record.
    let verdict = json!({"verdict": "stated", "assurance": "replayed", "scores": [2, 0]});
    let journal = Journal::open_or_create(workdir.path(".reprise")).unwrap();
    let run = log.header.id();
    let log = reprise::log::SealedLog::check(log).unwrap();
    journal.accept(&[(log, serde_json::from_value(verdict).unwrap())]).unwrap().remove(0).unwrap();
    drop(journal);
    workdir.ok(&format!("receipt issue {run} --out r.jwt"));
    workdir.write("keys.json", workdir.ok("receipt keys").out);

    let code = |scores: [i64; 2]| {
        workdir.write("old.jwt", sign_with_changes(&workdir, &json!({"scores": scores})));
        workdir.run("receipt check old.jwt --log record.rpl --json").each("code").remove(0)
    };
    assert_eq!(code([2, 0]), Value::Null);
    assert_eq!(code([0, 2]), "receipt_mismatch");
}

#[test]
fn a_run_whose_rules_are_missing_confirms_no_receipt() {
    let (workdir, _) = issued();
    let registry = Registry::builtin().unwrap();
    let second = registry.latest("duel").unwrap().clone().with_version(99);
    let log = Simulation::new(&second, Seed([1; 32])).play(0).unwrap();
    let journal = Journal::open(workdir.path(".reprise")).unwrap();
    journal.import(std::slice::from_ref(&log)).unwrap().remove(0).unwrap();
    let service_side = LocalJournal::new(journal, registry.with(second));
    let (_, token) = service_side.receipt(log.header.id().to_string()).unwrap();
    drop(service_side);

    assert_eq!(refusal(&workdir, &format!("receipt check {token}")), (3, "unconfirmed".into()));
    workdir.ok(&format!("receipt check {token} --keys keys.json"));
}

/// The `kid` of each key in a JWKS that a command prints.
fn kids(workdir: &Workdir, line: &str) -> Vec<String> {
    let keys = workdir.ok(&format!("{line} --json")).each("keys").remove(0);
    let keys = keys.as_array().unwrap();
    assert_eq!(keys.last().unwrap()["current"], true);
    keys.iter().map(|key| key["kid"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn revoking_the_current_key_leaves_a_new_one_that_signs_the_same_claims() {
    let (workdir, run) = issued();
    let claims = workdir.ok("receipt check r.jwt --json").each("claims");
    let leaked = kids(&workdir, "receipt keys").remove(0);
    let leaked_file = workdir.read(".reprise/receipt-key");

    let left = kids(&workdir, &format!("receipt revoke {leaked}"));
    assert!(left.len() == 1 && left[0] != leaked);
    assert_eq!(
        kids(&workdir, &format!("receipt revoke {leaked}")),
        left,
        "a repeat changes nothing"
    );
    workdir.write("keys.json", workdir.ok("receipt keys").out);
    for line in ["receipt check r.jwt", "verify game.jsonl --receipt r.jwt"] {
        assert_eq!(refusal(&workdir, line), (1, "revoked_key".into()));
        assert_eq!(
            refusal(&workdir, &format!("{line} --keys keys.json")),
            (1, "unknown_key".into())
        );
    }
    workdir.ok(&format!("receipt issue {run} --out new.jwt"));
    assert_eq!(workdir.ok("receipt check new.jwt --json").each("claims"), claims);
    workdir.ok("receipt check new.jwt --keys keys.json");

    // The revoked key does not sign again, even if its file is put back.
    workdir.write(".reprise/receipt-key", leaked_file);
    workdir.ok(&format!("receipt issue {run} --out third.jwt"));
    workdir.ok("receipt check third.jwt");
    assert!(!kids(&workdir, "receipt keys").contains(&leaked));
}

#[test]
fn revoking_an_old_key_touches_no_other_and_lasts_through_a_restore_and_a_salvage() {
    let (workdir, run) = issued();
    let both = kids(&workdir, "receipt rotate");
    workdir.ok(&format!("receipt issue {run} --out new.jwt"));
    assert_eq!(kids(&workdir, &format!("receipt revoke {}", both[0])), both[1..]);

    workdir.ok("journal backup --out backup");
    workdir.ok("--journal restored journal restore backup");
    workdir.ok("journal salvage --out salvaged");
    for folder in [".reprise", "restored", "salvaged"] {
        let check = format!("--journal {folder} receipt check");
        assert_eq!(refusal(&workdir, &format!("{check} r.jwt")), (1, "revoked_key".into()));
        workdir.ok(&format!("{check} new.jwt"));
        assert_eq!(kids(&workdir, &format!("--journal {folder} receipt keys"))[0], both[1]);
    }
}

#[test]
fn revoking_an_unknown_key_is_an_error_and_changes_nothing() {
    let (workdir, _) = issued();
    let head = workdir.ok("journal check --json").each("head");
    for kid in ["nokey", "-hV_starts-with-a-hyphen", "--starts-with-two"] {
        let ran = workdir.run(&format!("receipt revoke {kid}"));
        assert!(
            ran.exit == 2 && ran.err.contains(&format!("no key with the id {kid:?}")),
            "{ran:?}"
        );
    }
    assert_eq!(workdir.ok("journal check --json").each("head"), head);
}
