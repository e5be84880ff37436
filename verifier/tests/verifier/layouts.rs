//! Text logs that are indented, in arrays or in UTF-16: the same verdicts, and no new way to pass.

use std::io::{self, Read};

use reprise_verifier::Verdict::{self, *};
use reprise_verifier::input::{self, Entry};
use reprise_verifier::verify;
use serde_json::{Value, json};

use crate::counter::{add, header, honest, record};
use crate::{REGISTRY, as_text, report, reports, short_logs, verdicts};

fn records(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// One a line, indented, a compact array, an indented array, and an array of one a line.
fn layouts(text: &str) -> [String; 5] {
    let all = records(text);
    [
        text.to_owned(),
        all.iter().map(|record| format!("{record:#}\n")).collect(),
        format!("{}\n", json!(all)),
        format!("{:#}\n", json!(all)),
        format!("[\n{}\n]\n", text.trim_end().replace('\n', ",\n")),
    ]
}

/// With one byte order mark.
fn utf16(text: &str, order: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{}", text.trim_start_matches('\u{feff}'))
        .encode_utf16()
        .flat_map(order)
        .collect()
}

#[test]
fn every_layout_in_every_encoding_gives_the_same_report() {
    for text in short_logs().map(|log| as_text(&log)) {
        let clean = json!(report(&text));
        assert_eq!(clean["verdict"], "verified");
        for laid in layouts(&text) {
            let marked = format!("\u{feff}{}", laid.replace('\n', "\r\n"));
            assert_eq!(json!(report(laid.replace('\n', "\r"))), clean);
            for saved in [&laid, &marked] {
                let wide = [u16::to_le_bytes, u16::to_be_bytes].map(|order| utf16(saved, order));
                for file in wide.iter().map(Vec::as_slice).chain([saved.as_bytes()]) {
                    assert_eq!(json!(report(file)), clean, "{saved:.80}");
                }
            }
        }
    }
}

#[test]
fn characters_of_two_units_survive_any_place_in_a_stream() {
    let mut header = header();
    header.labels.insert("reprise".into(), "🐉".repeat(1000));
    let text = as_text(&record(header, [add(0, 3), add(1, 3), add(0, 3)]));
    for laid in layouts(&text) {
        for lead in ["", " "] {
            let file = utf16(&format!("{lead}{}", laid.repeat(20)), u16::to_le_bytes);
            assert_eq!(verdicts(file), [Verified; 20]);
        }
    }
    // In a log without hashes, only the reader can notice a damaged character, which would otherwise change a
    // player's name.
    let bare = text.lines().next().unwrap();
    let mut halved = utf16(bare, u16::to_le_bytes);
    assert_eq!(verdicts(&halved), [Incomplete]);
    let dragon = 2 * (1 + bare.find('🐉').unwrap());
    halved.drain(dragon..dragon + 2);
    assert_eq!(verdicts(halved), [Malformed]);
}

#[test]
fn an_array_may_hold_several_logs_or_arrays() {
    let log = records(&as_text(&honest()));
    for all in [json!([&log[..]; 300].concat()), json!(vec![&log; 300])] {
        assert_eq!(verdicts(all.to_string()), [Verified; 300]);
        assert_eq!(verdicts(format!("{all:#}")), [Verified; 300]);
    }
}

#[test]
fn nothing_in_an_array_goes_unjudged() {
    let log = records(&as_text(&honest()));
    let with = |extra: Value| json!([&log[..], &[extra]].concat());
    let cases: [(Value, &[Verdict]); 6] = [
        (with(log[4].clone()), &[Tampered]),
        (with(json!(7)), &[Verified, Malformed]),
        (with(json!({"note": 1})), &[Verified, Malformed]),
        (json!([log, [], log]), &[Verified, Malformed, Verified]),
        (json!([log[..2], log[2..]]), &[Incomplete, Malformed]),
        (json!({"log": log}), &[Malformed]),
    ];
    for (file, expected) in cases {
        assert_eq!(verdicts(file.to_string()), expected, "{file}");
        assert_eq!(verdicts(format!("{file:#}")), expected, "{file:#}");
    }
    assert_eq!(verdicts(format!("{}]", json!(log))), [Verified, Malformed]);
    let open = reports(format!("\n[{}", json!(log)));
    assert_eq!(open[1].message.as_deref(), Some("line 2: the array that begins here has no `]`"));
}

#[test]
fn a_cut_file_never_passes_and_leaves_its_neighbours_alone() {
    for whole in layouts(&as_text(&honest())) {
        let sealed = whole.rfind('}').unwrap() + 1;
        for cut in 1..whole.len() - 1 {
            let alone = verdicts(&whole[..cut]);
            assert!(!alone.last().unwrap().passes(), "{}", &whole[..cut]);
            assert!(cut >= sealed || !alone.contains(&Verified), "{}", &whole[..cut]);
            let found = verdicts([&whole, &whole[..cut], &whole].concat());
            let passed = found.iter().filter(|it| it.passes()).count();
            assert_eq!(passed, 2 + usize::from(cut >= sealed), "{}: {found:?}", &whole[..cut]);
            assert!(found.len() > passed, "{}", &whole[..cut]);
        }
    }
}

#[test]
fn a_log_damaged_at_any_byte_leaves_its_neighbours_alone() {
    for whole in layouts(&as_text(&honest())) {
        for place in whole.find('{').unwrap()..=whole.rfind('}').unwrap() {
            for byte in *b"\"{}[]\\x" {
                let mut bad = whole.clone().into_bytes();
                if std::mem::replace(&mut bad[place], byte) == byte {
                    continue;
                }
                let found = verdicts([whole.as_bytes(), &bad, whole.as_bytes()].concat());
                let shown = String::from_utf8_lossy(&bad);
                let [Verified, middle @ .., Verified] = &found[..] else {
                    panic!("{shown}: {found:?}")
                };
                assert!(middle.iter().any(|it| !it.passes()), "{shown}: {found:?}");
            }
        }
    }
}

#[test]
fn a_message_names_the_true_line_here_and_at_a_worker() {
    let laid = &layouts(&as_text(&honest()))[3];
    let bad = laid.replace(r#""by": 1,"#, "\"by\": 1,\n\"by\": 0,");
    let file = format!("{laid}{bad}");
    let line = file.lines().position(|line| line == "\"by\": 0,").unwrap() + 1;
    let expected = format!("line {}: the key `by` is repeated at line {line} column 4", line - 2);
    let file = utf16(&file, u16::to_le_bytes);
    let entry = input::split(&file[..], &REGISTRY).nth(1).unwrap().unwrap();
    let sent = Entry::placed(entry.bytes(), &entry.place(), &REGISTRY).unwrap();
    for entry in [entry, sent] {
        assert_eq!(verify(&entry, &REGISTRY).report.message.as_ref(), Some(&expected));
    }
}

#[test]
fn an_endless_record_is_refused_without_waiting_for_its_end() {
    for (start, filler) in
        [(r#"[{"reprise":1,"a":""#, b'x'), (r#"{"a":"#, b'['), (r#"{"a":"#, b' ')]
    {
        let stream = start.as_bytes().chain(io::repeat(filler));
        let entry = input::split(stream, &REGISTRY).next().unwrap().unwrap();
        assert_eq!(verify(&entry, &REGISTRY).report.code.as_deref(), Some("limit"));
    }
}

#[test]
fn a_record_has_at_most_two_mebibytes_with_its_indentation() {
    let text = as_text(&honest());
    let padded = |length: usize| {
        let room = length - text.find('\n').unwrap();
        report(text.replacen(',', &format!(",{}", "\n".repeat(room)), 1))
    };
    assert_eq!(padded(2 << 20).verdict, Verified);
    assert_eq!(padded((2 << 20) + 1).code.as_deref(), Some("limit"));
}

#[test]
fn nested_false_starts_in_text_cost_no_more_than_their_size() {
    let file = "{\"a\":\n".repeat(1_000_000) + "x\n" + &as_text(&honest());
    assert_eq!(verdicts(file), [Malformed, Verified]);
}
