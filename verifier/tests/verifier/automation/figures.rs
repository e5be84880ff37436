//! Prints the figures of `docs/automation.md`, which has the command.

use std::cell::Cell;
use std::path::Path;
use std::time::{Duration, Instant};

use reprise_core::log::{Action, Header, UnverifiedLog};
use reprise_core::{Part, Recorder, Registry, Ruleset, Seed, real_time};
use reprise_verifier::automation::{Streak, agreement_with_bot, following_bot, inhuman_inputs};
use serde_json::json;

use super::comets::Comets;
use super::players::{FULL_MINUTE, bot_at_ticks, partly_bot};
use crate::REGISTRY;

const RUNS: u32 = 200;
const SHARES: [u32; 5] = [100, 80, 70, 50, 0];

#[derive(Default)]
struct Cost {
    runs: u32,
    calls: u32,
    time: Duration,
}

impl std::fmt::Display for Cost {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Some(calls) = self.calls.checked_div(self.runs) else { return f.write_str("-") };
        write!(f, "{calls} calls, {:.1?}", self.time / self.runs)
    }
}

fn print_row(ruleset: &Ruleset, players: &str, logs: impl Iterator<Item = UnverifiedLog>) {
    let mut passed = Cost::default();
    let mut flagged = Cost::default();
    let mut inhuman = 0;
    let mut streak = Streak::default();
    let mut streak_flags = 0;
    for log in logs {
        let calls = Cell::new(0);
        let started = Instant::now();
        let seats = agreement_with_bot(&log, ruleset, &|| {
            calls.set(calls.get() + 1);
            true
        });
        streak_flags += u32::from(streak.add(0, seats[0]).is_some());
        let is_flagged = seats.iter().any(|counts| counts.finding(0).is_some());
        let cost = if is_flagged { &mut flagged } else { &mut passed };
        cost.time += started.elapsed();
        cost.runs += 1;
        cost.calls += calls.get();
        inhuman += inhuman_inputs(&log, ruleset).len();
    }
    let game = &ruleset.identity().name;
    let share = format!("{} of {}", flagged.runs, flagged.runs + passed.runs);
    println!(
        "| {game} | {players} | {share} | {streak_flags} | {passed} | {flagged} | {inhuman} |"
    );
}

/// The moves of each real game, played as an ordinary game, since the bot does not play in records.
fn real_games(folder: &Path, ruleset: &Ruleset) -> Vec<UnverifiedLog> {
    let table = std::fs::read_to_string(folder.join("expected.tsv")).unwrap();
    let game = |row: &str| {
        let columns: Vec<&str> = row.split('\t').collect();
        let setup = ruleset.from_json(Part::Setup, &json!({"fen": columns[1]})).unwrap();
        let players = vec!["red".to_owned(), "black".to_owned()];
        let header = Header::new(ruleset.identity(), Seed::from_phrase(columns[0]), players, setup);
        let mut recorder = Recorder::start(ruleset, header).unwrap();
        for step in columns[2].split_whitespace() {
            let by = recorder.run().actors().iter().next().unwrap();
            let command = ruleset.from_json(Part::Command, &json!({"move": step})).unwrap();
            recorder.record(Action::command(by, &command)).unwrap();
        }
        recorder.finish().into()
    };
    table.lines().filter(|row| !row.starts_with('#')).map(game).collect()
}

#[test]
#[ignore = "a measurement"]
fn simulated_players() {
    println!(
        "\n| Game | Player | Flagged | Flags of seat 0 as one player | Cost if not flagged | Cost if flagged | Inhuman inputs |"
    );
    let comets = real_time::ruleset(Comets);
    for ruleset in Registry::builtin().unwrap().with(comets.clone()).newest() {
        for share in SHARES {
            let logs = (0..RUNS).map(|index| partly_bot(ruleset, index, [share; 2]));
            print_row(ruleset, &format!("the bot at {share}% of events"), logs);
        }
    }
    for share in SHARES {
        let logs = (0..RUNS).map(|index| bot_at_ticks(index, share));
        print_row(&comets, &format!("the bot at {share}% of ticks"), logs);
    }
    for share in SHARES {
        let indexes = FULL_MINUTE..FULL_MINUTE + RUNS;
        let logs = indexes.clone().map(|index| partly_bot(&comets, index, [share; 2]));
        print_row(&comets, &format!("a full minute, the bot at {share}% of events"), logs);
        let logs = indexes.map(|index| bot_at_ticks(index, share));
        print_row(&comets, &format!("a full minute, the bot at {share}% of ticks"), logs);
    }
}

#[test]
#[ignore = "needs REPRISE_XIANGQI_DATA"]
fn no_real_xiangqi_game_is_flagged() {
    let folder = std::env::var_os("REPRISE_XIANGQI_DATA");
    let folder = folder.expect("REPRISE_XIANGQI_DATA names the folder of records");
    let ruleset = REGISTRY.latest("xiangqi").unwrap();
    let games = real_games(folder.as_ref(), ruleset);
    assert_eq!(games.len(), 284);
    print_row(ruleset, "real games", games.iter().cloned());
    for (index, log) in games.iter().enumerate() {
        assert_eq!(following_bot(log, ruleset, &|| true), [], "game {index}");
    }
}
