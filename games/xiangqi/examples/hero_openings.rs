//! Searches for a short opening that wins by rote, for each hero as Red against a Black with none.
//!
//! An opening is a fixed list of commands, which the normal bot answers. The search extends the openings
//! that have gained most so far, every walk of the king and every turn that is held open, by each legal command. The best one is then
//! played out by the normal bot on both sides. The arguments are the rules version and the number of
//! games. Under version 1 it finds Liubang's opening, which shows that the search works.

mod support;

use std::cmp::Reverse;

use reprise_engine::{Game, Stream};
use reprise_xiangqi::Xiangqi;
use serde_json::json;
use support::{Command, HEROES, Table, Tally, argument, stream};

const LENGTH: usize = 5;
/// How many openings are extended for their gain.
const WIDTH: usize = 20;
/// In how many games an opening is tried during the search.
const TRIALS: u32 = 6;
/// What freezing the enemy king counts for, where a chariot is 900.
const FROZEN_KING: i32 = 600;

struct Opening {
    commands: Vec<Command>,
    /// The trial games in which every command has been legal.
    games: Vec<Table>,
    /// What it gains on average, with nothing for a game in which it fails.
    gain: i32,
    is_king_walk: bool,
}

fn main() {
    let rules = if argument(1, 2) == 1 { Xiangqi::v1() } else { Xiangqi::v2() };
    let games = argument(2, 100);
    for hero in [None].into_iter().chain(HEROES.map(Some)) {
        let start = Table::new(rules, json!({"heroes": [hero, None::<&str>]})).expect("a setup");
        let best = search(&start);
        println!("{}: {} gains {}", hero.unwrap_or("no hero"), json!(best.commands), best.gain);
        println!("  with it: {}", play_out(&start, &best.commands, games));
        println!("  without: {}", play_out(&start, &[], games));
    }
}

fn search(start: &Table) -> Opening {
    let games = vec![start.clone(); TRIALS as usize];
    let mut kept = vec![Opening { commands: Vec::new(), games, gain: 0, is_king_walk: true }];
    let mut finished = Vec::new();
    let mut random = stream("search", 0);
    for _ in 0..LENGTH {
        let mut longer = Vec::new();
        for opening in &kept {
            let commands = opening.games.first().map(Table::plays).unwrap_or_default();
            longer.extend(commands.into_iter().map(|it| extend(start, opening, it, &mut random)));
        }
        longer.sort_by_key(|opening| Reverse(opening.gain));
        let patient = longer
            .split_off(WIDTH.min(longer.len()))
            .into_iter()
            .filter(|it| it.is_king_walk || it.commands.last() == Some(&Command::Hold));
        longer.extend(patient);
        finished.append(&mut kept);
        kept = longer;
    }
    // A draw can be offered only before a turn's first command.
    let is_between_turns =
        |game: &Table| game.has_ended() || game.after(Command::OfferDraw).is_some();
    let all = finished.into_iter().chain(kept).filter(|it| it.games.iter().all(is_between_turns));
    all.min_by_key(|opening| Reverse(opening.gain)).expect("the empty opening is there")
}

fn extend(start: &Table, opening: &Opening, command: Command, random: &mut Stream) -> Opening {
    let games =
        opening.games.iter().filter_map(|game| Some(answered(game.after(command)?, random)));
    let games: Vec<_> = games.collect();
    let total: i32 = games.iter().map(|game| standing(game) - standing(start)).sum();
    let moves_king = |game: &Table| {
        let next = game.after(command).filter(|_| matches!(command, Command::Move(_)));
        next.is_some_and(|it| it.rules.overlay(&it.state, None)["last_move"]["piece"] == "king")
    };
    Opening {
        commands: [&opening.commands[..], &[command]].concat(),
        gain: total / TRIALS as i32,
        is_king_walk: opening.is_king_walk && opening.games.iter().any(moves_king),
        games,
    }
}

/// The game once Black has replied, if it is Black's turn.
fn answered(mut table: Table, random: &mut Stream) -> Table {
    while table.mover() == 1
        && let Some(next) = table.rules.bot(&table.state, 1, random).and_then(|it| table.after(it))
    {
        table = next;
    }
    table
}

/// How well Red stands.
fn standing(table: &Table) -> i32 {
    if let Some(score) = table.score(0) {
        return (score as i32 - 1) * 5000;
    }
    let is_frozen = table.rules.draw(&table.state).is_some_and(|text| text.contains("king frozen"));
    table.material_lead(0) + FROZEN_KING * i32::from(is_frozen)
}

fn play_out(start: &Table, commands: &[Command], games: u32) -> Tally {
    let mut tally = Tally::default();
    for game in 0..games {
        let mut random = stream("game", game);
        let mut table = start.clone();
        for &command in commands {
            let Some(next) = table.after(command) else { break };
            table = answered(next, &mut random);
        }
        table.finish(|table| table.rules.bot(&table.state, table.mover(), &mut random));
        tally.add(&table, 0);
    }
    tally
}
