//! Prints version 2's rulings on repetition, for `bench/chases.py` to compare with Fairy-Stockfish's.
//!
//! The argument is a number of random games to make up, or a table of real games whose columns are a
//! name, a FEN and the moves. Each line of output has those three columns, and then for each ply the
//! result of a claim and its reason, or `-` if no claim holds.

mod support;

use reprise_engine::Stream;
use reprise_xiangqi::Xiangqi;
use serde_json::json;
use support::{Command, Table, stream};

const OPENING: &str = "rnbakabnr/9/1c5c1/p1p1p1p1p/9/9/P1P1P1P1P/1C5C1/9/RNBAKABNR w - - 0 1";

fn main() {
    let source = std::env::args().nth(1).expect("a number of games, or a file");
    if let Ok(count) = source.parse() {
        let games = (0..).filter_map(|index| Some((index, made_up(&mut stream("game", index))?)));
        for (index, moves) in games.take(count) {
            print_rulings(&format!("random {index}"), OPENING, &moves.join(" "));
        }
        return;
    }
    let text = std::fs::read_to_string(source).expect("the table can be read");
    for line in text.lines().filter(|line| !line.starts_with('#')) {
        let columns: Vec<_> = line.split('\t').collect();
        print_rulings(columns[0], columns[1], columns[2]);
    }
}

fn print_rulings(name: &str, fen: &str, moves: &str) {
    // As a record, a game plays on when no piece can cross the river.
    let setup = json!({"fen": fen, "record": true});
    let mut table = Table::new(Xiangqi::v2(), setup).expect("a legal position");
    let mut rulings = Vec::new();
    for step in moves.split_whitespace() {
        table = moved(&table, step).expect("a legal move");
        let claim = table.inspect()["repetition"].take();
        let words = claim["result"].as_str().zip(claim["reason"].as_str());
        rulings.push(words.map_or("-".to_owned(), |(result, reason)| format!("{result}:{reason}")));
    }
    println!("{name}\t{fen}\t{moves}\t{}", rulings.join(" "));
}

/// Random moves, and then a cycle of four or eight plies that is played twice and begun again.
fn made_up(random: &mut Stream) -> Option<Vec<String>> {
    let mut table = Table::new(Xiangqi::v2(), json!({}))?;
    let mut game = Vec::new();
    for _ in 0..10 + random.below(150) {
        game.push(random.pick(&moves(&table))?.clone());
        table = moved(&table, game.last()?)?;
    }
    let pairs = if random.below(4) == 0 { 2 } else { 1 };
    let follows = random.below(4) > 0;
    let cycle = (0..100).find_map(|_| cycle(&table, pairs, follows, random))?;
    game.extend(cycle.iter().cycle().take(2 * cycle.len() + 1).cloned());
    Some(game)
}

/// Both sides make `pairs` moves and take them back. Every move of the first side gives check or
/// allows a new capture, which may or may not be a chase, and the other side usually moves away. If
/// `follows` is set, each move back attacks the piece that has moved away.
fn cycle(start: &Table, pairs: usize, follows: bool, random: &mut Stream) -> Option<Vec<String>> {
    let mut table = start.clone();
    let mut plies: Vec<String> = Vec::new();
    for _ in 0..pairs {
        let attack = random.pick(&moves(&table))?.clone();
        let victims = new_victims(&table, &attack)?;
        table = moved(&table, &attack)?;
        let mut replies = moves(&table);
        if !victims.is_empty() && random.below(4) > 0 {
            replies.retain(|reply| victims.iter().any(|victim| reply.starts_with(victim)));
        }
        let reply = random.pick(&replies)?.clone();
        table = moved(&table, &reply)?;
        plies.extend([attack, reply]);
    }
    for pair in plies.clone().chunks(2).rev() {
        let [attack, reply] = [0, 1].map(|ply| format!("{}{}", &pair[ply][2..], &pair[ply][..2]));
        let victims = new_victims(&table, &attack)?;
        if follows && !victims.iter().any(|victim| reply.starts_with(victim)) {
            return None;
        }
        table = moved(&moved(&table, &attack)?, &reply)?;
        plies.extend([attack, reply]);
    }
    (placement(&table) == placement(start)).then_some(plies)
}

/// The squares on which a move lets its side make a new capture, or none for a check. It is `None` if
/// the move does neither.
fn new_victims(table: &Table, step: &str) -> Option<Vec<String>> {
    let side = ["w", "b"][usize::from(table.mover())];
    let fen = format!("{} {side}", placement(&moved(table, step)?));
    let Some(again) = Table::new(table.rules, json!({"fen": fen})) else { return Some(Vec::new()) };
    let earlier = victims(table);
    let new: Vec<_> = victims(&again).into_iter().filter(|at| !earlier.contains(at)).collect();
    (!new.is_empty()).then_some(new)
}

fn victims(table: &Table) -> Vec<String> {
    let lead = table.material_lead(0);
    let captures =
        |&play: &Command| table.after(play).is_some_and(|it| it.material_lead(0) != lead);
    table.plays().into_iter().filter(captures).filter_map(iccs).map(|it| it[2..].into()).collect()
}

fn placement(table: &Table) -> String {
    table.inspect()["fen"].as_str().and_then(|fen| fen.split(' ').next()).expect("a FEN").into()
}

fn iccs(command: Command) -> Option<String> {
    if let Command::Move(step) = command { Some(step.to_string()) } else { None }
}

fn moves(table: &Table) -> Vec<String> {
    table.plays().into_iter().filter_map(iccs).collect()
}

fn moved(table: &Table, step: &str) -> Option<Table> {
    table.after(serde_json::from_value(json!({"move": step})).expect("a move in ICCS"))
}
