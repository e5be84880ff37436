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

use std::collections::HashSet;
use std::env;
use std::error::Error;
use std::fs::File;
use std::iter::zip;

use reprise_core::log::{Action, Header};
use reprise_core::simulate::Simulation;
use reprise_core::{Registry, Ruleset, Run, Seed, real_time};
use reprise_verifier::{input, verify};
use serde_json::{Value, json};

use self::pilots::Pilots;
use self::turns::Turns;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const USAGE: &str = "usage: simulated GAME SEED ATTEMPTS, or records FILE.pgn…";

fn main() -> Result<()> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let figures = match &arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["simulated", game, seed, count] => {
            simulated(game, Seed::from_phrase(seed), count.parse()?)?
        }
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

/// The distinct legal games that begin from the commonest position, each as if by an author of its own.
fn records(files: &[&str]) -> Result<Value> {
    let registry = Registry::builtin()?;
    let mut games = Vec::new();
    for file in files {
        for (index, entry) in input::split(File::open(file)?, &registry).enumerate() {
            let log = verify(&entry?, &registry).into_storable_log();
            games.extend(log.map(|log| (format!("{file}#{index}"), log.into_log())));
        }
    }
    let start = |header: &Header| {
        Some(Run::start(registry.for_header(header).ok()?, header).ok()?.inspect())
    };
    let starts: Vec<_> = games.iter().map(|(_, log)| start(&log.header)).collect();
    let games_with =
        |&index: &usize| starts.iter().filter(|other| **other == starts[index]).count();
    let commonest = (0..games.len()).max_by_key(games_with).ok_or("no game is legal")?;
    let header = games[commonest].1.header.clone();
    games.retain(|(_, log)| start(&log.header) == starts[commonest]);
    let ruleset = registry.for_header(&header)?.clone();
    let mut names = Vec::new();
    let mut records: Vec<Vec<Action>> = Vec::new();
    let mut last_boards = HashSet::new();
    for (name, log) in games {
        let actions: Vec<_> = log.events.into_iter().map(|event| event.action).collect();
        let end = players::after(&ruleset, &header, &actions).ok_or("a record does not play")?;
        // Collections overlap, so one game may be there in several notations, or with a slip of the pen.
        let is_misprint = |other: &Vec<Action>| {
            other.len() == actions.len()
                && zip(other, &actions).filter(|(a, b)| a != b).count() == 1
        };
        if last_boards.insert(end.inspect()["pieces"].to_string())
            && !records.iter().any(is_misprint)
        {
            names.push(name);
            records.push(actions);
        }
    }
    let turns = Turns { ruleset, header, records };
    let mut figures = json!(trial::run(&turns, &turns.ruleset, Seed([0; 32]), names.len() as u32));
    figures["names"] = json!(names);
    Ok(figures)
}
