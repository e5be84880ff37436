//! Line of sight. Direct fire and all overwatch need every cell between shooter and target to be
//! empty.

use super::prelude::*;

/// The offsets of the cells on Bresenham's line to an offset, both ends left out.
///
/// The line takes one step at a time along the longer offset, and the nearest cell across it. An
/// exact half stays on the shooter's side, so the line is the same for both teams.
pub(super) fn line((dx, dy): (i32, i32)) -> impl Iterator<Item = (i32, i32)> {
    let long = dx.abs().max(dy.abs());
    let along = move |offset: i32, step: i32| {
        offset.signum() * ((2 * offset.abs() * step + long - 1) / (2 * long))
    };
    (1..long).map(move |step| (along(dx, step), along(dy, step)))
}

/// The units, of either side, that stand in the line from `id` to a `target` in range.
pub(super) fn obstacles(field: &Field, id: Id, target: Id) -> Cells {
    field.board.line(field[id].cell, field[target].cell) & !field.free()
}

/// Whether a unit could fire on `target` if it stood on `cell`, which is in range.
#[inline]
pub(super) fn can_fire_from(field: &Field, id: Id, cell: Cell, target: Id) -> bool {
    !field[id].has(Tag::DirectFire)
        || field.board.line(cell, field[target].cell) & !field.free() & !bit(field[id].cell) == 0
}

/// Reports each enemy in `hidden`, which are in range but out of the unit's line of sight.
pub(super) fn report_blocked<S: BattleSink>(battle: &mut Battle<'_, S>, id: Id, hidden: Ids) {
    for target in if S::LISTENING { hidden } else { Ids::NONE } {
        if let Some(by) = battle
            .on(obstacles(battle, id, target))
            .into_iter()
            .min_by_key(|&it| battle.distance(id, it))
        {
            battle.emit(|_| Effect::SightBlocked {
                unit: id as u8,
                target: target as u8,
                by: by as u8,
            });
        }
    }
}
