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
    b: &mut Battle<'_, impl Out>,
    id: Id,
    path: &[Cell],
    prey: Option<Id>,
) -> Option<Charge> {
    if path.is_empty() { None } else { follow(b, id, path, prey) }
}

fn follow<S: Out>(
    b: &mut Battle<'_, S>,
    id: Id,
    path: &[Cell],
    prey: Option<Id>,
) -> Option<Charge> {
    let flies = b[id].has(Tag::Flyer);
    let skirmishes = b[id].has(Tag::Skirmisher);
    let mut charge = charge::declare(b, id, path, prey);
    let mut speed = status::speed(b, id);
    let mut rest = path;
    let mut holders = engagement::holders(b, id);
    let mut walk = intercept::Walk::default();
    if !S::LISTENING && holders.is_empty() && can_move(b, id) {
        let (quiet, after) =
            path.split_at(quiet_steps(b, id, &path[..path.len().min(speed as usize)]));
        stride(b, id, quiet);
        speed = speed - quiet.len() as i32;
        rest = after;
    }

    // A hop is one step, or the steps through other units up to the next free cell.
    while let Some(last) = rest.iter().position(|&cell| b.free() & bit(cell) != 0) {
        let (hop, after) = rest.split_at(last + 1);
        speed -= hop.len() as i32 + i32::from(skirmishes && !holders.is_empty());
        if speed < 0 || !can_move(b, id) {
            break;
        }
        engagement::leave(b, id, holders, hop[last]);
        if !can_move(b, id) {
            break;
        }
        step(b, id, hop);
        rest = after;
        speed -= overwatch::fire(b, id);
        if !b.alive.has(id) {
            return None;
        }
        holders = Ids::NONE;
        if flies {
            continue;
        }

        intercept::meet(b, id, &mut walk);
        holders = engagement::holders(b, id);
        // The charge's target does not stop the charger with its long reach.
        if let Some(Charge { target, .. }) = charge.filter(|it| !b.in_contact(id, it.target)) {
            holders = holders.without(target);
        }
        if walk.stopped_by.is_some() {
            break;
        }
        if let Some(holder) = holders.into_iter().next().filter(|_| !rest.is_empty()) {
            charge::block(b, id, &mut charge, Some(holder), Block::Control);
            if !skirmishes {
                break;
            }
        }
    }

    if flies && rest.len() < path.len() {
        intercept::meet(b, id, &mut walk);
    }
    if walk.stopped_by.is_some() {
        charge::block(b, id, &mut charge, walk.stopped_by, Block::SpearWall);
    } else if !rest.is_empty() {
        charge::block(b, id, &mut charge, None, Block::Halted);
    }
    if !b.able().has(id) {
        return None;
    }
    engagement::lock(b, id);
    charge::arrive(b, id, charge?)
}

/// Counts the steps at the start of `path` that cannot trigger anything: they cross free cells,
/// outside all enemy control and overwatch, and the unit has no fire for water to put out.
#[inline(always)]
fn quiet_steps(f: &Field, id: Id, path: &[Cell]) -> usize {
    if f.infected.has(id) {
        return 0;
    }
    let enemies = f.enemies(id);
    let mut open = f.free();
    for enemy in enemies & (f.kinds.long_reach | f.may_watch & f.vigilant) {
        open &= !f.board.within(f[enemy].cell, f[enemy].range.max(2));
    }
    let is_quiet =
        |&&cell: &&Cell| open & bit(cell) != 0 && (f.touching(cell) & enemies).is_empty();
    path.iter().take_while(is_quiet).count()
}

/// Takes several steps that trigger nothing in one go. It is used when the sink ignores effects.
#[inline(always)]
fn stride(f: &mut Field, id: Id, steps: &[Cell]) {
    if let Some((&cell, before)) = steps.split_last() {
        f[id].facing = flanking::toward(f, id, before.last().copied().unwrap_or(f[id].cell), cell);
        relocate(f, id, cell);
    }
}

#[inline(always)]
pub(super) fn can_move(f: &Field, id: Id) -> bool {
    f.able().has(id) && !f[id].is(Status::Rooted) && f.goes_on()
}

/// Moves a unit over `hop`, which is one step or several through other units, and turns it to face
/// the way that it went.
#[inline(always)]
pub(super) fn step(b: &mut Battle<'_, impl Out>, id: Id, hop: &[Cell]) {
    let Some((&cell, through)) = hop.split_last() else { return };
    b[id].facing = flanking::toward(b, id, through.last().copied().unwrap_or(b[id].cell), cell);
    relocate(b, id, cell);
    b.emit(|f| Effect::Step { unit: id as u8, x: f.board.xy(cell).0, y: f.board.xy(cell).1 });
    contagion::soak(b, id);
    engagement::trample(b, id, through);
}

/// Pushes a unit straight away from a cell, until something is in the way. Nothing reacts to it.
pub(super) fn push(b: &mut Battle<'_, impl Out>, id: Id, from: Cell, cells: u8) {
    let way = flanking::toward(b, id, from, b[id].cell);
    for _ in 0..cells {
        let next = b.board.next(b[id].cell, way).filter(|&cell| b.free() & bit(cell) != 0);
        let Some(cell) = next else { return };
        relocate(b, id, cell);
        let (x, y) = b.board.xy(cell);
        b.emit(|_| Effect::Knockback { unit: id as u8, x, y });
        contagion::soak(b, id);
    }
}

/// Puts a unit on another cell. Any move, even a forced one, ends its vigilance and moves its
/// auras.
fn relocate(f: &mut Field, id: Id, cell: Cell) {
    f.lift(id);
    f.put(id, cell);
    f.vigilant.set(id, false);
    auras::follow(f, id);
}
