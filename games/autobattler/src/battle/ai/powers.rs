//! Decides when and where a unit uses a skill. It takes the first of its skills that would be
//! useful, and aims it where the benefit is greatest.

use std::cmp::Reverse;

use super::route::Routes;
use super::target::{self, Priority};
use super::{Action, hold};
use crate::battle::fighter::Fighter;
use crate::battle::ids::SLOTS;
use crate::battle::movement::Path;
use crate::battle::prelude::*;
use crate::battle::{contagion, resolve, shred, sight, skills};
use crate::content::{Impact, Skill, Target};

/// An ally is healed below this percentage of its HP, and rallied at or below this resolve.
const WOUNDED: i32 = 70;
const WAVERING: i32 = 50;

/// Calls `try_it` on each skill that the unit can pay for, and returns the first result. `ready`
/// selects the skills that are off cooldown, or else those that are on it.
#[inline(always)]
fn first_skill<T>(
    field: &Field,
    id: Id,
    ready: bool,
    mut try_it: impl FnMut(usize, &Skill) -> Option<T>,
) -> Option<T> {
    let unit = &field[id];
    for (slot, skill) in unit.skills.iter().enumerate() {
        let skill = (*skill)?;
        if (unit.cooldowns[slot] == 0) == ready
            && let skill = field.content.skill(skill)
            && skills::can_pay(unit, skill)
            && (skill.target == Target::Enemy || hold::has_patience(field))
            && let found @ Some(_) = try_it(slot, skill)
        {
            return found;
        }
    }
    None
}

/// Chooses a skill to use, if any. For an engaged unit, `bound` holds the enemies that it may aim
/// at; an engaged ranged unit may aim at none. A unit pays HP to use a skill on cooldown (burnout)
/// only above half its HP, and only if no ready skill is useful.
#[inline(always)]
pub(super) fn choose(field: &Field, id: Id, bound: Option<Ids>) -> Option<Action> {
    let unit = &field[id];
    unit.skills[0]?;
    let bound = match bound {
        Some(_) if unit.is_ranged() => Ids::NONE,
        bound => bound.unwrap_or(unit.foes),
    };
    let aimed = |slot: usize, skill: &Skill| {
        Some(Action::Skill { slot, centre: aim(field, id, skill, bound)? })
    };
    match first_skill(field, id, true, aimed) {
        None if unit.has(Tag::Burnout) && !unit.is_below(50) => burn_out(field, id, bound),
        chosen => chosen,
    }
}

#[cold]
fn burn_out(field: &Field, id: Id, allowed: Ids) -> Option<Action> {
    first_skill(field, id, false, |slot, skill| {
        Some(Action::Skill { slot, centre: aim(field, id, skill, allowed)? })
    })
}

/// The unit at which a skill does the most. Of the enemies, only those in `allowed` may be aimed at.
#[inline(always)]
fn aim(field: &Field, id: Id, skill: &Skill, allowed: Ids) -> Option<Id> {
    let in_range = |cells: Cells| field.on(skills::range(field, id, skill, field[id].cell) & cells);
    let centres = match skill.target {
        _ if skill.range == Some(0) => Ids::one(id),
        Target::Ally => in_range(field.ally_cells(id)),
        Target::Enemy => in_range(field.enemy_cells(id)) & allowed,
    };
    match skill.target {
        _ if centres.is_empty() => None,
        Target::Ally => aim_at_ally(field, id, skill, centres),
        Target::Enemy => aim_at_enemy(field, id, skill, centres),
    }
}

#[inline(never)]
fn aim_at_ally(field: &Field, id: Id, skill: &Skill, centres: Ids) -> Option<Id> {
    let reachable = if skill.radius == 0 { centres } else { field.allies(id) };
    let mut needs = [0; SLOTS];
    if add_needs(field, id, &skill.impact, reachable, &mut needs).is_empty() {
        return None;
    }
    best_centre(field, id, skill, centres, |on| needs[on % SLOTS])
}

#[inline(never)]
fn aim_at_enemy(field: &Field, id: Id, skill: &Skill, centres: Ids) -> Option<Id> {
    let cell = field[id].cell;
    let needs_line = skill.radius == 0 && skill.range != Some(0) && field[id].has(Tag::DirectFire);
    let centres = match needs_line {
        true => centres.only(|enemy| sight::can_fire_from(field, id, cell, enemy)),
        false => centres,
    };
    let priority = Priority::of(field, id);
    best_centre(field, id, skill, centres, |on| harm(field, &priority, skill, on))
}

/// Returns the unit to aim at for the greatest sum of `benefit`. A tie goes to the lowest HP, and
/// then the lowest number.
#[inline(always)]
fn best_centre(
    field: &Field,
    id: Id,
    skill: &Skill,
    centres: Ids,
    benefit: impl Fn(Id) -> i32,
) -> Option<Id> {
    let mut best = None;
    let mut lowest = 0;
    for centre in centres {
        let reached = skills::reached(field, id, skill, centre);
        let mut value = 0;
        let mut count = 0;
        for unit in reached {
            value += benefit(unit);
            count += 1;
        }
        // A skill that costs several shots is not used on one unit. A skill that only deals damage
        // must deal at least as much as the normal attack.
        let is_weaker = || i32::from(skill.impact.damage) * count < 100 * i32::from(field[id].hits);
        let is_wasted = || (skill.ammo_cost > 1 && count < 2) || (skill.is_plain && is_weaker());
        if value > 0
            && let key = target::with_hp(field, centre, -value)
            && key < lowest
            && !is_wasted()
        {
            lowest = key;
            best = Some(centre);
        }
    }
    best
}

/// Scores how useful a skill would be against one enemy. 0 means that it is useless.
#[inline(always)]
fn harm(field: &Field, priority: &Priority, skill: &Skill, on: Id) -> i32 {
    let impact = &skill.impact;
    let mut value = if impact.damage > 0 { 20 + priority.lure(field, on) } else { 0 };
    if !skill.is_plain {
        value += other_harm(field, impact, on);
    }
    value
}

/// The part of [`harm`] that is not damage.
#[inline(never)]
fn other_harm(field: &Field, impact: &Impact, on: Id) -> i32 {
    let unit = &field[on];
    let mut value = 0;
    if impact.infect.is_some_and(|it| !unit.carries(it) && contagion::can_catch(field, on, it)) {
        value += 10 + 10 * target::neighbours(field, on);
    }
    if impact.status.is_some_and(|status| !unit.is(status)) && !field.helpless.has(on) {
        value += 10 + unit.worth;
    }
    if impact.fear > 0 && unit.resolve > 0 && !resolve::is_fearless(field, on) {
        value += 10;
    }
    if impact.shred > 0 {
        value += (shred::most(field, on, false) - unit.shred).max(0);
    }
    if impact.push > 0 && !hold::is_loose(field, on) {
        value += 5;
    }
    value
}

/// Scores in `needs` how useful an impact would be for each of `allies`, and returns those for whom it
/// is of any use.
#[inline(always)]
fn add_needs(field: &Field, id: Id, impact: &Impact, allies: Ids, needs: &mut [i32; SLOTS]) -> Ids {
    let enemy_cells = field.enemy_cells(id);
    let in_the_fight = |unit: &Fighter| {
        field.board.within(unit.cell, (i32::from(unit.range) + unit.speed) as u8) & enemy_cells != 0
    };
    let mut needy = Ids::NONE;
    let mut add = |ally: Id, need: i32| {
        needs[ally % SLOTS] += need;
        needy.set(ally, true);
    };
    let units = |ids: Ids| ids.into_iter().map(|ally| (ally, &field[ally]));
    let if_any = |holds: bool| units(if holds { allies } else { Ids::NONE });

    for (ally, unit) in if_any(impact.heal > 0).filter(|(_, it)| it.is_below(WOUNDED)) {
        add(ally, 100 - unit.hp * 100 / unit.full_hp + 5 * unit.shred);
    }
    for (ally, unit) in if_any(impact.barrier > 0) {
        if unit.barrier == 0 && in_the_fight(unit) {
            add(ally, 10 + unit.worth);
        }
    }
    if let Some(status) = impact.status {
        for (ally, unit) in units(allies & !field.helpless) {
            if !unit.is(status) && in_the_fight(unit) {
                add(ally, 10 + unit.worth);
            }
        }
    }
    for (ally, unit) in if_any(impact.rally > 0).filter(|(_, it)| it.resolve <= WAVERING) {
        add(ally, 60 - unit.resolve);
    }
    if impact.cleanse {
        (allies & field.infected).into_iter().for_each(|ally| add(ally, 30));
    }
    for (ally, unit) in if_any(impact.repair > 0).filter(|(_, it)| it.shred > 0) {
        add(ally, 10 * unit.shred);
    }
    for (ally, _) in if_any(impact.ammo > 0).filter(|(_, it)| it.ammo * 2 < it.full_ammo) {
        add(ally, 30);
    }
    for (ally, unit) in if_any(impact.hasten > 0) {
        if ally != id && unit.cooldowns.iter().any(|&left| left > 1) {
            add(ally, 20);
        }
    }
    needy
}

/// Returns a path toward an ally that needs one of the unit's ready skills, or toward infected
/// allies if the unit can purify them. The unit must get there this turn without being engaged.
#[inline(always)]
pub(super) fn errand(field: &Field, id: Id) -> Option<Path> {
    let has_errands = field[id].has_ally_skill || field[id].purifies;
    if has_errands && hold::has_patience(field) { find_errand(field, id) } else { None }
}

#[inline(never)]
fn find_errand(field: &Field, id: Id) -> Option<Path> {
    let mut routes = None;
    let mut way_to = |cells: Cells| {
        if cells & bit(field[id].cell) != 0 {
            return Some(Path::new());
        }
        let routes: &Routes = routes.get_or_insert_with(|| Routes::new(field, id));
        let cells = cells & routes.ends & !routes.control;
        (cells != 0).then(|| routes.to(field, id, routes.safest(field, id, cells)))
    };
    let to_ally = first_skill(field, id, true, |_, skill| {
        let allies = match skill.impact.only {
            _ if skill.target != Target::Ally => return None,
            Some(body) => field.allies(id).only(|ally| field[ally].body == body),
            None => field.allies(id),
        };
        let mut needs = [0; SLOTS];
        let needy = add_needs(field, id, &skill.impact, allies, &mut needs);
        let ally = needy.into_iter().min_by_key(|&ally| Reverse(needs[ally % SLOTS]))?;
        let near = match skill.range {
            Some(0) => field.board.within(field[ally].cell, skill.radius),
            _ => skills::range(field, id, skill, field[ally].cell),
        };
        way_to(near)
    });
    if to_ally.is_some() || !field[id].purifies {
        return to_ally;
    }
    let infected = field.allies(id).without(id) & field.infected;
    let densest =
        infected.into_iter().min_by_key(|&ally| Reverse(target::neighbours(field, ally)))?;
    way_to(field.board.beside(field[densest].cell))
}
