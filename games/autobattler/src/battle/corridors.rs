//! Corridors: the empty cells by which an enemy on foot could reach a shooter. The deployment
//! screen draws them. They have no effect on a battle.

use reprise_engine::json_object;
use serde_json::Value;

use super::board::{each, first};
use super::engagement;
use super::prelude::*;

/// Returns, as JSON, the shortest path from the enemy's half into contact with a unit of side 0.
/// `is_guarded` is true if every such path first crosses a cell that an ally controls. The result
/// is null if allies surround the unit completely.
pub(super) fn to(field: &Field, id: Id) -> Value {
    let allies = field.allies(id).without(id).into_iter();
    let control = allies.fold(0, |cells, ally| cells | engagement::zone(field, ally));
    let unguarded = shortest(field, id, field.free() & !control).map(|path| (path, false));
    let way = unguarded.or_else(|| shortest(field, id, field.free()).map(|path| (path, true)));
    way.map(|(path, is_guarded)| json_object! {"path": path, "is_guarded": is_guarded}).into()
}

/// The shortest path over `open` cells. Its last cell may be any free cell in contact with the
/// unit.
fn shortest(field: &Field, id: Id, open: Cells) -> Option<Vec<Cell>> {
    let board = &field.board;
    let home = field[id].cell;
    let is_far = |&cell: &Cell| {
        let (_, y) = board.xy(cell);
        y >= field.content.board.height / 2
    };
    let far = each(open, 0).filter(is_far).fold(0, |cells, cell| cells | bit(cell));
    let mut seen = board.contact(home) & field.free();
    let mut ring = seen;
    let mut rings = Vec::new();
    while ring & far == 0 {
        rings.push(ring);
        ring = Some(board.spread(ring) & open & !seen).filter(|&next| next != 0)?;
        seen |= ring;
    }
    let mut cell = each(ring & far, 0).min_by_key(|&cell| board.distance(cell, home))?;
    let mut path = vec![cell];
    for ring in rings.into_iter().rev() {
        cell = first(board.beside(cell) & ring, 0);
        path.push(cell);
    }
    Some(path)
}
