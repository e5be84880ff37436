//! The CPU time and peak memory of making one replay and its JSON, as the service does. Each is
//! measured in a process of its own. The memory is read from Linux's `/proc`.
//!
//! The runs are left in `target/tmp/replays`. Name other logs after `--` to measure those instead.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use cpu_time::ProcessTime;
use reprise_core::log::text::action_json;
use reprise_core::log::{Action, Log, binary};
use reprise_core::simulate::Simulation;
use reprise_core::{Hash, Recorder, Registry, Ruleset, Run, Seed};
use reprise_verifier::{input, verify};
use reprise_viewer::Replay;
use serde_json::{Value, json};

/// In the process that measures: `whole`, or the seat whose view is replayed.
const VIEWER: &str = "REPRISE_BENCH_VIEWER";
/// The second is ten times the first, and nearly the most that a log may have.
const LENGTHS: [u32; 2] = [999, 9_990];

fn main() {
    let registry = Registry::builtin().unwrap();
    let named = env::args().skip(1).filter(|word| word != "--bench");
    let mut files: Vec<_> = named.map(PathBuf::from).collect();
    if let Ok(viewer) = env::var(VIEWER) {
        return measure(&files[0], &viewer, &registry);
    }
    if files.is_empty() {
        files = write_runs(&registry);
    }
    println!("| Run | Events | View | CPU, s | JSON, MB | Peak memory, MB | Hash |");
    println!("|---|---|---|---|---|---|---|");
    for file in files {
        for viewer in ["whole", "0"] {
            let mut child = Command::new(env::current_exe().unwrap());
            assert!(child.arg(&file).env(VIEWER, viewer).status().unwrap().success());
        }
    }
}

fn measure(file: &Path, viewer: &str, registry: &Registry) {
    let bytes = fs::read(file).unwrap();
    let start = ProcessTime::now();
    let judged = verify(&input::split(&bytes[..], registry).next().unwrap().unwrap(), registry);
    let log = judged.log.as_ref().unwrap();
    let events = log.events.len();
    let replay = match viewer.parse() {
        Ok(seat) => Replay::seen_by(log, registry.for_header(&log.header).unwrap(), seat, 0),
        Err(_) => Replay::of(judged, registry),
    };
    let json = serde_json::to_vec(&replay).unwrap();
    drop(replay);
    let cpu = start.elapsed().as_secs_f64();

    let name = file.file_stem().unwrap().display();
    let size = json.len() as f64 / 1e6;
    let peak = peak_megabytes();
    let hash = Hash::of("bench", &json);
    println!("| {name} | {events} | {viewer} | {cpu:.2} | {size:.1} | {peak:.0} | {hash:.8} |");
}

fn peak_megabytes() -> f64 {
    let status = fs::read_to_string("/proc/self/status").unwrap();
    let line = status.lines().find(|line| line.starts_with("VmHWM:")).unwrap();
    line.split_whitespace().nth(1).unwrap().parse::<f64>().unwrap() * 1024.0 / 1e6
}

/// Saves each game's longest bot run, and runs that a player has stretched with free commands.
fn write_runs(registry: &Registry) -> Vec<PathBuf> {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("replays");
    fs::create_dir_all(&folder).unwrap();
    let mut files = Vec::new();
    let mut save = |name: String, log: &Log| {
        let file = folder.join(name).with_extension("rpl");
        fs::write(&file, binary::write(log)).unwrap();
        files.push(file);
    };
    let games: [(&str, &str, Value, Option<Filter>); _] = [
        ("autobattler", "autobattler", json!({}), Some(|command, _| command["place"].is_object())),
        ("duel", "duel", json!({}), Some(|command, _| command["place"].is_object())),
        ("fleet", "fleet", json!({}), Some(|command, _| command["swap"].is_object())),
        // A match ends after 50 rounds, and has no command that can be repeated.
        ("tactics", "tactics", json!({}), None),
        ("xiangqi", "xiangqi", json!({"heroes": [null, null]}), Some(is_quiet_move)),
        ("heroes", "xiangqi", json!({"heroes": ["fankui", null]}), Some(is_quiet_move)),
    ];
    for (name, game, setup, is_free) in games {
        let ruleset = registry.latest(game).unwrap();
        let mut simulation = Simulation::new(ruleset, Seed::from_phrase("bench"));
        simulation.setup = setup.as_object().unwrap().clone();
        let runs = (0..200).map(|index| simulation.play(index).unwrap());
        let longest = runs.max_by_key(|log| log.events.len()).unwrap();
        save(format!("{name}-bot"), &longest);
        let Some(is_free) = is_free else { continue };
        // Teams are largest just before the last battle, and a board is fullest at the start.
        let kept = if game == "xiangqi" { 0 } else { longest.events.len() - 1 };
        for length in LENGTHS {
            save(format!("{name}-{length}"), &stretched(ruleset, &longest, kept, length, is_free));
        }
    }
    files
}

/// Chooses commands by their JSON and the state's.
type Filter = fn(&Value, &Value) -> bool;

/// A Xiangqi move that can neither capture nor check: a short-range piece stays in its own half.
/// Positions then seldom repeat, and all of them count for a claim of repetition.
fn is_quiet_move(command: &Value, state: &Value) -> bool {
    let Some(step) = command["move"].as_str() else { return false };
    let (from, to) = step.split_at(2);
    let is_red_half = |square: &str| &square[1..] < "5";
    let pieces = state["pieces"].as_array().unwrap();
    let piece_at = |square: &str| pieces.iter().find(|piece| piece["at"] == square);
    let is_long_range =
        ["cannon", "chariot"].iter().any(|&role| piece_at(from).unwrap()["piece"] == role);
    is_red_half(from) == is_red_half(to) && piece_at(to).is_none() && !is_long_range
}

/// The first `kept` events of `log`, and then random free commands.
fn stretched(ruleset: &Ruleset, log: &Log, kept: usize, length: u32, is_free: Filter) -> Log {
    let mut recorder = Recorder::start(ruleset, log.header.clone()).unwrap();
    for event in &log.events[..kept] {
        recorder.record(event.action.clone()).unwrap();
    }
    let mut random = log.header.seed.stream("stretch", 0);
    while recorder.run().events() < length {
        let free = free_commands(ruleset, recorder.run(), is_free);
        let action = random.pick(&free).cloned().or_else(|| recorder.run().next_bot(&mut random));
        recorder.record(action.expect("the run has ended early")).unwrap();
    }
    recorder.finish()
}

fn free_commands(ruleset: &Ruleset, run: &Run, is_free: Filter) -> Vec<Action> {
    let state = run.inspect();
    let legal = |by| run.legal(by).into_iter().map(move |command| Action::command(by, &command));
    let actions = run.actors().iter().flat_map(legal);
    actions
        .filter(|action| is_free(&action_json(action, ruleset).unwrap()["command"], &state))
        .collect()
}
