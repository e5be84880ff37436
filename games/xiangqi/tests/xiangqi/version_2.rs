//! The rules that are new in version 2, apart from chase.

use reprise_engine::{Actor, Game, Part};
use reprise_xiangqi::Xiangqi;
use serde_json::json;

use crate::script::{play, scripts};
use crate::support::{Table, games, judge, ruleset};

scripts! {
    versions [2];
    qin_zheng_drags_the_enemy_king_and_removes_enemies_from_the_file:
        "liubang -", "Kf0 kd9 Pf6 ra0", "qin_zheng!king_in_check",
        "liubang -", "Kf0 kd9 Pf6 rf3", "qin_zheng .f3 Pf6 -check",
        "liubang -", "Kf0 kd9 nf6 nf4 pa6", "qin_zheng +remove +check kf9 .d9 .f6 .f4 /heroes/1/king_frozen=false a6a5!kings_would_face f9e9 qin_zheng!skill_spent f0e0!kings_would_face",
        "liubang -", "Kf0 kd9 ng5 ra6", "f0g0 a6a7 qin_zheng kg9 .g5 /heroes/1/king_frozen=true g9f9!king_frozen a7a6!kings_would_face a7g7";
    qin_zheng_works_on_a_file_that_the_kings_share:
        "liubang -", "", "qin_zheng -place -check .e6 Pe3 ke9 /heroes/1/king_frozen=false /turn=black",
        "liubang -", "Ke0 ke9 ae8 be7", "qin_zheng +check .e7 .e8";
    bei_shui_steps_back_but_not_over_the_river:
        "xiangyu -", "Ke0 kf9 Pc7 nd6", "c7c6 +bei_shui f9f8 c6c4!wrong_shape c6b5 +bei_shui f8f9 b5b4!wrong_shape b5b5!wrong_shape",
        "xiangyu -", "Ke0 kf9 Pc7 nc6 nb7 rd6", "c7c5!path_blocked c7b6!path_blocked c7d6 +capture",
        "xiangyu -", "Ke0 kf7 Pd9 pa6 rh8", "d9f9 +check a6a5!king_in_check h8f8",
        "xiangyu -", "Ke0 kf9 Pc4", "c4c3!pawn_backward";
    no_marker_is_spent_in_check:
        "hanxin -", "Ke0 kd9 re5 rf5 Ra4 Pa6", "dian_bing:e3!drop_in_check a4e4 f5f6 dian_bing:e3",
        "hanxin -", "Ke0 kd9 re5 rf5 Pa6", "/outcome/reason=checkmate",
        "liubang hanxin", "Kf0 kd9 nf6", "qin_zheng dian_bing:f6!drop_in_check",
        // His own first drop screens the cannon, and does not bar the second.
        "hanxin -", "Ke0 kd9 ce7 Pa3", "dian_bing:e2 /check=true dian_bing:e3 a3a4";
    each_of_bai_ye_s_steps_must_be_safe:
        "xiaohe -", "Kf0 kd9 re5", "f0e0!king_in_check f0f1 f1e1!king_in_check f1f0",
        "xiaohe -", "Kf0 ke9 Pa3", "f0e0!kings_would_face";
    a_turn_has_wu_jian_or_a_capture:
        "fankui -", "", "hold b2b9 /turn=black a9b9 +capture wu_jian:a0,b9",
        "fankui -", "", "wu_jian:a0,a9 b2b9!capture_after_exchange a3a4 a6a5 b2b9 +capture",
        "fankui -", "", "hold wu_jian:a0,a9 b2b9!capture_after_exchange";
    qin_zheng_needs_a_clear_rank:
        "liubang -", "", "e0e1 a6a5 e1d1 a5a4 qin_zheng!rank_blocked d1c1 i6i5 qin_zheng!rank_blocked",
        "liubang -", "Kf0 kd9 ne9 Pf6", "qin_zheng!rank_blocked";
    a_frozen_king_that_nothing_can_screen_is_mated:
        "liubang -", "Kf0 kd9 pg6 pi6", "f0g0 i6i5 qin_zheng /outcome/reason=checkmate /outcome/result=1-0",
        "liubang fankui", "Kf0 kd9 pg6 pi6", "f0g0 i6i5 qin_zheng /outcome/reason=checkmate";
    qin_zheng_is_zhangliang_s_first_check:
        "liubang zhangliang", "Kf0 kd9 nf6", "qin_zheng f9f8 f8e8 +jue_sheng";
    cheng_ye_follows_every_capture:
        "xiaohe -", "Kf0 kd9 Ra0 Nb4 rb9 pa6 pc6 pi6", "a0a1 b9b4 yue_xia:a1,b4 i6i5 a0a6 b4c2!only_that_piece a6c6!no_second_capture a6b6 +cheng_ye i5i4 b6c6 /stage/name=cheng_ye c6c7 +cheng_ye /turn=black /heroes/0/spent=[\"yue_xia\"]";
    a_dropped_pawn_captures_from_the_next_turn:
        "hanxin -", "Kf0 kd9 ra4", "dian_bing:a3 a3a4!just_dropped dian_bing:b3 b3b4 d9d8 a3a4 +capture",
        "hanxin -", "", "dian_bing:b3 b2b7!just_dropped h2h9 +capture";
    a_check_that_fankui_leaves_standing_counts_once:
        "- fankui", "", "h2e2 d9e8 e2e6 a9a8 a0a1 a8a9 a1a0 a9a8 a0a1 a8a9 a1a0 claim_repetition /outcome/reason=repetition",
        // The checking chariot slides along its line.
        "- fankui", "Kf0 kd9 Ra8 ri5", "a8a9 i5i4 a9b9 i4i5 b9a9 i5i4 a9b9 i4i5 b9a9 claim_repetition /outcome/reason=repetition",
        // He walks into the check himself.
        "- fankui", "Kf0 ke9 Rd1 Ra0", "a0a1 e9d9 a1a0 d9d8 a0a1 d8d9 a1a0 d9d8 a0a1 d8d9 a1a0 claim_repetition /outcome/reason=repetition";
    checks_that_fankui_answers_are_perpetual:
        "- fankui", "Kf0 kd9 Ra8", "a8a9 d9d8 a9a8 d8d9 a8a9 d9d8 a9a8 d8d9 claim_repetition /outcome/reason=perpetual_check /outcome/result=0-1";
    a_standing_check_does_not_excuse_fankui_s_own_checks:
        "fankui -", "Kf0 kd9 Ra8 ri1 b", "i1i0 a8a9 d9d8 a9a8 d8d9 a8a9 d9d8 a9a8 d8d9 claim_repetition /outcome/reason=perpetual_check /outcome/result=0-1";
    a_classic_game_without_attackers_is_drawn:
        "- -", "Kf0 kd9 pf1 Bc0 ae8", "f0f1 /outcome/reason=no_attackers /outcome/result=1/2-1/2",
        "- -", "Kf0 kd9", "/outcome/reason=no_attackers",
        "- -", "Kf0 kd9 pf1 Pa3", "f0f1 /outcome=null",
        "liubang -", "Kf0 kd9 pf1", "f0f1 /outcome=null";
}

#[test]
fn a_hundred_quiet_plies_may_be_claimed() {
    let mut table = Table::at("3k5/9/9/9/9/9/9/9/9/R4K3 w - - 99 80");
    let refusal = table.give(json!("claim_no_capture")).unwrap_err();
    assert!(refusal.to_string().contains("takes 100 plies"), "{refusal}");
    table.play("a0a1");
    assert_eq!(table.outcome(), json!(null));
    table.give(json!("claim_no_capture")).unwrap();
    assert_eq!(table.outcome(), json!({"result": "1/2-1/2", "reason": "no_capture"}));
}

#[test]
fn the_waiting_player_may_resign_and_nothing_else() {
    let black = Actor::Player(1);
    let resign = ruleset().from_json(Part::Command, &json!("resign")).unwrap();
    for mut table in [play(2, "- -", "", "offer_draw"), play(2, "xiaohe -", "", "e0e1")] {
        assert!(!table.run.actors().contains(black));
        assert_eq!(table.run.legal(black), std::slice::from_ref(&resign));
        for command in [json!({"move": "a0a1"}), json!({"move": "e1e0"}), json!("accept_draw")] {
            assert_eq!(table.give_as(black, command).unwrap_err().code, "out_of_turn");
        }
        table.give_as(black, json!("resign")).unwrap();
        assert_eq!(table.outcome(), json!({"result": "1-0", "reason": "resignation"}));
    }
    let mut record = Table::new(json!({"record": true}));
    assert_eq!(record.give_as(black, json!("resign")).unwrap_err().code, "out_of_turn");
}

#[test]
fn a_record_is_read_under_version_1_and_plays_on_without_attackers() {
    let text = "[FEN \"3k5/9/9/9/9/9/9/9/5p3/5K3 w\"]\n1. f0f1 d9d8 2. f1f0 1-0";
    let [log] = games(text).try_into().unwrap();
    let log = log.unwrap();
    assert_eq!(log.header.rules_version, 1);
    assert_eq!(judge(&log), "stated 1-0");
}

#[test]
fn a_relabelled_version_1_has_other_content() {
    assert_ne!(Xiangqi::v1().identity().content, Xiangqi::v2().identity().content);
}

#[test]
fn where_a_pawn_was_just_dropped_is_hashed() {
    // Both games have pawns on a3 and b3 and one drop behind them in this turn.
    let hash = |script| play(2, "hanxin -", "Kf0 kd9", script).run.state_hash();
    assert_ne!(
        hash("dian_bing:a3 f0f1 d9d8 dian_bing:b3"),
        hash("dian_bing:b3 f0f1 d9d8 dian_bing:a3")
    );
}
