//! Perpetual chase.

use reprise_engine::Run;
use serde_json::json;

use crate::script::{play, scripts};
use crate::support::{header, ruleset};

/// The pieces, a cycle of moves, and pyffish 0.0.90's ruling once the cycle has been played twice.
const RULINGS: &[(&str, &str, &str)] = &[
    // A chariot chases an unprotected cannon.
    ("Kf0 kd9 Ra3 cb7", "a3b3 b7a7 b3a3 a7b7", "0-1"),
    // Black chases.
    ("Kf0 kd9 ri6 Ch2 b", "i6h6 h2i2 h6i6 i2h2", "1-0"),
    // The cannon is protected on both squares.
    ("Kf0 kd9 Ra3 cb7 ri7", "a3b3 b7a7 b3a3 a7b7", "1/2-1/2"),
    // The cannon is protected on one.
    ("Kf0 kd9 Ra3 cb7 rb9", "a3b3 b7a7 b3a3 a7b7", "1/2-1/2"),
    // The protector is pinned.
    ("Kf0 kd9 Ra3 cb7 rd7 Rd1", "a3b3 b7a7 b3a3 a7b7", "0-1"),
    // A cannon chases a protected chariot.
    ("Kf0 kd9 Ca1 Pa5 Pb5 rb7 ri7", "a1b1 b7a7 b1a1 a7b7", "0-1"),
    // A cannon attacks a protected cannon.
    ("Kf0 kd9 Ca1 Pa5 Pb5 cb7 ri7", "a1b1 b7a7 b1a1 a7b7", "1/2-1/2"),
    // Chariots offer an exchange.
    ("Kf0 kd9 Ra3 rb7", "a3b3 b7a7 b3a3 a7b7", "1/2-1/2"),
    // A pawn may chase.
    ("Kf0 kd9 Pa6 cb7", "a6b6 b7a7 b6a6 a7b7", "1/2-1/2"),
    // A king may chase.
    ("Ke1 kd9 cf2 Pa3", "e1f1 f2e2 f1e1 e2f2", "1/2-1/2"),
    // A pawn across the river may not be chased.
    ("Kf0 kd9 Ra1 pb4", "a1b1 b4a4 b1a1 a4b4", "0-1"),
    // Two pieces are attacked in turn.
    ("Kf0 kd9 Ra3 cb7 na7", "a3b3 d9d8 b3a3 d8d9", "1/2-1/2"),
    // Check and chase alternate.
    ("Kf0 kd9 Ra5 ca7", "a5d5 d9e9 d5a5 e9d9", "1/2-1/2"),
    // The screen of two cannons moves to and fro.
    ("Kf0 kd9 Ca1 Cb1 Pa5 rb7", "a5b5 b7a7 b5a5 a7b7", "0-1"),
    // A horse chases a protected chariot.
    ("Kf0 kd9 Nc3 rd6 rd8 Pa3", "c3e4 d6d5 e4c3 d5d6", "0-1"),
    // A chariot slides along its line of attack.
    ("Kf0 kd9 Ra3 ca7", "a3a4 a7a8 a4a3 a8a7", "1/2-1/2"),
    // A horse protects both squares.
    ("Kf0 kd9 Ra5 cb7 nd6", "a5a7 b7b5 a7a5 b5b7", "1/2-1/2"),
    // The same horse stands between the kings.
    ("Kd0 kd9 Ra5 cb7 nd6", "a5a7 b7b5 a7a5 b5b7", "0-1"),
    // A chariot pins each protector in turn.
    ("Kf0 kd9 Re1 Pc4 cc5 nd7 ne6", "e1d1 d9e9 d1e1 e9d9", "0-1"),
    // Each horse in turn could capture with a discovered check.
    ("Kf0 kd9 Re1 Nd4 Ne3 cf5 ri5", "e1d1 d9e9 d1e1 e9d9", "0-1"),
];

#[test]
fn rulings_agree_with_pyffish_with_and_without_a_hero_who_does_nothing() {
    for &(pieces, cycle, result) in RULINGS {
        let reason = if result == "1/2-1/2" { "repetition" } else { "perpetual_chase" };
        for heroes in ["- -", "hanxin hanxin"] {
            let table = play(2, heroes, pieces, &format!("{cycle} {cycle} claim_repetition"));
            assert_eq!(table.outcome(), json!({"result": result, "reason": reason}), "{pieces}");
        }
    }
}

scripts! {
    versions [2];
    // pyffish gives the same rulings in the classic games.
    the_move_into_the_first_occurrence_must_chase_as_well:
        "- -", "Kf0 kd9 Rb3 cb7 Pi3", "i3i4 b7a7 b3a3 a7b7 a3b3 b7a7 b3a3 a7b7 a3b3 /repetition/result=1/2-1/2 b7a7 /repetition/result=0-1",
        "- -", "Kf0 kd9 Ri3 cb7", "i3b3 b7a7 b3a3 a7b7 a3b3 b7a7 b3a3 a7b7 a3b3 /repetition/result=0-1 b7a7 /repetition/result=0-1",
        "- -", "Kf0 kd9 Ri3 cb7 pb3", "i3b3 b7a7 b3a3 a7b7 a3b3 b7a7 b3a3 a7b7 a3b3 /repetition/result=0-1 b7a7 /repetition/result=0-1",
        "hanxin -", "Kf0 kd9 Ri3 cb7 pb3", "i3b3 b7a7 b3a3 a7b7 a3b3 b7a7 b3a3 a7b7 a3b3 /repetition/result=0-1";
    a_follow_up_move_chases_too:
        "zhangliang -", "Kf0 kd9 Ca1 Pa5 Pb5 rb7", "f0f1 a1b1 b7a7 f1f0 b1a1 a7b7 f0f1 a1b1 b7a7 f1f0 b1a1 a7b7 /repetition/reason=perpetual_chase /repetition/result=0-1";
    a_piece_protects_where_its_skill_lets_it_capture:
        // Only with Bei Shui does the pawn on c4 protect b3.
        "- -", "Kf0 kd9 Ra1 cb3 pc4", "a1b1 b3a3 b1a1 a3b3 a1b1 b3a3 b1a1 a3b3 /repetition/reason=perpetual_chase",
        "- xiangyu", "Kf0 kd9 Ra1 cb3 pc4", "a1b1 b3a3 b1a1 a3b3 a1b1 b3a3 b1a1 a3b3 /repetition/reason=repetition";
    nothing_is_pinned_to_fankui_s_king_while_he_has_hu_zhu:
        "- fankui", "Kf0 kd9 Ra3 cb7 rd7 Rd1", "a3b3 b7a7 b3a3 a7b7 a3b3 b7a7 b3a3 a7b7 /repetition/reason=repetition";
}

#[test]
fn a_restored_run_gives_the_same_ruling() {
    for heroes in ["- -", "xiaohe -"] {
        let table = play(2, heroes, "Kf0 kd9 Ra3 cb7", "a3b3 b7a7 b3a3 a7b7 a3b3 b7a7 b3a3 a7b7");
        let mut restored = Run::start(&ruleset(), &header(json!({}))).unwrap();
        restored.restore(&table.run.save().unwrap()).unwrap();
        assert_eq!(restored.inspect()["repetition"]["reason"], "perpetual_chase");
    }
}
