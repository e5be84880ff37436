//! Measurements of whole autobattler runs.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use reprise_autobattler::Autobattler;
use reprise_engine::{Actor, Difficulties, Difficulty, Game, Seed, Silent, Start, json};
use serde_json::{Map, Value, json};

use crate::{Fallible, Options, percent};

type State = <Autobattler as Game>::State;

const ROUND_LIMIT: u32 = 100;

/// The totals of some runs.
#[derive(Clone, Copy, Default)]
pub(crate) struct Tally {
    runs: u32,
    pub(crate) victories: u32,
    pub(crate) wins: u32,
    battles: u32,
    rating_change: i64,
}

impl Tally {
    fn add(&mut self, other: Self) {
        self.runs += other.runs;
        self.victories += other.victories;
        self.wins += other.wins;
        self.battles += other.battles;
        self.rating_change += other.rating_change;
    }
}

impl std::fmt::Display for Tally {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let victories = percent(self.victories, self.runs);
        let won = percent(self.wins, self.battles);
        let wins = f64::from(self.wins) / f64::from(self.runs);
        write!(f, "{victories:5.1}% of runs, {won:5.1}% of battles, {wins:.2} wins a run")
    }
}

/// Lets a bot play one run, and shows `watch` the state after each command.
fn play_watched(
    game: &Autobattler,
    setup: &Value,
    difficulty: Difficulty,
    seed: Seed,
    mut watch: impl FnMut(&State),
) -> Fallible<Tally> {
    let setup = json::from_value(setup)?;
    let mut state = game.start(&setup, &Start::new(seed, 1, None), &mut Silent)?;
    let mut random = seed.stream("bot", 0);
    while game.outcome(&state).is_none() {
        let command = game.bot_at(difficulty, &state, 0, &mut random).ok_or("the bot is stuck")?;
        game.apply(&mut state, Actor::Player(0), &command, &seed, &mut Silent)?;
        watch(&state);
    }
    let outcome = json!(game.outcome(&state));
    let number = |key: &str| outcome[key].as_i64().unwrap_or(0);
    Ok(Tally {
        runs: 1,
        victories: (outcome["status"] == "won").into(),
        wins: number("wins") as u32,
        battles: (number("wins") + number("losses")) as u32,
        rating_change: number("rating_change"),
    })
}

/// Lets the normal bot play a setup `runs` times.
pub(crate) fn play(game: &Autobattler, setup: &Value, runs: u32, seed: Seed) -> Fallible<Tally> {
    let mut tally = Tally::default();
    for run in 0..runs {
        tally.add(play_watched(game, setup, Difficulty::Normal, seed.derive("run", run), |_| ())?);
    }
    Ok(tally)
}

fn bot_setup(game: &Autobattler, seed: Seed) -> Value {
    let mut setup = Map::new();
    game.bot_setup(&mut setup, &mut seed.stream("setup", 0));
    setup.into()
}

fn given_setups() -> impl Iterator<Item = Fallible<Value>> {
    std::io::stdin().lines().map(|line| Ok(serde_json::from_str(&line?)?))
}

pub(crate) fn factions(options: &Options) -> Fallible {
    let game = options.autobattler()?;
    let mut groups = BTreeMap::<String, Tally>::new();
    let mut all = Tally::default();
    let mut at_limit = 0;
    for run in 0..options.runs.unwrap_or(10_000) {
        let seed = options.seed.derive("run", run);
        let setup = bot_setup(&game, seed);
        let mut fought = 0;
        let tally = play_watched(&game, &setup, Difficulty::Normal, seed, |state| {
            if game.last_battle(state).is_some_and(|battle| battle.number > fought) {
                fought += 1;
                at_limit += u32::from(json!(state)["last_battle"]["rounds"] == ROUND_LIMIT);
            }
        })?;
        let name = |key: &str| setup[key].as_str().unwrap_or_default();
        let deck = if setup["deck"].is_null() { "starter deck" } else { "custom decks" };
        for part in ["", deck, name("leader")] {
            groups.entry(format!("{} {part}", name("faction"))).or_default().add(tally);
        }
        all.add(tally);
    }
    groups.iter().for_each(|(group, tally)| println!("{group:24} {tally}"));
    println!("{:24} {all}", "all");
    println!(
        "{:.2}% of {} battles reach the round limit",
        percent(at_limit, all.battles),
        all.battles
    );
    Ok(())
}

pub(crate) fn setups(options: &Options) -> Fallible {
    let game = options.autobattler()?;
    for (line, setup) in (0..).zip(given_setups()) {
        let seed = options.seed.derive("setup", line);
        println!("{}", play(&game, &setup?, options.runs.unwrap_or(2000), seed)?);
    }
    Ok(())
}

pub(crate) fn ladder(options: &Options) -> Fallible {
    let game = options.autobattler()?;
    let runs = options.runs.unwrap_or(1000);
    for setup in given_setups() {
        let mut setup = setup?;
        let mut rating = 1000;
        let mut ratings = Vec::new();
        for run in 0..runs {
            setup["rating"] = rating.into();
            rating += play(&game, &setup, 1, options.seed.derive("ladder", run))?.rating_change;
            ratings.push(rating);
        }
        for run in [3, 10, 30, 100, 300, 1000].into_iter().filter(|&run| run <= ratings.len()) {
            print!("after {run} runs {}; ", ratings[run - 1]);
        }
        let later = &mut ratings[runs as usize / 2..];
        later.sort_unstable();
        let [low, median, high] = [5, 50, 95].map(|centile| later[later.len() * centile / 100]);
        println!("in the second half: median {median}, 90% from {low} to {high}");
    }
    Ok(())
}

pub(crate) fn bots(options: &Options) -> Fallible {
    let game = options.autobattler()?;
    for difficulty in [Difficulty::Easy, Difficulty::Normal, Difficulty::Hard] {
        let mut tally = Tally::default();
        let mut times = Vec::<Duration>::new();
        for run in 0..options.runs.unwrap_or(100) {
            let seed = options.seed.derive("run", run);
            let mut since = Instant::now();
            tally.add(play_watched(&game, &bot_setup(&game, seed), difficulty, seed, |_| {
                times.push(std::mem::replace(&mut since, Instant::now()).elapsed());
            })?);
        }
        times.sort_unstable();
        let [median, slowest] = [times.len() / 2, times.len() - 1].map(|place| times[place]);
        let name = difficulty.name();
        println!("{name:6} {tally}; a command takes {median:.1?}, and at most {slowest:.1?}");
    }
    Ok(())
}
