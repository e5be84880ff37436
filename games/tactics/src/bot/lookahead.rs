//! The hard bot's play. It tries the most promising plans of each unit, follows each with greedy
//! play by both sides, and keeps the plan that leaves it furthest ahead.

use std::cmp::Reverse;

use reprise_engine::{Silent, Stream};

use super::greedy::{Plan, distances};
use crate::Tactics;
use crate::state::State;
use crate::wire::Command;

/// The number of plans that are followed up for one command, shared among the units.
const CANDIDATES: usize = 30;
/// The turns that are played out: the rest of this one, the opponent's, and the bot's next.
const TURNS: u32 = 3;
const VICTORY: i32 = 1_000_000;

impl Tactics {
    pub(super) fn lookahead_command(&self, state: &State, random: &mut Stream) -> Option<Command> {
        let distances = distances(state);
        let waiting = state.standing(state.turn).filter(|&(index, _)| !state.units[index].is_done);
        let waiting: Vec<_> = waiting.collect();
        let mut candidates = Vec::new();
        for &(index, from) in &waiting {
            let mut plans = self.plans(state, index, from, &distances);
            plans.sort_by_cached_key(|plan| Reverse(plan.score + random.below(4) as i32));
            candidates.extend(plans.into_iter().take(CANDIDATES / waiting.len()));
        }
        let best =
            candidates.into_iter().max_by_key(|&plan| (self.follow_up(state, plan), plan.score))?;
        Some(self.first_command(state, best))
    }

    /// Scores a plan by the lead after each of the next turns.
    fn follow_up(&self, state: &State, plan: Plan<'_>) -> i32 {
        let side = state.turn;
        let mut state = state.clone();
        let mut next = Some(plan);
        let mut score = 0;
        for turn in 0..TURNS {
            let mover = state.turn;
            while state.turn == mover
                && let Some(plan) = next.take().or_else(|| self.greedy_plan(&state))
            {
                self.carry_out(&mut state, plan);
                if let Some(outcome) = state.outcome {
                    // A win is better sooner, and a loss later.
                    let points = VICTORY / (1 + turn as i32);
                    return outcome
                        .winner
                        .map_or(0, |it| if it == side { points } else { -points });
                }
            }
            if turn > 0 {
                score += self.lead(&state, side);
            }
        }
        score
    }

    fn carry_out(&self, state: &mut State, plan: Plan<'_>) {
        let unit = &mut state.units[plan.unit];
        let moves = unit.at.replace(plan.to) != Some(plan.to);
        unit.has_moved |= moves;
        self.act(state, plan.unit, plan.to, plan.act);
        if plan.act.is_none() {
            self.finish(state, plan.unit, &mut Silent);
        }
        self.settle(state, &mut Silent);
    }
}
