//! Input at each limit passes, and input past it is refused by name.

use std::io::{self, Read};

use reprise_core::limits::{EVENTS, RUN_BYTES};
use reprise_core::log::binary::{self, MAGIC};
use reprise_core::log::{Action, Custody, Forfeit, ForfeitReason};
use reprise_verifier::Verdict::*;
use reprise_verifier::input::{self, Entry};
use reprise_verifier::verify;

use crate::counter::{add, header, honest, record, recorder, say};
use crate::{REGISTRY, as_text, report, reports, reseal, verdicts};

#[track_caller]
fn assert_past(file: impl AsRef<[u8]>, limit: &str) {
    let report = report(file);
    assert_eq!((report.verdict, report.code.as_deref()), (Malformed, Some("limit")));
    assert!(report.message.as_ref().unwrap().contains(limit), "{:?}", report.message);
}

#[test]
fn a_run_has_at_most_ten_thousand_events() {
    let talk = std::iter::repeat_n(say(0, b""), EVENTS - 3);
    let mut log = record(header(), talk.chain([add(0, 3), add(1, 3), add(0, 3)]));
    assert_eq!([report(binary::write(&log)).verdict, report(as_text(&log)).verdict], [Verified; 2]);
    log.events.insert(0, log.events[0].clone());
    let log = reseal(log);
    assert_past(binary::write(&log), "10000 events");
    assert_past(as_text(&log), "10000 events");
}

#[test]
fn in_custody_a_player_uses_only_their_share_and_a_forfeit_always_fits() {
    let mut header = header();
    header.custody = Some(Custody::Refereed);
    let mut recorder = recorder(header);
    let mut talk = |player, last: Action| {
        (1..4999).for_each(|_| recorder.record(say(player, b"")).unwrap());
        recorder.record(last).unwrap();
    };
    talk(0, add(0, 1));
    talk(1, add(1, 1));
    assert_eq!(recorder.record(say(0, b"")).unwrap_err().code, "event_limit");
    let by_referee = Action::command(reprise_core::Actor::Referee, &[0, 1]);
    recorder.record(by_referee.clone()).unwrap();
    assert_eq!(recorder.record(by_referee).unwrap_err().code, "event_limit");
    recorder
        .record(Action::Forfeit(Forfeit { player: 0, reason: ForfeitReason::EventLimit }))
        .unwrap();
    let report = report(binary::write(&recorder.finish()));
    assert_eq!((report.verdict, report.events), (Verified, Some(10_000)));
}

#[test]
fn a_name_has_at_most_256_bytes() {
    let named = |length| {
        let mut log = honest();
        log.header.players[0] = "a".repeat(length);
        reseal(log)
    };
    assert_eq!(verdicts(binary::write(&named(256))), [Verified]);
    assert_past(binary::write(&named(257)), "256 bytes in a name");
    assert_past(as_text(&named(257)), "256 bytes in a name");
}

#[test]
fn a_huge_length_or_a_deep_nest_is_refused() {
    assert_past([&MAGIC[..], &[1, 1, 0xff, 0xff, 0xff, 0xff, 0x0f]].concat(), "bytes in a record");
    assert_past(format!(r#"{{"reprise":1,"setup":{}"#, "[".repeat(100_000)), "32 levels");
    assert_past(
        format!(r#"{{"reprise":1,"setup":[{}0]}}"#, "[0],".repeat(50_000)),
        "100000 values",
    );
}

#[test]
fn a_message_does_not_quote_a_huge_word_whole() {
    let message =
        report(format!(r#"{{"reprise":1,"{}":0}}"#, "é".repeat(500_000))).message.unwrap();
    assert!(message.starts_with("line 1: ") && message.len() < 5000, "{}", message.len());
}

#[test]
fn reading_goes_on_after_a_run_that_is_too_large() {
    let mut large = honest();
    large.events[0].action = say(0, &[7; 60_000]);
    large.events = vec![large.events[0].clone(); 5 * RUN_BYTES / 2 / 60_000];
    let file = binary::write(&honest());
    let text = as_text(&honest());
    let endless_line =
        format!("{}\n{}\n{text}", text.lines().next().unwrap(), "x".repeat(RUN_BYTES + 9));
    let many_lines = text.replacen('\n', &"\n".repeat(RUN_BYTES), 1) + &text;
    for input in [[binary::write(&large), file].concat(), endless_line.into(), many_lines.into()] {
        let found = reports(input);
        assert_eq!(
            found.iter().map(|it| it.code.as_deref()).collect::<Vec<_>>(),
            [Some("limit"), None]
        );
    }
}

#[test]
fn a_stream_in_which_no_log_ends_is_refused_and_not_read_on() {
    let file = binary::write(&honest());
    let text = as_text(&honest());
    let open = text.clone() + r#"{"reprise":1,"a":""#;
    for start in [&file[..], open.as_bytes()] {
        let entries = input::split(start.chain(io::repeat(b'x')), &REGISTRY).map(Result::unwrap);
        let entries: Vec<_> = entries.collect();
        assert_eq!(verify(&entries[0], &REGISTRY).report.verdict, Verified);
        let last = entries.last().unwrap();
        let sent = Entry::placed(last.bytes(), &last.place(), &REGISTRY).unwrap();
        let report = verify(&sent, &REGISTRY).report;
        assert_eq!((report.verdict, report.code.as_deref()), (Malformed, Some("limit")));
        assert!(report.message.unwrap().ends_with("the rest of the input is not read"));
    }
}

#[test]
fn a_log_after_one_that_is_too_large_keeps_its_lines() {
    let text = as_text(&honest());
    let lines = RUN_BYTES / 8;
    let large = text.replacen('\n', &"\n{\"by\":0,\"x\":12}".repeat(lines), 1);
    let found = reports(format!("{large}{}", text.replacen("seed", "sede", 1)));
    let line = large.lines().count() + 1;
    assert_eq!((found.len(), found[0].code.as_deref()), (2, Some("limit")));
    assert!(found[1].message.as_ref().unwrap().starts_with(&format!("line {line}: ")), "{found:?}");
}

#[test]
fn a_stream_of_logs_may_have_any_length() {
    let spaced = as_text(&honest()) + &" ".repeat(RUN_BYTES);
    assert_eq!(verdicts(spaced.repeat(6)), [Verified; 6]);
}

#[test]
fn nested_false_starts_cost_no_more_than_their_size() {
    // Each false start of a log contains all the later ones, which would make a naive search quadratic.
    let start = [&MAGIC[..], &[1, 1, 0, 2, 11]].concat();
    assert_eq!(verdicts(start.repeat(100_000)), vec![Malformed; 100_000]);
}
