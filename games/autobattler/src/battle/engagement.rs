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
pub(super) fn zone(f: &Field, id: Id) -> Cells {
    let cell = f[id].cell;
    f.board.contact(cell)
        | if f[id].has(Tag::LongReach) { f.board.across(cell, f.free()) } else { 0 }
}

/// Whether `cell` is one of the cells that a unit controls.
#[inline(always)]
pub(super) fn controls(f: &Field, id: Id, cell: Cell) -> bool {
    f.touching(cell).has(id) || f.kinds.long_reach.has(id) && reaches_across(f, id, cell)
}

#[inline(always)]
fn reaches_across(f: &Field, id: Id, cell: Cell) -> bool {
    let from = f[id].cell;
    let is_straight = f.board.distance(from, cell) == 2 && !f.touching(cell).has(id);
    is_straight && f.free() & bit(from.midpoint(cell)) != 0
}

/// The enemies on the cells that a unit controls.
#[inline]
pub(super) fn in_reach(f: &Field, id: Id) -> Ids {
    match f[id].has(Tag::LongReach) {
        true => f.on(zone(f, id) & f.enemy_cells(id)),
        false => f.touching(f[id].cell) & f.enemies(id),
    }
}

pub(super) fn stops_the_unstoppable(unit: &Fighter) -> bool {
    unit.size == Size::Heavy || unit.has(Tag::Unstoppable)
}

/// The enemies whose control can stop this unit, as long as they are not stunned or retreating.
pub(super) fn binders(f: &Field, id: Id) -> Ids {
    match f[id].tags {
        tags if tags.has(Tag::Incorporeal) => Ids::NONE,
        tags if tags.has(Tag::Unstoppable) => f[id].foes & f.kinds.heavy,
        _ => f[id].foes,
    }
}

#[inline(always)]
fn binding(f: &Field, id: Id) -> Ids {
    f[id].binders & f.able()
}

/// Every cell on which an enemy would engage this unit.
#[inline]
pub(super) fn control(f: &Field, id: Id) -> Cells {
    let binding = binding(f, id);
    let near = f.board.touching(f.enemy_cells(id) ^ f.cells_of(f.enemies(id) & !binding));
    let far = (binding & f.kinds.long_reach).into_iter();
    far.fold(near, |cells, enemy| cells | f.board.across(f[enemy].cell, f.free()))
}

/// The enemies that would engage a unit if it stood on `cell`.
#[inline(always)]
pub(super) fn holders_at(f: &Field, id: Id, cell: Cell) -> Ids {
    let binding = binding(f, id);
    f.touching(cell) & binding
        | (binding & f.kinds.long_reach).only(|it| reaches_across(f, it, cell))
}

/// The enemies whose control covers a unit's cell. A unit with at least one is engaged.
#[inline(always)]
pub(super) fn holders(f: &Field, id: Id) -> Ids {
    holders_at(f, id, f[id].cell)
}

/// The occupied cells that a unit can pass through.
pub(super) fn passable(f: &Field, id: Id) -> Cells {
    match f[id].tags {
        tags if tags.has(Tag::Incorporeal) || tags.has(Tag::Flyer) => f.board.all & !f.free(),
        tags if tags.has(Tag::Unstoppable) => f.cells_of(f.enemies(id) & !f.kinds.heavy),
        _ => 0,
    }
}

/// Damages each enemy that an unstoppable unit has just passed through.
pub(super) fn trample(b: &mut Battle<'_, impl Out>, id: Id, through: &[Cell]) {
    if through.is_empty() || !b[id].has(Tag::Unstoppable) {
        return;
    }
    let damage = (status::attack(b, id) * TRAMPLE_PERCENT / 100).max(1);
    for &cell in through {
        for enemy in b.on(bit(cell)) {
            b.emit(|_| Effect::Trample { unit: id as u8, target: enemy as u8 });
            health::hurt(b, enemy, damage, Cause::Trample, Some(id));
        }
    }
    spells::cast_due(b);
}

/// Updates foes after a move: a unit that is not engaged by its current foe takes an enemy that
/// does engage it as its foe.
pub(super) fn lock(b: &mut Battle<'_, impl Out>, id: Id) {
    if b.board.within(b[id].cell, 2) & b.enemy_cells(id) == 0 {
        return;
    }
    let holding = holders(b, id);
    let is_locked =
        |f: &Field, unit: Id, holding: Ids| f[unit].foe.is_some_and(|foe| holding.has(foe.into()));
    if !is_locked(b, id, holding)
        && let Some(enemy) = holding.into_iter().min_by_key(|&it| (b.distance(id, it), b[it].hp))
    {
        engage(b, id, enemy);
    }
    for enemy in in_reach(b, id) {
        let holding = holders(b, enemy);
        if holding.has(id) && !is_locked(b, enemy, holding) {
            engage(b, enemy, id);
        }
    }
}

pub(super) fn engage(b: &mut Battle<'_, impl Out>, id: Id, enemy: Id) {
    b[id].foe = Some(enemy as u8);
    b.emit(|_| Effect::Engage { unit: id as u8, enemy: enemy as u8 });
}

/// Gives each enemy in `holders` an attack of opportunity on a unit that leaves its cell for `to`.
/// An enemy with long reach gets none if the unit is stepping closer to it.
#[inline(always)]
pub(super) fn leave(b: &mut Battle<'_, impl Out>, id: Id, holders: Ids, to: Cell) {
    if !holders.is_empty() {
        strike_leaver(b, id, holders, to);
    }
}

fn strike_leaver(b: &mut Battle<'_, impl Out>, id: Id, holders: Ids, to: Cell) {
    for enemy in holders {
        let closes_in = !b.in_contact(id, enemy) && b.board.contact(to) & bit(b[enemy].cell) != 0;
        if !closes_in && b.alive.has(id) && b.able().has(enemy) {
            b.emit(|_| Effect::OpportunityAttack { unit: enemy as u8, target: id as u8 });
            strike::hit(b, Strike::melee(b, enemy, id, StrikeKind::Opportunity, 100));
        }
    }
}

/// Leaves a melee: the unit steps to a free cell, each enemy that engaged it gets a strike, and it
/// takes no action this turn.
pub(super) fn disengage(b: &mut Battle<'_, impl Out>, id: Id, to: Cell, reason: Exit) {
    b.emit(|_| Effect::Disengage { unit: id as u8, reason });
    b[id].has_withdrawn |= matches!(reason, Exit::DefiledGround | Exit::Rotation);
    leave(b, id, holders(b, id), to);
    if movement::can_move(b, id) {
        b[id].foe = None;
        movement::step(b, id, &[to]);
        overwatch::fire(b, id);
        intercept::meet(b, id, &mut intercept::Walk::default());
    }
}
