//! The bots, and the balance that they show. `examples/fleet_balance.rs` measures it on more runs.

use super::super::grade::Grade;
use super::*;

#[derive(Debug, Default)]
struct Record {
    wins: u32,
    /// The battles before the boss.
    battles: u32,
    graded_s: u32,
    ends_with_carrier: u32,
}

fn play(game: &Fleet, difficulty: Difficulty, runs: u32) -> Record {
    let mut record = Record::default();
    for index in 0..runs {
        let seed = Seed::from_phrase("fleet").derive("run", index);
        let mut state = game.start(&Setup {}, &Start::new(seed, 1, None), &mut Silent).unwrap();
        let mut random = Seed::from_phrase("fleet").stream("bot", index);
        for _ in 0..500 {
            let Some(command) = game.bot_at(difficulty, &state, 0, &mut random) else { break };
            game.apply(&mut state, PLAYER, &command, &seed, &mut Silent).unwrap();
            if command == Command::Lock && state.here().kind != Place::Boss {
                record.battles += 1;
                record.graded_s += u32::from(state.fought.unwrap().grade == Grade::S);
            }
        }
        let ending = state.ending.unwrap_or_else(|| panic!("{difficulty} is stuck in run {index}"));
        record.wins += u32::from(ending == Ending::Won);
        let is_carrier = |(_, ship): (u8, &Ship)| game.content.hulls.name(ship.hull) == "carrier";
        record.ends_with_carrier += u32::from(state.sortie().any(is_carrier));
    }
    record
}

/// Version 2 with every `from` in `hulls.toml` replaced.
fn with_hulls(from: &str, to: &str) -> Fleet {
    let mut sources = FLEET_2.sources();
    let (_, text) = sources.iter_mut().find(|(name, _)| name == "hulls.toml").unwrap();
    assert!(text.contains(from), "{from}");
    *text = text.replace(from, to);
    FLEET_2.with_sources(&sources).unwrap().unwrap()
}

#[test]
fn each_bot_wins_more_than_the_one_below_in_both_versions() {
    for game in [&FLEET, &FLEET_2] {
        let [easy, normal, hard] = Difficulty::ALL.map(|bot| play(game, bot, 60));
        assert!(easy.wins < normal.wins && normal.wins < hard.wins, "{easy:?} {normal:?} {hard:?}");
    }
}

#[test]
fn the_normal_bot_wins_20_to_60_percent() {
    for game in [&FLEET, &FLEET_2] {
        let record = play(game, Difficulty::Normal, 500);
        assert!((100..=300).contains(&record.wins), "{record:?}");
    }
}

#[test]
fn the_hard_bot_earns_an_s_in_at_most_half_of_its_battles_and_often_takes_a_carrier() {
    let record = play(&FLEET_2, Difficulty::Hard, 60);
    assert!((record.battles / 10..=record.battles / 2).contains(&record.graded_s), "{record:?}");
    assert!(record.ends_with_carrier >= 15, "{record:?}");
}

#[test]
fn the_flagship_s_firepower_decides_runs() {
    let [none, own, tenfold] = [0, 14, 140].map(|firepower| {
        let game = with_hulls("firepower = 14", &format!("firepower = {firepower}"));
        play(&game, Difficulty::Normal, 200).wins
    });
    assert!(none > own + 20 && own > tenfold + 20, "{none}, {own}, {tenfold}");
}

#[test]
fn the_bot_wins_less_if_it_cannot_have_a_carrier() {
    let without = with_hulls("\"Carrier\"\noffered = true", "\"Carrier\"");
    let [with, without] =
        [&*FLEET_2, &without].map(|game| play(game, Difficulty::Normal, 200).wins);
    assert!(with > without + 20, "{with}, {without}");
}

/// A person may hand a run to a bot in any state, not only in those that the bot would reach.
#[test]
fn every_bot_finishes_a_run_from_any_state() {
    for (game, index) in [(&FLEET, 0), (&FLEET_2, 1), (&FLEET_2, 2)] {
        let mut commands = 0;
        Table::of(game, index).wander(|table, _, _| {
            commands += 1;
            for difficulty in Difficulty::ALL.into_iter().filter(|_| commands % 5 == 0) {
                let mut table = table.clone();
                let mut random = table.seed.stream("bot", commands);
                for _ in 0..500 {
                    let command = game.bot_at(difficulty, &table.state, 0, &mut random);
                    let Some(command) = command else { break };
                    table.apply(&command).unwrap();
                }
                assert!(table.state.ending.is_some(), "{difficulty} is stuck in run {index}");
            }
        });
    }
}
