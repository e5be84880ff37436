//! Applies damage, healing, statuses and forced moves to a unit. If nothing changes, no effect is
//! reported.

use reprise_engine::Sink;

use super::Tactics;
use super::board::Cell;
use super::content::StepKind;
use super::state::State;
use super::wire::Effect;

impl Tactics {
    /// Deals damage equal to power minus armour, and at least 1. A shield absorbs it first. Returns
    /// the HP that is lost.
    pub(super) fn hurt(
        &self,
        state: &mut State,
        index: usize,
        power: u16,
        sink: &mut impl Sink<Effect>,
    ) -> u16 {
        let armour = self.kind(state, index).armour;
        let unit = &mut state.units[index];
        let damage = power.saturating_sub(armour.into()).max(1);
        let absorbed = damage.min(unit.shield);
        let amount = (damage - absorbed).min(unit.hp);
        unit.shield -= absorbed;
        unit.hp -= amount;
        let hp = unit.hp;
        self.report(state, index, sink, |unit| Effect::Damage {
            unit,
            power,
            armour,
            absorbed,
            amount,
            hp,
        });
        if hp == 0 {
            state.units[index].at = None;
            self.report(state, index, sink, |unit| Effect::Death { unit });
        }
        amount
    }

    pub(super) fn heal(
        &self,
        state: &mut State,
        index: usize,
        most: u16,
        sink: &mut impl Sink<Effect>,
    ) {
        let amount =
            most.min(u16::from(self.kind(state, index).hp).saturating_sub(state.units[index].hp));
        state.units[index].hp += amount;
        if amount > 0 {
            self.report(state, index, sink, |unit| Effect::Heal {
                unit,
                amount,
                hp: state.units[index].hp,
            });
        }
    }

    /// Applies a status or restores mana. A status does not stack: the greater amount is kept. Mana
    /// never exceeds the unit's maximum.
    pub(super) fn apply_status(
        &self,
        state: &mut State,
        index: usize,
        status: StepKind,
        amount: u16,
        sink: &mut impl Sink<Effect>,
    ) {
        let pool = self.kind(state, index).mana;
        let before = state.units[index];
        let unit = &mut state.units[index];
        let raise = |held: &mut u16| *held = amount.max(*held);
        match status {
            StepKind::Shield => raise(&mut unit.shield),
            StepKind::Empower => raise(&mut unit.empowered),
            StepKind::Weaken => raise(&mut unit.weakened),
            StepKind::Haste => raise(&mut unit.hasted),
            StepKind::Slow => raise(&mut unit.slowed),
            _ => unit.mana = amount.saturating_add(unit.mana.into()).min(pool.into()) as u8,
        }
        let amount =
            if status == StepKind::Restore { (unit.mana - before.mana).into() } else { amount };
        if *unit != before {
            self.report(state, index, sink, |unit| Effect::Status { unit, status, amount });
        }
    }

    /// Pushes a unit straight away from `source`, or pulls it closer. It moves along the axis on
    /// which it is farther from `source`, or along y on a tie. It stops at any obstacle, and a pull
    /// also stops level with `source`.
    pub(super) fn shove(
        &self,
        state: &mut State,
        index: usize,
        source: Cell,
        by: StepKind,
        amount: u16,
        sink: &mut impl Sink<Effect>,
    ) {
        let Some(from) = state.units[index].at else { return };
        let (x, y) = (from.x as i8 - source.x as i8, from.y as i8 - source.y as i8);
        let ((away_x, away_y), gap) =
            if x.abs() > y.abs() { ((x.signum(), 0), x) } else { ((0, y.signum()), y) };
        let (step, most) = match by {
            StepKind::Push => ((away_x, away_y), amount),
            _ => ((-away_x, -away_y), amount.min(gap.unsigned_abs().into())),
        };
        let taken = state.taken();
        let path =
            std::iter::successors(Some(from), |at| at.offset(step).filter(|it| !it.is_in(taken)));
        if let Some(to) = path.skip(1).take(most.into()).last() {
            self.shift(state, index, by, to, sink);
        }
    }

    /// Moves a unit to a cell, ignoring zones of control.
    pub(super) fn shift(
        &self,
        state: &mut State,
        index: usize,
        by: StepKind,
        to: Cell,
        sink: &mut impl Sink<Effect>,
    ) {
        if let Some(from) = state.units[index].at.replace(to) {
            self.report(state, index, sink, |unit| Effect::Shift { unit, by, from, to });
        }
    }
}
