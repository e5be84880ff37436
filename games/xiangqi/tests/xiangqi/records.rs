//! Checks against real records and an outside engine's counts. `REPRISE_XIANGQI_DATA` names the
//! folder that holds them; run with `--ignored`. `.ci/records` looks for the line that each prints last.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use reprise_engine::Run;
use reprise_engine::log::UnverifiedLog;
use reprise_xiangqi::perft;
use serde_json::json;

use crate::support::{Table, games, judge, moves_of};

fn path(name: &str) -> PathBuf {
    let folder = std::env::var_os("REPRISE_XIANGQI_DATA");
    PathBuf::from(folder.expect("REPRISE_XIANGQI_DATA names the folder of records")).join(name)
}

fn rows<const N: usize>(name: &str) -> Vec<[String; N]> {
    let text = fs::read_to_string(path(name)).unwrap();
    let row = |line: &str| line.split('\t').map(str::to_owned).collect::<Vec<_>>().try_into();
    let rows: Vec<_> =
        text.lines().filter(|line| !line.starts_with('#')).map(|line| row(line).unwrap()).collect();
    assert!(!rows.is_empty(), "{name} has no rows");
    rows
}

#[test]
#[ignore = "needs REPRISE_XIANGQI_DATA"]
fn every_move_list_reaches_its_board_and_status() {
    for [source, fen, moves, board, status, _] in rows("expected.tsv") {
        let mut table = Table::at(&fen);
        table.play(&moves);
        assert!(table.fen().starts_with(&format!("{board} ")), "{source}: {}", table.fen());
        let reason = match &*status {
            "ongoing" => json!(null),
            "mate" => json!("checkmate"),
            other => json!(other),
        };
        assert_eq!(table.outcome()["reason"], reason, "{source}");
    }
    println!("Checked against real records: move lists");
}

#[test]
#[ignore = "needs REPRISE_XIANGQI_DATA"]
fn every_perft_count_to_depth_4_matches() {
    for [fen, depth, nodes] in rows("perft.tsv") {
        let depth = depth.parse().unwrap();
        if depth <= 4 {
            assert_eq!(perft(&fen, depth), Ok(nodes.parse().unwrap()), "{fen} at depth {depth}");
        }
    }
    println!("Checked against real records: perft counts");
}

/// A game by its name in the tables, `file#n`.
fn game(source: &str) -> UnverifiedLog {
    let (file, number) = source.split_once('#').unwrap();
    let bytes = fs::read(path("games").join(file)).unwrap();
    assert!(crate::support::ruleset().notation().unwrap().detect(&bytes), "{file}");
    let game = games(&bytes).swap_remove(number.parse::<usize>().unwrap() - 1);
    game.unwrap_or_else(|error| panic!("{source}: {error}"))
}

#[test]
#[ignore = "needs REPRISE_XIANGQI_DATA"]
fn every_game_gives_its_moves_board_and_result_from_its_original_bytes() {
    let mut counts: BTreeMap<String, usize> = BTreeMap::new();
    for [source, _, moves, board, status, result] in rows("expected.tsv") {
        *counts.entry(source.split('#').next().unwrap().to_owned()).or_default() += 1;
        let log = game(&source);
        assert_eq!(moves_of(&log), moves, "{source}");

        let mut run = Run::start(&crate::support::ruleset(), &log.header).unwrap();
        log.events.iter().for_each(|step| run.apply(&step.action).unwrap());
        let fen = run.inspect()["fen"].take();
        assert!(fen.as_str().unwrap().starts_with(&format!("{board} ")), "{source}: {fen}");

        let verdict = match &*status {
            "ongoing" => format!("stated {}", result.replace('?', "*")),
            _ if board.ends_with('b') => "verified 1-0".to_owned(),
            _ => "verified 0-1".to_owned(),
        };
        assert_eq!(judge(&log), verdict, "{source}");
    }
    assert_eq!(counts.values().sum::<usize>(), 284);
    for (file, count) in counts {
        assert_eq!(games(fs::read(path("games").join(&file)).unwrap()).len(), count, "{file}");
    }
    println!("Checked against real records: original bytes");
}

#[test]
#[ignore = "needs REPRISE_XIANGQI_DATA"]
fn the_bad_games_fail_for_their_reasons() {
    let [first, second, [source, _, ply, token]] = rows("rejected.tsv").try_into().unwrap();
    for [source, ..] in [first, second] {
        assert_eq!(judge(&game(&source)), "illegal setup king_count", "{source}");
    }
    let after_mate = game(&source);
    assert_eq!(judge(&after_mate), format!("illegal event {ply} run_ended"));
    let cited = after_mate.cite(ply.parse().ok(), String::new());
    assert!(cited.contains(&format!("Black's move 36, `{token}`")), "{cited}");
    println!("Checked against real records: bad games");
}

#[test]
#[ignore = "needs REPRISE_XIANGQI_DATA"]
fn moves_are_written_as_the_records_in_traditional_chinese_write_them() {
    let mut alike = 0;
    let mut total = 0;
    for [source, fen, moves, _, _, _] in rows("expected.tsv") {
        let file = source.split('#').next().unwrap();
        let bytes = fs::read(path("games").join(file)).unwrap();
        let (text, _, is_garbled) = encoding_rs::BIG5.decode(&bytes);
        let words = text.rsplit(']').next().unwrap().split_whitespace();
        let written: Vec<_> = words.filter(|word| word.contains(['進', '退', '平'])).collect();
        if is_garbled || written.len() != moves.split_whitespace().count() {
            continue;
        }
        let mut table = Table::new(json!({"fen": fen, "record": true}));
        for (step, word) in moves.split_whitespace().zip(written) {
            table.play(step);
            let ours = table.run.overlay(None).unwrap()["last_move"]["traditional"].take();
            total += 1;
            alike += usize::from(ours == word);
            if ours != word {
                println!("{source}: {word} is written {ours}");
            }
        }
    }
    println!("{alike} of {total} moves are written alike");
    assert!(total > 5000 && 100 * alike >= 98 * total);
}
