//! Records in GBK and Big5.

use encoding_rs::{BIG5, Encoding, GBK, UTF_8};
use reprise_engine::Seed;

use crate::support::{games, judge, moves_of, ruleset};

fn encoded(text: &str, encoding: &'static Encoding) -> Vec<u8> {
    let (bytes, _, lossy) = encoding.encode(text);
    assert!(!lossy, "{text}");
    bytes.into_owned()
}

/// Checks that `text` in this encoding is detected, and gives the same `count` games as in UTF-8.
#[track_caller]
fn check(text: &str, encoding: &'static Encoding, count: usize) {
    let bytes = encoded(text, encoding);
    assert!(ruleset().notation().unwrap().detect(&bytes), "{text}");
    assert_eq!(games(&bytes), games(text), "{text}");
    assert_eq!(games(&bytes).len(), count, "{text}");
}

#[test]
fn a_few_chinese_moves_show_the_encoding() {
    for encoding in [GBK, BIG5] {
        check("[Red \"胡榮華\"]\n1. 炮二平五　馬８進７ 1-0\n歡迎\n包八平五 *", encoding, 2);
        check("炮二平五 馬８進７", encoding, 1);
        check("[Event \"全國象棋個人賽\"]\n1. Ｃ２＝５ Ｈ８＋７", encoding, 1);
        check("1. 炮二平五 馬８進７ 黑勝\n兵七進一 和棋", encoding, 2);
        check("1…… 炮８平５", encoding, 1);
        let error = games(encoded("1. 炮二平五 馬８進", encoding)).remove(0).unwrap_err();
        let guess = format!("the encoding was guessed to be {}", encoding.name());
        assert!(error.message.contains("`馬８進`") && error.message.contains(&guess), "{error}");
    }
    check("[Red \"许银川\"]\n1. 炮二平五 马８进７", GBK, 1);
}

#[test]
fn with_ascii_moves_the_tags_show_it() {
    check("[Event \"全国象棋个人赛\"]\n[Red \"许银川\"]\n1. h2e2", GBK, 1);
    check("[Event \"全國象棋個人賽\"]\n[Red \"許銀川\"]\n1. h2e2", BIG5, 1);
}

#[test]
fn a_second_byte_is_never_punctuation() {
    for (encoding, lead) in [(GBK, 0xb0), (BIG5, 0xb3)] {
        for trail in *b"{}[]\\" {
            let pair = [lead, trail];
            let (it, _) = encoding.decode_without_bom_handling(&pair);
            assert_eq!(it.chars().count(), 1);
            let text = format!(
                "{{{it} 1-0 h2e2}} 1. 炮二平五 ({it}) {{{it}\n1. 好}} 馬８進７ 1-0 {it}\n\n\
                 1. 兵七進一 *\n[Event \"全國象棋個人賽\"] [Red \"{it}\"] [Black \"{it}{it}\"]\n1. 兵三進一 {{{it}}}"
            );
            check(&text, encoding, 3);
            let moves: Vec<_> = games(&text).into_iter().map(|it| moves_of(&it.unwrap())).collect();
            assert_eq!(moves, ["h2e2 h9g7", "c3c4", "g3g4"]);
        }
    }
}

#[test]
fn joined_files_may_differ() {
    let game = "[Red \"胡榮華\"]\n1. 炮二平五 馬８進７\n";
    let parts =
        [encoded(game, BIG5), encoded(game, GBK), encoded(&format!("\u{feff}{game}"), UTF_8)];
    assert_eq!(games(parts.concat()), games(game.repeat(3)));
    for untagged in ["{中局好}\n1. 兵七進一", "\u{feff}{中局}\n1. 兵七進一"] {
        let joined = [&encoded(game, GBK), untagged.as_bytes()].concat();
        assert_eq!(games(joined), games(game.to_owned() + untagged));
    }
}

#[test]
fn western_names_are_read_and_stray_bytes_in_a_comment_do_not_matter() {
    let only = |file: &[u8]| games(file).remove(0);
    let western = only(b"[Red \"Jos\xe9\"] [Black \"Bj\xf6rn M\xfcller\"] h2e2").unwrap();
    assert_eq!(western.header.players, ["José", "Björn Müller"]);
    let latin = only(b"h2e2 {caf\xe9} h9g7 h0g2 {fine} i9h9").unwrap();
    assert_eq!(moves_of(&latin), "h2e2 h9g7 h0g2 i9h9");
    let two = only(b"1. Che2 {caf\xe9} 1-0\n1. c4 *");
    assert!(two.is_err(), "the second game must not vanish: {two:?}");
    let cut =
        only(&["炮二平五 {好".as_bytes(), b"\xe6} ", "馬８進７".as_bytes()].concat()).unwrap();
    assert_eq!(moves_of(&cut), "h2e2 h9g7");
}

#[test]
fn any_bytes_get_an_answer() {
    let text =
        "[Red \"許\"]|{|}|(|)|1.|25.6|炮二平五|馬８進７|前兵進一|Che2|A7e8|c4|1-0| | | |\n|　";
    let mut parts: Vec<Vec<u8>> = vec![vec![0xb3], vec![0xff], vec![0x89]];
    for encoding in [UTF_8, GBK, BIG5] {
        parts.extend(text.split('|').map(|part| encoded(part, encoding)));
    }
    for case in 0..3000 {
        let mut random = Seed([3; 32]).stream("bytes", case);
        let file: Vec<u8> =
            (0..case % 24).flat_map(|_| random.pick(&parts).unwrap().clone()).collect();
        for game in games(&file) {
            match game {
                Ok(log) => assert_ne!(judge(&log), "false claim", "{file:?}"),
                Err(error) => assert!(error.message.starts_with("line "), "{file:?}"),
            }
        }
    }
}
