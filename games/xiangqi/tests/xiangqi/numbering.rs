//! Move numbers, and records that lack a move.

use crate::support::reading;

const BLACK_FIRST: &str =
    "[FEN \"rnbakabnr/9/1c5c1/p1p1p1p1p/9/9/P1P1P1P1P/1C2C4/9/RNBAKABNR b\"] ";
const GAME: [&str; 3] = [
    "炮二平五 马８进７ 马二进三 车９平８ 兵七进一 卒７进１ 马八进七 马２进３",
    "C2=5 h8+7 H2+3 r9=8 P7+1 p7+1 H8+7 h2+3",
    "h2e2 h9g7 h0g2 i9h9 c3c4 g6g5 b0c2 b9c7",
];

/// A layout with the moves of `game` in place of the letters `a` to `h`.
fn laid_out(layout: &str, game: &str) -> String {
    let moves: Vec<_> = game.split(' ').collect();
    let fill = |character: char| match character {
        'a'..='h' => moves[character as usize - 'a' as usize].to_owned(),
        other => other.to_string(),
    };
    layout.chars().map(fill).collect()
}

#[test]
fn every_honest_numbering_is_read() {
    let red_first = [
        "a b c d e f",
        "1. a b 2. c d 3. e f",
        "1 a b 2 c d 3 e f",
        "1. a 1... b 2. c 2. ... d 3. e 3…f",
        "1. a 1. b 2. c 2. d 3. e 3. f",
        "21. a b 22. c d 23. e f",
        "0. a b 1. c d 2. e f",
        "1. a b c d 3. e f",
        "a b 2. c d 3. e f 4. *",
        "1. a b 7. c d 3. e f",
        "1. a b 2. c d 2. e f",
        "1. a (1... b) b 2. c {x} 2... d (2... f 3. e) 3. e f",
    ];
    let black_first = [
        "1... b 2. c d 3. e f",
        "1. b 2. c d 3. e f",
        "13. …… b 14. c d 15. e f",
        "1. ... b 1. c d 2. e f",
        "1. b c 2. d e 3. f",
        "1... b c 2. d e 3. f",
    ];
    let capitals = GAME[1].to_uppercase();
    for game in GAME.into_iter().chain([&*capitals]) {
        for layout in red_first {
            let record = laid_out(layout, game);
            assert_eq!(reading(&record), "h2e2 h9g7 h0g2 i9h9 c3c4 g6g5: stated *", "{record}");
        }
        for layout in black_first {
            let record = BLACK_FIRST.to_owned() + &laid_out(layout, game);
            assert_eq!(reading(&record), "h9g7 h0g2 i9h9 c3c4 g6g5: stated *", "{record}");
        }
    }
}

#[test]
fn single_moves_may_be_numbered_unless_they_could_all_be_reds() {
    let singly = |layout: &str, game: &str| reading(&laid_out(layout, game));
    for game in GAME {
        assert_eq!(singly("1. a 2. b 3. c", game), "h2e2 h9g7 h0g2: stated *");
    }
    let capitals = GAME[1].to_uppercase();
    assert!(singly("1. a 2. b 3. c", &capitals).starts_with("[missing_move]"));
    let long = "1. a 2. b 3. c 4. d 5. e 6. f 7. g 8. h";
    assert_eq!(singly(long, GAME[1]), reading(GAME[2]));
    assert!(singly(long, &capitals).starts_with("[missing_move]"));
    let reds = "1. 炮二平五 2. 马二进三 3. 兵七进一 4. 兵三进一 5. 马八进七 6. 车一进一 7. 车九进一 8. 仕四进五";
    for one_side in [reds, "1... H8+7", "1... h2e2 2... h9g7"] {
        assert!(reading(one_side).starts_with("[missing_move]"), "{one_side}");
    }
}

#[test]
fn a_missing_move_is_named() {
    for game in GAME {
        for (layout, missing) in [
            ("1. a 2. c d 3. e f 1-0", "Black's move 1"),
            ("1. a 2. c", "Black's move 1"),
            ("1. a b 2. c 3. e f", "Black's move 2"),
            ("1. a b 2. d 3. e f", "Red's move 2"),
            ("1. a 1... b 2... d 3. e", "Red's move 2"),
            ("1. a b 2. ... d", "Red's move 2"),
            ("1. a 1. b 2. c 3. e 3. f", "Black's move 2"),
            ("1... b 2. c d", "Red's move 1"),
            ("1. b 2. c d", "Red's move 1"),
            ("1. a b 3. e f 4. g h", "Red's move 2"),
        ] {
            let read = reading(&laid_out(layout, game));
            let expected = format!("[missing_move] line 1: {missing} is missing");
            assert!(read.starts_with(&expected), "{layout} in {game}: {read}");
        }
    }
}

#[test]
fn no_single_move_can_be_dropped_where_the_spelling_tells_the_colours() {
    for game in &GAME[..2] {
        for (start, layout) in [
            ("", "1. a b 2. c d 3. e f 4. g h"),
            ("", "a b c d e f g h"),
            (BLACK_FIRST, "1. b 2. c d 3. e f 4. g h"),
            (BLACK_FIRST, "1. b c 2. d e 3. f g 4. h"),
        ] {
            // Without its last move a record is only shorter.
            for dropped in ('a'..='g').filter(|&letter| layout.contains(letter)) {
                let record = start.to_owned() + &laid_out(&layout.replace(dropped, ""), game);
                assert!(reading(&record).starts_with("[missing_move]"), "{record}");
            }
        }
    }
}

#[test]
fn a_move_too_many_is_refused_and_an_illegal_one_stays_illegal() {
    assert!(reading("1. C2=5 H8+7 H2+3 2. H2+3 R9=8").contains("one is too many"));
    assert!(reading("1. h2e2 h0g2 2. c3c4").contains("illegal event 2"));
}
