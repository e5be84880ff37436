//! Walking a path, and the reactions to each step: attacks of opportunity as a unit leaves an
//! enemy's control, and then overwatch and intercepts on the cell where it arrives.

use arrayvec::ArrayVec;

use super::charge::{self, Charge};
use super::prelude::*;
use super::{auras, contagion, engagement, flanking, intercept, overwatch, status};
use crate::effect::Block;

/// The highest speed that a unit can have.
pub(super) const FASTEST: i32 = 10;

/// The cells of a move, each a step from the one before.
pub(super) type Path = ArrayVec<Cell, { FASTEST as usize }>;

/// Walks as much of `path` as the unit can. Returns the charge on `prey`, if the move was a
/// successful charge.
#[inline(always)]
pub(super) fn walk(
    battle: &mut Battle<'_, impl BattleSink>,
    id: Id,
    path: &[Cell],
    prey: Option<Id>,
) -> Option<Charge> {
    if path.is_empty() { None } else { follow(battle, id, path, prey) }
}

#[inline(never)]
fn follow<S: BattleSink>(
    battle: &mut Battle<'_, S>,
    id: Id,
    path: &[Cell],
    prey: Option<Id>,
) -> Option<Charge> {
    let mut charge = charge::declare(battle, id, path, prey);
    let speed = status::speed(battle, id);
    let mut quiet = 0;
    if !S::LISTENING && engagement::holders(battle, id).is_empty() && can_move(battle, id) {
        quiet = quiet_steps(battle, id, path).min(speed as usize);
        stride(battle, id, &path[..quiet]);
    }
    if quiet < path.len() {
        hop_along(battle, id, path, quiet, speed, &mut charge);
        if !battle.able().has(id) {
            return None;
        }
    }
    engagement::lock(battle, id);
    charge::arrive(battle, id, charge?)
}

/// Walks the rest of a path, of which `taken` steps are done, with the reactions to each step.
#[inline(never)]
fn hop_along(
    battle: &mut Battle<'_, impl BattleSink>,
    id: Id,
    path: &[Cell],
    taken: usize,
    full_speed: i32,
    charge: &mut Option<Charge>,
) {
    let flies = battle[id].has(Tag::Flyer);
    let skirmishes = battle[id].has(Tag::Skirmisher);
    let mut speed = full_speed - taken as i32;
    let mut rest = &path[taken..];
    let mut holders = if taken == 0 { engagement::holders(battle, id) } else { Ids::NONE };
    let mut walk = intercept::Walk::default();

    // A hop is one step, or the steps through other units up to the next free cell.
    while let Some(last) = rest.iter().position(|&cell| battle.is_free(cell)) {
        let (hop, after) = rest.split_at(last + 1);
        speed -= hop.len() as i32 + i32::from(skirmishes && !holders.is_empty());
        if speed < 0 || !can_move(battle, id) {
            break;
        }
        engagement::leave(battle, id, holders, hop[last]);
        if !can_move(battle, id) {
            break;
        }
        step(battle, id, hop);
        rest = after;
        speed -= overwatch::fire(battle, id);
        if !battle.alive.has(id) {
            return;
        }
        holders = Ids::NONE;
        if flies {
            continue;
        }

        intercept::meet(battle, id, &mut walk);
        holders = engagement::holders(battle, id);
        // The charge's target does not stop the charger with its long reach.
        if let Some(Charge { target, .. }) = charge.filter(|it| !battle.in_contact(id, it.target)) {
            holders = holders.without(target);
        }
        if walk.stopped_by.is_some() {
            break;
        }
        if let Some(holder) = holders.into_iter().next().filter(|_| !rest.is_empty()) {
            charge::block(battle, id, charge, Some(holder), Block::Control);
            if !skirmishes {
                break;
            }
        }
    }

    if flies && rest.len() < path.len() {
        intercept::meet(battle, id, &mut walk);
    }
    if walk.stopped_by.is_some() {
        charge::block(battle, id, charge, walk.stopped_by, Block::SpearWall);
    } else if !rest.is_empty() {
        charge::block(battle, id, charge, None, Block::Halted);
    }
}

/// Counts the steps at the start of `path` that cannot trigger anything. They cross free cells
/// outside all overwatch, and outside water that would put out a fire. No enemy may control one,
/// but for the last, which ends the move anyway and need only be clear of intercepts.
#[inline(always)]
fn quiet_steps(field: &Field, id: Id, path: &[Cell]) -> usize {
    let enemies = field.enemies(id);
    let mut risky = if field.infected.has(id) { field.water } else { 0 };
    for enemy in enemies & field.may_watch & field.vigilant {
        risky |= field.range_of(enemy);
    }
    for (step, &cell) in path.iter().enumerate() {
        if !field.is_free(cell) || contains(risky, cell) {
            return step;
        }
        let near = (field.touching(cell) | field.reaching(cell)) & enemies;
        if !near.is_empty() {
            let is_last = step + 1 == path.len();
            return step + usize::from(is_last && (near & intercept::ready(field, id)).is_empty());
        }
    }
    path.len()
}

/// Takes several steps that trigger nothing in one go. It is used when the sink ignores effects.
#[inline(always)]
fn stride(field: &mut Field, id: Id, steps: &[Cell]) {
    if let Some((&cell, before)) = steps.split_last() {
        field[id].facing =
            flanking::toward(field, id, before.last().copied().unwrap_or(field[id].cell), cell);
        relocate(field, id, cell);
    }
}

#[inline(always)]
pub(super) fn can_move(field: &Field, id: Id) -> bool {
    field.can_act(id) && !field[id].is(Status::Rooted)
}

/// Moves a unit over `hop`, which is one step or several through other units, and turns it to face
/// the way that it went.
#[inline(always)]
pub(super) fn step(battle: &mut Battle<'_, impl BattleSink>, id: Id, hop: &[Cell]) {
    let Some((&cell, through)) = hop.split_last() else { return };
    battle[id].facing =
        flanking::toward(battle, id, through.last().copied().unwrap_or(battle[id].cell), cell);
    relocate(battle, id, cell);
    battle.emit(|field| {
        let (x, y) = field.board.xy(cell);
        Effect::Step { unit: id as u8, x, y }
    });
    contagion::extinguish_in_water(battle, id);
    engagement::trample(battle, id, through);
}

/// Pushes a unit straight away from a cell, until something is in the way. Nothing reacts to it.
#[inline(never)]
pub(super) fn push(battle: &mut Battle<'_, impl BattleSink>, id: Id, from: Cell, cells: u8) {
    let way = flanking::toward(battle, id, from, battle[id].cell);
    for _ in 0..cells {
        let next = battle.board.next(battle[id].cell, way).filter(|&cell| battle.is_free(cell));
        let Some(cell) = next else { return };
        relocate(battle, id, cell);
        let (x, y) = battle.board.xy(cell);
        battle.emit(|_| Effect::Knockback { unit: id as u8, x, y });
        contagion::extinguish_in_water(battle, id);
    }
}

/// Puts a unit on another cell. Any move, even a forced one, ends its vigilance and moves its
/// auras.
#[inline(always)]
fn relocate(field: &mut Field, id: Id, cell: Cell) {
    field.shift(id, cell);
    field.vigilant.set(id, false);
    auras::follow(field, id);
}
