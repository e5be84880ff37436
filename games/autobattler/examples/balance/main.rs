//! Measures the balance of `autobattler` and `duel`. `docs/balance.md` explains each measurement.
//!
//! ```text
//! cargo run --release -p reprise-autobattler --example balance -- decks --content patch
//! ```

mod climb;
mod duels;
mod runs;

use std::error::Error;
use std::path::PathBuf;

use reprise_autobattler::{Autobattler, Duel};
use reprise_engine::{Game, Seed};

const USAGE: &str = "\
usage: balance MEASUREMENT [--version 1|2] [--content DIR] [--seed TEXT] [--runs N] [--only FACTION]

  factions    The normal bot's results with setups of its own choice
  decks       Search for each faction's best decks. --only picks one faction
  setups      Play each setup on standard input (one JSON object a line)
  ladder      Play each such setup run after run, and carry its rating over
  bots        The three bots in the autobattler
  duel        Play every team of the duel against the bot, and the best against each other
  duel-teams  List every team of the duel with its score against the bot
  duel-bots   The three bots in the duel";

type Fallible<T = ()> = Result<T, Box<dyn Error>>;

struct Options {
    is_version_1: bool,
    /// A folder whose files replace the built-in content files of the same names.
    content: Option<PathBuf>,
    seed: Seed,
    runs: Option<u32>,
    only: Option<String>,
}

impl Options {
    fn parse(arguments: &[String]) -> Fallible<Self> {
        let seed = Seed::from_phrase("balance");
        let mut options = Self { is_version_1: false, content: None, seed, runs: None, only: None };
        for pair in arguments.chunks(2) {
            let [name, value] = pair else { return Err(USAGE.into()) };
            match name.as_str() {
                "--version" if value == "1" || value == "2" => options.is_version_1 = value == "1",
                "--content" => options.content = Some(value.into()),
                "--seed" => options.seed = Seed::from_phrase(value),
                "--runs" => options.runs = Some(value.parse::<std::num::NonZeroU32>()?.get()),
                "--only" => options.only = Some(value.clone()),
                _ => return Err(USAGE.into()),
            }
        }
        Ok(options)
    }

    fn autobattler(&self) -> Fallible<Autobattler> {
        self.edited(if self.is_version_1 { Autobattler::v1()? } else { Autobattler::v2()? })
    }

    fn duel(&self) -> Fallible<Duel> {
        self.edited(if self.is_version_1 { Duel::v1()? } else { Duel::v2()? })
    }

    fn edited<G: Game>(&self, game: G) -> Fallible<G> {
        let Some(folder) = &self.content else { return Ok(game) };
        if !folder.is_dir() {
            return Err(format!("{} is not a folder", folder.display()).into());
        }
        let mut sources = game.sources();
        for (name, text) in sources.iter_mut().filter(|(name, _)| folder.join(name).exists()) {
            *text = std::fs::read_to_string(folder.join(&*name))?;
        }
        Ok(game.with_sources(&sources).ok_or("the game has no content files")??)
    }
}

fn percent(part: u32, whole: u32) -> f64 {
    100.0 * f64::from(part) / f64::from(whole.max(1))
}

fn measure(arguments: &[String]) -> Fallible {
    let (measurement, options) = arguments.split_first().ok_or(USAGE)?;
    let options = &Options::parse(options)?;
    match measurement.as_str() {
        "factions" => runs::factions(options),
        "decks" => climb::decks(options),
        "setups" => runs::setups(options),
        "ladder" => runs::ladder(options),
        "bots" => runs::bots(options),
        "duel" => duels::best_teams(options),
        "duel-teams" => duels::all_teams(options),
        "duel-bots" => duels::bots(options),
        _ => Err(USAGE.into()),
    }
}

fn main() {
    if let Err(error) = measure(&std::env::args().skip(1).collect::<Vec<_>>()) {
        eprintln!("{error}");
        std::process::exit(2);
    }
}
