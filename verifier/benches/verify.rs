//! Runs verified a second on one thread, from the bytes of a file to the verdict.

use criterion::{Criterion, Throughput};
use reprise_core::log::{Log, binary};
use reprise_core::simulate::Simulation;
use reprise_core::{Hash, Registry, Seed};
use reprise_verifier::{Verdict, input, verify};

const RUNS: u32 = 200;

fn main() {
    let registry = Registry::builtin().unwrap();
    let mut criterion = Criterion::default().configure_from_args();
    let mut group = criterion.benchmark_group("verify");
    group.throughput(Throughput::Elements(RUNS.into()));
    for ruleset in registry.iter() {
        let simulation = Simulation::new(ruleset, Seed::from_phrase("bench"));
        let logs: Vec<_> = (0..RUNS).map(|index| simulation.play(index).unwrap()).collect();
        let file: Vec<u8> = logs.iter().flat_map(binary::write).collect();
        let events: usize = logs.iter().map(|log| log.events.len()).sum();
        let name = &ruleset.identity().name;
        let hash = Hash::of("bench", &file);
        let count = |log: &Log| ruleset.count(&log.header, log.events.iter().map(|it| &it.action));
        let turns: u64 = logs.iter().map(|log| count(log).unwrap().unit_turns).sum();
        let work = format!("{RUNS} runs, {events} events, {turns} unit-turns");
        println!("{name}: {work}, {} bytes, hash {hash:.12}", file.len());
        group.bench_function(name, |bencher| {
            bencher.iter(|| {
                for entry in input::split(&file[..], &registry) {
                    assert_eq!(
                        verify(&entry.unwrap(), &registry).report.verdict,
                        Verdict::Verified
                    );
                }
            });
        });
    }
    group.finish();
    criterion.final_summary();
}
