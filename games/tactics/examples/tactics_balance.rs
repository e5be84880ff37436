//! Plays the bots against each other: the figures in `docs/rules/tactics.md`.
//!
//! ```sh
//! cargo run --release -p reprise-tactics --example tactics_balance -- [MATCHES]
//! ```
//!
//! Pairings without the hard bot are cheap, and play twenty times as many matches.

use std::collections::BTreeMap;
use std::error::Error;

use reprise_engine::Difficulty::{Easy, Hard, Normal};
use reprise_engine::{Actor, Difficulties, Difficulty, Game, Seed, Silent, Start};
use reprise_tactics::Tactics;
use serde_json::{Value, json};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// The first commands of a match are its draft.
const PICKS: usize = 10;

/// The bots that draft and play for one side. The easy bot drafts at random.
#[derive(Clone, Copy)]
struct Player {
    draft: Difficulty,
    play: Difficulty,
}

/// Plays a match, and returns its last state.
fn play(game: &Tactics, players: [Player; 2], index: u32) -> Result<Value> {
    let seed = Seed::from_phrase("tactics balance").derive("match", index);
    let mut random = seed.stream("bot", 0);
    let setup = serde_json::from_value(json!({}))?;
    let mut state = game.start(&setup, &Start::new(seed, 2, None), &mut Silent)?;
    let mut commands = 0;
    while game.outcome(&state).is_none() {
        let seat = u8::from(game.actors(&state).contains(Actor::Player(1)));
        let player = players[usize::from(seat)];
        let bot = if commands < PICKS { player.draft } else { player.play };
        let command = game.bot_at(bot, &state, seat, &mut random).ok_or("the bot is stuck")?;
        game.apply(&mut state, Actor::Player(seat), &command, &seed, &mut Silent)?;
        commands += 1;
    }
    Ok(game.inspect(&state))
}

fn percent(part: u32, whole: u32) -> String {
    format!("{:.1}%", 100.0 * f64::from(part) / f64::from(whole.max(1)))
}

/// Each board is played twice, with the seats exchanged.
fn compare(game: &Tactics, name: &str, pair: [Player; 2], matches: u32) -> Result<()> {
    let mut wins = 0;
    let mut draws = 0;
    for index in 0..matches {
        let seat = index % 2;
        let players = if seat == 0 { pair } else { [pair[1], pair[0]] };
        let end = play(game, players, index / 2)?;
        wins += u32::from(end["outcome"]["winner"] == seat);
        draws += u32::from(end["outcome"]["winner"].is_null());
    }
    println!("{name}: wins {} of {matches}, {draws} drawn", percent(wins, matches));
    Ok(())
}

/// Prints how often player 0 wins when `player` has both sides, and how often each unit's side does.
fn mirror(game: &Tactics, name: &str, player: Player, matches: u32) -> Result<()> {
    let mut first_wins = 0;
    let mut draws = 0;
    let mut results = BTreeMap::<String, Vec<bool>>::new();
    for index in 0..matches {
        let end = play(game, [player; 2], index)?;
        let winner = &end["outcome"]["winner"];
        first_wins += u32::from(winner == 0);
        draws += u32::from(winner.is_null());
        for unit in end["units"].as_array().into_iter().flatten() {
            let name = unit["unit"].as_str().unwrap_or_default();
            results.entry(name.to_owned()).or_default().push(unit["side"] == *winner);
        }
    }
    println!("{name}: player 0 wins {} of {matches}, {draws} drawn", percent(first_wins, matches));
    for (unit, results) in results {
        let drafted = results.len() as u32;
        let wins = results.into_iter().map(u32::from).sum();
        println!(
            "  {unit}: in {} of matches, wins {}",
            percent(drafted, matches),
            percent(wins, drafted)
        );
    }
    Ok(())
}

fn main() -> Result<()> {
    let few: u32 = std::env::args().nth(1).map_or(Ok(200), |matches| matches.parse())?;
    let many = few.saturating_mul(20);
    let game = &Tactics::v1()?;
    let [easy, normal, hard] = [Easy, Normal, Hard].map(|bot| Player { draft: bot, play: bot });
    let random_draft = Player { draft: Easy, play: Normal };
    mirror(game, "normal play after random drafts", random_draft, many)?;
    mirror(game, "normal against itself", normal, many)?;
    compare(game, "normal against a random draft with normal play", [normal, random_draft], many)?;
    compare(game, "normal against easy", [normal, easy], many)?;
    compare(game, "hard against normal", [hard, normal], few)
}
