//! Facing and flanking. A strike from the flank or the rear meets no riposte, no shield and no
//! phalanx, and costs more resolve.

use super::board::Way;
use super::engagement;
use super::prelude::*;
use super::strike::Strike;
use crate::effect::Arc;

const SHOCK: i32 = 12;
/// How much of a shielded unit's armour is its shield.
const SHIELD: i32 = 2;

/// The side of a unit that an offset is on. The larger part decides, and a tie is front or rear.
pub(super) fn arc_of(facing: Way, offset: (i32, i32)) -> Arc {
    match facing.relative(offset) {
        (ahead, aside) if aside.abs() > ahead.abs() => Arc::Flank,
        (1.., _) => Arc::Front,
        _ => Arc::Rear,
    }
}

/// The side of a unit that `from` is on.
pub(super) fn arc(f: &Field, id: Id, from: Cell) -> Arc {
    f.board.pair(f[id].cell, from).arcs[f[id].facing as usize]
}

/// The way along an offset, twice. On a diagonal the first is along the board and the second across.
pub(super) fn ways((dx, dy): (i32, i32)) -> [Way; 2] {
    let across = if dx > 0 { Way::East } else { Way::West };
    let along = if dy > 0 { Way::North } else { Way::South };
    [dx.abs() > dy.abs(), dx.abs() >= dy.abs()]
        .map(|is_across| if is_across { across } else { along })
}

/// The way from one cell to another. On a diagonal it is the unit's own facing if that is one of
/// the two, and otherwise along the board.
pub(super) fn toward(f: &Field, id: Id, from: Cell, to: Cell) -> Way {
    let [way, other] = f.board.pair(from, to).ways;
    if f[id].facing == other { other } else { way }
}

/// Of some enemies, those in a unit's front arc.
pub(super) fn in_front(f: &Field, id: Id, enemies: Ids) -> Ids {
    enemies.only(|enemy| arc(f, id, f[enemy].cell) == Arc::Front)
}

/// Turns a unit to what it attacks, unless an enemy holds it from the front.
pub(super) fn face(f: &mut Field, id: Id, cell: Cell) {
    let way = toward(f, id, f[id].cell, cell);
    if way != f[id].facing && in_front(f, id, engagement::holders(f, id)).is_empty() {
        f[id].facing = way;
    }
}

fn is_flanking(strike: &Strike) -> bool {
    matches!(strike.arc, Some(Arc::Flank | Arc::Rear))
}

/// The extra resolve damage, which an attack deals once however many its hits.
pub(super) fn shock(strike: &Strike) -> i32 {
    if is_flanking(strike) && !strike.follows { SHOCK } else { 0 }
}

/// The armour that a strike gets around.
pub(super) fn shield_bypassed(f: &Field, strike: &Strike) -> i32 {
    if is_flanking(strike) && f[strike.target].has(Tag::Shielded) { SHIELD } else { 0 }
}
