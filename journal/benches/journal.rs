//! Durable imports into a new journal, and reads from it, on simulated autobattler runs.

use criterion::{BatchSize, Criterion, Throughput};
use reprise_core::log::{Log, binary};
use reprise_core::simulate::Simulation;
use reprise_core::{Hash, Registry, Seed};
use reprise_journal::{Filter, Journal, Stored};
use tempfile::TempDir;

const RUNS: u32 = 2048;
const GROUP: usize = 512;

/// A journal on the disk that holds the build, since `/tmp` may be in memory.
fn empty() -> (Journal, TempDir) {
    let dir = TempDir::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    (Journal::open_or_create(&dir).unwrap(), dir)
}

fn import(journal: &Journal, logs: &[Log]) {
    for group in logs.chunks(GROUP) {
        assert!(journal.import(group).unwrap().iter().all(|answer| *answer == Ok(Stored::New)));
    }
}

fn read(journal: &Journal) -> Vec<Vec<u8>> {
    let runs = journal.list(&Filter::default()).unwrap();
    runs.iter().map(|run| journal.bytes(run).unwrap()).collect()
}

fn main() {
    let registry = Registry::builtin().unwrap();
    let rules = registry.iter().find(|it| it.identity().name == "autobattler").unwrap();
    let simulation = Simulation::new(rules, Seed::from_phrase("bench"));
    let logs: Vec<_> = (0..RUNS).map(|index| simulation.play(index).unwrap()).collect();
    let filled = empty();
    import(&filled.0, &logs);
    let bytes = read(&filled.0).concat();
    assert!(bytes == logs.iter().flat_map(binary::write).collect::<Vec<_>>());
    let events: usize = logs.iter().map(|log| log.events.len()).sum();
    let hash = Hash::of("bench", &bytes);
    println!("{RUNS} runs, {events} events, {} bytes, hash {hash:.12}", bytes.len());

    let mut criterion = Criterion::default().configure_from_args();
    let mut group = criterion.benchmark_group("journal");
    group.sample_size(20).throughput(Throughput::Elements(RUNS.into()));
    group.bench_function("import", |bencher| {
        bencher.iter_batched_ref(
            empty,
            |(journal, _)| import(journal, &logs),
            BatchSize::PerIteration,
        );
    });
    group.bench_function("read", |bencher| bencher.iter(|| read(&filled.0)));
    group.finish();
    criterion.final_summary();
}
