//! Whole seeded runs, by the bot and by random legal play.

use std::collections::BTreeSet;

use reprise_engine::json;
use serde_json::json;

use super::bot::Bot;
use super::*;

const SEED: Seed = Seed([9; 32]);
const PLAYER: Actor = Actor::Player(0);

fn setup(game: &Autobattler, fixed: &Value, index: u32) -> Setup {
    let mut setup = fixed.as_object().unwrap().clone();
    game.bot_setup(&mut setup, &mut SEED.stream("setup", index));
    json::from_value(&setup.into()).unwrap()
}

/// Plays a run, and checks its gold after every event against the rulebook's prices and pay.
fn play(
    game: &Autobattler,
    index: u32,
    choose: impl Fn(&State, &mut Stream) -> Option<Command>,
) -> State {
    let seed = SEED.derive("run", index);
    let mut random = SEED.stream("player", index);
    let start = Start::new(seed, 1, None);
    let mut state = game.start(&setup(game, &json!({}), index), &start, &mut Silent).unwrap();
    let costs = state.cards.map(|card| i32::from(game.content.unit(card.unit).cost));
    let mut gold = 10;
    let mut streak = 0;
    let mut paid = BTreeSet::new();
    let mut raised = BTreeSet::new();
    for event in 1..2000 {
        let command = choose(&state, &mut random).unwrap();
        game.apply(&mut state, PLAYER, &command, &seed, &mut Silent).unwrap();
        gold += match command {
            Command::Place { card, .. } if paid.insert(card) => -costs[usize::from(card)],
            Command::Upgrade { card } if raised.insert(card) => -costs[usize::from(card)],
            Command::Upgrade { card } => -((3 * costs[usize::from(card)] + 1) / 2),
            Command::SwapSpell { .. } => -5,
            Command::Fight => {
                let won = state.last_battle.unwrap().winner == Some(0);
                streak = if won { streak + 1 } else { 0 };
                if won { 7 + 2 * (streak - 2).max(0) } else { 9 }
            }
            _ => 0,
        };
        assert_eq!(i32::from(state.gold), gold, "run {index}, event {event}");
        if game.outcome(&state).is_some() {
            assert!(state.wins == 9 || state.losses == 4, "run {index} is abandoned");
            return state;
        }
    }
    panic!("run {index} does not end");
}

/// `REPRISE_BALANCE_RUNS` sets the number of runs, and `--nocapture` shows the figures.
#[test]
fn a_bot_that_upgrades_wins_more_battles_than_one_that_never_does() {
    let runs = std::env::var("REPRISE_BALANCE_RUNS").map_or(200, |runs| runs.parse().unwrap());
    let game = Autobattler::v2().unwrap();
    let [with, without] = [true, false].map(|upgrades| {
        let choose = |state: &State, random: &mut Stream| {
            Bot { upgrades }.command(state, &game.content, random)
        };
        let wins: Vec<u32> =
            (0..runs).map(|index| play(&game, index, choose).wins.into()).collect();
        let total = wins.iter().sum::<u32>();
        let victories = wins.iter().filter(|&&it| it == 9).count();
        println!("upgrades {upgrades}: {total} wins and {victories} victories in {runs} runs");
        total
    });
    assert!(10 * with > 12 * without, "{with} wins with upgrades, and {without} without");
}

#[test]
fn gold_is_accounted_for_in_random_legal_play() {
    let game = Autobattler::v2().unwrap();
    let choose = |state: &State, random: &mut Stream| {
        let mut legal = game.legal(state, PLAYER);
        // Most legal commands are placements, so most turns leave them out.
        let may_place = state.field_is_empty() || random.below(3) == 0;
        legal.retain(|it| {
            *it != Command::Abandon && (may_place || !matches!(it, Command::Place { .. }))
        });
        random.pick(&legal).cloned()
    };
    for index in 0..40 {
        play(&game, index, choose);
    }
}

#[test]
fn the_bot_varies_its_setup_around_what_is_fixed() {
    let game = Autobattler::v2().unwrap();
    let setups: Vec<_> = (0..300).map(|index| setup(&game, &json!({}), index)).collect();
    let leaders: BTreeSet<_> = setups.iter().map(|it| &it.leader).collect();
    assert_eq!(leaders.len(), game.content.leaders.len());
    assert!((120..180).contains(&setups.iter().filter(|it| it.deck.is_some()).count()));
    for (index, model) in (0..30).zip(setups.iter().filter(|it| it.deck.is_some())) {
        for key in ["faction", "leader", "deck", "spells"] {
            let filled = setup(&game, &json!({key: json!(model)[key]}), index);
            assert_eq!(json!(filled)[key], json!(model)[key]);
            assert_eq!(setup::start(&filled, false, &game.content).err(), None, "{filled:?}");
        }
    }
}
