//! Plays each hero against each other hero, with the hard bot's search on both sides. The arguments are
//! the number of games for each pair and colour, and the search's number of nodes.

mod support;

use std::collections::{BTreeMap, BTreeSet};

use reprise_engine::{Actor, Game, Seed, Sink};
use reprise_xiangqi::Xiangqi;
use serde::Serialize;
use serde_json::json;
use support::{HEROES, Table, Tally, argument, stream};

/// Collects the kinds of effect in a game, among which are the skills that were used.
#[derive(Default)]
struct Kinds(BTreeSet<String>);

impl<E: Serialize> Sink<E> for Kinds {
    fn effect(&mut self, effect: E) {
        self.0.extend(json!(effect)["kind"].as_str().map(str::to_owned));
    }
}

fn main() {
    let games = argument(1, 20);
    let nodes = argument(2, 4000);
    let rules = Xiangqi::v2();
    let mut totals = [Tally::default(); HEROES.len()];
    let mut pairs = [[Tally::default(); HEROES.len()]; HEROES.len()];
    let mut uses = BTreeMap::<String, u32>::new();
    let mut endings = BTreeMap::<String, u32>::new();
    for (red, red_hero) in HEROES.into_iter().enumerate() {
        for black in (0..HEROES.len()).filter(|&black| black != red) {
            for game in 0..games {
                let heroes = [red_hero, HEROES[black]];
                let (table, kinds) = play(rules, heroes, nodes, game);
                for (seat, hero, rival) in [(0, red, black), (1, black, red)] {
                    totals[hero].add(&table, seat);
                    pairs[hero][rival].add(&table, seat);
                }
                *endings.entry(table.inspect()["outcome"]["reason"].to_string()).or_default() += 1;
                kinds.0.into_iter().for_each(|kind| *uses.entry(kind).or_default() += 1);
            }
        }
    }

    endings.iter().for_each(|(reason, count)| println!("ended by {reason}: {count}"));
    let catalogue = rules.catalogue();
    for (hero, name) in HEROES.iter().enumerate() {
        println!("{name}: {}", totals[hero]);
        let rivals = (0..HEROES.len()).filter(|&rival| rival != hero);
        let shares =
            rivals.map(|rival| format!("{} {:.0}%", HEROES[rival], pairs[hero][rival].share()));
        println!("  against {}", shares.collect::<Vec<_>>().join(", "));
        let skills = catalogue["heroes"][hero]["skills"].as_array().into_iter().flatten();
        let skills = skills.filter_map(|skill| skill["name"].as_str());
        let counts = skills.map(|skill| format!("{skill} {}", uses.get(skill).unwrap_or(&0)));
        println!("  games with {}", counts.collect::<Vec<_>>().join(", "));
    }
}

fn play(rules: Xiangqi, heroes: [&str; 2], nodes: u32, game: u32) -> (Table, Kinds) {
    let mut table = Table::new(rules, json!({"heroes": heroes})).expect("a legal setup");
    let mut random = stream(&heroes.join(" "), game);
    let mut kinds = Kinds::default();
    while !table.has_ended() {
        let command = rules.search_bot(&table.state, nodes, &mut random).expect("a command");
        let by = Actor::Player(table.mover());
        rules
            .apply(&mut table.state, by, &command, &Seed([0; 32]), &mut kinds)
            .expect("it is legal");
    }
    (table, kinds)
}
