//! A whole stretch of inputs, from the game's bot or at random.

use std::ops::RangeInclusive;

use super::{Input, Inputs, RealTimeGame, Stretch, Tick};
use crate::Stream;

/// A random input keeps its value for about this part of a second, as a person's does.
const CHANGES_A_SECOND: u32 = 3;

/// The bot plays the ticks `numbers` on a copy of the state. It cannot know the run's random
/// numbers, so the real run may end sooner than its copy, and the stretch is marked `to_end`.
pub(super) fn stretch<G: RealTimeGame>(
    game: &G,
    state: &G::State,
    players: u8,
    numbers: RangeInclusive<u32>,
    random: &mut Stream,
) -> Stretch {
    let mut state = state.clone();
    let mut tick = Tick::new(random.clone(), false);
    let mut inputs = Vec::from_iter((0..players).map(|_| {
        let values = G::INPUTS.iter().map(|&input| random_value(input, random)).collect();
        Inputs { declared: G::INPUTS, values }
    }));
    let mut ticks = Vec::new();
    for number in numbers {
        let is_running = game.outcome(&state).is_none();
        for (seat, inputs) in (0..).zip(&mut inputs) {
            match is_running.then(|| game.bot(&state, seat)).flatten() {
                Some(chosen) => *inputs = chosen,
                None => change_at_random(inputs, G::TICK_RATE, random),
            }
        }
        if is_running {
            tick.number = number;
            game.tick(&mut state, &inputs, &mut tick);
        }
        ticks.push(inputs.clone());
    }
    let mut stretch = Stretch::encode(&ticks, G::INPUTS);
    stretch.to_end = Some(true);
    stretch
}

fn change_at_random(inputs: &mut Inputs, tick_rate: u32, random: &mut Stream) {
    for (&input, value) in inputs.declared.iter().zip(&mut inputs.values) {
        if random.below(tick_rate) < CHANGES_A_SECOND {
            *value = random_value(input, random);
        }
    }
}

fn random_value(input: Input, random: &mut Stream) -> i32 {
    let count = input.most.abs_diff(input.least).saturating_add(1);
    input.least.saturating_add_unsigned(random.below(count))
}
