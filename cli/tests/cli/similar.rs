//! `similar`, on games whose moves the test chooses.

use reprise_core::{Part, Registry, Run, Seed};
use reprise_verifier::input;
use serde_json::json;

use crate::{Workdir, game};

/// Both sides bring a horse out and take it back.
const DETOUR: [&str; 4] = ["b0c2", "b9c7", "c2b0", "c7b9"];

/// Forty random legal moves of Xiangqi.
fn random_moves(phrase: &str) -> Vec<String> {
    let registry = Registry::builtin().unwrap();
    let empty = game(&[]);
    let entry = input::split(empty.as_bytes(), &registry).next().unwrap().unwrap();
    let header = entry.read(&registry).unwrap().header;
    let ruleset = registry.for_header(&header).unwrap();
    let mut run = Run::start(ruleset, &header).unwrap();
    let mut random = Seed::from_phrase(phrase).stream("moves", 0);
    let mut moves = Vec::new();
    while moves.len() < 40 {
        let by = run.actors().iter().next().unwrap();
        let command = random.pick(&run.legal(by)).unwrap().clone();
        if let Some(text) = ruleset.to_json(Part::Command, &command).unwrap()["move"].as_str() {
            moves.push(text.to_owned());
            run.apply(&reprise_core::log::Action::command(by, &command)).unwrap();
        }
    }
    moves
}

/// An original, an honest other game, and the original after a detour.
fn three_games() -> Workdir {
    let workdir = Workdir::new();
    let [original, honest] = ["original", "honest"].map(random_moves);
    let [original, honest] =
        [&original, &honest].map(|moves| moves.iter().map(String::as_str).collect::<Vec<_>>());
    workdir.write("games/8.jsonl", game(&original));
    workdir.write("games/9.jsonl", game(&honest));
    workdir.write("games/10.jsonl", game(&[&DETOUR[..], &original].concat()));
    workdir
}

#[test]
fn only_the_later_of_two_like_games_is_marked() {
    let workdir = three_games();
    let rows = workdir.ok("similar games --json").lines();
    let sources = |key: &str| rows.iter().map(|row| row[key]["source"].clone()).collect::<Vec<_>>();
    assert_eq!(sources("copy_of"), [json!(null), json!(null), json!("games/8.jsonl")]);
    assert_eq!(rows[2]["shared_states"], rows[0]["states"]);
    assert_eq!(rows[2]["similarity"], 1.0);

    let reversed = workdir.ok("similar games/10.jsonl games/8.jsonl");
    assert!(reversed.text().contains("games/8.jsonl#0 (red, black)  copy of games/10.jsonl#0"));
    assert!(reversed.err.contains("1 log marked as copied"), "{}", reversed.err);
}

#[test]
fn a_players_own_logs_can_be_left_alone() {
    let ran = three_games().ok("similar games --json --ignore-own");
    assert_eq!(ran.each("copy_of"), [json!(null), json!(null), json!(null)]);
}

#[test]
fn game_records_are_compared_too() {
    let workdir = three_games();
    workdir.ok("export games/8.jsonl games/9.jsonl games/10.jsonl --out all.pgn");
    let rows = workdir.ok("similar all.pgn --json").lines();
    let originals: Vec<_> = rows.iter().map(|row| row["copy_of"]["index"].as_u64()).collect();
    assert_eq!(originals, [None, None, Some(0)]);
}

#[test]
fn a_false_log_is_reported_and_is_no_original() {
    let workdir = three_games();
    let log = String::from_utf8(workdir.read("games/8.jsonl")).unwrap();
    workdir.write("games/8.jsonl", log.replace("0-1", "1-0"));
    let ran = workdir.run("similar games --json");
    assert_eq!(ran.exit, 1);
    assert_eq!(ran.each("copy_of"), [json!(null), json!(null)]);
    assert!(ran.err.contains("games/8.jsonl#0"), "{}", ran.err);
}

#[test]
fn logs_that_begin_differently_are_not_compared() {
    let workdir = Workdir::new();
    workdir.ok("simulate autobattler --runs 3 --seed 1 --out runs");
    let ran = workdir.ok("similar runs --json");
    assert_eq!(ran.each("compared_with"), [0, 0, 0]);
    assert!(ran.err.contains("3 different states"), "{}", ran.err);
}
