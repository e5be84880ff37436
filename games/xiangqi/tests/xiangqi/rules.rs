//! The rules of the classic game.

use std::collections::BTreeMap;

use reprise_engine::log::{Action, Custody, Forfeit, ForfeitReason};
use reprise_engine::simulate::{SimulateError, Simulation};
use reprise_engine::{Actor, Part, Run, Seed};
use reprise_xiangqi::perft;
use serde_json::{Value, json};

use crate::support::{Table, header, ruleset};

const OPENING: &str = "rnbakabnr/9/1c5c1/p1p1p1p1p/9/9/P1P1P1P1P/1C5C1/9/RNBAKABNR w - - 0 1";
/// `b0b9` mates.
const LADDER: &str = "4k4/R8/9/9/9/9/9/9/9/1R1K5 w";

fn code(table: &mut Table, command: Value) -> &'static str {
    table.give(command).unwrap_err().code
}

#[test]
fn move_counts_are_the_published_ones() {
    let middle = "r1ba1a3/4kn3/2n1b4/pNp1p1p1p/4c4/6P2/P1P2R2P/1CcC5/9/2BAKAB2 w";
    let checked = "1cbak4/9/n2a5/2p1p3p/5cp2/2n2N3/6PCP/3AB4/2C6/3A1K1N1 w";
    let screens = "CnN1k1b2/c3a4/4ba3/9/2nr5/9/9/4C4/4A4/4KA3 w";
    let ending = "4ka3/4a4/9/9/4N4/p8/9/4C3c/7n1/2BK5 w";
    for (fen, counts) in [
        (OPENING, [44, 1_920, 79_666, 3_290_240]),
        (middle, [38, 1_128, 43_929, 1_339_047]),
        (checked, [7, 281, 8_620, 326_201]),
        (screens, [19, 583, 11_714, 376_467]),
        (ending, [23, 345, 8_124, 149_272]),
    ] {
        assert_eq!([1, 2, 3, 4].map(|depth| perft(fen, depth).unwrap()), counts, "{fen}");
    }
}

#[test]
fn an_illegal_move_is_told_why() {
    let elephants = "3k5/9/9/9/9/2B6/9/9/5N3/4K1B2";
    let leg = "3k5/9/9/9/9/9/9/5n3/5R3/4K4";
    let pawn = "3k5/9/9/9/9/9/P8/9/5p3/4K4";
    for (fen, step, code, words) in [
        (OPENING, "e4e5", "no_piece", "e4e5 is illegal: there is no piece on e4"),
        (OPENING, "e6e5", "not_your_piece", "pawn on e6 is Black's, and it is Red's move"),
        (OPENING, "b0b1", "wrong_shape", "a horse moves"),
        (OPENING, "a0a0", "wrong_shape", "a chariot moves"),
        (OPENING, "e3e5", "wrong_shape", "a pawn moves"),
        (OPENING, "a0b0", "own_piece", "Red's own horse stands on b0"),
        (OPENING, "d0c1", "leaves_palace", "the advisor"),
        ("3k5/9/9/9/9/9/9/4K4/9/9", "e2e3", "leaves_palace", "the king"),
        (OPENING, "b0d1", "leg_blocked", "on c0"),
        (OPENING, "a0a7", "path_blocked", "chariot's path is blocked on a3"),
        (OPENING, "b2b8", "path_blocked", "cannon's path is blocked on b7"),
        (OPENING, "b2b7", "screen_count", "there are 0 between"),
        ("n2k5/9/9/p8/9/9/P8/9/9/C3K4", "a0a9", "screen_count", "there are 2 between"),
        (OPENING, "a3a2", "pawn_backward", "backward"),
        (OPENING, "a3b3", "pawn_sideways", "river"),
        (elephants, "g0e2", "eye_blocked", "on f1"),
        (elephants, "c4e6", "crosses_river", "river"),
        (elephants, "e0d0", "kings_would_face", "face"),
        ("4k4/9/9/9/9/9/4N4/9/9/4K4", "e3d5", "kings_would_face", "face"),
        ("3k5/4r4/9/9/9/9/4N4/9/9/4K4", "e3d5", "king_in_check", "chariot on e8"),
        ("3k5/4c4/9/9/9/9/R8/9/9/4K4", "a3e3", "king_in_check", "cannon on e8"),
        (leg, "f1g1", "king_in_check", "horse on f2"),
        (pawn, "e0e1", "king_in_check", "pawn on f1"),
        (pawn, "e0f0", "king_in_check", "pawn on f1"),
    ] {
        // As a record, a position plays on even if no piece can cross the river.
        let mut table = Table::new(json!({"fen": fen, "record": true}));
        let refusal = table.give(json!({"move": step})).unwrap_err();
        assert_eq!(refusal.code, code, "{step} in {fen}");
        assert!(refusal.message.contains(words), "{step} in {fen}: {refusal}");
    }
}

#[test]
fn a_capture_with_check_reports_each_effect() {
    let mut table = Table::new(json!({}));
    table.play("h2e2 f9e8");
    let effects = json!([
        {"kind": "move", "side": "red", "piece": "cannon", "from": "e2", "to": "e6"},
        {"kind": "capture", "side": "black", "piece": "pawn", "at": "e6"},
        {"kind": "check", "side": "black"},
    ]);
    assert_eq!(table.give(json!({"move": "e2e6"})), Ok(effects));
    assert_eq!(
        table.fen(),
        "rnbak1bnr/4a4/1c5c1/p1p1C1p1p/9/9/P1P1P1P1P/1C7/9/RNBAKABNR b - - 0 2"
    );
    assert_eq!(table.run.view(1).unwrap()["check"], true);
    let drawing = table.run.draw().unwrap();
    assert!(drawing.contains("6  p . p . C . p . p\n"), "{drawing}");
    assert!(drawing.ends_with("Black to move, in check\n"), "{drawing}");
}

#[test]
fn mate_and_stalemate_lose() {
    let mut table = Table::at(LADDER);
    table.play("b0b9");
    assert_eq!(table.outcome(), json!({"result": "1-0", "reason": "checkmate"}));
    assert_eq!((table.run.scores(), table.run.is_stated()), (Some(vec![2, 0]), false));
    assert_eq!(code(&mut table, json!("resign")), "run_ended");

    let mut table = Table::at("3k5/9/9/9/9/9/9/5p3/9/4K4 b");
    table.play("f2f1");
    assert_eq!(table.outcome(), json!({"result": "0-1", "reason": "stalemate"}));
    assert_eq!(Table::at(&table.fen()).outcome(), table.outcome());
}

#[test]
fn repetition_does_not_end_a_game() {
    let mut table = Table::new(json!({}));
    table.play(&"a0a1 a9a8 a1a0 a8a9 ".repeat(40));
    assert_eq!(table.outcome(), Value::Null);
    assert!(table.fen().ends_with("w - - 160 81"));
}

#[test]
fn the_side_to_move_may_resign() {
    let mut table = Table::new(json!({}));
    table.give(json!("resign")).unwrap();
    assert_eq!(table.outcome(), json!({"result": "0-1", "reason": "resignation"}));
    assert_eq!(table.run.scores(), Some(vec![0, 2]));
}

#[test]
fn an_offer_stands_for_the_opponents_next_turn() {
    let mut table = Table::new(json!({}));
    assert_eq!(code(&mut table, json!("accept_draw")), "no_draw_offer");
    table.give(json!("offer_draw")).unwrap();
    assert_eq!(code(&mut table, json!("offer_draw")), "draw_already_offered");
    assert_eq!(code(&mut table, json!("accept_draw")), "no_draw_offer");
    table.play("h2e2");
    assert_eq!(code(&mut table, json!("offer_draw")), "draw_offer_stands");
    let effects = table.give(json!({"move": "h9g7"})).unwrap();
    assert_eq!(effects[0], json!({"kind": "draw_declined", "side": "black"}));
    table.play("h0g2");
    assert_eq!(code(&mut table, json!("accept_draw")), "no_draw_offer");

    table.give(json!("offer_draw")).unwrap();
    table.play("i9h9");
    table.give(json!("accept_draw")).unwrap();
    assert_eq!(table.outcome(), json!({"result": "1/2-1/2", "reason": "agreement"}));
    assert_eq!(table.run.scores(), Some(vec![1, 1]));
}

#[test]
fn a_forfeit_loses_whoever_is_to_move() {
    let mut header = header(json!({}));
    header.custody = Some(Custody::Refereed);
    let mut run = Run::start(&ruleset(), &header).unwrap();
    run.apply(&Action::Forfeit(Forfeit { player: 1, reason: ForfeitReason::Deadline })).unwrap();
    assert_eq!(run.inspect()["outcome"], json!({"result": "1-0", "reason": "forfeit"}));
}

#[test]
fn only_the_referee_of_a_record_states_a_result() {
    let stated = || json!({"result": "1-0"});
    let mut game = Table::new(json!({}));
    assert_eq!(game.give_as(Actor::Referee, stated()).unwrap_err().code, "out_of_turn");
    assert_eq!(code(&mut game, stated()), "not_a_record");

    let mut record = Table::new(json!({"record": true}));
    assert_eq!(code(&mut record, stated()), "referee_only");
    for command in ["resign", "offer_draw", "accept_draw"] {
        assert_eq!(code(&mut record, json!(command)), "not_in_record");
    }
    let moved = record.give_as(Actor::Referee, json!({"move": "h2e2"}));
    assert_eq!(moved.unwrap_err().code, "players_only");
    assert_eq!(record.run.legal(Actor::Player(0)).len(), 44);
    record.give_as(Actor::Referee, stated()).unwrap();
    assert_eq!(record.outcome(), json!({"result": "1-0", "reason": "stated"}));
    assert!(record.run.is_stated());

    let mut held = header(json!({"record": true}));
    held.custody = Some(Custody::Refereed);
    assert_eq!(Run::start(&ruleset(), &held).err().unwrap().code, "record_in_custody");
}

#[test]
fn fen_is_read_as_files_have_it() {
    let board = OPENING.split(' ').next().unwrap();
    let other_letters = board.replace('n', "h").replace('b', "e").replace('N', "H");
    for fen in [board.to_owned(), format!("{board} r"), format!(" {other_letters}  w 0 1 ")] {
        assert_eq!(Table::at(&fen).fen(), OPENING);
    }
    let table = Table::at(&format!("{board} b - - 7 19"));
    assert_eq!((table.mover(), table.fen()), (Actor::Player(1), format!("{board} b - - 7 19")));
    assert_eq!(Table::new(json!({"heroes": [null, null]})).fen(), OPENING);
}

#[test]
fn an_impossible_setup_is_told_why() {
    let refusal = |setup| Run::start(&ruleset(), &header(setup)).err().unwrap();
    for (fen, code, words) in [
        ("", "bad_fen", "empty"),
        ("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w", "bad_fen", "it has 8"),
        ("3k5/9/9/9/9/9/9/9/9/4K5", "bad_fen", "rank 0 has more"),
        ("3k4/9/9/9/9/9/9/9/9/4K4", "bad_fen", "rank 9 has fewer"),
        ("3k5/9/9/9/9/9/9/9/Q8/4K4", "bad_fen", "'Q' on rank 1"),
        ("3k5/9/9/9/9/9/9/9/9/4K4 x", "bad_fen", "`x`"),
        ("3k5/9/9/9/9/9/9/9/9/4K4 w - - many", "bad_fen", "`many`"),
        ("3k5/9/9/9/9/9/9/9/9/4K4 w - - 0 1 moves", "bad_fen", "`moves`"),
        ("3k5/9/9/9/9/9/9/9/9/9", "king_count", "Red has 0 kings"),
        ("3k1k3/9/9/9/9/9/9/9/9/4K4", "king_count", "Black has 2 kings"),
        ("3k5/9/9/9/9/9/9/9/RRR6/4K4", "too_many_pieces", "3 chariots"),
        ("3k5/9/9/9/9/9/9/9/9/K8", "misplaced_piece", "king can never stand on a0"),
        ("3K5/9/9/9/9/9/9/9/9/4k4", "misplaced_piece", "king can never stand on d9"),
        ("3ka4/9/9/9/9/9/9/9/9/4K4", "misplaced_piece", "Black's advisor"),
        ("3k5/9/9/9/9/9/9/2B6/9/4K4", "misplaced_piece", "elephant"),
        ("3k5/9/9/9/9/9/1P7/9/9/4K4", "misplaced_piece", "pawn can never stand on b3"),
        ("3k5/9/p8/9/9/9/9/9/9/4K4", "misplaced_piece", "pawn can never stand on a7"),
        ("4k4/9/9/9/9/9/9/9/9/4K4", "kings_face", "face"),
        ("R2k5/9/9/9/9/9/9/9/9/4K4 w", "waiting_side_in_check", "Black is in check"),
    ] {
        let refusal = refusal(json!({"fen": fen}));
        assert_eq!(refusal.code, code, "{fen}");
        assert!(refusal.message.contains(words), "{fen}: {refusal}");
    }
    let hero = refusal(json!({"heroes": [null, "hanxin"], "record": true}));
    assert_eq!(hero.code, "heroes_in_record");
}

/// Listing moves and judging one move take different paths through the board.
#[test]
fn exactly_the_listed_commands_are_accepted() {
    let moves = (0..90).flat_map(|from| (0..90).map(move |to| vec![from, to]));
    let commands: Vec<_> =
        moves.chain([vec![0x80], vec![0x81], vec![0x82], vec![0x83, 0]]).collect();
    for game in 0..4 {
        let mut random = Seed([1; 32]).stream("game", game);
        let Table { mut run, .. } = Table::new(json!({}));
        for ply in 0..150 {
            let Some(by) = run.actors().iter().next() else { break };
            let legal = run.legal(by);
            let saved = run.save().unwrap();
            let hash = run.state_hash();
            let thorough = ply % 10 == 0 || run.inspect()["check"] == true;
            for command in if thorough { &commands } else { &legal } {
                let accepted = run.apply(&Action::command(by, command)).is_ok();
                assert_eq!(accepted, legal.contains(command), "game {game}, {ply}: {command:?}");
                if accepted {
                    assert_ne!(run.state_hash(), hash);
                    run.restore(&saved).unwrap();
                }
            }
            assert_eq!(run.state_hash(), hash, "game {game}, {ply}");
            let playing: Vec<_> =
                legal.iter().filter(|it| ![0x80, 0x82].contains(&it[0])).collect();
            run.apply(&Action::command(by, random.pick(&playing).unwrap())).unwrap();
        }
    }
}

#[test]
fn the_bot_ends_its_games_in_every_way_and_at_a_realistic_length() {
    let ruleset = ruleset();
    let mut simulation = Simulation::new(&ruleset, Seed([3; 32]));
    simulation.setup.insert("heroes".into(), json!([null, null]));
    let mut lengths = Vec::new();
    let mut endings = BTreeMap::<String, u32>::new();
    for index in 0..100 {
        let log = simulation.play(index).unwrap();
        let outcome = ruleset.to_json(Part::Outcome, &log.seal.unwrap().claim).unwrap();
        for field in ["result", "reason"] {
            *endings.entry(outcome[field].as_str().unwrap().to_owned()).or_default() += 1;
        }
        lengths.push(log.events.len());
    }
    lengths.sort_unstable();
    assert!((60..160).contains(&lengths[50]) && lengths[99] < 250, "{lengths:?}");
    for ending in ["1-0", "0-1", "checkmate", "resignation", "agreement"] {
        assert!(endings.contains_key(ending), "{endings:?}");
    }

    simulation.setup.insert("fen".into(), LADDER.into());
    assert_eq!(simulation.play(0).unwrap().events.len(), 1);
    simulation.setup.insert("record".into(), true.into());
    assert_eq!(simulation.play(0), Err(SimulateError::Stuck(1)));
}
