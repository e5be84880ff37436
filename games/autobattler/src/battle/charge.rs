//! Charges. A charge is a move of two or more cells in a straight line, over empty cells, that ends
//! in contact with an enemy. It adds a bonus, called momentum, to the attack that follows, and
//! frightens the target.
//!
//! Entering an enemy-controlled cell before the last one interrupts the charge, and a vigilant
//! spear wall negates it.

use super::fighter::Fighter;
use super::prelude::*;
use super::resolve;
use crate::effect::Block;

pub(super) const SHORTEST: usize = 2;
/// Added to the charger's initiative when it is compared with the defender's for a riposte.
pub(super) const INITIATIVE: i32 = 5;
const SHOCK: i32 = 10;
const CAVALRY_PERCENT: i32 = 20;
const CHARGER_PERCENT: i32 = 15;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Charge {
    pub(super) target: Id,
    pub(super) cells: u8,
    /// The percentage that the charge adds to the attack, before armour is subtracted.
    pub(super) percent: i32,
}

/// The percentage that a charge over some cells adds to a unit's attack.
pub(super) fn momentum(unit: &Fighter, cells: usize) -> i32 {
    let per_cell = if unit.has(Tag::Cavalry) { CAVALRY_PERCENT } else { CHARGER_PERCENT };
    (per_cell + unit.perk(Perk::Momentum)) * cells as i32
}

/// Returns the charge that walking `path` toward `prey` makes, if the move qualifies as one.
#[inline(always)]
pub(super) fn declare(field: &Field, id: Id, path: &[Cell], prey: Option<Id>) -> Option<Charge> {
    let unit = &field[id];
    if !unit.can_charge() || path.len() < SHORTEST {
        return None;
    }
    let target = prey?;
    let &end = path.last()?;
    let (dx, dy) = field.board.offset(unit.cell, end);
    let is_straight = dx.abs().max(dy.abs()) == path.len() as i32;
    let is_open = path.iter().all(|&cell| field.is_free(cell));
    let percent = momentum(unit, path.len());
    (is_straight && is_open && field.board.contact(end) & bit(field[target].cell) != 0)
        .then_some(Charge { target, cells: path.len() as u8, percent })
}

/// Cancels the charge in progress, if there is one, so that it gives no bonus.
pub(super) fn block(
    battle: &mut Battle<'_, impl BattleSink>,
    id: Id,
    charge: &mut Option<Charge>,
    by: Option<Id>,
    reason: Block,
) {
    if charge.take().is_some() {
        battle.emit(|_| Effect::ChargeBlocked {
            unit: id as u8,
            by: by.map(|by| by as u8),
            reason,
        });
    }
}

/// Finds a vigilant spear wall that negates a charge ending on `cell`: the target itself, or a pike
/// unit with the cell in its front arc. It counts even if it has used its intercept.
pub(super) fn negated_by(field: &Field, id: Id, cell: Cell, target: Id) -> Option<Id> {
    (field.enemies(id) & field.vigilant & field.kinds.spear_walls).into_iter().find(|&enemy| {
        let unit = &field[enemy];
        let covers =
            unit.has(Tag::Pike) && field.board.front(unit.cell, unit.facing) & bit(cell) != 0;
        enemy == target || covers
    })
}

/// Resolves a charge when the move ends. Returns the charge if it keeps its bonus.
pub(super) fn arrive(
    battle: &mut Battle<'_, impl BattleSink>,
    id: Id,
    charge: Charge,
) -> Option<Charge> {
    let Charge { target, cells, percent } = charge;
    if !battle.alive.has(target) {
        return None;
    }
    if let Some(spears) = negated_by(battle, id, battle[id].cell, target) {
        block(battle, id, &mut Some(charge), Some(spears), Block::SpearWall);
        return None;
    }
    battle.emit(|_| Effect::Charge { unit: id as u8, target: target as u8, cells, percent });
    resolve::frighten(battle, target, SHOCK, Cause::Charge);
    Some(charge)
}
