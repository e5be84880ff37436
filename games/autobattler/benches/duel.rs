//! Battles of the 15 `duel` units in random teams of 3, 6 and 12 a side, at random cells. Every unit
//! costs one point here, so the budget never binds. Only the lock that starts each battle is timed.

use criterion::{BatchSize, Criterion, Throughput};
use reprise_autobattler::Duel;
use reprise_engine::log::{Action, Header, Log};
use reprise_engine::{Actor, Hash, Part, Recorder, Ruleset, Run, Seed, Stream};
use serde_json::{Value, json};

const BATTLES: u32 = 200;

/// Returns the duel rules with every unit's cost set to 1, and the ids of the units.
fn without_budget() -> (Ruleset, Vec<String>) {
    let duel = Ruleset::new(Duel::v1().unwrap());
    let mut sources = duel.sources();
    let mut units = Vec::new();
    for (_, text) in &mut sources {
        let ids = text.lines().filter_map(|line| line.strip_prefix("[units.")?.strip_suffix(']'));
        units.extend(ids.map(str::to_owned));
        let cheap =
            text.lines().map(|line| if line.starts_with("cost =") { "cost = 1" } else { line });
        *text = cheap.collect::<Vec<_>>().join("\n");
    }
    assert_eq!(units.len(), 15);
    (duel.with_sources(&sources).unwrap(), units)
}

fn take<T>(items: &mut Vec<T>, random: &mut Stream) -> T {
    items.swap_remove(random.below(items.len() as u32) as usize)
}

fn duel(rules: &Ruleset, units: &[String], size: usize, seed: Seed) -> Log {
    let setup = rules.from_json(Part::Setup, &json!({})).unwrap();
    let header = Header::new(rules.identity(), seed, vec!["a".into(), "b".into()], setup);
    let mut recorder = Recorder::start(rules, header).unwrap();
    let board = &rules.catalogue()["board"];
    let [width, rows] = ["width", "zone"].map(|key| board[key].as_u64().unwrap());
    for player in 0..2 {
        let mut play = |command: Value| {
            let command = rules.from_json(Part::Command, &command).unwrap();
            recorder.record(Action::command(Actor::Player(player), &command)).unwrap();
        };
        let mut random = seed.stream("team", player.into());
        let mut units = units.to_vec();
        let mut cells = (0..width * rows).collect();
        for _ in 0..size {
            let unit = take(&mut units, &mut random);
            let cell = take(&mut cells, &mut random);
            play(json!({ "buy": { "unit": unit } }));
            play(json!({ "place": { "unit": unit, "x": cell % width, "y": cell / width } }));
        }
        play(json!("lock"));
    }
    recorder.finish()
}

/// Replays a log up to its battle, and returns the run and the action that starts the battle.
fn before_battle<'a>(rules: &Ruleset, log: &'a Log) -> (Run, &'a Action) {
    let (last, earlier) = log.events.split_last().unwrap();
    let mut run = Run::start(rules, &log.header).unwrap();
    earlier.iter().for_each(|event| run.apply(&event.action).unwrap());
    (run, &last.action)
}

fn main() {
    let (rules, units) = without_budget();
    let mut criterion = Criterion::default().configure_from_args();
    let mut group = criterion.benchmark_group("duel");
    for size in [3, 6, 12] {
        let seed = |index| Seed::from_phrase("bench").derive("duel", index);
        let logs: Vec<_> = (0..BATTLES).map(|n| duel(&rules, &units, size, seed(n))).collect();
        let count = |log: &Log| rules.count(&log.header, log.events.iter().map(|it| &it.action));
        let turns: u64 = logs.iter().map(|log| count(log).unwrap().unit_turns).sum();
        let heads: Vec<u8> = logs.iter().flat_map(|log| log.head().0).collect();
        let hash = Hash::of("bench", &heads);
        println!("{size} a side: {BATTLES} battles, {turns} unit-turns, hash {hash:.12}");
        group.throughput(Throughput::Elements(turns));
        group.bench_function(format!("{size} a side"), |bencher| {
            bencher.iter_batched_ref(
                || logs.iter().map(|log| before_battle(&rules, log)).collect::<Vec<_>>(),
                |runs| runs.iter_mut().for_each(|(run, lock)| run.apply(lock).unwrap()),
                BatchSize::PerIteration,
            );
        });
    }
    group.finish();
    criterion.final_summary();
}
