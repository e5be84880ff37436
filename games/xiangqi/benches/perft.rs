//! Xiangqi move generation: perft 5 from the opening. If `REPRISE_XIANGQI_DATA` names a folder,
//! each depth-5 row of its `perft.tsv` is checked first.
#![allow(missing_docs, reason = "criterion's macros write public functions")]

use std::hint::black_box;
use std::path::Path;
use std::time::Duration;

use criterion::{Criterion, SamplingMode, Throughput, criterion_group, criterion_main};
use reprise_xiangqi::perft;

const OPENING: &str = "rnbakabnr/9/1c5c1/p1p1p1p1p/9/9/P1P1P1P1P/1C5C1/9/RNBAKABNR w - - 0 1";
/// The published number of move sequences of depth 5 from the opening.
const NODES: u64 = 133_312_995;

fn check_table(folder: &Path) {
    let table = std::fs::read_to_string(folder.join("perft.tsv")).expect("a readable perft.tsv");
    let mut checked = 0;
    for row in table.lines() {
        if let [fen, "5", nodes] = row.split('\t').collect::<Vec<_>>()[..] {
            assert_eq!(perft(fen, 5), Ok(nodes.parse().expect("a count")), "{fen}");
            checked += 1;
        }
    }
    assert!(checked > 0, "perft.tsv has no row of depth 5");
    println!("perft.tsv: {checked} of {checked} counts at depth 5 match");
}

fn opening(criterion: &mut Criterion) {
    if let Some(folder) = std::env::var_os("REPRISE_XIANGQI_DATA") {
        check_table(folder.as_ref());
    }
    println!("perft 5 from the opening: {NODES} nodes an iteration");
    criterion
        .benchmark_group("xiangqi")
        .sampling_mode(SamplingMode::Flat)
        .sample_size(10)
        .measurement_time(Duration::from_secs(10))
        .throughput(Throughput::Elements(NODES))
        .bench_function("perft 5", |bencher| {
            bencher.iter(|| assert_eq!(perft(black_box(OPENING), 5), Ok(NODES)));
        });
}

criterion_group!(benches, opening);
criterion_main!(benches);
