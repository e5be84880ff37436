//! Each skill: its use, its refusals, and its meeting with check and facing kings. What differs
//! between the versions is tested in `version_1.rs` and `version_2.rs`.

use crate::script::scripts;

scripts! {
    versions [1, 2];
    bei_shui_crosses_the_river_in_one_move:
        "xiangyu -", "", "a3a5 +bei_shui Pa5 i6i4!wrong_shape i6i5 c3c4 -bei_shui i5i4 c4c6 +bei_shui +capture",
        "xiangyu -", "Ke0 kd9 Pa3 na4 Pc4 Ng5 Pg3", "a3a5!path_blocked c4d5!wrong_shape c4d4!pawn_sideways g3g5!own_piece";
    bei_shui_gives_two_steps_beyond_it:
        "xiangyu -", "Ke0 kf9 Pc5", "c5c7!wrong_shape c5d4!wrong_shape c5a5 +bei_shui f9f8 a5b6 +bei_shui",
        "xiangyu -", "Ke0 kf9 Pc5 nb5 nc6 rd6", "c5a5!path_blocked c5b6!path_blocked c5d6 +capture nc6";
    bei_shui_checks_from_afar_and_may_not_unscreen_the_kings:
        "xiangyu -", "Kf0 kd9 Pc7 ra5", "c7c8 +check a5a4!king_in_check d9d8!king_in_check d9e9",
        "xiangyu -", "Ke0 ke9 Pe5", "e5g5!kings_would_face e5f6!kings_would_face e5e6";
    ba_wang_frees_the_leg_of_a_horse_that_is_not_attacked:
        // In the opening the horse is under the attack of a cannon.
        "xiangyu -", "", "b0d1!leg_blocked",
        "xiangyu -", "Ke0 kd9 Nb0 Rb1", "b0c2 +ba_wang",
        "xiangyu -", "Ke0 kd9 Nb0 Rb1 ra0", "b0c2!leg_blocked",
        // The black horse would attack only through Ba Wang, which does not count.
        "xiangyu xiangyu", "Kf0 kd9 Nb0 Rb1 na2 ra1", "b0c2 +ba_wang";
    ba_wang_rests_the_horses_for_a_turn_and_they_still_check:
        "xiangyu -", "", "b0c2 -ba_wang a6a5 h0g2!horses_rest c2b0!horses_rest a0a1 a5a4 h0g2",
        "xiangyu -", "Kf0 kd9 Nb5 ri5", "b5c7 +check i5i4!king_in_check d9e9";
    ba_wang_s_check_ends_when_the_horse_is_attacked:
        "xiangyu -", "Ke0 kd9 Nb5 rc8 ri1", "b5c7 -check",
        "xiangyu -", "Ke0 kd9 Nb5 nc8 ri1", "b5c7 +check i1i2!king_in_check i1c1",
        "xiangyu -", "Ke0 ke9 Ne3", "e3d5!kings_would_face";
    geng_yi_lets_the_king_walk_anywhere:
        "liubang -", "Kf2 kd9", "f2g3!wrong_shape f2g2 +geng_yi d9c9!leaves_palace d9d8 g2g3 d8d9 g3g4 d9d8 g4g5 +geng_yi",
        "liubang -", "Kf2 kd9 rg7 re6", "f2g2!king_in_check f2f1 -geng_yi",
        "liubang liubang", "Kf2 kf9 Nf5 b", "f9g9 f2g2!kings_would_face";
    a_walking_king_checks_only_from_where_it_is_safe:
        "liubang -", "Kf2 kd7", "f2g2 d7e7 g2g3 e7d7 g3g4 d7e7 g4g5 e7d7 g5g6 d7e7 g6g7 e7e8 g7f7 e8e7!king_in_check e8d8 f7e7 d8d9 e7e8 /outcome/reason=stalemate";
    hong_men_frees_advisors_and_elephants_on_their_own_side:
        "liubang -", "Ke0 kd9 Af2 Bc0 Nd1", "f2f3!wrong_shape f2g3 +hong_men d9d8 g3h4 d8d9 h4g5!crosses_river c0e2 +hong_men d9d8 e2c4 -hong_men d8d9 c4e6!crosses_river",
        "liubang -", "Kf0 kf9 Af2", "f2g3!kings_would_face",
        "liubang -", "Ke0 kd9 Af2 re3", "f2g3!king_in_check f2e3 +hong_men +capture";
    qin_zheng_is_refused:
        "liubang -", "", "a0a1 qin_zheng!no_such_skill",
        "liubang -", "Ke0 ke9 Pe3", "qin_zheng!same_file",
        "liubang -", "Kf0 kd9", "qin_zheng!kings_would_face",
        "liubang -", "Kf0 kd9 Pf6 ra0", "qin_zheng!king_in_check",
        "liubang -", "Kf2 kd7 pa6", "f2g2 a6a5 g2g3 a5a4 g3g4 a4a3 g4g5 a3a2 g5g6 a2a1 g6g7 a1a0 qin_zheng!same_rank";
    dian_bing_drops_two_pawns_and_then_moves:
        "hanxin -", "", ".a3 .e3 /heroes/0/markers=2 dian_bing:e5!across_river dian_bing:b2!square_taken dian_bing:e4 +dian_bing Pe4 /turn=red offer_draw!turn_under_way pass!wrong_stage dian_bing:e1 dian_bing:a1!drop_limit e4e5 dian_bing:a5!no_such_skill a6a5 dian_bing:a1!no_markers";
    a_drop_may_screen_the_kings:
        "hanxin hanxin", "", "a0a1!kings_would_face dian_bing:e3 a0a1";
    a_drop_does_not_open_the_way_to_a_king:
        "hanxin -", "Kf0 kd9 Cd1", "dian_bing:d3 d1d9!king_capture f0f1 +check";
    yi_shan_counts_pieces_that_cross_the_river_and_original_pawns:
        "hanxin -", "Kf0 kd9 Ra1 pa6 ba7 ri5 Ni4", "a1a6 +yi_shan /heroes/0/markers=3 i5i4 +yi_shan /heroes/0/markers=4 dian_bing:h4 a6a7 -yi_shan i4h4 -yi_shan /heroes/0/markers=3";
    five_markers_force_the_purge:
        "hanxin -", "Kf0 kd9 Ra1 na2 ca4 Ni4 ri5 Cb3 pc6 rh6", "a1a2 i5i4 a2a4 /heroes/0/markers=5 i4i5 +dian_bing -yi_shan .b3 .c6 .h6 /heroes/0/markers=0 a4a5!wrong_stage dian_bing:a1!off_pawn_ranks dian_bing:a3 dian_bing:a3!square_taken dian_bing:b3 dian_bing:c6 dian_bing:d6 dian_bing:i6 dian_bing:a1!drop_limit c6b6 /turn=black";
    a_purge_must_leave_the_king_a_way_out:
        "hanxin -", "Kf0 kd9 Ca1 pa2 ca4 na9 Ni4 ri5 re8 pa6", "a1a4 i5i4 a4a9 i4f4 /stage/name=purge /check=true dian_bing:a3 dian_bing:b3 dian_bing:c3 dian_bing:d3 dian_bing:g3!turn_unfinishable dian_bing:f3 a9a8";
    yong_bing_swaps_as_the_turn_ends:
        "hanxin -", "", "dian_bing:e4 yong_bing:e4,a0!wrong_stage hold hold!wrong_stage dian_bing:a1!wrong_stage e4e5 /turn=red yong_bing:e5,e0!outside_zone yong_bing:e5,d0!outside_zone yong_bing:e5,c0!outside_zone yong_bing:a0,b0!not_pawn_and_other yong_bing:e5,e5!not_pawn_and_other yong_bing:e5,a9!not_your_piece yong_bing:e4,a0!no_piece yong_bing:e5,a0 +yong_bing Re5 Pa0 hold!no_end_skill a6a5 hold!no_end_skill yong_bing:a0,b0!skill_spent",
        "hanxin -", "", "hold a0a1 pass /turn=black /heroes/0/spent=[]";
    yong_bing_may_save_the_king_and_not_expose_it:
        "hanxin -", "Ke0 kd9 ra1 re2 Ra5 Ae1", "dian_bing:f0 dian_bing:d0 a5a4 a1e1 a4a6!king_in_check hold a4a6 pass!king_in_check yong_bing:d0,e0!kings_would_face yong_bing:f0,e0 Kf0";
    yue_xia_returns_both_pieces_at_the_next_turn:
        "xiaohe -", "Kf0 kd9 Ra0 Nb4 rb9", "yue_xia:a0,b4!no_removed_piece a0a5 b9b4 yue_xia:b4,b4!not_your_piece yue_xia:a5,b4 +yue_xia Ra5 /turn=black d9d8 +yue_xia +remove Ra0 .a5 Nb4 /turn=red yue_xia:a0,b4!skill_spent a0a1";
    yue_xia_is_cancelled_by_a_loss_or_a_king:
        "xiaohe -", "Kf0 kd9 Ra0 Nb4 rb9", "a0a4 b9b4 yue_xia:a4,b4 b4a4 .a0 ra4 Nb4",
        "xiaohe -", "Kf0 kd9 Ra0 Ne8", "a0a1 d9e9 a1a2 e9e8 yue_xia:a2,e8 e8e7 Ne8",
        "xiaohe -", "Kf0 kd9 Ra0 Ne9 pi6", "a0a1 d9e9 yue_xia:a1,e9 i6i5 ke9 Ra0 /heroes/0/returned=[\"a0\"]";
    yue_xia_answers_no_check_and_its_return_may_face_the_kings:
        "xiaohe -", "Kf0 kd9 Ra5 Nf4 rf9", "a5a6 f9f4 yue_xia:a6,f4!king_in_check",
        // The chariot comes home with the king in its line, and may not take it.
        "xiaohe -", "Kf0 kd9 Re3 Nb4 rb9", "e3a3 b9b4 yue_xia:a3,b4 d9e9 Re3 e3e9!king_capture",
        "xiaohe -", "Ke0 kd9 Ca3 Nb4 rb9", "a3e3 b9b4 yue_xia:e3,b4 d9e9 Ca3 a3a4!kings_would_face a3e3";
    cheng_ye_may_go_back_to_its_post:
        "xiaohe -", "Kf0 kf9 Nf3 Nb4 rb9 pg5 pi6", "f0f1 f1f0 b9b4 yue_xia:f3,b4 i6i5 f3g5 pass!kings_would_face g5h3!kings_would_face g5f3",
        "xiaohe -", "Kf0 kd9 Rf3 Nb4 rb9 rf8 pa3 pi6", "f0f1 f1f0 b9b4 yue_xia:f3,b4 i6i5 f3a3 pass!king_in_check a3f3";
    bai_ye_makes_the_king_step_twice:
        "xiaohe -", "", "e0e1 -bai_ye /turn=red pass!wrong_stage a0a1!king_must_step e1e0 +bai_ye Ke0 /turn=black",
        "xiaohe -", "Kf1 kd9", "f1e1 e1d1!kings_would_face e1e2";
    without_a_second_step_the_first_is_illegal:
        "xiaohe -", "Kd0 kf9 rd5 Ae1 Ra3", "d0e0!turn_unfinishable a3d3";
    yun_chou_moves_another_piece_after_the_king:
        "zhangliang -", "", "b0c2 /turn=black a6a5 e0e1 /turn=red a0a1!chariot_follows e1e0!not_first_check h2e2 +yun_chou /turn=black a5a4 e1d1 pass /turn=black",
        "zhangliang -", "Ke0 kd9 Ra0", "e0e1 /turn=black";
    yun_chou_may_mend_what_the_king_did:
        "zhangliang -", "Ke0 kd9 Nb2", "e0d0 pass!kings_would_face b2c4!kings_would_face b2d3",
        "zhangliang -", "Ke0 kd9 Ca5 rf9", "e0f0 pass!king_in_check a5f5",
        "zhangliang -", "Ke0 kd9 Pa3", "e0d0!turn_unfinishable",
        // The king uncovers a cannon, which still may not take the other king.
        "zhangliang -", "Kd1 kd9 Cd0 Nd5", "d1e1 d0d9!king_capture pass +check";
    jue_sheng_answers_the_first_check_alone:
        "zhangliang -", "Ke0 kd9 ra5 Ni4 b", "a5a0 e0e1 e1d1!kings_would_face e1e2 +jue_sheng /turn=black a0a2 e2e1 e1e0!not_first_check pass",
        "zhangliang -", "Ke0 kd9 ra5 Ni4 b", "a5a0 e0f0 pass!king_in_check f0e0!king_in_check f0f1",
        "zhangliang -", "Ke0 kd9 ra5 Ni4 b", "a5a0 e0e1 i4h6 +yun_chou /heroes/0/spent=[\"jue_sheng\"] a0a1 e1e2 e2f2!not_first_check";
    shi_lv_copies_the_king_s_first_capture:
        "zhangliang -", "Ke0 kd9 ne1 pg1 Pa3", "shi_lv:e2!wrong_stage e0e1 a3a4!wrong_stage shi_lv:e3!outside_palace shi_lv:e1!square_taken shi_lv:d0 +shi_lv Nd0 d0c2 +yun_chou g1f1 e1f1 /stage/name=follow_up shi_lv:e2!skill_spent",
        "zhangliang -", "Ke0 kd9 ne1 Pa3", "e0e1 pass /stage/name=follow_up /heroes/0/spent=[\"shi_lv\"]";
    shi_lv_may_screen_the_king:
        "zhangliang -", "Ke0 kd9 cd0", "e0d0 pass!kings_would_face shi_lv:d1 pass",
        "zhangliang -", "Ke0 kd9 nf0 rf5", "e0f0 pass!king_in_check shi_lv:f1 pass";
    wu_jian_trades_pieces_and_leaves_the_main_action:
        "fankui -", "", "wu_jian:e0,e9!king_exchange wu_jian:a0,b9!other_kind wu_jian:a0,i0!other_kind wu_jian:a9,a0!not_your_piece wu_jian:a0,i9 +wu_jian .a0 .i9 /turn=red wu_jian:i0,a9!skill_spent hold!no_end_skill a3a4 /turn=black",
        "fankui -", "", "hold b2b4 wu_jian:b4,h7 .b4 .h7 /turn=black",
        "fankui hanxin", "", "wu_jian:a0,a9 +yi_shan /heroes/1/markers=4";
    wu_jian_meets_facing_kings_and_check:
        "fankui -", "", "wu_jian:e3,e6 a3a4!kings_would_face d0e1",
        "fankui -", "", "hold a3a4 wu_jian:e3,e6!kings_would_face pass",
        "fankui -", "Kf0 kd9 Rd1 Nd4 na9", "wu_jian:d4,a9 d1d9!king_capture f0f1 +check";
    hu_zhu_undoes_one_capture_of_the_king:
        "fankui -", "Ke0 kd9 Pa3 ri5 b", "i5e5 a3a4 e5e0 +hu_zhu Ke0 ri5 .e5 /turn=red a4a5 i5e5 a5a6!king_in_check",
        "fankui -", "Ke0 kd9 Ri1 ri5 b", "i5e5 i1i5 e5e0 +hu_zhu +remove Ke0 Ri5 /heroes/1/removed/0/piece=chariot",
        "fankui hanxin", "Kd2 ke9 Pa3", "d2e2!kings_would_face",
        "fankui zhangliang", "Kf0 kd9 cf5 Nf3 Pa3", "a3a4 d9d8 f5f0!king_capture",
        // Liubang's king cannot be sent home past its own horse.
        "liubang fankui", "Kf2 kd7 Nh1 pa6", "f2g2 a6a5 h1f2 a5a4 g2g3 a4a3 g3g4 a3a2 g4g5 a2a1 g5g6 a1a0 g6g7 a0b0 g7f7 d7e7 f7e7!king_has_no_home f2h1!king_in_check";
    hu_zhu_is_no_defence_for_the_attacker_s_own_king:
        "fankui -", "Kf0 kd9 Rc2 ri5 Pa3 b", "i5f5 c2d2 f5f0!king_in_check";
    ci_jue_brings_back_a_removed_piece:
        "fankui -", "Ke0 kd9 Pa3 Af0 af9 ri5 b", "i5e5 wu_jian:f0,f9 ci_jue:advisor,a5!not_awake a3a4 e5e0 /heroes/0/awakened=[\"ci_jue\"] ci_jue:horse,a5!no_removed_piece ci_jue:advisor,a4!square_taken ci_jue:advisor,g3 +ci_jue Ag3 /turn=black i5i6 g3h4!leaves_palace ci_jue:advisor,a5!skill_spent g3f2";
    ci_jue_may_block_a_check:
        "fankui -", "Ke0 kd9 Pa3 Af0 af9 ri5 b", "i5e5 wu_jian:f0,f9 a3a4 e5e0 a4a5 i5e5 ci_jue:advisor,a1!king_in_check ci_jue:advisor,e4",
        "fankui -", "Ke0 ke9 Pa3 Ne3 na9 ne7 ri5 b", "i5i0 wu_jian:e3,a9 a3a4 i0e0 a4a5 e7c8!kings_would_face i5i4 ci_jue:horse,e5";
    a_classic_game_has_no_skills:
        "- -", "", "qin_zheng!no_heroes pass!no_heroes";
    a_third_repetition_may_be_claimed:
        "- -", "", "b0c2 b9c7 c2b0 c7b9 claim_repetition!no_repetition b0c2 b9c7 c2b0 c7b9 /outcome=null claim_no_capture!too_few_plies claim_repetition /outcome/reason=repetition /outcome/result=1/2-1/2";
    perpetual_check_loses_whoever_claims:
        "- -", "Kf0 kd9 Ra8", "a8a9 d9d8 a9a8 d8d9 a8a9 d9d8 a9a8 d8d9 claim_repetition /outcome/reason=perpetual_check /outcome/result=0-1",
        "liubang -", "Kf0 kd9 Ra8", "a8a9 d9d8 a9a8 d8d9 a8a9 d9d8 a9a8 d8d9 a8a9 claim_repetition /outcome/result=0-1";
    a_position_counts_from_the_removal_that_starts_its_turn:
        "xiaohe -", "Ke0 kf9 Ca0 Ri0 Na1 rh1 b", "h1a1 yue_xia:a0,a1 f9f8 +remove i0i1 f8f9 i1i0 f9f8 i0i1 f8f9 i1i0 f9f8 claim_repetition";
    yong_bing_ends_a_check_by_attacking_a_leaping_horse:
        "hanxin xiangyu", "Ke0 kd9 nb3 Nd1 Ad0 Af0 Ra3", "dian_bing:d4 a3a4 b3d2 hold a4a5 pass!king_in_check yong_bing:d4,d0!outside_zone yong_bing:d4,a5";
    repetition_compares_the_state_of_skills:
        // At the position's first occurrence Jue Sheng was unspent, so it does not count as the
        // same position.
        "- zhangliang", "Kf0 kd9 Ra8", "a8a9 d9d8 pass a9a8 d8d9 a8a9 d9d8 a9a8 d8d9 claim_repetition!no_repetition a8a9 d9d8 claim_repetition";
}
