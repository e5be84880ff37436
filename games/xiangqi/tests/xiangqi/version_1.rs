//! Version 1 is released, so nothing that it does may change.

use reprise_engine::log::Action;
use reprise_engine::{Actor, Part, Run, Seed};
use serde_json::json;

use crate::script::scripts;
use crate::support::{HEROES, Table, header, version};

/// The digest was taken from the release that had only version 1.
#[test]
fn random_games_have_the_released_hashes_effects_and_legal_commands() {
    let ruleset = version(1);
    let resign = ruleset.from_json(Part::Command, &json!("resign")).unwrap();
    let accept = ruleset.from_json(Part::Command, &json!("accept_draw")).unwrap();
    let mut random = Seed([1; 32]).stream("version 1", 0);
    let mut digest = blake3::Hasher::new();
    let small = "3k5/4a4/9/2p3r2/9/9/2N3P2/4C4/9/5K3 w - - 90 1";
    for (fen, commands) in [(None, 100), (Some(small), 60)] {
        for (red, black) in HEROES.iter().flat_map(|red| HEROES.map(|black| (red, black))) {
            let setup = json!({"fen": fen, "heroes": [red, black]});
            let mut run = Run::start(&ruleset, &header(setup)).unwrap();
            for _ in 0..commands {
                let Some(by) = run.actors().iter().next() else { break };
                let mut legal = run.legal(by);
                digest.update(&legal.concat());
                legal.retain(|command| *command != resign && *command != accept);
                let action = Action::command(by, random.pick(&legal).unwrap());
                let mut effects = Vec::new();
                run.apply_observed(&action, &mut effects).unwrap();
                digest.update(&run.state_hash().0);
                digest.update(json!(effects).to_string().as_bytes());
            }
            digest.update(run.inspect().to_string().as_bytes());
        }
    }
    assert_eq!(
        digest.finalize().to_string(),
        "f85214f8f651007a9bcc27a2344821b1e331b5afaaf0648dd51f0723158d5c80"
    );
}

scripts! {
    versions [1];
    qin_zheng_drags_the_enemy_king_and_clears_its_way:
        "liubang -", "Kf0 kd9 ae8 ne9 Cf9 Nf4 b", "d9d8 f4h5 d8d9!king_in_check",
        "liubang -", "Kf0 kd9 ne9 rf9 Pf6", "qin_zheng +qin_zheng +remove kf9 .e9 .d9 /turn=black /heroes/1/king_frozen=false f9e9 qin_zheng!skill_spent",
        "liubang -", "Kf0 kd9 Pg5 pa6", "f0g0 a6a5 qin_zheng kg9 /heroes/1/king_frozen=true g9f9!king_frozen a5a4";
    a_frozen_king_in_check_with_no_help_is_mated:
        "liubang -", "Kf0 kd9 Pg5 Ra1 pi6", "f0g0 i6i5 qin_zheng i5i4 a1a9 /outcome/reason=checkmate";
    cheng_ye_moves_once_more_after_a_capture:
        "xiaohe -", "Kf0 kd9 Ra0 Nb4 rb9 pa6 pc6 pi6", "a0a1 b9b4 yue_xia:a1,b4 i6i5 a0a6 /stage/name=cheng_ye b4c2!only_that_piece a6c6!no_second_capture a6b6 +cheng_ye i5i4 b6c6 /turn=black",
        "xiaohe -", "Kf0 kd9 Ra0 Nb4 rb9 pa6 pc6 pi6", "a0a1 b9b4 yue_xia:a1,b4 i6i5 a0a6 pass i5i4 b4c6 /stage/name=cheng_ye",
        "xiaohe -", "Kf0 kd9 Ra0 pa6", "a0a6 /turn=black";
    liubang_s_opening_takes_an_elephant_and_freezes_the_king:
        "liubang -", "", "e0e1 a6a5 e1d1 a5a4 d1c1 i6i5 qin_zheng kc9 .d9 /heroes/1/king_frozen=true";
    qin_zheng_needs_the_kings_on_different_files:
        "liubang -", "", "qin_zheng!same_file";
    bei_shui_never_steps_back:
        "xiangyu -", "Ke0 kf9 Pc7", "c7c6!pawn_backward c7c5!wrong_shape c7d6!wrong_shape";
    a_drop_may_block_a_check:
        "hanxin -", "Ke0 kd9 re5 rf5 Ra4 Pa6", "dian_bing:e3 a6a7 /turn=black",
        "hanxin -", "Ke0 kd9 re5 rf5 Pa6", "dian_bing:a1 dian_bing:i1!turn_unfinishable";
    bai_ye_s_first_step_need_not_be_safe:
        "xiaohe -", "Kf0 ke9 re5", "f0e0 e0e1!king_in_check e0d0",
        "xiaohe -", "Kf0 ke9 Pa3", "f0e0 e0d0";
    wu_jian_goes_with_a_capture:
        "fankui -", "", "hold b2b9 wu_jian:a0,a9 Cb9 .a9 /turn=black",
        "fankui -", "", "wu_jian:a0,a9 b2b9 +capture";
    a_dropped_pawn_captures_at_once:
        "hanxin -", "Kf0 kd9 ra4", "dian_bing:a3 a3a4 +capture",
        "hanxin -", "", "dian_bing:b3 b2b7 +capture";
    a_check_that_fankui_leaves_standing_counts_again:
        "- fankui", "", "h2e2 d9e8 e2e6 a9a8 a0a1 a8a9 a1a0 a9a8 a0a1 a8a9 a1a0 claim_repetition /outcome/reason=perpetual_check";
    a_chase_is_a_draw:
        "- -", "Kf0 kd9 Ra3 cb7", "a3b3 b7a7 b3a3 a7b7 a3b3 b7a7 b3a3 a7b7 claim_repetition /outcome/result=1/2-1/2";
    bare_kings_play_on:
        "- -", "Kf0 kd9 pf1", "f0f1 /outcome=null d9d8";
}

#[test]
fn a_hundred_and_twenty_quiet_plies_may_be_claimed() {
    let mut table =
        Table::under(version(1), json!({"fen": "3k5/9/9/9/9/9/9/9/9/R4K3 w - - 119 80"}));
    assert_eq!(table.give(json!("claim_no_capture")).unwrap_err().code, "too_few_plies");
    table.play("a0a1");
    assert_eq!(table.outcome(), json!(null));
    table.give(json!("claim_no_capture")).unwrap();
    assert_eq!(table.outcome(), json!({"result": "1/2-1/2", "reason": "no_capture"}));
}

#[test]
fn only_the_side_to_move_may_resign() {
    let mut table = Table::under(version(1), json!({}));
    assert_eq!(table.give_as(Actor::Player(1), json!("resign")).unwrap_err().code, "out_of_turn");
}
