//! A greedy bot: for one unit at a time it tries each move with each action, and keeps the best. It
//! is not part of the rules.

use reprise_engine::{Silent, Stream};

use super::Tactics;
use super::board::{Cell, Cells, around, cells};
use super::content::Colour;
use super::legal::Act;
use super::state::{Phase, State};
use super::wire::Command;

const NOISE: u32 = 8;
/// One choice out of this many is a random action, so that matches also use what a greedy bot never
/// would.
const RANDOM_ACTION_ODDS: u32 = 20;

/// The steps from each cell to the nearest enemy, around walls.
type Distances = [u8; 64];

impl Tactics {
    pub(super) fn choose(&self, state: &State, random: &mut Stream) -> Option<Command> {
        if state.phase != Phase::Battle {
            let mut legal = self.commands(state);
            legal.retain(|it| self.is_sensible(state, it));
            return random.pick(&legal).cloned();
        }
        let waiting = state.standing(state.turn).filter(|&(index, _)| !state.units[index].is_done);
        let distances = distances(state.held_by(1 - state.turn), state.walls);
        // A unit that has begun its turn finishes it. Otherwise the unit nearest the front goes
        // first.
        let (index, from) = waiting.min_by_key(|&(index, at)| {
            let unit = &state.units[index];
            (!(unit.has_moved || unit.has_acted), distances[at.index()])
        })?;

        if random.below(RANDOM_ACTION_ODDS) == 0
            && let Some(&act) = random.pick(&self.acts(state, index, from))
        {
            return Some(self.command(state, index, act));
        }

        let moves =
            if state.units[index].has_moved { 0 } else { self.reach(state, index, from).cells };
        let mut best_score = i32::MIN;
        let mut best_cell = from;
        let mut best_act = None;
        for at in cells(moves | from.bit()) {
            let mut there = state.clone();
            there.units[index].at = Some(at);
            let spends_all_or_none = |act: &Act<'_>| !matches!(act, Act::Cast(it) if ![0, there.units[index].charges].contains(&it.charges));
            let acts = self.acts(&there, index, at).into_iter().filter(spends_all_or_none);
            for act in acts.map(Some).chain([None]) {
                let mut after = there.clone();
                match act {
                    Some(Act::Attack(target)) => {
                        self.attack(&mut after, index, target, &mut Silent)
                    }
                    Some(Act::Cast(cast)) => self.cast(&mut after, index, at, cast, &mut Silent),
                    None => {}
                }
                let score = self.lead(&after)
                    + self.position_score(&after, index, &distances)
                    + random.below(NOISE) as i32;
                if score > best_score {
                    best_score = score;
                    best_cell = at;
                    best_act = act;
                }
            }
        }
        let unit = self.kind(state, index).name.to_string();
        Some(match best_act {
            _ if best_cell != from => Command::Move { unit, x: best_cell.x, y: best_cell.y },
            Some(act) => self.command(state, index, act),
            _ => Command::Finish { unit },
        })
    }

    /// Whether a draft or placement command is reasonable. Any draft pick is. Casters are placed in
    /// the back row, and no unit in a corner.
    fn is_sensible(&self, state: &State, command: &Command) -> bool {
        let &Command::Place { ref unit, x, y } = command else {
            return *command != Command::Resign;
        };
        let is_caster = self.content.kinds.iter().any(|it| *it.name == **unit && it.mana > 0);
        (1..7).contains(&x) && (Cell { x, y }.depth(state.turn) == 0) == is_caster
    }

    /// Scores how far the side to act is ahead of its opponent.
    fn lead(&self, state: &State) -> i32 {
        let worth = state.units.iter().filter(|it| it.at.is_some()).map(|it| {
            let [hp, shield, more, less, fast, slow] =
                [it.hp, it.shield, it.empowered, it.weakened, it.hasted, it.slowed].map(i32::from);
            let held = 8 * i32::from(it.mana) + 7 * i32::from(it.charges);
            let worth = 80 + 10 * hp + 9 * (shield + more - less) + 6 * (fast - slow) + held;
            if it.side == state.turn { worth } else { -worth }
        });
        worth.sum()
    }

    /// Scores a unit's cell: whether it meets its colour's charge condition there, and how near it
    /// is to its best fighting distance.
    fn position_score(&self, state: &State, index: usize, distances: &Distances) -> i32 {
        let unit = &state.units[index];
        let kind = self.kind(state, index);
        let Some(at) = unit.at else { return 0 };
        let wanted = if kind.colour == Colour::Orange { kind.range.max(2) } else { kind.range };
        let banks = !unit.has_used_ability && self.condition_is_met(state, index);
        7 * i32::from(banks) - 10 * i32::from(distances[at.index()].abs_diff(wanted))
    }
}

fn distances(enemies: Cells, walls: Cells) -> Distances {
    let mut distances = [16; 64];
    let mut edge = enemies;
    let mut seen = walls;
    for steps in 0..16 {
        cells(edge).for_each(|at| distances[at.index()] = steps);
        seen |= edge;
        edge = around(edge) & !seen;
    }
    distances
}
