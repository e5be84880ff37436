//! Measures `reprise_verifier::similarity` on one game and seed, and prints the figures as JSON.

// The example game names the SDK, which re-exports the same engine.
extern crate reprise_core as reprise_game;

#[path = "../../../examples/arcade-rust/src/comets/mod.rs"]
mod comets;
mod disguises;
mod pilots;
mod players;
mod trial;
mod turns;

use std::env;
use std::error::Error;
use std::fs::File;

use reprise_core::log::Header;
use reprise_core::simulate::Simulation;
use reprise_core::{Registry, Ruleset, Seed, real_time};
use reprise_verifier::{input, verify};
use serde_json::{Value, json};

use self::pilots::Pilots;
use self::turns::Turns;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const USAGE: &str = "usage: simulated GAME SEED ATTEMPTS, or records FILE.pgn…";

fn main() -> Result<()> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let figures = match &arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["simulated", game, seed, count] => simulated(game, Seed::from_phrase(seed), count.parse()?)?,
        ["records", files @ ..] => records(files)?,
        _ => return Err(USAGE.into()),
    };
    println!("{figures}");
    Ok(())
}

fn header(ruleset: &Ruleset, seed: Seed) -> Result<Header> {
    Ok(Simulation::new(ruleset, seed).header(0)?)
}

fn simulated(game: &str, seed: Seed, count: u32) -> Result<Value> {
    if game == "comets" {
        let ruleset = real_time::ruleset(comets::Comets);
        let pilots = Pilots { header: header(&ruleset, seed)?, ruleset };
        return Ok(json!(trial::run(&pilots, &pilots.ruleset, seed, count)));
    }
    let ruleset = Registry::builtin()?.latest(game)?.clone();
    let turns = Turns { header: header(&ruleset, seed)?, ruleset, records: Vec::new() };
    Ok(json!(trial::run(&turns, &turns.ruleset, seed, count)))
}

/// The legal games that begin from the commonest position, each as if by an author of its own.
fn records(files: &[&str]) -> Result<Value> {
    let registry = Registry::builtin()?;
    let mut games = Vec::new();
    for file in files {
        for (index, entry) in input::split(File::open(file)?, &registry).enumerate() {
            let log = verify(&entry?, &registry).into_storable_log();
            games.extend(log.map(|log| (format!("{file}#{index}"), log)));
        }
    }
    let games_with = |setup: &[u8]| games.iter().filter(|(_, log)| log.header.setup == setup).count();
    let headers = games.iter().map(|(_, log)| &log.header);
    let header = headers.max_by_key(|header| games_with(&header.setup)).ok_or("no game is legal")?.clone();
    games.retain(|(_, log)| log.header.setup == header.setup);

    let (names, logs): (Vec<_>, Vec<_>) = games.into_iter().unzip();
    let records = logs.into_iter().map(|log| log.events.into_iter().map(|event| event.action).collect());
    let ruleset = registry.for_header(&header)?.clone();
    let turns = Turns { ruleset, header, records: records.collect() };
    let mut figures = json!(trial::run(&turns, &turns.ruleset, Seed([0; 32]), names.len() as u32));
    figures["names"] = json!(names);
    Ok(figures)
}
