//! Engagement. A unit controls the cells in contact with it, an enemy that enters them stops, and
//! one that leaves them suffers an attack of opportunity.
//!
//! | Mover | Held by | Passes through |
//! |---|---|---|
//! | Incorporeal | Nobody | Everyone |
//! | Flyer | Anyone, where it takes off and lands | Everyone |
//! | Skirmisher | Anyone, but it may pay 1 speed to go on | Nobody |
//! | Unstoppable | The heavy and the unstoppable | Other enemies, trampling them |

use super::fighter::Fighter;
use super::prelude::*;
use super::strike::{self, Strike};
use super::{health, intercept, movement, overwatch, spells, status};
use crate::content::Size;
use crate::effect::{Exit, StrikeKind};

const TRAMPLE_PERCENT: i32 = 10;

/// The cells that a unit controls, and can strike in melee.
#[inline]
pub(super) fn zone(field: &Field, id: Id) -> Cells {
    let cell = field[id].cell;
    field.board.contact(cell)
        | if field[id].has(Tag::LongReach) { field.across(cell, Ids::NONE) } else { 0 }
}

/// Whether `cell` is one of the cells that a unit controls.
#[inline(always)]
pub(super) fn controls(field: &Field, id: Id, cell: Cell) -> bool {
    field.touching(cell).has(id) || field.reaching(cell).has(id) && is_clear_across(field, id, cell)
}

/// Whether the cell is free that lies between a unit and another cell, two steps from it in a
/// straight line.
#[inline(always)]
fn is_clear_across(field: &Field, id: Id, cell: Cell) -> bool {
    field.is_free(field[id].cell.midpoint(cell))
}

/// The enemies on the cells that a unit controls.
#[inline(always)]
pub(super) fn in_reach(field: &Field, id: Id) -> Ids {
    let touched = field.touching(field[id].cell) & field.enemies(id);
    if field.kinds.long_reach.has(id) { touched | reached_across(field, id) } else { touched }
}

fn reached_across(field: &Field, id: Id) -> Ids {
    let mut reached = Ids::NONE;
    for &[next, beyond] in field.board.straight(field[id].cell) {
        if field.is_free(next) {
            reached = reached | field.at(beyond);
        }
    }
    reached & field.enemies(id)
}

pub(super) fn stops_the_unstoppable(unit: &Fighter) -> bool {
    unit.size == Size::Heavy || unit.has(Tag::Unstoppable)
}

/// The enemies whose control can stop this unit, as long as they are not stunned or retreating.
pub(super) fn stopped_by(field: &Field, id: Id) -> Ids {
    match field[id].tags {
        tags if tags.has(Tag::Incorporeal) => Ids::NONE,
        tags if tags.has(Tag::Unstoppable) => field[id].foes & field.kinds.heavy,
        _ => field[id].foes,
    }
}

#[inline(always)]
fn binding(field: &Field, id: Id) -> Ids {
    field[id].stopped_by & field.able()
}

/// Every cell on which an enemy would engage this unit.
#[inline(always)]
pub(super) fn control(field: &Field, id: Id) -> Cells {
    let binding = binding(field, id);
    let near =
        field.board.touching(field.enemy_cells(id) ^ field.cells_of(field.enemies(id) & !binding));
    let far = (binding & field.kinds.long_reach).into_iter();
    far.fold(near, |cells, enemy| cells | field.across(field[enemy].cell, Ids::NONE))
}

/// The enemies that would engage a unit if it stood on `cell`.
#[inline(always)]
pub(super) fn holders_at(field: &Field, id: Id, cell: Cell) -> Ids {
    let binding = binding(field, id);
    field.touching(cell) & binding
        | (field.reaching(cell) & binding).only(|it| is_clear_across(field, it, cell))
}

/// The enemies whose control covers a unit's cell. A unit with at least one is engaged.
#[inline(always)]
pub(super) fn holders(field: &Field, id: Id) -> Ids {
    holders_at(field, id, field[id].cell)
}

/// The occupied cells that a unit can pass through.
pub(super) fn passable(field: &Field, id: Id) -> Cells {
    match field[id].tags {
        tags if tags.has(Tag::Incorporeal) || tags.has(Tag::Flyer) => {
            field.board.all & !field.free()
        }
        tags if tags.has(Tag::Unstoppable) => {
            field.cells_of(field.enemies(id) & !field.kinds.heavy)
        }
        _ => 0,
    }
}

/// Damages each enemy that an unstoppable unit has just passed through.
pub(super) fn trample(battle: &mut Battle<'_, impl BattleSink>, id: Id, through: &[Cell]) {
    if through.is_empty() || !battle[id].has(Tag::Unstoppable) {
        return;
    }
    let damage = (status::attack(battle, id) * TRAMPLE_PERCENT / 100).max(1);
    for &cell in through {
        for enemy in battle.on(bit(cell)) {
            battle.emit(|_| Effect::Trample { unit: id as u8, target: enemy as u8 });
            health::hurt(battle, enemy, damage, Cause::Trample, Some(id));
        }
    }
    spells::cast_due(battle);
}

/// Updates foes after a move: a unit that is not engaged by its current foe takes an enemy that
/// does engage it as its foe.
#[inline(always)]
pub(super) fn lock(battle: &mut Battle<'_, impl BattleSink>, id: Id) {
    let holding = holders(battle, id);
    let is_locked = |field: &Field, unit: Id, holding: Ids| {
        field[unit].foe.is_some_and(|foe| holding.has(foe.into()))
    };
    let nearest = |field: &Field| match holding.is_several() {
        true => holding.into_iter().min_by_key(|&it| (field.distance(id, it), field[it].hp)),
        false => holding.into_iter().next(),
    };
    if !holding.is_empty()
        && !is_locked(battle, id, holding)
        && let Some(enemy) = nearest(battle)
    {
        engage(battle, id, enemy);
    }
    for enemy in in_reach(battle, id) {
        let holding = holders(battle, enemy);
        if holding.has(id) && !is_locked(battle, enemy, holding) {
            engage(battle, enemy, id);
        }
    }
}

pub(super) fn engage(battle: &mut Battle<'_, impl BattleSink>, id: Id, enemy: Id) {
    battle[id].foe = Some(enemy as u8);
    battle.emit(|_| Effect::Engage { unit: id as u8, enemy: enemy as u8 });
}

/// Gives each enemy in `holders` an attack of opportunity on a unit that leaves its cell for `to`.
/// An enemy with long reach gets none if the unit is stepping closer to it.
#[inline(always)]
pub(super) fn leave(battle: &mut Battle<'_, impl BattleSink>, id: Id, holders: Ids, to: Cell) {
    if !holders.is_empty() {
        strike_leaver(battle, id, holders, to);
    }
}

#[inline(never)]
fn strike_leaver(battle: &mut Battle<'_, impl BattleSink>, id: Id, holders: Ids, to: Cell) {
    for enemy in holders {
        let closes_in = !battle.in_contact(id, enemy)
            && battle.board.contact(to) & bit(battle[enemy].cell) != 0;
        if !closes_in && battle.alive.has(id) && battle.able().has(enemy) {
            battle.emit(|_| Effect::OpportunityAttack { unit: enemy as u8, target: id as u8 });
            strike::hit(battle, Strike::melee(battle, enemy, id, StrikeKind::Opportunity, 100));
        }
    }
}

/// Leaves a melee: the unit steps to a free cell, each enemy that engaged it gets a strike, and it
/// takes no action this turn.
#[inline(never)]
pub(super) fn disengage(battle: &mut Battle<'_, impl BattleSink>, id: Id, to: Cell, reason: Exit) {
    battle.emit(|_| Effect::Disengage { unit: id as u8, reason });
    battle[id].has_withdrawn |= matches!(reason, Exit::DefiledGround | Exit::Rotation);
    leave(battle, id, holders(battle, id), to);
    if movement::can_move(battle, id) {
        battle[id].foe = None;
        movement::step(battle, id, &[to]);
        overwatch::fire(battle, id);
        intercept::meet(battle, id, &mut intercept::Walk::default());
    }
}
