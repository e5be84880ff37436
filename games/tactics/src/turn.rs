//! The order of a match: draft, placement, and the turns of the battle, in which charges are banked.

use reprise_engine::Sink;

use super::Tactics;
use super::actions::Cast;
use super::board::{Cell, home};
use super::content::Trait;
use super::refusals::RefusalReason;
use super::state::{Phase, State, Unit};
use super::wire::{Command, Effect, Outcome, Reason};

const ROUNDS: u8 = 50;
const REGROWTH: u16 = 2;

fn cell(x: u8, y: u8) -> Result<Cell, RefusalReason> {
    Cell::new(x, y).ok_or(RefusalReason::OffBoard(x, y))
}

pub(super) fn end(
    state: &mut State,
    winner: Option<u8>,
    reason: Reason,
    sink: &mut impl Sink<Effect>,
) {
    let outcome = Outcome { winner, reason, rounds: state.round };
    state.outcome = Some(outcome);
    sink.effect(Effect::End { outcome });
}

impl Tactics {
    /// Plays a command of the side whose turn it is. Every check comes before any change.
    pub(super) fn play(
        &self,
        state: &mut State,
        command: &Command,
        sink: &mut impl Sink<Effect>,
    ) -> Result<(), RefusalReason> {
        match (state.phase, command) {
            (_, Command::Resign) => end(state, Some(1 - state.turn), Reason::Resignation, sink),
            (Phase::Draft, Command::Draft { unit }) => self.draft(state, unit, sink)?,
            (Phase::Placement, &Command::Place { ref unit, x, y }) => {
                self.place(state, unit, cell(x, y)?, sink)?
            }
            (Phase::Battle, _) => {
                self.fight(state, command, sink)?;
                self.settle(state, sink);
            }
            (phase, _) => return Err(RefusalReason::WrongPhase(phase)),
        }
        Ok(())
    }

    fn draft(
        &self,
        state: &mut State,
        name: &str,
        sink: &mut impl Sink<Effect>,
    ) -> Result<(), RefusalReason> {
        let kinds = &self.content.kinds;
        let found = (0..=u8::MAX).zip(kinds).find(|(_, it)| *it.name == *name);
        let (kind, stats) = found.ok_or_else(|| {
            RefusalReason::unknown("unit", name, kinds.iter().map(|known| &known.name))
        })?;
        if state.units.iter().any(|unit| unit.kind == kind) {
            return Err(RefusalReason::AlreadyDrafted(stats.name.clone()));
        }
        let side = state.turn;
        state.units.push(Unit {
            kind,
            side,
            hp: stats.hp.into(),
            mana: stats.mana,
            ..Unit::default()
        });
        self.report(state, state.units.len() - 1, sink, |unit| Effect::Draft { unit, side });
        state.turn ^= 1;
        if state.units.is_full() {
            state.phase = Phase::Placement;
        }
        Ok(())
    }

    fn place(
        &self,
        state: &mut State,
        name: &str,
        at: Cell,
        sink: &mut impl Sink<Effect>,
    ) -> Result<(), RefusalReason> {
        let index = self.own(state, name)?;
        match state.units[index].at {
            Some(_) => return Err(RefusalReason::AlreadyPlaced(self.name(state, index))),
            None if !at.is_in(home(state.turn)) => return Err(RefusalReason::OutsideHome(at)),
            None if at.is_in(state.taken()) => return Err(RefusalReason::CellTaken(at)),
            None => state.units[index].at = Some(at),
        }
        self.report(state, index, sink, |unit| Effect::Place { unit, at });
        state.turn ^= 1;
        if state.units.iter().all(|unit| unit.at.is_some()) {
            state.phase = Phase::Battle;
            self.begin_turn(state, 0, sink);
        }
        Ok(())
    }

    fn fight(
        &self,
        state: &mut State,
        command: &Command,
        sink: &mut impl Sink<Effect>,
    ) -> Result<(), RefusalReason> {
        match *command {
            Command::Move { ref unit, x, y } => {
                let (index, from) = self.ready(state, unit)?;
                self.make_move(state, index, from, cell(x, y)?, sink)?;
            }
            Command::Attack { ref unit, ref target } => {
                let (index, from) = self.ready_to_act(state, unit)?;
                let target = self.find(state, target)?;
                self.check_attack(state, index, from, target)?;
                self.attack(state, index, target, sink);
            }
            Command::Use { ref unit, ability: ref name, x, y, charges } => {
                let (index, from) = self.ready_to_act(state, unit)?;
                let abilities = &self.kind(state, index).abilities;
                let unknown =
                    || RefusalReason::unknown("ability", name, abilities.iter().map(|it| &it.name));
                let ability = abilities.iter().find(|it| *it.name == **name).ok_or_else(unknown)?;
                let cast = Cast { ability, at: cell(x, y)?, charges };
                self.check_cast(state, index, from, cast)?;
                self.cast(state, index, from, cast, sink);
            }
            Command::Finish { ref unit } => self.finish(state, self.ready(state, unit)?.0, sink),
            Command::EndTurn => self.finish_each(state, |_| true, sink),
            _ => return Err(RefusalReason::WrongPhase(Phase::Battle)),
        }
        Ok(())
    }

    /// Applies the automatic consequences of a command during the battle.
    pub(super) fn settle(&self, state: &mut State, sink: &mut impl Sink<Effect>) {
        if let Some(loser) = (0..2).find(|&side| state.held_by(side) == 0) {
            return end(state, Some(1 - loser), Reason::Elimination, sink);
        }
        self.finish_each(state, |unit| unit.has_moved && unit.has_acted, sink);
        if state.standing(state.turn).any(|(index, _)| !state.units[index].is_done) {
            return;
        }
        match (state.turn, state.round) {
            (1, ROUNDS) => end(state, None, Reason::RoundLimit, sink),
            (side, _) => self.begin_turn(state, 1 - side, sink),
        }
    }

    fn finish_each(
        &self,
        state: &mut State,
        ends: impl Fn(&Unit) -> bool,
        sink: &mut impl Sink<Effect>,
    ) {
        for index in 0..state.units.len() {
            let unit = &state.units[index];
            if unit.side == state.turn && unit.at.is_some() && !unit.is_done && ends(unit) {
                self.finish(state, index, sink);
            }
        }
    }

    /// Ends a unit's turn. It gains a charge if it meets its colour's condition and has used no
    /// ability.
    pub(super) fn finish(&self, state: &mut State, index: usize, sink: &mut impl Sink<Effect>) {
        if !state.units[index].has_used_ability && self.condition_is_met(state, index) {
            state.units[index].charges += 1;
            self.report(state, index, sink, |unit| Effect::Bank {
                unit,
                charges: state.units[index].charges,
            });
        }
        let unit = &mut state.units[index];
        unit.is_done = true;
        unit.hasted = 0;
        unit.slowed = 0;
        self.report(state, index, sink, |unit| Effect::Done { unit });
    }

    fn begin_turn(&self, state: &mut State, side: u8, sink: &mut impl Sink<Effect>) {
        state.turn = side;
        state.round += u8::from(side == 0);
        sink.effect(Effect::Turn { side, round: state.round });
        for index in 0..state.units.len() {
            let kind = self.kind(state, index);
            let unit = &mut state.units[index];
            if unit.side != side || unit.at.is_none() {
                continue;
            }
            unit.has_moved = Default::default();
            unit.has_acted = Default::default();
            unit.has_used_ability = Default::default();
            unit.is_done = Default::default();
            unit.mana = unit.mana.saturating_add(1).min(kind.mana);
            if kind.r#trait == Some(Trait::Regrowth) && unit.hp < kind.hp.into() {
                self.report(state, index, sink, |unit| Effect::Trait {
                    unit,
                    r#trait: Trait::Regrowth,
                });
                self.heal(state, index, REGROWTH, sink);
            }
        }
    }

    fn find(&self, state: &State, name: &str) -> Result<usize, RefusalReason> {
        let names = || (0..state.units.len()).map(|index| &self.kind(state, index).name);
        names()
            .position(|it| **it == *name)
            .ok_or_else(|| RefusalReason::unknown("drafted unit", name, names()))
    }

    fn own(&self, state: &State, name: &str) -> Result<usize, RefusalReason> {
        let index = self.find(state, name)?;
        let is_own = state.units[index].side == state.turn;
        if is_own { Ok(index) } else { Err(RefusalReason::NotYourUnit(self.name(state, index))) }
    }

    /// Looks up a unit by name and checks that its turn is not over. Returns its index and its
    /// cell.
    fn ready(&self, state: &State, name: &str) -> Result<(usize, Cell), RefusalReason> {
        let index = self.own(state, name)?;
        match state.units[index] {
            Unit { at: None, .. } => Err(RefusalReason::UnitDead(self.name(state, index))),
            Unit { is_done: true, .. } => Err(RefusalReason::UnitDone(self.name(state, index))),
            Unit { at: Some(at), .. } => Ok((index, at)),
        }
    }

    fn ready_to_act(&self, state: &State, name: &str) -> Result<(usize, Cell), RefusalReason> {
        let (index, at) = self.ready(state, name)?;
        let has_acted = state.units[index].has_acted;
        if has_acted {
            Err(RefusalReason::AlreadyActed(self.name(state, index)))
        } else {
            Ok((index, at))
        }
    }
}
