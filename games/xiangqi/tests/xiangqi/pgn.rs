//! Reading PGN.

use std::io::{self, BufReader, Read};

use reprise_engine::log::{Malformed, UnverifiedLog};
use reprise_engine::{Actor, Part, Seed, limits};
use serde_json::json;

use crate::support::{games, judge, moves_of, ruleset};

/// `b0b9` mates.
const LADDER: &str = "[FEN \"4k4/R8/9/9/9/9/9/9/9/1R1K5 w\"]\n";

fn only(file: impl AsRef<[u8]>) -> Result<UnverifiedLog, Malformed> {
    let [game] = games(file).try_into().unwrap();
    game
}

/// Checks each game's moves and verdict, or else its error's code and line.
#[track_caller]
fn check(file: &str, expected: &[&str]) {
    let describe = |game: Result<UnverifiedLog, Malformed>| match game {
        Ok(unverified) => format!("{}: {}", moves_of(&unverified), judge(&unverified)),
        Err(error) => format!("{} on {}", error.code, error.message.split(':').next().unwrap()),
    };
    assert_eq!(games(file).into_iter().map(describe).collect::<Vec<_>>(), expected);
}

#[test]
fn tags_become_labels_and_players() {
    let file = "\u{feff}[Red \"胡 \\\"A\\\" \\\\\"] [Site \"\"]\r\n[Event \"The \"Big\" {Cup\"]\r\n\
                \r\n[Path \"C:\\\"]\r\n\r\n1. H2-E2 h9g7 1-0\r\n";
    let unverified = only(file).unwrap();
    assert_eq!(unverified.header.players, ["胡 \"A\" \\", "black"]);
    let labels =
        json!({"Event": "The \"Big\" {Cup", "Path": "C:\\", "Red": "胡 \"A\" \\", "Site": ""});
    assert_eq!(json!(unverified.header.labels), labels);
    assert_eq!(
        ruleset().to_json(Part::Setup, &unverified.header.setup),
        Ok(json!({"record": true}))
    );
    let actors: Vec<_> = unverified.events.iter().map(|step| step.action.by()).collect();
    assert_eq!(actors, [Actor::Player(0), Actor::Player(1), Actor::Referee]);
    assert!(unverified.events.iter().all(|step| step.state.is_none()));
    assert_eq!(unverified.seal.map(|seal| (seal.events, seal.head)), Some((None, None)));
    assert_eq!(only("[White \"w\"][Black \"b\"]").unwrap().header.players, ["w", "b"]);
    assert_eq!(only("h2e2").unwrap().header.players, ["red", "black"]);
}

#[test]
fn comments_variations_and_marks_are_passed_over() {
    let file = "% escape\n{first}1.h2e2!?{two\n\n[Red \"x\"] (\n1. a0a1 0-1}h9g7$1 ; c3c4 {\n\
                (\n1. ...b9c7 (1... 炮８平５ 1-0) {)} 2. h0g2) 2 h0g2+ ! 2...i9h9 *";
    check(file, &["h2e2 h9g7 h0g2 i9h9: stated *"]);
}

#[test]
fn games_are_told_apart_with_or_without_tags_and_results() {
    let first = "h2e2 h9g7: stated *";
    let second = "c3c4: stated *";
    check("[Event \"a\"]\n1. h2e2 h9g7\n[Event \"b\"]\n1. c3c4", &[first, second]);
    check("1. h2e2 h9g7 * 1. c3c4 *", &[first, second]);
    check("h2e2 h9g7 *\nc3c4", &[first, second]);
    check("1. h2e2 h9g7\n1. c3c4\n\n1. h2e2\n1... h9g7", &[first, second, first]);
    check(
        "1. h2e2 h9g7 *\nMore (free) at [our site] 1. 2.\n\u{feff}[A \"b\"] c3c4",
        &[first, second],
    );
    check("[Event \"a\"]\n\n[Event \"b\"]\n\n1. c3c4", &[": stated *", second]);
    check("1. h2e2 h9g7 * 2. h0g2 a9a0", &[first, "h0g2 a9a0: illegal event 2 path_blocked"]);
    check(" \r\n\n", &[]);
}

#[test]
fn black_may_move_first() {
    let fen = "[FEN \"3k5/9/9/9/9/9/9/9/9/4K4 b\"]\n";
    for moves in ["1. d9d8 2. e0e1", "1... d9d8 2. e0e1", "1. ... d9d8\n1. e0e1"] {
        check(&format!("{fen}{moves}"), &["d9d8 e0e1: stated *"]);
    }
}

#[test]
fn a_result_is_stated_in_the_tag_or_the_text() {
    check("[Result \"0-1\"] h2e2", &["h2e2: stated 0-1"]);
    check("[Result \"0-1\"] h2e2 *", &["h2e2: stated 0-1"]);
    check("[Result \"*\"] h2e2 1/2-1/2", &["h2e2: stated 1/2-1/2"]);
    check("[Result \"\"] h2e2", &["h2e2: stated *"]);
    check("[Result \"0-1\"]\nh2e2 1-0", &["bad_result on line 2"]);
    check("[Result \"2-0\"]\nh2e2", &["bad_result on line 1"]);
}

#[test]
fn the_board_outranks_the_stated_result() {
    for (rest, expected) in [
        ("b0b9", "b0b9: verified 1-0"),
        ("b0b9# 1-0", "b0b9: verified 1-0"),
        ("b0b9 0-1", "b0b9: false claim"),
        ("b0b9 1/2-1/2", "b0b9: false claim"),
        ("b0b9 e9e8 1-0", "b0b9 e9e8: illegal event 2 run_ended"),
        ("b0c1 1-0", "b0c1: illegal event 1 wrong_shape"),
    ] {
        check(&format!("{LADDER}{rest}"), &[expected]);
    }
    check("[FEN \"3k5/9/9/9/9/9/9/9/9/9\"] h2e2", &["h2e2: illegal setup king_count"]);
}

#[test]
fn the_run_id_follows_the_game_and_not_its_layout() {
    let id = |file: &str| only(file).unwrap().header.id();
    assert_eq!(id("1. h2e2 h9g7"), id("H2-E2 {fine}\r\nH9-G7 *"));
    for other in ["1. h2e2 b9c7", "1. h2e2", "1. h2e2 h9g7 1-0", "[A \"b\"] 1. h2e2 h9g7"] {
        assert_ne!(id("1. h2e2 h9g7"), id(other), "{other}");
    }
}

#[test]
fn a_bad_game_names_its_line_and_the_file_goes_on() {
    for (bad, expected) in [
        ("1. h2e2\nh9j7 2. h0g2", "bad_move on line 6"),
        ("1. h2e2 {fine}\n{never closed\nh9g7", "unclosed_comment on line 6"),
        ("1. h2e2 (h2d2\n(c3c4) h9g7", "unbalanced_variation on line 5"),
        ("1. h2e2 ) h9g7", "unbalanced_variation on line 5"),
        ("[Red \"cut\n1. h2e2", "bad_tag on line 5"),
        ("[Red \"a\"]\n[Red \"b\"]\n1. h2e2", "bad_tag on line 6"),
        ("1. 炮三平五", "impossible_move on line 5"),
    ] {
        let file = format!("\n1. c3c4\n\n[Event \"bad\"]\n{bad}\n\n[Event \"good\"]\n1. g3g4");
        check(&file, &["c3c4: stated *", expected, "g3g4: stated *"]);
    }
    check("{only a comment}", &["no_game on line 1"]);
}

#[test]
fn every_empty_line_is_counted() {
    for end in ["\n", "\r", "\r\n"] {
        let gap = end.repeat(10_000);
        let file = format!("{gap}1. h2e2{gap}zzz{gap}[Event \"b\"]{end}1. c3c4 zzz{gap}");
        check(&file, &["bad_move on line 20001", "bad_move on line 30002"]);
    }
}

#[test]
fn a_limit_is_named() {
    let tags = |count| (0..count).map(|n| format!("[T{n} \"\"]\n")).collect::<String>();
    let shuffle = "a0a1 a9a8 a1a0 a8a9\n".repeat(limits::EVENTS / 4);
    assert_eq!(judge(&only(tags(64) + "*").unwrap()), "stated *");
    assert_eq!(judge(&only(&shuffle[..shuffle.len() - 5]).unwrap()), "stated *");
    for (file, words) in [
        (tags(65), "line 65: the tag `T64` is past the limit of 64 tags"),
        (format!("[Site \"{}\"]", "x".repeat(4097)), "`Site` is past the limit of 4096 bytes"),
        (format!("[Red \"{}\"]", "x".repeat(257)), "`Red` is past the limit of 256 bytes"),
        (shuffle, "limit of 10000 events"),
    ] {
        let error = only(file).unwrap_err();
        assert!(error.code == "limit" && error.message.contains(words), "{error}");
    }
}

#[test]
fn a_huge_game_is_not_held_and_the_file_goes_on() {
    let ruleset = ruleset();
    let pgn = ruleset.notation().unwrap();
    let filler = io::repeat(b'x').take(2 * limits::RUN_BYTES as u64);
    let input = b"1. h2e2 {".chain(filler).chain(&b"}\n[Event \"next\"]\n1. c3c4"[..]);
    let pieces: Vec<_> = pgn.split(Box::new(BufReader::new(input))).map(Result::unwrap).collect();
    assert_eq!((pieces.len(), pieces[0].bytes.len()), (2, limits::RUN_BYTES + 1));
    assert_eq!(pgn.read(&pieces[0]).unwrap_err().code, "limit");
    assert_eq!((pieces[1].start, moves_of(&pgn.read(&pieces[1]).unwrap())), (2, "c3c4".into()));
}

#[test]
fn only_a_record_is_detected() {
    let ruleset = ruleset();
    let detect = |text: &str| ruleset.notation().unwrap().detect(text.as_bytes());
    for text in ["\u{feff}\r\n[Event \"a\"]", "{note}\n1. H2-E2", "h2e2 h9g7", "1. 炮二平五"] {
        assert!(detect(text), "{text}");
    }
    let json = ["{\"reprise\":1}\nh2e2", " { \"by\": \"} h2e2\"}", "[{\"a\":1}]", "[\"a\"]", "{}"];
    let prose = ["", "Play h2e2.", "1. Buy milk", "[package]\nname = \"a\"", "[see here](url)"];
    for text in json.into_iter().chain(prose) {
        assert!(!detect(text), "{text}");
    }
}

#[test]
fn splitting_loses_nothing_and_any_text_gets_an_answer() {
    let parts = "[Event \"a\"]|[|]|\"|\\|{|}|(|)|;|1.|1|.|h2e2|h9g7|1-0|*|$|?|炮| |\n|\n\n|\r\n";
    let parts: Vec<&str> = parts.split('|').collect();
    let ruleset = ruleset();
    let pgn = ruleset.notation().unwrap();
    let ink = |bytes: &[u8]| String::from_utf8_lossy(bytes).split_whitespace().collect::<String>();
    for case in 0..3000 {
        let mut random = Seed([2; 32]).stream("text", case);
        let file: String = (0..case % 40).map(|_| *random.pick(&parts).unwrap()).collect();
        let mut kept = String::new();
        for piece in pgn.split(Box::new(file.as_bytes())).map(Result::unwrap) {
            assert!(!piece.bytes.is_empty(), "{file:?}");
            kept += &ink(&piece.bytes);
            match pgn.read(&piece) {
                Ok(unverified) => assert_eq!(unverified.header.check(), Ok(()), "{file:?}"),
                Err(error) => assert!(error.message.starts_with("line "), "{file:?}"),
            }
        }
        assert_eq!(kept, ink(file.as_bytes()), "{file:?}");
    }
}

#[test]
fn nothing_that_may_be_a_move_or_a_game_is_passed_over() {
    let codes = |file: &[u8]| -> Vec<_> {
        games(file).iter().map(|game| game.as_ref().map_or_else(|it| it.code, |_| "read")).collect()
    };
    assert_eq!(codes(b"1. 7747 7062 1-0"), ["bad_move"]);
    assert_eq!(codes(b"1. h2e2 % a0a9\n1-0"), ["bad_move"]);
    assert_eq!(codes(b"[Result \"1-0\"]\n1. h2e2 h9g7 2."), ["cut_game"]);
    assert_eq!(codes(b"[section \"x\"]"), ["no_game"]);
    assert_eq!(codes(b"1. h2e2 1-0\n\x89RPL\r\n\x1a\n"), ["read", "mixed_forms"]);
    assert_eq!(codes(b"1. h2e2 1-0\n{\"reprise\":1}\n"), ["read", "mixed_forms"]);
    let unnumbered = "1. h2e2 1-0\n\n炮二平五 馬8進7 1-0";
    assert_eq!(codes(unnumbered.as_bytes()), ["read", "read"]);
    assert_eq!(codes("1. h2e2 1-0 2. 炮二平五".as_bytes()), ["read", "read"]);
    assert_eq!(codes(b"1. h2e2 1-0\nPrinted on a4 paper, 12-5"), ["read"]);
    let unplayed = b"[Event \"a\"]\n[Result \"1-0\"]\n\n[Red \"b\"]\n1. h2e2 *";
    assert_eq!(codes(unplayed), ["read", "read"]);
}

#[test]
fn a_game_with_heroes_is_not_written() {
    let header = crate::support::header(json!({"heroes": [null, "fankui"]}));
    let log = UnverifiedLog::new(header).into_log().unwrap();
    let error = ruleset().notation().unwrap().write(&log).unwrap_err();
    assert!(error.to_string().contains("only the classic game"), "{error}");
}

#[test]
fn a_lone_carriage_return_ends_a_line_and_another_game_is_refused() {
    let file =
        "[Event \"a\"]\r1. h2e2 ; c\rh9g7 1-0\r\r[Event \"b\"]\r[Variant \"chess\"]\r1. e4 *\r";
    let read = crate::support::games(file);
    assert_eq!(crate::support::moves_of(read[0].as_ref().unwrap()), "h2e2 h9g7");
    assert_eq!(read[1].as_ref().unwrap_err().code, "other_game");
}

#[test]
fn a_result_may_be_a_chinese_word() {
    for (words, result) in [
        ("红胜 紅勝 红先胜 红胜。 （红胜）", "1-0"),
        ("黑胜 黑勝 紅先負", "0-1"),
        ("和棋 和局", "1/2-1/2"),
    ] {
        for word in words.split(' ') {
            let expected = format!("h2e2: stated {result}");
            check(
                &format!("1. 炮二平五\n{word}\n欢迎\nh2e2 {word} {result}"),
                &[&expected, &expected],
            );
            check(&format!("[Result \"{word}\"] h2e2"), &[&expected]);
        }
    }
    check("[Result \"1-0\"] h2e2 黑胜", &["bad_result on line 1"]);
    check(&format!("{LADDER}b0b9 和棋"), &["b0b9: false claim"]);
}

#[test]
fn a_tag_value_needs_no_quotes() {
    let quoted = "[Opening \"Central cannon\"]\n[Red \"Ann Lee\"] [Result \"1-0\"]\n\nh2e2\n";
    let unquoted = quoted.replace('"', "");
    assert!(ruleset().notation().unwrap().detect(unquoted.as_bytes()));
    assert_eq!(games(unquoted.repeat(2)), games(quoted.repeat(2)));
    check("h2e2 [good move] h9g7", &["bad_tag on line 1"]);
}

#[test]
fn a_variant_that_only_contains_the_name_is_another_game() {
    for name in
        ["minixiangqi", "Mini Xiangqi", "xiangqihouse", "国际象棋", "Standard chess", "janggi"]
    {
        check(&format!("[Variant \"{name}\"] 1. Qe2"), &["other_game on line 1"]);
    }
    check("[Game \"Janggi\"] 1. h2e2", &["other_game on line 1"]);
    for name in ["", "xiangqi", "Xiang Qi", "Xiangqi (Chinese Chess)", "中國象棋", "From Position"]
    {
        check(&format!("[Variant \"{name}\"] h2e2"), &["h2e2: stated *"]);
    }
}
