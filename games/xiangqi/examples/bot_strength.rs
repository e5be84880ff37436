//! Plays the bots against each other, and the hard bot against a plain search. The arguments are the
//! number of games in a match, and optionally the number of the one match to play.

mod support;

use std::time::{Duration, Instant};

use reprise_engine::{Difficulties, Difficulty, Stream};
use reprise_xiangqi::Xiangqi;
use serde_json::json;
use support::{Command, HEROES, Table, Tally, argument, stream};

#[derive(Debug, Clone, Copy)]
enum Player {
    Bot(Difficulty),
    /// A search of three plies that counts only material.
    DepthThree,
}

const WIN: i32 = 100_000;

fn main() {
    let [easy, normal, hard] = Difficulty::ALL.map(Player::Bot);
    let matches = [
        (hard, Player::DepthThree, false),
        (hard, normal, false),
        (hard, normal, true),
        (normal, easy, false),
        (normal, easy, true),
    ];
    for (number, (first, second, has_heroes)) in (1..).zip(matches) {
        if argument(2, number) == number {
            play_match(first, second, has_heroes, argument(1, 20));
        }
    }
}

/// The players change sides after each game. With heroes, both sides have the same one.
fn play_match(first: Player, second: Player, has_heroes: bool, games: u32) {
    let mut tally = Tally::default();
    let mut times: Vec<Duration> = Vec::new();
    for game in 0..games {
        let seat = (game % 2) as u8;
        let hero = has_heroes.then_some(HEROES[game as usize / 2 % HEROES.len()]);
        let mut table = Table::new(Xiangqi::v2(), json!({"heroes": [hero, hero]})).unwrap();
        let mut random = stream("match", game);
        table.finish(|table| {
            let is_first = table.mover() == seat;
            let started = Instant::now();
            let command = choose(if is_first { first } else { second }, table, &mut random);
            times.extend(is_first.then(|| started.elapsed()));
            command
        });
        tally.add(&table, seat);
    }
    times.sort_unstable();
    let kind = if has_heroes { "with heroes" } else { "classic" };
    println!("{first:?} against {second:?}, {kind}: {tally}");
    let [median, slow] = [50, 99].map(|percent| times[times.len() * percent / 100]);
    println!("  a command of the first: median {median:.1?}, 99th percentile {slow:.1?}");
}

fn choose(player: Player, table: &Table, random: &mut Stream) -> Option<Command> {
    match player {
        Player::Bot(level) => table.rules.bot_at(level, &table.state, table.mover(), random),
        Player::DepthThree => depth_three(table, random),
    }
}

/// One of the best moves, at random. It makes any claim that wins, and one that draws if it is behind.
fn depth_three(table: &Table, random: &mut Stream) -> Option<Command> {
    let player = table.mover();
    let wanted = if table.material_lead(player) < 0 { 1 } else { 2 };
    let pays =
        |&claim: &Command| table.after(claim).and_then(|end| end.score(player)) >= Some(wanted);
    if let Some(claim) = [Command::ClaimRepetition, Command::ClaimNoCapture].into_iter().find(pays)
    {
        return Some(claim);
    }
    let mut best = Vec::new();
    let mut top = -2 * WIN;
    for command in table.plays() {
        let score = -negamax(&table.after(command)?, 2, -2 * WIN, 1 - top);
        if score > top {
            top = score;
            best.clear();
        }
        best.extend((score == top).then_some(command));
    }
    random.pick(&best).copied()
}

fn negamax(table: &Table, depth: i32, mut alpha: i32, beta: i32) -> i32 {
    if let Some(score) = table.score(table.mover()) {
        return (score as i32 - 1) * (WIN + depth);
    }
    if depth == 0 {
        return table.material_lead(table.mover());
    }
    let mut best = -2 * WIN;
    for next in table.plays().into_iter().filter_map(|command| table.after(command)) {
        best = best.max(-negamax(&next, depth - 1, -beta, -alpha));
        alpha = alpha.max(best);
        if alpha >= beta {
            break;
        }
    }
    best
}
