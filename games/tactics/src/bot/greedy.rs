//! Greedy play: for one unit at a time it tries each move with each action, and keeps the best.

use reprise_engine::{Silent, Stream};

use crate::Tactics;
use crate::board::{Cell, around, cells};
use crate::content::Colour;
use crate::legal::Act;
use crate::state::State;
use crate::wire::Command;

/// How far a bot strays from the greedy choice.
#[derive(Clone, Copy)]
pub(super) struct Carelessness {
    /// A random number below this is added to each score. A hit point scores 10.
    pub(super) noise: u32,
    /// One choice out of this many is a random action.
    pub(super) random_action_odds: u32,
}

/// What one unit does next: it moves to a cell or stays on it, and then may act.
#[derive(Clone, Copy)]
pub(super) struct Plan<'a> {
    pub(super) unit: usize,
    pub(super) to: Cell,
    pub(super) act: Option<Act<'a>>,
    pub(super) score: i32,
}

/// The steps from each cell to the nearest enemy, around walls.
type Distances = [u8; 64];

impl Tactics {
    pub(super) fn greedy_command(
        &self,
        state: &State,
        carelessness: Carelessness,
        random: &mut Stream,
    ) -> Option<Command> {
        let distances = distances(state);
        let (index, from) = next_unit(state, &distances)?;
        if random.below(carelessness.random_action_odds) == 0
            && let Some(&act) = random.pick(&self.acts(state, index, from))
        {
            return Some(self.command(state, index, act));
        }
        let plans = self.plans(state, index, from, &distances).into_iter();
        let best = plans.max_by_key(|plan| plan.score + random.below(carelessness.noise) as i32)?;
        Some(self.first_command(state, best))
    }

    /// The best plan for the unit that goes next.
    pub(super) fn greedy_plan(&self, state: &State) -> Option<Plan<'_>> {
        let distances = distances(state);
        let (index, from) = next_unit(state, &distances)?;
        self.plans(state, index, from, &distances).into_iter().max_by_key(|plan| plan.score)
    }

    /// A unit's plans, each scored by the state that it leads to. An ability spends all of the
    /// unit's charges or none.
    pub(super) fn plans(
        &self,
        state: &State,
        index: usize,
        from: Cell,
        distances: &Distances,
    ) -> Vec<Plan<'_>> {
        let unit = &state.units[index];
        let moves = if unit.has_moved { 0 } else { self.reach(state, index, from).cells };
        let spends_all_or_none = |act: &Act<'_>| match act {
            Act::Attack(_) => true,
            Act::Cast(cast) => cast.charges == 0 || cast.charges == unit.charges,
        };
        let mut plans = Vec::new();
        let mut there = state.clone();
        for to in cells(moves | from.bit()) {
            there.units[index].at = Some(to);
            let acts = self.acts(&there, index, to).into_iter().filter(spends_all_or_none);
            for act in acts.map(Some).chain([None]) {
                let mut after = there.clone();
                self.act(&mut after, index, to, act);
                let score =
                    self.lead(&after, state.turn) + self.position_score(&after, index, distances);
                plans.push(Plan { unit: index, to, act, score });
            }
        }
        plans
    }

    pub(super) fn act(&self, state: &mut State, index: usize, from: Cell, act: Option<Act<'_>>) {
        match act {
            Some(Act::Attack(target)) => self.attack(state, index, target, &mut Silent),
            Some(Act::Cast(cast)) => self.cast(state, index, from, cast, &mut Silent),
            None => {}
        }
    }

    /// The command with which a plan begins. A plan to do nothing ends the unit's turn.
    pub(super) fn first_command(&self, state: &State, plan: Plan<'_>) -> Command {
        let unit = self.kind(state, plan.unit).name.to_string();
        if state.units[plan.unit].at != Some(plan.to) {
            return Command::Move { unit, x: plan.to.x, y: plan.to.y };
        }
        plan.act.map_or(Command::Finish { unit }, |act| self.command(state, plan.unit, act))
    }

    /// Scores how far a side is ahead of its opponent.
    pub(super) fn lead(&self, state: &State, side: u8) -> i32 {
        let worth = state.units.iter().filter(|it| it.at.is_some()).map(|it| {
            let [hp, shield, more, less, fast, slow] =
                [it.hp, it.shield, it.empowered, it.weakened, it.hasted, it.slowed].map(i32::from);
            let held = 8 * i32::from(it.mana) + 7 * i32::from(it.charges);
            let worth = 80 + 10 * hp + 9 * (shield + more - less) + 6 * (fast - slow) + held;
            if it.side == side { worth } else { -worth }
        });
        worth.sum()
    }

    /// Scores a unit's cell: whether it meets its colour's charge condition there, and how near it
    /// is to its best fighting distance.
    pub(super) fn position_score(&self, state: &State, index: usize, distances: &Distances) -> i32 {
        let unit = &state.units[index];
        let kind = self.kind(state, index);
        let Some(at) = unit.at else { return 0 };
        let wanted = if kind.colour == Colour::Orange { kind.range.max(2) } else { kind.range };
        let banks = !unit.has_used_ability && self.condition_is_met(state, index);
        7 * i32::from(banks) - 10 * i32::from(distances[at.index()].abs_diff(wanted))
    }
}

/// The distances to the enemies of the side to act.
pub(super) fn distances(state: &State) -> Distances {
    let mut distances = [16; 64];
    let mut edge = state.held_by(1 - state.turn);
    let mut seen = state.walls;
    for steps in 0..16 {
        cells(edge).for_each(|at| distances[at.index()] = steps);
        seen |= edge;
        edge = around(edge) & !seen;
    }
    distances
}

/// A unit that has begun its turn finishes it. Otherwise the unit nearest the front goes first.
fn next_unit(state: &State, distances: &Distances) -> Option<(usize, Cell)> {
    let waiting = state.standing(state.turn).filter(|&(index, _)| !state.units[index].is_done);
    waiting.min_by_key(|&(index, at)| {
        let unit = &state.units[index];
        (!(unit.has_moved || unit.has_acted), distances[at.index()])
    })
}
