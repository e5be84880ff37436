//! Compares one stretch of a real-time game with the stretch that the bot plans from the same state.
//!
//! The bot plans with other random numbers than the run's, so only the start of a plan says what it
//! would really do. A decision is one of the first changes of input on which every sample agrees.
//! A player matches it by having the same inputs at every tick up to and including that change.

use std::collections::BTreeSet;

use reprise_core::Ruleset;

use super::agreement::Agreement;
use super::sampler::{OutOfTime, Sampler};
use super::stretch::{Input, Stretch};

/// A change is clear if this many samples all have it. Two different plans seldom share an exact
/// tick, so this takes fewer samples than a command does.
const SAMPLES: u32 = 6;
/// The most changes that count in one stretch, so that a finding rests on at least seven stretches.
const CHANGES: usize = 3;
/// Below this tick rate, a practised person can hit the exact tick every time.
pub(super) const LEAST_TICK_RATE: u32 = 30;

/// All of a seat's inputs, from `offset` ticks into a stretch.
#[derive(PartialEq)]
struct Pose {
    offset: u32,
    values: Vec<i64>,
}

impl Pose {
    fn to_bytes(&self) -> Vec<u8> {
        let values = self.values.iter().flat_map(|value| value.to_le_bytes());
        self.offset.to_le_bytes().into_iter().chain(values).collect()
    }
}

/// Counts the decisions of every seat that is still open, since a stretch holds the inputs of all.
pub(super) fn compare(
    command: &[u8],
    bot: &Sampler<'_>,
    ruleset: &Ruleset,
    inputs: &[Input],
    seats: &mut [Agreement],
) -> Result<(), OutOfTime> {
    let Some(played) = Stretch::read(command, ruleset) else { return Ok(()) };
    let plans = clear_plans(bot, ruleset, inputs, seats)?;
    for (seat, (agreement, plan)) in seats.iter_mut().zip(plans).enumerate() {
        let poses = opening(&played, seat, inputs);
        let matched = shared_length(&plan, &poses);
        agreement.skip();
        // The first pose is no change, so a stretch in which the bot holds its inputs counts for nothing.
        for (index, change) in plan.iter().enumerate().skip(1) {
            let choice = change.to_bytes();
            if change.offset < played.ticks && !agreement.is_habit(&choice) {
                agreement.count(&choice, index < matched);
            }
        }
    }
    Ok(())
}

/// For each seat, the poses that every sample begins with. A seat that is not open has none.
fn clear_plans(
    bot: &Sampler<'_>,
    ruleset: &Ruleset,
    inputs: &[Input],
    seats: &[Agreement],
) -> Result<Vec<Vec<Pose>>, OutOfTime> {
    let mut plans: Vec<Vec<Pose>> = seats.iter().map(|_| Vec::new()).collect();
    for index in 0..SAMPLES {
        let sample = bot.sample(index)?.and_then(|command| Stretch::read(&command, ruleset));
        for (seat, plan) in plans.iter_mut().enumerate().filter(|&(seat, _)| seats[seat].is_open())
        {
            let poses = sample.as_ref().map_or(Vec::new(), |sample| opening(sample, seat, inputs));
            if index == 0 {
                *plan = poses;
            } else {
                plan.truncate(shared_length(plan, &poses));
            }
        }
        let has_change = |plan: &Vec<Pose>| plan.len() > 1;
        if !plans.iter().any(has_change) {
            break;
        }
    }
    Ok(plans)
}

/// A seat's inputs at the start of a stretch, and after each of its first changes.
fn opening(stretch: &Stretch, seat: usize, inputs: &[Input]) -> Vec<Pose> {
    let levels: Vec<_> = inputs.iter().map(|input| stretch.levels(seat, input)).collect();
    let offsets: BTreeSet<u32> = levels.iter().flatten().map(|level| level.offset).collect();
    let pose = |offset| {
        let current =
            levels.iter().filter_map(|input| input.iter().rfind(|level| level.offset <= offset));
        Pose { offset, values: current.map(|level| level.value).collect() }
    };
    offsets.into_iter().take(1 + CHANGES).map(pose).collect()
}

fn shared_length(left: &[Pose], right: &[Pose]) -> usize {
    left.iter().zip(right).take_while(|(left, right)| left == right).count()
}
