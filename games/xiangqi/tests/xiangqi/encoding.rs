//! Golden vectors, worked out from the layouts in the rulebook. They must not change within rules
//! version 1.

use reprise_engine::{Actor, Game, Part, Seed, Silent, Start};
use reprise_xiangqi::Xiangqi;
use serde_json::{Value, json};

use crate::support::{games, ruleset};

#[track_caller]
fn check(part: Part, value: Value, bytes: &[u8]) {
    assert_eq!(ruleset().from_json(part, &value).unwrap(), bytes);
    assert_eq!(ruleset().to_json(part, bytes).unwrap(), value);
}

#[test]
fn setups() {
    check(Part::Setup, json!({}), &[0, 0, 0, 0]);
    check(Part::Setup, json!({"record": true}), &[0, 0, 0, 1]);
    check(Part::Setup, json!({"fen": "9/9"}), &[1, 3, b'9', b'/', b'9', 0, 0, 0]);
    check(Part::Setup, json!({"heroes": [null, "fankui"]}), &[0, 0, 1, 5, 0]);
    let defaults = json!({"fen": null, "heroes": [null, null], "record": false});
    assert_eq!(ruleset().from_json(Part::Setup, &defaults).unwrap(), [0, 0, 0, 0]);
    for bad in [json!({"FEN": ""}), json!({"heroes": [null]}), json!({"heroes": ["x", null]})] {
        assert!(ruleset().from_json(Part::Setup, &bad).is_err(), "{bad}");
    }
}

#[test]
fn commands() {
    check(Part::Command, json!({"move": "h2e2"}), &[25, 22]);
    check(Part::Command, json!({"move": "a0i9"}), &[0, 89]);
    check(Part::Command, json!("resign"), &[0x80]);
    check(Part::Command, json!("offer_draw"), &[0x81]);
    check(Part::Command, json!("accept_draw"), &[0x82]);
    for (byte, word) in
        (0x84..).zip(["claim_repetition", "claim_no_capture", "hold", "pass", "qin_zheng"])
    {
        check(Part::Command, json!(word), &[byte]);
    }
    check(Part::Command, json!({"dian_bing": "e4"}), &[0x89, 40]);
    check(Part::Command, json!({"shi_lv": "d0"}), &[0x8a, 3]);
    check(Part::Command, json!({"yong_bing": {"pawn": "e4", "piece": "a0"}}), &[0x8b, 40, 0]);
    check(Part::Command, json!({"yue_xia": {"piece": "a5", "removed": "b0"}}), &[0x8c, 45, 1]);
    check(Part::Command, json!({"wu_jian": {"piece": "a0", "enemy": "i9"}}), &[0x8d, 0, 89]);
    check(Part::Command, json!({"ci_jue": {"piece": "horse", "to": "e5"}}), &[0x8e, 3, 49]);
    for (byte, result) in (0..).zip(["1-0", "0-1", "1/2-1/2", "*"]) {
        check(Part::Command, json!({"result": result}), &[0x83, byte]);
    }
    assert_eq!(ruleset().from_json(Part::Command, &json!({"move": "H2-E2"})).unwrap(), [25, 22]);
}

#[test]
fn nothing_else_is_a_command() {
    let ruleset = ruleset();
    let decodes = |bytes: &[u8]| ruleset.to_json(Part::Command, bytes).is_ok();
    for first in 0..=255 {
        assert_eq!(decodes(&[first]), matches!(first, 0x80..=0x82 | 0x84..=0x88));
        for second in 0..=255 {
            let valid =
                matches!(first, ..90 | 0x89 | 0x8a) && second < 90 || first == 0x83 && second < 4;
            assert_eq!(decodes(&[first, second]), valid, "{first} {second}");
        }
    }
    assert!(!decodes(&[]) && !decodes(&[25, 22, 0]));
    for step in ["j0a0", "a0a10", "h2e", "h2e2 ", "h2xe2", "炮2", ""] {
        let error = ruleset.from_json(Part::Command, &json!({"move": step})).unwrap_err();
        assert!(error.message.contains("not an ICCS move"), "{step}: {error}");
    }
}

#[test]
fn outcomes() {
    let reasons = ["checkmate", "stalemate", "resignation", "agreement", "forfeit", "stated"];
    for (first, result) in (0..).zip(["1-0", "0-1", "1/2-1/2", "*"]) {
        for (second, reason) in (0..).zip(reasons) {
            check(Part::Outcome, json!({"result": result, "reason": reason}), &[first, second]);
        }
    }
}

fn hashed_state(setup: Value, commands: Value) -> Vec<u8> {
    let game = Xiangqi::v1();
    let seed = Seed([0; 32]);
    let mut bytes = Vec::new();
    let setup = serde_json::from_value(setup).unwrap();
    let mut state = game.start(&setup, &Start::new(seed, 2, None), &mut Silent).unwrap();
    for command in serde_json::from_value::<Vec<_>>(commands).unwrap() {
        game.apply(&mut state, Actor::Player(0), &command, &seed, &mut Silent).unwrap();
    }
    game.encode_state(&state, &mut bytes).unwrap();
    bytes
}

#[test]
fn hashed_states() {
    // Two ranks to a group.
    let board = "452321430500000000 600000607070707070 000000000000000000 \
                 0f0f0f0f0f0e00000e 00000000d0bc9abadc";
    let opening = |rest: &str| hex::decode(format!("{board}{rest}").replace(' ', "")).unwrap();
    assert_eq!(hashed_state(json!({}), json!([])), opening("00 00 00 0000 0000 0000 0100"));
    let offered = hashed_state(json!({}), json!(["offer_draw"]));
    assert_eq!(offered, opening("00 00 01 0000 0000 0000 0100"));
    let resigned = hashed_state(json!({}), json!(["offer_draw", "resign"]));
    assert_eq!(resigned, opening("00 00 00 0203 0000 0000 0100"));

    let setup = json!({"fen": "4k4/R8/9/9/9/9/9/9/9/1R1K5 w - - 5 300", "record": true});
    let mut mate = vec![0; 45];
    mate[1] = 0x10;
    mate[36] = 0x05;
    mate[41] = 0x05;
    mate[42] = 0x90;
    mate.extend([1, 1, 0, 1, 1, 1, 0, 6, 0, 0x2c, 1]);
    assert_eq!(hashed_state(setup, json!([{"move": "b0b9"}])), mate);
}

#[test]
fn a_records_seed() {
    let log = games("[B \"2\"]\n[A \"1\"]\n1. h2e2 0-1").remove(0).unwrap();
    let bytes = [2, 1, b'A', 1, b'1', 1, b'B', 1, b'2', 1, 25, 22, 1];
    assert_eq!(log.header.seed.0, blake3::derive_key("reprise 1 xiangqi record seed", &bytes));
}

#[test]
fn the_schemas_describe_the_json_form() {
    let schemas = ruleset().schemas().unwrap();
    let keys = |object: &Value| object.as_object().unwrap().keys().cloned().collect::<Vec<_>>();
    assert_eq!(keys(&schemas.setup["properties"]), ["fen", "heroes", "record"]);
    assert_eq!(schemas.setup["required"], Value::Null);
    let variants = schemas.command["oneOf"].as_array().unwrap().iter();
    let names: Vec<Value> =
        variants.map(|one| one.get("const").unwrap_or(&one["required"]).clone()).collect();
    assert_eq!(
        json!(names[..5]),
        json!([["move"], "resign", "offer_draw", "accept_draw", ["result"]])
    );
    assert_eq!((names.len(), &names[15]), (16, &json!(["ci_jue"])));
    assert_eq!(schemas.command["$defs"]["Move"]["type"], "string");
    assert_eq!(schemas.outcome["required"], json!(["result", "reason"]));
    assert_eq!(schemas.outcome["$defs"]["GameResult"]["oneOf"][2]["const"], "1/2-1/2");
}
