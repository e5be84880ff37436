//! Tests of the three bots, and of the opponent that the rules build.

use reprise_engine::{Difficulties, Difficulty, json};
use serde_json::json;

use super::state::Place;
use super::*;

const SEED: Seed = Seed([3; 32]);

fn start(game: &Autobattler, mut setup: Map<String, Value>, seed: Seed) -> State {
    game.bot_setup(&mut setup, &mut seed.stream("setup", 0));
    let setup = json::from_value(&setup.into()).unwrap();
    game.start(&setup, &Start::new(seed, 1, None), &mut Silent).unwrap()
}

/// Plays a run to its end, and shows `watch` each command before it is played.
fn play(
    game: &Autobattler,
    difficulty: Difficulty,
    setup: &Value,
    index: u32,
    mut watch: impl FnMut(&State, &Command),
) -> State {
    let seed = SEED.derive("run", index);
    let mut state = start(game, setup.as_object().unwrap().clone(), seed);
    let mut random = seed.stream("bot", 0);
    for _ in 0..500 {
        let command = game.bot_at(difficulty, &state, 0, &mut random).unwrap();
        watch(&state, &command);
        game.apply(&mut state, Actor::Player(0), &command, &seed, &mut Silent).unwrap();
        if game.outcome(&state).is_some() {
            assert!(state.wins == 9 || state.losses == 4, "run {index} is abandoned");
            return state;
        }
    }
    panic!("run {index} of the {difficulty} bot does not end");
}

fn wins(game: &Autobattler, difficulty: Difficulty, setup: &Value, runs: u32) -> u32 {
    (0..runs).map(|index| u32::from(play(game, difficulty, setup, index, |_, _| ()).wins)).sum()
}

#[test]
fn the_normal_bot_wins_more_than_the_easy_one_in_both_versions() {
    for game in [Autobattler::v1().unwrap(), Autobattler::v2().unwrap()] {
        let [easy, normal] =
            [Difficulty::Easy, Difficulty::Normal].map(|it| wins(&game, it, &json!({}), 60));
        assert!(easy < normal, "{easy} and {normal}");
    }
}

#[test]
fn every_bot_finishes_a_run_at_the_highest_rating() {
    let game = Autobattler::v2().unwrap();
    for difficulty in [Difficulty::Easy, Difficulty::Normal, Difficulty::Hard] {
        play(&game, difficulty, &json!({"rating": rating::MOST}), 0, |_, _| ());
    }
}

#[test]
fn no_bot_looks_at_the_undrafted_cards() {
    let game = Autobattler::v2().unwrap();
    let mut commands = 0..12;
    play(&game, Difficulty::Normal, &json!({}), 0, |state, _| {
        let Some(index) = commands.next() else { return };
        let mut other = state.clone();
        other.cards.iter_mut().filter(|it| it.place == Place::Deck).for_each(|it| it.unit = 0);
        for difficulty in [Difficulty::Easy, Difficulty::Normal, Difficulty::Hard] {
            let choose = |state| game.bot_at(difficulty, state, 0, &mut SEED.stream("bot", index));
            assert_eq!(choose(state), choose(&other), "{difficulty}");
        }
    });
}

#[test]
fn the_normal_bots_teams_are_credible() {
    let game = Autobattler::v2().unwrap();
    let mut verdicts = Vec::new();
    for index in 0..100 {
        play(&game, Difficulty::Normal, &json!({}), index, |state, command| {
            // A lone unit is never credible, however honestly it was bought.
            let has_several = state.team(&game.content).units.len() > 1;
            let snapshot = game.snapshot(state, command).filter(|_| has_several);
            verdicts.extend(snapshot.map(|it| game.is_credible(&it)));
        });
    }
    assert!(verdicts.len() > 500 && !verdicts.contains(&false));
}

#[test]
fn only_the_opponent_of_version_2_grows_with_the_rating() {
    let opponents = |game: &Autobattler, rating| {
        let state = State { wins: 3, rating, ..start(game, Map::new(), SEED) };
        let build =
            |index| opponent::build(&state, &game.content, SEED.stream("test", index), &mut Silent);
        (0..50).map(build).collect::<Vec<_>>()
    };
    let first = Autobattler::v1().unwrap();
    assert_eq!(opponents(&first, 1000), opponents(&first, rating::MOST));

    let game = Autobattler::v2().unwrap();
    assert_eq!(opponents(&game, 0), opponents(&game, 1000));
    let tiers = [1000, 1500, 2000, 3000, rating::MOST].map(|rating| {
        opponents(&game, rating)
            .iter()
            .flat_map(|it| &it.units)
            .map(|it| u32::from(it.tier))
            .sum::<u32>()
    });
    assert!(tiers.is_sorted_by(|lower, higher| lower < higher), "{tiers:?}");
    // Each of the 50 opponents holds 6 cards, and can raise them all to tier 3.
    assert_eq!(tiers[4], 50 * 6 * 3);
}

#[test]
fn a_low_rating_in_the_setup_makes_no_run_easier() {
    let game = Autobattler::v2().unwrap();
    let [low, usual, high] =
        [200, 1000, 1500].map(|it| wins(&game, Difficulty::Normal, &json!({"rating": it}), 40));
    assert_eq!(low, usual);
    assert!(high < usual);
}

#[test]
fn a_high_rating_falls_and_a_first_rating_rises() {
    let game = Autobattler::v2().unwrap();
    let change = |rating: i64| -> i64 {
        let run =
            |index| play(&game, Difficulty::Normal, &json!({"rating": rating}), index, |_, _| ());
        (0..60).map(|index| i64::from(run(index).rating) - rating).sum()
    };
    assert!(change(1000) > 0 && change(2000) < 0);
}

#[test]
fn each_version_loads_its_own_files_again_and_the_other_versions() {
    let games = [Autobattler::v1().unwrap(), Autobattler::v2().unwrap()];
    assert_ne!(games[0].content.hash, games[1].content.hash);
    for (version, game) in (1..).zip(&games) {
        assert_eq!(game.catalogue()["deck"], json!({"size": 12, "copies": 2}));
        for files in &games {
            let edited = game.with_sources(&files.sources()).unwrap().unwrap();
            let expected = Identity::new("autobattler", version).with_content(files.content.hash);
            assert_eq!(edited.identity(), expected);
        }
    }
}
