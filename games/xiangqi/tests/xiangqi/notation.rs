//! Chinese notation, WXF and SAN. Red's files 1 to 9 are `i` to `a`, and Black's are `a` to `i`.

use reprise_engine::log::{Malformed, UnverifiedLog};

use crate::support::{games, judge, moves_of};

const OPENING: &str = "rnbakabnr/9/1c5c1/p1p1p1p1p/9/9/P1P1P1P1P/1C5C1/9/RNBAKABNR w";

fn read(fen: &str, moves: &str) -> Result<UnverifiedLog, Malformed> {
    let [game] = games(format!("[FEN \"{fen}\"]\n{moves}")).try_into().unwrap();
    game
}

/// Checks that each of `words` is read as the legal move `expected`.
#[track_caller]
fn means(fen: &str, words: &str, expected: &str) {
    for word in words.split(' ') {
        let log = read(fen, &format!("1.{word}")).unwrap();
        assert_eq!(moves_of(&log), expected, "{word}");
        assert!(!judge(&log).starts_with("illegal"), "{word}");
    }
}

#[track_caller]
fn refused(fen: &str, words: &str, code: &str, cause: &str) {
    for word in words.split(' ') {
        let error = read(fen, word).unwrap_err();
        assert_eq!(error.code, code, "{error}");
        assert!(error.message.contains(&format!("move 1, `{word}`")), "{error}");
        assert!(error.message.contains(cause), "{error}");
    }
}

#[test]
fn every_notation_gives_the_same_run() {
    let iccs = read(OPENING, "h2e2 h9g7 h0g2 i9h9 c3c4 c9e7 f0e1 h7h3 e0f0 h3h5").unwrap();
    assert_eq!(judge(&iccs), "stated *");
    for moves in [
        "炮二平五 马８进７ 马二进三 车９平８ 兵七进一 象３进５ 仕四进五 炮８进４ 帅五平四 炮８退２",
        "砲二平五 馬8進7 傌二進三 俥9平8 卒七進一 相3進5 士四進五 包八進四 將5平4！ 包8退2",
        "1. C2=5 H8+7 2. H2+3 R9=8 3. P7+1 E3+5 4. A4+5 C8+4 5. K5=4 C8-2",
        "1.C2.5 n8+7 2.N2+3!? r9.8 3.P7+1 b3+5 4.A4+5 c8+4 5.K5.4 Ｃ８－２",
        "1. Che2 Hg7 2. Ng2 Rh9 3. c4 Ece7 4. Afe1 Ch7-h3 5. Kf0 Ch5",
    ] {
        assert_eq!(read(OPENING, moves).as_ref(), Ok(&iccs), "{moves}");
    }
}

#[test]
fn the_front_piece_is_nearer_the_enemy() {
    let red = "3k5/9/9/9/1R7/9/9/1R7/9/4K4 w";
    means(red, "前车平七 車前平七 前车八平七 +R=7 R+.7 ＋Ｒ＝７ Rc5", "b5c5");
    means(red, "后车进一 後車進一 -R+1 R-+1 R2b3", "b2b3");
    let black = "3k5/9/1n7/9/9/1n7/9/9/9/4K4 b";
    means(black, "前马进３ H++3", "b4c2");
    means(black, "後馬退１ H--1", "b7a9");
    means(black, "後馬進４ -H+4 H7d6", "b7d6");
}

#[test]
fn front_and_rear_may_be_left_out_when_one_reading_is_legal() {
    let chariots = "3k5/9/9/9/1R7/9/9/1R7/9/4K4 w";
    means(chariots, "车八进四 R8+4", "b5b9");
    refused(chariots, "车八进一 R8+1", "ambiguous_move", "b2b3 or b5b6");
    refused(chariots, "Rb3", "ambiguous_move", "b2b3 or b5b3");
    let guards = "5k3/9/9/9/9/2B6/9/3A5/9/2BAK4 w";
    means(guards, "仕六进五", "d0e1");
    means(guards, "仕六退五", "d2e1");
    means(guards, "相七退九", "c4a2");
    // The horse on e2 is pinned.
    means("3kr4/9/9/9/9/9/9/N3N4/9/4K4 w", "Hc3", "a2c3");
}

#[test]
fn three_pawns_on_a_file_are_front_middle_and_rear() {
    let red = "3k5/9/2P6/2P6/2P6/9/P8/9/9/4K4 w";
    means(red, "前兵平八 一兵平八 P+=8 +P.8 Pa.8 17=8 17.8", "c7b7");
    means(red, "中兵平八 二兵平八 中七平八 P==8 P..8 =P=8 Pb=8 2P=8 27.8!", "c6b6");
    means(red, "后兵平六 三兵平六 P-=6 Pc=6 37=6", "c5d5");
    means(red, "兵七进一", "c7c8");
    refused(red, "兵七平八", "ambiguous_move", "c5b5 or c6b6 or c7b7");
    refused(red, "四兵平八 47=8 前九进一", "impossible_move", "no pawn in that place");
    let black = "3k5/9/9/9/9/6p2/6p2/6p2/9/4K4 b";
    means(black, "前卒进１ 17+1", "g2g1");
    means(black, "中卒平８ 27=8", "g3h3");
    means(black, "後卒平６ 37=6", "g4f4");
}

#[test]
fn four_or_five_pawns_on_a_file_are_numbered_from_the_front() {
    let five = "P8/P2k5/P8/P8/P8/9/9/9/9/4K4 w";
    means(five, "一兵平八 前兵平八 19=8", "a9b9");
    means(five, "二兵平八 29=8", "a8b8");
    means(five, "三兵平八 中兵平八 Pc=8", "a7b7");
    means(five, "四兵平八 Pd=8 49=8", "a6b6");
    means(five, "五兵平八 后兵平八 Pe=8 59=8", "a5b5");
    refused("9/P2k5/P8/P8/P8/9/9/9/9/4K4 w", "中兵平八", "impossible_move", "no pawn");
}

#[test]
fn pawns_doubled_on_two_files_are_named_by_file_or_counted_from_the_right() {
    // Red's file 4 is `f` and file 6 is `d`. The single pawn on `h` is not counted.
    let red = "5k3/9/3P5/3P1P1P1/5P3/9/9/9/9/4K4 w";
    means(
        red,
        "一兵平五 前四平五 前兵四平五 兵前四平五 P+4=5 p+4.5 Pa4=5 Pa=5 14=5 +4=5 4+=5",
        "f6e6",
    );
    means(red, "二兵平五 后四平五 二兵四平五 P-4=5 Pb=5 24=5 -4=5", "f5e5");
    means(red, "三兵平五 前六平五 Pc=5 16=5", "d7e7");
    means(red, "四兵平五 後兵六平五 Pd=5 26=5", "d6e6");
    means(red, "前兵平七", "d7c7");
    means(red, "兵二进一", "h6h7");
    refused(red, "前兵平五 +P=5", "ambiguous_move", "f6e6 or d7e7");
    // Black's right is the `a` side: three pawns on file 3, and two on file 7.
    let black = "3k5/9/9/9/9/2p3p2/2p3p2/2p6/9/4K4 b";
    means(black, "一卒平２ 前３平２ 13=2", "c2b2");
    means(black, "二卒平２ 中卒平２ 23=2", "c3b3");
    means(black, "三卒平４ 后３平４ 33=4", "c4d4");
    means(black, "四卒进１ 前７进１ Pd+1 17+1", "g3g2");
    means(black, "五卒平８ 后７平８ Pe=8 27=8", "g4h4");
}

#[test]
fn a_bare_square_in_san_is_a_step_forward_if_there_is_one() {
    let pawns = "5k3/9/9/1P7/2P6/9/9/9/9/4K4 w";
    means(pawns, "c6 cc6", "c5c6");
    means(pawns, "bc6 Pbc6", "b6c6");
    means(pawns, "a6", "b6a6");
    refused(pawns, "Pc6", "ambiguous_move", "c5c6 or b6c6");
}

#[test]
fn a_word_that_is_both_iccs_and_san_follows_the_other_moves() {
    let both = "5k3/9/9/9/9/2B1R4/9/9/9/2BK5 w";
    assert_eq!(moves_of(&read(both, "E4e2 Kf8").unwrap()), "c4e2 f9f8");
    assert_eq!(moves_of(&read(both, "E4e2 f9f8").unwrap()), "e4e2 f9f8");
    refused(both, "E4e2", "ambiguous_move", "c4e2 or e4e2");
}

#[test]
fn an_illegal_move_goes_to_the_verifier_with_its_place() {
    for (moves, verdict, place) in [
        (
            "7. 炮二平五\n车１进４ 8. 马二进三",
            "2 path_blocked",
            "line 3: Black's move 7, `车１进４`",
        ),
        ("C2=5 H8+7 H2+4", "3 leg_blocked", "line 2: Red's move 2, `H2+4`"),
        ("兵七平六", "1 pawn_sideways", "line 2: Red's move 1, `兵七平六`"),
        ("Hd1", "1 leg_blocked", "line 2: Red's move 1, `Hd1`"),
        ("Re5", "1 wrong_shape", "line 2: Red's move 1, `Re5`, is not legal as a0e5 or i0e5"),
    ] {
        let log = read(OPENING, moves).unwrap();
        assert_eq!(judge(&log), format!("illegal event {verdict}"));
        let event = verdict[..1].parse().ok();
        assert_eq!(log.cite(event, "why".into()), format!("{place}: why"));
        assert_eq!(log.cite(None, "why".into()), "why");
    }
    let ladder = "4k4/R8/9/9/9/9/9/9/9/1R1K5 w";
    assert_eq!(judge(&read(ladder, "车八进九 将５进１").unwrap()), "illegal event 2 run_ended");
    assert_eq!(judge(&read("4k4/9/9/9/9/9/9/9/9/9", "C2=5").unwrap()), "illegal setup king_count");
}

#[test]
fn a_move_that_names_no_squares_says_why() {
    refused(OPENING, "炮三平五 C3=5", "impossible_move", "Red has no cannon on file 3");
    refused(OPENING, "前炮平五", "impossible_move", "no cannon in that place");
    refused(OPENING, "车一退一 R1-1", "impossible_move", "the chariot on i0 has no such square");
    refused(OPENING, "马二进五", "impossible_move", "the horse on h0 has no such square");
    refused(OPENING, "Cae2", "impossible_move", "Red has no such cannon");
    refused(OPENING, "炮二平 炮十平五 一车平五 C2=0 Z2=5 Qe2 Cj2 xe2", "bad_move", "is not ICCS");
}
