//! The commands that the side to act may give.

use super::Tactics;
use super::actions::Cast;
use super::board::{Cell, cells, home};
use super::content::Target;
use super::state::{Phase, State};
use super::wire::Command;

/// A legal action of a unit.
#[derive(Clone, Copy)]
pub(super) enum Act<'a> {
    Attack(usize),
    Cast(Cast<'a>),
}

impl Tactics {
    pub(super) fn commands(&self, state: &State) -> Vec<Command> {
        let mut all = Vec::new();
        let side = state.turn;
        let name = |index| self.kind(state, index).name.to_string();
        match state.phase {
            Phase::Draft => {
                let kinds = (0..=u8::MAX).zip(&self.content.kinds);
                let free = kinds.filter(|(kind, _)| state.units.iter().all(|it| it.kind != *kind));
                all.extend(free.map(|(_, it)| Command::Draft { unit: it.name.to_string() }));
            }
            Phase::Placement => {
                let waiting = state
                    .units
                    .iter()
                    .enumerate()
                    .filter(|(_, it)| it.side == side && it.at.is_none());
                for (index, _) in waiting {
                    all.extend(
                        cells(home(side) & !state.taken()).map(|Cell { x, y }| Command::Place {
                            unit: name(index),
                            x,
                            y,
                        }),
                    );
                }
            }
            Phase::Battle => {
                for (index, at) in
                    state.standing(side).filter(|&(index, _)| !state.units[index].is_done)
                {
                    let reach = if state.units[index].has_moved {
                        0
                    } else {
                        self.reach(state, index, at).cells
                    };
                    all.extend(cells(reach).map(|Cell { x, y }| Command::Move {
                        unit: name(index),
                        x,
                        y,
                    }));
                    all.extend(
                        self.acts(state, index, at)
                            .into_iter()
                            .map(|act| self.command(state, index, act)),
                    );
                    all.push(Command::Finish { unit: name(index) });
                }
                all.push(Command::EndTurn);
            }
        }
        all.push(Command::Resign);
        all
    }

    pub(super) fn acts(&self, state: &State, index: usize, from: Cell) -> Vec<Act<'_>> {
        let unit = &state.units[index];
        if unit.has_acted {
            return Vec::new();
        }
        let targets = state
            .standing(1 - unit.side)
            .filter(|&(target, _)| self.check_attack(state, index, from, target).is_ok());
        let mut acts: Vec<_> = targets.map(|(target, _)| Act::Attack(target)).collect();
        for ability in
            self.kind(state, index).abilities.iter().filter(|_| self.condition_is_met(state, index))
        {
            let places = match ability.target {
                Target::Enemy => state.held_by(1 - unit.side),
                Target::Ally => state.held_by(unit.side),
                Target::Itself => from.bit(),
                Target::Cell => !state.taken(),
            };
            let casts = cells(places).flat_map(|at| {
                (0..=unit.charges).map(move |charges| Cast { ability, at, charges })
            });
            acts.extend(
                casts
                    .filter(|&cast| self.check_cast(state, index, from, cast).is_ok())
                    .map(Act::Cast),
            );
        }
        acts
    }

    pub(super) fn command(&self, state: &State, index: usize, act: Act<'_>) -> Command {
        let unit = self.kind(state, index).name.to_string();
        match act {
            Act::Attack(target) => {
                Command::Attack { unit, target: self.kind(state, target).name.to_string() }
            }
            Act::Cast(Cast { ability, at: Cell { x, y }, charges }) => {
                Command::Use { unit, ability: ability.name.to_string(), x, y, charges }
            }
        }
    }
}
