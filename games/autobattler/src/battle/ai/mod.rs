//! Unit AI: what a unit chooses to do. It is part of the rules, so any change to it changes how
//! logs play.

mod exit;
mod fire;
mod hold;
mod lanes;
mod powers;
mod route;
#[cfg(test)]
mod scenarios;
mod target;

pub(super) use self::fire::holds_fire;
use self::route::Routes;
pub(super) use self::target::{fixed_lures, threat};
use super::movement::{self, Path};
use super::prelude::*;
use super::{engagement, flanking};
use crate::effect::Exit;

/// How a unit spends its move.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Plan {
    /// Walk the path, which may be empty, and then act, against `prey` if that is possible.
    Fight {
        path: Path,
        prey: Option<Id>,
    },
    Disengage(Cell, Exit),
    /// Walk the path, and do not act.
    FallBack(Path),
    Rest,
}

impl Plan {
    fn stand(prey: Option<Id>) -> Self {
        Self::Fight { path: Path::new(), prey }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Action {
    Attack(Id),
    Skill { slot: usize, centre: Id },
}

pub(super) fn plan(battle: &mut Battle<'_, impl BattleSink>, id: Id) -> Plan {
    if !movement::can_move(battle, id) {
        return Plan::stand(None);
    }
    let holders = engagement::holders(battle, id);
    if !holders.is_empty() {
        return exit::plan(battle, id, holders);
    }
    if let Some(path) = powers::errand(battle, id) {
        return Plan::Fight { path, prey: None };
    }
    if battle[id].can_shoot()
        && let Some(plan) = fire::from_here(battle, id)
    {
        return plan;
    }
    if let Some(plan) = lanes::charge(battle, id) {
        return plan;
    }
    seek(battle, id)
}

/// Goes for the best enemy that it can strike this turn, and otherwise holds or advances.
#[inline(never)]
fn seek(battle: &mut Battle<'_, impl BattleSink>, id: Id) -> Plan {
    let mut routes = Routes::unexplored(battle, id);
    routes.explore(battle, id);
    if let Some(plan) = routes.dive(battle, id) {
        return plan;
    }
    let near = routes.within_reach(battle, id, routes.ends);
    let clear = if routes.ends & routes.spears == 0 || near.is_empty() || battle[id].is_fodder() {
        near
    } else {
        routes.within_reach(battle, id, routes.ends & !routes.spears)
    };
    if let Some(prey) = target::choose(battle, id, clear.or_else(near)) {
        return Plan::Fight { path: routes.attack(battle, id, prey), prey: Some(prey) };
    }
    match target::choose(battle, id, battle.enemies(id)) {
        Some(prey) => {
            let path = routes.advance(battle, id, prey);
            if hold::waits(battle, id, &path) {
                Plan::stand(None)
            } else {
                Plan::Fight { path, prey: Some(prey) }
            }
        }
        None => Plan::stand(None),
    }
}

/// Chooses what a unit does after its move: a skill if one is useful, and otherwise an attack.
pub(super) fn action(
    battle: &mut Battle<'_, impl BattleSink>,
    id: Id,
    prey: Option<Id>,
) -> Option<Action> {
    let holders = engagement::holders(battle, id);
    let shoots = holders.is_empty() && battle[id].can_shoot();
    let in_melee = if shoots { Ids::NONE } else { engagement::in_reach(battle, id) };
    // An engaged unit fights the enemies that engage it, and prefers those in front of it.
    let bound = match holders & in_melee {
        bound if bound.is_several() => flanking::in_front(battle, id, bound).or_else(bound),
        bound => bound,
    };
    if let Some(skill) = powers::choose(battle, id, (!holders.is_empty()).then_some(bound)) {
        return Some(skill);
    }
    let target = if !bound.is_empty() {
        target::among_holders(battle, id, bound)
    } else if shoots {
        prey.filter(|&prey| fire::is_target(battle, id, prey)).or_else(|| {
            let (seen, _hidden) = fire::targets(battle, id);
            target::choose(battle, id, seen)
        })
    } else {
        prey.filter(|&prey| in_melee.has(prey)).or_else(|| target::choose(battle, id, in_melee))
    };
    target.map(Action::Attack)
}
