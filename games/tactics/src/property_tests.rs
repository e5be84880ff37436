//! Property tests over seeded matches between bots. They check balance, and that all of the content
//! has an effect.

use std::collections::BTreeSet;

use reprise_engine::{Difficulty, Seed, Silent};
use serde_json::json;

use super::board::Cell;
use super::content::{Colour, Name, StepKind, Trait};
use super::state::{Phase, State};
use super::wire::{Command, Effect};
use super::{Tactics, board};

/// The bots that draft and play for one side. The easy bot drafts at random.
#[derive(Clone, Copy)]
struct Player {
    draft: Difficulty,
    play: Difficulty,
}

const EASY: Player = Player { draft: Difficulty::Easy, play: Difficulty::Easy };
const NORMAL: Player = Player { draft: Difficulty::Normal, play: Difficulty::Normal };
const HARD: Player = Player { draft: Difficulty::Hard, play: Difficulty::Hard };
const RANDOM_DRAFT: Player = Player { draft: Difficulty::Easy, play: Difficulty::Normal };

fn matches(
    game: &Tactics,
    players: [Player; 2],
    count: u32,
) -> impl Iterator<Item = (State, Vec<Effect>)> {
    (0..count).map(move |index| {
        let seed = Seed([8; 32]).derive("match", index);
        let mut state = State::new(board::walls(&seed, &mut Silent));
        let mut effects = Vec::new();
        let mut random = seed.stream("bot", 0);
        while state.outcome.is_none() {
            let player = players[usize::from(state.turn)];
            let bot = if state.phase == Phase::Draft { player.draft } else { player.play };
            let command = game.choose(bot, &state, &mut random).unwrap();
            game.play(&mut state, &command, &mut effects).unwrap();
        }
        (state, effects)
    })
}

/// The percentage of matches that `one` wins, when it plays `count` in each seat.
fn win_rate(one: Player, other: Player, count: u32) -> usize {
    let game = Tactics::v1().unwrap();
    let wins = |seat, players| {
        let winners = matches(&game, players, count).map(|(state, _)| state.outcome?.winner);
        winners.filter(|&winner| winner == Some(seat)).count()
    };
    50 * (wins(0, [one, other]) + wins(1, [other, one])) / count as usize
}

#[test]
fn a_sensible_draft_beats_a_random_one_with_the_same_play() {
    let rate = win_rate(NORMAL, RANDOM_DRAFT, 150);
    assert!(rate >= 60, "{rate}%");
}

#[test]
fn each_bot_beats_the_one_below() {
    let rates = [win_rate(NORMAL, EASY, 50), win_rate(HARD, NORMAL, 4)];
    assert!(rates.iter().all(|&rate| rate >= 75), "{rates:?}");
}

#[test]
fn the_first_player_wins_40_to_60_percent_of_decided_matches() {
    let game = Tactics::v1().unwrap();
    let winners: Vec<_> = matches(&game, [RANDOM_DRAFT; 2], 500)
        .filter_map(|(state, _)| state.outcome?.winner)
        .collect();
    let share = 100 * winners.iter().filter(|&&it| it == 0).count() / winners.len();
    assert!(winners.len() >= 475 && (40..60).contains(&share), "{share}% of {}", winners.len());
}

#[test]
fn every_step_of_every_ability_takes_effect_in_the_bot_s_matches() {
    let game = Tactics::v1().unwrap();
    let key = |ability: &Name, step_kind: StepKind| format!("{ability} {}", json!(step_kind));
    let mut missing = BTreeSet::from([Trait::Regrowth, Trait::Thorns].map(|it| format!("{it:?}")));
    for ability in game.content.kinds.iter().flat_map(|kind| &kind.abilities) {
        missing.extend(ability.steps.iter().map(|step| key(&ability.name, step.does)));
    }
    for (_, effects) in matches(&game, [RANDOM_DRAFT; 2], 1500) {
        let mut current = None;
        for effect in effects {
            let step_kinds: &[StepKind] = match &effect {
                Effect::Damage { .. } => &[StepKind::Damage],
                Effect::Heal { .. } => &[StepKind::Heal, StepKind::Drain],
                Effect::Status { status: step_kind, .. } | Effect::Shift { by: step_kind, .. } => {
                    std::slice::from_ref(step_kind)
                }
                Effect::Death { .. } => &[],
                Effect::Ability { ability, .. } => {
                    current = Some(ability.clone());
                    &[]
                }
                other => {
                    if let Effect::Trait { r#trait, .. } = other {
                        missing.remove(&format!("{:?}", r#trait));
                    }
                    current = None;
                    &[]
                }
            };
            for (ability, &step_kind) in current.iter().cycle().zip(step_kinds) {
                missing.remove(&key(ability, step_kind));
            }
        }
    }
    assert_eq!(missing, BTreeSet::new());
}

#[test]
fn each_colour_has_three_units_and_no_two_kits_are_alike() {
    let kinds = Tactics::v1().unwrap().content.kinds;
    for colour in
        [Colour::Grey, Colour::Orange, Colour::Yellow, Colour::Red, Colour::Blue, Colour::Green]
    {
        assert!(kinds.iter().filter(|it| it.colour == colour).count() >= 3, "{colour}");
    }
    let kit = |kind: &super::Kind| {
        json!(
            kind.abilities
                .iter()
                .map(|ability| (ability.target, ability.range, ability.radius, &ability.steps))
                .collect::<Vec<_>>()
        )
        .to_string()
    };
    assert_eq!(kinds.iter().map(kit).collect::<BTreeSet<_>>().len(), kinds.len());
    let greens = || kinds.iter().filter(|it| it.colour == Colour::Green);
    assert!(greens().all(|one| {
        greens().filter(|it| it.r#trait == one.r#trait || it.condition == one.condition).count()
            == 1
    }));
}

/// Commands for every unit, ability, cell and number of charges, whether or not they are legal.
fn conceivable_commands(game: &Tactics, state: &State) -> Vec<Command> {
    let most_charges = state.units.iter().map(|unit| unit.charges).max().unwrap_or(0) + 1;
    let mut all = vec![Command::EndTurn, Command::Resign];
    all.extend(game.content.kinds.iter().map(|it| Command::Draft { unit: it.name.to_string() }));
    let drafted = || (0..state.units.len()).map(|index| game.kind(state, index));
    for kind in drafted() {
        let unit = || kind.name.to_string();
        all.push(Command::Finish { unit: unit() });
        all.extend(
            drafted().map(|it| Command::Attack { unit: unit(), target: it.name.to_string() }),
        );
        for Cell { x, y } in board::cells(u64::MAX) {
            all.push(Command::Place { unit: unit(), x, y });
            all.push(Command::Move { unit: unit(), x, y });
            for ability in &kind.abilities {
                all.extend((0..=most_charges).map(|charges| Command::Use {
                    unit: unit(),
                    ability: ability.name.to_string(),
                    x,
                    y,
                    charges,
                }));
            }
        }
    }
    all
}

/// The page offers only listed commands, so a command missing from the list could not be played.
#[test]
fn the_legal_list_has_every_command_that_the_rules_accept() {
    let game = Tactics::v1().unwrap();
    let mut most_charges = 0;
    for index in 0..4 {
        let seed = Seed([9; 32]).derive("match", index);
        let mut state = State::new(board::walls(&seed, &mut Silent));
        let mut random = seed.stream("bot", 0);
        while state.outcome.is_none() {
            if state.phase == Phase::Placement {
                // The bot spends charges too soon to hold many.
                state.units.iter_mut().for_each(|unit| unit.charges = index as u8);
            }
            let listed = game.commands(&state);
            let mut accepted = conceivable_commands(&game, &state);
            accepted.retain(|it| game.play(&mut state.clone(), it, &mut Silent).is_ok());
            assert_eq!(accepted.len(), listed.len(), "match {index}");
            for command in accepted {
                assert!(listed.contains(&command), "{command:?} in match {index}");
                if let Command::Use { charges, .. } = command {
                    most_charges = most_charges.max(charges);
                }
            }
            let command = game.choose(Difficulty::Easy, &state, &mut random).unwrap();
            game.play(&mut state, &command, &mut Silent).unwrap();
        }
    }
    assert!(most_charges >= 3, "no ability could be used with three charges");
}
