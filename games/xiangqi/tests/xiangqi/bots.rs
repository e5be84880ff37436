//! The easy and the hard bot. The example `bot_strength` measures them over whole games.

use reprise_engine::log::Action;
use reprise_engine::{Actor, Difficulties, Difficulty, Game, Part, Seed, Silent, Start};
use reprise_xiangqi::Xiangqi;
use serde_json::{Value, json};

use crate::script::play;
use crate::support::{HEROES, Table, ruleset};

/// The hard bot's command after a script.
fn hard(heroes: &str, pieces: &str, script: &str) -> Value {
    let table = play(2, heroes, pieces, script);
    let mut random = Seed([4; 32]).stream("bot", 0);
    match table.run.next_bot_at(&[Difficulty::Hard; 2], &mut random) {
        Some(Action::Command { command, .. }) => {
            ruleset().to_json(Part::Command, &command).unwrap()
        }
        other => panic!("{other:?}"),
    }
}

#[test]
fn hard_finds_a_mate_in_two() {
    // The chariot takes rank 8 from the king, and the other then mates on rank 9.
    let mut table = play(2, "- -", "Kf0 ke9 Ra1 Rb2 pi6", "");
    let mut random = Seed([4; 32]).stream("bot", 0);
    for _ in 0..3 {
        if let Some(action) = table.run.next_bot_at(&[Difficulty::Hard; 2], &mut random) {
            table.run.apply(&action).unwrap();
        }
    }
    assert_eq!(table.outcome()["result"], "1-0");
}

#[test]
fn hard_claims_a_repetition_that_it_wins_and_breaks_off_one_that_it_would_lose() {
    let chase = "a3b3 b7a7 b3a3 a7b7 a3b3 b7a7 b3a3 a7b7";
    assert_eq!(hard("- -", "Kf0 kd9 Ra3 cb7", &format!("{chase} a3b3")), "claim_repetition");
    // Far behind, Red would gladly go on checking.
    let checks = "a8a9 d9d8 a9a8 d8d9 a8a9 d9d8 a9a8 d8d9";
    let command = hard("- -", "Kf0 kd9 Ra8 rh3 ri4", checks);
    assert!(command["move"].is_string() && command["move"] != "a8a9", "{command}");
}

#[test]
fn hard_takes_a_draw_when_behind_and_not_when_ahead() {
    let pieces = "Kf0 kd9 Ra3 Af2 ae8 ad7 bc9 be7";
    assert_eq!(hard("- -", pieces, "offer_draw a3a4"), "accept_draw");
    assert!(hard("- -", pieces, "a3a4 offer_draw c9a7")["move"].is_string());
    let shuffle = "f0f1 d9d8 f1f0 d8d9 f0f1 d9d8 f1f0 d8d9";
    assert!(hard("- -", pieces, shuffle)["move"].is_string());
    assert_eq!(hard("- -", pieces, &format!("{shuffle} f0f1")), "claim_repetition");
}

#[test]
fn hard_uses_a_skill_that_wins() {
    assert_eq!(hard("liubang -", "Kf0 kd9 pg6 pi6", "f0g0 i6i5"), "qin_zheng");
    let revival = hard("xiaohe -", "Kf0 kd9 Ra0 Bc0 ra9 ae8 Pi3", "i3i4 a9a0 i4i5 a0a9");
    assert_eq!(revival["yue_xia"]["removed"], "a0");
}

#[test]
fn the_search_finishes_games_with_every_hero_under_both_versions_and_beats_easy() {
    let seed = Seed([6; 32]);
    let mut random = seed.stream("bots", 0);
    let mut points = 0;
    for (rules, searcher) in [(Xiangqi::v1(), 0), (Xiangqi::v2(), 1)] {
        for hero in HEROES {
            let setup = serde_json::from_value(json!({"heroes": [hero, hero]})).unwrap();
            let mut state = rules.start(&setup, &Start::new(seed, 2, None), &mut Silent).unwrap();
            while rules.outcome(&state).is_none() {
                let player = u8::from(rules.actors(&state).contains(Actor::Player(1)));
                let command = if player == searcher {
                    rules.search_bot(&state, 2000, &mut random)
                } else {
                    rules.easy_bot(&state, player, &mut random)
                };
                let by = Actor::Player(player);
                rules.apply(&mut state, by, &command.unwrap(), &seed, &mut Silent).unwrap();
            }
            points += rules.scores(&rules.outcome(&state).unwrap()).unwrap()[usize::from(searcher)];
        }
    }
    assert!(points >= 24, "{points} points of 28");
}

#[test]
fn no_bot_plays_in_a_record() {
    let table = Table::new(json!({"record": true}));
    for difficulty in Difficulty::ALL {
        assert_eq!(table.run.bot_at(difficulty, 0, &mut Seed([0; 32]).stream("bot", 0)), None);
    }
}
