//! What the page is given beside the state: notation, sentences, Hanxin's counts and the catalogue.

use reprise_engine::{Description, Part, Seed};
use serde_json::{Value, json};

use crate::script::play;
use crate::support::{Table, games, moves_of, ruleset, version};

fn overlay(table: &Table) -> Value {
    table.run.overlay(None).unwrap()
}

#[test]
fn a_move_is_written_in_wxf_and_in_both_chinese_scripts() {
    for (heroes, pieces, script, expected) in [
        ("- -", "", "h2e2", "C2=5 炮二平五 炮二平五"),
        ("- -", "", "h2e2 h9g7", "H8+7 马８进７ 馬８進７"),
        ("- -", "", "h2h9", "C2+7 炮二进七 炮二進七"),
        ("- -", "Kf0 kd9 Ra1 Ra5", "a1b1", "R-=8 后车平八 後車平八"),
        ("- -", "Kf0 kd9 ra1 ra5 b", "a1a3", "R+-2 前车退２ 前車退２"),
        ("- -", "Ke0 kd9 Af0 Af2 Pa3", "f2e1", "A4-5 仕四退五 仕四退五"),
        ("- -", "Kf0 kd9 Pc5 Pc6 Pc7", "c6b6", "P==8 中兵平八 中兵平八"),
        ("- -", "Kf0 kd9 Pc5 Pc6 Pc7 Pc8", "c7b7", "Pb=8 二兵平八 二兵平八"),
        ("- -", "Kf0 kd9 Pc5 Pc6 Pg5 Pg6", "c6d6", "+7=6 前七平六 前七平六"),
        ("xiangyu -", "", "a3a5", "P9+2 兵九进二 兵九進二"),
        ("xiangyu -", "Kf0 kd9 Pc5", "c5b6", "- - -"),
    ] {
        let last = overlay(&play(2, heroes, pieces, script))["last_move"].take();
        let texts = ["wxf", "chinese", "traditional"].map(|key| last[key].as_str().unwrap_or("-"));
        assert_eq!(texts.join(" "), expected);
    }
    assert_eq!(overlay(&Table::new(json!({})))["last_move"], Value::Null);
}

#[test]
fn the_reader_of_records_reads_every_notation_back() {
    let ruleset = ruleset();
    let mut random = Seed([2; 32]).stream("moves", 0);
    let pawns = "3k5/9/2P3P2/2P3P2/2P6/2p3p2/2p3p2/2p6/9/5K3 w";
    let opening = Table::new(json!({})).fen();
    for fen in [pawns, &opening].repeat(10) {
        let mut table = Table::new(json!({"fen": fen, "record": true}));
        let mut played = Vec::new();
        while played.len() < 60
            && let Some(command) = random.pick(&table.run.legal(table.mover()))
        {
            table.give(ruleset.to_json(Part::Command, command).unwrap()).unwrap();
            played.push(overlay(&table)["last_move"].take());
        }
        let join = |keys: &[&str]| {
            let text = |step: &Value| keys.iter().filter_map(|&key| step[key].as_str()).collect();
            played.iter().map(text).collect::<Vec<String>>().join(" ")
        };
        for key in ["wxf", "chinese", "traditional"] {
            let [log] = games(format!("[FEN \"{fen}\"]\n{}", join(&[key]))).try_into().unwrap();
            assert_eq!(moves_of(&log.unwrap()), join(&["from", "to"]));
        }
    }
}

#[test]
fn hanxin_has_no_drops_left_in_check() {
    let drops_left = |number| {
        let table = play(number, "hanxin -", "Ke0 kd9 re5", "");
        overlay(&table)["dian_bing"][0]["drops_left"].take()
    };
    assert_eq!([1, 2].map(drops_left), [2, 0]);
}

#[test]
fn hanxin_s_pawns_are_counted_through_a_purge() {
    let counts = |script: &str| {
        let table = play(2, "hanxin -", "Kf0 kd9 Ra1 na2 ca4 Ni4 ri5 Cb3 pc6 rh6", script);
        let [red, black] = [0, 1].map(|seat| overlay(&table)["dian_bing"][seat].take());
        assert_eq!(black, Value::Null);
        let keys = ["markers", "dropped_this_turn", "drops_left", "on_board", "has_purged"];
        keys.map(|key| red[key].to_string()).join(" ")
    };
    assert_eq!(counts("dian_bing:e1"), "1 1 1 1 false");
    assert_eq!(counts("dian_bing:e1 a1b1"), "1 0 0 1 false");
    let purge = "a1a2 i5i4 a2a4 i4i5 dian_bing:a3 dian_bing:b3";
    assert_eq!(counts(purge), "0 2 3 2 true");
    assert_eq!(counts(&format!("{purge} dian_bing:c3 dian_bing:d3 dian_bing:e3")), "0 5 0 5 true");
}

#[test]
fn every_kind_of_effect_has_a_sentence() {
    let ruleset = ruleset();
    for kind in ruleset.effect_kinds() {
        let effect = json!({
            "kind": kind, "side": "red", "piece": "horse", "from": "b0", "to": "c2", "at": "c2",
            "result": "0-1", "reason": "perpetual_chase",
        });
        let [told] = ruleset.tell(std::slice::from_ref(&effect)).try_into().unwrap();
        assert_ne!(told.text, Description::plain(&effect).text);
    }
    let effects = Table::new(json!({})).give(json!({"move": "h2h9"})).unwrap();
    let told = ruleset.tell(effects.as_array().unwrap());
    assert_eq!(told[0].text, "Red's cannon moves from h2 to h9");
    assert_eq!(told[1].text, "Black's horse is captured on h9");
    assert!(told[1].involves("horse"));
}

#[test]
fn the_catalogue_says_what_differs_between_the_versions() {
    let [first, second] = [1, 2].map(|number| version(number).catalogue());
    assert_eq!([&first["no_capture_plies"], &second["no_capture_plies"]], [120, 100]);
    let skills = |catalogue: &Value| -> Vec<Value> {
        let heroes = catalogue["heroes"].as_array().unwrap();
        heroes.iter().flat_map(|hero| hero["skills"].as_array().unwrap().clone()).collect()
    };
    let pairs = skills(&first).into_iter().zip(skills(&second));
    let changed = pairs.filter(|(old, new)| old != new).map(|(old, _)| old["title"].clone());
    assert_eq!(
        changed.collect::<Vec<_>>(),
        ["Bei Shui", "Qin Zheng", "Dian Bing", "Cheng Ye", "Bai Ye", "Wu Jian"]
    );
}
