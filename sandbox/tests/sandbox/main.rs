//! The sandbox, through the engine's `Run` and `Recorder`.

mod cache;
mod faults;
mod files;
mod playing;
mod tally;

use reprise_engine::log::{Action, Header};
use reprise_engine::{Actor, Ruleset, Seed};
use reprise_sandbox::Sandbox;

use crate::tally::Tally;

const SEED: Seed = Seed([9; 32]);

fn load(game: Tally) -> Ruleset {
    Sandbox::default().load(game.file()).unwrap()
}

fn header(ruleset: &Ruleset, players: usize) -> Header {
    let players = ["ann", "bo"][..players].iter().map(|&name| name.to_owned()).collect();
    Header::new(ruleset.identity(), SEED, players, b"{}".to_vec())
}

/// The first player's command with this word.
fn command(word: &str) -> Action {
    Action::command(Actor::Player(0), format!("\"{word}\"").as_bytes())
}
