//! A unit's action: its basic attack, or an ability.

use reprise_engine::Sink;

use super::Tactics;
use super::board::Cell;
use super::colours::condition_in_words;
use super::content::{Ability, StepKind, Target, Trait};
use super::refusals::RefusalReason;
use super::state::{State, TEAM};
use super::wire::Effect;

const THORNS: u16 = 2;

/// An ability as a unit would use it.
#[derive(Clone, Copy)]
pub(super) struct Cast<'a> {
    pub(super) ability: &'a Ability,
    pub(super) at: Cell,
    pub(super) charges: u8,
}

fn check_range(from: Cell, to: Cell, range: u16) -> Result<(), RefusalReason> {
    let distance = from.distance(to);
    if u16::from(distance) > range {
        Err(RefusalReason::OutOfRange { distance, range })
    } else {
        Ok(())
    }
}

/// Uses up the unit's empowered and weakened statuses. Returns a function that applies them to a
/// base power.
fn take_power_modifier(state: &mut State, index: usize) -> impl Fn(u16) -> u16 + use<> {
    let unit = &mut state.units[index];
    let more = std::mem::take(&mut unit.empowered);
    let less = std::mem::take(&mut unit.weakened);
    move |power| power.saturating_add(more).saturating_sub(less)
}

impl Tactics {
    pub(super) fn check_attack(
        &self,
        state: &State,
        index: usize,
        from: Cell,
        target: usize,
    ) -> Result<Cell, RefusalReason> {
        let victim = &state.units[target];
        let at = victim.at.filter(|_| victim.side != state.units[index].side);
        let at = at.ok_or(RefusalReason::WrongTarget("a living enemy"))?;
        check_range(from, at, self.kind(state, index).range.into()).map(|()| at)
    }

    /// Performs an attack that has already been checked.
    pub(super) fn attack(
        &self,
        state: &mut State,
        index: usize,
        target: usize,
        sink: &mut impl Sink<Effect>,
    ) {
        self.report(state, index, sink, |unit| Effect::Attack {
            unit,
            target: self.name(state, target),
        });
        state.units[index].has_acted = true;
        let power = take_power_modifier(state, index)(self.kind(state, index).attack.into());
        self.hurt(state, target, power, sink);
        let distance =
            state.units[index].at.zip(state.units[target].at).map(|(from, to)| from.distance(to));
        if self.kind(state, target).r#trait == Some(Trait::Thorns) && distance == Some(1) {
            self.report(state, target, sink, |unit| Effect::Trait { unit, r#trait: Trait::Thorns });
            self.hurt(state, index, THORNS, sink);
        }
    }

    pub(super) fn check_cast(
        &self,
        state: &State,
        index: usize,
        from: Cell,
        cast: Cast<'_>,
    ) -> Result<(), RefusalReason> {
        let unit = &state.units[index];
        let Cast { ability, at, charges } = cast;
        if !self.condition_is_met(state, index) {
            let words = condition_in_words(self.kind(state, index));
            return Err(RefusalReason::ConditionNotMet(self.name(state, index), words));
        }
        if ability.mana > unit.mana {
            return Err(RefusalReason::NotEnoughMana { have: unit.mana, need: ability.mana });
        }
        if charges > unit.charges {
            return Err(RefusalReason::NotEnoughCharges { have: unit.charges, need: charges });
        }
        let side = state.unit_at(at).map(|other| state.units[other].side);
        let (fits, words) = match ability.target {
            Target::Enemy => (side == Some(1 - unit.side), "an enemy"),
            Target::Ally => (side == Some(unit.side) && at != from, "another unit of its side"),
            Target::Itself => (at == from, "the unit's own cell"),
            Target::Cell => (!at.is_in(state.taken()), "an empty cell"),
        };
        if !fits {
            return Err(RefusalReason::WrongTarget(words));
        }
        let leap = ability.steps.iter().find(|step| step.does == StepKind::Leap);
        check_range(from, at, leap.map_or(ability.range.into(), |step| step.amount(charges)))
    }

    /// Performs a cast that has already been checked. Each step applies to every unit that the
    /// ability reaches.
    pub(super) fn cast(
        &self,
        state: &mut State,
        index: usize,
        from: Cell,
        cast: Cast<'_>,
        sink: &mut impl Sink<Effect>,
    ) {
        let unit = &mut state.units[index];
        let Cast { ability, at, charges } = cast;
        unit.mana -= ability.mana;
        unit.charges -= charges;
        unit.has_acted = true;
        unit.has_used_ability = true;
        let side = unit.side ^ u8::from(ability.target == Target::Enemy);
        self.report(state, index, sink, |unit| Effect::Ability {
            unit,
            ability: ability.name.clone(),
            at,
            charges,
        });
        if ability.target == Target::Cell {
            return self.shift(state, index, StepKind::Leap, at, sink);
        }

        let reached =
            state.standing(side).filter(|(_, other)| other.distance(at) <= ability.radius);
        let reached: arrayvec::ArrayVec<usize, TEAM> = reached.map(|(index, _)| index).collect();
        let hurts = ability
            .steps
            .iter()
            .any(|step| matches!(step.does, StepKind::Damage | StepKind::Drain));
        let edge = hurts.then(|| take_power_modifier(state, index));
        for step in &ability.steps {
            let amount = step.amount(charges);
            let power = edge.as_ref().map_or(amount, |edge| edge(amount));
            for &target in &reached {
                match step.does {
                    _ if state.units[target].at.is_none() => {}
                    StepKind::Damage => drop(self.hurt(state, target, power, sink)),
                    StepKind::Drain => {
                        let lost = self.hurt(state, target, power, sink);
                        self.heal(state, index, lost, sink);
                    }
                    StepKind::Heal => self.heal(state, target, amount, sink),
                    StepKind::Push | StepKind::Pull => {
                        self.shove(state, target, from, step.does, amount, sink)
                    }
                    status => self.apply_status(state, target, status, amount, sink),
                }
            }
        }
    }
}
