//! Files of many logs: each gets its verdict, whatever is wrong with its neighbours.

use std::io::{self, Read};

use reprise_core::log::binary::{self, MAGIC};
use reprise_verifier::Verdict::*;
use reprise_verifier::input;

use crate::counter::{add, header, honest, record, say};
use crate::{REGISTRY, as_text, reports, verdicts};

#[test]
fn a_log_cut_at_any_byte_leaves_its_neighbours_alone() {
    for (whole, shortest) in [(binary::write(&honest()), 1), (as_text(&honest()).into_bytes(), 1)] {
        for cut in shortest..whole.len() - 1 {
            let found = verdicts([&whole, &whole[..cut], &whole].concat());
            assert!(
                matches!(found[..], [Verified, Incomplete | Malformed, Verified]),
                "{cut}: {found:?}"
            );
        }
    }
}

#[test]
fn a_log_changed_at_any_byte_leaves_its_neighbours_alone() {
    let whole = binary::write(&honest());
    for place in 0..whole.len() {
        for change in [0x01, 0x40, 0x80, 0x8b] {
            let mut bad = whole.clone();
            bad[place] ^= change;
            let found = verdicts([&whole[..], &bad, &whole].concat());
            let [Verified, middle @ .., Verified] = &found[..] else {
                panic!("{place}: {found:?}")
            };
            assert!(
                !middle.is_empty() && middle.iter().all(|it| !it.passes()),
                "{place}: {found:?}"
            );
        }
    }
}

#[test]
fn the_magic_may_stand_inside_a_log() {
    let mut header = header();
    header.seed.0[..8].copy_from_slice(MAGIC);
    let inner = binary::write(&honest());
    let outer = binary::write(&record(header, [say(0, &inner), add(0, 3), add(1, 3), add(0, 3)]));
    assert_eq!(verdicts(&outer), [Verified]);
    assert_eq!(verdicts([&outer[..], &outer, &inner].concat()), [Verified; 3]);
}

#[test]
fn junk_between_logs_gets_a_verdict_with_its_place() {
    let file = binary::write(&honest());
    let text = as_text(&honest());
    let found = reports([b"junk", &file[..], b"more junk", &file].concat());
    assert_eq!(
        found.iter().map(|it| it.verdict).collect::<Vec<_>>(),
        [Malformed, Verified].repeat(2)
    );
    assert_eq!(found[2].message, Some(format!("byte {}: no log begins here", 4 + file.len())));

    let found = reports(format!("junk\n{text}\nmore junk\n{text}"));
    assert_eq!(
        found.iter().map(|it| it.verdict).collect::<Vec<_>>(),
        [Malformed, Verified].repeat(2)
    );
    assert!(found[2].message.as_ref().unwrap().starts_with("line 8: "));
}

#[test]
fn text_is_read_as_editors_save_it() {
    let text = as_text(&honest());
    let saved = format!("\u{feff}\r\n{}", text.trim_end().replace('\n', "\r\n\r\n"));
    assert_eq!(verdicts(&saved), [Verified]);
    assert_eq!(verdicts(format!("{}{text}", text.trim_end())), [Verified; 2]);
    let reordered =
        text.replace(r#""reprise":1,"ruleset":"counter""#, r#""ruleset":"counter","reprise":1"#);
    assert_eq!(verdicts(format!("\u{feff}{}", reordered.trim_end()).repeat(2)), [Verified; 2]);
}

#[test]
fn a_label_may_look_like_a_header_or_a_seal() {
    let mut header = header();
    header
        .labels
        .extend([("reprise".into(), r#"{"reprise":1}"#.into()), ("claim".into(), String::new())]);
    assert_eq!(verdicts(as_text(&record(header, [add(0, 3), add(1, 3), add(0, 3)]))), [Verified]);
}

#[test]
fn empty_input_has_a_verdict() {
    assert_eq!(verdicts(""), [Malformed]);
    assert_eq!(verdicts(" \n\n"), [Malformed]);
}

#[test]
fn logs_come_one_by_one_from_an_endless_stream() {
    struct Endless(std::iter::Cycle<std::vec::IntoIter<u8>>);
    impl Read for Endless {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            buffer.iter_mut().zip(&mut self.0).for_each(|(to, from)| *to = from);
            Ok(buffer.len())
        }
    }
    for file in [binary::write(&honest()), as_text(&honest()).into_bytes()] {
        let entries = input::split(Endless(file.clone().into_iter().cycle()), &REGISTRY);
        let sizes: Vec<_> = entries.take(1000).map(|entry| entry.unwrap().size()).collect();
        assert_eq!(sizes, [file.len(); 1000]);
    }
}

#[test]
fn a_read_error_is_the_last_item() {
    struct Broken;
    impl Read for Broken {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            Err(io::Error::other("gone"))
        }
    }
    let file = binary::write(&honest()).repeat(1000);
    let items: Vec<_> = input::split((&file[..]).chain(Broken), &REGISTRY).collect();
    assert_eq!(items.iter().position(Result::is_err), Some(items.len() - 1));
}
