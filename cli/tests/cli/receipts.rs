//! Receipts: issuing, checking, and keys.

use reprise_core::simulate::Simulation;
use reprise_core::{Registry, Seed};
use reprise_journal::Journal;
use reprise_service::access::{JournalAccess, LocalJournal};
use reprise_verifier::input::Entry;
use reprise_verifier::receipt::{self, SigningKey};
use serde_json::{Value, json};

use crate::{Desk, game};

/// A journal with `game.jsonl` in it, its receipt in `r.jwt` and its keys in `keys.json`; and the run.
fn issued() -> (Desk, String) {
    let desk = Desk::new();
    desk.write("game.jsonl", game(&["h2e2", "h9g7"]));
    let run = desk.ok("import game.jsonl --json").each("run")[0].as_str().unwrap().to_owned();
    desk.ok(&format!("receipt issue {run} --out r.jwt"));
    desk.write("keys.json", desk.ok("receipt keys").out);
    (desk, run)
}

/// The exit code and the `code` of a command with one line of output.
#[track_caller]
fn refusal(desk: &Desk, line: &str) -> (i32, String) {
    let ran = desk.run(&format!("{line} --json"));
    (ran.exit, ran.each("code")[0].as_str().unwrap().to_owned())
}

#[test]
fn a_receipt_says_what_the_verifier_found_and_is_the_same_each_time() {
    let (desk, run) = issued();
    let report = &desk.ok(&format!("verify {run} --receipt r.jwt --json")).lines()[0];
    let claims = &desk.ok("receipt check r.jwt --log game.jsonl --json").each("claims")[0];
    for name in ["run", "players", "events", "head", "outcome", "scores", "verdict", "accepted_at"]
    {
        assert!(!claims[name].is_null() && claims[name] == report[name], "{name}");
    }
    desk.ok("simulate autobattler --runs 1");
    assert_eq!(desk.ok(&format!("receipt issue {}", &run[..12])).out, desk.read("r.jwt"));
    assert_eq!(desk.run("receipt issue 0123456789abcdef").exit, 2);
}

#[test]
fn checking_offline_makes_no_journal() {
    let (issuer, _) = issued();
    let desk = Desk::new();
    for name in ["game.jsonl", "r.jwt", "keys.json"] {
        desk.write(name, issuer.read(name));
    }
    let token = String::from_utf8(desk.read("r.jwt")).unwrap();
    desk.ok("receipt check r.jwt --keys keys.json --log game.jsonl");
    desk.ok(&format!("receipt check {} --keys keys.json", token.trim()));
    assert_eq!(desk.pipe("receipt check - --keys keys.json", token.as_bytes()).exit, 0);
    desk.ok("verify game.jsonl --receipt r.jwt --keys keys.json");
    assert!(desk.run("receipt check r.jwt").err.contains("--keys"));
    assert!(!desk.path(".reprise").exists());
}

#[test]
fn a_receipt_fails_for_any_other_log() {
    let (desk, _) = issued();
    let log = game(&["h2e2", "h9g7"]);
    let prefix: String = log.split_inclusive('\n').take(3).collect();
    for (other, verdict, code) in [
        (log.replace("black", "white"), "unauthorized", "receipt_mismatch"),
        (game(&["b2e2", "h9g7"]), "unauthorized", "receipt_mismatch"),
        (game(&["h2e2"]), "unauthorized", "receipt_mismatch"),
        (log.replace("0-1", "1-0"), "false_claim", "log_fails"),
        (prefix, "incomplete", "log_fails"),
    ] {
        desk.write("other.jsonl", &other);
        assert_eq!(refusal(&desk, "receipt check r.jwt --log other.jsonl"), (1, code.into()));
        let ran = desk.run("verify other.jsonl --receipt r.jwt --keys keys.json --json");
        assert_eq!((ran.exit, ran.each("verdict")), (1, vec![verdict.into()]), "{other}");
    }
    desk.write("two.jsonl", log + &game(&["h2e2"]));
    assert_eq!(desk.run("receipt check r.jwt --log two.jsonl").exit, 2);
}

#[test]
fn a_batch_is_matched_to_its_receipts_by_run() {
    let desk = Desk::new();
    let runs = desk.ok("simulate autobattler --runs 3 --json").each("run");
    let [first, _, last] = [0, 1, 2].map(|at| runs[at].as_str().unwrap());
    desk.ok(&format!("receipt issue {last} {first} --out r.jwt"));
    assert_eq!(desk.ok("receipt check r.jwt --json").each("valid"), [true, true]);
    let verdicts = desk.run("verify --all --receipt r.jwt --json").each("verdict");
    assert_eq!(verdicts, ["verified", "unauthorized", "verified"]);
}

#[test]
fn a_strangers_receipt_is_false_and_junk_is_unreadable() {
    let (desk, _) = issued();
    let (stranger, _) = issued();
    desk.write("theirs.jwt", stranger.read("r.jwt"));
    for line in ["receipt check theirs.jwt", "verify game.jsonl --receipt theirs.jwt"] {
        assert_eq!(refusal(&desk, line), (1, "unknown_key".into()));
    }
    for junk in [&b""[..], b"a.b.c", b"\xff\0", &vec![b' '; 2 << 20]] {
        desk.write("junk", junk);
        assert_eq!(desk.run("receipt check junk").exit, 3);
        assert_eq!(desk.run("receipt check r.jwt --keys junk").exit, 3);
        assert_eq!(desk.run("verify game.jsonl --receipt junk").exit, 3);
    }
}

#[test]
fn old_receipts_check_after_a_rotation() {
    let (desk, run) = issued();
    desk.write("both.json", desk.ok("receipt rotate").out);
    let keys = &desk.ok("receipt keys --json").each("keys")[0];
    assert_eq!([&keys[0]["current"], &keys[1]["current"]], [false, true]);
    desk.ok(&format!("receipt issue {run} --out new.jwt"));
    for (at, file) in ["r.jwt", "new.jwt"].iter().enumerate() {
        assert_eq!(
            desk.ok(&format!("receipt check {file} --json")).each("kid")[0],
            keys[at]["kid"]
        );
        desk.ok(&format!("receipt check {file} --keys both.json"));
    }
    assert_eq!(refusal(&desk, "receipt check new.jwt --keys keys.json"), (1, "unknown_key".into()));
}

#[test]
fn a_restored_journal_checks_the_receipts_of_its_own_history() {
    let (desk, _) = issued();
    desk.ok("journal backup --out backup");
    let later = desk.ok("simulate xiangqi --runs 1 --json").each("run");
    desk.ok(&format!("receipt issue {} --out later.jwt", later[0].as_str().unwrap()));
    desk.ok("--journal new journal restore backup");
    desk.ok("--journal new receipt check r.jwt --log game.jsonl");

    let lost = "--journal new receipt check later.jwt";
    assert_eq!(refusal(&desk, lost), (1, "not_in_journal".into()));
    desk.ok("--journal new simulate autobattler --runs 1");
    assert_eq!(refusal(&desk, lost), (1, "not_in_journal".into()), "another commit has its number");
}

#[cfg(unix)]
#[test]
fn the_private_key_is_its_owners_alone_and_in_no_backup() {
    use std::os::unix::fs::PermissionsExt;

    const KEY: &str = ".reprise/receipt-key";
    let (desk, _) = issued();
    assert_eq!(desk.path(KEY).metadata().unwrap().permissions().mode() & 0o777, 0o600);
    let secret = *desk.read(KEY).first_chunk().unwrap();
    desk.ok("journal backup --out backup");
    let holds = |bytes: [u8; 32]| desk.read("backup").windows(32).any(|it| it == bytes);
    assert!(holds(SigningKey::from_seed(&secret).public().to_bytes()));
    assert!(!holds(secret));
}

/// Signs the claims of `r.jwt` with the journal's own key, after replacing some of them.
fn sign_with_changes(desk: &Desk, changes: &Value) -> String {
    let mut claims =
        desk.run("receipt check r.jwt --keys keys.json --json").each("claims").remove(0);
    for (name, value) in changes.as_object().unwrap() {
        claims[name] = value.clone();
    }
    let key = SigningKey::from_seed(desk.read(".reprise/receipt-key").first_chunk().unwrap());
    receipt::sign(&serde_json::from_value(claims).unwrap(), &key).unwrap()
}

#[test]
fn every_claim_is_compared_with_the_journals_run() {
    let (desk, _) = issued();
    let other_run = desk.ok("simulate duel --json").each("run").remove(0);
    let later = desk.ok("journal check --json").lines().remove(0);
    let hash = "12".repeat(32);
    let changes = json!({
        "players": ["red", "mallory"], "ruleset": "duel", "rules_version": 2, "content": hash,
        "events": 9, "head": hash, "outcome": {"result": "1/2-1/2", "reason": "agreement"},
        "scores": [7, 7], "challenge": "daily", "iat": 1, "accepted_at": "2001-01-01T00:00:00.000Z",
        "verdict": "stated", "assurance": "refereed",
        "journal": {"commit": later["commits"], "head": later["head"]},
    });
    let changes = changes.as_object().unwrap();
    let true_claims = desk.ok("receipt check r.jwt --json").each("claims").remove(0);
    let names = true_claims.as_object().unwrap().keys();
    let untested: Vec<_> = names.filter(|name| !changes.contains_key(*name)).collect();
    assert_eq!(untested, ["receipt", "run"]);

    let message_for = |changes: Value| {
        desk.write("false.jwt", sign_with_changes(&desk, &changes));
        let ran = desk.run("receipt check false.jwt --json");
        assert_eq!((ran.exit, ran.each("code")), (1, vec![json!("receipt_mismatch")]), "{changes}");
        assert_eq!(desk.run("verify game.jsonl --receipt false.jwt").exit, 1, "{changes}");
        ran.each("message")[0].as_str().unwrap().to_owned()
    };
    for (name, value) in changes {
        let message = message_for(json!({name: value}));
        let difference = format!("`{name}` is {value} in the receipt and {}", true_claims[name]);
        assert!(message.contains(&difference) && !message.contains(';'), "{message}");
    }
    let message = message_for(json!({"run": other_run}));
    assert!(message.contains("`players`") && message.contains("`ruleset`"), "{message}");

    desk.write("false.jwt", sign_with_changes(&desk, &json!({"run": hash})));
    assert_eq!(refusal(&desk, "receipt check false.jwt"), (1, "not_in_journal".into()));
}

#[test]
fn the_scores_in_an_old_receipt_of_a_stated_run_are_compared_with_the_stored_ones() {
    let desk = Desk::new();
    let record = include_bytes!("../../../fixtures/xiangqi-record.pgn");
    let registry = Registry::builtin().unwrap();
    desk.write("record.pgn", record);
    desk.ok("export record.pgn --format rpl --out record.rpl");
    let log = Entry::binary(desk.read("record.rpl")).read(&registry).unwrap().into_log().unwrap();

    // This is the verdict that release 0.1 stored for the record.
    let verdict = json!({"verdict": "stated", "assurance": "replayed", "scores": [2, 0]});
    let journal = Journal::open_or_create(desk.path(".reprise")).unwrap();
    let run = log.header.id();
    journal.accept(&[(log, serde_json::from_value(verdict).unwrap())]).unwrap().remove(0).unwrap();
    drop(journal);
    desk.ok(&format!("receipt issue {run} --out r.jwt"));
    desk.write("keys.json", desk.ok("receipt keys").out);

    let code = |scores: [i64; 2]| {
        desk.write("old.jwt", sign_with_changes(&desk, &json!({"scores": scores})));
        desk.run("receipt check old.jwt --log record.rpl --json").each("code").remove(0)
    };
    assert_eq!(code([2, 0]), Value::Null);
    assert_eq!(code([0, 2]), "receipt_mismatch");
}

#[test]
fn a_run_whose_rules_are_missing_confirms_no_receipt() {
    let (desk, _) = issued();
    let registry = Registry::builtin().unwrap();
    let second = registry.latest("duel").unwrap().clone().with_version(99);
    let log = Simulation::new(&second, Seed([1; 32])).play(0).unwrap();
    let journal = Journal::open(desk.path(".reprise")).unwrap();
    journal.import(std::slice::from_ref(&log)).unwrap().remove(0).unwrap();
    let service_side = LocalJournal::new(journal, registry.with(second));
    let (_, token) = service_side.receipt(log.header.id().to_string()).unwrap();
    drop(service_side);

    assert_eq!(refusal(&desk, &format!("receipt check {token}")), (3, "unconfirmed".into()));
    desk.ok(&format!("receipt check {token} --keys keys.json"));
}

/// The `kid` of each key in a JWKS that a command prints.
fn kids(desk: &Desk, line: &str) -> Vec<String> {
    let keys = desk.ok(&format!("{line} --json")).each("keys").remove(0);
    let keys = keys.as_array().unwrap();
    assert_eq!(keys.last().unwrap()["current"], true);
    keys.iter().map(|key| key["kid"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn revoking_the_current_key_leaves_a_new_one_that_signs_the_same_claims() {
    let (desk, run) = issued();
    let claims = desk.ok("receipt check r.jwt --json").each("claims");
    let leaked = kids(&desk, "receipt keys").remove(0);
    let leaked_file = desk.read(".reprise/receipt-key");

    let left = kids(&desk, &format!("receipt revoke {leaked}"));
    assert!(left.len() == 1 && left[0] != leaked);
    assert_eq!(kids(&desk, &format!("receipt revoke {leaked}")), left, "a repeat changes nothing");
    desk.write("keys.json", desk.ok("receipt keys").out);
    for line in ["receipt check r.jwt", "verify game.jsonl --receipt r.jwt"] {
        assert_eq!(refusal(&desk, line), (1, "revoked_key".into()));
        assert_eq!(refusal(&desk, &format!("{line} --keys keys.json")), (1, "unknown_key".into()));
    }
    desk.ok(&format!("receipt issue {run} --out new.jwt"));
    assert_eq!(desk.ok("receipt check new.jwt --json").each("claims"), claims);
    desk.ok("receipt check new.jwt --keys keys.json");

    // The revoked key does not sign again, even if its file is put back.
    desk.write(".reprise/receipt-key", leaked_file);
    desk.ok(&format!("receipt issue {run} --out third.jwt"));
    desk.ok("receipt check third.jwt");
    assert!(!kids(&desk, "receipt keys").contains(&leaked));
}

#[test]
fn revoking_an_old_key_touches_no_other_and_lasts_through_a_restore_and_a_salvage() {
    let (desk, run) = issued();
    let both = kids(&desk, "receipt rotate");
    desk.ok(&format!("receipt issue {run} --out new.jwt"));
    assert_eq!(kids(&desk, &format!("receipt revoke {}", both[0])), both[1..]);

    desk.ok("journal backup --out backup");
    desk.ok("--journal restored journal restore backup");
    desk.ok("journal salvage --out salvaged");
    for folder in [".reprise", "restored", "salvaged"] {
        let check = format!("--journal {folder} receipt check");
        assert_eq!(refusal(&desk, &format!("{check} r.jwt")), (1, "revoked_key".into()));
        desk.ok(&format!("{check} new.jwt"));
        assert_eq!(kids(&desk, &format!("--journal {folder} receipt keys"))[0], both[1]);
    }
}

#[test]
fn revoking_an_unknown_key_is_an_error_and_changes_nothing() {
    let (desk, _) = issued();
    let head = desk.ok("journal check --json").each("head");
    for kid in ["nokey", "-hV_starts-with-a-hyphen", "--starts-with-two"] {
        let ran = desk.run(&format!("receipt revoke {kid}"));
        assert!(
            ran.exit == 2 && ran.err.contains(&format!("no key with the id {kid:?}")),
            "{ran:?}"
        );
    }
    assert_eq!(desk.ok("journal check --json").each("head"), head);
}
