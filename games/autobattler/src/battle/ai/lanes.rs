//! Chooses the straight line, or lane, along which a unit charges. It takes the longest lane that
//! enters no enemy-controlled cell before its last, and that no spear wall is ready to stop.

use std::cmp::Reverse;

use super::Plan;
use super::target::Priority;
use crate::battle::board::Way;
use crate::battle::movement::Path;
use crate::battle::prelude::*;
use crate::battle::{charge, engagement, intercept, status};

#[inline(always)]
pub(super) fn charge(field: &Field, id: Id) -> Option<Plan> {
    let (path, prey) = field[id].can_charge().then(|| best(field, id, field[id].cell))??;
    Some(Plan::Fight { path, prey: Some(prey) })
}

/// Returns the best lane from a cell, and its target. Ties are broken by the target's priority,
/// then its HP, and then by direction: forward, right, back, left.
#[inline(never)]
pub(super) fn best(field: &Field, id: Id, from: Cell) -> Option<(Path, Id)> {
    let speed = status::speed(field, id);
    if field.board.within(from, speed as u8 + 2) & field.enemy_cells(id) == 0 {
        return None;
    }
    let open = (field.free() | bit(field[id].cell)) & !intercept::spears(field, id);
    let mut best: Option<(_, Path, Id)> = None;
    for way in (0..4).map(|quarters| Way::forward(side_of(id)).turned(quarters)) {
        let [first, second] = field.board.straight(from)[way as usize];
        if open & bit(first) == 0 || open & bit(second) == 0 {
            continue;
        }
        // Once the lane enters an enemy's long reach, `allowed` holds only that enemy.
        let mut path = Path::new();
        let mut cell = from;
        let mut allowed = field.enemies(id);
        while (path.len() as i32) < speed && !allowed.is_empty() {
            let Some(next) = field.board.next(cell, way).filter(|&next| contains(open, next))
            else {
                break;
            };
            cell = next;
            path.push(cell);
            let touched = field.touching(cell) & field.enemies(id);
            for prey in if path.len() >= charge::SHORTEST { touched & allowed } else { Ids::NONE } {
                let key = (
                    Reverse(path.len()),
                    Priority::of(field, id).rank(field, prey),
                    field[prey].hp,
                );
                let is_better = best.as_ref().is_none_or(|(best, ..)| key < *best);
                if is_better && charge::negated_by(field, id, cell, prey).is_none() {
                    best = Some((key, path.clone(), prey));
                }
            }
            let holders = if field[id].has(Tag::Flyer) {
                Ids::NONE
            } else {
                engagement::holders_at(field, id, cell)
            };
            if !holders.is_empty() {
                allowed =
                    if holders.is_several() { Ids::NONE } else { allowed & holders & !touched };
            }
        }
    }
    best.map(|(_, path, prey)| (path, prey))
}
