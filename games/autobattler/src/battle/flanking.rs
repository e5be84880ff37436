//! Facing and flanking. A strike from the flank or the rear provokes no riposte, ignores the
//! target's shield and phalanx, and does more resolve damage.

use super::board::Way;
use super::engagement;
use super::prelude::*;
use super::strike::Strike;
use crate::effect::Arc;

const SHOCK: i32 = 12;
/// How much of a shielded unit's armour is its shield.
const SHIELD: i32 = 2;

/// Whether an offset lies to a unit's front, flank or rear. The larger component decides, and an
/// exact diagonal counts as front or rear.
pub(super) fn arc_of(facing: Way, offset: (i32, i32)) -> Arc {
    match facing.relative(offset) {
        (ahead, aside) if aside.abs() > ahead.abs() => Arc::Flank,
        (1.., _) => Arc::Front,
        _ => Arc::Rear,
    }
}

/// Whether `from` lies to a unit's front, flank or rear.
pub(super) fn arc(field: &Field, id: Id, from: Cell) -> Arc {
    field.board.pair(field[id].cell, from).arcs[field[id].facing as usize]
}

/// The directions in which an offset points. Both are the same unless it is an exact diagonal: then
/// the first is north or south, and the second east or west.
pub(super) fn ways((dx, dy): (i32, i32)) -> [Way; 2] {
    let across = if dx > 0 { Way::East } else { Way::West };
    let along = if dy > 0 { Way::North } else { Way::South };
    [dx.abs() > dy.abs(), dx.abs() >= dy.abs()]
        .map(|is_across| if is_across { across } else { along })
}

/// The direction from one cell to another. On an exact diagonal it is the unit's current facing if
/// that fits, and otherwise north or south.
pub(super) fn toward(field: &Field, id: Id, from: Cell, to: Cell) -> Way {
    let [way, other] = field.board.pair(from, to).ways;
    if field[id].facing == other { other } else { way }
}

/// Keeps the enemies that are in a unit's front arc.
pub(super) fn in_front(field: &Field, id: Id, enemies: Ids) -> Ids {
    enemies.only(|enemy| arc(field, id, field[enemy].cell) == Arc::Front)
}

/// Turns a unit toward the cell that it attacks, unless an enemy engages it from the front.
#[inline(always)]
pub(super) fn face(field: &mut Field, id: Id, cell: Cell) {
    let way = toward(field, id, field[id].cell, cell);
    if way != field[id].facing && in_front(field, id, engagement::holders(field, id)).is_empty() {
        field[id].facing = way;
    }
}

fn is_flanking(strike: &Strike) -> bool {
    matches!(strike.arc, Some(Arc::Flank | Arc::Rear))
}

/// The extra resolve damage of a strike from the flank or the rear. An attack deals it once,
/// however many hits it has.
pub(super) fn shock(strike: &Strike) -> i32 {
    if is_flanking(strike) && !strike.follows { SHOCK } else { 0 }
}

/// The points of shield armour that a strike from the flank or the rear ignores.
pub(super) fn shield_bypassed(field: &Field, strike: &Strike) -> i32 {
    if is_flanking(strike) && field[strike.target].has(Tag::Shielded) { SHIELD } else { 0 }
}
