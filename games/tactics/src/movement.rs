//! Where a unit can move, allowing for zones of control, Grey units that hold their neighbours, and
//! the diagonal steps of Orange units.

use reprise_engine::Sink;

use super::Tactics;
use super::board::{Cell, Cells, around, cells};
use super::content::{Colour, Trait};
use super::refusals::RefusalReason;
use super::state::State;
use super::wire::Effect;

const STEPS: [(i8, i8); 8] = [(0, 1), (1, 0), (0, -1), (-1, 0), (1, 1), (1, -1), (-1, -1), (-1, 1)];

/// The cells on which a move can end, and the least that each costs.
pub(super) struct Reach {
    pub(super) cells: Cells,
    costs: [u8; 64],
}

impl Tactics {
    pub(super) fn movement(&self, state: &State, index: usize) -> u8 {
        let unit = &state.units[index];
        let movement = unit.hasted.saturating_add(self.kind(state, index).movement.into());
        movement.saturating_sub(unit.slowed).min(128) as u8
    }

    pub(super) fn reach(&self, state: &State, index: usize, from: Cell) -> Reach {
        let kind = self.kind(state, index);
        let enemy = 1 - state.units[index].side;
        let is_orange = kind.colour == Colour::Orange;
        let enemies = state.held_by(enemy);
        let blockers = enemies | if kind.r#trait == Some(Trait::Phasing) { 0 } else { state.walls };
        let control = if is_orange { 0 } else { around(enemies) };
        let greys = state
            .standing(enemy)
            .filter(|&(other, _)| self.kind(state, other).colour == Colour::Grey);
        let greys = greys.fold(0, |set, (_, at)| set | at.bit());

        let movement = self.movement(state, index);
        let mut costs = [u8::MAX; 64];
        let mut open = from.bit();
        let mut seen = 0;
        costs[from.index()] = 0;
        while let Some(at) = cells(open).next() {
            open &= !at.bit();
            let holding = around(at.bit()) & greys;
            for &(x, y) in &STEPS[..if is_orange { 8 } else { 4 }] {
                let Some(to) = at.offset((x, y)).filter(|to| !to.is_in(blockers)) else { continue };
                let corners =
                    [(x, 0), (0, y)].map(|it| at.offset(it).is_some_and(|it| it.is_in(blockers)));
                let cost = costs[at.index()] + 1 + u8::from(holding & !around(to.bit()) != 0);
                if corners != [true; 2] && cost <= movement && cost < costs[to.index()] {
                    costs[to.index()] = cost;
                    seen |= to.bit();
                    open |= to.bit() & !control;
                }
            }
        }
        Reach { cells: seen & !state.taken(), costs }
    }

    pub(super) fn make_move(
        &self,
        state: &mut State,
        index: usize,
        from: Cell,
        to: Cell,
        sink: &mut impl Sink<Effect>,
    ) -> Result<(), RefusalReason> {
        if state.units[index].has_moved {
            return Err(RefusalReason::AlreadyMoved(self.name(state, index)));
        }
        if to.is_in(state.taken()) {
            return Err(RefusalReason::CellTaken(to));
        }
        let reach = self.reach(state, index, from);
        if !to.is_in(reach.cells) {
            return Err(RefusalReason::Unreachable { to, movement: self.movement(state, index) });
        }
        state.units[index].at = Some(to);
        state.units[index].has_moved = true;
        self.report(state, index, sink, |unit| Effect::Move {
            unit,
            from,
            to,
            cost: reach.costs[to.index()],
        });
        Ok(())
    }
}
