//! Decides what a unit in melee does: stay and fight, close in on an enemy that holds it with long
//! reach, or disengage.

use super::route::{self, Routes};
use super::target::Priority;
use super::{Plan, hold, lanes, seek};
use crate::battle::board::{each, first, prefer};
use crate::battle::movement::Path;
use crate::battle::prelude::*;
use crate::battle::{auras, engagement, shred, status};
use crate::effect::Exit;

const STALKER_CHANCE: i32 = 70;
const BLOCKER_CHANCE: i32 = 30;
const CHARGER_CHANCE: i32 = 30;
/// An enemy is worth leaving a melee for if its lure (how attractive a target it is) is this much
/// higher than that of the current enemies, and it is within `PREY_RANGE` cells.
const BETTER_PREY: i32 = 8;
const PREY_RANGE: i32 = 4;

#[inline(always)]
pub(super) fn plan(battle: &mut Battle<'_, impl BattleSink>, id: Id, holders: Ids) -> Plan {
    let in_reach = engagement::in_reach(battle, id) & holders;
    if !in_reach.is_empty() && !has_motive(battle, id) {
        return Plan::stand(None);
    }
    weigh_exits(battle, id, holders, in_reach)
}

#[inline(never)]
fn weigh_exits(
    battle: &mut Battle<'_, impl BattleSink>,
    id: Id,
    holders: Ids,
    in_reach: Ids,
) -> Plan {
    let steps = if status::speed(battle, id) > 0 {
        battle.board.beside(battle[id].cell) & battle.free()
    } else {
        0
    };
    // An exit is a free cell that no enemy controls.
    let mut exits = 0;
    for &[cell, _] in battle.board.straight(battle[id].cell) {
        if steps & bit(cell) != 0 && engagement::holders_at(battle, id, cell).is_empty() {
            exits |= bit(cell);
        }
    }
    let exits = if may_leave(battle, id) { exits } else { 0 };
    let escapes = battle[id].can_shoot() && exits != 0;
    if !escapes && in_reach.is_empty() {
        let closer = steps & battle.board.around(battle.cells_of(holders));
        let path = (closer != 0).then(|| first(closer, side_of(id))).into_iter().collect::<Path>();
        return Plan::Fight { path, prey: None };
    }
    let Some((reason, exits)) = reason(battle, id, holders, exits) else {
        return Plan::stand(None);
    };

    // Flyers and skirmishers can leave without disengaging, so they go where they can attack in
    // this same turn.
    if matches!(reason, Exit::Shooter | Exit::Prey)
        && (battle[id].has(Tag::Flyer) || battle[id].has(Tag::Skirmisher))
    {
        let spots = |field: &Field, prey| Routes::new(field, id).spots(field, id, prey);
        if let Plan::Fight { path, prey: Some(prey) } = seek(battle, id)
            && path.last().is_some_and(|&end| spots(battle, prey) & bit(end) != 0)
        {
            return Plan::Fight { path, prey: Some(prey) };
        }
    }
    Plan::Disengage(first(prefer(exits, !route::hazards(battle, id)), side_of(id)), reason)
}

/// A cheap test of whether [`reason`] could return a reason to leave. Most units have none, and
/// skip the search for exits.
#[inline(always)]
fn has_motive(field: &Field, id: Id) -> bool {
    let unit = &field[id];
    let may_withdraw = || {
        auras::cells_with(field, 1 - side_of(id), AuraEffect::NoCrumble) & bit(unit.cell) != 0
            || needs_relief(field, id)
    };
    unit.can_shoot()
        || hold::has_patience(field)
            && (unit.has(Tag::Stalker)
                || unit.can_charge()
                || blocks_a_stronger_ally(field, id)
                || !unit.has_withdrawn && may_withdraw())
}

/// A shooter may always leave a melee. Other units may only early in the battle, and only while
/// units are still being wounded.
fn may_leave(field: &Field, id: Id) -> bool {
    field[id].can_shoot() || hold::has_patience(field)
}

/// Returns the unit's reason to leave the melee, if it has one, and the exits that suit that
/// reason.
fn reason(
    battle: &mut Battle<'_, impl BattleSink>,
    id: Id,
    holders: Ids,
    exits: Cells,
) -> Option<(Exit, Cells)> {
    if exits == 0 {
        return None;
    }
    if battle[id].can_shoot() {
        return Some((Exit::Shooter, exits));
    }
    if !battle[id].has_withdrawn {
        let defiled = auras::cells_with(battle, 1 - side_of(id), AuraEffect::NoCrumble);
        if defiled & bit(battle[id].cell) != 0 && exits & !defiled != 0 {
            return Some((Exit::DefiledGround, exits & !defiled));
        }
        if needs_relief(battle, id) {
            return Some((Exit::Rotation, exits));
        }
    }
    if battle[id].has(Tag::Stalker)
        && has_better_prey(battle, id, holders)
        && battle.chance("disengage", STALKER_CHANCE)
    {
        return Some((Exit::Prey, exits));
    }
    if battle[id].can_charge() && holders.size() == 1 && !battle[id].is_below(50) {
        let lanes =
            each(exits, 0).filter(|&cell| lanes::best(battle, id, cell).is_some()).map(bit).sum();
        if lanes != 0 && battle.chance("disengage", CHARGER_CHANCE) {
            return Some((Exit::Charge, lanes));
        }
    }
    (blocks_a_stronger_ally(battle, id) && battle.chance("disengage", BLOCKER_CHANCE))
        .then_some((Exit::Blocking, exits))
}

/// Allies in contact that could take a unit's place in the melee.
fn reserves(field: &Field, id: Id) -> Ids {
    (field.touching(field[id].cell) & field.allies(id) & !field.kinds.ranged)
        .only(|ally| hold::is_loose(field, ally))
}

/// Whether the unit should let an ally take its place: its armour is fully shredded, it is below
/// half its HP, and a healthy ally is next to it.
fn needs_relief(field: &Field, id: Id) -> bool {
    field[id].shred > 1
        && field[id].shred >= shred::most(field, id, false)
        && field[id].is_below(50)
        && reserves(field, id).any(|ally| !field[ally].is_below(50))
}

fn has_better_prey(field: &Field, id: Id, holders: Ids) -> bool {
    let priority = Priority::of(field, id);
    let held_by = holders.into_iter().map(|enemy| priority.lure(field, enemy)).max().unwrap_or(0);
    (field.enemies(id) & !holders).any(|enemy| {
        field.distance(id, enemy) <= PREY_RANGE
            && priority.lure(field, enemy) >= held_by + BETTER_PREY
    })
}

/// Whether a more valuable ally stands right behind the unit with nobody to fight.
fn blocks_a_stronger_ally(field: &Field, id: Id) -> bool {
    let straight = field.board.straight(field[id].cell);
    let [behind, _] = straight[field[id].facing.turned(2) as usize];
    (field.at(behind) & field.allies(id) & !field.kinds.ranged)
        .any(|ally| field[ally].worth > field[id].worth && hold::is_loose(field, ally))
}
