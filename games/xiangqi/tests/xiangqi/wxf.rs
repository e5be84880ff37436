//! WXF files.

use serde_json::json;

use crate::support::{games, judge, moves_of, reading, ruleset};

const SAVED: &str = "FORMAT  WXF\nGAME\nRED     kim ; 1200 ;;\nBLACK   lee ;;;\nRESULT  0-1\n\
                     EVENT   Evening game ; 10m+0s\nSTART{\n 1. C8.5 h2+3   2. H8+7 r1.2}END\n";

#[test]
fn the_header_becomes_tags() {
    for file in [SAVED.to_owned(), SAVED.replace('\n', "\r\n").replace("  ", "\t")] {
        assert!(ruleset().notation().unwrap().detect(file.as_bytes()));
        assert_eq!(reading(&file), "b2e2 b9c7 b0c2 a9b9: stated 0-1");
        let labels = json!({
            "Black": "lee", "Event": "Evening game ; 10m+0s", "Format": "WXF", "Red": "kim",
            "RedElo": "1200", "Result": "0-1",
        });
        assert_eq!(json!(games(&file)[0].as_ref().unwrap().header.labels), labels);
    }
}

#[test]
fn games_follow_each_other_and_a_cut_one_is_refused() {
    let study = "FORMAT WXF\nFEN 4k4/R8/9/9/9/9/9/9/9/1R1K5 r\nSTART{\n1. R8+9 {mate}\n}END\n";
    let file = [SAVED, study, &SAVED.replace("}END", ""), SAVED, "[Red \"a\"] h2e2"].concat();
    let described = games(file).into_iter().map(|game| match game {
        Ok(log) => format!("{:.4} {}", moves_of(&log), judge(&log)),
        Err(error) => error.code.to_owned(),
    });
    assert_eq!(
        described.collect::<Vec<_>>(),
        ["b2e2 stated 0-1", "b0b9 verified 1-0", "cut_game", "b2e2 stated 0-1", "h2e2 stated *"]
    );
}
