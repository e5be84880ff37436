//! The hash chain and both codecs, in events a second, on simulated autobattler runs.

use std::hint::black_box;

use criterion::{Criterion, Throughput};
use reprise_core::log::{Log, binary, text};
use reprise_core::simulate::Simulation;
use reprise_core::{Hash, Registry, Seed};

const RUNS: u32 = 200;

fn main() {
    let registry = Registry::builtin().unwrap();
    let rules = registry.iter().find(|it| it.identity().name == "autobattler").unwrap();
    let simulation = Simulation::new(rules, Seed::from_phrase("bench"));
    let logs: Vec<_> = (0..RUNS).map(|index| simulation.play(index).unwrap()).collect();
    let write_text = |log| text::write(log, rules).unwrap();
    let files: Vec<_> = logs.iter().map(binary::write).collect();
    let texts: Vec<_> = logs.iter().map(write_text).collect();

    let events: usize = logs.iter().map(|log| log.events.len()).sum();
    let heads: Vec<u8> = logs.iter().flat_map(|log| log.head().0).collect();
    let binary_bytes = files.concat().len();
    let text_bytes = texts.concat().len();
    let hash = Hash::of("bench", &heads);
    println!("{RUNS} runs, {events} events, hash {hash:.12}");
    println!("{binary_bytes} bytes as binary, {text_bytes} as text");

    let mut criterion = Criterion::default().configure_from_args();
    let mut group = criterion.benchmark_group("log");
    group.throughput(Throughput::Elements(events as u64));
    let mut each_run = |name, work: &dyn Fn(usize)| {
        group.bench_function(name, |bencher| bencher.iter(|| (0..logs.len()).for_each(work)));
    };
    each_run("chain", &|n| _ = black_box(Log::head(&logs[n])));
    each_run("binary write", &|n| _ = black_box(binary::write(&logs[n])));
    each_run("binary read", &|n| _ = black_box(binary::read(&files[n], 0).unwrap()));
    each_run("text write", &|n| _ = black_box(write_text(&logs[n])));
    each_run("text read", &|n| {
        _ = black_box(text::read(texts[n].as_bytes(), 1, &registry).unwrap())
    });
    group.finish();
    criterion.final_summary();
}
