//! Decides when and where a unit uses a skill. It takes the first of its skills that would be
//! useful, and aims it where the benefit is greatest.

use std::cmp::Reverse;

use super::route::Routes;
use super::{Action, hold, target};
use crate::battle::movement::Path;
use crate::battle::prelude::*;
use crate::battle::{auras, contagion, resolve, shred, sight, skills};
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
        let skill = field.content.skill((*skill)?);
        if (unit.cooldowns[slot] == 0) == ready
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
    field[id].skills[0].and_then(|_| aim(field, id, bound))
}

fn aim(field: &Field, id: Id, bound: Option<Ids>) -> Option<Action> {
    let bound = bound.map(|enemies| if field[id].is_ranged() { Ids::NONE } else { enemies });
    let aimed = |slot: usize, skill: &Skill| {
        let in_range =
            |cells: Cells| field.on(skills::range(field, id, skill, field[id].cell) & cells);
        let centres = match skill.target {
            _ if skill.range == Some(0) => Ids::one(id),
            Target::Ally => in_range(field.ally_cells(id)),
            Target::Enemy => (in_range(field.enemy_cells(id)) & bound.unwrap_or(field.enemies(id)))
                .only(|enemy| {
                    skill.radius > 0 || sight::can_fire_from(field, id, field[id].cell, enemy)
                }),
        };
        Some(Action::Skill { slot, centre: best_centre(field, id, skill, centres)? })
    };
    let may_burn_out = field[id].has(Tag::Burnout) && !field[id].is_below(50);
    let passes = if may_burn_out { &[true, false][..] } else { &[true] };
    passes.iter().find_map(|&ready| first_skill(field, id, ready, aimed))
}

/// Returns the unit to aim at for the greatest benefit. A tie goes to the lowest HP, and then the
/// lowest number.
fn best_centre(field: &Field, id: Id, skill: &Skill, centres: Ids) -> Option<Id> {
    if centres.is_empty() {
        return None;
    }
    let Impact { damage, physical, .. } = skill.impact;
    let is_plain = skill.impact == Impact { damage, physical, ..Impact::default() };
    let valued = centres.into_iter().filter_map(|centre| {
        let reached = skills::reached(field, id, skill, centre);
        // A skill that costs several shots is not used on one unit. A skill that only deals damage
        // must deal at least as much as the normal attack.
        let is_weaker = || i32::from(damage) * reached.size() < 100 * i32::from(field[id].hits);
        let is_wasted = (skill.ammo_cost > 1 && !reached.is_several()) || (is_plain && is_weaker());
        let value: i32 = reached.into_iter().map(|unit| benefit(field, id, skill, unit)).sum();
        (value > 0 && !is_wasted).then_some((Reverse(value), field[centre].hp, centre))
    });
    valued.min().map(|(.., centre)| centre)
}

/// Scores how useful a skill would be on one unit. 0 means that it is useless.
#[inline(always)]
fn benefit(field: &Field, id: Id, skill: &Skill, on: Id) -> i32 {
    let impact = &skill.impact;
    let unit = &field[on];
    let when = |holds: bool, value: i32| if holds { value } else { 0 };
    let gains_status = impact.status.is_some_and(|status| !unit.is(status));
    if skill.target == Target::Enemy {
        let catches = impact
            .infect
            .is_some_and(|it| !unit.carries(it) && contagion::can_catch(field, on, it));
        return if impact.damage > 0 { 20 + target::lure(field, id, on) } else { 0 }
            + if catches { 10 + 10 * target::neighbours(field, on) } else { 0 }
            + when(gains_status && !field.helpless.has(on), 10 + unit.worth)
            + when(impact.fear > 0 && unit.resolve > 0 && !resolve::is_fearless(field, on), 10)
            + if impact.shred > 0 {
                (shred::most(field, on, false) - unit.shred).max(0)
            } else {
                0
            }
            + when(impact.push > 0 && !hold::is_loose(field, on), 5);
    }
    let reach = (i32::from(unit.range) + unit.speed) as u8;
    let in_the_fight = || field.board.within(unit.cell, reach) & field.enemy_cells(on) != 0;
    let wounds = || 100 - unit.hp * 100 / unit.full_hp + 5 * unit.shred;
    let healing = if impact.heal > 0 && unit.is_below(WOUNDED) { wounds() } else { 0 };
    healing
        + when(impact.barrier > 0 && unit.barrier == 0 && in_the_fight(), 10 + unit.worth)
        + when(impact.rally > 0 && unit.resolve <= WAVERING, 60 - unit.resolve)
        + when(impact.cleanse && unit.is_infected(), 30)
        + when(impact.repair > 0, 10 * unit.shred)
        + when(impact.ammo > 0 && unit.ammo * 2 < unit.full_ammo, 30)
        + when(impact.hasten > 0 && on != id && unit.cooldowns.iter().any(|&left| left > 1), 20)
        + when(gains_status && in_the_fight() && !field.helpless.has(on), 10 + unit.worth)
}

/// Returns a path toward an ally that needs one of the unit's ready skills, or toward infected
/// allies if the unit can purify them. The unit must get there this turn without being engaged.
#[inline(always)]
pub(super) fn errand(field: &Field, id: Id) -> Option<Path> {
    let may_purify = !(field.infected & field.allies(id)).is_empty();
    if (field[id].has_ally_skill || may_purify) && hold::has_patience(field) {
        find_errand(field, id)
    } else {
        None
    }
}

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
        let needs = allies.into_iter().map(|ally| (Reverse(benefit(field, id, skill, ally)), ally));
        let (_, ally) = needs.filter(|&(Reverse(need), _)| need > 0).min()?;
        let near = match skill.range {
            Some(0) => field.board.within(field[ally].cell, skill.radius),
            _ => skills::range(field, id, skill, field[ally].cell),
        };
        way_to(near)
    });
    if to_ally.is_some() || !auras::carries(field, id, AuraEffect::Purity) {
        return to_ally;
    }
    let infected = field.allies(id).without(id) & field.infected;
    let densest =
        infected.into_iter().min_by_key(|&ally| Reverse(target::neighbours(field, ally)))?;
    way_to(field.board.beside(field[densest].cell))
}
