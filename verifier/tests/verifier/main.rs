//! The verifier, from the bytes of a file to its verdicts.

// The example game that `automation` plays is written against the SDK, whose types are the same.
extern crate reprise_core as reprise_game;

mod automation;
mod counter;
mod fixtures;
mod forgery;
mod format;
mod games;
mod layouts;
mod limits;
mod own_version;
mod recording;
mod similarity;
mod streams;
mod ticks;
mod verdicts;

use std::sync::LazyLock;

use reprise_core::log::{Log, text};
use reprise_core::simulate::Simulation;
use reprise_core::{Registry, Seed};
use reprise_verifier::{Report, Verdict, input, verify};

static REGISTRY: LazyLock<Registry> =
    LazyLock::new(|| Registry::builtin().unwrap().with(counter::Counter));

fn reports(file: impl AsRef<[u8]>) -> Vec<Report> {
    let entries = input::split(file.as_ref(), &REGISTRY);
    entries.map(|entry| verify(&entry.unwrap(), &REGISTRY).report).collect()
}

fn verdicts(file: impl AsRef<[u8]>) -> Vec<Verdict> {
    reports(file).iter().map(|report| report.verdict).collect()
}

#[track_caller]
fn report(file: impl AsRef<[u8]>) -> Report {
    let [only] = <[Report; 1]>::try_from(reports(file)).unwrap();
    only
}

/// Bot runs of every ruleset.
fn simulated(runs: u32) -> impl Iterator<Item = Vec<Log>> {
    REGISTRY.iter().map(move |ruleset| {
        let simulation = Simulation::new(ruleset, Seed::from_phrase("tests"));
        (0..runs).map(|index| simulation.play(index).unwrap()).collect()
    })
}

/// A short run of every ruleset.
fn short_logs() -> impl Iterator<Item = Log> {
    simulated(12).map(|logs| logs.into_iter().min_by_key(|log| log.events.len()).unwrap())
}

fn as_text(log: &Log) -> String {
    text::write(log, REGISTRY.for_header(&log.header).unwrap()).unwrap()
}

/// Makes the seal's count and head fit the events, as any forger can.
fn reseal(mut log: Log) -> Log {
    let head = log.head();
    let seal = log.seal.as_mut().unwrap();
    seal.head = head;
    seal.events = log.events.len() as u32;
    log
}
