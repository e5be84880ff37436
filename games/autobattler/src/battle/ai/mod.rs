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
pub(super) use self::target::menace;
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

pub(super) fn plan(b: &mut Battle<'_, impl Out>, id: Id) -> Plan {
    if !movement::can_move(b, id) {
        return Plan::stand(None);
    }
    let holders = engagement::holders(b, id);
    if !holders.is_empty() {
        return exit::plan(b, id, holders);
    }
    if let Some(path) = powers::errand(b, id) {
        return Plan::Fight { path, prey: None };
    }
    if b[id].can_shoot()
        && let Some(plan) = fire::from_here(b, id)
    {
        return plan;
    }
    if let Some(plan) = lanes::charge(b, id) {
        return plan;
    }
    seek(b, id, &Routes::new(b, id))
}

/// Goes for the best enemy that it can strike this turn, and otherwise holds or advances.
fn seek(b: &mut Battle<'_, impl Out>, id: Id, routes: &Routes) -> Plan {
    if let Some(plan) = routes.dive(b, id) {
        return plan;
    }
    let near = routes.within_reach(b, id, routes.ends);
    let clear = if routes.ends & routes.spears == 0 || near.is_empty() || b[id].is_fodder() {
        near
    } else {
        routes.within_reach(b, id, routes.ends & !routes.spears)
    };
    if let Some(prey) = target::choose(b, id, clear.or_else(near)) {
        return Plan::Fight { path: routes.attack(b, id, prey), prey: Some(prey) };
    }
    match target::choose(b, id, b.enemies(id)) {
        Some(prey) => {
            let path = routes.advance(b, id, prey);
            if hold::waits(b, id, &path) {
                Plan::stand(None)
            } else {
                Plan::Fight { path, prey: Some(prey) }
            }
        }
        None => Plan::stand(None),
    }
}

/// Chooses what a unit does after its move: a skill if one is useful, and otherwise an attack.
pub(super) fn action(b: &mut Battle<'_, impl Out>, id: Id, prey: Option<Id>) -> Option<Action> {
    let holders = engagement::holders(b, id);
    let in_melee = engagement::in_reach(b, id);
    // An engaged unit fights the enemies that engage it, and prefers those in front of it.
    let bound = match holders & in_melee {
        bound if bound.is_several() => flanking::in_front(b, id, bound).or_else(bound),
        bound => bound,
    };
    if let Some(skill) = powers::choose(b, id, (!holders.is_empty()).then_some(bound)) {
        return Some(skill);
    }
    let target = if !bound.is_empty() {
        target::among_holders(b, id, bound)
    } else {
        let shoots = b[id].can_shoot() && holders.is_empty();
        let candidates = if shoots { fire::targets(b, id).0 } else { in_melee };
        prey.filter(|&prey| candidates.has(prey)).or_else(|| target::choose(b, id, candidates))
    };
    target.map(Action::Attack)
}
