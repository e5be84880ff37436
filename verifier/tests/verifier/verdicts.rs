//! Each verdict, and the order in which they are reached.

use reprise_core::log::{Action, Event, Forfeit, ForfeitReason, Log, binary};
use reprise_core::{Actor, Hash};
use reprise_verifier::Verdict::{self, *};
use reprise_verifier::{input, verify};
use serde_json::json;

use crate::counter::{add, honest};
use crate::{REGISTRY, as_text, report, reseal};

type Finding = (Verdict, Option<u32>, &'static str);

fn finding(file: impl AsRef<[u8]>) -> Finding {
    let report = report(file);
    (report.verdict, report.at, report.code.unwrap_or_default().leak())
}

fn edited(edit: impl FnOnce(&mut Log)) -> Log {
    let mut log = honest();
    edit(&mut log);
    log
}

/// The finding on an edited log whose chain is recomputed.
fn forged(edit: impl FnOnce(&mut Log)) -> Finding {
    finding(binary::write(&reseal(edited(edit))))
}

const BARE: &str = r#"{"reprise":1,"ruleset":"counter","rules_version":1,"seed":"000102030405060708090a0b0c0d0e0f101112131415161718191a1b1c1d1e1f","players":["ann","bob"],"setup":{"target":9}}
{"by":0,"command":{"add":3}}
{"by":1,"command":{"add":3}}
{"by":0,"command":{"add":3}}
{"claim":{"winner":0,"total":9}}
"#;

#[test]
fn an_honest_log_is_verified() {
    let log = honest();
    let report = report(binary::write(&honest()));
    assert_eq!((report.verdict, report.events, report.code), (Verified, Some(3), None));
    assert_eq!((report.run, report.head), (Some(log.header.id()), Some(log.head())));
    assert_eq!(report.outcome, Some(json!({"winner": 0, "total": 9})));
    assert_eq!(report.setup, Some(json!({"target": 9})));
}

#[test]
fn a_broken_chain_is_tampered_whatever_else_is_wrong() {
    let unsealed = |edit: fn(&mut Log)| finding(binary::write(&edited(edit)));
    assert_eq!(
        unsealed(|log| log.events[1].action = add(1, 9)),
        (Tampered, Some(2), "head_mismatch")
    );
    assert_eq!(unsealed(|log| log.header.players[0].push('e')), (Tampered, None, "head_mismatch"));
    assert_eq!(unsealed(|log| log.header.ruleset.push('x')), (Tampered, None, "head_mismatch"));
    assert_eq!(unsealed(|log| log.events.truncate(2)), (Tampered, None, "count_mismatch"));
    assert_eq!(report(binary::write(&edited(|log| log.header.players.reverse()))).outcome, None);
}

#[test]
fn what_this_build_lacks_is_no_cheat() {
    assert_eq!(forged(|log| log.header.ruleset.push('x')), (Unsupported, None, "unknown_ruleset"));
    assert_eq!(forged(|log| log.header.rules_version = 2), (Unsupported, None, "unknown_version"));
    assert_eq!(
        forged(|log| log.header.content = Hash([1; 32])),
        (Unsupported, None, "unknown_content")
    );
    let mut newer = binary::write(&honest());
    newer[binary::MAGIC.len()] = 2;
    assert_eq!(finding(newer), (Unsupported, None, "unknown_format"));
    assert_eq!(finding(r#"{"reprise":2,"new":[]}"#), (Unsupported, None, "unknown_format"));
    assert_eq!(finding(BARE.replace("counter", "countre")), (Unsupported, None, "unknown_ruleset"));
}

#[test]
fn the_rules_refuse_setups_and_commands() {
    assert_eq!(forged(|log| log.header.setup = vec![0]), (IllegalSetup, None, "bad_target"));
    assert_eq!(forged(|log| log.header.setup.push(0)), (IllegalSetup, None, "unreadable_setup"));
    assert_eq!(forged(|log| log.header.players.truncate(1)), (IllegalSetup, None, "player_count"));

    let second = |action: Action| forged(|log| log.events[1].action = action);
    let refused = |code| (IllegalCommand, Some(2), code);
    assert_eq!(second(add(1, 4)), refused("bad_amount"));
    assert_eq!(second(add(0, 3)), refused("out_of_turn"));
    assert_eq!(second(add(200, 3)), refused("unknown_player"));
    assert_eq!(
        second(Action::command(Actor::Player(1), &[0x80, 0, 3])),
        refused("unreadable_command")
    );
    let forfeit = Forfeit { player: 1, reason: ForfeitReason::Deadline };
    assert_eq!(second(Action::Forfeit(forfeit)), refused("no_custody"));

    let late = Event { action: add(1, 1), state: Hash([0; 32]) };
    assert_eq!(forged(|log| log.events.push(late)), (IllegalCommand, Some(4), "run_ended"));
}

#[test]
fn a_whole_chain_over_another_state_is_diverged() {
    assert_eq!(
        forged(|log| log.events[1].action = add(1, 2)),
        (Diverged, Some(2), "state_mismatch")
    );
}

#[test]
fn a_false_claim_names_its_fields_and_shows_the_true_outcome() {
    for (claim, fields) in [
        (r#"{"winner":1,"total":9}"#, &["winner"][..]),
        (r#"{"winner":1,"total":9000}"#, &["total", "winner"]),
        (r#"{"winner":"unknown field `x`","total":9}"#, &["winner"]),
        (r#"{"winner":0}"#, &["total"]),
        ("[0,9]", &[""]),
    ] {
        let report = report(BARE.replace(r#"{"winner":0,"total":9}"#, claim));
        assert_eq!(report.verdict, FalseClaim);
        assert_eq!(report.fields, fields);
        assert_eq!(report.outcome, Some(json!({"winner": 0, "total": 9})));
    }
    let padded = forged(|log| log.seal.as_mut().unwrap().claim.push(0));
    assert_eq!(padded, (FalseClaim, None, "claim_mismatch"));
}

#[test]
fn a_claim_with_an_unknown_field_is_unreadable_and_not_false() {
    for claim in [
        r#"{"winner":0,"totl":9}"#,
        r#"{"winner":0,"total":9,"bonus":1}"#,
        r#"{"winner":0,"total":9000,"zest":1}"#,
        r#"{"zest":1,"winner":0,"total":9000}"#,
    ] {
        let report = report(BARE.replace(r#"{"winner":0,"total":9}"#, claim));
        assert_eq!((report.verdict, report.code.as_deref()), (Malformed, Some("bad_claim")));
    }
}

#[test]
fn a_log_that_stops_short_is_incomplete() {
    assert_eq!(forged(|log| log.events.truncate(2)), (Incomplete, None, "not_ended"));
    assert_eq!(
        finding(binary::write(&edited(|log| log.seal = None))),
        (Incomplete, None, "unsealed")
    );
    assert_eq!(finding(&BARE[..BARE.len() - 40]), (Incomplete, None, "cut"));
}

#[test]
fn a_panic_is_an_engine_fault_at_its_event() {
    let panic = Action::command(Actor::Player(1), &[2]);
    assert_eq!(forged(|log| log.events[1].action = panic), (EngineFault, Some(2), "panic"));
}

#[test]
fn a_text_log_without_hashes_gets_them_filled_in() {
    let entry = input::split(BARE.as_bytes(), &REGISTRY).next().unwrap().unwrap();
    assert_eq!(verify(&entry, &REGISTRY).into_storable_log().as_deref(), Some(&honest()));
}

#[test]
fn what_a_text_log_does_give_must_be_right() {
    let with = |key: &str, extra: &str| finding(BARE.replacen(key, &format!("{extra},{key}"), 1));
    let zeros = "0".repeat(64);
    assert_eq!(with(r#""claim""#, r#""events":3"#).0, Verified);
    assert_eq!(with(r#""claim""#, r#""events":4"#).0, Tampered);
    assert_eq!(
        with(r#""by":1"#, &format!(r#""state":"{zeros}""#)),
        (Diverged, Some(2), "state_mismatch")
    );
    assert_eq!(with(r#""seed""#, &format!(r#""content":"{zeros}""#)).0, Unsupported);
    let head = format!(r#""head":"{}""#, honest().head());
    assert_eq!(with(r#""claim""#, &head), (Malformed, None, "head_without_states"));
    assert_eq!(finding(as_text(&honest()).replace("ann", "eve")).0, Tampered);
}

#[test]
fn malformed_text_names_its_line_and_cause() {
    for (from, to, expected) in [
        (r#""by":1"#, r#""by":1,"by":0"#, "line 3: the key `by` is repeated"),
        (r#""by":1"#, r#""by":-1"#, "line 3: `by` is a player's index"),
        (r#""by":1"#, r#""by":1,"note":0"#, "line 3: note: unknown field `note`"),
        (
            r#"1,"command":{"add""#,
            r#"1,"command":{"sub""#,
            "line 3: command: unknown variant `sub`",
        ),
        (r#""target":9"#, r#""target":9,"mode":1"#, "line 1: setup: unknown field `mode`"),
        (r#""seed":"00"#, r#""seed":""#, "line 1: seed: expected 64 hex digits, found 62"),
        (r#""ann""#, r#""""#, "line 1: the header has an empty player name"),
    ] {
        let report = report(BARE.replace(from, to));
        assert_eq!(report.verdict, Malformed);
        let message = report.message.unwrap();
        assert!(message.starts_with(expected), "{message}");
    }
}
