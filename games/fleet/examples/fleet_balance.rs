//! Measures the balance of the newest rules: the figures in `docs/rules/fleet.md`.
//!
//! ```sh
//! cargo run --release -p reprise-fleet --example fleet_balance -- [RUNS [FOLDER]]
//! ```
//!
//! Files in `FOLDER` replace the content files of the same name.

use std::collections::BTreeMap;
use std::error::Error;
use std::path::Path;

use reprise_engine::{Actor, Difficulties, Difficulty, Game, Seed, Silent, Start};
use reprise_fleet::Fleet;
use serde_json::{Value, json};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// How often each thing happened in a series of runs.
#[derive(Default)]
struct Counts(BTreeMap<String, u32>);

impl Counts {
    fn add(&mut self, name: impl Into<String>) {
        *self.0.entry(name.into()).or_default() += 1;
    }

    fn get(&self, name: &str) -> u32 {
        self.0.get(name).copied().unwrap_or(0)
    }

    fn share(&self, part: &str, whole: &str) -> String {
        format!("{:.1}%", 100.0 * f64::from(self.get(part)) / f64::from(self.get(whole).max(1)))
    }
}

/// Plays the same seeds whatever the content and the bot.
fn play(game: &Fleet, difficulty: Difficulty, runs: u32) -> Result<Counts> {
    let mut counts = Counts::default();
    for index in 0..runs {
        let seed = Seed::from_phrase("fleet balance").derive("run", index);
        let mut random = Seed::from_phrase("fleet balance").stream("bot", index);
        let setup = serde_json::from_value(json!({}))?;
        let mut state = game.start(&setup, &Start::new(seed, 1, None), &mut Silent)?;
        // The view as the sortie is first locked against the boss.
        let mut at_boss = None;
        while let Some(command) = game.bot_at(difficulty, &state, 0, &mut random) {
            let before = (json!(command) == "lock").then(|| game.view(&state, 0));
            game.apply(&mut state, Actor::Player(0), &command, &seed, &mut Silent)?;
            match before {
                Some(before) if before["at"] == 90 => at_boss = at_boss.or(Some(before)),
                Some(before) => count_battle(&before, &game.view(&state, 0), &mut counts),
                None => {}
            }
        }
        let end = game.view(&state, 0);
        let ending = end["outcome"]["ending"].as_str().ok_or("the bot did not finish its run")?;
        let mut groups = vec!["runs".to_owned()];
        if let Some(view) = at_boss {
            let has_carrier = sortie(&view).any(|ship| ship["hull"] == "carrier");
            groups.push(if has_carrier { "with a carrier" } else { "without one" }.to_owned());
            groups.extend(squadron_at_boss(&end).map(str::to_owned));
        }
        for group in groups {
            counts.add(format!("{group} {ending}"));
            counts.add(group);
        }
    }
    Ok(counts)
}

fn ships(view: &Value) -> impl Iterator<Item = &Value> {
    view["ships"].as_array().into_iter().flatten()
}

fn sortie(view: &Value) -> impl Iterator<Item = &Value> {
    ships(view).filter(|ship| ship["sortie"] == true)
}

fn squadron_at_boss(view: &Value) -> Option<&str> {
    view["map"].as_array()?.last()?["squadron"].as_str()
}

fn count_battle(before: &Value, after: &Value, counts: &mut Counts) {
    counts.add("battles");
    counts.add(after["last_battle"]["grade"].as_str().unwrap_or_default());
    // A protected ship that is down to 1% has withdrawn.
    let is_lost = |ship: &Value| match ships(after).find(|it| it["number"] == ship["number"]) {
        Some(now) => {
            let floor = now["max_hp"].as_u64().map(|most| most.div_ceil(100));
            ship["protected"] == true && now["hp"].as_u64() == floor
        }
        None => true,
    };
    if sortie(before).any(is_lost) {
        counts.add("battles with a loss");
    }
}

/// The game with the value after `key` rewritten by `edit`, in each of these hulls.
fn with_hulls(
    game: &Fleet,
    hulls: &[&str],
    key: &str,
    edit: impl Fn(&str) -> String,
) -> Result<Fleet> {
    let mut sources = game.sources();
    let (_, text) = sources.iter_mut().find(|(name, _)| name == "hulls.toml").ok_or("no hulls")?;
    for hull in hulls {
        let table = text.find(&format!("[{hull}]")).ok_or("a hull is missing")?;
        let start = table + text[table..].find(key).ok_or("a key is missing")? + key.len();
        let end = start + text[start..].find([',', ' ', '\n']).ok_or("a value is missing")?;
        let value = edit(&text[start..end]);
        text.replace_range(start..end, &value);
    }
    Ok(game.with_sources(&sources).ok_or("the content is fixed")??)
}

fn with_folder(game: &Fleet, folder: &Path) -> Result<Fleet> {
    let mut sources = game.sources();
    for (name, text) in sources.iter_mut().filter(|(name, _)| folder.join(name).exists()) {
        *text = std::fs::read_to_string(folder.join(name))?;
    }
    Ok(game.with_sources(&sources).ok_or("the content is fixed")??)
}

fn report(game: &Fleet, difficulty: Difficulty, runs: u32) -> Result<()> {
    let counts = play(game, difficulty, runs)?;
    let wins = |group: &str| counts.share(&format!("{group} won"), group);
    println!("{difficulty}: wins {}, sunk {}", wins("runs"), counts.share("runs sunk", "runs"));
    let grades =
        ["S", "A", "B", "C", "D"].map(|it| format!("{it} {}", counts.share(it, "battles")));
    println!("  {} battles before the boss: {}", counts.get("battles"), grades.join(", "));
    println!("  a ship withdraws or sinks in {}", counts.share("battles with a loss", "battles"));
    for group in ["with a carrier", "without one", "leviathan_force", "tempest_force"] {
        println!(
            "  at the boss, {group}: {} of runs, wins {}",
            counts.share(group, "runs"),
            wins(group)
        );
    }
    let wins_under = |game: Fleet| -> Result<String> {
        Ok(play(&game, difficulty, runs)?.share("runs won", "runs"))
    };
    if difficulty != Difficulty::Easy {
        for hull in ["carrier", "battleship"] {
            let edited = with_hulls(game, &[hull], "offered = ", |_| "false".to_owned())?;
            println!("  if no {hull} is offered: wins {}", wins_under(edited)?);
        }
        for factor in [0, 10] {
            let scale = |value: &str| (value.parse().unwrap_or(0) * factor).to_string();
            let edited = with_hulls(game, &["leviathan", "tempest"], "firepower = ", scale)?;
            println!(
                "  with {factor} times the flagships' firepower: wins {}",
                wins_under(edited)?
            );
        }
    }
    Ok(())
}

fn main() -> Result<()> {
    let mut arguments = std::env::args().skip(1);
    let runs = arguments.next().map_or(Ok(1000), |runs| runs.parse())?;
    let mut game = Fleet::v2()?;
    if let Some(folder) = arguments.next() {
        game = with_folder(&game, Path::new(&folder))?;
    }
    Difficulty::ALL.into_iter().try_for_each(|difficulty| report(&game, difficulty, runs))
}
