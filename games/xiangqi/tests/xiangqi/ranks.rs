//! Ranks from 1 to 10. The SAN and the long algebraic are as pyffish writes them.

use crate::support::reading;

#[test]
fn a_record_that_names_rank_10_counts_from_1() {
    for record in [
        "h3e3 h10g8 e3e7 g8e7 e4e5 a10a9 e5e6 i10i9 e6d6 a9a10",
        "Che3 Hg8 Cxe7 Hxe7 Pe5 Ra9 Pe6 Rii9 Pd6 Ra10",
        "Ch3-e3 Hh10-g8 Ce3xe7 Hg8xe7 Pe4-e5 Ra10-a9 Pe5-e6 Ri10-i9 Pe6-d6 Ra9-a10",
    ] {
        assert_eq!(reading(record), "h2e2 h9g7 e2e6 g7e6 e3e4 a9a8 e4e5 i9i8 e5d5 a8a9: stated *");
    }
    assert!(reading("h3e3 h10g8 h0g2").contains("`h10g8` names rank 10 and `h0g2` names rank 0"));
}

#[test]
fn without_rank_0_or_10_the_legal_reading_is_taken() {
    for record in ["h3e3 b8e8 c4c5", "Che3 Cbe8 Pc5", "h2e2 b7e7 c3c4", "Che2 Cbe7 c4"] {
        assert_eq!(reading(record), "h2e2 b7e7 c3c4: stated *", "{record}");
    }
    assert_eq!(reading("h3e3 b8e8 c4c6"), "h2e2 b7e7 c3c5: illegal event 3 wrong_shape");
}

#[test]
fn what_is_plainly_iccs_or_xboard_is_never_shifted() {
    for record in ["C4-C5", "[Format \"ICCS\"] c4c5", "c5"] {
        assert!(reading(record).contains("illegal event 1"), "{record}");
    }
}

#[test]
fn two_legal_readings_are_told_apart_by_their_marks_or_refused() {
    let study = |moves: &str| reading(&format!("[FEN \"5k3/9/9/9/9/r8/9/9/9/R2K5 w\"] {moves}"));
    let refusal = study("Ra3");
    assert!(refusal.starts_with("[ambiguous_ranks]"), "{refusal}");
    assert!(refusal.contains("a0a3 if ranks run from 0 to 9, and a0a2 if"), "{refusal}");
    assert_eq!(study("Rxa4"), "a0a4: stated *");
    assert_eq!(study("Rxa5"), "a0a4: stated *");
    assert!(study("Ra3 Rxa3").starts_with("[ambiguous_ranks]"));
}
